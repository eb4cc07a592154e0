-- A run's suites against an earlier one: which tests are new, changed, obsolete or untouched, and which products
-- have a test that they did not have.
local cells = require("transforms.suites.cells")
local formula = require("transforms.models.conditions.formulas")
local passes = require("transforms.suites.passes")
local read = require("transforms.suites.read")
local sample = require("transforms.diagrams.variability.sample")
local weft = require("weft")

---@class output.Compared
---@field id string
---@field suite string?
---@field name string?
---@field needs string?
---@field products table<string, any>? by their features
---@field rows suites.Cell[][]
---@field content string
---@field earlier output.Compared? the test that it takes the place of

---@class output.Changes
---@field new output.Compared[]
---@field changed output.Compared[]
---@field obsolete output.Compared[]
---@field untouched output.Compared[]
---@field retest string[][]? the features of each product that must be tested again, if there is a line
---@field products integer? how many were looked at
---@field is_sample boolean? the line has more products than those

local changes = {}

local MOST_LISTED = 1000

local function compared(test, suite, products)
  local record = { id = test.id, suite = suite, name = test.name, needs = test.needs }
  record.rows = cells.rows(test.inputs, test.outputs, test.variants)
  record.content = cells.content(cells.rows(test.inputs, test.outputs))
  for _, features in ipairs(products or {}) do
    record.products = record.products or {}
    record.products[table.concat(features, ",")] = true
  end
  return record
end

local function read_earlier(path, names)
  local tests = weft.list()
  for test in read.open(path)() do
    if not test.outputs then
      weft.raise("file/wrong-kind", test.where, "--previous needs a suite that has its expected results")
    end
    -- A title ends with the test's products, and release 0.1.0 had a suite for each.
    local suite = test.suite and test.suite:gsub(" %(P%d+%)$", "")
    test.name = test.name and test.name:gsub(" %(needs .*%)$", ""):gsub(" %(for P%d.*%)$", "")
    if not names or not suite or names[suite] then
      tests:add(compared(test, suite, test.products))
    end
  end
  return tests
end

local function read_current(suites)
  local tests = weft.list()
  for _, suite in ipairs(suites) do
    for test in suite.tests() do
      local written, products = { id = test.id, name = test.name, needs = test.needs }, {}
      written.inputs, written.outputs, written.variants = {}, {}, {}
      for position, step in ipairs(test.steps) do
        written.inputs[position], written.outputs[position], written.variants[position] =
          step.input, step.output, step.variants
      end
      for position, product in ipairs(test.products or { suite.product and { names = suite.product } }) do
        products[position] = product.names
      end
      tests:add(compared(written, suite.id and suite.name, products))
    end
  end
  return tests
end

-- The same steps are a test that has yet to be run, for a product that they did not serve.
local function serves_more(test, earlier)
  for features in next, earlier.products and test.products or {} do
    if not earlier.products[features] then
      return true
    end
  end
  return earlier.needs ~= nil and earlier.needs ~= test.needs and not test.products
end

-- Tests with the same steps are one, whatever products they were written for.
local function merged(tests)
  local first = {}
  return tests:select(function(test)
    local key = test.products and (test.suite or "") .. "\n" .. test.content or test
    first[key] = first[key] or test
    for features in next, test.products or {} do
      first[key].products[features] = true
    end
    return first[key] == test
  end)
end

-- Tests are paired by their steps first, whatever their ids; then by their ids, and last by their names.
local function classify(current, earlier)
  local paired, result = {}, { new = weft.list(), changed = weft.list(), untouched = weft.list() }
  for _, keys in ipairs({ { "id", "content" }, { "content" }, { "id" }, { "name" } }) do
    local candidates = earlier:select(keys[1]):groupBy(keys[1])
    for _, test in ipairs(current:reject("earlier"):select(keys[1])) do
      test.earlier = weft.list(candidates[test[keys[1]]] or {}):any(function(candidate)
        local is_of_suite = candidate.id == test.id or candidate.suite == test.suite or not candidate.suite
        return not paired[candidate] and is_of_suite and (not keys[2] or candidate.content == test.content)
      end)
      paired[test.earlier or test] = true
    end
  end
  for _, test in ipairs(current) do
    if not test.earlier then
      result.new:add(test)
    elseif test.earlier.content == test.content and not serves_more(test, test.earlier) then
      result.untouched:add(test)
    else
      result.changed:add(test)
    end
  end
  result.obsolete = earlier:reject(function(test)
    return paired[test]
  end)
  return result
end

local function must_retest(result, line, product)
  local key = table.concat(product.names, ",")
  local function is_shown(cell)
    return cells.is_for(cell, line, product.chosen)
  end
  local function applies(test)
    if test.products then
      return test.products[key]
    end
    return formula.holds(test.needs, product.chosen)
  end
  local function seen(test)
    return applies(test) and cells.content(test.rows, is_shown) or nil
  end
  local had = result.obsolete:union(result.changed:collect("earlier")):collect(seen):indexBy(tostring)
  return result.new:union(result.changed):collect(seen):exists(function(steps)
    return steps ~= "" and not had[steps]
  end)
end

---@param suites suites.Suite[]
---@param path string of the earlier suite
---@param scope {line: variability.Line?, products: variability.Product[], is_partial: boolean?}
---@return output.Changes
function changes.find(suites, path, scope)
  local names = scope.is_partial and weft.list(suites):indexBy("name") or nil
  local result = classify(read_current(suites), merged(read_earlier(path, names)))
  if scope.line and scope.line.varies then
    local products = scope.products
    if not products[1] then
      products, result.is_sample = sample(scope.line, MOST_LISTED)
    end
    result.retest, result.products = {}, #products
    for _, product in ipairs(products) do
      result.retest[#result.retest + 1] = must_retest(result, scope.line, product) and product.names or nil
    end
  end
  return result
end

---Leaves the suites with their new and changed tests alone.
---@param suites suites.Suite[]
---@param found output.Changes
function changes.restrict(suites, found)
  local statuses = {}
  for _, status in ipairs({ "new", "changed" }) do
    for _, test in ipairs(found[status]) do
      statuses[test.id] = status
    end
  end
  for _, suite in ipairs(suites) do
    local all_tests = suite.tests
    suite.native = nil
    function suite.tests()
      return passes.filter(all_tests(), function(test)
        test.status = statuses[test.id]
        return test.status
      end)
    end
  end
end

return changes
