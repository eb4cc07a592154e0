-- Emfatic's grammar. Elements are made as they are met; whatever names a type waits in `later` for the end of the file,
-- and opposites, which need those types, wait in `last`.
local Annotations = require("transforms.notations.generic.emfatic.annotations")
local Types = require("transforms.notations.generic.emfatic.types")
local lpeg = require("lpeg")
local scanner = require("transforms.notations.generic.scanner")
local ecore = require("weft.ecore")
local weft = require("weft")

local C, Cc, P, R = lpeg.C, lpeg.Cc, lpeg.P, lpeg.R

local DEPTH_LIMIT = 100

local letter = R("az", "AZ") + "_" + scanner.wide_letter
local digits = R("09") ^ 1
local TOKENS = scanner.tokens(
  Cc("name") * C(P("~") ^ -1 * letter * (letter + R("09")) ^ 0)
    + Cc("number") * C(digits * ("." * digits) ^ -1)
    + Cc("character") * "'" * C(("\\" * P(1) + (1 - lpeg.S("'\n"))) ^ 1) * "'"
    + C(C(P("..") + "->"))
)

-- The feature that a modifier sets, and the kind of element that has it.
local MODIFIERS = {
  derived = { "derived", "EStructuralFeature" },
  id = { "iD", "EAttribute" },
  ordered = { "ordered", "ETypedElement" },
  readonly = { "changeable", "EStructuralFeature", inverted = true },
  resolve = { "resolveProxies", "EReference" },
  transient = { "transient", "EStructuralFeature" },
  unique = { "unique", "ETypedElement" },
  unsettable = { "unsettable", "EStructuralFeature" },
  volatile = { "volatile", "EStructuralFeature" },
}

local Parser = {}
Parser.__index = Parser

function Parser:where()
  return self.tokens.locate(self.tokens.start)
end

function Parser:keyword(word)
  return self.tokens.kind == "name" and self.tokens.text == word and self.tokens:take()
end

function Parser:name(wanted)
  return (self.tokens:expect("name", wanted or "a name"):gsub("^~", ""))
end

function Parser:qualified_name(wanted)
  local name = self:name(wanted)
  while self.tokens.kind == "." or self.tokens.kind == "$" do
    name = name .. self.tokens:take() .. self:name()
  end
  return name
end

-- Emfatic leaves the backslashes of a string as they are.
function Parser:text()
  return self.tokens:accept("string") or self:qualified_name("a string or a name")
end

function Parser:separated(separator, parse, ...)
  local items = {}
  repeat
    items[#items + 1] = parse(self, ...)
  until not self.tokens:accept(separator)
  return items
end

function Parser:integer()
  local text, offset = self.tokens:expect("number", "a whole number")
  local number = text:find("^%d+$") and #text <= 10 and tonumber(text)
  return number and number < 1 << 31 and number or self.tokens:fail(offset, "%s is not a 32-bit whole number", text)
end

function Parser:detail()
  local detail = { where = self:where(), key = self:text() }
  self.tokens:expect("=")
  detail.value = self:text():gsub('\\"', '"')
  return detail
end

function Parser:annotations()
  local tokens, annotations = self.tokens, {}
  while tokens.kind == "@" do
    local where, _, source = self:where(), tokens:take(), self:text()
    local annotation = {}
    if tokens:accept("(") then
      annotation = tokens.kind == ")" and {} or self:separated(",", Parser.detail)
      tokens:expect(")", "',' or ')'")
    end
    annotation.where, annotation.source = where, source
    annotations[#annotations + 1] = annotation
  end
  return annotations
end

function Parser:limit_depth(depth)
  if depth > DEPTH_LIMIT then
    self.tokens:raise("limit/depth", self.tokens.start, "this nests more than %d deep", DEPTH_LIMIT)
  end
end

function Parser:type_argument(depth)
  local wildcard = { where = self:where(), arguments = {} }
  if not self.tokens:accept("?") then
    return self:type(depth)
  end
  local bound = self:keyword("extends") and "eUpperBound" or self:keyword("super") and "eLowerBound"
  if bound then
    wildcard[bound] = self:type(depth)
  end
  return wildcard
end

---@return emfatic.Type
function Parser:type(depth)
  depth = (depth or 0) + 1
  self:limit_depth(depth)
  local type = { where = self:where(), escaped = self.tokens.text:find("^~") ~= nil, arguments = {} }
  type.name = self:qualified_name("a type")
  if self.tokens:accept("<") then
    type.arguments = self:separated(",", Parser.type_argument, depth)
    self.tokens:expect(">", "',' or '>'")
  end
  return type
end

local function java_text(type)
  if type.eUpperBound then
    return "? extends " .. java_text(type.eUpperBound)
  elseif not type.name then
    return type.eLowerBound and "? super " .. java_text(type.eLowerBound) or "?"
  end
  return type.name
    .. (type.arguments[1] and "<" .. weft.list(type.arguments):collect(java_text):join(", ") .. ">" or "")
end

function Parser:java_type(classifier)
  local name = self.tokens:accept("string") or java_text(self:type())
  classifier[name:find("<") and "instanceTypeName" or "instanceClassName"] = name
end

local SHORT_BOUNDS = { ["]"] = { 0, -1 }, ["*"] = { 0, -1 }, ["+"] = { 1, -1 }, ["?"] = { 0, 1 } }
local OPEN_UPPER = { ["*"] = -1, ["+"] = -1, ["?"] = -2 }

-- A type and its multiplicity.
function Parser:typing()
  local tokens = self.tokens
  local typing = { type = self:type(), lower = 0, upper = 1 }
  if not tokens:accept("[") then
    return typing
  elseif SHORT_BOUNDS[tokens.kind] then
    typing.lower, typing.upper = table.unpack(SHORT_BOUNDS[tokens.kind])
    if tokens.kind ~= "]" then
      tokens:take()
    end
  else
    typing.lower = self:integer()
    typing.upper = typing.lower
    if tokens:accept("..") then
      typing.upper = OPEN_UPPER[tokens.kind] and OPEN_UPPER[tokens:take()] or self:integer()
    end
  end
  tokens:expect("]")
  return typing
end

function Parser:modifiers()
  local tokens, modifiers = self.tokens, {}
  while tokens.kind == "!" or tokens.kind == "name" and MODIFIERS[tokens.text] do
    local negated = tokens:accept("!")
    local modifier = tokens.kind == "name" and MODIFIERS[tokens.text]
      or tokens:unexpected("a modifier such as 'unique'")
    modifiers[#modifiers + 1] = { modifier, value = (not negated) ~= (modifier.inverted or false) }
    tokens:take()
  end
  return modifiers
end

-- Reads the element's name. `taken` holds the names of its siblings, where they must differ.
function Parser:declare(class, siblings, annotations, taken)
  local where = self:where()
  local name = self:name()
  if taken and taken[name] then
    local format = "'%s' is declared twice; the first is on line %d"
    weft.raise("emfatic/duplicate-name", where, format, name, taken[name].line)
  elseif taken then
    taken[name] = where
  end
  local element = self.model:create(class, { name = name }, where)
  siblings:add(element)
  self.annotator:attach(element, annotations)
  return element
end

function Parser:apply(element, modifiers, typing)
  for _, given in ipairs(modifiers) do
    local feature, class = table.unpack(given[1])
    if element:isKindOf("ecore." .. class) then
      element[feature] = given.value
    end
  end
  if typing then
    element.lowerBound, element.upperBound = typing.lower, typing.upper
    table.insert(self.later, function()
      self.types:assign(element, typing.type)
    end)
  end
end

function Parser:type_parameters()
  local parameters, taken = weft.list(), {}
  if self.tokens:accept("<") then
    repeat
      local parameter = self:declare("ETypeParameter", parameters, {}, taken)
      local bounds = self:keyword("extends") and self:separated("&", Parser.type) or {}
      table.insert(self.later, function()
        for _, bound in ipairs(bounds) do
          parameter.eBounds:add(self.types:generic(bound, parameter))
        end
      end)
    until not self.tokens:accept(",")
    self.tokens:expect(">", "',' or '>'")
  end
  return parameters
end

function Parser:type_list(element, plain_feature, generic_feature)
  local types = self:separated(",", Parser.type)
  table.insert(self.later, function()
    self.types:assign_all(element, types, plain_feature, generic_feature)
  end)
end

function Parser:default_value()
  local tokens = self.tokens
  if tokens:accept("-") then
    return "-" .. tokens:expect("number", "a number")
  end
  return tokens:accept("string")
    or tokens:accept("character")
    or tokens:accept("number")
    or self:name("a default value")
end

function Parser:attribute(class, annotations, modifiers, taken)
  local typing = self:typing()
  local attribute = self:declare("EAttribute", class.eStructuralFeatures, annotations, taken)
  self:apply(attribute, modifiers, typing)
  attribute.defaultValueLiteral = self.tokens:accept("=") and self:default_value()
end

local function set_opposite(reference, name, where)
  local type = reference.eType or reference.eGenericType.eClassifier
  local candidates = type and ecore.features(type):selectByKind("ecore.EReference") or weft.list()
  reference.eOpposite = candidates:any(function(candidate)
    return candidate.name == name
  end)
  if not reference.eOpposite then
    local hint = weft.suggest(name, candidates:collect("name"))
    local format = "the type of '%s' has no reference '%s' to be its opposite%s"
    weft.report("emfatic/ignored", where, format, reference.name, name, hint)
  end
end

function Parser:reference(class, annotations, modifiers, taken, containment)
  local typing = self:typing()
  local where = self:where()
  local opposite = self.tokens:accept("#") and self:name("the name of the opposite")
  local reference = self:declare("EReference", class.eStructuralFeatures, annotations, taken)
  self:apply(reference, modifiers, typing)
  reference.containment = containment
  self.last[#self.last + 1] = opposite and function()
    set_opposite(reference, opposite, where)
  end
end

function Parser:parameter(operation)
  local annotations, modifiers, typing = self:annotations(), self:modifiers(), self:typing()
  local parameter = self:declare("EParameter", operation.eParameters, annotations)
  self:apply(parameter, modifiers, typing)
  self.annotator:attach(parameter, self:annotations())
end

function Parser:operation(class, annotations, modifiers)
  local type_parameters = self:type_parameters()
  local typing = not self:keyword("void") and self:typing()
  local operation = self:declare("EOperation", class.eOperations, annotations)
  operation.eTypeParameters = type_parameters
  self:apply(operation, modifiers, typing)
  self.tokens:expect("(")
  if self.tokens.kind ~= ")" then
    self:separated(",", Parser.parameter, operation)
  end
  self.tokens:expect(")", "',' or ')'")
  if self:keyword("throws") then
    self:type_list(operation, "eExceptions", "eGenericExceptions")
  end
end

function Parser:class_member(class, taken)
  local annotations, modifiers = self:annotations(), self:modifiers()
  if self:keyword("attr") then
    self:attribute(class, annotations, modifiers, taken)
  elseif self:keyword("op") then
    self:operation(class, annotations, modifiers)
  else
    local kind = self:keyword("ref")
      or self:keyword("val")
      or self.tokens:unexpected("'attr', 'ref', 'val', 'op' or '}'")
    self:reference(class, annotations, modifiers, taken, kind == "val")
  end
  self.tokens:expect(";")
end

function Parser:class(class)
  class.eTypeParameters = self:type_parameters()
  if self:keyword("extends") then
    self:type_list(class, "eSuperTypes", "eGenericSuperTypes")
  end
  if self.tokens:accept(":") then
    self:java_type(class)
  end
  local taken, _, opening = {}, self.tokens:expect("{")
  while self.tokens:inside(opening) do
    self:class_member(class, taken)
  end
end

function Parser:enum(enum)
  local tokens, value = self.tokens, -1
  local _, opening = tokens:expect("{")
  while tokens:inside(opening) do
    local literal = self:declare("EEnumLiteral", enum.eLiterals, self:annotations())
    value = value + 1
    if tokens:accept("=") then
      value = tokens:accept("-") and -self:integer() or self:integer()
    end
    literal.value = value
    self.annotator:attach(literal, self:annotations())
    tokens:expect(";")
  end
end

function Parser:map_entry(class)
  class.instanceClassName = "java.util.Map$Entry"
  for _, part in ipairs({ { ":", "key" }, { "->", "value" } }) do
    self.tokens:expect(part[1])
    local typing = self:typing()
    table.insert(self.later, function()
      local kind = self.types:erasure(typing.type, class):isKindOf("ecore.EClass") and "EReference" or "EAttribute"
      local bounds = { name = part[2], lowerBound = typing.lower, upperBound = typing.upper }
      local feature = self.model:create(kind, bounds, typing.type.where)
      class.eStructuralFeatures:add(feature)
      self.types:assign(feature, typing.type)
    end)
  end
  self.tokens:expect(";")
end

function Parser:data_type(type)
  type.eTypeParameters = self:type_parameters()
  self.tokens:expect(":")
  self:java_type(type)
  self.tokens:expect(";")
end

local function name_by_default(package)
  package.nsURI, package.nsPrefix = package.nsURI or package.name, package.nsPrefix or ""
end

function Parser:subpackage(package, depth)
  self:limit_depth(depth)
  name_by_default(package)
  local taken, _, opening = {}, self.tokens:expect("{")
  while self.tokens:inside(opening) do
    self:declaration(package, taken, depth)
  end
end

function Parser:declaration(package, taken, depth)
  local annotations = self:annotations()
  local function classifier(class)
    return self:declare(class, package.eClassifiers, annotations, taken)
  end
  local prefix = self:keyword("abstract") or self:keyword("transient")
  local class_kind = prefix ~= "transient" and (self:keyword("class") or self:keyword("interface"))
  if class_kind then
    local class = classifier("EClass")
    class.abstract, class.interface = prefix == "abstract", class_kind == "interface"
    self:class(class)
  elseif prefix ~= "abstract" and self:keyword("datatype") then
    local type = classifier("EDataType")
    type.serializable = not prefix
    self:data_type(type)
  elseif prefix then
    self.tokens:unexpected(prefix == "abstract" and "'class' or 'interface'" or "'datatype'")
  elseif self:keyword("enum") then
    self:enum(classifier("EEnum"))
  elseif self:keyword("mapentry") then
    self:map_entry(classifier("EClass"))
  elseif self:keyword("package") then
    self:subpackage(self:declare("EPackage", package.eSubpackages, annotations, taken), depth + 1)
  else
    self.tokens:unexpected("'class', 'interface', 'enum', 'datatype', 'mapentry' or 'package'")
  end
end

function Parser:import(path)
  local alias = self.tokens.kind == "name" and self.tokens:peek() == "=" and self:name()
  if alias then
    self.tokens:take()
  end
  local where, uri = self:where(), self:text()
  local resolved, complaint = weft.resolve(uri .. "#/", path, weft.class("ecore.EPackage"))
  local package = not resolved:eIsProxy() and resolved or weft.find_metamodel(uri, path)
  if not package or not package:isKindOf("ecore.EPackage") then
    weft.raise("metamodel/not-found", where, "the metamodel '%s' %s", uri, complaint or "holds no package")
  end
  self.types:import(package, alias)
  self.tokens:expect(";")
end

---@param path string
---@return weft.Model
return function(path)
  local tokens, model = scanner.open("emfatic/syntax", TOKENS, path), weft.model("ecore")
  local parser = setmetatable({ tokens = tokens, model = model, later = {}, last = {} }, Parser)
  parser.annotator, parser.types = Annotations.new(model), Types.new(model)
  local annotations = parser:annotations()
  if not parser:keyword("package") then
    tokens:unexpected("'package'")
  end
  local package = model:create("EPackage", nil, parser:where())
  package.name = parser:qualified_name()
  parser.annotator:attach(package, annotations)
  name_by_default(package)
  tokens:expect(";")
  while parser:keyword("import") do
    parser:import(path)
  end
  local taken = {}
  while tokens.kind ~= "end" do
    parser:declaration(package, taken, 0)
  end
  for _, step in ipairs(weft.list(parser.later):union(parser.last)) do
    step()
  end
  return model
end
