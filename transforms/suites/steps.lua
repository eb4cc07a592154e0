-- What every writer says about steps, tests and suites, so that all say it alike.
local strings = require("weft.strings")
local weft = require("weft")

local steps = {}

---What a variant shows at a step that only longer variants have.
steps.PADDING = "(no step)"

---Wraps a function of a step, so that it runs once for a step that recurs.
---@param render fun(step: any): any is given a step, or what stands for one
---@return table
function steps.cache(render)
  return setmetatable({}, {
    __mode = "k",
    __index = function(cache, step)
      local value = render(step)
      cache[step] = value
      return value
    end,
  })
end

---Where the step's element stands: `file:line`, then `#id` if the file gives it one. Empty if unknown.
---@param step suites.Step|suites.Variant
---@return string
function steps.source(step)
  local line = step.line and ":" .. step.line or ""
  local element = step.element and "#" .. step.element or ""
  return (step.file or "") .. line .. element
end

---What the step shows: one row, or at a variation point one for each variant.
---@param step suites.Step
---@return {feature: string?, action: string, expected: string}[]
function steps.rows(step)
  local rows = {}
  for index, part in ipairs(step.variants or { step }) do
    if step.variants and part.input == "" then
      rows[index] = { feature = part.feature, action = steps.PADDING, expected = steps.PADDING }
    else
      rows[index] = { feature = part.feature, action = part.input, expected = part.output }
    end
  end
  return rows
end

---The step's action and expected result. A variation point has a line for each variant in both.
---@param step suites.Step
---@return string action
---@return string expected
function steps.texts(step)
  local actions, results = {}, {}
  for index, row in ipairs(steps.rows(step)) do
    local label = row.feature and ("{%s} "):format(row.feature) or ""
    actions[index], results[index] = label .. row.action, label .. row.expected
  end
  return table.concat(actions, "\n"), table.concat(results, "\n")
end

---Which products a test is for and how it stands to an earlier suite, if there is anything to say.
---@param test suites.Test|suites.Run
---@return string?
function steps.scope(test)
  local scope
  if test.products then
    scope = "for " .. weft.list(test.products):collect("label"):join(", ")
  elseif test.needs then
    scope = "needs " .. require("transforms.suites.needs").words(test.needs)
  end
  if test.status then
    scope = scope and test.status .. "; " .. scope or test.status
  end
  return scope and strings.one_line(scope)
end

---The name, with the scope.
---@param test suites.Test|suites.Run
---@return string
function steps.name(test)
  local name, scope = test.name or "", steps.scope(test)
  if scope and name ~= "" then
    return ("%s (%s)"):format(name, scope)
  end
  return scope or name
end

---The id and the name, on one line.
---@param test suites.Test|suites.Run
---@return string
function steps.title(test)
  local name = steps.name(test)
  return strings.one_line(name ~= "" and test.id .. ": " .. name or test.id)
end

local function features(names)
  return #names > 0 and table.concat(names, ", ") or "no features"
end

---What a reader should know before the suite's tests.
---@param suite suites.Suite
---@return {label: string, text: string}[]
function steps.facts(suite)
  local facts = {}
  local function add(label, texts)
    for _, fact in ipairs(texts or {}) do
      facts[#facts + 1] = { label = label, text = fact }
    end
  end
  add("Use case", { suite.group })
  add("Product", { suite.product and features(suite.product) })
  for _, product in ipairs(suite.products or {}) do
    add("Product " .. product.label, { features(product.names) })
  end
  add("Precondition", suite.preconditions)
  add("Postcondition", suite.postconditions)
  return facts
end

return steps
