-- Reads a model from JSON. The decoder keeps no positions and rounds numbers, but its values come in the order of the
-- text, so walking the two together finds where each object stands and how each number is spelt.
local Scope = require("transforms.notations.generic.scope")
local classes = require("weft.ecore.classes")
local ecore = require("weft.ecore")
local json = require("weft.json")
local links = require("transforms.notations.generic.links")
local literals = require("transforms.notations.generic.literals")
local lpeg = require("lpeg")
local weft = require("weft")

local quoted = '"' * ((1 - lpeg.S('"\\')) ^ 1 + "\\" * lpeg.P(1)) ^ 0 * '"'
local next_brace = ((1 - lpeg.S('"{')) ^ 1 + quoted) ^ 0 * lpeg.Cp() * "{"
local number = lpeg.S("-0123456789") * lpeg.S("0123456789.eE+-") ^ 0
local next_number = ((1 - lpeg.S('"-0123456789')) ^ 1 + quoted) ^ 0 * lpeg.C(number) * lpeg.Cp()

local function is_array(value)
  return getmetatable(value) == json.array
end

local function is_record(value)
  return type(value) == "table" and value ~= json.null and not is_array(value)
end

local Reader = {}
Reader.__index = Reader

-- The position of the next JSON object. Every one of them must come through here.
function Reader:enter()
  self.offset = next_brace:match(self.text, self.offset + 1)
  return self.locate(self.offset)
end

-- The same for the text of the next number.
function Reader:number()
  local text
  text, self.number_offset = next_number:match(self.text, self.number_offset)
  return text
end

-- In `nsURI#//Name` the class is that package's, even if it is not the root of its file.
function Reader:find_class(uri, where)
  local namespace, name = uri:match("^(.*)#.-([^/]*)$")
  local package = namespace and weft.find_metamodel(namespace, self.path)
  if namespace and not (package and uri == namespace .. "#//" .. name) then
    local eclass = weft.resolve(uri, self.path, weft.class("ecore.EClass"))
    if not eclass:eIsProxy() and eclass:isKindOf("ecore.EClass") then
      return classes.of[eclass]
    elseif not package then
      weft.raise("metamodel/not-found", where, "%s", require("weft.metamodels").complaint(namespace))
    end
  end
  local class, complaint, id = Scope.new(package and { package } or weft.packages()):find(name or uri)
  return class or weft.raise(id or "model/unknown-class", where, "%s", complaint)
end

function Reader:class(uri, where)
  if type(uri) ~= "string" then
    weft.raise("json/structure", where, "'eClass' takes a string such as \"http://example.org/library#//Book\"")
  end
  self.classes[uri] = self.classes[uri] or self:find_class(uri, where)
  return self.classes[uri]
end

function Reader:literal(feature, value, where)
  if value == json.null then
    return false
  elseif type(value) == "table" then
    local format = "'%s' is an attribute, so it takes no %s"
    weft.raise("model/wrong-type", where, format, feature.name, is_array(value) and "array" or "object")
  end
  local text = type(value) == "number" and self:number() or tostring(value)
  if feature.kind == "integer" and type(value) == "number" then
    text = tostring(math.tointeger(value) or text)
  end
  local literal, complaint = literals.parse(feature, text)
  return literal or weft.raise("model/wrong-type", where, "%s", complaint)
end

function Reader:reference(feature, value, where)
  if type(value) == "string" then
    return { uri = value, where = where }
  elseif not is_record(value) or type(value["$ref"]) ~= "string" then
    weft.raise("json/structure", where, '\'%s\' is a reference, so it takes { "$ref": "…" }', feature.name)
  end
  where = self:enter()
  for _, key in ipairs(value) do
    if key ~= "$ref" and key ~= "eClass" then
      weft.raise("json/structure", where, "a reference holds '$ref' and 'eClass', but not '%s'", key)
    end
  end
  return { uri = value["$ref"], class = value.eClass and self:class(value.eClass, where), where = where }
end

function Reader:value(feature, value, where, depth)
  if feature.kind ~= "reference" then
    return self:literal(feature, value, where)
  elseif feature.containment and not (is_record(value) and value["$ref"]) then
    return self:object(value, where, depth + 1, feature)
  end
  local reference = self:reference(feature, value, where)
  -- A child in another file takes its place at once, so that paths lead through its siblings.
  return feature.containment and reference.uri:find("^[^#]+#") and self:outside(reference, feature) or reference
end

-- emfjson writes a map whose keys are strings as one JSON object.
function Reader:map(object, feature, record, depth)
  local where, class = self:enter(), classes.of[feature.type]
  for _, key in ipairs(record) do
    local entry = self.model:create(class.object, nil, where)
    self.links:set(object, feature, { entry })
    self:slot(entry, class.by_name.key, key, where, depth + 1)
    self:slot(entry, class.by_name.value, record[key], where, depth + 1)
  end
end

local function is_map(feature)
  local class = feature.containment and feature.many and feature.type and classes.of[feature.type]
  return class and feature.type.instanceClassName == "java.util.Map$Entry" and class.by_name.key and class.by_name.value
end

function Reader:slot(object, feature, value, where, depth)
  if is_record(value) and is_map(feature) and not value.eClass then
    return self:map(object, feature, value, depth)
  elseif value == json.null and (feature.many or feature.kind == "reference") then
    value = {}
  elseif not is_array(value) then
    value = { value }
  elseif not feature.many then
    weft.raise("model/too-many-values", where, "'%s' takes one value, not an array", feature.name)
  end
  local values, refers = {}, false
  for index, item in ipairs(value) do
    values[index] = self:value(feature, item, where, depth)
    refers = refers or type(values[index]) == "table"
  end
  if feature.kind ~= "reference" then
    literals.set(object, feature, values)
  elseif refers then
    self.links:defer(object, feature, values)
  else
    object[feature.name] = feature.many and values or values[1]
  end
end

function Reader:object(record, where, depth, feature)
  if not is_record(record) then
    local format = "%s takes objects"
    weft.raise("json/structure", where, format, feature and "'" .. feature.name .. "'" or "the top of a model")
  end
  where = self:enter()
  local class
  if record.eClass ~= nil then
    class = self:class(record.eClass, where)
  elseif feature and feature.type then
    class = classes.of[feature.type]
  end
  if not class or class.abstract then
    local format = "%s'eClass' must name a concrete class"
    weft.raise("model/abstract-class", where, format, class and class.name .. " is abstract: " or "")
  elseif depth > classes.DEPTH_LIMIT then
    weft.raise("limit/depth", where, "objects nest more than %d deep", classes.DEPTH_LIMIT)
  end
  local object = self.model:create(class.object, nil, where)
  local misfit = feature and classes.misfit(feature, object)
  if misfit then
    weft.raise("model/wrong-type", where, "%s", misfit)
  end
  for _, key in ipairs(record) do
    if key == "_id" then
      local id = type(record._id) == "number" and self:number() or record._id
      weft.set_id(object, type(id) == "string" and id or weft.raise("json/structure", where, "'_id' takes a string"))
    elseif key ~= "eClass" then
      local own, complaint = classes.feature(class, class.by_name[key] and key or key:match("^@?(.*)"))
      self:slot(object, own or weft.raise("model/unknown-feature", where, "%s", complaint), record[key], where, depth)
    end
  end
  return object
end

function Reader:outside(reference, feature)
  local class = reference.class and reference.class.object or ecore.known(feature.type) or weft.class("ecore.EObject")
  return self.links:outside(feature, reference.uri, class, reference.where)
end

function Reader:target(reference, feature)
  local uri = reference.uri:gsub("^#", "")
  local target = self.model:find(uri) or uri:find("#", 1, true) and self:outside(reference, feature)
  local format = "'%s' refers to '%s', which is not in the file"
  return target or weft.raise("model/unresolved-reference", reference.where, format, feature.name, uri)
end

---@param path string
---@param trial? string a text to try in place of the file's
---@return weft.Model
return function(path, trial)
  local text = trial or weft.read_text(path)
  local document = json.decode(text, path, { ordered = true, unique = true })
  local reader = setmetatable({ path = path, text = text, locate = weft.locator(path, text), offset = 0 }, Reader)
  reader.model, reader.classes, reader.links = weft.model(), {}, links.new(path, trial ~= nil)
  for _, record in ipairs(is_array(document) and document or { document }) do
    reader:object(record, reader.locate(1), 1)
  end
  reader.links:finish(function(reference, feature)
    return reader:target(reference, feature)
  end, function(reference)
    return reference.where
  end)
  return reader.model
end
