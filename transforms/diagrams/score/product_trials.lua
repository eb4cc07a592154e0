-- What a suite takes of a diagram on each of some products, a trial for each. A test applies to a product if that meets
-- its needs, and it is a run there.
local cells = require("transforms.suites.cells")
local coverage = require("transforms.diagrams.design.coverage")
local create_replayer = require("transforms.diagrams.score.replay")
local design_tests = require("transforms.diagrams.design.design_tests")
local formula = require("transforms.models.conditions.formulas")
local sample = require("transforms.diagrams.variability.sample")
local weft = require("weft")

---@class score.Trial the suite on one product
---@field design design.Design
---@field taken table<weft.Object, boolean>
---@field package chosen table<string, boolean>
---@field package replayer score.Replayer

local MOST_PRODUCTS = 200

local function add_segments(items, chosen, segments)
  for _, item in ipairs(items) do
    for _, column in ipairs(item.columns or {}) do
      add_segments(formula.holds(column.condition, chosen) and column.items or {}, chosen, segments)
    end
    segments[item] = not item.columns or nil
  end
  return segments
end

-- A table cannot show which guards each mix of variants reads, so Weft's own tests are known by their segments.
local function own_tests(result, scope)
  local is_made, family = weft.try(function()
    return result.design.is_family and result.design or design_tests(result.entry, scope)
  end)
  return weft.list(is_made and family.tests or {}):groupBy(function(test)
    local steps = weft.list(test.steps)
    return cells.content(cells.rows(steps:collect("input"), steps:collect("output")))
  end)
end

local function create_trials(result, line, products)
  local trials, designs = {}, {}
  for position, product in ipairs(products) do
    local met = weft.list(result.design.graph.conditions):select(function(condition)
      return formula.holds(condition, product.chosen)
    end)
    local key = met:join("\0")
    designs[key] = designs[key] or design_tests(result.entry, { line = line, product = product })
    trials[position] = { design = designs[key], taken = {}, chosen = product.chosen }
    trials[position].replayer = create_replayer(designs[key].finder, line, product.chosen)
  end
  return trials
end

---@return boolean applies
---@return string? cause
local function try(trial, test, own)
  local parts, cause
  if own then
    local applying = weft.list(own):select(function(twin)
      return formula.holds(twin.needs, trial.chosen)
    end)
    parts = applying[1] and coverage.parts(add_segments(applying[1].items, trial.chosen, {}))
  else
    parts, cause = trial.replayer:follow(test)
  end
  local applies = parts ~= nil and not cause and formula.holds(test.needs, trial.chosen)
  for part in next, applies and parts or {} do
    trial.taken[part] = true
  end
  return applies, cause
end

---@param result diagrams.Result of a diagram with variants
---@param line variability.Line
---@return score.Trial[] trials of its product, or of the whole line
---@return fun(test: suites.ReadTest): boolean, string? judge whether a test applies to any, or why it is a run of none
return function(result, line)
  local own, others = own_tests(result, { line = line }), nil
  local trials = create_trials(result, line, result.product and { result.product } or sample(line, MOST_PRODUCTS))
  local function try_all(among, test)
    local twins = test.outputs and own[cells.content(cells.rows(test.inputs, test.outputs))]
    local applies, cause = false, nil
    for _, trial in ipairs(among) do
      local fits, why = try(trial, test, twins)
      applies, cause = applies or fits, cause or why
    end
    return applies, not applies and cause or nil
  end
  return trials,
    function(test)
      local applies, cause = try_all(trials, test)
      if cause and result.product then
        others = others or create_trials(result, line, (sample(line, MOST_PRODUCTS)))
        cause = not try_all(others, test) and cause or nil
      end
      return applies, cause
    end
end
