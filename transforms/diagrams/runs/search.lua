-- One search for a run that takes a wanted leg: with the fewest changes of conditions, and among those the plainest.
-- It is A*, led by the distances that hold whatever the guards say.
local create_queue = require("transforms.diagrams.runs.queue")

---@class runs.Query
---@field knowledge runs.Tracker
---@field weight table<runs.Segment, integer>
---@field start runs.Node
---@field memory runs.Memory
---@field wanted table<runs.Segment, any>?
---@field near table<runs.Node, integer>? the least cost of a run on from each node that has yet to take a wanted leg
---@field rest table<runs.Node, integer> and of one that has
---@field arrives fun(node: runs.Node, leg: runs.Segment?): boolean
---@field unavoidable runs.Segment[]? guarded legs that every way to a wanted one takes, the last first
---@field lens runs.Focus? ways that meet are told apart by what shows through it
---@field relaxed boolean? other guards do not count at all
---@field budget integer

---@class runs.Run
---@field legs runs.Segment[]
---@field changes integer
---@field goal integer the position of the leg that it was made for; 0 for the basic flow
---@field ending integer? 1 if it stops at an end, 2 after a step, 3 where it is stuck

---@class runs.Outcome
---@field run runs.Run?
---@field work integer
---@field gave_up boolean?
---@field blocked runs.Segment? the last leg on the way that could not be taken
---@field against string? the guard that ruled it out

local search = {}

---Distances that say nothing.
---@type table<runs.Node, integer>
search.ANYWHERE = setmetatable({}, {
  __index = function()
    return 0
  end,
})

local function run_to(visit)
  local backwards, run = {}, { legs = {}, changes = visit.changes, goal = 0 }
  while visit.leg do
    backwards[#backwards + 1], run.goal = visit.leg, run.goal + (visit.previous.has_passed and 0 or 1)
    visit = visit.previous
  end
  for position = #backwards, 1, -1 do
    run.legs[#run.legs + 1] = backwards[position]
  end
  return run
end

---@param query runs.Query
---@return runs.Outcome
function search.run(query)
  local knowledge, weight, wanted, lens = query.knowledge, query.weight, query.wanted, query.lens
  local only, near, rest = query.relaxed and lens or nil, query.near or {}, query.rest
  local queues, seen, outcome = { [0] = create_queue() }, { [true] = {}, [false] = {} }, { work = 0 }
  local level = 0
  local function needs_change(node, memory)
    for _, leg in ipairs(memory[1] and query.unavoidable or {}) do
      if leg.source.index < node.index then
        return false
      elseif knowledge:resists(memory, leg) then
        return true
      end
    end
    return false
  end
  local function expand(visit)
    local legs = visit.node.legs
    for position = #legs, 1, -1 do
      local leg = legs[position]
      local has_passed = visit.has_passed or wanted ~= nil and wanted[leg] ~= nil
      local ahead = weight[leg] and (has_passed and rest or near)[leg.target]
      if ahead then
        local memory, changes, against = knowledge:after(visit.memory, leg, only)
        local cost = visit.cost + weight[leg]
        changes = visit.changes + changes
        if memory then
          local least = math.max(level, changes + (not has_passed and needs_change(leg.target, memory) and 1 or 0))
          for missing = #queues + 1, least do
            queues[missing] = create_queue()
          end
          local later = { node = leg.target, memory = memory, changes = changes, cost = cost }
          later.has_passed, later.leg, later.previous = has_passed, leg, visit
          queues[least]:push(cost + ahead, later)
        elseif not outcome.blocked or leg.source.index >= outcome.blocked.source.index then
          outcome.blocked, outcome.against = leg, against
        end
      end
    end
  end
  queues[0]:push(0, { node = query.start, memory = query.memory, changes = 0, cost = 0, has_passed = not wanted })
  while queues[level] do
    for visit in queues[level].pop, queues[level] do
      if visit.has_passed and query.arrives(visit.node, visit.leg) then
        outcome.run = run_to(visit)
        return outcome
      end
      local here, key =
        seen[visit.has_passed][visit.node] or {}, lens and lens:key(visit.memory) or knowledge.key(visit.memory)
      if not here[key] then
        seen[visit.has_passed][visit.node], here[key], outcome.work = here, true, outcome.work + 1
        if outcome.work > query.budget then
          outcome.gave_up = true
          return outcome
        end
        expand(visit)
      end
    end
    level = level + 1
  end
  return outcome
end

return search
