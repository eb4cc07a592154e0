-- A test a line. This file alone knows a line's members, their order and their spelling; a source of tests gives only
-- their values. It does so by its steps, by `records` if it has more to say, or by `native` if its tests come from C.
local json = require("weft.json")
local steps = require("transforms.suites.steps")
local strings = require("weft.strings")

local jsonl = {}

-- A line has `id`, OF_SUITE, BEFORE_STEPS, `inputs`, `outputs`, AFTER_STEPS and `bits`, each where it has a value.
local OF_SUITE = { "suite", "group", "product", "scenario", "tags", "requirements" }
local BEFORE_STEPS = { "name", "status", "needs", "products", "values", "negative" }
-- stylua: ignore
local AFTER_STEPS = {
  "edges", "states", "automated", "category", "cluster", "notes", "phase", "requirements", "tester", "variants", "weight",
}

---The values of one line, under the names above.
---@class suites.Record
---@field id string
---@field inputs string[]
---@field outputs string[]
---@field values? {name: string, value: string}[]
---@field variants? suites.Variant[][] those of each step
---@field [string] any

local function array(texts)
  return "[" .. table.concat(texts, ",") .. "]"
end

local function array_of(items, spell)
  local texts = {}
  for index, item in ipairs(items) do
    texts[index] = spell(item)
  end
  return array(texts)
end

local function spell_product(product)
  return json.encode(product.names)
end

---@param part suites.Variant
local function spell_variant(part)
  return json.encode(
    json.object("feature", part.feature, "input", part.input, "output", part.output, "condition", part.condition)
  )
end

local function spell_variants(variants)
  return variants[1] and array_of(variants, spell_variant) or "[]"
end

-- The members that are not their value as plain JSON.
local SPELLINGS = {}

function SPELLINGS.products(products)
  return array_of(products, spell_product)
end

function SPELLINGS.variants(variants)
  return array_of(variants, spell_variants)
end

function SPELLINGS.values(settings)
  local texts = {}
  for index, setting in ipairs(settings) do
    texts[index] = json.encode(setting.name) .. ":" .. json.encode(setting.value)
  end
  return "{" .. table.concat(texts, ",") .. "}"
end

local function member(name, spelt)
  return ',"' .. name .. '":' .. spelt
end

---Those of the named members that have a value, each after a comma.
---@param names string[]
---@param values table
---@return string
local function members(names, values)
  local text = ""
  for index = 1, #names do
    local name = names[index]
    if values[name] ~= nil then
      text = text .. member(name, (SPELLINGS[name] or json.encode)(values[name]))
    end
  end
  return text
end

---Returns the function that joins the parts of a line of this suite, all of which are spelt already.
---@param suite suites.Suite
---@return fun(id: string, before: string, inputs: string, outputs: string, after: string): string
local function line_maker(suite)
  local own = { suite = suite.id and suite.name, group = suite.group, product = suite.product }
  local shared = members(OF_SUITE, setmetatable(own, { __index = suite.members }))
  local ending = suite.bit_vectors and ',"bits":true}\n' or "}\n"
  return function(id, before, inputs, outputs, after)
    return '{"id":' .. id .. shared .. before .. ',"inputs":' .. inputs .. ',"outputs":' .. outputs .. after .. ending
  end
end

---@param step suites.Step
local function spell_step(step)
  return {
    input = json.encode(step.input),
    output = json.encode(step.output),
    source = json.encode(steps.source(step)),
    variants = spell_variants(step.variants or {}),
  }
end

local function write_tests(suite, line, stream)
  local spelt = steps.cache(spell_step)
  for test in suite.tests() do
    local inputs, outputs, sources, variants = {}, {}, {}, {}
    local is_located, is_varied = false, false
    for index, step in ipairs(test.steps) do
      local parts = spelt[step]
      inputs[index], outputs[index] = parts.input, parts.output
      sources[index], variants[index] = parts.source, parts.variants
      is_located, is_varied = is_located or step.file ~= nil, is_varied or step.variants ~= nil
    end
    local values = { name = test.name or nil, status = test.status or nil, needs = test.needs or nil }
    if test.products and test.products[1] then
      values.products = test.products
    end
    local after = is_varied and member("variants", array(variants)) or ""
    if is_located then
      after = after .. member("sources", array(sources))
    end
    stream:write(line(json.encode(test.id), members(BEFORE_STEPS, values), array(inputs), array(outputs), after))
  end
end

local function write_records(suite, line, stream)
  suite.records(function(record)
    local before, after = members(BEFORE_STEPS, record), members(AFTER_STEPS, record)
    stream:write(line(json.encode(record.id), before, json.encode(record.inputs), json.encode(record.outputs), after))
  end)
end

-- C fills a line with three gaps: for the test's number, its inputs and its outputs. No JSON holds the byte of a gap.
local function write_natively(suite, line, stream)
  local function pieces(id_prefix)
    local id = json.encode(id_prefix):sub(1, -2) .. '\0"'
    return strings.matches(line(id, "", array({ "\0" }), array({ "\0" }), ""), "[^\0]+")
  end
  suite.native.lines(stream, { pieces = pieces, spell = json.encode })
end

---@param suites suites.Suite[]
---@param stream weft.Stream
function jsonl.write(suites, stream)
  for _, suite in ipairs(suites) do
    if suite.native then
      write_natively(suite, line_maker(suite), stream)
    elseif suite.records then
      write_records(suite, line_maker(suite), stream)
    else
      write_tests(suite, line_maker(suite), stream)
    end
  end
end

return jsonl
