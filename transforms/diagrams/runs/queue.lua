-- A priority queue for small whole numbers. Of equal ones the latest comes first, so a search runs on in depth.

---@class runs.Queue
---@field size integer
---@field private lowest integer
---@field private stacks table<integer, any[]>
local Queue = {}
Queue.__index = Queue

---@param priority integer
---@param item any
function Queue:push(priority, item)
  local stack = self.stacks[priority] or {}
  self.stacks[priority], stack[#stack + 1] = stack, item
  self.size, self.lowest = self.size + 1, math.min(self.lowest, priority)
end

---@return any item nil if there is none
---@return integer priority
function Queue:pop()
  while self.size > 0 do
    local stack = self.stacks[self.lowest]
    if stack and stack[1] ~= nil then
      self.size = self.size - 1
      return table.remove(stack), self.lowest
    end
    self.lowest = self.lowest + 1
  end
  return nil, 0
end

---@return runs.Queue
return function()
  return setmetatable({ size = 0, lowest = math.maxinteger, stacks = {} }, Queue)
end
