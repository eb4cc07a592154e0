-- A run's suites against an earlier one: which tests are new, changed, obsolete or untouched, and which products
-- have a test that they did not have.
local cells = require("transforms.suite.cells")
local formula = require("transforms.features.formula")
local read = require("transforms.suite.read")
local strings = require("weft.strings")
local tree = require("transforms.features.tree")
local weft = require("weft")

---@class tests.Compared
---@field id string
---@field suite string?
---@field name string?
---@field needs string?
---@field products table<string, any>? by their features
---@field rows suite.Cell[][]
---@field content string
---@field earlier tests.Compared? the test that it takes the place of

---@class tests.Changes
---@field new tests.Compared[]
---@field changed tests.Compared[]
---@field obsolete tests.Compared[]
---@field untouched tests.Compared[]
---@field retest string[][]? the features of each product that must be tested again, if there is a line
---@field products integer? how many were looked at
---@field has_more boolean? the line has more products than those

local changes = {}

local MOST_PRODUCTS = 1000

local function content(rows, keeps)
  local texts = {}
  for _, row in ipairs(rows) do
    for _, cell in ipairs(row) do
      if not keeps or keeps(cell) then
        local heading = not keeps and cell.heading or ""
        texts[#texts + 1] = ("%s\t%s\t%s"):format(heading, strings.squeeze(cell.input), strings.squeeze(cell.output))
      end
    end
  end
  return table.concat(texts, "\n")
end

local function compared(test, inputs, outputs, suite, products)
  local rows = {}
  for position, input in ipairs(inputs) do
    rows[position] = cells.of(input, outputs[position])
  end
  local record =
    { id = test.id, suite = suite, name = test.name, needs = test.needs, rows = rows, content = content(rows) }
  for _, features in ipairs(products or {}) do
    record.products = record.products or {}
    record.products[table.concat(features, ",")] = true
  end
  return record
end

local function read_earlier(path, names)
  local tests = weft.list()
  for test in read.open(path)() do
    local outputs = test.outputs or weft.fail(test.where, "--previous needs a suite that has its expected results")
    local is_asked = not (names and test.suite) or names[test.suite]
    tests:add(is_asked and compared(test, test.inputs, outputs, test.suite, test.products) or nil)
  end
  return tests
end

local function read_current(suites)
  local tests = weft.list()
  for _, suite in ipairs(suites) do
    for test in suite.tests() do
      local steps, products = weft.list(test.steps), {}
      for position, product in ipairs(test.products or {}) do
        products[position] = product.names
      end
      tests:add(compared(test, steps:collect("input"), steps:collect("output"), suite.id and suite.name, products))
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

-- Tests with the same steps are paired first, whatever their ids; then those with the same id.
local function classify(current, earlier)
  local by_content, by_id, paired = earlier:groupBy("content"), earlier:indexBy("id"), {}
  local function pair(test, candidates)
    test.earlier = test.earlier
      or weft.list(candidates):any(function(candidate)
        return not paired[candidate]
          and (candidate.id == test.id or candidate.suite == test.suite or not candidate.suite)
      end)
    paired[test.earlier or test] = true
  end
  for _, test in ipairs(current) do
    pair(test, { by_id[test.id] and by_id[test.id].content == test.content and by_id[test.id] or nil })
  end
  for _, test in ipairs(current) do
    pair(test, by_content[test.content] or {})
  end
  local result = { new = weft.list(), changed = weft.list(), untouched = weft.list() }
  for _, test in ipairs(current) do
    pair(test, { by_id[test.id] })
    local is_same = test.earlier and test.earlier.content == test.content and not serves_more(test, test.earlier)
    result[is_same and "untouched" or test.earlier and "changed" or "new"]:add(test)
  end
  result.obsolete = earlier:reject(function(test)
    return paired[test]
  end)
  return result
end

local function must_retest(result, line, product)
  local key = table.concat(product.names, ",")
  local function seen(test)
    local applies = test.products and test.products[key]
      or not test.products and formula.holds(test.needs, product.chosen)
    return applies
        and content(test.rows, function(cell)
          return cells.is_for(cell.heading, line, product.chosen)
        end)
      or nil
  end
  local had = result.obsolete:union(result.changed:collect("earlier")):collect(seen):indexBy(tostring)
  return result.new:union(result.changed):collect(seen):exists(function(steps)
    return steps ~= "" and not had[steps]
  end)
end

local function all_products(line)
  local products, found, is_whole = {}, line:analysis():products(MOST_PRODUCTS)
  for position, features in ipairs(found) do
    local names = weft.list(features):select(tree.is_variable):collect("name")
    products[position] = { names = names, chosen = {} }
    for _, feature in ipairs(features) do
      while feature do
        products[position].chosen[feature.name], feature = true, tree.parent(feature)
      end
    end
  end
  return weft.list(products):sortBy(function(product)
    return ("%09d%s"):format(#product.names, product.names:join(","))
  end),
    not is_whole
end

---@param suites suite.Suite[]
---@param path string of the earlier suite
---@param scope {line: variability.Line?, products: variability.Product[], is_partial: boolean?}
---@return tests.Changes
function changes.find(suites, path, scope)
  local names = scope.is_partial and weft.list(suites):indexBy("name") or nil
  local result = classify(read_current(suites), read_earlier(path, names))
  if scope.line and scope.line.varies then
    local products = scope.products
    if not products[1] then
      products, result.has_more = all_products(scope.line)
    end
    result.retest, result.products = {}, #products
    for _, product in ipairs(products) do
      result.retest[#result.retest + 1] = must_retest(result, scope.line, product) and product.names or nil
    end
  end
  return result
end

---Leaves the suites with their new and changed tests alone.
---@param suites suite.Suite[]
---@param found tests.Changes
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
      local next_test = all_tests()
      return function()
        for test in next_test do
          test.status = statuses[test.id]
          if test.status then
            return test
          end
        end
        return nil
      end
    end
  end
end

return changes
