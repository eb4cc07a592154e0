-- A plan as the page shows it; runtime/explorer/page/views/graph/planning.js describes the fields.
local choose = require("transforms.paths.choose")
local goals = require("transforms.paths.goals")
local report = require("transforms.paths.report")
local suite = require("transforms.paths.suite")
local tables = require("weft.tables")
local weft = require("weft")

local TESTS_SHOWN, MISSES_SHOWN = 10000, 500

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
  local tests, added = {}, tables.positions(plan.changes and plan.changes.added or {})
  for index, test in ipairs(table.move(plan.tests, 1, math.min(#plan.tests, TESTS_SHOWN), 1, {})) do
    tests[index] = {
      id = test.id,
      position = added[test] or not plan.changes and tonumber(test.id:sub(2)) or nil,
      path = weft.list(test.path):collect("index"),
      weight = choose.weight(test.path),
      cluster = test.cluster,
      tester = test.tester,
    }
  end
  return tests
end

---@param plan paths.Plan
---@param ids table<table, string>
---@return table
return function(plan, ids)
  local misses, covered = {}, 0
  for number, entry in ipairs(plan.coverage) do
    local goal = plan.criterion.goals[number]
    covered = covered + (entry.times > 0 and 1 or 0)
    if entry.times == 0 and #misses < MISSES_SHOWN then
      misses[#misses + 1] = { name = goals.name(goal), reason = report.reason(entry), element = ids[goal.element] }
    end
  end
  local passed, steps = passes(plan, ids)
  return {
    tests = tests_of(plan),
    total = #plan.tests,
    steps = steps,
    moves = moves_of(plan.graph, ids),
    passes = passed,
    goal = { noun = plan.criterion.noun, covered = covered, total = #plan.coverage },
    misses = misses,
    summary = report.summary(plan),
  }
end
