-- One object as a form: its features by the metamodel, what it may contain, and what its references may lead to.
local classes = require("weft.ecore.classes")
local datatypes = require("weft.ecore.datatypes")
local ecore = require("weft.ecore")
local label = require("runtime.explorer.views.model.outline").label
local literals = require("transforms.notations.generic.literals")
local tables = require("weft.tables")
local weft = require("weft")

local properties = {}

local MOST_TARGETS = 200

local function documentation(element)
  return ecore.detail(element, "http://www.eclipse.org/emf/2002/GenModel", "documentation")
end

local function target_of(draft, object)
  if object:eIsProxy() then
    return { label = label(object), class = "unresolved", place = weft.uri(object, draft.model.path) }
  end
  local model, parent = object:eResource(), object:eContainer()
  local file = model and model ~= draft.model and model.path and weft.path.name(model.path)
  return {
    id = draft.ids[object] or weft.uri(object),
    is_own = model == draft.model,
    label = label(object),
    class = (weft.class_name(object)),
    place = file or parent and label(parent),
  }
end

local function targets_of(draft, objects)
  local targets = {}
  for index = 1, math.min(#objects, MOST_TARGETS) do
    targets[index] = target_of(draft, objects[index])
  end
  return { listed = targets, total = #objects }
end

local function add_attribute(field, object, feature)
  field.values, field.default = {}, not feature.many and literals.default(feature) or nil
  local type, stored = ecore.known(feature.type), weft.literal(object, feature.name)
  for index, text in ipairs(feature.many and stored or { stored or nil }) do
    local complaint = text and type and datatypes.is_restricted(type) and datatypes.complaint(type, text)
    local is_truth = text and feature.kind == "boolean"
    field.values[index] = is_truth and literals.show(feature, text) or text or ""
    field.fault = field.fault or complaint and ("'%s' %s"):format(text, complaint) or nil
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
  if feature.kind == "reference" then
    field.targets = targets_of(draft, classes.targets(object, feature))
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
  -- What takes any object at all comes last.
  for _, is_open in ipairs({ false, true }) do
    for _, feature in ipairs(class.containments) do
      local is_free = feature.many or not classes.targets(object, feature)[1]
      additions:addAll(is_free and (feature.type_name == "EObject") == is_open and classes_for(draft, feature) or {})
    end
  end
  return {
    id = id,
    about = documentation(class.object),
    package = class.object.ePackage.name,
    line = (weft.position(object) or {}).line,
    additions = additions,
    referrers = targets_of(draft, weft.referrers(object)),
    fields = weft.list(class.features):select(is_editable):collect(function(feature)
      return field_of(draft, object, feature)
    end),
  }
end

---The objects that a reference may lead to, and whose label, class or place holds every word of a search.
---@param draft explore.Draft
---@param request {object: string, feature: string, search: string}
---@return table
function properties.candidates(draft, request)
  local object, search = draft:own(request.object), weft.casefold(request.search)
  local feature, exact, found = classes.of_object(object).by_name[request.feature], weft.list(), weft.list()
  local is_taken = tables.set(feature.many and feature.unique and object[feature.name] or {})
  local function consider(candidate)
    local target = target_of(draft, candidate)
    local text = weft.casefold(("%s %s %s"):format(target.label, target.class, target.place or ""))
    for word in search:gmatch("%S+") do
      if not text:find(word, 1, true) then
        return
      end
    end
    (search ~= "" and weft.casefold(target.label) == search and exact or found):add(candidate)
  end
  for _, model in ipairs({ draft.model, table.unpack(draft.others) }) do
    for candidate in model:objects() do
      if not is_taken[candidate] and not classes.misfit(feature, candidate) then
        consider(candidate)
      end
    end
  end
  return targets_of(draft, exact:union(found))
end

return properties
