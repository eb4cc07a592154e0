-- The edits that the page can ask for. Each returns the object to show next. One that is refused never
-- joins the document, so it may stop halfway.
local classes = require("weft.ecore.classes")
local generics = require("runtime.explorer.views.model.generics")
local json = require("weft.json")
local literals = require("transforms.notations.generic.literals")
local mending = require("runtime.explorer.views.model.mending")
local opposites = require("runtime.explorer.views.model.opposites")
local plans = require("runtime.explorer.views.model.plans")
local refuse = require("runtime.explorer.views.model.refuse")
local values = require("runtime.explorer.views.model.values")
local weft = require("weft")

---@type table<string, fun(draft: explore.Draft, edit: table, number: integer): weft.Object?>
local edits = {}

local function feature_of(object, name)
  generics.admit(object, name)
  local feature, complaint = classes.feature(classes.of_object(object), tostring(name))
  return feature or refuse("%s", complaint)
end

local function has_room(parent, feature)
  return feature.many or not parent:eIsSet(feature.name) or parent[feature.name] == nil
end

-- The containment that holds the object now comes first, then those made for its kind, then those for anything.
local function home_for(object, parent, wanted)
  local present = object:eContainingFeature()
  local fitting = weft.list(classes.of_object(parent).containments):select(function(feature)
    local is_there = object:eContainer() == parent and feature.object == present
    return not classes.misfit(feature, object) and (is_there or has_room(parent, feature))
  end)
  local by_object = fitting:indexBy("object")
  local typed = fitting:any(function(feature)
    return feature.type_name ~= "EObject"
  end)
  local best = weft.list():add(by_object[wanted or false]):add(by_object[present or false]):add(typed):union(fitting)[1]
  return best or refuse("%s has no place for %s", weft.describe(parent), weft.describe(object))
end

local function put(object, parent, feature, neighbour, offset)
  if not parent then
    local roots = object:eResource():roots():excluding(object)
    roots:insert(neighbour and roots:indexOf(neighbour) + offset or #roots + 1, object)
    object:eResource():set_roots(roots)
    return
  elseif not feature.many then
    parent[feature.name] = object
    return
  end
  local list = parent[feature.name]
  if list:includes(object) then
    list:remove(object)
  end
  local place = neighbour and list:indexOf(neighbour)
  list:insert(place and place + offset or #list + 1, object)
end

-- Where the file gives its objects an xmi:id, new ones get one too. Each replay gives the same.
local function introduce(draft, made, edit, number)
  for index, object in ipairs(made) do
    local id = ("%d.%d"):format(number, index)
    draft:name(object, id)
    weft.set_position(object, nil)
    if draft.has_ids then
      repeat
        id = "_" .. weft.digest(id .. draft.seed .. json.encode({ edit.class or "", edit.object or "" })):sub(1, 22)
      until not draft.model:find(id)
      weft.set_id(object, id)
    end
  end
  return made[1]
end

-- The page may name a value by the place that it had before the edits that were still on their way.
local function place_of(items, item, index)
  return items[index] == item and index or items:indexOf(item) or refuse("that value no longer exists")
end

-- Of many values, `old` is replaced or removed; without it, one is added.
function edits.set(draft, edit)
  local object = draft:own(edit.object)
  local feature = feature_of(object, edit.feature)
  local text = values.stored(object, feature, edit.value)
  if feature.many then
    local texts = weft.list():addAll(literals.of(object, feature))
    local place = edit.old and place_of(values.shown(object, feature), edit.old, edit.index) or #texts + 1
    if text then
      texts[place] = text
    else
      table.remove(texts, place)
    end
    weft.set_literal(object, feature.name, texts)
  elseif not text then
    object:eUnset(feature.name)
  elseif not (feature.name == "name" and plans.rename(draft, object, text)) then
    weft.set_literal(object, feature.name, text)
  end
end

function edits.link(draft, edit)
  local object, target = draft:own(edit.object), draft:object(edit.target)
  local feature = feature_of(object, edit.feature)
  if opposites.is_meant(object, feature.name) then
    opposites.pair(draft, object, target)
  elseif feature.many then
    object[feature.name]:add(target)
  else
    object[feature.name] = target
  end
end

local function place_of_target(draft, list, edit)
  local ids = list:collect(function(target)
    return draft:id_of(target)
  end)
  return place_of(ids, edit.target, edit.index)
end

function edits.unlink(draft, edit)
  local object = draft:own(edit.object)
  local feature = feature_of(object, edit.feature)
  if opposites.is_meant(object, feature.name) then
    opposites.part(draft, object)
  elseif feature.many then
    object[feature.name]:removeAt(place_of_target(draft, object[feature.name], edit))
  else
    object:eUnset(feature.name)
  end
end

function edits.raise(draft, edit)
  local object = draft:own(edit.object)
  local name = feature_of(object, edit.feature).name
  local targets, place = object[name]:toArray(), place_of_target(draft, object[name], edit)
  table.insert(targets, math.max(place - 1, 1), table.remove(targets, place))
  object[name] = targets
end

local function class_for(draft, feature, edit)
  return draft:classes_for(feature):any(function(class)
    return class.name == edit.class and classes.uri(class.ePackage) == edit.package
  end)
end

function edits.add(draft, edit, number)
  local parent = edit.parent and draft:own(edit.parent)
  local feature = parent and feature_of(parent, edit.feature)
  local class = class_for(draft, feature, edit)
  if not class or feature and not (feature.containment and has_room(parent, feature)) then
    refuse("there is no place for a new %s here", edit.class)
  end
  local object = draft.model:create(class)
  put(object, parent, feature)
  return introduce(draft, { object }, edit, number)
end

local function siblings_of(object)
  return object:eContainer() and object:eContainer():eContents() or object:eResource():roots()
end

function edits.delete(draft, edit)
  local object = draft:own(edit.object)
  local siblings = siblings_of(object)
  local place = siblings:indexOf(object) or 0
  local neighbour = siblings[place + 1] or siblings[place - 1] or object:eContainer()
  plans.delete(draft, object)
  return neighbour
end

-- `place` is "into", "before" or "after" the target.
local function destination(draft, edit, object)
  local target = draft:own(edit.target)
  local neighbour = edit.place ~= "into" and target or nil
  local parent = not neighbour and target or target:eContainer()
  local feature = parent and home_for(object, parent, neighbour and neighbour:eContainingFeature())
  return parent, feature and feature_of(parent, feature.name), neighbour, edit.place == "after" and 1 or 0
end

local function successor_of(object, neighbour, offset)
  local siblings = neighbour and siblings_of(neighbour):excluding(object)
  return siblings and siblings[siblings:indexOf(neighbour) + offset]
end

function edits.move(draft, edit, number)
  local object, above = draft:own(edit.object), draft:own(edit.target)
  while above do
    if above == object then
      refuse("it cannot go into itself")
    end
    above = above:eContainer()
  end
  local parent, feature, neighbour, offset = destination(draft, edit, object)
  if not parent and object:eContainer() then
    refuse("%s must stay inside another object", weft.describe(object))
  elseif plans.move(draft, object, parent, feature, successor_of(object, neighbour, offset)) then
    local taken_along = object:eAllContents():reject(function(part)
      return draft.ids[part]
    end)
    introduce(draft, taken_along, edit, number)
  else
    put(object, parent, feature, neighbour, offset)
  end
  return object
end

-- An ID attribute is the original's alone: 7 becomes 8, and tea becomes tea-2.
local function renumber(copy, model)
  local feature = classes.of_object(copy).id
  local id, number = feature and not feature.many and weft.literal(copy, feature.name), 1
  if feature and id then
    local fresh
    repeat
      fresh = math.tointeger(tonumber(id)) and ("%d"):format(tonumber(id) + number) or ("%s-%d"):format(id, number + 1)
      number = number + 1
    until not model:find(fresh)
    weft.set_literal(copy, feature.name, fresh)
  end
end

function edits.copy(draft, edit, number)
  local original = draft:own(edit.object)
  local parent, feature, neighbour, offset = destination(draft, edit, original)
  if parent and not has_room(parent, feature) then
    refuse("'%s' of %s holds one object only", feature.name, weft.describe(parent))
  end
  local copy = weft.copy(original, draft.model)
  put(copy, parent, feature)
  plans.paste(draft, copy, original, siblings_of(copy))
  put(copy, parent, feature, neighbour, offset)
  local copies = weft.list({ copy }):union(copy:eAllContents())
  opposites.release(copies)
  for _, object in ipairs(copies) do
    renumber(object, draft.model)
  end
  return introduce(draft, copies, edit, number)
end

-- What stands for an edit that was dropped.
function edits.blank() end

function edits.assign(draft, edit)
  mending.assign(draft, edit.feature, edit.home)
end

function edits.reclass(draft, edit)
  local class = class_for(draft, nil, edit) or refuse("there is no class %s", edit.class)
  mending.reclass(draft, weft.class_of(draft:own(edit.object)), class)
end

return edits
