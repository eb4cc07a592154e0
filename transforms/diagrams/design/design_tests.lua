-- From an entry's flow machine to its design: the tests of one product or of the whole line, and what they cover.
--
-- Runs are found (runs/, or family/ for a whole line), get a closing step where one is due, are seen from outside if
-- only some lifelines are tested, and are then put into a tester's words and named.
local coverage = require("transforms.diagrams.design.coverage")
local create_closer = require("transforms.diagrams.design.closing_step")
local create_steps = require("transforms.diagrams.design.tester_steps")
local create_tracker = require("transforms.diagrams.runs.guard_tracker")
local describe = require("transforms.diagrams.design.purpose")
local finder = require("transforms.diagrams.runs.finder")
local formula = require("transforms.models.conditions.formulas")
local guard_trees = require("transforms.models.conditions.guards")
local segments = require("transforms.diagrams.runs.segments")
local to_mealy = require("transforms.diagrams.design.to_mealy")
local weft = require("weft")

---@class design.Test: suites.Test
---@field purpose string unique in its design
---@field steps design.Step[]
---@field items family.Item[] the segments behind it

---@class design.Design
---@field graph runs.Graph
---@field tracker runs.Tracker
---@field finder runs.Finder of the product; for a whole line, with every variant
---@field tests design.Test[] without their ids
---@field gaps table<runs.Segment, runs.Gap>
---@field coverage design.Coverage
---@field is_family boolean it is of a whole line that has variants
---@field is_seen_whole boolean it is of one product and all its lifelines, so its machine holds more than its tests
---@field mealy fun(): design.Mealy

---@class design.Scope
---@field line variability.Line
---@field product variability.Product?
---@field ignore_guards boolean?

local MAXIMUM_STEPS = 20000000
local NONE = {}

local function add_segments(items, taken, points)
  for _, item in ipairs(items) do
    for _, column in ipairs(not points[item] and item.columns or NONE) do
      add_segments(column.items, taken, points)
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
    if test.steps[1] and next(node) == nil and not seen[node] then
      kept[#kept + 1], seen[node] = test, true
    end
  end
  return kept
end

-- Seen from outside, one input may have several results that no guard tells apart, as with concurrent steps.
local function number_equal_inputs(tests)
  local root = {}
  for _, test in ipairs(tests) do
    local node = root
    for position, step in ipairs(test.steps) do
      local results = node[step.input] or { [0] = 0 }
      local result = step.closing or step.output
      if not results[result] then
        results[0] = results[0] + 1
        results[result] = { step = results[0] > 1 and to_mealy.numbered(step, results[0]) or step, after = {} }
      end
      node[step.input], node, test.steps[position] = results, results[result].after, results[result].step
    end
  end
end

local function find_tests(self, scope)
  if self.is_family then
    local tests, gaps =
      require("transforms.diagrams.family.domain_tests")(self.graph, self.tracker, scope.line:analysis())
    return tests, gaps, {}
  end
  local runs, gaps = self.finder:cover()
  local tests = {}
  for position, run in ipairs(runs) do
    tests[position] = { items = table.move(run.segments, 1, #run.segments, 1, {}) }
  end
  return tests, gaps, runs
end

local function name_tests(self, tests)
  local weight, uses, results = self.finder.routes.weight, {}, {}
  local function is_unusual(segment)
    return weight[segment] == 1 and not (self.is_family and segment.condition and not segment.branch.choice)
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
    if results[test] and (namesakes[test.name][2] or guard_trees.answer(test.name) ~= nil) then
      test.name = ("%s: %s"):format(test.name, results[test])
    end
  end
end

-- Runs to an end differ in their steps, unless they differ only in rounds or branches that have none.
local function is_distinct(items)
  local passed = {}
  for _, segment in ipairs(items) do
    local decision = segment.branch and segment.branch.decision
    local is_unseen = segment.branch and not segment.guards[1] and not segment.steps[1]
    if passed[decision] or is_unseen then
      return false
    end
    passed[decision or segment] = true
    passed = segment.steps[1] and {} or passed
  end
  local last = items[#items]
  return last ~= nil and last.target ~= nil and last.target.final
end

local function write_steps(self, tests, steps, view)
  local rows, total, may_repeat = {}, 0, self.graph.reactive or not self.is_seen_whole
  for _, test in ipairs(tests) do
    local course = steps:course(view and view:test(test.items) or test.items)
    local last = course[#course]
    if last and not (last.input or last.columns) then
      course[#course] = nil -- Guards with no step after them.
    end
    test.steps = self.is_family and require("transforms.diagrams.family.side_by_side")(course, rows) or course
    test.course, total = self.is_family and course or nil, total + #test.steps
    may_repeat = may_repeat or not is_distinct(test.items)
    if total > MAXIMUM_STEPS then
      weft.raise("limit/diagram", self.graph.flow, "its tests have more than %d steps", MAXIMUM_STEPS)
    end
  end
  if view and not self.is_family then
    number_equal_inputs(tests)
  end
  return may_repeat and without_prefixes(tests) or tests
end

---@param entry input.Entry
---@param scope design.Scope
---@return design.Design
return function(entry, scope)
  entry.graph = entry.graph or segments.read(entry.machine)
  entry.tracker = entry.tracker or create_tracker(entry.graph, scope.ignore_guards)
  local graph, product = assert(entry.graph), scope.product
  local self = { graph = graph, tracker = entry.tracker, is_family = not product and graph.conditions[1] ~= nil }
  self.finder = finder.new(graph, self.tracker, function(condition)
    return not product or formula.holds(condition, product.chosen)
  end)
  local view = entry.component and require("transforms.diagrams.design.outside_view")(graph, entry, scope.line)
  local steps, routes = create_steps(not self.is_family), self.finder.routes
  local function is_on_every_product(segment)
    local needs_feature = self.is_family and segment.condition and not segment.branch.is_decided
    return routes.weight[segment] ~= nil and not needs_feature
  end
  local closer = not graph.reactive and create_closer(is_on_every_product, view) or nil
  local tests, gaps, runs = find_tests(self, scope)
  local taken, points = {}, {}
  for _, test in ipairs(tests) do
    add_segments(test.items, taken, points)
    if closer then
      closer:close(test.items)
    end
  end
  self.gaps, self.is_seen_whole = gaps, not (view or self.is_family)
  self.coverage = coverage.measure(graph, coverage.parts(taken), gaps, product and self.finder)
  self.tests = write_steps(self, tests, steps, view)
  name_tests(self, self.tests)
  local mealy
  function self.mealy()
    if not mealy then
      local start = self.is_seen_whole
        and require("transforms.diagrams.design.run_machine")(self.finder, runs, steps, closer)
      mealy = to_mealy.create(graph.flow, start or to_mealy.of_tests(self.tests))
    end
    return mealy
  end
  return self
end
