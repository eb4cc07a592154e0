-- What the type names of an Emfatic file mean, once all its declarations are known.
local tables = require("weft.tables")
local weft = require("weft")

---@class emfatic.Type
---@field name string? absent in a wildcard
---@field escaped boolean? written with ~, so not a basic type
---@field arguments emfatic.Type[]
---@field eUpperBound emfatic.Type?
---@field eLowerBound emfatic.Type?
---@field where weft.Position

local Types = {}
Types.__index = Types

local BASIC = {
  Character = "ECharacterObject",
  Class = "EJavaClass",
  Date = "EDate",
  Integer = "EIntegerObject",
  Object = "EJavaObject",
  String = "EString",
  char = "EChar",
  int = "EInt",
}
for _, name in ipairs({ "Boolean", "Byte", "Double", "Float", "Long", "Short" }) do
  BASIC[name:lower()], BASIC[name] = "E" .. name, "E" .. name .. "Object"
end

---@param model weft.Model
function Types.new(model)
  local ecore = weft.metamodel("ecore")
  return setmetatable(
    { model = model, ecore = ecore, imports = { { name = "ecore", package = ecore } }, members = {} },
    Types
  )
end

function Types:import(package, alias)
  table.insert(self.imports, { name = package.name, package = package })
  if alias then
    table.insert(self.imports, { name = alias, package = package })
  end
end

local function member(self, package, name)
  if not self.members[package] then
    self.members[package] = package.eClassifiers:union(package.eSubpackages):select("name"):indexBy("name")
  end
  return self.members[package][name]
end

local function descend(self, package, path)
  local found = package
  for name in path:gmatch("[^.]+") do
    found = found and found:isKindOf("ecore.EPackage") and member(self, found, name) or nil
  end
  return found and found:isKindOf("ecore.EClassifier") and found or nil
end

---@param type emfatic.Type
---@param package weft.Object where the name stands
function Types:classifier(type, package)
  local name = type.name --[[@as string]]
  local found = descend(self, package, name)
    or not type.escaped and BASIC[name] and member(self, self.ecore, BASIC[name])
  local outer, outermost = package:eContainer(), package
  while outer do
    found, outermost, outer = found or descend(self, outer, name), outer, outer:eContainer()
  end
  for _, import in ipairs(weft.list(self.imports):including({ name = outermost.name, package = outermost })) do
    if not found and name:sub(1, #import.name + 1) == import.name .. "." then
      found = descend(self, import.package, name:sub(#import.name + 2))
    end
  end
  found = found or descend(self, self.ecore, name)
  if not found then
    local names = package.eClassifiers:collect("name"):union(tables.keys(BASIC))
    weft.raise("emfatic/unknown-type", type.where, "unknown type '%s'%s", name, weft.suggest(name, names))
  end
  return found
end

-- The type parameter of that name, if one is in scope; and the package in which the name stands.
local function type_parameter(type, user)
  local found
  while not user:isKindOf("ecore.EPackage") do
    if user:isKindOf("ecore.EClassifier") or user:isKindOf("ecore.EOperation") then
      found = found
        or user.eTypeParameters:any(function(parameter)
          return parameter.name == type.name
        end)
    end
    user = user:eContainer()
  end
  return found, user
end

---The classifier that a type names, unless it is a type parameter; and whether it takes an EGenericType to say.
---@param type emfatic.Type
---@param user weft.Object the element that has the type
function Types:erasure(type, user)
  local parameter, package = type_parameter(type, user)
  return not parameter and self:classifier(type, package) or nil, parameter ~= nil or #type.arguments > 0
end

---@param type emfatic.Type
---@param user weft.Object
---@return weft.Object generic an EGenericType
function Types:generic(type, user)
  local generic = self.model:create("EGenericType", nil, type.where)
  if type.name then
    generic.eTypeParameter = type_parameter(type, user)
    generic.eClassifier = self:erasure(type, user)
  end
  for _, bound in ipairs({ "eUpperBound", "eLowerBound" }) do
    generic[bound] = type[bound] and self:generic(type[bound], user)
  end
  for _, argument in ipairs(type.arguments) do
    generic.eTypeArguments:add(self:generic(argument, user))
  end
  return generic
end

---Gives a feature, operation or parameter its type.
function Types:assign(element, type)
  local classifier, is_generic = self:erasure(type, element)
  if classifier and element:isKindOf("ecore.EAttribute") and classifier:isKindOf("ecore.EClass") then
    weft.raise("emfatic/wrong-type", type.where, "'%s' is a class; write 'ref' or 'val' in place of 'attr'", type.name)
  elseif classifier and element:isKindOf("ecore.EReference") and not classifier:isKindOf("ecore.EClass") then
    local format = "'%s' is a data type; write 'attr' in place of 'ref' or 'val'"
    weft.raise("emfatic/wrong-type", type.where, format, type.name)
  elseif is_generic then
    element.eGenericType = self:generic(type, element)
  else
    element.eType = classifier
  end
end

---Fills a list of types in its plain form, or in its generic form if any of them needs it.
function Types:assign_all(element, types, plain_feature, generic_feature)
  local classifiers, any_generic = {}, false
  for index, type in ipairs(types) do
    local classifier, is_generic = self:erasure(type, element)
    if plain_feature == "eSuperTypes" and not (classifier and classifier:isKindOf("ecore.EClass")) then
      weft.raise("emfatic/wrong-type", type.where, "'%s' is not a class, so it cannot be a supertype", type.name)
    end
    classifiers[index], any_generic = classifier, any_generic or is_generic
  end
  if not any_generic then
    element[plain_feature] = classifiers
    return
  end
  for _, type in ipairs(types) do
    element[generic_feature]:add(self:generic(type, element))
  end
end

return Types
