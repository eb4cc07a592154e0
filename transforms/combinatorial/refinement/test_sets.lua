-- The test set of a view: the user's valid tests, a refinement of each test above, and what full coverage needs
-- besides. Messages and the manual call it the view's plan.
local carry = require("transforms.combinatorial.refinement.carry")
local design = require("transforms.combinatorial.design")
local rows = require("transforms.combinatorial.refinement.rows")
local user_tests = require("transforms.combinatorial.user_tests")
local weft = require("weft")

---@class refinement.Test
---@field id string
---@field row parameters.Row
---@field where? weft.Position of a user's test
---@field typed? parameters.Row as the user gave it, perhaps with gaps
---@field fault? string why that one is invalid
---@field unknown? table[] its cells that hold no value of their parameter
---@field refines? refinement.Test

---@class refinement.TestSet
---@field view refinement.View
---@field above? refinement.TestSet
---@field tests weft.List of refinement.Test, all valid, the user's first
---@field given weft.List the user's tests, valid or not
---@field lost {test: refinement.Test, reasons: weft.List}[] the tests above that no valid test refines
---@field array? combinatorial.Array nothing if no test is valid
---@field clash? weft.List the constraints to blame for that

---@class refinement.TestSets
---@field private settings combinatorial.Settings
---@field private made table<refinement.View, refinement.TestSet>
local TestSets = {}
TestSets.__index = TestSets

local test_sets = {}

---A user's tests, each with its fault if it has one.
---@param space parameters.Space
---@param path string
---@return weft.List tests
---@return weft.List parameters those that have a column
function test_sets.read(space, path)
  local found = user_tests.checked(space, path)
  for _, test in ipairs(found.tests) do
    test.typed = test.row
  end
  return found.tests, found.present
end

---@return table<refinement.Test, integer> ranks of the tests above
local function trace(test_set, tests)
  local ranks, by_key, parameters = {}, {}, test_set.above and test_set.above.view.space.parameters
  for rank, test in ipairs(test_set.above and test_set.above.tests or {}) do
    local key = rows.key(test.row, parameters)
    ranks[test], by_key[key] = rank, by_key[key] or test
  end
  for _, test in ipairs(test_set.above and tests or {}) do
    test.refines = by_key[rows.key(test_set.view.level.mapping:abstract(test.row), parameters)]
  end
  return ranks
end

local function sort(tests, ranks)
  local function rank(test)
    return ranks[test.refines] or math.huge
  end
  table.sort(tests, function(left, right)
    if left.refines ~= right.refines then
      return rank(left) < rank(right)
    end
    for index, value in ipairs(left.row) do
      if value ~= right.row[index] then
        return value < right.row[index]
      end
    end
    return false
  end)
end

-- T1.1 and T1.2 refine T1. A test that refines none takes a number that is free on the levels above too.
local function name_tests(test_set, tests)
  local taken, counts, above = {}, {}, test_set.above
  for _, test in ipairs(tests) do
    if taken[test.id or false] then
      weft.raise("own-tests/ambiguous", test.where, "there are two tests named '%s'", test.id)
    end
    taken[test.id or false] = test.id
  end
  while above do
    for _, test in ipairs(above.given:union(above.tests)) do
      taken[test.id] = test.id
    end
    above = above.above
  end
  for _, test in ipairs(tests) do
    local stem = test.refines and test.refines.id .. "." or "T"
    while not test.id do
      counts[stem] = (counts[stem] or 0) + 1
      test.id = not taken[stem .. counts[stem]] and stem .. counts[stem] or nil
    end
  end
end

local function rows_of(tests)
  local seeds = {}
  for index, test in ipairs(tests) do
    seeds[index] = test.typed
  end
  return seeds
end

---What some valid tests cover and lack.
---@param view refinement.View
---@param tests refinement.Test[]
---@param listed integer
---@return combinatorial.Array
function test_sets.coverage(view, tests, listed)
  local inputs = view.space.parameters:reject("result")
  local settings = { strength = view.strength, effort = "low", listed = listed, parameters = inputs }
  settings.seeds = rows_of(tests)
  return design(view.space, settings)
end

---For each test above, the tests of this set that refine it.
---@param test_set refinement.TestSet
---@return fun(test: refinement.Test): weft.List
function test_sets.refinements(test_set)
  local parameters = test_set.above.view.space.parameters
  local by_key = test_set.tests:select("refines"):groupBy(function(test)
    return rows.key(test.refines.row, parameters)
  end)
  return function(test)
    return by_key[rows.key(test.row, parameters)] or weft.list()
  end
end

---@private
function TestSets:complete(test_set)
  local view, valid, added = test_set.view, test_set.given:reject("fault"), weft.list()
  local settings = setmetatable({ strength = view.strength }, { __index = self.settings })
  test_set.array, test_set.lost = carry(view, test_set.above and test_set.above.tests or {}, rows_of(valid), settings)
  for index, row in ipairs(test_set.array.rows) do
    added:add(not valid[index] and {} or nil)
    local test = valid[index] or added:last()
    test.row = row
  end
  sort(added, trace(test_set, test_set.given:union(added)))
  test_set.tests = valid:union(added)
end

---@param view refinement.View
---@return refinement.TestSet
function TestSets:get(view)
  if not self.made[view] then
    local test_set = { view = view, tests = weft.list(), lost = {}, clash = view.space:solver():explain({}) }
    test_set.above = not view.is_new and self:get(view.above) or nil
    test_set.given = view.tests and test_sets.read(view.space, view.tests) or weft.list()
    if not test_set.clash then
      self:complete(test_set)
    end
    name_tests(test_set, test_set.given:union(test_set.tests:reject("where")))
    self.made[view] = test_set
  end
  return self.made[view]
end

---@param settings combinatorial.Settings
---@return refinement.TestSets
function test_sets.new(settings)
  return setmetatable({ settings = settings, made = {} }, TestSets)
end

return test_sets
