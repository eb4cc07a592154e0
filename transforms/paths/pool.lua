-- All legal tests up to a length: counted, listed or sampled. `counts[n][state]` is the number of ways to finish a
-- test from a state in at most n steps, so a test's rank spells it out. Counts are floats, exact up to 2^53.
local weft = require("weft")

---@class paths.Pool
---@field total number
---@field most integer
---@field package unfolded paths.Unfolding
---@field package counts number[][]
---@field package first integer[] the arcs that leave a start
local Pool = {}
Pool.__index = Pool

local EXACT, MAXIMUM_WORK = 2 ^ 53, 20000000

-- Without a rank, each step is drawn in proportion to its count.
---@package
function Pool:spell(rank)
  local unfolded, walk, left, arcs = self.unfolded, {}, self.most, self.first
  local function draw(total)
    return rank or math.random() * total
  end
  local choice = draw(self.total)
  while true do
    local chosen
    for _, arc in ipairs(arcs) do
      local count = self.counts[left - 1][unfolded.to[arc]]
      chosen = count > 0 and arc or chosen
      if choice < count then
        break
      end
      choice = choice - count
    end
    local state = unfolded.to[chosen]
    walk[#walk + 1], left, arcs, rank = chosen, left - 1, unfolded.out[state], rank and choice
    choice = draw(self.counts[left][state]) - (unfolded.ends[state] and 1 or 0)
    if choice < 0 then
      return unfolded:path(walk)
    end
  end
end

---@return paths.Edge[][]
function Pool:all()
  local paths = {}
  for rank = 0, self.total - 1 do
    paths[#paths + 1] = self:spell(rank)
  end
  return paths
end

---Distinct tests, each as likely as any other; all of them if there are no more.
---@param count integer
---@return paths.Edge[][]
function Pool:sample(count)
  local paths, moved, seen = {}, {}, {}
  while #paths < math.min(count, self.total) do
    if self.total <= EXACT then
      local drawn = math.random(#paths, math.floor(self.total) - 1)
      local rank = moved[drawn] or drawn
      moved[drawn] = moved[#paths] or #paths
      paths[#paths + 1] = self:spell(rank)
    else
      local path = self:spell()
      local key = weft.list(path):collect("index"):join(" ")
      paths[#paths + 1], seen[key] = not seen[key] and path or nil, true
    end
  end
  return paths
end

---@param unfolded paths.Unfolding
---@param most integer steps
---@return paths.Pool
return function(unfolded, most)
  if (#unfolded.node + #unfolded.arcs) * (most + 0.0) > MAXIMUM_WORK then
    weft.raise("limit/paths", nil, "there are too many paths of up to %d nodes to count; lower --max-nodes", most + 1)
  end
  local self = setmetatable({ unfolded = unfolded, most = most, counts = {}, total = 0.0, first = {} }, Pool)
  for left = 0, most - 1 do
    local counts, shorter = {}, self.counts[left - 1]
    for state, out in ipairs(unfolded.out) do
      local count = unfolded.ends[state] and 1.0 or 0.0
      for position = 1, shorter and #out or 0 do
        count = count + shorter[unfolded.to[out[position]]]
      end
      counts[state] = count
    end
    self.counts[left] = counts
  end
  for _, start in ipairs(unfolded.starts) do
    for _, arc in ipairs(unfolded.out[start]) do
      self.first[#self.first + 1], self.total = arc, self.total + self.counts[most - 1][unfolded.to[arc]]
    end
  end
  if self.total == math.huge then
    weft.raise("limit/paths", nil, "there are over 10^308 paths of up to %d nodes; lower --max-nodes", most + 1)
  end
  return self
end
