-- Plain tables as sets, indexes and lists under keys.
local list = require("weft.lists")

local tables = {}

---Adds an item to the list under a key, which is made if it is missing. Without a key, nothing is added.
---@param lists table
---@param key any
---@param item any
function tables.append(lists, key, item)
  if key then
    local items = lists[key] or list()
    lists[key], items[#items + 1] = items, item
  end
end

---Inverts a table of `meaning = "word word"` into one from each word to its meaning.
---@param lists table<string, string>
---@param meanings table<string, string>? the table to add to
---@return table<string, string>
function tables.by_word(lists, meanings)
  meanings = meanings or {}
  for meaning, words in pairs(lists) do
    for word in words:gmatch("%S+") do
      meanings[word] = meaning
    end
  end
  return meanings
end

---@generic T
---@param items T[]|weft.List
---@param set table<T, true>? the table to add to
---@return table<T, true>
function tables.set(items, set)
  set = set or {}
  for _, item in ipairs(items) do
    set[item] = true
  end
  return set
end

---From each item to its index; of equal items, the last.
---@generic T
---@param items T[]|weft.List
---@return table<T, integer>
function tables.positions(items)
  local positions = {}
  for index, item in ipairs(items) do
    positions[item] = index
  end
  return positions
end

---In the order of `pairs`.
---@param map table
---@return weft.List
function tables.keys(map)
  local keys = list()
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  return keys
end

---A new table with the entries of all; a later one wins.
---@param ... table
---@return table
function tables.merge(...)
  local merged = {}
  for _, map in ipairs({ ... }) do
    for key, value in pairs(map) do
      merged[key] = value
    end
  end
  return merged
end

---A table whose value for a key is `compute(key)`, worked out when it is first read.
---@param compute fun(key: any): any
---@return table
function tables.memo(compute)
  return setmetatable({}, {
    __index = function(known, key)
      local value = compute(key)
      known[key] = value
      return value
    end,
  })
end

return tables
