-- Ecore's derived features and common operations, by class. A table holds a feature's getter.
local ecore = require("weft.ecore")
local store = require("weft.store")
local weft = require("weft.base")

-- Most general first, as EMF orders them.
local function all_supertypes(class)
  local found, seen = weft.list(), {}
  local function visit(current)
    for _, supertype in ipairs(current.eSuperTypes) do
      if not seen[supertype] then
        seen[supertype] = true
        visit(supertype)
        found:add(supertype)
      end
    end
  end
  visit(class)
  return found
end

local function inherited(feature, kind)
  return {
    function(class)
      local all = all_supertypes(class):excluding(class):including(class):collect(feature)
      return kind and all:selectByKind(kind) or all
    end,
  }
end

local function own(kind)
  return {
    function(class)
      return class.eStructuralFeatures:selectByKind(kind)
    end,
  }
end

local function named(feature)
  return function(owner, name)
    return owner[feature]:any(function(element)
      return element.name == name
    end)
  end
end

local function type_if(kind)
  return {
    function(feature)
      local type = feature.eType
      if type and (type:eIsProxy() or type:isKindOf(kind)) then
        return type
      end
      return nil
    end,
  }
end

local function first_literal(type)
  local first = type and type:isKindOf("EEnum") and type.eLiterals[1]
  return first and first.name or nil
end

return {
  EModelElement = {
    getEAnnotation = function(element, source)
      return element.eAnnotations:any(function(annotation)
        return annotation.source == source
      end)
    end,
  },
  EPackage = { getEClassifier = named("eClassifiers") },
  EEnum = { getEEnumLiteral = named("eLiterals") },
  EClassifier = {
    defaultValue = { first_literal },
    instanceClass = {
      function(classifier)
        return classifier.instanceClassName
      end,
    },
  },
  EClass = {
    eAllSuperTypes = { all_supertypes },
    eAllGenericSuperTypes = inherited("eGenericSuperTypes"),
    eAllStructuralFeatures = inherited("eStructuralFeatures"),
    eAllAttributes = inherited("eStructuralFeatures", "EAttribute"),
    eAllReferences = inherited("eStructuralFeatures", "EReference"),
    eAllOperations = inherited("eOperations"),
    eAttributes = own("EAttribute"),
    eReferences = own("EReference"),
    eAllContainments = {
      function(class)
        return class.eAllReferences:select("containment")
      end,
    },
    eIDAttribute = {
      function(class)
        return class.eAllAttributes:any("iD")
      end,
    },
    getEStructuralFeature = named("eAllStructuralFeatures"),
    isSuperTypeOf = function(class, other)
      return not class:eIsProxy() and not other:eIsProxy() and store.inherits(other, class)
    end,
  },
  ETypedElement = {
    many = { ecore.is_many },
    required = {
      function(element)
        return (math.tointeger(element.lowerBound) or 0) >= 1
      end,
    },
  },
  EStructuralFeature = {
    defaultValue = {
      function(feature)
        return feature.defaultValueLiteral or first_literal(feature.eType)
      end,
    },
  },
  EAttribute = { eAttributeType = type_if("EDataType") },
  EReference = {
    eReferenceType = type_if("EClass"),
    container = {
      function(reference)
        return reference.eOpposite ~= nil and reference.eOpposite.containment
      end,
    },
  },
  EGenericType = {
    eRawType = {
      function(generic)
        local bound = generic.eTypeParameter and generic.eTypeParameter.eBounds[1] or generic.eUpperBound
        return generic.eClassifier or bound and bound.eRawType or weft.metamodel("ecore"):getEClassifier("EJavaObject")
      end,
    },
  },
}
