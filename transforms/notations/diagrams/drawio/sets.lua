-- Disjoint sets of any values.
local weft = require("weft")

---@class drawio.Sets
---@field above table<any, any>
local Sets = {}
Sets.__index = Sets

---@return drawio.Sets
function Sets.new()
  return setmetatable({ above = {} }, Sets)
end

---The member that stands for a value's set.
---@generic T
---@param value T
---@return T
function Sets:find(value)
  local above = self.above
  while above[value] do
    above[value] = above[above[value]] or above[value]
    value = above[value]
  end
  return value
end

---Puts the set of `other` into that of `value`.
function Sets:join(value, other)
  value, other = self:find(value), self:find(other)
  self.above[other] = value ~= other and value or nil
end

---The values set by set, all in their given order.
---@param values any[]
---@return weft.List parts each a list too
function Sets:split(values)
  local parts, part_of = weft.list(), {}
  for _, value in ipairs(values) do
    local leader = self:find(value)
    if not part_of[leader] then
      part_of[leader] = weft.list()
      parts:add(part_of[leader])
    end
    table.insert(part_of[leader], value)
  end
  return parts
end

return Sets
