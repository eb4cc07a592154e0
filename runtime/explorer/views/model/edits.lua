-- The edits that the page can ask for. Each checks before it changes anything, and returns the object to show next.
local classes = require("weft.ecore.classes")
local generics = require("runtime.explorer.views.model.generics")
local weft = require("weft")

---@type table<string, fun(draft: explore.Draft, edit: table, number: integer): weft.Object?>
local edits = {}

local function refuse(format, ...)
  return weft.raise("explorer/edit-refused", nil, format, ...)
end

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
  if not feature.many then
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

local function put_among_roots(model, object, neighbour, offset)
  if object:eContainer() then
    refuse("%s must stay inside another object", weft.describe(object))
  end
  local roots = model:roots():excluding(object)
  roots:insert(roots:indexOf(neighbour) + offset, object)
  model:set_roots(roots)
end

-- Where the file gives its objects an xmi:id, new ones get one too.
local function introduce(draft, object, number)
  local root = draft.model:root()
  for index, made in ipairs(weft.list({ object }):union(object:eAllContents())) do
    local id = ("%d.%d"):format(number, index)
    draft:name(made, id)
    if root ~= object and weft.id(root) then
      repeat
        id = "_" .. weft.digest(id .. weft.id(root)):sub(1, 22)
      until not draft.model:find(id)
      weft.set_id(made, id)
    end
  end
  return object
end

-- A text that does not fit the type is kept, for validation to report.
function edits.set(draft, edit)
  local object = draft:own(edit.object)
  local feature = feature_of(object, edit.feature)
  if edit.values[1] then
    weft.set_literal(object, feature.name, feature.many and edit.values or edit.values[1])
  else
    object:eUnset(feature.name)
  end
end

function edits.link(draft, edit)
  local object, target = draft:own(edit.object), draft:object(edit.target)
  local feature = feature_of(object, edit.feature)
  if feature.many then
    object[feature.name]:add(target)
  else
    object[feature.name] = target
  end
end

function edits.unlink(draft, edit)
  local object = draft:own(edit.object)
  local feature = feature_of(object, edit.feature)
  if feature.many then
    object[feature.name]:removeAt(edit.index)
  else
    object:eUnset(feature.name)
  end
end

function edits.raise(draft, edit)
  local object = draft:own(edit.object)
  local name = feature_of(object, edit.feature).name
  local targets = object[name]:toArray()
  table.insert(targets, edit.index - 1, table.remove(targets, edit.index))
  object[name] = targets
end

function edits.add(draft, edit, number)
  local parent = edit.parent and draft:own(edit.parent)
  local feature = parent and feature_of(parent, edit.feature)
  local class = draft:classes_for(feature):any(function(class)
    return class.name == edit.class and classes.uri(class.ePackage) == edit.package
  end)
  if not class or feature and not (feature.containment and has_room(parent, feature)) then
    refuse("there is no place for a new %s here", edit.class)
  end
  local object = draft.model:create(class)
  if parent then
    put(object, parent, feature)
  end
  return introduce(draft, object, number)
end

function edits.delete(draft, edit)
  local object = draft:own(edit.object)
  local parent = object:eContainer()
  local siblings = parent and parent:eContents() or draft.model:roots()
  local place = siblings:indexOf(object) or 0
  local neighbour = siblings[place + 1] or siblings[place - 1] or parent
  weft.delete(object)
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

function edits.move(draft, edit)
  local object, above = draft:own(edit.object), draft:own(edit.target)
  while above do
    if above == object then
      refuse("it cannot go into itself")
    end
    above = above:eContainer()
  end
  local parent, feature, neighbour, offset = destination(draft, edit, object)
  if parent then
    put(object, parent, feature, neighbour, offset)
  else
    put_among_roots(draft.model, object, neighbour, offset)
  end
  return object
end

function edits.copy(draft, edit, number)
  local original = draft:own(edit.object)
  local parent, feature, neighbour, offset = destination(draft, edit, original)
  if parent and not has_room(parent, feature) then
    refuse("'%s' of %s holds one object only", feature.name, weft.describe(parent))
  end
  local copy = weft.copy(original, draft.model)
  if parent then
    put(copy, parent, feature, neighbour, offset)
  end
  return introduce(draft, copy, number)
end

return edits
