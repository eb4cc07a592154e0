-- What a model holds under names that its metamodel lacks (see strays.lua), and giving it the right ones.
local classes = require("weft.ecore.classes")
local literals = require("transforms.notations.generic.literals")
local refuse = require("runtime.explorer.views.model.refuse")
local strings = require("weft.strings")
local weft = require("weft")

local mending = {}

---The stray features that an object has values of.
---@param draft explore.Draft
---@param object weft.Object
---@return weft.List
function mending.features(draft, object)
  return weft.list(classes.of_object(object).saved):select(function(feature)
    return draft.strays[feature.object] and object:eIsSet(feature.name)
  end)
end

---Adds an error for each use of a stray.
---@param draft explore.Draft
---@param report findings.Report
function mending.report(draft, report)
  for object, class in draft.model:objects() do
    if draft.strays[class] then
      local message = ("the metamodel has no class '%s'"):format(class.name)
      report:add({ rule = "model/unknown-class", severity = "error", where = object, message = message })
    end
    for _, feature in ipairs(next(draft.strays) and mending.features(draft, object) or {}) do
      local message = ("%s has '%s', which the metamodel does not know"):format(weft.describe(object), feature.name)
      report:add({ rule = "model/unknown-feature", severity = "error", where = object, message = message })
    end
  end
end

-- A reference by id reads as a text.
local function can_take(feature, stray)
  if stray.kind ~= "reference" then
    return not feature.containment
  end
  return feature.kind == "reference" and feature.containment == stray.containment
end

---The names of the features that a stray's values may go to.
---@param draft explore.Draft
---@param object weft.Object
---@param stray weft.Feature
---@return weft.List
function mending.homes(draft, object, stray)
  return weft
    .list(classes.of_object(object).saved)
    :select(function(feature)
      -- The other end of a pair may have set it already.
      local is_free = feature.many or feature.opposite or not object:eIsSet(feature.name)
      return is_free and not (draft.strays[feature.object] or feature.container) and can_take(feature, stray)
    end)
    :collect("name")
end

local function values_of(object, feature)
  local values = feature.kind == "reference" and classes.targets(object, feature) or literals.of(object, feature)
  return weft.list():addAll(values)
end

local function store(object, feature, values)
  if values[2] and not feature.many then
    refuse("%s has %d values, and '%s' holds one", weft.describe(object), #values, feature.name)
  elseif feature.kind == "reference" then
    object[feature.name] = feature.many and values or values[1]
  else
    literals.set(object, feature, values)
  end
end

local function replace_in(holder, old, new)
  for _, feature in ipairs(classes.of_object(holder).saved) do
    local targets = feature.kind == "reference" and not feature.container and values_of(holder, feature)
    if targets and targets:includes(old) then
      local replaced = targets:collect(function(target)
        return target == old and new or target
      end)
      store(holder, feature, replaced:asSet())
    end
  end
end

local function retype(draft, old, class)
  local roots, new = draft.model:roots():toArray(), draft.model:create(class, nil, weft.position(old))
  local stated = weft.list(classes.of_object(old).saved):reject("container"):collect(function(feature)
    return old:eIsSet(feature.name) and { feature = feature, values = values_of(old, feature) } or nil
  end)
  for _, holder in ipairs(weft.referrers(old):including(old:eContainer()):asSet():excluding(old)) do
    replace_in(holder, old, new)
  end
  for _, slot in ipairs(stated) do
    local own = classes.of[class].by_name[slot.feature.name]
    if not (own and can_take(own, slot.feature)) then
      refuse("%s has no place for '%s'; assign or delete that first", class.name, slot.feature.name)
    end
    store(new, own, slot.values)
  end
  replace_in(new, old, new)
  if weft.id(old) then
    weft.set_id(new, weft.id(old))
  end
  draft:name(new, draft.ids[old])
  draft.neighbours:replace(old, new)
  weft.delete(old)
  draft.model:set_roots(weft.list(roots):collect(function(root)
    return root == old and new or root
  end))
  return new
end

local function converted(draft, object, stray, feature)
  local values = values_of(object, stray)
  if stray.kind == "reference" then
    -- XMI leaves out the class of a child where its feature tells it, so that class was guessed too.
    return values:collect(function(target)
      local is_guessed = stray.containment and classes.misfit(feature, target) and not feature.type.abstract
      return is_guessed and retype(draft, target, feature.type) or target
    end)
  elseif feature.kind == "reference" then
    return strings.matches(values:join(" "), "%S+"):collect(function(id)
      return draft.model:find(id) or refuse("no object has the id '%s'", id)
    end)
  end
  local is_list = feature.many and not stray.many and feature.kind ~= "string"
  return (is_list and strings.matches(values[1], "%S+") or values):collect(function(text)
    local literal, complaint = literals.parse(feature, text)
    return literal or refuse("%s: %s", weft.describe(object), complaint)
  end)
end

local function objects_of(model)
  return model:roots():collect(function(root)
    return weft.list({ root }):union(root:eAllContents())
  end)
end

---Moves the values of a stray to another feature, or without one deletes them, in each object that has both.
---@param draft explore.Draft
---@param name string
---@param home string?
function mending.assign(draft, name, home)
  for _, object in ipairs(objects_of(draft.model)) do
    local stray = not weft.is_deleted(object) and mending.features(draft, object):indexBy("name")[name]
    if stray and not home then
      for _, child in ipairs(stray.containment and values_of(object, stray) or {}) do
        draft:delete(child)
      end
      object:eUnset(name)
    elseif stray and mending.homes(draft, object, stray):includes(home) then
      local feature = classes.of_object(object).by_name[home]
      local values = converted(draft, object, stray, feature)
      object:eUnset(name)
      local all = (feature.many and values_of(object, feature) or weft.list()):union(values)
      store(object, feature, feature.kind == "reference" and all:asSet() or all)
    end
  end
end

---Gives another class to all the objects of a stray one.
---@param draft explore.Draft
---@param stray weft.Object
---@param class weft.Object
function mending.reclass(draft, stray, class)
  for _, object in ipairs(draft.model:allOfType(stray)) do
    retype(draft, object, class)
  end
end

return mending
