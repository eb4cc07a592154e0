-- What is wrong with a view or its test set, as findings.
local constraints = require("transforms.combinatorial.refinement.constraints")
local expression = require("transforms.models.parameters.expression")
local report = require("transforms.combinatorial.report")
local test_sets = require("transforms.combinatorial.refinement.test_sets")
local translate = require("transforms.combinatorial.refinement.translate")
local weft = require("weft")
local wording = require("transforms.combinatorial.wording")

local alerts = {}

-- stylua: ignore
alerts.RULES = {
  { id = "ill-formed", severity = "error", about = "Each parameter and value is refined, and no two share what refines them." },
  { id = "stale-decision", severity = "error", about = "A decision is about a conjunct of the level above." },
  { id = "contradiction", severity = "error", about = "An operation has a valid test." },
  { id = "invalid-test", severity = "error", about = "The tests of a plan satisfy the constraints." },
  { id = "incomplete-plan", severity = "error", about = "A plan covers every possible tuple, and refines every test above." },
  { id = "lost-test", severity = "warning", about = "Each test above can be refined to a valid one." },
  { id = "weakened", severity = "warning", about = "A valid test refines no invalid one." },
  { id = "undecided", severity = "note", about = "Each suggestion was accepted or corrected." },
}

local RULES = weft.list(alerts.RULES):indexBy("id")

---@class refinement.Alert: findings.Description
---@field is_coverage? boolean it counts or lists the tuples that the user's tests lack

---@param rule string
---@param where any
---@param format string
---@return refinement.Alert
function alerts.new(rule, where, format, ...)
  return { rule = rule, severity = RULES[rule].severity, where = where, message = format:format(...) }
end

local function text_with_origin(condition)
  local origin = condition.source.origin
  return origin and origin.text ~= condition.text and ("%s (from %s)"):format(condition.text, origin.text)
    or condition.text
end

local function texts(conditions)
  return conditions:collect(text_with_origin):join("; ")
end

---@param views refinement.Views
---@param level refinement.Level
---@return weft.List
function alerts.of_level(views, level)
  return views:stale(level):collect(function(decision)
    local format = "%s is no conjunct of %s, so this decision has no effect"
    return alerts.new("stale-decision", decision, format, decision.conjunct:gsub("%s+", " "), level.parent.name)
  end)
end

local function weakening(view, step)
  local mapping, space = view.level.mapping, view.space
  local is_within_limits, exact = weft.try(translate, mapping, step.origin.expression, false, step.where)
  if not is_within_limits then
    local format = "%s has too many cases to compare with its correction"
    local alert = alerts.new("weakened", step.where, format, step.origin.text)
    alert.severity = "unchecked"
    return alert
  end
  local broken = constraints.negate(exact)
  local condition = space:condition(constraints.join("and", { mapping:has_counterpart(), broken }), step.where, "")
  local row = space:solver():find({ conditions = { condition } })
  local format = "%s allows %s, which refines a test that breaks %s"
  return row
    and alerts.new("weakened", step.where, format, view.name, wording.values(space:values(row)), step.origin.text)
end

---@param view refinement.View
---@return weft.List
function alerts.of_view(view)
  local found = weft.list()
  for _, step in ipairs(view.steps) do
    if step.status == "suggested" then
      local format = "%s takes %s to mean %s; accept or correct that"
      local suggestion = expression.text(step.expression)
      found:add(alerts.new("undecided", view.level.source, format, view.level.name, step.origin.text, suggestion))
    elseif step.status == "corrected" then
      found:add(weakening(view, step))
    end
  end
  return found
end

local function add_gaps(found, test_set, listed)
  local view, valid = test_set.view, test_set.given:reject("fault")
  local array = test_sets.coverage(view, valid, listed)
  for index, line in ipairs(array.seeded_tuples < array.tuples and report.coverage(array, #valid) or {}) do
    found:add(alerts.new("incomplete-plan", view.tests, "%s%s", index == 1 and view.name .. ": " or "", line))
    found:last().severity, found:last().is_coverage = index == 1 and "error" or "note", true
  end
  local refinements = test_set.above and test_sets.refinements(test_set)
  for _, test in ipairs(refinements and test_set.above.tests or {}) do
    local own = refinements(test)
    if #own > 0 and not own:exists("where") then
      local name, values = test_set.above.view.level.name, wording.values(test_set.above.view.space:values(test.row))
      found:add(alerts.new("incomplete-plan", view.tests, "no test refines %s of %s (%s)", test.id, name, values))
    end
  end
end

---@param test_set refinement.TestSet
---@param listed integer how many missing tuples to name
---@return weft.List
function alerts.of_test_set(test_set, listed)
  local view, found = test_set.view, weft.list()
  if test_set.clash then
    local format = "no test of %s is valid, because of %s"
    return found:add(alerts.new("contradiction", test_set.clash:last().where, format, view.name, texts(test_set.clash)))
  end
  for _, test in ipairs(test_set.given:select("fault")) do
    found:add(alerts.new("invalid-test", test.where, "%s of %s is invalid: %s", test.id, view.name, test.fault))
  end
  for _, lost in ipairs(test_set.lost) do
    local format, last = "no valid test of %s refines %s (%s), because %s", lost.reasons:last()
    local cause = last and "of " .. texts(lost.reasons) or "it would have two negative values"
    local values = wording.values(test_set.above.view.space:values(lost.test.row))
    local where = last and last.where or view.where
    found:add(alerts.new("lost-test", where, format, view.name, lost.test.id, values, cause))
  end
  if view.tests then
    add_gaps(found, test_set, listed)
  end
  return found
end

return alerts
