-- From an entry's flow machine to its planned tests: those of one product, or those of the whole line.
local coverage = require("transforms.diagrams.design.coverage")
local create_closer = require("transforms.diagrams.design.closing_step")
local create_knowledge = require("transforms.diagrams.runs.guard_tracker")
local create_steps = require("transforms.diagrams.design.tester_steps")
local describe = require("transforms.diagrams.design.purpose")
local formula = require("transforms.models.conditions.formulas")
local legs = require("transforms.diagrams.runs.segments")
local planner = require("transforms.diagrams.runs.finder")
local to_mealy = require("transforms.diagrams.design.to_mealy")
local tree = require("transforms.models.conditions.guards")
local weft = require("weft")

---@class design.Test: suite.Test
---@field purpose string unique in its design
---@field steps design.Step[]
---@field items family.Item[] the legs behind it

---@class design.Design
---@field graph runs.Graph
---@field knowledge runs.Tracker
---@field planner runs.Finder of the product; for a whole line, with every variant
---@field tests design.Test[] without their ids
---@field gaps table<runs.Segment, runs.Gap>
---@field coverage design.Coverage
---@field is_family boolean
---@field is_seen_whole boolean it is of one product and all its lifelines, so its machine holds more than its tests
---@field mealy fun(): design.Mealy

---@class design.Scope
---@field line variability.Line
---@field product variability.Product?
---@field ignore_guards boolean?

local MAXIMUM_STEPS = 20000000
local NONE = {}

local function add_legs(items, taken, points)
  for _, item in ipairs(items) do
    for _, column in ipairs(not points[item] and item.columns or NONE) do
      add_legs(column.items, taken, points)
    end
    local seen = item.columns and points or taken
    seen[item] = true
  end
end

-- A test that another starts with checks nothing more, if that one is for the same products.
local function without_prefixes(tests)
  local roots, ends = {}, {}
  for position, test in ipairs(tests) do
    local node = roots[test.needs or ""] or {}
    roots[test.needs or ""] = node
    for _, step in ipairs(test.steps) do
      local key = step.closing and step.input or step
      node[key] = node[key] or {}
      node = node[key]
    end
    ends[position] = node
  end
  local kept, seen = {}, {}
  for position, test in ipairs(tests) do
    local node = ends[position]
    kept[#kept + 1], seen[node] = test.steps[1] and next(node) == nil and not seen[node] and test or nil, true
  end
  return kept
end

-- Seen from outside, one input may have several results that no guard tells apart, as with concurrent steps.
local function number_rivals(tests)
  local root = {}
  for _, test in ipairs(tests) do
    local node = root
    for position, step in ipairs(test.steps) do
      local rivals = node[step.input] or { [0] = 0 }
      local result = step.closing or step.output
      if not rivals[result] then
        rivals[0] = rivals[0] + 1
        rivals[result] = { step = rivals[0] > 1 and to_mealy.numbered(step, rivals[0]) or step, after = {} }
      end
      node[step.input], node, test.steps[position] = rivals, rivals[result].after, rivals[result].step
    end
  end
end

local function plan(self, scope)
  if self.is_family then
    local tests, gaps =
      require("transforms.diagrams.family.domain_tests")(self.graph, self.knowledge, scope.line:analysis())
    return tests, gaps, {}
  end
  local runs, gaps = self.planner:plan()
  local tests = {}
  for position, run in ipairs(runs) do
    tests[position] = { items = table.move(run.legs, 1, #run.legs, 1, {}) }
  end
  return tests, gaps, runs
end

local function name_tests(self, tests)
  local weight, uses, results = self.planner.routes.weight, {}, {}
  local function is_unusual(leg)
    return weight[leg] == 1 and not (self.is_family and leg.condition and not leg.branch.choice)
  end
  for _, test in ipairs(tests) do
    -- A state diagram has no usual way to name a test by.
    if self.graph.reactive then
      test.purpose = "\n" .. weft.list(test.steps):collect("input"):join("\n")
    else
      test.name, test.purpose, results[test] = describe(test.items, is_unusual)
    end
    uses[test.purpose] = (uses[test.purpose] or 0) + 1
    if not self.graph.reactive or uses[test.purpose] > 1 then
      test.purpose = test.purpose .. "\n" .. uses[test.purpose]
    end
  end
  -- Where guards are as bare as "no" or "invalid", what they lead to tells tests apart.
  local namesakes = weft.list(tests):select("name"):groupBy("name")
  for _, test in ipairs(tests) do
    if results[test] and (namesakes[test.name][2] or tree.answer(test.name) ~= nil) then
      test.name = ("%s: %s"):format(test.name, results[test])
    end
  end
end

-- Runs to an end differ in their steps, unless they differ only in rounds or branches that have none.
local function is_distinct(items)
  local passed = {}
  for _, leg in ipairs(items) do
    local decision = leg.branch and leg.branch.decision
    if passed[decision] or leg.branch and not leg.guards[1] and not leg.steps[1] then
      return false
    end
    passed[decision or leg] = true
    passed = leg.steps[1] and {} or passed
  end
  local last = items[#items]
  return last ~= nil and last.target ~= nil and last.target.final
end

local function write_steps(self, tests, steps, view)
  local rows, total, may_repeat = {}, 0, self.graph.reactive or not self.is_seen_whole
  for _, test in ipairs(tests) do
    local course = steps:course(view and view:test(test.items) or test.items)
    course[#course] = course[1] and (course[#course].input or course[#course].columns) and course[#course] or nil
    test.steps = self.is_family and require("transforms.diagrams.family.side_by_side")(course, rows) or course
    test.course, total = self.is_family and course or nil, total + #test.steps
    may_repeat = may_repeat or not is_distinct(test.items)
    if total > MAXIMUM_STEPS then
      weft.fail(self.graph.flow, "its tests have more than %d steps", MAXIMUM_STEPS)
    end
  end
  if view and not self.is_family then
    number_rivals(tests)
  end
  return may_repeat and without_prefixes(tests) or tests
end

---@param entry input.Entry
---@param scope design.Scope
---@return design.Design
return function(entry, scope)
  entry.graph = entry.graph or legs.read(entry.machine)
  entry.knowledge = entry.knowledge or create_knowledge(entry.graph, scope.ignore_guards)
  local graph, product = assert(entry.graph), scope.product
  local self = { graph = graph, knowledge = entry.knowledge, is_family = not product and graph.conditions[1] ~= nil }
  self.planner = planner.new(graph, self.knowledge, function(condition)
    return not product or formula.holds(condition, product.chosen)
  end)
  local view = entry.component and require("transforms.diagrams.design.outside_view")(graph, entry, scope.line)
  local steps, routes = create_steps(not self.is_family), self.planner.routes
  local closer = not graph.reactive
      and create_closer(function(leg)
        return routes.weight[leg] ~= nil and not (self.is_family and leg.condition and not leg.branch.is_decided)
      end, view)
    or nil
  local tests, gaps, runs = plan(self, scope)
  local taken, points = {}, {}
  for _, test in ipairs(tests) do
    add_legs(test.items, taken, points)
    if closer then
      closer:close(test.items)
    end
  end
  self.gaps, self.is_seen_whole = gaps, not (view or self.is_family)
  self.coverage = coverage.measure(graph, coverage.parts(taken), gaps, product and self.planner)
  self.tests = write_steps(self, tests, steps, view)
  name_tests(self, self.tests)
  local mealy
  function self.mealy()
    mealy = mealy
      or to_mealy.create(
        graph.flow,
        self.is_seen_whole and require("transforms.diagrams.design.run_machine")(self.planner, runs, steps, closer)
          or to_mealy.of_tests(self.tests)
      )
    return mealy
  end
  return self
end
