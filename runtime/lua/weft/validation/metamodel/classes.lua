-- Constraints on the classes of a metamodel and their operations.
local Constraints = require("weft.constraints")
local ecore = require("weft.ecore")
local weft = require("weft.base")

local label = ecore.label
local validation = Constraints.new("ecore")

local GEN_MODEL = "http://www.eclipse.org/emf/2002/GenModel"
local MAP_ENTRY = "java.util.Map$Entry"

validation:constraint("ecore/InterfaceIsAbstract", {
  on = "EClass",
  about = "An interface is abstract",
  check = function(class)
    return class.abstract or not class.interface
  end,
  message = "EClass '{name}' is an interface, so it must be abstract",
})

validation:constraint("ecore/NoCircularSuperTypes", {
  on = "EClass",
  about = "No class inherits from itself",
  check = function(class)
    return not ecore.ancestors(class):includes(class)
  end,
  message = "EClass '{name}' inherits from itself",
})

validation:constraint("ecore/AtMostOneID", {
  on = "EClass",
  about = "A class has at most one ID attribute",
  when = function(class)
    return ecore.detail(class, ecore.XML, "name") ~= ""
  end,
  check = function(class)
    local ids = ecore.features(class):selectByKind("EAttribute"):select("iD")
    return #ids < 2 or ecore.inherited_together(class, ids),
      ("%s has more than one ID attribute: %s"):format(label(class), ids:collect("name"):join(", "))
  end,
})

validation:constraint("ecore/WellFormedMapEntryClass", {
  on = "EClass",
  about = "A map entry has a key and a value",
  check = function(class, run)
    if ecore.java_class(class) ~= MAP_ENTRY then
      local inherits = ecore.ancestors(class):collect(ecore.java_class):includes(MAP_ENTRY)
      return not inherits,
        ("%s inherits from a map entry, so its instanceClassName must be %s"):format(label(class), MAP_ENTRY)
    end
    local names = ecore.features(class):collect("name")
    for _, name in ipairs({ "key", "value" }) do
      if not names:includes(name) then
        run:report(class, "%s is a map entry, so it needs a feature named '%s'", label(class), name)
      end
    end
    return true
  end,
})

validation:constraint("ecore/ConsistentSuperTypes", {
  on = "EClass",
  about = "A class lists a supertype once",
  check = function(class)
    local generic = class.eGenericSuperTypes:collect("eClassifier")
    return #generic:asSet() == #generic
  end,
  message = "EClass '{name}' lists a supertype twice",
})

-- Java sees no difference between two classifiers of one Java class.
local function java_type(type)
  if not type then
    return ""
  elseif type:eIsProxy() then
    return weft.uri(type)
  end
  return ecore.java_class(type) or weft.fragment(type)
end

local function signature(name, parameters)
  local types = {}
  for index, parameter in ipairs(parameters) do
    types[index] = java_type(parameter.eType) .. (ecore.is_many(parameter) and "*" or "")
  end
  return name .. "(" .. table.concat(types, ", ") .. ")"
end

local function signature_of(operation)
  return operation.name and signature(operation.name, operation.eParameters)
end

validation:constraint("ecore/UniqueOperationSignatures", {
  on = "EClass",
  about = "No two operations of a class have the same signature",
  check = function(class, run)
    for _, group in ipairs(ecore.clashes(class.eOperations, signature_of)) do
      run:report(group[2], "%s is declared %d times with the same parameter types", label(group[2]), #group)
    end
    return true
  end,
})

local function is_suppressed(element, accessor)
  return ecore.detail(element, GEN_MODEL, "suppressed" .. accessor .. "Visibility") == "true"
end

-- The signatures of the Java methods that EMF generates for a feature.
local function accessors(feature)
  local name, many = feature.name:gsub("^%l", string.upper), ecore.is_many(feature)
  local getter = (not many and ecore.java_class(feature.eType) == "boolean" and "is" or "get") .. name
  local methods = {
    Get = signature(getter == "getClass" and "getClass_" or getter, {}),
    Set = not many and feature.changeable and signature("set" .. name, { feature }),
    IsSet = feature.unsettable and signature("isSet" .. name, {}),
    Unset = feature.unsettable and signature("unset" .. name, {}),
  }
  local found = {}
  for accessor, method in pairs(methods) do
    found[#found + 1] = method and not is_suppressed(feature, accessor) and method or nil
  end
  return found
end

validation:constraint("ecore/DisjointFeatureAndOperationSignatures", {
  on = "EClass",
  about = "No operation has the signature of a feature's accessor",
  when = function(class)
    return class.eOperations:notEmpty()
  end,
  check = function(class, run)
    local taken = {}
    for _, feature in ipairs(class.eStructuralFeatures) do
      for _, method in ipairs(feature.name and feature.eType and accessors(feature) or {}) do
        taken[method] = feature
      end
    end
    for _, operation in ipairs(class.eOperations) do
      local feature = taken[signature_of(operation) or ""]
      if feature and not is_suppressed(operation, "") then
        run:report(operation, "%s clashes with an accessor of the feature '%s'", label(operation), feature.name)
      end
    end
    return true
  end,
})

validation:constraint("ecore/NoRepeatingVoid", {
  on = "EOperation",
  about = "An operation without a type has the upper bound 1",
  check = function(operation)
    local typed = operation.eType or operation.eGenericType
    return typed or operation.upperBound == 1, label(operation) .. " returns nothing, so its upperBound must be 1"
  end,
})

return validation
