-- What readers and writers of any metamodel need to know about a class, worked out once.
local weft = require("weft.base")

local classes = {}

---@class ecore.Class
---@field object weft.Object the EClass
---@field name string
---@field abstract boolean
---@field features table[] all of them, as `weft.features` describes them
---@field by_name table<string, table>
---@field saved table[] the features that files hold
---@field values table[] of those, the attributes and plain references
---@field containments table[] and the containments
---@field named boolean whether it has one `name`, a string
---@field named_by_weft boolean whether one of Weft's own metamodels declares that
---@field keyed boolean the same for `key`
---@field id table? its ID attribute

---How deep objects may nest in HUTN and JSON.
classes.DEPTH_LIMIT = 1000

local function is_one_string(feature)
  if not feature or feature.many or feature.derived then
    return false
  end
  return feature.kind == "string" and feature.saved
end

---Descriptions by EClass.
---@type table<weft.Object, ecore.Class>
classes.of = setmetatable({}, {
  __index = function(known, eclass)
    local class = { object = eclass, name = eclass.name, abstract = eclass.abstract or eclass.interface }
    class.features, class.by_name, class.saved, class.values, class.containments = weft.features(eclass), {}, {}, {}, {}
    for _, feature in ipairs(class.features) do
      class.by_name[feature.name], class.id = feature, class.id or feature.id and feature or nil
      if feature.saved then
        table.insert(class.saved, feature)
        table.insert(feature.containment and class.containments or class.values, feature)
      end
    end
    class.named, class.keyed = is_one_string(class.by_name.name), is_one_string(class.by_name.key)
    class.named_by_weft = class.named and classes.is_wefts(class.by_name.name.object:eContainer().ePackage)
    known[eclass] = class
    return class
  end,
})

---The description of an object's class.
---@param object weft.Object
---@return ecore.Class
function classes.of_object(object)
  return classes.of[weft.class_of(object)]
end

---The namespace URI by which files name a package.
---@param package weft.Object
---@return string
function classes.uri(package)
  return package.nsURI ~= "" and package.nsURI or package.name
end

---@param package weft.Object
---@return boolean
function classes.is_wefts(package)
  return (package.nsURI or ""):find("^urn:weft:") ~= nil
end

---A package and all its subpackages.
---@param package weft.Object
---@param found weft.Object[]?
---@return weft.Object[]
function classes.packages_under(package, found)
  found = found or {}
  found[#found + 1] = package
  for _, subpackage in ipairs(package.eSubpackages) do
    classes.packages_under(subpackage, found)
  end
  return found
end

---The feature of that name, or nil and the complaint.
---@param class ecore.Class
---@param name string
---@return table?, string?
function classes.feature(class, name)
  local feature = class.by_name[name]
  if not feature then
    local hint = weft.suggest(name, weft.list(class.features):collect("name"))
    return nil, ("%s has no feature '%s'%s"):format(class.name, name, hint)
  elseif feature.derived and not feature.saved then
    return nil, ("'%s' of %s is derived, so it cannot be given a value"):format(name, class.name)
  end
  return feature
end

---Why a feature cannot hold an object, if it cannot.
---@param feature table
---@param object weft.Object
---@return string?
function classes.misfit(feature, object)
  if feature.type and feature.type_name ~= "EObject" and not object:isKindOf(feature.type) then
    return ("'%s' takes %s, not %s"):format(feature.name, feature.type_name, (weft.class_name(object)))
  end
end

local NONE = {}

---The objects that a reference holds, whether it takes one or many. A derived one is not computed.
---@param object weft.Object
---@param feature table
---@return weft.Object[]
function classes.targets(object, feature)
  if feature.derived and not object:eIsSet(feature.name) then
    return NONE
  end
  local value = object[feature.name]
  if not value then
    return NONE
  end
  return feature.many and value or { value }
end

---What the containment of that name holds; nothing if the object has no such feature.
---@param object weft.Object
---@param name string
---@return weft.Object[]
function classes.children(object, name)
  local feature = classes.of_object(object).by_name[name]
  return feature and feature.containment and classes.targets(object, feature) or NONE
end

return classes
