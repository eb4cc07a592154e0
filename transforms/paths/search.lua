-- A good path plan under any rules. Tests grow greedily towards the nearest goal; then some are cut and regrown, again and
-- again, and tours.lua reroutes the plan between the arcs that meet its goals. The budget is work, not time.
local costs = require("transforms.paths.costs")
local tables = require("weft.tables")
local tours = require("transforms.paths.tours")

local BUDGET, MAXIMUM_ROUNDS, REROUTE_EVERY, RECONNECTIONS, SLACK = 3000000, 4000, 8, 3, 2
local NEARBY = 100 -- states that a route looks at once the budget is spent

---@class paths.Search
---@field unfolded paths.Unfolding
---@field wanted integer[] the farthest first
---@field minimise "tests"|"steps"
---@field component integer[]
---@field open table<integer, boolean> the goals that the plan in hand misses
---@field missing integer how many
---@field work integer
local Search = {}
Search.__index = Search

function Search:reset()
  self.open, self.missing, self.work = tables.set(self.wanted), #self.wanted, self.work + #self.wanted
end

---@return boolean is_useful
function Search:take(arc)
  local before, met = self.missing, self.unfolded.met[arc]
  for index = 1, #met do
    if self.open[met[index]] then
      self.open[met[index]], self.missing = nil, self.missing - 1
    end
  end
  self.work = self.work + 1
  return self.missing < before
end

---The arcs to the nearest open goal from which a test can still end in time.
---@param sources integer[]
---@param steps integer taken so far
---@param component integer? to stay in
---@return integer[]?
function Search:route(sources, steps, component)
  local unfolded, open, length, arrival, queue = self.unfolded, self.open, {}, {}, {}
  local shift = math.random(#sources)
  for position = 1, #sources do
    queue[position] = sources[(position + shift) % #sources + 1]
    length[queue[position]] = 0
  end
  for visited, state in ipairs(queue) do
    if visited > NEARBY and self.work > BUDGET then
      break
    end
    local out = unfolded.out[state]
    self.work, shift = self.work + #out + 1, math.random(#out + 1)
    for position = 1, #out do
      local arc = out[(position + shift) % #out + 1]
      local target, met = unfolded.to[arc], unfolded.met[arc]
      local fits = steps + length[state] + 1 + unfolded.remaining[target] <= unfolded.most
      if fits and (not component or self.component[target] == component) then
        for index = 1, #met do
          if open[met[index]] then
            local route = {}
            for step = length[state] + 1, 1, -1 do
              route[step], arc = arc, arrival[unfolded.from[arc]]
            end
            return route
          end
        end
        if not length[target] then
          queue[#queue + 1], length[target], arrival[target] = target, length[state] + 1, arc
        end
      end
    end
  end
  return nil
end

---A cautious test exhausts a component before it leaves it for good.
function Search:grow(walk, is_cautious)
  local unfolded = self.unfolded
  while self.missing > 0 do
    local here = unfolded.to[walk[#walk]]
    local route = is_cautious and self:route({ here }, #walk, self.component[here]) or self:route({ here }, #walk)
    local restart = route and unfolded.remaining[here] + unfolded.depth[unfolded.from[route[#route]]] + 1
    if not route or restart and self.minimise == "steps" and restart < #route then
      break
    end
    for _, arc in ipairs(route) do
      walk[#walk + 1] = arc
      self:take(arc)
    end
  end
  for position = #walk + 1, #unfolded:finish(walk) do
    self:take(walk[position])
  end
  return walk
end

---Cuts each test after the last step that no other test makes needless.
function Search:prune(walks)
  local unfolded, counts, kept = self.unfolded, {}, {}
  local function count(arc, change)
    local is_needed = false
    for _, goal in ipairs(unfolded.met[arc]) do
      counts[goal] = counts[goal] and counts[goal] + change
      is_needed = is_needed or counts[goal] == 0
    end
    self.work = self.work + 1
    return is_needed
  end
  for _, goal in ipairs(self.wanted) do
    counts[goal] = 0
  end
  for _, walk in ipairs(walks) do
    for _, arc in ipairs(walk) do
      count(arc, 1)
    end
  end
  for _, walk in ipairs(walks) do
    local last = #walk
    while last > 0 and not count(walk[last], -1) do
      last = last - 1
    end
    if last > 0 then
      kept[#kept + 1] = unfolded:finish(table.move(walk, 1, last, 1, {}))
      for position = last, #kept[#kept] do
        count(kept[#kept][position], 1)
      end
    end
  end
  return kept
end

---Drops or cuts a few tests, and completes the plan again.
function Search:vary(walks)
  local whole, stumps, is_cautious = table.move(walks, 1, #walks, 1, {}), {}, math.random(3) > 1
  for _ = 1, math.min(#walks, math.random(3)) do
    local walk = table.remove(whole, math.random(#whole))
    stumps[#stumps + 1] = math.random(3) > 1 and table.move(walk, 1, math.random(#walk), 1, {}) or nil
  end
  self:covers(table.move(whole, 1, #whole, #stumps + 1, table.move(stumps, 1, #stumps, 1, {})))
  for _, stump in ipairs(stumps) do
    whole[#whole + 1] = self:grow(stump, is_cautious)
  end
  local aims_far = math.random(3) == 1
  for _, goal in ipairs(self.wanted) do
    while self.open[goal] do
      local route = not aims_far and self:route(self.unfolded.starts, 0)
        or self.unfolded:approach(self.unfolded.carrier[goal])
      for _, arc in ipairs(route) do
        self:take(arc)
      end
      whole[#whole + 1] = self:grow(route, is_cautious)
    end
  end
  return self:prune(whole)
end

---@return boolean whether the walks meet every goal, and none is too long
function Search:covers(walks)
  local fits = true
  self:reset()
  for _, walk in ipairs(walks) do
    fits = fits and #walk <= self.unfolded.most
    for _, arc in ipairs(walk) do
      self:take(arc)
    end
  end
  return fits and self.missing == 0
end

---Where a circulation leaves a required arc in a circle of its own, the old way to that arc is required too.
function Search:reroute(walks)
  local required = { arcs = {}, states = {} }
  self:reset()
  for _, walk in ipairs(walks) do
    for _, arc in ipairs(walk) do
      required.arcs[arc] = self:take(arc) or required.arcs[arc]
    end
  end
  for _ = 1, RECONNECTIONS do
    local rerouted = tours(self.unfolded, required, self.minimise)
    self.work = self.work + 4 * #self.unfolded.arcs
    if self:covers(rerouted) then
      return self:prune(rerouted)
    elseif self.missing == 0 then
      break
    end
    for _, walk in ipairs(walks) do
      local since = 1
      for position, arc in ipairs(walk) do
        for earlier = since, self:take(arc) and position or 0 do
          required.arcs[walk[earlier]] = true
        end
        since = required.arcs[arc] and position + 1 or since
      end
    end
  end
  return walks
end

---@param unfolded paths.Unfolding
---@param wanted integer[] goals that can be met
---@param minimise "tests"|"steps"
---@param is_optimal fun(cost: paths.Cost): boolean
---@return integer[][] walks
return function(unfolded, wanted, minimise, is_optimal)
  table.sort(wanted, function(a, b)
    return unfolded.shortest[a] > unfolded.shortest[b]
  end)
  local fields =
    { unfolded = unfolded, wanted = wanted, minimise = minimise, component = unfolded:components(), work = 0 }
  local self = setmetatable(fields, Search)
  local best = self:reroute(self:vary({}))
  local current, least = best, costs.of(best)
  for round = 1, MAXIMUM_ROUNDS do
    if self.work > BUDGET or is_optimal(least) then
      break
    end
    local walks = self:vary(current)
    walks = round % REROUTE_EVERY == 0 and self:reroute(walks) or walks
    local cost = costs.of(walks)
    if not costs.is_less({ tests = least.tests, steps = least.steps + SLACK }, cost, minimise) then
      current = walks
    end
    if costs.is_less(cost, least, minimise) then
      best, least = walks, cost
    end
  end
  return best
end
