-- Finds, for one product, a legal run for each goal, or the reason why there is none (a gap). A run is legal if its
-- guards do not contradict each other. A goal is a list of segments, of which a test is to take any one.
--
-- The plainest run (routes.lua) is usually legal. Where it is not, remembering every guard would make the search
-- exponential. So a first, relaxed search heeds only the few subjects in its focus, which gives a lower bound on the
-- changes that any run needs. A second heeds all guards, but tells ways apart by the focus alone, which gives a legal
-- run. While that is worse than the bound, the subjects that misled the first search are added to the focus.
local create_focus = require("transforms.diagrams.runs.focus")
local create_routes = require("transforms.diagrams.runs.routes")
local search = require("transforms.diagrams.runs.search")
local tables = require("weft.tables")
local weft = require("weft")

---@class runs.Gap why no run takes a segment
---@field reason string
---@field guard? string the subject of `reason`, if that is about a guard
---@field is_unproved boolean? the search gave up
---@field is_partial boolean? it may concern only some products of a line

---@class runs.Finder
---@field graph runs.Graph
---@field tracker runs.Tracker
---@field has fun(condition: string): boolean whether the product meets a condition
---@field routes runs.Routes
---@field package impossible table<runs.Segment, runs.Gap>
---@field package work_left integer for the whole flow
local Finder = {}
Finder.__index = Finder

-- Pairs of a node and a memory that searches may try: for one goal, and to better a legal run. Once the work for a
-- whole flow is spent, a goal gets little, and legal runs stay as they are.
local WORK_TO_FIND, WORK_TO_IMPROVE, WORK_FOR_FLOW, LITTLE_WORK = 100000, 20000, 1000000, 2000

-- Where a run may stop, from the best to the worst.
local AT_END, AFTER_STEP, STUCK = 1, 2, 3
local finder = { AT_END = AT_END }

local ENDINGS = {
  [AT_END] = function(node)
    return node.final
  end,
  [AFTER_STEP] = function(_, segment)
    return segment ~= nil and segment.steps[1] ~= nil
  end,
  [STUCK] = function()
    return true
  end,
}

-- Tracks what a relaxed run overlooked: the subject nearest before its goal, else the first after it.
---@package
function Finder:refine(focus, run)
  local tracker, suspects = self.tracker, {}
  local memory, relaxed = tracker.nothing, tracker.nothing
  for position, segment in ipairs(run.segments) do
    local later, changes = tracker:after(memory, segment)
    local later_relaxed, counted = tracker:after(relaxed, segment, focus)
    if not later or changes > counted then
      table.insert(suspects, position <= run.goal and 1 or #suspects + 1, segment)
    end
    memory, relaxed = later or assert(tracker:after(memory, segment, create_focus())), assert(later_relaxed)
  end
  return weft.list(suspects):exists(function(segment)
    return focus:add(tracker.readings[segment.branch]) or focus:add(tracker.readings[segment.branch], true)
  end)
end

---@package
---@return runs.Run?
---@return runs.Outcome the last relaxed one
function Finder:best(query)
  local best, bound
  local left = (self.work_left > 0 and WORK_TO_FIND or LITTLE_WORK) + 4 * #self.graph.segments
  local function attempt(relaxed)
    query.relaxed, query.budget = relaxed, best and math.min(left, WORK_TO_IMPROVE, self.work_left) or left
    local outcome = search.run(query)
    left, self.work_left = left - outcome.work, self.work_left - outcome.work
    return outcome
  end
  repeat
    bound = attempt(true)
    if not bound.run then
      break
    end
    local memory, changes = self.tracker:after_all(self.tracker.nothing, bound.run.segments)
    if memory and changes == bound.run.changes then
      return bound.run, bound
    end
    local run = attempt(false).run
    if run and (not best or run.changes < best.changes) then
      best = run
    end
  until best and best.changes <= bound.run.changes or not self:refine(query.focus, bound.run)
  return best, bound
end

-- A run with no way to an end goes on, without a change, until it is stuck or repeats itself.
---@package
function Finder:run_on(run)
  local tracker, weight, segments, last = self.tracker, self.routes.weight, run.segments, #run.segments
  local memory, taken = assert((tracker:after_all(tracker.nothing, segments))), tables.set(segments)
  local function is_open(segment)
    local is_wanted = weight[segment] == 0 or weight[segment] and run.ending == STUCK
    return is_wanted
      and not taken[segment]
      and tracker:after(memory, segment) ~= nil
      and not tracker:resists(memory, segment)
  end
  local segment = segments[1] and weft.list(segments[#segments].target.outgoing):any(is_open)
  while segment do
    segments[#segments + 1], taken[segment], memory = segment, true, assert((tracker:after(memory, segment)))
    last = (segment.steps[1] or run.ending == STUCK) and #segments or last
    segment = weft.list(segment.target.outgoing):any(is_open)
  end
  run.segments = table.move(segments, 1, last, 1, {})
  return run
end

---@package
function Finder:plainest(goal)
  local routes, first = self.routes, nil
  local function cost(segment)
    return routes.from_start.cost[segment.source] + (routes.to_end.cost[segment.target] or #self.graph.segments)
  end
  for _, segment in ipairs(goal) do
    first = first and cost(first) <= cost(segment) and first or segment
  end
  local segments, position = routes:through(first, self.graph.start)
  local memory, changes = self.tracker:after_all(self.tracker.nothing, segments)
  local last = segments[#segments]
  if not (memory and last) then
    return nil
  end
  local run =
    { segments = segments, changes = changes, goal = position, ending = last.target.final and AT_END or AFTER_STEP }
  local may_stop = last.target.final or self.graph.reactive and last.steps[1]
  return may_stop and run or nil
end

local function gap_of(outcome)
  if outcome.gave_up or outcome.run then
    return { reason = "the search for a run that fits all its guards gave up", is_unproved = true }
  end
  local branch = outcome.blocked and outcome.blocked.branch or {}
  local guard = branch.guard or "else"
  if outcome.against then
    return {
      guard = guard,
      reason = ("comes after [%s], and nothing between could change that"):format(outcome.against),
    }
  elseif branch.lastResort then
    return { reason = "an operand of the alt before it can always be taken" }
  end
  return { guard = guard, reason = "can never hold" }
end

---@param goal runs.Segment[] one of which is to be taken; none for the basic flow
---@return runs.Run?
---@return runs.Gap? gap none if no way leads there at all
function Finder:find(goal)
  local routes, is_basic = self.routes, not goal[1]
  goal = weft.list(goal):select(function(segment)
    return routes.weight[segment] ~= nil and routes.from_start.cost[segment.source] ~= nil
  end)
  if not is_basic and not goal[1] then
    return nil
  end
  local plain = self:plainest(goal)
  if plain and (plain.changes == 0 or self.work_left <= 0) then
    return plain
  end
  local focus, unavoidable = create_focus(), {}
  local above, parent = #goal == 1 and goal[1], self.graph.dominance().parent
  while above do
    if self.impossible[above] then
      return nil, self.impossible[above]
    end
    local readings = self.tracker.readings[above.branch]
    focus:add(readings)
    unavoidable[#unavoidable + 1] = readings and above
    above = parent[above]
  end
  local wanted = not is_basic and tables.set(goal) or nil
  local outcome
  for rank, arrives in ipairs(ENDINGS) do
    local rest, seeds = rank == AT_END and routes.to_end.cost or search.ANYWHERE, {}
    for _, segment in ipairs(goal) do
      seeds[#seeds + 1] = rest[segment.target]
        and { node = segment.source, cost = routes.weight[segment] + rest[segment.target] }
    end
    local query = { tracker = self.tracker, weight = routes.weight, wanted = wanted, arrives = arrives }
    query.start, query.memory, query.focus, query.unavoidable =
      self.graph.start, self.tracker.nothing, focus, unavoidable
    query.near, query.rest = routes:towards(seeds).cost, rest
    local run
    run, outcome = self:best(query)
    if run then
      run.ending = rank
      return rank ~= AT_END and not self.graph.reactive and self:run_on(run) or run
    elseif plain and (plain.ending == rank or outcome.gave_up) then
      return plain
    elseif outcome.gave_up then
      break
    end
  end
  local gap = gap_of(outcome)
  if #goal == 1 then
    self.impossible[goal[1]] = gap
  end
  return nil, gap
end

---What tests are made for: each segment, and each label that later rounds of a loop repeat, since only those may reach
---it.
---@param graph runs.Graph
---@return runs.Segment[][] the segments of which any one will do
function finder.goals(graph)
  local goals, segments_of, repeated = {}, {}, weft.list()
  for _, segment in ipairs(graph.segments) do
    local is_resort = segment.branch and segment.branch.lastResort
    local is_silent = graph.reactive and not segment.steps[1]
    if not (segment.repeated or is_resort or is_silent) then
      goals[#goals + 1] = { segment }
    end
    local first = not is_resort and segment.branch or segment.steps[1]
    if first then
      tables.append(segments_of, first, segment)
      repeated:add(segment.repeated and first or nil)
    end
  end
  for _, label in ipairs(repeated:asSet()) do
    goals[#goals + 1] = segments_of[label]
  end
  return goals
end

---The basic flow, and a run for each goal that those before it miss.
---@return runs.Run[]
---@return table<runs.Segment, runs.Gap>
function Finder:cover()
  local runs, gaps, taken = {}, {}, {}
  local function pursue(goal)
    local run, gap = self:find(goal)
    runs[#runs + 1] = run
    tables.set(run and run.segments or {}, taken)
    for _, segment in ipairs(gap and goal or {}) do
      gaps[segment] = gap
    end
  end
  if not self.graph.reactive then
    pursue({})
  end
  for _, goal in ipairs(finder.goals(self.graph)) do
    if not weft.list(goal):exists(function(segment)
      return taken[segment]
    end) then
      pursue(goal)
    end
  end
  return runs, gaps
end

---@param graph runs.Graph
---@param tracker runs.Tracker
---@param has fun(condition: string): boolean whether the product meets a condition
---@return runs.Finder
function finder.new(graph, tracker, has)
  local routes = create_routes(graph, function(segment)
    local is_idle = segment.branch and segment.branch.lastResort and not tracker.readings[segment.branch]
    return not is_idle and (not segment.condition or has(segment.condition))
  end)
  local self =
    { graph = graph, tracker = tracker, has = has, routes = routes, impossible = {}, work_left = WORK_FOR_FLOW }
  return setmetatable(self, Finder)
end

return finder
