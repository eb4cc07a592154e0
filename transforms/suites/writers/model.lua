-- Suites as a model of metamodels/suite.ecore. Unlike the other writers, this one holds every test at once.
local weft = require("weft")

local STEP_ATTRIBUTES =
  { "input", "output", "action", "guard", "closing", "sender", "receiver", "element", "file", "line" }
local VARIANT_ATTRIBUTES = { "feature", "condition", "input", "output", "file", "line" }
local SUITE_ATTRIBUTES = { "name", "id", "group", "preconditions", "postconditions" }

local suite_model = {}

---@param record table|weft.Object
---@param names string[]
---@return table
local function pick(record, names)
  local picked = {}
  for _, name in ipairs(names) do
    picked[name] = record[name] or nil
  end
  return picked
end

---@param model weft.Model
---@param suite suites.Suite
---@return weft.Object
local function create_suite(model, suite)
  local object = model:create("Suite", pick(suite, SUITE_ATTRIBUTES))
  object.product = suite.product and model:create("Product", { features = suite.product })
  local step_objects = {}
  for test in suite.tests() do
    local sequence = {}
    for index, step in ipairs(test.steps) do
      if not step_objects[step] then
        step_objects[step] = model:create("Step", pick(step, STEP_ATTRIBUTES))
        object.steps:add(step_objects[step])
        for _, variant in ipairs(step.variants or {}) do
          step_objects[step].variants:add(model:create("Variant", pick(variant, VARIANT_ATTRIBUTES)))
        end
      end
      sequence[index] = step_objects[step]
    end
    local features = pick(test, { "id", "name", "needs", "status" })
    features.steps, features.products =
      sequence, weft.list(test.products or {}):collect(function(product)
        return model:create("Product", { features = product.names })
      end)
    object.tests:add(model:create("Test", features))
  end
  return object
end

---@param suites suites.Suite[]
---@param path? string
function suite_model.save(suites, path)
  local model = weft.model("suite")
  local root = model:create("Suites")
  for _, suite in ipairs(suites) do
    root.suites:add(create_suite(model, suite))
  end
  weft.save(model, path, { format = "xmi" })
end

return suite_model
