-- The expanded tests of a plan and their verdicts, as the page shows them.
local listing = require("transforms.plans.listing")
local store = require("transforms.plans.results.store")
local tables = require("weft.tables")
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

-- A part that is reused or derived has no id of its own, so it is known by where it appears.
local function identity(node, ids)
  local own = not node.derived and ids[node.object] or node.name
  if not node.parent then
    return own, false
  end
  local above, is_borrowed = identity(node.parent, ids)
  is_borrowed = is_borrowed or node.object:eContainer() ~= node.parent.object
  return is_borrowed and above .. "/" .. own or own, is_borrowed
end

-- What a test is known by after an edit. A parameter's values are no objects, so the second key has their places in
-- place of their names, and finds the test again after one is renamed.
local function keys_of(test, ids, places)
  local part = identity(test.scenario.node, ids)
  local by_name, by_place = weft.list(), weft.list()
  for index, dimension in ipairs(test.scenario.dimensions) do
    local choice = test.picks[index]
    if dimension.pool then
      local record = ids[choice.where] or choice.label
      by_name:add(record)
      by_place:add(record)
    else
      places[dimension] = places[dimension] or tables.positions(dimension.choices)
      by_name:add(choice.label)
      by_place:add(("%d/%d"):format(places[dimension][choice], #dimension.choices))
    end
  end
  return { part .. "\n" .. by_name:join("\n"), part .. "\n" .. by_place:join("\n") }
end

---@param expansion plans.Expansion
---@param ids table<weft.Object, string> of the page's nodes
---@return table
function tests.list(expansion, ids)
  local judged, rows, places = verdicts_by_id(expansion), {}, {}
  for index, test in ipairs(first_tests(expansion)) do
    local verdict = judged[test.id] and judged[test.id].verdict
    rows[index] = { id = test.id, label = test.label, path = test.scenario.node.path, verdict = verdict }
    rows[index].keys = keys_of(test, ids, places)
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
