-- How alike paths are: of the edges that either takes, the share that both take (Jaccard's index).
-- Centres are chosen one by one, each the path least like all before. So the two closest differ at least half as much
-- as in the best choice. A path's likeness to its nearest centre only grows, so it is brought up to date only while
-- the path could still be the next centre.
local tables = require("weft.tables")

local likeness = {}

---@class paths.Spread
---@field edges integer[][] by path, its distinct edges
---@field centres {has: table<integer, true>, size: integer}[]
---@field compared integer[] by path, with how many centres
---@field share number[] by path, its likeness to the nearest of those
---@field nearest integer[] by path, which that is
local Spread = {}
Spread.__index = Spread

local function distinct_edges(paths)
  local edges, last = {}, {}
  for position, path in ipairs(paths) do
    local own, size = {}, 0
    for step = 1, #path do
      local index = (path[step].repeats or path[step]).index
      if last[index] ~= position then
        last[index], size = position, size + 1
        own[size] = index
      end
    end
    edges[position] = own
  end
  return edges
end

---@return paths.Spread
local function spread_of(edges)
  local compared, share = {}, {}
  for position = 1, #edges do
    compared[position], share[position] = 0, -1.0
  end
  return setmetatable({ edges = edges, centres = {}, compared = compared, share = share, nearest = {} }, Spread)
end

---Compares a path with further centres, until its likeness reaches `enough`.
function Spread:update(position, enough)
  local own, centres, share, number = self.edges[position], self.centres, self.share[position], self.compared[position]
  local size, count = #own, #centres
  while number < count and share < enough do
    number = number + 1
    local has, common = centres[number].has, 0
    for index = 1, size do
      if has[own[index]] then
        common = common + 1
      end
    end
    local found = common / (size + centres[number].size - common)
    if found > share then
      share, self.nearest[position] = found, number
    end
  end
  self.share[position], self.compared[position] = share, number
  return share
end

function Spread:add(position)
  self.centres[#self.centres + 1] = { has = tables.set(self.edges[position]), size = #self.edges[position] }
  self:update(position, math.huge)
  self.share[position] = math.huge
end

---The path least like the centres; of equals, the first.
function Spread:farthest()
  local share, best, least = self.share, nil, math.huge
  for position = 1, #share do
    if share[position] < least and self:update(position, least) < least then
      best, least = position, share[position]
    end
  end
  return best
end

---The paths that differ most, from one another and from the first `given`.
---@param paths paths.Edge[][]
---@param given integer
---@param count integer fewer than the other paths
---@return integer[] positions
function likeness.diverse(paths, given, count)
  local edges, positions = distinct_edges(paths), {}
  local spread = spread_of(edges)
  for position = 1, given do
    spread:add(position)
  end
  if given == 0 and count > 0 then
    local trial = spread_of(edges) -- The first path may be a middling one; that least like it is not.
    trial:add(1)
    positions[1] = trial:farthest()
    spread:add(positions[1])
  end
  while #positions < count do
    positions[#positions + 1] = spread:farthest()
    spread:add(positions[#positions])
  end
  return positions
end

---@param paths paths.Edge[][]
---@param count integer
---@return integer[] clusters by path, the number of its nearest centre
function likeness.clusters(paths, count)
  local spread = spread_of(distinct_edges(paths))
  for _ = 1, math.min(count, #paths) do
    spread:add(spread:farthest())
  end
  for position = 1, #paths do
    spread:update(position, 1)
  end
  return spread.nearest
end

---The path most like the mean of all; of equals, the first.
---@param paths paths.Edge[][]
---@return integer position
function likeness.typical(paths)
  local edges, takers, total = distinct_edges(paths), {}, 0
  for _, own in ipairs(edges) do
    for _, index in ipairs(own) do
      takers[index], total = (takers[index] or 0) + 1, total + 1
    end
  end
  local best, most = 1, 0
  for position, own in ipairs(edges) do
    local common = 0
    for _, index in ipairs(own) do
      common = common + takers[index]
    end
    local share = common / (#own * #edges + total - common)
    if share > most then
      best, most = position, share
    end
  end
  return best
end

return likeness
