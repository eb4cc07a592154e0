-- The plan of a view: the user's valid tests, a refinement of each test above, and what full coverage needs besides.
local carry = require("transforms.combinatorial.refinement.carry")
local design = require("transforms.combinatorial.design")
local own_tests = require("transforms.combinatorial.user_tests")
local rows = require("transforms.combinatorial.refinement.rows")
local weft = require("weft")

---@class refine.Test
---@field id string
---@field row parameters.Row
---@field where? weft.Position of a user's test
---@field typed? parameters.Row as the user gave it, perhaps with gaps
---@field fault? string why that one is invalid
---@field is_unknown? boolean because a cell holds no value of its parameter
---@field refines? refine.Test

---@class refine.Plan
---@field view refine.View
---@field above? refine.Plan
---@field tests weft.List of refine.Test, all valid, the user's first
---@field given weft.List the user's tests, valid or not
---@field lost {test: refine.Test, reasons: weft.List}[] the tests above that no valid test refines
---@field array? combine.Array nothing if no test is valid
---@field clash? weft.List the constraints to blame for that

---@class refine.Plans
---@field private settings combine.Settings
---@field private made table<refine.View, refine.Plan>
local Plans = {}
Plans.__index = Plans

local plans = {}

---A user's tests, each with its fault if it has one.
---@param space parameters.Space
---@param path string
---@return weft.List tests
---@return parameters.Parameter[] absent those without a column
function plans.read(space, path)
  local found = own_tests.checked(space, path)
  local tests = weft.list(found.tests):collect(function(test)
    local is_unknown = #test.unknown > 0
    return {
      id = test.id,
      row = test.row,
      typed = test.row,
      where = test.where,
      fault = test.fault,
      is_unknown = is_unknown,
    }
  end)
  return tests, found.absent
end

---@return table<refine.Test, integer> ranks of the tests above
local function trace(plan, tests)
  local ranks, by_key, parameters = {}, {}, plan.above and plan.above.view.space.parameters
  for rank, test in ipairs(plan.above and plan.above.tests or {}) do
    local key = rows.key(test.row, parameters)
    ranks[test], by_key[key] = rank, by_key[key] or test
  end
  for _, test in ipairs(plan.above and tests or {}) do
    test.refines = by_key[rows.key(plan.view.level.mapping:abstract(test.row), parameters)]
  end
  return ranks
end

local function sort(tests, ranks)
  table.sort(tests, function(left, right)
    if left.refines ~= right.refines then
      return (ranks[left.refines or false] or math.huge) < (ranks[right.refines or false] or math.huge)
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
local function name_tests(plan, tests)
  local taken, counts, above = {}, {}, plan.above
  for _, test in ipairs(tests) do
    if taken[test.id or false] then
      weft.fail(test.where, "there are two tests named '%s'", test.id)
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
---@param view refine.View
---@param tests refine.Test[]
---@param listed integer
---@return combine.Array
function plans.coverage(view, tests, listed)
  local inputs = view.space.parameters:reject("result")
  return design(
    view.space,
    { strength = view.strength, effort = "none", seeds = rows_of(tests), listed = listed, parameters = inputs }
  )
end

---The tests of a plan that refine each test of the plan above.
---@param plan refine.Plan
---@return fun(test: refine.Test): weft.List
function plans.refinements(plan)
  local parameters = plan.above.view.space.parameters
  local by_key = plan.tests:select("refines"):groupBy(function(test)
    return rows.key(test.refines.row, parameters)
  end)
  return function(test)
    return by_key[rows.key(test.row, parameters)] or weft.list()
  end
end

---@private
function Plans:complete(plan)
  local view, valid, added = plan.view, plan.given:reject("fault"), weft.list()
  local settings = setmetatable({ strength = view.strength }, { __index = self.settings })
  plan.array, plan.lost = carry(view, plan.above and plan.above.tests or {}, rows_of(valid), settings)
  for index, row in ipairs(plan.array.rows) do
    added:add(not valid[index] and {} or nil)
    local test = valid[index] or added:last()
    test.row = row
  end
  sort(added, trace(plan, plan.given:union(added)))
  plan.tests = valid:union(added)
end

---@param view refine.View
---@return refine.Plan
function Plans:get(view)
  if not self.made[view] then
    local plan = { view = view, tests = weft.list(), lost = {}, clash = view.space:solver():explain({}) }
    plan.above = not view.is_new and self:get(view.above) or nil
    plan.given = view.tests and plans.read(view.space, view.tests) or weft.list()
    if not plan.clash then
      self:complete(plan)
    end
    name_tests(plan, plan.given:union(plan.tests:reject("where")))
    self.made[view] = plan
  end
  return self.made[view]
end

---@param settings combine.Settings
---@return refine.Plans
function plans.new(settings)
  return setmetatable({ settings = settings, made = {} }, Plans)
end

return plans
