-- Constraints on the attributes, references and parameters of a metamodel.
local Constraints = require("weft.constraints")
local datatypes = require("weft.ecore.datatypes")
local ecore = require("weft.ecore")

local known = ecore.known
local validation = Constraints.new("ecore")

-- `complaint_of` says what is wrong with an element, if anything is; the element's label goes in front.
local function demand(id, on, about, complaint_of)
  validation:constraint("ecore/" .. id, {
    on = on,
    about = about,
    check = function(element)
      local complaint = complaint_of(element)
      return not complaint, complaint and ecore.label(element) .. " " .. complaint
    end,
  })
end

-- A bound that is no number is a fault of structure, and counts here as its default.
local function bounds(element)
  return math.tointeger(element.lowerBound) or 0, math.tointeger(element.upperBound) or 1
end

demand("ValidLowerBound", "ETypedElement", "A lower bound is not negative", function(element)
  return bounds(element) < 0 and "has a negative lowerBound"
end)

demand("ValidUpperBound", "ETypedElement", "An upper bound is positive, -1 or -2", function(element)
  local _, upper = bounds(element)
  return (upper == 0 or upper < -2) and ("has the upperBound %d; it must be positive, -1 or -2"):format(upper)
end)

demand("ConsistentBounds", "ETypedElement", "A lower bound is at most the upper bound", function(element)
  local lower, upper = bounds(element)
  return upper >= 0 and lower > upper and ("has the lowerBound %d, above its upperBound %d"):format(lower, upper)
end)

demand("ValidType", "ETypedElement", "An attribute has a data type, and a reference a class", function(element)
  local type = not (element.eGenericType and element.eGenericType.eTypeParameter) and known(element.eType)
  if not element.eType and not element.eGenericType then
    return not element:isKindOf("EOperation") and "has no type"
  elseif type and element:isKindOf("EAttribute") and type:isKindOf("EClass") then
    return ("has the class '%s' as its type; make it a reference"):format(type.name)
  end
  return type
    and element:isKindOf("EReference")
    and type:isKindOf("EDataType")
    and ("has the data type '%s' as its type; make it an attribute"):format(type.name)
end)

-- A member of an XML group is saved with its group, transient or not.
local function is_unsaved(feature)
  return feature.transient and not ecore.detail(feature, ecore.XML, "group")
end

demand("ConsistentTransient", "EAttribute", "An attribute that is saved has a serializable type", function(attribute)
  local type = known(attribute.eType)
  local lost = type and type:isKindOf("EDataType") and not type.serializable and type.name ~= "EFeatureMapEntry"
  return type
    and lost
    and not is_unsaved(attribute)
    and ("must be transient, as '%s' is not serializable"):format(type.name)
end)

demand("ValidDefaultValueLiteral", "EStructuralFeature", "A default fits its type", function(feature)
  local default, type = feature.defaultValueLiteral, known(feature.eType)
  if default and type and type:isKindOf("EClass") then
    return "is of a class, so it can have no default"
  end
  local complaint = default and type and not type:isKindOf("EEnum") and datatypes.complaint(type, default)
  return complaint and ("has the default '%s', which %s"):format(default, complaint)
end)

validation:warning("ecore/DefaultIsALiteral", {
  on = "EAttribute",
  about = "The default of an enumeration is one of its literals",
  when = function(attribute)
    return attribute.defaultValueLiteral and known(attribute.eType) and attribute.eType:isKindOf("EEnum")
  end,
  check = function(attribute)
    return not datatypes.complaint(attribute.eType, attribute.defaultValueLiteral)
  end,
  message = "the default '{defaultValueLiteral}' of '{name}' is no literal of {eType.name}",
})

-- UML keeps redefined references in annotations, where they stand for no feature.
local function is_in_class(feature)
  return feature.eContainingClass ~= nil
end

demand("ConsistentOpposite", "EReference", "Opposites point at each other", function(reference)
  local opposite = known(reference.eOpposite)
  if not opposite then
    return false
  elseif opposite == reference then
    return "is its own opposite"
  elseif is_in_class(reference) and opposite.eOpposite ~= reference then
    return ("has the opposite '%s', which does not have it as its opposite"):format(opposite.name)
  end
  local are_in_classes = is_in_class(reference) and is_in_class(opposite)
  local is_one_sided = is_unsaved(reference) and not is_unsaved(opposite)
  if are_in_classes and known(reference.eType) and opposite:eContainer() ~= reference.eType then
    return ("has the opposite '%s', which is not declared in its type '%s'"):format(opposite.name, reference.eType.name)
  elseif is_one_sided and opposite.resolveProxies and not opposite.containment then
    return ("is transient, so its opposite '%s' must be transient or not resolve proxies"):format(opposite.name)
  end
  return reference.containment and opposite.containment and "and its opposite are both containments"
end)

local function is_container(feature)
  return feature:isKindOf("EReference") and known(feature.eOpposite) and feature.eOpposite.containment
end

demand("SingleContainer", "EReference", "An object has one container", function(reference)
  return is_container(reference)
    and reference.upperBound ~= 1
    and "is opposite a containment, so its upperBound must be 1"
end)

demand("ConsistentUnique", "EReference", "Containments and opposites hold an object once", function(reference)
  local bound = ecore.is_many(reference) and (reference.containment or reference.eOpposite)
  return bound and not reference.unique and "is a containment or has an opposite, so it must be unique"
end)

local function features_of_type(reference)
  local type = known(reference.eType)
  return type and type:isKindOf("EClass") and ecore.features(type) or nil
end

demand("ConsistentKeys", "EReference", "A reference's keys are attributes of its type", function(reference)
  local features = reference.eKeys:notEmpty() and features_of_type(reference)
  local stranger = features
    and reference.eKeys:select(known):any(function(key)
      return not features:includes(key)
    end)
  return stranger and ("has the key '%s', which is no attribute of '%s'"):format(stranger.name, reference.eType.name)
end)

demand("ConsistentContainer", "EReference", "A containment can be filled", function(reference)
  local features = reference.containment and is_in_class(reference) and features_of_type(reference)
  local container = features
    and features:any(function(other)
      return bounds(other) > 0 and is_container(other) and other.eOpposite ~= reference
    end)
  return container
    and ("can hold nothing: the required '%s' puts every %s elsewhere"):format(container.name, reference.eType.name)
end)

return validation
