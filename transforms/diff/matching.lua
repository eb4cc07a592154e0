-- Decides which object of the old model is which of the new. Every step pairs objects by a key through a hash table,
-- never by comparing each with each, so the time is near linear. The surer keys go first:
--   1. ids, anywhere in the model;
--   2. among the children of a pair: a name that no sibling shares, equal contents, then a shared name;
--   3. equal contents or a name anywhere among what is left, which is a move;
--   4. among the children still left: equal contents under another name, a like first child, or just the class of
--      objects that have no names.
local Signatures = require("transforms.diff.signatures")
local classes = require("weft.ecore.classes")
local weft = require("weft")

local matching = {}

---Pairs objects by their place in the tree; nil if the trees differ in shape.
---@param old weft.Model
---@param new weft.Model
---@return table<weft.Object, weft.Object>? new_of
function matching.by_place(old, new)
  local new_of = {}
  local function pair_all(olds, news)
    if #olds ~= #news then
      return false
    end
    for index = 1, #olds do
      local before, after = olds[index], news[index]
      local eclass = weft.class_of(before)
      if eclass ~= weft.class_of(after) then
        return false
      end
      new_of[before] = before:eResource() == old and after or nil
      for _, feature in ipairs(new_of[before] and classes.of[eclass].containments or {}) do
        if not pair_all(classes.targets(before, feature), classes.targets(after, feature)) then
          return false
        end
      end
    end
    return true
  end
  return pair_all(old:roots(), new:roots()) and new_of or nil
end

local Matcher = {}
Matcher.__index = Matcher

local function unpaired(objects, partners)
  local left = {}
  for _, object in ipairs(objects) do
    left[#left + 1] = not partners[object] and not object:eIsProxy() and object or nil
  end
  return left
end

local function grouped(objects, key_of)
  local groups, keys = {}, {}
  for index, object in ipairs(objects) do
    local key = key_of(object)
    if key then
      keys[index], groups[key] = key, groups[key] or { taken = 0 }
      table.insert(groups[key], object)
    end
  end
  return groups, keys
end

-- Pairs the objects whose keys are equal, in order; with `only_unique`, just where one on each side has the key.
-- Returns those that are left.
function Matcher:pair_by(key_of, olds, news, only_unique)
  if not (olds[1] and news[1]) then
    return olds, news
  end
  local old_groups, keys = grouped(olds, key_of)
  local new_groups = grouped(news, key_of)
  for index, before in ipairs(olds) do
    local group = keys[index] and new_groups[keys[index]]
    if group and group.taken < #group and not (only_unique and #group + #old_groups[keys[index]] > 2) then
      group.taken = group.taken + 1
      self.new_of[before], self.old_of[group[group.taken]] = group[group.taken], before
      self.unvisited[#self.unvisited + 1] = before
    end
  end
  return unpaired(olds, self.new_of), unpaired(news, self.old_of)
end

function Matcher:pair_siblings(olds, news)
  olds, news = self:pair_by(self.keys.name, unpaired(olds, self.new_of), unpaired(news, self.old_of), true)
  olds, news = self:pair_by(self.keys.name, self:pair_by(self.keys.whole, olds, news))
  if olds[1] and news[1] then
    table.insert(self.leftovers, { olds, news })
  end
end

function Matcher:descend()
  while self.unvisited[1] do
    local before = table.remove(self.unvisited)
    for _, feature in ipairs(classes.of_object(before).containments) do
      if before:eIsSet(feature.name) then
        self:pair_siblings(classes.targets(before, feature), classes.targets(self.new_of[before], feature))
      end
    end
  end
end

-- The unpaired objects whose containers have partners.
local function outermost(objects, partners)
  return weft.list(unpaired(objects, partners)):select(function(object)
    local container = object:eContainer()
    return not container or partners[container]
  end)
end

-- A name alone does not show that a part of something removed moved into something new.
function Matcher:pair_moved(olds, news)
  self:pair_by(self.keys.whole, unpaired(olds, self.new_of), unpaired(news, self.old_of), true)
  self:descend()
  self:pair_by(self.keys.name, outermost(olds, self.new_of), unpaired(news, self.old_of), true)
  self:descend()
  self:pair_by(self.keys.name, unpaired(olds, self.new_of), outermost(news, self.old_of), true)
  self:descend()
end

function Matcher:pair_leftovers()
  while self.leftovers[1] do
    local olds, news = table.unpack(table.remove(self.leftovers))
    olds, news = self:pair_by(self.keys.body, unpaired(olds, self.new_of), unpaired(news, self.old_of))
    olds, news = self:pair_by(self.keys.first_child, olds, news, true)
    self:pair_by(self.keys.nameless_class, olds, news)
    self:descend()
  end
end

local function keys_for(signatures)
  local keys = {}
  for _, name in ipairs({ "name", "whole", "body" }) do
    keys[name] = function(object)
      return signatures[name](signatures, object)
    end
  end
  function keys.id(object)
    local class = classes.of_object(object)
    local id = weft.id(object) or class.id and weft.literal(object, class.id.name)
    return id and signatures:number(class) .. " " .. tostring(id)
  end
  function keys.first_child(object)
    local name = object:eContents():collect(keys.name):first()
    return name and signatures:number(classes.of_object(object)) << 32 | name
  end
  function keys.nameless_class(object)
    return not keys.name(object) and weft.class_of(object)
  end
  return keys
end

local function objects_of(model)
  local objects = {}
  for object in model:objects() do
    objects[#objects + 1] = object
  end
  return objects
end

---@param old weft.Model
---@param new weft.Model
---@param options {ignore_order: boolean?}
---@return table<weft.Object, weft.Object> new_of
---@return table<weft.Object, weft.Object> old_of
function matching.by_likeness(old, new, options)
  local matcher = setmetatable({ new_of = {}, old_of = {}, unvisited = {}, leftovers = {} }, Matcher)
  matcher.keys = keys_for(Signatures.new(options))
  local olds, news = matcher:pair_by(matcher.keys.id, objects_of(old), objects_of(new), true)
  local old_roots, new_roots = old:roots(), new:roots()
  if #old_roots == 1 and #new_roots == 1 then
    matcher:pair_by(classes.of_object, unpaired(old_roots, matcher.new_of), unpaired(new_roots, matcher.old_of))
  end
  matcher:pair_siblings(old_roots, new_roots)
  matcher:descend()
  matcher:pair_moved(olds, news)
  matcher:pair_leftovers()
  return matcher.new_of, matcher.old_of
end

return matching
