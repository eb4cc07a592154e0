-- The expanded tests of a plan and their verdicts, as the page shows them.
local listing = require("transforms.plans.listing")
local store = require("transforms.plans.results.store")
local verdicts = require("transforms.plans.results.verdicts")
local weft = require("weft")

local SHOWN_TESTS = 5000

local tests = {}

local function tally(entry, fields)
  fields.verdict, fields.summary, fields.total = entry.verdict, verdicts.summary(entry), entry.total
  return fields
end

local function add_verdicts(part, found)
  found[#found + 1] = tally(part, { path = part.node.path })
  for _, child in ipairs(part.children) do
    add_verdicts(child, found)
  end
  return found
end

-- None before the first run.
local function stored_verdicts(expansion)
  local runs, unreadable = store.read(expansion.plan, {})
  return (runs[1] or unreadable[1]) and verdicts.of(expansion, runs, unreadable)
end

-- Without a run, no test need be made to count them.
local function counts(expansion)
  local found, by_node = {}, {}
  for _, scenario in ipairs(expansion.scenarios) do
    local node = scenario.node
    repeat
      if not by_node[node] then
        by_node[node] = { path = node.path, total = 0 }
        found[#found + 1] = by_node[node]
      end
      by_node[node].total, node = by_node[node].total + scenario.count, node.parent
    until not node
  end
  return found
end

---The number of tests under each part and, once there is a run, its verdict, the history and the requirements'.
---@param expansion plans.Expansion
---@return table
function tests.results(expansion)
  local all, history, requirements = stored_verdicts(expansion), {}, {}
  if not all then
    return { parts = counts(expansion), history = {}, requirements = {}, unreadable = {} }
  end
  for index, run in ipairs(all.history) do
    history[index] = tally(run, { number = run.number, engine = run.engine, time = run.time, changes = #run.changes })
  end
  for index, entry in ipairs(all.requirements) do
    local requirement = entry.requirement
    requirements[index] = tally(entry, { name = requirement.name, description = requirement.description })
    requirements[index].stale = #entry.stale
  end
  local unreadable = weft.list(all.unreadable):collect(function(run)
    return ("%s: %s"):format(run.path, run.fault.message)
  end)
  return {
    parts = add_verdicts(all.project, {}),
    history = history,
    requirements = requirements,
    unreadable = unreadable,
  }
end

local function verdicts_by_id(expansion)
  local found = {}
  local function add(part)
    for _, judged in ipairs(part.tests) do
      found[judged.test.id] = judged
    end
    for _, child in ipairs(part.children) do
      add(child)
    end
  end
  local all = stored_verdicts(expansion)
  if all then
    add(all.project)
  end
  return found
end

-- The first tests, which are all that the page lists.
local function first_tests(expansion)
  local found = weft.list()
  for _, scenario in ipairs(expansion.scenarios) do
    for test in scenario:tests() do
      if #found == SHOWN_TESTS then
        return found
      end
      found:add(test)
    end
  end
  return found
end

---@param expansion plans.Expansion
---@return table
function tests.list(expansion)
  local judged, rows = verdicts_by_id(expansion), {}
  for index, test in ipairs(first_tests(expansion)) do
    local verdict = judged[test.id] and judged[test.id].verdict
    rows[index] = { id = test.id, label = test.label, path = test.scenario.node.path, verdict = verdict }
  end
  return { tests = rows, count = expansion.count }
end

---A test's values, steps and latest executions.
---@param expansion plans.Expansion
---@param id string
---@return table
function tests.detail(expansion, id)
  local test = first_tests(expansion):indexBy("id")[id]
    or weft.raise("plan/unknown-name", nil, "the plan no longer has the test %s", id)
  local detail = { id = id, values = test.scenario:data(test), steps = listing.steps(test), executions = {} }
  for index, last in ipairs((verdicts_by_id(expansion)[id] or {}).latest or {}) do
    local execution = last.execution
    detail.executions[index] = { engine = last.engine, number = last.number, verdict = execution.verdict }
    detail.executions[index].time, detail.executions[index].messages = execution.time, execution.messages:toArray()
  end
  return detail
end

return tests
