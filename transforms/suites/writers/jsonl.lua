-- A test a line. `inputs`, `outputs`, `sources` and `variants` have one entry a step.
local json = require("weft.json")
local steps = require("transforms.suites.steps")

local jsonl = {}

local OPTIONAL = { "name", "status", "needs" }

---@param variant suite.Variant
---@return table
function jsonl.variant(variant)
  return json.object(
    "feature",
    variant.feature,
    "input",
    variant.input,
    "output",
    variant.output,
    "condition",
    variant.condition
  )
end

local function names(features)
  return json.encode(table.move(features, 1, #features, 1, {}))
end

---@param step suite.Step
local function encode_step(step)
  local variants = {}
  for index, variant in ipairs(step.variants or {}) do
    variants[index] = jsonl.variant(variant)
  end
  return {
    input = json.encode(step.input),
    output = json.encode(step.output),
    source = json.encode(steps.source(step)),
    variants = json.encode(variants),
  }
end

---The members that every line of the suite has.
---@param suite suite.Suite
---@return string
local function suite_members(suite)
  return (suite.id and ',"suite":' .. json.encode(suite.name) or "")
    .. (suite.group and ',"group":' .. json.encode(suite.group) or "")
    .. (suite.product and ',"product":' .. names(suite.product) or "")
end

---@param test suite.Test
---@param encoded table<suite.Step, table>
---@param members string
---@param stream weft.Stream
local function write_test(test, encoded, members, stream)
  local inputs, outputs, sources, variants = {}, {}, {}, {}
  local located, varied = false, false
  for index, step in ipairs(test.steps) do
    local parts = encoded[step]
    inputs[index], outputs[index] = parts.input, parts.output
    sources[index], variants[index] = parts.source, parts.variants
    located, varied = located or step.file ~= nil, varied or step.variants ~= nil
  end
  stream:write('{"id":', json.encode(test.id), members)
  for _, member in ipairs(OPTIONAL) do
    if test[member] then
      stream:write(',"', member, '":', json.encode(test[member]))
    end
  end
  for position, product in ipairs(test.products or {}) do
    stream:write(
      position == 1 and ',"products":[' or ",",
      names(product.names),
      position == #test.products and "]" or ""
    )
  end
  stream:write(',"inputs":[', table.concat(inputs, ","), '],"outputs":[', table.concat(outputs, ","), "]")
  if varied then
    stream:write(',"variants":[', table.concat(variants, ","), "]")
  end
  if located then
    stream:write(',"sources":[', table.concat(sources, ","), "]")
  end
  stream:write("}\n")
end

---@param suites suite.Suite[]
---@param stream weft.Stream
function jsonl.write(suites, stream)
  local encoded = steps.cache(encode_step)
  for _, suite in ipairs(suites) do
    if suite.native and suite.native.jsonl then
      suite.native.jsonl(stream)
    else
      local members = suite_members(suite)
      for test in suite.tests() do
        write_test(test, encoded, members, stream)
      end
    end
  end
end

return jsonl
