-- The suites of several products as one suite a diagram, which lists a test once, with the products that it serves.
local formula = require("transforms.models.conditions.formulas")
local passes = require("transforms.suites.passes")
local to_suite = require("transforms.diagrams.output.to_suite")
local weft = require("weft")

local function content(test)
  local parts = {}
  for position, step in ipairs(test.steps) do
    parts[position] = step.input .. "\n" .. step.output
  end
  return table.concat(parts, "\n")
end

-- What a product must meet for a test to be a run of it. A method's test has no segments, and so needs all that its own
-- product meets.
local function needs_of(test, result)
  local conditions = test.items and weft.list(test.items):collect("condition")
    or weft.list(result.design.graph.conditions):select(function(condition)
      return formula.holds(condition, result.product.chosen)
    end)
  return formula.join("&", conditions:asSet()) or ""
end

local function merge(entry, results, name_test)
  local tests, by_content, uses = {}, {}, {}
  for _, result in ipairs(results) do
    for test in result.suite.tests() do
      local key, needs = content(test), needs_of(test, result)
      if not by_content[key] then
        local purpose = ("%s\n%s\n%s"):format(entry.key, test.purpose, needs)
        uses[purpose] = (uses[purpose] or 0) + 1
        local id = name_test(purpose .. ("\n"):rep(uses[purpose]))
        by_content[key] =
          { id = id, name = test.name, steps = test.steps, products = weft.list(), either = weft.list() }
        tests[#tests + 1] = by_content[key]
      end
      by_content[key].products:add(result.product)
      by_content[key].either:add(needs)
    end
  end
  for _, test in ipairs(tests) do
    test.needs = not test.either:includes("") and formula.join("|", test.either:asSet()) or nil
  end
  local suite = to_suite.create(entry, passes.over(tests))
  suite.products = weft.list(results):collect("product")
  return suite
end

---@param entries input.Entry[]
---@param results diagrams.Result[] of all products
---@param name_test fun(purpose: string): string
---@return suites.Suite[]
return function(entries, results, name_test)
  local by_entry = weft.list(results):groupBy("entry")
  return weft.list(entries):collect(function(entry)
    return by_entry[entry] and merge(entry, by_entry[entry], name_test)
  end)
end
