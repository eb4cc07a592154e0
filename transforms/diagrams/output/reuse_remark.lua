-- How many of a line's domain sequences a product runs as they stand.
local design_tests = require("transforms.diagrams.design.design_tests")
local formula = require("transforms.models.conditions.formulas")
local runs = require("transforms.suites.runs")
local weft = require("weft")
local words = require("weft.words")

local function actions(steps)
  return weft.list(steps):collect("action"):join("\n")
end

---@param result diagrams.Result of one product
---@param scope design.Scope of the whole line
---@return string? remark none for a diagram that has no variants, or too many for tests of the whole line
return function(result, scope)
  local entry, chosen = result.entry, assert(result.product).chosen
  if not entry.graph.conditions[1] then
    return nil
  end
  local is_designed, family = weft.try(function()
    return entry.family and entry.family.design or design_tests(entry, scope)
  end)
  if not is_designed then
    return nil
  end
  local own = weft.list(result.design.tests):indexBy(function(test)
    return actions(test.steps)
  end)
  local reused = weft.list(family.tests):select(function(test)
    local of_test = runs.of({ id = test.purpose, steps = test.steps, course = test.course, needs = test.needs })
    return weft.list(of_test):exists(function(run)
      return formula.holds(run.needs, chosen) and own[actions(runs.steps_on(run, chosen))] ~= nil
    end)
  end)
  return ("reused %d of %s"):format(#reused, words.count(#family.tests, "domain sequence"))
end
