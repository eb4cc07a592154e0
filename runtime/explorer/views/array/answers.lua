-- What the page shows of a plan: Weft's array, the verdict on the user's tests, and the suggestions of a level.
local alerts = require("transforms.combinatorial.refinement.alerts")
local design = require("transforms.combinatorial.design")
local json = require("weft.json")
local key_of = require("runtime.explorer.views.array.draft").key
local plans = require("transforms.combinatorial.refinement.plans")
local report = require("transforms.combinatorial.report")
local tables = require("runtime.explorer.views.array.tables")
local weft = require("weft")
local wording = require("transforms.combinatorial.wording")
local writers = require("transforms.combinatorial.writers")

local answers = {}

local MOST_CELLS, MOST_MISSING = 500000, 500

-- Its own lists say more of these.
local LISTED_ELSEWHERE = { ["invalid-test"] = true, undecided = true }

local function describe_alerts(found, path)
  return found:collect(function(alert)
    local where = weft.is_object(alert.where) and weft.position(alert.where) or alert.where
    local line = type(where) == "table" and where.file == path and where.line or nil
    return { severity = alert.severity, message = alert.message, line = line }
  end)
end

local function rows_of(space, rows, ids)
  local array, spelt_rows = writers.printable(space, rows, ids), {}
  for number, spelt in array.rows() do
    if number * #space.parameters > MOST_CELLS then
      break
    elseif spelt.negative then
      spelt[spelt.negative] = "~" .. spelt[spelt.negative]
    end
    spelt_rows[number] = { id = array.id(number), values = table.move(spelt, 1, #space.parameters, 1, {}) }
  end
  return spelt_rows
end

local function field_of(tests, name)
  local values = {}
  for index, test in ipairs(tests) do
    values[index] = test[name]
  end
  return values
end

---The valid tests of the plan's file, if it has one, and then those that Weft adds.
---@param draft explore.Design
---@param plan refine.View
---@return table[]? rows none if no test is valid
---@return combine.Array?
local function complete(draft, plan)
  if draft.levels then
    local made = draft.levels.plans:get(plan)
    local rows = rows_of(plan.space, field_of(made.tests, "row"), field_of(made.tests, "id"))
    for index, row in ipairs(rows) do
      row.refines = made.tests[index].refines and made.tests[index].refines.id
    end
    return rows, made.array
  end
  local options, valid = draft.options, plan.tests and plans.read(plan.space, plan.tests):reject("fault")
  local settings = { strength = plan.strength, effort = options.effort == "low" and "none" or options.effort }
  settings.seed, settings.seeds = options.seed, valid and field_of(valid:union(plan.space.seeds), "row")
  local array = design(plan.space, settings)
  report.impossible(plan.space, array.impossible, draft.of_features)
  return rows_of(plan.space, array.rows, valid and field_of(valid, "id")), array
end

-- The report of an action of `weft refine`, as data.
local function run_action(action, draft, plan, tests)
  local output = weft.path.join(weft.temporary_folder(), action .. ".json")
  local options = { level = plan.level and plan.level.name, operation = plan.operation, output = output, tests = tests }
  require("transforms.combinatorial.refinement." .. action)(
    { draft.session.path },
    setmetatable(options, { __index = draft.options })
  )
  return json.decode(weft.read_bytes(output), output)
end

local function suggestions(draft, plan)
  local conjuncts = run_action("suggest", draft, plan)[1].conjuncts
  for index, step in ipairs(plan.steps) do
    local is_decided = step.status ~= "unchanged" and step.status ~= "suggested"
    local position = is_decided and assert(weft.position(step.where))
    conjuncts[index].decision = position and { line = position.line, column = position.column } or nil
  end
  return conjuncts
end

local function describe_plan(plan)
  local parent = plan.level and plan.level.parent
  local undecided = plan.steps and plan.steps:groupBy("status").suggested or {}
  return {
    level = plan.level and plan.level.name,
    operation = plan.operation,
    above = parent and parent.name,
    undecided = #undecided,
  }
end

---All but the tests.
---@param draft explore.Design
---@param choice table
---@return table
function answers.model(draft, choice)
  if draft.faults[1] then
    return { faults = describe_alerts(draft.faults, draft.session.path) }
  end
  local plan = draft:plan(choice)
  if plan.level and plan.tests and not draft.session.document.tests[plan.tests] then
    weft.fail(nil, "save and reload the page, which has yet to read %s", plan.tests)
  end
  local answer = describe_plan(plan)
  report.typos(plan.space)
  answer.plans, answer.file, answer.strength = draft.plans:collect(describe_plan), plan.tests, plan.strength
  answer.key = key_of(plan) or nil
  answer.constraints = plan.space.constraints:collect("text")
  answer.conjuncts = plan.above and suggestions(draft, plan)
  answer.parameters = plan.space.parameters:collect(function(parameter)
    return { name = parameter.name, values = weft.list(parameter.values):collect(tables.spell) }
  end)
  return answer
end

---The tests that Weft designs where the user has none.
---@param draft explore.Design
---@param plan refine.View
---@return table
function answers.array(draft, plan)
  plan.tests = nil
  local rows, array = complete(draft, plan)
  return {
    rows = rows,
    total = array and #array.rows or 0,
    tuples = array and report.tuples(array, array.tuples),
    size = array and not draft.levels and report.size(array, "high") or nil,
  }
end

---The tests that the user's lack.
---@param draft explore.Design
---@param plan refine.View
---@return table[]
function answers.completion(draft, plan)
  local rows = assert(complete(draft, plan))
  return table.move(rows, #plans.read(plan.space, plan.tests):reject("fault") + 1, #rows, 1, {})
end

local function coverage(plan, valid)
  local array, missing = plans.coverage(plan, valid, MOST_MISSING), {}
  for index, tuple in ipairs(array.missing) do
    missing[index] = { text = wording.values(tuple), cells = {} }
    for _, value in ipairs(tuple) do
      missing[index].cells[value.parameter.name] = tables.spell(value)
    end
  end
  local noun = report.tuples(array, 2):match(" (.*)")
  return {
    covered = array.seeded_tuples,
    total = array.tuples,
    noun = noun,
    missing = missing,
    unmet = weft.list(array.unmet):collect("text"),
  }
end

---What `weft combine --check` or `weft refine check` says of the user's tests.
---@param draft explore.Design
---@param plan refine.View
---@return table
function answers.check(draft, plan)
  local made, found = draft.levels and draft.levels.plans:get(plan), weft.list()
  local has_tests = draft.session.document.tests[key_of(plan)]
  local given, verdicts = made and made.given or has_tests and plans.read(plan.space, plan.tests) or weft.list(), {}
  for index, test in ipairs(given) do
    verdicts[index] = { row = test.where.line - 2, fault = test.fault, refines = test.refines and test.refines.id }
  end
  if made then
    found = alerts.of_level(draft.levels.views, plan.level):union(alerts.of_view(plan)):union(alerts.of_plan(made, 0))
  end
  found = found:reject(function(alert)
    return LISTED_ELSEWHERE[alert.rule]
      or alert.rule == "incomplete-plan" and not alert.message:find("^no test refines")
  end)
  return {
    verdicts = verdicts,
    alerts = describe_alerts(found, draft.session.path),
    coverage = not (made and made.clash) and coverage(plan, given:reject("fault")) or nil,
  }
end

---What `weft refine infer` says of them.
---@param draft explore.Design
---@param plan refine.View
---@return table
function answers.infer(draft, plan)
  return run_action("infer", draft, plan, plan.tests)
end

return answers
