-- HUTN's grammar. A slot's feature decides how its values are read, so nothing needs backtracking.
--
--   file        = spec? (NAME STRING? "{" (object | slot | default | association)* "}")*
--   object      = adjective* class STRING? ("{" (slot | adjective)* "}" | ";")
--   slot        = NAME (":" | "=") ("null" | value ("," value)*)
--   value       = STRING | NUMBER | NAME | reference | object
--   default     = class "." slot ";"
--   association = reference NAME reference ";" | NAME "{" (reference reference)+ "}"
--   reference   = class STRING
--   adjective   = ("~" | "#")? NAME
local Builder = require("transforms.notations.generic.hutn.builder")
local classes = require("weft.ecore.classes")
local scanner = require("transforms.notations.generic.scanner")
local spec = require("transforms.notations.generic.hutn.spec")
local syntax = require("transforms.notations.generic.hutn.syntax")

---@class hutn.Reader
---@field tokens notation.Scanner
---@field path string
---@field spec hutn.Spec
---@field builder table
---@field scope table
---@field has_views? boolean the file has several
local Reader = {}
Reader.__index = Reader

function Reader:dotted_name(wanted)
  local name, offset = self.tokens:expect("name", wanted)
  while self.tokens:accept(".") do
    name = name .. "." .. self.tokens:expect("name", "a name")
  end
  return name, offset
end

function Reader:class(name, offset)
  local class, complaint, id = self.scope:find(name)
  return class or self.tokens:raise(id or "model/unknown-class", offset, "%s", complaint)
end

-- What may follow the class of an object, or the name of a block.
function Reader:identifier()
  return self.tokens.kind == "string" and syntax.string(self.tokens) or nil
end

---@return hutn.Reference
function Reader:reference()
  local name, offset = self:dotted_name('a reference such as Class "name"')
  return { class = self:class(name, offset), offset = offset, identifier = syntax.string(self.tokens, "an identifier") }
end

local function values_of(slots, feature)
  if not slots[feature] then
    slots[feature], slots[#slots + 1] = {}, feature
  end
  return slots[feature]
end

function Reader:adjective(class, slots, name, offset, truth)
  local feature = self.builder:feature(class, name, offset)
  if feature.kind ~= "boolean" then
    local format = "'%s' is not a boolean, so it needs a value: write %s: …"
    self.tokens:raise("model/wrong-type", offset, format, name, name)
  end
  local values = values_of(slots, feature)
  values[feature.many and #values + 1 or 1] = tostring(truth)
end

function Reader:literal(feature)
  local tokens = self.tokens
  local text, offset
  if tokens.kind == "name" and tokens.text == "null" then
    tokens:take()
    return false
  elseif tokens.kind == "number" or tokens.kind == "name" and tokens:peek() ~= ":" then
    text, offset = tokens:take()
  elseif tokens.kind == "string" then
    text, offset = syntax.string(tokens)
  else
    tokens:unexpected(("a value for '%s'"):format(feature.name))
  end
  return self.builder:literal(feature, text, offset)
end

function Reader:value(feature, depth)
  if feature.kind ~= "reference" then
    return self:literal(feature)
  elseif feature.containment then
    return self:object(depth + 1, feature)
  end
  local reference = self:reference()
  if self.tokens.kind == "{" then
    local format = "'%s' only refers to objects; declare this one elsewhere"
    self.tokens:fail(reference.offset, format, feature.name)
  end
  return reference
end

-- Stands after the colon. A repeated slot adds to a list; null forgets what went before.
function Reader:slot(class, slots, name, offset, depth)
  local tokens = self.tokens
  local feature = self.builder:feature(class, name, offset)
  local values = values_of(slots, feature)
  if tokens.text == "null" and tokens.kind == "name" and tokens:peek() ~= "," then
    tokens:take()
    slots[feature] = {}
    return
  end
  repeat
    if values[1] ~= nil and not feature.many then
      tokens:raise("model/too-many-values", tokens.start, "'%s' takes one value, and has one already", name)
    end
    local value = self:value(feature, depth)
    values[#values + 1] = value
    values.refers = values.refers or type(value) == "table"
  until not tokens:accept(",")
end

function Reader:body(class, slots, depth)
  local tokens = self.tokens
  local _, opening = tokens:expect("{", "'{' or ';'")
  while tokens:inside(opening) do
    local negated = tokens:accept("~")
    local is_adjective = negated or tokens:accept("#")
    local name, offset
    if tokens.kind == "string" and tokens:peek() == ":" then
      name, offset = syntax.string(tokens)
    else
      name, offset = tokens:expect("name", "a feature of " .. class.name .. " or '}'")
    end
    if not is_adjective and tokens:accept(":") then
      self:slot(class, slots, name, offset, depth)
    elseif not class.by_name[name] and self.scope:find(name) then
      tokens:fail(offset, "%s must follow the name of a feature of %s and a colon, or a comma", name, class.name)
    else
      self:adjective(class, slots, name, offset, not negated)
    end
    tokens:accept(";")
  end
end

local STARTS_WORD = { name = true, ["~"] = true, ["#"] = true }

-- The words before an object's identifier: adjectives, then the class.
function Reader:words()
  local tokens, words = self.tokens, {}
  repeat
    local negated = tokens:accept("~")
    if not negated then
      tokens:accept("#")
    end
    local name, offset = self:dotted_name("a class")
    words[#words + 1] = { name = name, offset = offset, truth = not negated }
  until not STARTS_WORD[tokens.kind]
  return words
end

---An object, or a reference where an identifier has no body after it.
---@param depth integer
---@param feature table? the containment that takes it
function Reader:object(depth, feature)
  local tokens = self.tokens
  if depth > classes.DEPTH_LIMIT then
    tokens:raise("limit/depth", tokens.start, "objects nest more than %d deep", classes.DEPTH_LIMIT)
  end
  local adjectives = self:words()
  local word = table.remove(adjectives)
  local class = self:class(word.name, word.offset)
  local identifier = self:identifier()
  if identifier and #adjectives == 0 and tokens.kind ~= "{" and tokens.kind ~= ";" then
    return { class = class, identifier = identifier, offset = word.offset }
  end
  local object, slots = self.builder:create(class, word.offset), {}
  local complaint = feature and classes.misfit(feature, object)
  if complaint then
    tokens:raise("model/wrong-type", word.offset, "%s", complaint)
  end
  for _, adjective in ipairs(adjectives) do
    self:adjective(class, slots, adjective.name, adjective.offset, adjective.truth)
  end
  if not tokens:accept(";") then
    self:body(class, slots, depth)
  end
  self.builder:complete(object, class, identifier, slots, word.offset)
  return object
end

-- Stands on the colon of `Class.attribute: value;`.
function Reader:default(dotted, offset)
  local class_name, name = dotted:match("^(.*)%.(.*)$")
  local class, slots = self:class(class_name, offset), {}
  if self.builder:feature(class, name, offset).kind == "reference" then
    self.tokens:fail(offset, "only an attribute can have a default")
  end
  self.tokens:take()
  self:slot(class, slots, name, offset, 1)
  self.tokens:expect(";")
  self.builder:set_default(class, slots[1], slots[slots[1]])
end

function Reader:association_block(name, offset)
  local _, opening = self.tokens:expect("{")
  while self.tokens:inside(opening) do
    self.builder:associate(self:reference(), name, offset, self:reference())
  end
end

function Reader:infix_association(source)
  local tokens = self.tokens
  if tokens.kind ~= "name" or not source.class.by_name[tokens.text] then
    tokens:unexpected("'{' or ';'")
  end
  local name, offset = tokens:take()
  self.builder:associate(source, name, offset, self:reference())
  tokens:expect(";")
end

-- Stands on the colon of a slot in the top block.
function Reader:setting(block, name, offset)
  if not block.settings then
    block.class = self.scope:settings_class()
      or self.tokens:fail(offset, "'%s' must stand inside an object, not in the top block", name)
    block.settings, block.slots = self.builder:create(block.class, block.offset), {}
  end
  self.tokens:take()
  self:slot(block.class, block.slots, name, offset, 1)
  self.tokens:accept(";")
end

function Reader:opens_association_block(name)
  local tokens = self.tokens
  return tokens.kind == "{" and tokens:peek(true) == "string" and not self.scope:find(name)
end

function Reader:block_member(block)
  local tokens = self.tokens
  if tokens.kind == "name" then
    local name, offset = self:dotted_name()
    if tokens.kind == ":" and name:find(".", 1, true) then
      return self:default(name, offset)
    elseif tokens.kind == ":" then
      return self:setting(block, name, offset)
    elseif self:opens_association_block(name) then
      return self:association_block(name, offset)
    end
    tokens:seek(offset)
  end
  local found = self:object(1)
  if type(found) == "table" then
    self:infix_association(found)
  end
end

---@param class ecore.Class?
function Reader.is_view(class)
  return class
    and class.object.eAllSuperTypes:exists(function(super)
      return super.name == "View" and classes.is_wefts(super.ePackage)
    end)
end

-- Where a file has several architecture views, each holds its elements, and keeps its identifiers to itself.
function Reader:close_view(block, class)
  local settings, model = block.settings or self.builder:create(class, block.offset), self.builder:finish()
  settings.name = settings.name or block.identifier
  settings.elements:addAll(model:roots():selectByKind("view.Named"))
  self.builder, self.has_views = Builder.new(self.tokens, self.path, self.spec, false, model), true
end

function Reader:block()
  local tokens = self.tokens
  local name, offset = self:dotted_name("the name of a metamodel")
  local block = { offset = offset, identifier = self:identifier() }
  local _, opening = tokens:expect("{")
  self.scope = spec.scope(self.spec, name, self.path, tokens.locate(offset))
  while tokens:inside(opening) do
    self:block_member(block)
  end
  if block.settings then
    self.builder:complete(block.settings, block.class, block.identifier, block.slots, offset)
  end
  if (self.has_views or tokens.kind ~= "end") and Reader.is_view(self.scope:settings_class()) then
    self:close_view(block, self.scope:settings_class())
  end
end

function Reader:configured_default(rule)
  local class = self:class(rule.class, rule.offset)
  local feature = self.builder:feature(class, rule.attribute, rule.offset)
  self.builder:set_default(class, feature, { self.builder:literal(feature, rule.text, rule.offset) })
end

---@param path string
---@param text? string to try in place of the file's
---@return weft.Model
function Reader.read(path, text)
  local tokens = scanner.open("hutn/syntax", syntax.tokens, path, text)
  if tokens.kind == "end" then
    tokens:unexpected("a block such as Metamodel { … }")
  end
  local reader = setmetatable({ tokens = tokens, path = path, spec = spec.read(tokens, path) }, Reader)
  reader.builder = Builder.new(tokens, path, reader.spec, text ~= nil)
  while reader.tokens.kind ~= "end" do
    reader:block()
  end
  for _, rule in ipairs(reader.scope and reader.spec.defaults or {}) do
    reader:configured_default(rule)
  end
  return reader.builder:finish()
end

return Reader
