-- Questions about a metamodel that may be broken: its inheritance circular, its references unresolved.
local class_names = require("weft.class_names")
local weft = require("weft.base")

local ecore = {}

---The object, unless it is unset or unresolved.
---@param object weft.Object?
---@return weft.Object?
function ecore.known(object)
  return object and not object:eIsProxy() and object or nil
end

---Whether an element is part of Ecore itself.
---@param element weft.Object
---@return boolean
function ecore.is_builtin(element)
  return element:eResource() == weft.metamodel("http://www.eclipse.org/emf/2002/Ecore"):eResource()
end

---The package that holds this one and is in no other.
---@type fun(package: weft.Object): weft.Object
ecore.outermost = class_names.outermost

---All supertypes; the class itself only if it inherits from itself.
---@param class weft.Object
---@return weft.List
function ecore.ancestors(class)
  local found, seen, index = weft.list(), {}, 0
  while class do
    for _, supertype in ipairs(class.eSuperTypes) do
      if not seen[supertype] and ecore.known(supertype) then
        seen[supertype], found[#found + 1] = true, supertype
      end
    end
    index = index + 1
    class = found[index]
  end
  return found
end

---Inherited features, then the class's own.
---@param class weft.Object
---@return weft.List
function ecore.features(class)
  return ecore.ancestors(class):excluding(class):reverse():including(class):collect("eStructuralFeatures")
end

---Whether one supertype has all these features, and so is the one to blame for them.
---@param class weft.Object
---@param features weft.List
---@return boolean
function ecore.inherited_together(class, features)
  return class.eSuperTypes:select(ecore.known):exists(function(supertype)
    return #ecore.features(supertype):intersection(features) == #features
  end)
end

---The groups of two or more elements that share a key, in order.
---@param elements weft.List
---@param key_of fun(element: weft.Object): any
---@return weft.List[]
function ecore.clashes(elements, key_of)
  local groups, found = {}, {}
  for _, element in ipairs(elements) do
    local key = key_of(element)
    if key then
      groups[key] = groups[key] or weft.list()
      table.insert(groups[key], element)
      if #groups[key] == 2 then
        found[#found + 1] = groups[key]
      end
    end
  end
  return found
end

---A detail of an element's annotation.
---@param element weft.Object
---@param source string
---@param key string
---@return string?
function ecore.detail(element, source, key)
  for _, annotation in ipairs(element.eAnnotations) do
    for _, entry in ipairs(annotation.source == source and annotation.details or {}) do
      if entry.key == key then
        return entry.value
      end
    end
  end
end

---How files spell an EEnumLiteral.
---@param literal weft.Object
---@return string?
function ecore.spelling(literal)
  if not literal:isKindOf("ecore.EEnumLiteral") then
    weft.raise("metamodel/invalid", literal, "this is no EEnumLiteral, so its enum cannot be used")
  end
  return literal:eIsSet("literal") and literal.literal or literal.name
end

ecore.XML = "http:///org/eclipse/emf/ecore/util/ExtendedMetaData"

---The Java type of a classifier, without type arguments.
---@param classifier weft.Object?
---@return string?
function ecore.java_class(classifier)
  classifier = ecore.known(classifier)
  local name = classifier and (classifier.instanceClassName or classifier.instanceTypeName)
  return name and (name:gsub("<.*>", ""))
end

---@param element weft.Object an ETypedElement
---@return boolean
function ecore.is_many(element)
  return (math.tointeger(element.upperBound) or 1) > 1 or element.upperBound == -1
end

---Such as `EAttribute 'Book.title'`.
---@param element weft.Object
---@return string
function ecore.label(element)
  local owner = element:isKindOf("ecore.ETypedElement") and element:eContainer()
  if owner and element.name and owner:isKindOf("ecore.ENamedElement") and owner.name then
    return ("%s '%s.%s'"):format(weft.class_name(element), owner.name, element.name)
  end
  return weft.describe(element)
end

return ecore
