-- The differences between two models, once their objects are paired.
local classes = require("weft.ecore.classes")
local matching = require("transforms.diff.matching")
local tables = require("weft.tables")
local values = require("transforms.diff.values")
local weft = require("weft")

---@class diff.Change
---@field kind "added"|"removed"|"moved"|"reordered"|"changed"
---@field before weft.Object? the object in the old model
---@field after weft.Object? and in the new
---@field feature table? the one that changed
---@field lost weft.Object[]? of a reference: the targets that it had
---@field gained weft.Object[]? and those that it has instead

local Comparison = {}
Comparison.__index = Comparison

-- What a target is on both sides: an object of the new model, or for one outside them, its URI.
function Comparison:identity(target, model)
  if target:eResource() == model then
    return model == self.old and self.new_of[target] or target
  end
  return self.new_of[target] or weft.uri(target, model.path)
end

-- Targets in other files are the same if they are one object, or lie alike from each model, as in two copies of a folder.
function Comparison:is_same_target(before, after)
  if self.new_of[before] == after or before == after then
    return true
  elseif self:identity(before, self.old) == self:identity(after, self.new) then
    return true
  end
  return (before:eIsProxy() or after:eIsProxy()) and weft.uri(before) == weft.uri(after)
end

function Comparison:are_same_targets(olds, news)
  if #olds ~= #news then
    return false
  end
  for index = 1, #olds do
    if not self:is_same_target(olds[index], news[index]) then
      return false
    end
  end
  return true
end

-- The targets that `others` has no match for.
function Comparison:surplus(targets, model, others, other_model)
  local counts, left = {}, {}
  for _, other in ipairs(others) do
    local identity = self:identity(other, other_model)
    counts[identity] = (counts[identity] or 0) + 1
  end
  for _, target in ipairs(targets) do
    local identity = self:identity(target, model)
    counts[identity] = (counts[identity] or 0) - 1
    left[#left + 1] = counts[identity] < 0 and target or nil
  end
  return left
end

function Comparison:add(change)
  self.changes[#self.changes + 1] = change
end

function Comparison:references(before, after, feature, olds, news)
  if not self:are_same_targets(olds, news) then
    local lost, gained = self:surplus(olds, self.old, news, self.new), self:surplus(news, self.new, olds, self.old)
    if lost[1] or gained[1] or values.is_ordered(feature, self.options) then
      self:add({ kind = "changed", before = before, after = after, feature = feature, lost = lost, gained = gained })
    end
  end
end

function Comparison:features(before, after)
  for _, feature in ipairs(classes.of_object(before).values) do
    local name = feature.name
    if feature.kind == "reference" then
      self:references(before, after, feature, classes.targets(before, feature), classes.targets(after, feature))
    elseif
      (weft.literal(before, name) ~= weft.literal(after, name) or before:eIsSet(name) ~= after:eIsSet(name))
      and values.key(before, feature, self.options) ~= values.key(after, feature, self.options)
    then
      self:add({ kind = "changed", before = before, after = after, feature = feature })
    end
  end
end

-- The set of the indexes of a longest increasing subsequence: the children that kept their order.
local function longest_run(places)
  local tails, previous, kept = {}, {}, {}
  for index, place in ipairs(places) do
    local low, high = 1, #tails + 1
    while low < high do
      local middle = (low + high) // 2
      if places[tails[middle]] < place then
        low = middle + 1
      else
        high = middle
      end
    end
    tails[low], previous[index] = index, tails[low - 1]
  end
  local index = tails[#tails]
  while index do
    kept[index], index = true, previous[index]
  end
  return kept
end

-- The set of the new children that stayed in this list but not in its order, and the place of each old child.
function Comparison:reordered(olds, news, feature)
  local place_of, stayed, places, reordered = tables.positions(olds), {}, {}, {}
  for _, after in ipairs(news) do
    local place = place_of[self.old_of[after] or false]
    if place then
      stayed[#stayed + 1], places[#places + 1] = after, place
    end
  end
  if #stayed > 1 and values.is_ordered(feature, self.options) then
    local kept = longest_run(places)
    for index, after in ipairs(stayed) do
      reordered[after] = not kept[index]
    end
  end
  return reordered, place_of
end

-- Children that are stored in another file count as references.
local function split(children, model)
  local own, foreign = {}, {}
  for _, child in ipairs(children) do
    table.insert(child:eResource() == model and own or foreign, child)
  end
  return own, foreign
end

function Comparison:children(olds, news, feature, parent_is_new)
  for _, before in ipairs(olds) do
    if not self.new_of[before] then
      self:add({ kind = "removed", before = before })
    end
  end
  local reordered, place_of = self:reordered(olds, news, feature)
  for _, after in ipairs(news) do
    local before = self.old_of[after]
    if before and (reordered[after] or not place_of[before]) then
      self:add({ kind = place_of[before] and "reordered" or "moved", before = before, after = after })
    elseif not before and not parent_is_new then
      self:add({ kind = "added", after = after })
    end
    self:object(before, after)
  end
end

-- An object that is new has no `before`, but may hold objects that moved into it.
function Comparison:object(before, after)
  if before then
    self:features(before, after)
  end
  for _, feature in ipairs(classes.of_object(after).containments) do
    if after:eIsSet(feature.name) or before and before:eIsSet(feature.name) then
      local olds, old_foreign = split(before and classes.targets(before, feature) or {}, self.old)
      local news, new_foreign = split(classes.targets(after, feature), self.new)
      if before then
        self:references(before, after, feature, old_foreign, new_foreign)
      end
      self:children(olds, news, feature, not before)
    end
  end
end

-- Equal models are the common case, and need no search for likeness, which misleading ids could send astray.
function Comparison:is_same_by_place()
  self.new_of = matching.by_place(self.old, self.new)
  for before, after in next, self.new_of or {} do
    self:features(before, after)
    for _, feature in ipairs(classes.of_object(before).containments) do
      self:references(before, after, feature, classes.targets(before, feature), classes.targets(after, feature))
    end
    if self.changes[1] then
      return false
    end
  end
  return self.new_of ~= nil
end

---@param old weft.Model
---@param new weft.Model
---@param options {ignore_order: boolean?}
---@return diff.Change[] changes in the order of the new model
return function(old, new, options)
  local comparison = setmetatable({ old = old, new = new, options = options, changes = {} }, Comparison)
  if old == new or comparison:is_same_by_place() then
    return {}
  end
  comparison.changes = {}
  comparison.new_of, comparison.old_of = matching.by_likeness(old, new, options)
  comparison:children(old:roots(), new:roots())
  return comparison.changes
end
