-- Makes one random edit of each kind in the parameter `kinds`, and returns the model.
local weft = require("weft")

local function any(items)
  return items[1] and items[math.random(#items)]
end

local function features(object, test)
  return weft.features(object):select(function(feature)
    return feature.saved and not feature.derived and not feature.container and test(feature)
  end)
end

local function is_inside(object, outer)
  return object == outer or object:eContainer() and is_inside(object:eContainer(), outer)
end

local function places_for(object, holder)
  return features(holder, function(feature)
    return feature.containment and feature.many and object:isKindOf(feature.type)
  end)
end

local function insert(list, object)
  list:insert(math.random(#list + 1), object)
end

local edits = {}

function edits.set(object)
  local feature = any(features(object, function(feature)
    return feature.kind == "string" and not feature.many and object:eIsSet(feature.name)
  end))
  return feature and (weft.set_literal(object, feature.name, "edited" .. math.random(999)) or true)
end

function edits.toggle(object)
  local feature = any(features(object, function(feature)
    return feature.kind == "string" or feature.kind == "boolean" and not feature.many
  end))
  if feature and object:eIsSet(feature.name) then
    object:eUnset(feature.name)
  elseif feature then
    local text = feature.kind == "boolean" and "true" or 'a "é" <&>\n  b'
    weft.set_literal(object, feature.name, feature.many and { text, "c" } or text)
  end
  return feature
end

function edits.link(object, all)
  local feature = any(features(object, function(feature)
    return feature.kind == "reference" and not feature.containment
  end))
  local target = feature and any(all:selectByKind(feature.type))
  if target and feature.many and not object[feature.name]:includes(target) then
    insert(object[feature.name], target)
  elseif target and feature.many then
    object[feature.name]:remove(target)
  elseif target then
    object[feature.name] = target
  end
  return target
end

function edits.delete(object)
  return object:eContainer() and (weft.delete(object) or true)
end

function edits.add(object)
  local feature = object:eContainer() and any(places_for(object, object:eContainer()))
  return feature
    and (insert(object:eContainer()[feature.name], object:eResource():create(weft.class_of(object))) or true)
end

function edits.copy(object)
  local feature = object:eContainer() and any(places_for(object, object:eContainer()))
  return feature and (insert(object:eContainer()[feature.name], weft.copy(object, object:eResource())) or true)
end

function edits.move(object, all)
  local holder = math.random(2) == 1 and object:eContainer() or any(all)
  local feature = object:eContainer() and not is_inside(holder, object) and any(places_for(object, holder))
  if feature then
    holder[feature.name]:remove(object)
    insert(holder[feature.name], object)
  end
  return feature
end

local model = weft.inputs[1]
for kind in weft.params.kinds:gmatch("%a+") do
  local all = weft.list()
  for object in model:objects() do
    all:add(object)
  end
  for _ = 1, 200 do
    if edits[kind](any(all), all) then
      break
    end
  end
end
return model
