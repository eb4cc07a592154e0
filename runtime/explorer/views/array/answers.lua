-- What the page shows of a subject: Weft's array, the verdict on the user's tests, and the suggestions of a level.
local alerts = require("transforms.combinatorial.refinement.alerts")
local design = require("transforms.combinatorial.design")
local json = require("weft.json")
local key_of = require("runtime.explorer.views.array.draft").key
local report = require("transforms.combinatorial.report")
local tables = require("runtime.explorer.views.array.tables")
local test_sets = require("transforms.combinatorial.refinement.test_sets")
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

-- Each test's `cells` are for the user's table. Where the commands print an alias or "?", it is `shown` otherwise.
local function rows_of(space, rows, ids, most_cells)
  local array, described = writers.printable(space, rows, ids), {}
  for number, spelt in array.rows() do
    if number * #space.parameters > most_cells then
      break
    end
    local cells, shown, differs = {}, {}, false
    for index, parameter in ipairs(space.parameters) do
      local is_undetermined = parameter.result and spelt[index] == "?"
      cells[index] = tables.spell(not is_undetermined and parameter.values[rows[number][index]] or nil)
      shown[index] = (index == spelt.negative and "~" or "") .. spelt[index]
      differs = differs or shown[index] ~= cells[index]
    end
    described[number] = { id = array.id(number), cells = cells, shown = differs and shown or nil }
  end
  return described
end

local function field_of(tests, name)
  local values = {}
  for index, test in ipairs(tests) do
    values[index] = test[name]
  end
  return values
end

---The valid tests of the subject's file, if it has one, and then those that Weft adds.
---@param draft explore.Design
---@param subject refinement.View
---@param most_cells number
---@return table[] rows none if no test is valid
---@return combinatorial.Array?
local function complete(draft, subject, most_cells)
  if draft.levels then
    local made = draft.levels.test_sets:get(subject)
    local rows = rows_of(subject.space, field_of(made.tests, "row"), field_of(made.tests, "id"), most_cells)
    for index, row in ipairs(rows) do
      row.refines = made.tests[index].refines and made.tests[index].refines.id
    end
    return rows, made.array
  end
  local options, valid = draft.options, subject.tests and test_sets.read(subject.space, subject.tests):reject("fault")
  local settings = { strength = subject.strength, effort = options.effort }
  settings.seed, settings.seeds = options.seed, valid and field_of(valid:union(subject.space.seeds), "row")
  local array = design(subject.space, settings)
  report.impossible(subject.space, array.impossible, draft.of_features)
  return rows_of(subject.space, array.rows, valid and field_of(valid, "id"), most_cells), array
end

-- The report of an action of `weft refine`, as data.
local function run_action(action, draft, subject, tests)
  local output = weft.path.join(weft.temporary_folder(), "report.json")
  local options =
    { level = subject.level and subject.level.name, operation = subject.operation, output = output, tests = tests }
  action({ draft.session.path }, setmetatable(options, { __index = draft.options }))
  return json.decode(weft.read_bytes(output), output)
end

local function suggestions(draft, subject)
  local conjuncts = run_action(require("runtime.cli.refine.suggest"), draft, subject)[1].conjuncts
  for index, step in ipairs(subject.steps) do
    local is_decided = step.status ~= "unchanged" and step.status ~= "suggested"
    local scope = is_decided and step.where:eContainer()
    local operation = scope and scope ~= subject.level.source and scope.name or nil
    conjuncts[index].decision = scope and { operation = operation, conjunct = step.where.conjunct } or nil
  end
  return conjuncts
end

local function describe_subject(subject)
  local parent = subject.level and subject.level.parent
  local undecided = subject.steps and subject.steps:groupBy("status").suggested or {}
  return {
    level = subject.level and subject.level.name,
    operation = subject.operation,
    above = parent and parent.name,
    undecided = #undecided,
  }
end

-- An array stays on the page for as long as this is the same.
local function signature_of(subject)
  return weft.digest(json.encode({ subject.name or "", subject.space.parameters:collect("name") }))
end

---All but the verdict on the tests.
---@param draft explore.Design
---@param choice table
---@return table
function answers.model(draft, choice)
  if draft.faults[1] then
    return { faults = describe_alerts(draft.faults, draft.session.path) }
  end
  local subject = draft:subject(choice)
  local answer = describe_subject(subject)
  report.typos(subject.space)
  answer.subjects, answer.file, answer.strength =
    draft.subjects:collect(describe_subject), subject.tests, subject.strength
  local now, opened = draft:table(subject)
  answer.key, answer.signature, answer.table = key_of(subject), signature_of(subject), opened
  answer.source, answer.is_shared = draft.new_sources[answer.key or false], draft:shares_workbook(subject)
  answer.reading = tables.reading(subject.space, now.titles, weft.list(now.rows):union(opened.rows))
  answer.constraints = subject.space.constraints:collect("text")
  answer.conjuncts = subject.above and suggestions(draft, subject)
  answer.parameters = subject.space.parameters:collect(function(parameter)
    return { name = parameter.name, values = weft.list(parameter.values):collect(tables.spell) }
  end)
  return answer
end

---The tests that Weft designs where the user has none.
---@param draft explore.Design
---@param subject refinement.View
---@return table
function answers.array(draft, subject)
  subject.tests = nil
  local rows, array = complete(draft, subject, MOST_CELLS)
  return {
    signature = signature_of(subject),
    rows = rows,
    total = array and #array.rows or 0,
    tuples = array and report.tuples(array, array.tuples),
    size = array and not draft.levels and report.size(array, "high") or nil,
  }
end

---The user's valid tests, each with its `row` and with values for its open cells; then the tests that they lack.
---@param draft explore.Design
---@param subject refinement.View
---@return table[]
function answers.completion(draft, subject)
  local rows = complete(draft, subject, math.huge)
  for index, test in ipairs(test_sets.read(subject.space, subject.tests):reject("fault")) do
    rows[index].row = draft:tag_of(subject, test)
  end
  return rows
end

local function coverage(subject, valid)
  local array, missing = test_sets.coverage(subject, valid, MOST_MISSING), {}
  for index, tuple in ipairs(array.missing) do
    missing[index] = { text = wording.values(tuple), cells = {} }
    for _, value in ipairs(tuple) do
      missing[index].cells[value.parameter.name] = tables.spell(value)
    end
  end
  return {
    covered = array.seeded_tuples,
    total = array.tuples,
    noun = report.noun(array) .. "s",
    missing = missing,
    unmet = weft.list(array.unmet):collect("text"),
  }
end

---What `weft combine --check` or `weft refine check` says of the user's tests.
---@param draft explore.Design
---@param subject refinement.View
---@return table
function answers.check(draft, subject)
  local made, found = draft.levels and draft.levels.test_sets:get(subject), weft.list()
  local given, verdicts = made and made.given or test_sets.read(subject.space, subject.tests), {}
  for index, test in ipairs(given) do
    verdicts[index] =
      { row = draft:tag_of(subject, test), fault = test.fault, refines = test.refines and test.refines.id }
  end
  if made then
    found = alerts
      .of_level(draft.levels.views, subject.level)
      :union(alerts.of_view(subject))
      :union(alerts.of_test_set(made, 0))
  end
  found = found:reject(function(alert)
    return LISTED_ELSEWHERE[alert.rule] or alert.is_coverage
  end)
  return {
    verdicts = verdicts,
    unused = tables.unused(subject.space, (draft:table(subject))),
    alerts = describe_alerts(found, draft.session.path),
    coverage = not (made and made.clash) and coverage(subject, given:reject("fault")) or nil,
  }
end

---What `weft refine infer` says of them.
---@param draft explore.Design
---@param subject refinement.View
---@return table
function answers.infer(draft, subject)
  return run_action(require("runtime.cli.refine.infer"), draft, subject, subject.tests)
end

return answers
