-- One search for a run that takes a wanted segment: with the fewest changes of conditions, and among those the
-- plainest.
--
-- It is A* over pairs of a node and a memory, led by the distances that hold whatever the guards say. There is a queue
-- for each number of changes, and one is used up before the next, so the first run to arrive is the best.
local create_queue = require("transforms.diagrams.runs.queue")
local weft = require("weft")

---@class runs.Query
---@field tracker runs.Tracker
---@field weight table<runs.Segment, integer>
---@field start runs.Node
---@field memory runs.Memory
---@field wanted table<runs.Segment, any>?
---@field near table<runs.Node, integer>? the least cost from each node on, for a run yet to take a wanted segment
---@field rest table<runs.Node, integer> and of one that has
---@field arrives fun(node: runs.Node, segment: runs.Segment?): boolean
---@field unavoidable runs.Segment[]? guarded segments that every way to a wanted one takes, the last first
---@field focus runs.Focus? ways that meet are told apart by its subjects alone
---@field relaxed boolean? other guards do not count at all
---@field budget integer

---@class runs.Run
---@field segments runs.Segment[]
---@field changes integer
---@field goal integer the position of the segment that it was made for; 0 for the basic flow
---@field ending integer? where it stops: finder.AT_END, or one of the worse endings after that

---@class runs.Outcome
---@field run runs.Run?
---@field work integer
---@field gave_up boolean?
---@field blocked runs.Segment? the last segment on the way that could not be taken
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
  local backwards, changes, goal = weft.list(), visit.changes, 0
  while visit.segment do
    backwards[#backwards + 1], goal = visit.segment, goal + (visit.previous.has_passed and 0 or 1)
    visit = visit.previous
  end
  return { segments = backwards:reverse(), changes = changes, goal = goal }
end

---@param query runs.Query
---@return runs.Outcome
function search.run(query)
  local tracker, weight, wanted, focus = query.tracker, query.weight, query.wanted, query.focus
  local only, near, rest = query.relaxed and focus or nil, query.near or {}, query.rest
  local queues, seen, outcome = { [0] = create_queue() }, { [true] = {}, [false] = {} }, { work = 0 }
  local level = 0
  local function needs_change(node, memory)
    for _, segment in ipairs(memory[1] and query.unavoidable or {}) do
      if segment.source.index < node.index then
        return false
      elseif tracker:resists(memory, segment) then
        return true
      end
    end
    return false
  end
  local function expand(visit)
    local segments = visit.node.outgoing
    for position = #segments, 1, -1 do
      local segment = segments[position]
      local has_passed = visit.has_passed or wanted ~= nil and wanted[segment] ~= nil
      local ahead = weight[segment] and (has_passed and rest or near)[segment.target]
      if ahead then
        local memory, changes, against = tracker:after(visit.memory, segment, only)
        local cost = visit.cost + weight[segment]
        changes = visit.changes + changes
        if memory then
          local least = math.max(level, changes + (not has_passed and needs_change(segment.target, memory) and 1 or 0))
          for missing = #queues + 1, least do
            queues[missing] = create_queue()
          end
          local later = { node = segment.target, memory = memory, changes = changes, cost = cost }
          later.has_passed, later.segment, later.previous = has_passed, segment, visit
          queues[least]:push(cost + ahead, later)
        elseif not outcome.blocked or segment.source.index >= outcome.blocked.source.index then
          outcome.blocked, outcome.against = segment, against
        end
      end
    end
  end
  queues[0]:push(0, { node = query.start, memory = query.memory, changes = 0, cost = 0, has_passed = not wanted })
  while queues[level] do
    for visit in queues[level].pop, queues[level] do
      if visit.has_passed and query.arrives(visit.node, visit.segment) then
        outcome.run = run_to(visit)
        return outcome
      end
      local here = seen[visit.has_passed][visit.node] or {}
      local key = focus and focus:key(visit.memory) or tracker.key(visit.memory)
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
