-- The cases of a suite that comes `from` a diagram or from tests that Weft wrote, with their steps bound to the plan's.
local identifiers = require("weft.identifiers")
local strings = require("weft.strings")
local texts = require("transforms.plans.texts")
local weft = require("weft")

local WRITTEN = { jsonl = true, ndjson = true, csv = true, xlsx = true, suite = true }
local MADE_UP = weft.list({
  " performs ",
  " sends ",
  " returns ",
  " obtains ",
  " completes: ",
  " starts: ",
  "Completed: ",
  "Started: ",
})
local NOUNS = { Given = "the guard", When = "the step", Then = "the expected result" }

---@class plans.Bound
---@field text string of the derived test
---@field binding weft.Object
---@field captures table<string, string> by key

---@class plans.DerivedCase
---@field name string
---@field bound plans.Bound[]

local function is_written_suite(path)
  local extension = weft.path.extension(path)
  return WRITTEN[extension] or extension == "xmi" and weft.source(path).head:find("urn:weft:suite:", 1, true)
end

local function read_tests(path)
  local tests = {}
  for test in require("transforms.suites.read").open(path)() do
    local steps = {}
    for index, input in ipairs(test.inputs) do
      steps[index] = { input = input, output = test.outputs and test.outputs[index] or "" }
    end
    tests[#tests + 1] = { id = test.id, steps = steps }
  end
  return tests
end

local function derive_tests(path, suite)
  local suites, tests, line = {}, weft.list(), nil
  if require("transforms.notations.machines.files").holds_machine(path) then
    suites[1] = require("transforms.machines.generation").from_file(path, {}, {})
  else
    local options = { diagram = { suite.diagram }, product = { suite.product } }
    local results, source = require("transforms.diagrams.derive_tests")(options, { path })
    local _, omitted = require("transforms.diagrams.output.verdict").omitted(source, options)
    if omitted then
      weft.raise("plan/missing-tests", suite, "tests are missing: %s", omitted)
    end
    suites, line = weft.list(results):collect("suite"), source.line
  end
  for _, derived in ipairs(suites) do
    for test in derived.tests() do
      tests:addAll(require("transforms.suites.runs").fixed(test, line))
    end
  end
  return tests
end

local function tests_of(plan, path, suite)
  local known = plan:memo("diagram tests")
  known[suite] = known[suite] or is_written_suite(path) and read_tests(path) or derive_tests(path, suite)
  return known[suite]
end

local function spaced(text)
  return strings.squeeze(text) or ""
end

-- Each placeholder takes the shortest text that lets the next literal follow, so matching never backtracks.
local function match(template, text)
  local captures, at, open = {}, 1, nil
  for index, part in ipairs(template) do
    if type(part) == "table" then
      open = texts.key(part.name)
    else
      local start = at
      if open then
        start = index == #template and #text - #part + 1 or text:find(part, at + 1, true) or 0
      end
      if open and start <= at or text:sub(start, start + #part - 1) ~= part then
        return nil
      elseif open then
        captures[open] = text:sub(at, start - 1)
      end
      at, open = start + #part, nil
    end
  end
  if open then
    captures[open] = text:sub(at)
  end
  return (open ~= nil) == (at <= #text) and captures or nil
end

---A function from a class of binding and a text to the first binding that fits.
local function binder(plan, suite, used)
  local patterns = { Given = {}, When = {}, Then = {} }
  for _, binding in ipairs(suite.bindings) do
    local template = texts.template(spaced(binding.name or ""))
      or plan:complain(binding, "malformed", "a ${ in this pattern is empty or never closed")
    table.insert(patterns[weft.class_name(binding)], { binding = binding, template = template or {} })
  end
  return function(class, text)
    for _, pattern in ipairs(patterns[class]) do
      local captures = match(pattern.template, spaced(text))
      if captures then
        used[pattern.binding] = true
        return { text = text, binding = pattern.binding, captures = captures }
      end
    end
  end
end

-- "Shop receives pay" is what a step with no stated result gives, and nobody's expectation. Written suites do not
-- tell it from a stated one, except by its wording.
local function is_made_up(output, action)
  return output == ("The interaction '%s' takes place"):format(action)
    or output:find(" receives " .. action, 1, true) ~= nil
    or MADE_UP:exists(function(verb)
      return output:sub(-#verb - #action) == verb .. action
    end)
end

local function bind_step(plan, suite, bind, step, bound)
  local function require_bound(class, text)
    bound[#bound + 1] = bind(class, text)
      or plan:complain(suite, "unbound", "%s '%s' of %s has no %s binding", NOUNS[class], text, suite.from, class)
  end
  local guard, action = step.input:match("^%s*(%b[])%s*(.*)$")
  local whole = guard and bind("When", step.input)
  if whole and spaced(whole.binding.name):find("^%[") then
    bound[#bound + 1] = whole
  else
    while guard do
      require_bound("Given", guard:sub(2, -2))
      local next_guard, rest = action:match("^(%b[])%s*(.*)$")
      guard, action = next_guard, rest or action
    end
    if (action or step.input) == "end" and step.output:find("Nothing further happens", 1, true) then
      bound[#bound + 1] = bind("When", "end")
    else
      require_bound("When", action or step.input)
    end
  end
  if step.output == "" or is_made_up(step.output, action or step.input) then
    bound[#bound + 1] = bind("Then", step.output)
  else
    require_bound("Then", step.output)
  end
end

---@param plan plans.Plan
---@param suite weft.Object
---@return plans.DerivedCase[]
return function(plan, suite)
  local known = plan:memo("derived")
  if not known[suite] then
    local path, used, unique = plan:beside(suite, suite.from), {}, identifiers.numbering()
    local bind, cases = binder(plan, suite, used), {}
    for index, test in ipairs(path and tests_of(plan, path, suite) or {}) do
      cases[index] = { name = unique(test.name and test.id .. " " .. test.name or test.id), bound = {} }
      for _, step in ipairs(test.steps) do
        bind_step(plan, suite, bind, step, cases[index].bound)
      end
    end
    for _, binding in ipairs(path and suite.bindings or {}) do
      if not used[binding] then
        plan:warn(binding, "unused", "nothing in %s fits '%s'", suite.from, binding.name)
      end
    end
    known[suite] = cases
  end
  return known[suite]
end
