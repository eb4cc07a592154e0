-- A plan as the page shows it; runtime/explorer/page/views/graph/planning.js describes the fields.
local choose = require("transforms.paths.choose")
local goals = require("transforms.paths.goals")
local report = require("transforms.paths.report")
local suite = require("transforms.paths.suite")
local tables = require("weft.tables")
local weft = require("weft")

local result = {}

local TESTS_SHOWN, STEPS_SHOWN, MISSES_SHOWN = 100000, 2000000, 500

local function moves_of(graph, ids)
  local moves = {}
  for index, edge in ipairs(graph.edges) do
    moves[index] = {
      edge = ids[edge.drawn],
      from = ids[edge.drawn.source or false],
      to = ids[edge.arrival],
      source = edge.source.name,
      target = edge.arrival.name,
      action = edge.action,
      expected = suite.expected(edge),
      notes = suite.notes(edge),
    }
  end
  return moves
end

-- How many tests pass each drawn element. A shared state is passed in all its graphs at once.
local function passes(plan, ids)
  local tests, last, steps = {}, {}, 0
  local function pass(element, test)
    if last[element] ~= test then
      tests[ids[element]], last[element] = (tests[ids[element]] or 0) + 1, test
    end
  end
  local function visit(node, test)
    for _, member in ipairs(node.members) do
      pass(member, test)
    end
  end
  for _, test in ipairs(plan.tests) do
    visit(test.path[1].source, test)
    for _, edge in ipairs(test.path) do
      pass(edge.drawn, test)
      pass(edge.drawn.target, test)
      visit(edge.target, test)
    end
    steps = steps + #test.path
  end
  return tests, steps
end

local function tests_of(plan)
  local tests, steps, is_new = {}, 0, tables.set(plan.changes and plan.changes.added or {})
  for index, test in ipairs(plan.tests) do
    if index > TESTS_SHOWN or steps > STEPS_SHOWN then
      break
    end
    steps = steps + #test.path
    tests[index] = {
      id = test.id,
      path = weft.list(test.path):collect("index"),
      weight = choose.weight(test.path),
      change = plan.changes and (is_new[test] and "new" or "kept"),
      cluster = test.cluster,
      category = test.category,
      phase = test.phase,
      automated = test.automated or nil,
    }
  end
  return tests
end

local function share_of(plan, kind, ids, passed)
  local elements = weft.list(plan.graph.parts):collect(kind)
  local covered = elements:count(function(element)
    return passed[ids[element]]
  end)
  return { covered = covered, total = #elements }
end

---@param plan paths.Plan
---@param ids table<table, string>
---@return table
function result.figures(plan, ids)
  local misses, covered, testers, changes = {}, 0, {}, plan.changes
  for number, entry in ipairs(plan.coverage) do
    local goal = plan.criterion.goals[number]
    covered = covered + (entry.times > 0 and 1 or 0)
    if entry.times == 0 and #misses < MISSES_SHOWN then
      misses[#misses + 1] = { name = goals.name(goal), reason = report.reason(entry), element = ids[goal.element] }
    end
  end
  for _, test in ipairs(plan.tests) do
    testers[test.id] = test.tester
  end
  local passed, steps = passes(plan, ids)
  return {
    total = #plan.tests,
    steps = steps,
    verdict = plan.tests[1] and report.quality(plan, steps) or "No legal test covers anything.",
    passes = passed,
    goal = { noun = plan.criterion.noun, covered = covered, total = #plan.coverage },
    states = share_of(plan, "nodes", ids, passed),
    actions = share_of(plan, "edges", ids, passed),
    misses = misses,
    testers = testers,
    changes = changes and { kept = #changes.kept, added = #changes.added, dropped = #changes.dropped },
  }
end

---The figures, and the tests themselves.
---@param plan paths.Plan
---@param ids table<table, string>
---@return table
function result.listing(plan, ids)
  return tables.merge(result.figures(plan, ids), {
    tests = tests_of(plan),
    moves = moves_of(plan.graph, ids),
    dropped = plan.changes and plan.changes.dropped or weft.list(),
  })
end

return result
