-- One object as a form: its features by the metamodel, and what it may contain.
local classes = require("weft.ecore.classes")
local ecore = require("weft.ecore")
local literals = require("transforms.notations.generic.literals")
local mending = require("runtime.explorer.views.model.mending")
local targets = require("runtime.explorer.views.model.targets")
local values = require("runtime.explorer.views.model.values")
local weft = require("weft")

local properties = {}

local function documentation(element)
  return ecore.detail(element, "http://www.eclipse.org/emf/2002/GenModel", "documentation")
end

local function add_attribute(field, object, feature)
  field.values, field.default = values.shown(object, feature), not feature.many and literals.default(feature) or nil
  for _, text in ipairs(literals.of(object, feature)) do
    field.fault = field.fault or text and values.complaint(feature, text) or nil
  end
  field.choices = feature.kind == "enum"
      and feature.type.eLiterals:collect(function(literal)
        return { value = ecore.spelling(literal) or "", name = literal.name }
      end)
    or nil
end

local function field_of(draft, object, feature)
  local field = { name = feature.name, kind = feature.kind, type = feature.type_name, many = feature.many }
  field.lower, field.upper, field.about = feature.lower, feature.upper, documentation(feature.object)
  field.homes = draft.strays[feature.object] and mending.homes(draft, object, feature)
  if feature.kind == "reference" then
    field.targets = targets.list(draft, classes.targets(object, feature))
  else
    add_attribute(field, object, feature)
  end
  return field
end

local function classes_for(draft, feature)
  return draft:classes_for(feature):collect(function(class)
    local addition = { class = class.name, package = classes.uri(class.ePackage), feature = feature and feature.name }
    addition.is_open = feature and feature.type_name == "EObject" or nil
    return addition
  end)
end

local function holder_of(object)
  return object:eContainer() and classes.of_object(object:eContainer()).by_name[object:eContainingFeature().name]
end

-- A reference that only its opposite saves is still the user's to set.
local function is_editable(feature)
  local is_paired = feature.opposite and not feature.opposite.transient and not feature.derived
  return not feature.containment and not feature.container and (feature.saved or is_paired)
end

---@param draft explore.Draft
---@param id string? without one, just the classes that a new root may have
---@return table
function properties.of(draft, id)
  local object = draft.objects[id or false]
  if not object or weft.is_deleted(object) then
    return { additions = classes_for(draft) }
  end
  local class, additions = classes.of_object(object), weft.list()
  local function is_known(feature)
    return not draft.strays[feature.object]
  end
  -- What takes any object at all comes last.
  for _, is_open in ipairs({ false, true }) do
    for _, feature in ipairs(weft.list(class.containments):select(is_known)) do
      local is_free = feature.many or not classes.targets(object, feature)[1]
      additions:addAll(is_free and (feature.type_name == "EObject") == is_open and classes_for(draft, feature) or {})
    end
  end
  local features = weft.list(class.features):select(is_editable):select(is_known)
  return {
    id = id,
    about = documentation(class.object),
    package = class.object.ePackage.name,
    line = (weft.position(object) or {}).line,
    additions = additions,
    referrers = targets.list(draft, weft.referrers(object)),
    replacements = draft.strays[class.object] and classes_for(draft, holder_of(object)),
    fields = mending.features(draft, object):union(features):collect(function(feature)
      return field_of(draft, object, feature)
    end),
  }
end

return properties
