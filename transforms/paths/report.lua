-- What a path plan achieves, in words.
local goals = require("transforms.paths.goals")
local graphs = require("transforms.models.graphs")
local size_of = require("transforms.paths.planner").size
local strings = require("weft.strings")
local weft = require("weft")
local words = require("weft.words")

local report = {}

local WARNINGS = 20

local function cost_text(cost)
  return words.count(cost.tests, "test") .. ", " .. words.count(cost.steps, "step")
end

---How good the plan is, or what it was selected from.
---@param plan paths.Plan
---@param steps integer of all its tests
---@return string
function report.quality(plan, steps)
  local solved, bound = plan.solved, plan.bound
  if not (solved and bound) then
    local listed = plan.listed == plan.pool.total and "all" or words.number(plan.listed)
    return ("from %s of the %s"):format(listed, size_of(plan.pool))
  end
  local is_optimal = solved.tests == bound.tests and solved.steps == bound.steps
  local verdict = is_optimal and "optimal" or "lower bound " .. cost_text(bound)
  if #plan.tests == solved.tests and steps == solved.steps then
    return verdict
  end
  local subject = plan.changes and "what the kept tests miss" or "coverage alone"
  return ("%s takes %s (%s)"):format(subject, cost_text(solved), verdict)
end

---@param plan paths.Plan
---@return string[] lines the size and coverage, then what changed
function report.summary(plan)
  local cost, changes = { tests = #plan.tests, steps = 0 }, plan.changes
  for _, test in ipairs(plan.tests) do
    cost.steps = cost.steps + #test.path
  end
  local covered = weft.list(plan.coverage):count(function(entry)
    return entry.times > 0
  end)
  local share = ("%s of %s"):format(words.number(covered), words.count(#plan.coverage, plan.criterion.noun))
  local lines = {
    ("%s: %s, %s; %s"):format(
      strings.one_line(plan.graph.name),
      cost_text(cost),
      share,
      report.quality(plan, cost.steps)
    ),
  }
  if changes then
    lines[2] = ("%d kept, %d dropped, %d added"):format(#changes.kept, #changes.dropped, #changes.added)
    table.move(changes.renamed, 1, #changes.renamed, 3, lines)
    for _, test in ipairs(changes.dropped) do
      lines[#lines + 1] = strings.one_line(("dropped %s: %s"):format(test.id, test.cause))
    end
    lines[#lines + 1] = changes.added[1] and "added " .. words.some(changes.added:collect("id"), ", ")
  end
  return lines
end

---@param entry {obstacle: string?}
---@return string
function report.reason(entry)
  return entry.obstacle or "no selected test has it"
end

---@param plan paths.Plan
function report.log(plan)
  local count = 0
  for number, entry in ipairs(plan.coverage) do
    local goal = plan.criterion.goals[number]
    count = count + (entry.obstacle and 1 or 0)
    if entry.obstacle and count <= WARNINGS then
      local what = plan.criterion.noun .. " " .. strings.one_line(goals.name(goal))
      weft.report("paths/uncovered", graphs.place(goal.element), "cannot cover the %s: %s", what, entry.obstacle)
    end
  end
  if count > WARNINGS then
    weft.log("and %s more, which the formats plan and xlsx list", words.number(count - WARNINGS))
  end
  if plan.pool and not plan.complete then
    weft.report("limit/paths", nil, "paths beyond --max-states were not counted")
  end
  weft.log("%s", table.concat(report.summary(plan), "\n  "))
end

return report
