-- Constraints on the generic types of a metamodel.
local Constraints = require("weft.constraints")
local ecore = require("weft.ecore")
local weft = require("weft.base")

local known = ecore.known
local validation = Constraints.new("ecore")

local PRIMITIVES = weft.list({ "boolean", "byte", "char", "double", "float", "int", "long", "short" })

local function role_of(object)
  local feature = object:eContainingFeature()
  return feature and feature.name
end

local function is_in_scope(type, parameter)
  local scope, usage = parameter:eContainer(), type
  while usage and usage:eContainer() ~= scope do
    usage = usage:eContainer()
  end
  if not usage or not scope then
    return false
  end
  -- A bound may be an earlier type parameter, but not a later one.
  local index = role_of(type) == "eBounds" and scope.eTypeParameters:indexOf(usage)
  return not index or index > scope.eTypeParameters:indexOf(parameter)
end

validation:constraint("ecore/ConsistentType", {
  on = "EGenericType",
  about = "A generic type names one classifier or one type parameter in scope",
  check = function(type)
    local classifier, parameter, role = type.eClassifier, type.eTypeParameter, role_of(type)
    if classifier and parameter then
      return false, "a generic type has both a classifier and a type parameter"
    elseif known(parameter) and not is_in_scope(type, parameter) then
      return false, ("the type parameter '%s' is not in scope here"):format(parameter.name)
    elseif
      role == "eGenericSuperTypes" and not (classifier and (classifier:eIsProxy() or classifier:isKindOf("EClass")))
    then
      return false, "a supertype must be a class"
    elseif not classifier and not parameter then
      local is_argument = role == "eTypeArguments" and role_of(type:eContainer()) ~= "eGenericSuperTypes"
      return is_argument or not role, "a wildcard can only be a type argument, and not a supertype's"
    end
    local primitive = role and role ~= "eGenericType" and PRIMITIVES:includes(ecore.java_class(classifier) or "")
    return not primitive, "a primitive type cannot be a type argument, bound or exception"
  end,
})

validation:constraint("ecore/ConsistentGenericBounds", {
  on = "EGenericType",
  about = "Only a wildcard has a bound, and only one",
  when = function(type)
    return type.eLowerBound or type.eUpperBound
  end,
  check = function(type)
    local is_wildcard = role_of(type) == "eTypeArguments" and not type.eClassifier and not type.eTypeParameter
    return is_wildcard and not (type.eLowerBound and type.eUpperBound)
  end,
  message = "only a wildcard can have an upper or a lower bound, and not both",
})

-- The classifiers that a type argument is known to be a kind of: its own, or the bounds of its type parameter.
local function upper_classifiers(argument)
  local parameters = weft.list({ known(argument.eTypeParameter) })
  local function bounding(parameter)
    return parameter.eBounds:collect("eTypeParameter"):select(known)
  end
  parameters = parameters:union(parameters:closure(bounding))
  return parameters:collect("eBounds"):including(argument):collect("eClassifier")
end

-- Only classes are compared, since Weft does not know how Java types relate.
local function may_conform(classifier, limit)
  local comparable = known(classifier) and classifier:isKindOf("EClass") and limit:isKindOf("EClass")
  return not comparable or classifier == limit or limit.name == "EObject" or ecore.ancestors(classifier):includes(limit)
end

-- Wildcards, and the type arguments of the bound, are left out of account.
local function exceeds(argument, bound)
  local limit = known(bound.eClassifier)
  if not limit or not known(argument.eClassifier or argument.eTypeParameter) then
    return false
  end
  return not upper_classifiers(argument):exists(function(classifier)
    return may_conform(classifier, limit)
  end)
end

validation:constraint("ecore/ConsistentArguments", {
  on = "EGenericType",
  about = "Type arguments match the type parameters",
  when = function(type)
    return type.eTypeArguments:notEmpty() and (known(type.eClassifier) or not type.eClassifier)
  end,
  check = function(type)
    local classifier, arguments = type.eClassifier, type.eTypeArguments
    if not classifier then
      return false, "only a classifier takes type arguments"
    elseif #arguments ~= #classifier.eTypeParameters then
      return false,
        ("'%s' takes %d type arguments, not %d"):format(classifier.name, #classifier.eTypeParameters, #arguments)
    end
    for index, parameter in ipairs(classifier.eTypeParameters) do
      for _, bound in ipairs(parameter.eBounds) do
        if exceeds(arguments[index], bound) then
          local format = "'%s' is no %s, as the type parameter '%s' demands"
          local argument = arguments[index].eClassifier or arguments[index].eTypeParameter
          return false, format:format(argument.name, bound.eClassifier.name, parameter.name)
        end
      end
    end
    return true
  end,
})

validation:warning("ecore/NoRawTypes", {
  about = "A classifier with type parameters is given type arguments",
  check = function(model, run)
    local function see(where, classifier)
      if known(classifier) and classifier.eTypeParameters:notEmpty() then
        run:report(where, "'%s' has type parameters, but is given no type arguments", classifier.name)
      end
    end
    for _, type in ipairs(model:all("ecore.EGenericType")) do
      see(type, type.eTypeArguments:isEmpty() and type.eClassifier or nil)
    end
    for _, element in ipairs(model:all("ecore.ETypedElement")) do
      see(element, not element.eGenericType and element.eType or nil)
    end
    for _, class in ipairs(model:all("ecore.EClass")) do
      for _, supertype in ipairs(class.eGenericSuperTypes:isEmpty() and class.eSuperTypes or {}) do
        see(class, supertype)
      end
    end
  end,
})

return validation
