-- The best path plan that can be found for a criterion, with a lower bound from the graph without its side constraints.
local costs = require("transforms.paths.costs")
local exact = require("transforms.paths.exact")
local goals = require("transforms.paths.goals")
local search = require("transforms.paths.search")
local tables = require("weft.tables")
local tours = require("transforms.paths.tours")
local unfold = require("transforms.paths.unfolding")

---@class paths.Problem
---@field rules paths.Rules
---@field criterion paths.Criterion
---@field unfolded paths.Unfolding
---@field outline paths.Unfolding the same without side constraints: guards, dependencies, included nodes, lengths

local solve = {}

local FIRST_STATES = 1000

local function reaches_as_much(unfolded, outline, criterion)
  for goal = 1, #criterion.goals do
    if outline.carrier[goal] and not unfolded.carrier[goal] then
      return false
    end
  end
  return true
end

---Variables may take values without end, so unless all paths are wanted, a small unfolding that reaches every goal will do.
---@param rules paths.Rules
---@param criterion paths.Criterion
---@param max_states integer
---@param needs_all boolean
---@return paths.Problem
function solve.pose(rules, criterion, max_states, needs_all)
  local outline = unfold(rules:relaxed(), criterion, max_states)
  local unfolded = outline
  if rules.remembers or rules.most < math.huge then
    local limit = rules.scripts and not needs_all and FIRST_STATES or max_states
    repeat
      unfolded, limit = unfold(rules, criterion, math.min(limit, max_states)), limit * 8
    until unfolded.complete or limit >= 8 * max_states or reaches_as_much(unfolded, outline, criterion)
  end
  return { rules = rules, criterion = criterion, unfolded = unfolded, outline = outline }
end

-- What every plan must take: the arcs and states without which some goal cannot be met.
local function unavoidable(problem, wanted)
  local outline, carriers, required = problem.outline, {}, { arcs = {}, states = {} }
  for _, arc in ipairs(outline.arcs) do
    for _, goal in ipairs(outline.met[arc]) do
      carriers[goal] = (carriers[goal] or 0) + 1
    end
  end
  local states = tables.positions(outline.node)
  for _, goal in ipairs(wanted) do
    local node = problem.criterion.goals[goal].node
    if node then
      required.states[states[node]] = true
    elseif carriers[goal] == 1 then
      required.arcs[outline.carrier[goal]] = true
    end
  end
  return required
end

-- The outline's walks in the problem's unfolding, if they are legal there and meet all that is wanted.
local function carry_over(problem, walks, wanted)
  local met, carried = {}, {}
  for position, walk in ipairs(walks) do
    carried[position] = problem.unfolded == problem.outline and walk
      or problem.unfolded:walk(problem.outline:path(walk))
    if not carried[position] then
      return nil
    end
    for _, arc in ipairs(walk) do
      tables.set(problem.outline.met[arc], met)
    end
  end
  for _, goal in ipairs(wanted) do
    if not met[goal] then
      return nil
    end
  end
  return carried
end

-- No plan is less than the result, in the order that `minimise` gives.
local function tighten(problem, wanted, required, bound, minimise)
  local unfolded, longest = problem.unfolded, 0
  for _, goal in ipairs(wanted) do
    longest = math.max(longest, problem.outline.shortest[goal], unfolded.complete and unfolded.shortest[goal] or 0)
  end
  local steps = minimise == "steps" and bound.steps or select(2, tours(problem.outline, required, "steps")).steps
  local tests = math.max(1, math.ceil(steps / unfolded.most))
  if minimise == "tests" and tests <= bound.tests then
    tests, steps = bound.tests, bound.steps
  end
  local raised = math.max(steps, longest, tests * problem.rules.least)
  return { tests = minimise == "steps" and raised == steps and math.max(tests, bound.tests) or tests, steps = raised }
end

---Covers every goal that can be covered and that the kept paths miss.
---@param problem paths.Problem
---@param kept paths.Edge[][]
---@param minimise "tests"|"steps"
---@return paths.Edge[][] paths
---@return paths.Cost bound their own cost, if they are proven the best
function solve.cover(problem, kept, minimise)
  local unfolded, met, wanted = problem.unfolded, goals.met_by(problem.criterion, kept), {}
  for goal = 1, #problem.criterion.goals do
    wanted[#wanted + 1] = unfolded.carrier[goal] and not met[goal] and goal or nil
  end
  local required = unavoidable(problem, wanted)
  local relaxed, bound = tours(problem.outline, required, minimise)
  local walks = carry_over(problem, relaxed, wanted) or unfolded.complete and exact(unfolded, wanted, minimise)
  local outlined = not walks and not unfolded.complete and exact(problem.outline, wanted, minimise)
  if outlined then
    walks, bound = carry_over(problem, outlined, wanted), costs.of(outlined)
  end
  if walks then
    bound = costs.of(walks)
  else
    bound = tighten(problem, wanted, required, bound, minimise)
    walks = search(unfolded, wanted, minimise, function(cost)
      return not costs.is_less(bound, cost, minimise)
    end)
  end
  local paths = {}
  for position, walk in ipairs(walks) do
    paths[position] = unfolded:path(walk)
  end
  return paths, bound
end

---Why no test can meet the goal; nil if one can.
---@param problem paths.Problem
---@param number integer
---@return string?
function solve.obstacle(problem, number)
  local unfolded, outline, goal = problem.unfolded, problem.outline, problem.criterion.goals[number]
  if unfolded.carrier[number] then
    return nil
  elseif outline.carrier[number] and not unfolded.complete then
    return ("no test through it was found in the first %d states; raise --max-states"):format(#unfolded.node)
  elseif goal.node and goal.node.exclude then
    return "it is excluded"
  end
  for _, edge in ipairs(goal.edges or {}) do
    local refusal = outline.refusals[edge.index] or outline.carrier[number] and unfolded.refusals[edge.index]
    if refusal and outline.carrier[number] and unfolded.most < math.huge then
      return refusal .. " within the length limit"
    elseif refusal or edge.source.exclude then
      return refusal or "it leaves an excluded node"
    end
  end
  if not outline.carrier[number] then
    return outline.shortest[number] and "no end can be reached from it" or "it cannot be reached from a start"
  end
  local steps =
    math.max(outline.shortest[number], unfolded.shortest[number] ~= math.huge and unfolded.shortest[number] or 0)
  if steps > unfolded.most then
    return ("a test through it needs %d nodes or more"):format(steps + 1)
  end
  return unfolded.shortest[number] and "no test through it can end as the constraints demand"
    or "guards, dependencies or the length limit bar every way to it"
end

return solve
