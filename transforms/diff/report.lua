-- Differences as lines for people, and as JSON.
local classes = require("weft.ecore.classes")
local escape = require("weft.escape").json
local json = require("weft.json")
local literals = require("transforms.notations.generic.literals")
local values = require("transforms.diff.values")
local weft = require("weft")
local words = require("weft.words")

local report = {}

local PATH_STEPS, SHOWN = 3, 8

local indexes = {}

-- An object's index among its siblings, from 1. A whole list is numbered at once, to stay linear.
local function index_of(object)
  if not indexes[object] then
    local feature = object:eContainingFeature()
    local siblings = feature and object:eContainer()[feature.name] or object:eResource():roots()
    for index, sibling in ipairs(weft.is_object(siblings) and { siblings } or siblings) do
      indexes[sibling] = index
    end
  end
  return indexes[object]
end

local function step(object)
  local class, feature = classes.of_object(object), object:eContainingFeature()
  local name = values.name(object, class)
  if not name and class.id then
    name = weft.literal(object, class.id.name)
  end
  if type(name) == "string" and name ~= "" then
    return escape(name)
  elseif feature and not feature.many then
    return feature.name
  end
  return ("%s[%d]"):format(feature and feature.name or "", index_of(object))
end

-- Such as `Attribute 'shop/Order/total'`: the class, and the last steps from the root.
local function label(object)
  if object:eIsProxy() or not object:eResource() then
    return weft.describe(object)
  end
  local steps, ancestor = {}, object
  while ancestor and #steps < PATH_STEPS do
    local is_lone_root = not ancestor:eContainer() and ancestor ~= object and #ancestor:eResource():roots() == 1
    if not is_lone_root then
      table.insert(steps, 1, step(ancestor))
    end
    ancestor = ancestor:eContainer()
  end
  local more = ancestor and ancestor:eContainer() and "…/" or ""
  return ("%s '%s%s'"):format(weft.class_name(object), more, table.concat(steps, "/"))
end

local function place(object)
  local container = object:eContainer()
  return container and object:eContainingFeature().name .. " of " .. label(container) or "the roots"
end

local function listed(texts)
  local more = #texts > SHOWN and (" and %d more"):format(#texts - SHOWN) or ""
  return table.concat(texts, ", ", 1, math.min(#texts, SHOWN)) .. more
end

local function attribute_text(object, feature)
  local texts = {}
  for index, literal in ipairs(values.of(object, feature)) do
    local text, form = literals.show(feature, literal or "")
    if not literal then
      texts[index] = "null"
    else
      texts[index] = form == "string" and '"' .. escape(text) .. '"' or escape(text)
    end
  end
  if feature.many then
    return "[" .. table.concat(texts, ", ") .. "]"
  end
  return texts[1] or "unset"
end

local function reference_text(change)
  local lost, gained = weft.list(change.lost):collect(label), weft.list(change.gained):collect(label)
  if not change.feature.many then
    return (lost[1] or "unset") .. " -> " .. (gained[1] or "unset")
  end
  local parts = { lost[1] and "lost " .. listed(lost) }
  parts[#parts + 1] = gained[1] and "gained " .. listed(gained)
  return parts[1] and table.concat(parts, "; ") or "the same targets in another order"
end

local function inside(object)
  local count = #object:eAllContents()
  return count > 0 and (" and %s in it"):format(words.count(count, "object")) or ""
end

local DESCRIBE = {
  added = function(change)
    return label(change.after) .. inside(change.after)
  end,
  removed = function(change)
    return label(change.before) .. inside(change.before)
  end,
  moved = function(change)
    return ("%s from %s to %s"):format(weft.describe(change.after), place(change.before), place(change.after))
  end,
  reordered = function(change)
    return ("%s from place %d to %d"):format(label(change.after), index_of(change.before), index_of(change.after))
  end,
  changed = function(change)
    local feature = change.feature
    local text = change.lost and reference_text(change)
      or attribute_text(change.before, feature) .. " -> " .. attribute_text(change.after, feature)
    return ("%s %s: %s"):format(label(change.after), feature.name, text)
  end,
}

local function position(object)
  return weft.position(object) or { file = object:eResource().path }
end

---A line a change, which starts with the object's place in the new file, or for a removed one in the old.
---@param changes diff.Change[]
---@param stream weft.Stream
function report.text(changes, stream)
  for _, change in ipairs(changes) do
    local where = position(change.after or change.before)
    stream:write(where.file, where.line and ":" .. where.line or "")
    stream:write(": ", change.kind, " ", DESCRIBE[change.kind](change), "\n")
  end
end

local function side(object, feature, targets)
  if not object then
    return json.null
  end
  local record = { object = weft.fragment(object), line = position(object).line }
  if targets then
    record.targets = weft.list(targets):collect(function(target)
      local model = object:eResource()
      return target:eResource() == model and weft.fragment(target) or weft.uri(target, model.path)
    end)
  elseif feature then
    record.values = {}
    for index, literal in ipairs(values.of(object, feature)) do
      record.values[index] = literal or json.null
    end
  end
  return record
end

---@param changes diff.Change[]
---@param stream weft.Stream
function report.json(changes, stream)
  stream:write('{"equal": ', tostring(#changes == 0), ', "changes": [')
  for index, change in ipairs(changes) do
    local kind, feature = change.kind, change.feature
    local class = weft.class_name(change.after or change.before --[[@as weft.Object]])
    local name, text = feature and feature.name or json.null, DESCRIBE[kind](change)
    local old, new = side(change.before, feature, change.lost), side(change.after, feature, change.gained)
    local record = json.object("kind", kind, "class", class, "feature", name, "old", old, "new", new, "text", text)
    stream:write(index > 1 and ",\n  " or "\n  ", json.encode(record))
  end
  stream:write(changes[1] and "\n" or "", "]}\n")
end

return report
