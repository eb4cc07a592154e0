-- How Ecore's names and types are spelt in Java. Types are qualified, so a class may be called List or String.
local escape = require("weft.escape")
local features = require("common.features")
local weft = require("weft")

local RESERVED = {}
for word in
  ([[abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface java long native new null package permits
  private protected public record return sealed short static strictfp super switch synchronized this throw throws
  transient true try var void volatile while yield
  clone equals finalize getClass hashCode notify notifyAll toString wait]]):gmatch("%S+")
do
  RESERVED[word] = true
end

local TYPES = {
  boolean = { "boolean", "java.lang.Boolean" },
  integer = { "int", "java.lang.Integer" },
  long = { "long", "java.lang.Long" },
  real = { "double", "java.lang.Double" },
  string = { "java.lang.String", "java.lang.String" },
  foreign = { "java.lang.Object", "java.lang.Object" },
}

local java = { is_computed = features.is_computed, opposite = features.opposite }

---@param text string?
local function unreserved(text)
  local name = features.identifier(text)
  return RESERVED[name] and name .. "_" or name
end

---@param element weft.Object
function java.name(element)
  return unreserved(element.name)
end

---The Java package of a classifier or package.
---@param element weft.Object
---@return string
function java.package(element)
  local parent = element:eContainer()
  if not element:isKindOf("EPackage") then
    return java.package(parent --[[@as weft.Object]])
  end
  local base = parent and java.package(parent) or weft.params.base
  return (base and base .. "." or "") .. unreserved((element.name or "model"):lower())
end

---@param classifier weft.Object
function java.qualified(classifier)
  return java.package(classifier) .. "." .. java.name(classifier)
end

---A classifier's name as the code of `user`'s package writes it.
---@param classifier weft.Object
---@param user weft.Object
function java.reference(classifier, user)
  return java.package(classifier) == java.package(user) and java.name(classifier) or java.qualified(classifier)
end

---The type of one value.
---@param typed weft.Object
---@param user weft.Object
function java.item_type(typed, user)
  local known = TYPES[features.kind(typed)]
  if not known then
    return java.reference(typed.eType, user)
  end
  return known[typed.many and 2 or 1]
end

---@param typed weft.Object
---@param user weft.Object
function java.type(typed, user)
  local item = java.item_type(typed, user)
  return typed.many and "java.util.List<" .. item .. ">" or item
end

---@param verb "get"|"set"|"addTo"|"removeFrom"
---@param feature weft.Object
function java.method(verb, feature)
  local asks = verb == "get" and not feature.many and features.kind(feature) == "boolean"
  return unreserved((asks and "is" or verb) .. features.identifier(feature.name):gsub("^%l", string.upper))
end

---A stored feature's field initialiser, with its `=`.
---@param feature weft.Object
---@param user weft.Object
function java.initialiser(feature, user)
  local kind, default = features.kind(feature), features.default(feature)
  if feature.many then
    return " = new java.util.ArrayList<>()"
  elseif not default then
    return ""
  elseif kind == "enum" then
    return (" = %s.%s"):format(java.reference(feature.eType, user), java.name(default))
  end
  return kind == "string" and (' = "%s"'):format(escape.java(default))
    or " = " .. default .. (kind == "long" and "L" or "")
end

---The operations that are not the getter of one of the class's features.
---@param operations weft.List
---@param class weft.Object
function java.operations(operations, class)
  local getters = class.eAllStructuralFeatures:indexBy(function(feature)
    return java.method("get", feature)
  end)
  return java.own(operations, class):reject(function(operation)
    return #operation.eParameters == 0 and getters[java.name(operation)]
  end)
end

---@param operation weft.Object
---@param user weft.Object
---@return string declaration
---@return string signature what tells it from its overloads
function java.operation(operation, user)
  local parameters, types = {}, {}
  for index, parameter in ipairs(operation.eParameters) do
    parameters[index] = java.type(parameter, user) .. " " .. java.name(parameter)
    types[index] = java.type(parameter, user):gsub("<.*", ""):match("[^.]*$")
  end
  local result = operation.eType and java.type(operation, user) or "void"
  return ("%s %s(%s)"):format(result, java.name(operation), table.concat(parameters, ", ")),
    ("%s(%s)"):format(java.name(operation), table.concat(types, ","))
end

---Those of the elements that are defined in the same file as the class.
---@param elements weft.List
---@param class weft.Object
function java.own(elements, class)
  return elements:select(function(element)
    return element:eResource() == class:eResource()
  end)
end

return java
