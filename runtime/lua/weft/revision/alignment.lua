-- Which items a list has after an edit, and which of the file's they are. Items are compared name by name: those of a
-- name that the writer spells as it did before are left alone, however the file spells them.
local Outline = require("weft.revision.outline")
local tables = require("weft.tables")

local alignment = {}

local NONE = {}

local function by_name(list)
  if not list.groups then
    list.groups = {}
    for _, item in ipairs(list) do
      local group = list.groups[item.name] or {}
      list.groups[item.name], group[#group + 1] = group, item
    end
  end
  return list.groups
end

local function items_of(node, number, name)
  local list = node and node.lists[number]
  return list and by_name(list)[name] or NONE
end

local function by_kind(list)
  local kinds = {}
  for _, item in ipairs(list) do
    tables.append(kinds, item.key and item.name .. "\0" .. item.key or item.name, item)
  end
  return kinds
end

-- The writer keeps the order of each feature's values. Where it has more or fewer, the file spells them another way.
local function pair(list, before)
  local written = by_kind(before)
  list.is_paired = true
  for kind, items in pairs(by_kind(list)) do
    local others = written[kind] or NONE
    for index, item in ipairs(#others == #items and items or NONE) do
      item.before, others[index].old = others[index], item
    end
  end
end

---Whether both are made of the same lists.
---@param node revision.Node?
---@param other revision.Node?
---@return boolean?
function alignment.is_alike(node, other)
  local lists, others = node and node.lists, other and other.lists
  return lists and others and #lists == #others
end

---A node of a file, in the writer's text of the unedited model.
---@param node revision.Node
---@return revision.Node?
function alignment.before(node)
  local list = node.list
  if not list then
    return Outline.of(node).before.root
  end
  if not list.is_paired and alignment.is_alike(list.node, alignment.before(list.node)) then
    pair(list, alignment.shaped_before(list.node).lists[list.number])
  end
  return node.before
end

---A node of the writer's, with its parts in the lists where the file has them.
---@param old revision.Node
---@param written revision.Node
---@return revision.Node
function alignment.shaped(old, written)
  local reshaped = old.list and Outline.of(old).reshaped
  return reshaped and reshaped(old, written) or written
end

---@param old revision.Node
---@return revision.Node
function alignment.shaped_before(old)
  old.shaped = old.shaped or alignment.shaped(old, assert(alignment.before(old)))
  return old.shaped
end

local function is_same(before, new, name)
  for number = 1, #new.lists - (new.lists[#new.lists].is_verbatim and 1 or 0) do
    local those, these = items_of(before, number, name), items_of(new, number, name)
    if #those ~= #these then
      return false
    end
    for index, item in ipairs(these) do
      if Outline.text_of(item) ~= Outline.text_of(those[index]) then
        return false
      end
    end
  end
  return true
end

-- For each new item, the one that it was: an object by its origin, a value by its text, else by its place.
local function match(items, former)
  local found, is_taken, by_text = {}, {}, {}
  for index, item in ipairs(items) do
    found[index] = item.origin and alignment.before(item.origin) or false
    is_taken[found[index]] = true
  end
  for index = #former, 1, -1 do
    tables.append(by_text, not is_taken[former[index]] and Outline.text_of(former[index]), former[index])
  end
  for index, item in ipairs(items) do
    local equal = not found[index] and not item.is_new and by_text[Outline.text_of(item)]
    found[index] = equal and table.remove(equal) or found[index]
    is_taken[found[index]] = true
  end
  local ranks, rank = tables.positions(former), 0
  for index, item in ipairs(items) do
    local following = not found[index] and not item.is_new and former[rank + 1]
    if following and not is_taken[following] and following.key == item.key then
      found[index], is_taken[following] = following, true
    end
    rank = ranks[found[index]] or rank
  end
  return found, ranks
end

-- An item stays if it is still in order, unless it alone has jumped ahead. What the file only implies is left so.
local function entries_of(items, former)
  local found, ranks = match(items, former)
  local entries, last, next_rank = {}, 0, {}
  for index = #items - 1, 1, -1 do
    next_rank[index] = ranks[found[index + 1]] or next_rank[index + 1]
  end
  for index, item in ipairs(items) do
    local before, following = found[index], next_rank[index] or math.huge
    local entry, rank = { name = item.name, new = item, old = before and before.old or nil }, ranks[before] or 0
    entry.stays = entry.old and rank > last and (following >= rank or following <= last)
    last = entry.stays and rank or last
    local is_implied = item.may_be_implied and item.key and before and not entry.old
    entries[#entries + 1] = not (is_implied and Outline.text_of(before) == Outline.text_of(item)) and entry or nil
  end
  return entries
end

-- Values that the file only implies, as by the other end of a link, may change with that. Reading back will tell.
local function may_follow(old, before, new, name)
  local last = #new.lists
  for number = 1, new.lists[last].is_verbatim and 0 or last do
    local item = items_of(new, number, name)[1]
    if item and not Outline.has_lists(item) and not items_of(old, 1, name)[1] and not items_of(old, last, name)[1] then
      return item.may_be_implied or items_of(before, number, name)[1] ~= nil
    end
  end
end

-- Where the first of a name goes: in the place of what the file had, or after what the writer puts before it.
local function anchor_of(old, new, name, number)
  local had = items_of(old, number, name)[1]
  if had then
    return had.index - 1
  end
  for index = items_of(new, number, name)[1].index - 1, 1, -1 do
    local earlier = items_of(old, number, new.lists[number][index].name)
    if earlier[1] then
      return earlier[#earlier].index
    end
  end
  return 0
end

---@param old revision.Node? in the file
---@param new revision.Node
---@param number integer which of their lists
---@param trace? fun(nodes: revision.Node[])
---@return revision.Entry[]
function alignment.entries(old, new, number, trace)
  local before, list = old and alignment.shaped_before(old), old and old.lists[number] or NONE
  local changed = tables.memo(function(name)
    return not is_same(before, new, name) and not (trace and old and may_follow(old, before, new, name))
  end)
  local staying, following, seen = {}, {}, {}
  if list[1] then
    alignment.before(list[1])
  end
  Outline.bind_items(new.lists[number])
  for _, item in ipairs(new.lists[number]) do
    local name = item.name
    if not seen[name] and changed[name] then
      if trace then
        trace(items_of(new, number, name))
      end
      local anchor = anchor_of(old, new, name, number)
      for _, entry in ipairs(entries_of(items_of(new, number, name), items_of(before, number, name))) do
        anchor = entry.stays and entry.old.index or anchor
        staying[entry.stays and anchor or false] = entry
        tables.append(following, not entry.stays and anchor, entry)
      end
    end
    seen[name] = true
  end
  local entries = following[0] or {}
  for index, item in ipairs(list) do
    local kept = (item.is_lasting or not changed[item.name]) and { name = item.name, old = item, stays = true }
    entries[#entries + 1] = staying[index] or kept or nil
    table.move(following[index] or NONE, 1, #(following[index] or NONE), #entries + 1, entries)
  end
  return entries
end

return alignment
