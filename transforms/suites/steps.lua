-- What every writer says about steps, tests and suites, so that all say it alike.
local strings = require("weft.strings")
local weft = require("weft")

local steps = {}

---Wraps a function of a step, so that it runs once for a step that recurs.
---@generic T
---@param render fun(step: suite.Step): T
---@return table<suite.Step, T>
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
---@param step suite.Step|suite.Variant
---@return string
function steps.source(step)
  return (step.file or "") .. (step.line and ":" .. step.line or "") .. (step.element and "#" .. step.element or "")
end

---What the step shows: one row, or at a variation point one for each variant.
---@param step suite.Step
---@return {feature: string?, action: string, expected: string}[]
function steps.rows(step)
  local rows = {}
  for index, part in ipairs(step.variants or { step }) do
    local padding = step.variants and part.input == "" and "(no step)"
    rows[index] = { feature = part.feature, action = padding or part.input, expected = padding or part.output }
  end
  return rows
end

---The step's action and expected result. A variation point has a line for each variant in both.
---@param step suite.Step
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
---@param test suite.Test|suite.Run
---@return string?
function steps.scope(test)
  local products = test.products and "for " .. weft.list(test.products):collect("label"):join(", ")
    or test.needs and "needs " .. require("transforms.suites.needs").words(test.needs)
  local scope = test.status and products and test.status .. "; " .. products or test.status or products
  return scope and strings.one_line(scope)
end

---The name, with the scope.
---@param test suite.Test|suite.Run
---@return string
function steps.name(test)
  local name, scope = test.name or "", steps.scope(test)
  return scope and (name ~= "" and ("%s (%s)"):format(name, scope) or scope) or name
end

---The id and the name, on one line.
---@param test suite.Test|suite.Run
---@return string
function steps.title(test)
  local name = steps.name(test)
  return strings.one_line(name ~= "" and test.id .. ": " .. name or test.id)
end

local function features(names)
  return #names > 0 and table.concat(names, ", ") or "no features"
end

---What a reader should know before the suite's tests.
---@param suite suite.Suite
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
