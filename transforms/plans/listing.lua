-- Writes an expansion: a line a test, or as test suites in any of their formats. Secrets are masked.
local lines = require("transforms.plans.lines")
local one_line = require("weft.strings").one_line
local steps = require("transforms.suites.steps")
local values = require("transforms.plans.values")
local weft = require("weft")
local words = require("weft.words")
local writers = require("transforms.suites.writers")

local listing = {}

local flattened = steps.cache(function(script)
  local own, tear_down = lines.of(script --[[@as plans.Script]])
  return weft.list(own):union(tear_down)
end)

local function varies(step)
  return weft.list(step and step.arguments or {}):collect("pieces"):exists("get")
end

---A test as the steps of a suite: each action, with the validations after it as its expected result.
---@param test plans.Test
---@return suites.Step[]
function listing.steps(test)
  local function spell(pieces)
    return '"' .. values.text(pieces, test.picks, true) .. '"'
  end
  local result, open = {}, nil
  for _, line in ipairs(flattened[test.scenario:script(test)]) do
    if line.kind ~= "heading" then
      local sentence = line.fixed or lines.words(line, spell)
      if line.fixed == nil then
        line.fixed = not varies(line.step) and sentence
        line.position = line.step and weft.position(line.step.where) or {}
      end
      if not (open and line.kind == "check") then
        open = { input = line.kind == "check" and "look" or sentence, output = "" }
        result[#result + 1], open.file, open.line = open, line.position.file, line.position.line
      end
      if line.kind == "check" then
        local earlier = open.output ~= "" and open.output .. "; " or ""
        open.output = earlier .. sentence .. (line.step.weak and " (weak)" or "")
      end
      open = (line.kind == "check" or line.kind == "action") and open or nil
    end
  end
  return result
end

local function record_of(test)
  local record = { id = test.id, name = test.label, values = test.scenario:data(test), inputs = {}, outputs = {} }
  for index, step in ipairs(listing.steps(test)) do
    record.inputs[index], record.outputs[index] = step.input, step.output
  end
  return record
end

local function as_suite(scenario)
  local function tests()
    local next_test = scenario:tests()
    return function()
      local test = next_test()
      return test and { id = test.id, name = test.label:match(".+"), steps = listing.steps(test) }
    end
  end
  local function records(put)
    for test in scenario:tests() do
      put(record_of(test))
    end
  end
  local node = scenario.node
  local members = { scenario = node.path, tags = node.tags:toArray(), requirements = node.covers:collect("name") }
  return { name = node.path, tests = tests, records = records, members = members }
end

---@param test plans.Test
---@return string
function listing.line(test)
  local path = test.scenario.node.path
  return one_line(test.id .. "  " .. (test.label ~= "" and ("%s [%s]"):format(path, test.label) or path))
end

local function write_text(expansion, path)
  local stream <close> = weft.output(path)
  for _, scenario in ipairs(expansion.scenarios) do
    for test in scenario:tests() do
      stream:write(listing.line(test), "\n")
    end
  end
  stream:close()
end

---Writes the tests, and logs how many there are.
---@param expansion plans.Expansion
---@param options table
function listing.write(expansion, options)
  local extension = options.output and weft.path.extension(options.output) or ""
  local format = options.format or extension
  if format == "" or format == "text" or format == "txt" then
    write_text(expansion, options.output)
  else
    local suites = {}
    for _, scenario in ipairs(expansion.scenarios) do
      suites[#suites + 1] = scenario:tests()() and as_suite(scenario)
    end
    writers.write(suites, options)
  end
  weft.log("%s in %s", words.count(expansion.count, "test"), words.count(#expansion.scenarios, "scenario"))
end

return listing
