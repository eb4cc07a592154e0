-- The collection operations of OCL, for arrays and for live lists. Results are new arrays, in the order of the source.
local host = require("weft.host")
local store = require("weft.store")

local is_live, is_object, ARRAY = store.is_list, store.is_object, store.array_metatable

---@class weft.List
---@field [integer] any
local List = {}
ARRAY.__index = List

---@param array? any[]
---@return weft.List
local function list(array)
  if is_live(array) then
    return List.toArray(array --[[@as weft.List]])
  end
  return setmetatable(array or {}, ARRAY)
end

---@alias weft.Selector string|fun(item: any): any a function, or the name of a feature or field

---@param selector weft.Selector
---@return fun(item: any): any
local function as_function(selector)
  if type(selector) == "string" then
    return function(item)
      return item[selector]
    end
  elseif type(selector) ~= "function" then
    host.raise("script/error", nil, "a function or a feature's name is expected, not %s", selector)
  end
  return selector
end

-- Records, and tables of other classes, are items.
local function is_collection(value)
  if type(value) ~= "table" then
    return is_live(value)
  end
  local metatable = getmetatable(value)
  return metatable == ARRAY or (not metatable and (value[1] ~= nil or next(value) == nil))
end

local function set_of(items)
  local set = {}
  for index = 1, #items do
    set[items[index]] = true
  end
  return set
end

---@return weft.List
function List:toArray()
  return setmetatable(table.move(self, 1, #self, 1, {}), ARRAY)
end

---@param value any nil adds nothing
function List:add(value)
  self[#self + 1] = value
  return self
end

---@param values any[]
function List:addAll(values)
  local add = is_live(self) and self.add or List.add
  for _, value in ipairs(List.toArray(values)) do
    add(self, value)
  end
  return self
end

---@param index integer
---@param value any
function List:insert(index, value)
  table.insert(self, index, value)
  return self
end

---@param index integer
function List:removeAt(index)
  return table.remove(self, index)
end

---Removes the first occurrence, and tells whether there was one.
---@param value any
function List:remove(value)
  local index = List.indexOf(self, value)
  if index then
    self:removeAt(index)
  end
  return index ~= nil
end

function List:clear()
  table.move({}, 1, #self, 1, self)
end

local function filter(items, test, wanted)
  local found, count = {}, 0
  test = as_function(test)
  for index = 1, #items do
    local item = items[index]
    if (test(item) and true or false) == wanted then
      count = count + 1
      found[count] = item
    end
  end
  return list(found)
end

---@param test weft.Selector
function List:select(test)
  return filter(self, test, true)
end

---@param test weft.Selector
function List:reject(test)
  return filter(self, test, false)
end

---@param class string|weft.Object
function List:selectByKind(class)
  return List.select(self, function(item)
    return is_object(item) and item:isKindOf(class)
  end)
end

---@param class string|weft.Object
function List:selectByType(class)
  return List.select(self, function(item)
    return is_object(item) and item:isTypeOf(class)
  end)
end

---@param selector weft.Selector
---@return weft.List
function List:collect(selector)
  local found, count, get = {}, 0, as_function(selector)
  for index = 1, #self do
    local value = get(self[index])
    if is_collection(value) then
      table.move(value, 1, #value, count + 1, found)
      count = count + #value
    elseif value ~= nil then
      count = count + 1
      found[count] = value
    end
  end
  return list(found)
end

---All that one or more steps reach, nearest first. A start is included only if a step leads to it.
---@param selector weft.Selector
---@return weft.List
function List:closure(selector)
  local found, seen, frontier = list(), {}, self
  while #frontier > 0 do
    frontier = List.collect(frontier, selector):select(function(item)
      local is_new = not seen[item]
      seen[item] = true
      return is_new
    end)
    table.move(frontier, 1, #frontier, #found + 1, found)
  end
  return found
end

---Stable; items whose key is nil come last.
---@param selector? weft.Selector
---@return weft.List
function List:sortBy(selector)
  local keys, order, get = {}, {}, selector and as_function(selector)
  for index = 1, #self do
    local key = self[index]
    if get then
      key = get(key)
    end
    if type(key) == "boolean" then
      key = key and 1 or 0
    end
    keys[index], order[index] = key, index
  end
  table.sort(order, function(a, b)
    return keys[a] ~= nil and (keys[b] == nil or keys[a] < keys[b])
  end)
  for index = 1, #order do
    order[index] = self[order[index]]
  end
  return list(order)
end

---@return weft.List
function List:asSet()
  local seen = {}
  return List.select(self, function(item)
    local is_new = not seen[item]
    seen[item] = true
    return is_new
  end)
end

---@return weft.List
function List:flatten()
  return List.collect(self, function(item)
    return is_collection(item) and List.flatten(item) or item
  end)
end

---@return weft.List
function List:reverse()
  local reversed, count = {}, #self
  for index = 1, count do
    reversed[index] = self[count + 1 - index]
  end
  return list(reversed)
end

---@param value any
---@return weft.List
function List:including(value)
  return List.toArray(self):add(value)
end

---@param value any
function List:excluding(value)
  return List.select(self, function(item)
    return item ~= value
  end)
end

---One after the other, as for OCL's sequences; `asSet` drops the repeats.
---@param other any[]
---@return weft.List
function List:union(other)
  return table.move(other, 1, #other, #self + 1, List.toArray(self))
end

---@param other any[]
function List:intersection(other)
  local set = set_of(other)
  return List.select(self, function(item)
    return set[item]
  end)
end

local function find(items, test, wanted)
  test = as_function(test)
  for index = 1, #items do
    if (test(items[index]) and true or false) == wanted then
      return index
    end
  end
end

---@param test weft.Selector
function List:exists(test)
  return find(self, test, true) ~= nil
end

---@param test weft.Selector
function List:forAll(test)
  return find(self, test, false) == nil
end

---@param test weft.Selector
function List:one(test)
  return #List.select(self, test) == 1
end

---The first item that passes, or nil.
---@param test weft.Selector
function List:any(test)
  local index = find(self, test, true)
  return index and self[index]
end

---@param test? weft.Selector
---@return integer
function List:count(test)
  return test and #List.select(self, test) or #self
end

---@param selector? weft.Selector
function List:isUnique(selector)
  if type(selector) == "string" and is_live(self) and store.list_has_distinct_texts(self, selector) then
    return true
  end
  local seen, get = {}, selector and as_function(selector)
  for index = 1, #self do
    local key = self[index]
    if get then
      key = get(key)
      if type(key) ~= "string" and is_collection(key) then
        return List.isUnique(List.collect(self, get))
      end
    end
    if seen[key] then
      return false
    elseif key ~= nil then
      seen[key] = true
    end
  end
  return true
end

---@param value any
---@return integer?
function List:indexOf(value)
  for index = 1, #self do
    if self[index] == value then
      return index
    end
  end
  return nil
end

---@param value any
---@return boolean
function List:includes(value)
  if is_live(self) and is_object(value) then
    return store.list_holds(self, value)
  end
  return List.indexOf(self, value) ~= nil
end

function List:isEmpty()
  return #self == 0
end

function List:notEmpty()
  return #self > 0
end

function List:size()
  return #self
end

function List:first()
  return self[1]
end

function List:last()
  return self[#self]
end

-- What a fold works on: numbers, or texts if the first is one.
local function operands(items, selector, name)
  local values = selector and List.collect(items, selector) or items
  local kind = name ~= "sum" and type(values[1]) == "string" and "string" or "number"
  for index = 1, #values do
    if type(values[index]) ~= kind then
      local format = "%s takes %ss, not %s; name a feature or give a function"
      host.raise("script/error", nil, format, name, kind, values[index])
    end
  end
  return values
end

---@param selector? weft.Selector
---@return number
function List:sum(selector)
  local total = 0
  for _, value in ipairs(operands(self, selector, "sum")) do
    total = total + value
  end
  return total
end

local function extreme(items, greatest)
  local best = items[1]
  for index = 2, #items do
    if (best < items[index]) == greatest then
      best = items[index]
    end
  end
  return best
end

---@param selector? weft.Selector
function List:min(selector)
  return extreme(operands(self, selector, "min"), false)
end

---@param selector? weft.Selector
function List:max(selector)
  return extreme(operands(self, selector, "max"), true)
end

---@param separator? string
function List:join(separator)
  return table.concat(List.collect(self, tostring), separator)
end

---@param selector weft.Selector
---@return table<any, weft.List>
function List:groupBy(selector)
  local groups, get = {}, as_function(selector)
  for index = 1, #self do
    local key = get(self[index])
    if key ~= nil then
      groups[key] = (groups[key] or list()):add(self[index])
    end
  end
  return groups
end

---The first item for each key.
---@param selector weft.Selector
---@return table
function List:indexBy(selector)
  local items, get = {}, as_function(selector)
  for index = #self, 1, -1 do
    local key = get(self[index])
    if key ~= nil then
      items[key] = self[index]
    end
  end
  return items
end

for name, method in next, List do
  store.list_methods[name] = store.list_methods[name] or method
end

function store.hooks.unknown_list_method(name, feature)
  local names = {}
  for known in pairs(List) do
    names[#names + 1] = known
  end
  local hint = host.suggest(tostring(name), names)
  hint = hint ~= "" and hint or ('; for that of each item, use :collect("%s")'):format(name)
  host.raise("script/error", nil, "'%s' is a list, which has no '%s'%s", feature, name, hint)
end

return list
