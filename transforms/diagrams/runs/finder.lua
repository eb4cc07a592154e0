-- Finds a legal run for each thing that is to be tested, or the reason why there is none.
--
-- The plainest run usually fits its own guards. Where it does not, remembering every guard would make the search
-- exponential, so one search looks at a few subjects only, which bounds the changes that any run needs. A second heeds
-- all guards, but tells ways apart by those subjects alone. While the two disagree, what misled the first is added.
local create_lens = require("transforms.diagrams.runs.focus")
local create_routes = require("transforms.diagrams.runs.routes")
local search = require("transforms.diagrams.runs.search")
local weft = require("weft")

---@class runs.Gap why no run takes a leg
---@field reason string
---@field is_unproved boolean? the search gave up
---@field is_partial boolean? it may concern only some products of a line

---@class runs.Finder
---@field graph runs.Graph
---@field knowledge runs.Tracker
---@field has fun(condition: string): boolean whether the product meets a condition
---@field routes runs.Routes
---@field package impossible table<runs.Segment, runs.Gap>
---@field package spare integer what is left of the work for the whole flow
local Planner = {}
Planner.__index = Planner

local planner = {}

-- Situations that searches may try: for one goal, and to better a legal run. Once the work for a whole flow is spent,
-- a goal gets little, and legal runs stay as they are.
local WORK_TO_FIND, WORK_TO_IMPROVE, WORK_FOR_FLOW, LITTLE_WORK = 100000, 20000, 1000000, 2000

-- Where a run may stop, from the best to the worst: at an end, after a step, or where it is stuck.
local ENDINGS = {
  function(node)
    return node.final
  end,
  function(_, leg)
    return leg ~= nil and leg.steps[1] ~= nil
  end,
  function()
    return true
  end,
}

-- Tracks what a relaxed run overlooked: the subject nearest before its goal, else the first after it.
---@package
function Planner:refine(lens, run)
  local knowledge, suspects = self.knowledge, {}
  local memory, relaxed = knowledge.nothing, knowledge.nothing
  for position, leg in ipairs(run.legs) do
    local later, changes = knowledge:after(memory, leg)
    local later_relaxed, counted = knowledge:after(relaxed, leg, lens)
    if not later or changes > counted then
      table.insert(suspects, position <= run.goal and 1 or #suspects + 1, leg)
    end
    memory, relaxed = later or assert(knowledge:after(memory, leg, create_lens())), assert(later_relaxed)
  end
  return weft.list(suspects):exists(function(leg)
    return lens:add(knowledge.readings[leg.branch]) or lens:add(knowledge.readings[leg.branch], true)
  end)
end

---@package
---@return runs.Run?
---@return runs.Outcome the last relaxed one
function Planner:best(query)
  local best, bound
  local left = (self.spare > 0 and WORK_TO_FIND or LITTLE_WORK) + 4 * #self.graph.legs
  local function attempt(relaxed)
    query.relaxed, query.budget = relaxed, best and math.min(left, WORK_TO_IMPROVE, self.spare) or left
    local outcome = search.run(query)
    left, self.spare = left - outcome.work, self.spare - outcome.work
    return outcome
  end
  repeat
    bound = attempt(true)
    if not bound.run then
      break
    end
    local memory, changes = self.knowledge:after_all(self.knowledge.nothing, bound.run.legs)
    if memory and changes == bound.run.changes then
      return bound.run, bound
    end
    local run = attempt(false).run
    best = run and (not best or run.changes < best.changes) and run or best
  until best and best.changes <= bound.run.changes or not self:refine(query.lens, bound.run)
  return best, bound
end

-- A run with no way to an end goes on, without a change, until it is stuck or repeats itself.
---@package
function Planner:run_on(run)
  local knowledge, weight, legs, last = self.knowledge, self.routes.weight, run.legs, #run.legs
  local memory, taken = assert((knowledge:after_all(knowledge.nothing, legs))), {}
  for _, leg in ipairs(legs) do
    taken[leg] = true
  end
  local function is_open(leg)
    local is_wanted = weight[leg] == 0 or weight[leg] and run.ending == 3
    return is_wanted and not taken[leg] and knowledge:after(memory, leg) ~= nil and not knowledge:resists(memory, leg)
  end
  local leg = legs[1] and weft.list(legs[#legs].target.legs):any(is_open)
  while leg do
    legs[#legs + 1], taken[leg], memory = leg, true, assert((knowledge:after(memory, leg)))
    last = (leg.steps[1] or run.ending == 3) and #legs or last
    leg = weft.list(leg.target.legs):any(is_open)
  end
  run.legs = table.move(legs, 1, last, 1, {})
  return run
end

---@package
function Planner:plainest(goal)
  local routes, first = self.routes, nil
  local function cost(leg)
    return routes.from_start.cost[leg.source] + (routes.to_end.cost[leg.target] or #self.graph.legs)
  end
  for _, leg in ipairs(goal) do
    first = first and cost(first) <= cost(leg) and first or leg
  end
  local legs, position = routes:through(first, self.graph.start)
  local memory, changes = self.knowledge:after_all(self.knowledge.nothing, legs)
  local last = legs[#legs]
  local is_whole = last and (last.target.final or self.graph.reactive and last.steps[1])
  return memory
      and is_whole
      and { legs = legs, changes = changes, goal = position, ending = last.target.final and 1 or 2 }
    or nil
end

local function gap_of(outcome)
  if outcome.gave_up or outcome.run then
    return { reason = "the search for a run that fits all its guards gave up", is_unproved = true }
  end
  local guard = outcome.blocked and outcome.blocked.branch.guard or "else"
  return {
    reason = outcome.against
        and ("[%s] comes after [%s], and nothing between could change that"):format(guard, outcome.against)
      or outcome.blocked and outcome.blocked.branch.lastResort and "an operand of the alt before it can always be taken"
      or ("[%s] can never hold"):format(guard),
  }
end

---@param goal runs.Segment[] one of which is to be taken; none for the basic flow
---@return runs.Run?
---@return runs.Gap? gap none if no way leads there at all
function Planner:find(goal)
  local routes, is_basic = self.routes, not goal[1]
  goal = weft.list(goal):select(function(leg)
    return routes.weight[leg] ~= nil and routes.from_start.cost[leg.source] ~= nil
  end)
  if not is_basic and not goal[1] then
    return nil
  end
  local plain = self:plainest(goal)
  if plain and (plain.changes == 0 or self.spare <= 0) then
    return plain
  end
  local lens, unavoidable = create_lens(), {}
  local above, parent = #goal == 1 and goal[1], self.graph.dominance().parent
  while above do
    if self.impossible[above] then
      return nil, self.impossible[above]
    end
    local readings = self.knowledge.readings[above.branch]
    lens:add(readings)
    unavoidable[#unavoidable + 1] = readings and above
    above = parent[above]
  end
  local wanted, outcome = not is_basic and goal:indexBy(function(leg)
    return leg
  end) or nil, nil
  for rank, arrives in ipairs(ENDINGS) do
    local rest, seeds = rank == 1 and routes.to_end.cost or search.ANYWHERE, {}
    for _, leg in ipairs(goal) do
      seeds[#seeds + 1] = rest[leg.target] and { node = leg.source, cost = routes.weight[leg] + rest[leg.target] }
    end
    local query = { knowledge = self.knowledge, weight = routes.weight, wanted = wanted, arrives = arrives }
    query.start, query.memory, query.lens, query.unavoidable =
      self.graph.start, self.knowledge.nothing, lens, unavoidable
    query.near, query.rest = routes:towards(seeds).cost, rest
    local run
    run, outcome = self:best(query)
    if run then
      run.ending = rank
      return rank > 1 and not self.graph.reactive and self:run_on(run) or run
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

---What tests are made for: each leg, and each label that later rounds of a loop repeat, since only those may reach it.
---@param graph runs.Graph
---@return runs.Segment[][] the legs of which any one will do
function planner.goals(graph)
  local goals, legs_of, repeated = {}, {}, {}
  for _, leg in ipairs(graph.legs) do
    local is_resort = leg.branch and leg.branch.lastResort
    local is_silent = graph.reactive and not leg.steps[1]
    goals[#goals + 1] = not (leg.repeated or is_resort or is_silent) and { leg } or nil
    local first = not is_resort and leg.branch or leg.steps[1]
    if first then
      legs_of[first] = legs_of[first] or {}
      table.insert(legs_of[first], leg)
      repeated[#repeated + 1], repeated[first] =
        leg.repeated and not repeated[first] and first or nil, repeated[first] or leg.repeated
    end
  end
  for _, label in ipairs(repeated) do
    goals[#goals + 1] = legs_of[label]
  end
  return goals
end

---The basic flow, and a run for each goal that those before it miss.
---@return runs.Run[]
---@return table<runs.Segment, runs.Gap>
function Planner:plan()
  local runs, gaps, taken = {}, {}, {}
  local function pursue(goal)
    local run, gap = self:find(goal)
    runs[#runs + 1] = run
    for _, leg in ipairs(run and run.legs or {}) do
      taken[leg] = true
    end
    for _, leg in ipairs(gap and goal or {}) do
      gaps[leg] = gap
    end
  end
  if not self.graph.reactive then
    pursue({})
  end
  for _, goal in ipairs(planner.goals(self.graph)) do
    if not weft.list(goal):exists(function(leg)
      return taken[leg]
    end) then
      pursue(goal)
    end
  end
  return runs, gaps
end

---@param graph runs.Graph
---@param knowledge runs.Tracker
---@param has fun(condition: string): boolean whether the product meets a condition
---@return runs.Finder
function planner.new(graph, knowledge, has)
  local routes = create_routes(graph, function(leg)
    local is_idle = leg.branch and leg.branch.lastResort and not knowledge.readings[leg.branch]
    return not is_idle and (not leg.condition or has(leg.condition))
  end)
  local self =
    { graph = graph, knowledge = knowledge, has = has, routes = routes, impossible = {}, spare = WORK_FOR_FLOW }
  return setmetatable(self, Planner)
end

return planner
