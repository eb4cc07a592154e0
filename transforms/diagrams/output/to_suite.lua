-- A design as a test suite: its own tests, or what a method such as HSI makes of its Mealy machine.
local generation = require("transforms.machines.generation")
local passes = require("transforms.suites.passes")
local strings = require("weft.strings")
local weft = require("weft")

local to_suite = {}

local ID_DIGITS = 6
local LONGEST_STATE_NAME = 32

---A function from what a test is for to its id. Of two digests that start alike, the later gets a longer id.
---@return fun(purpose: string): string
function to_suite.namer()
  local owners = {}
  return function(purpose)
    local digest, length = weft.digest(purpose), ID_DIGITS
    while (owners[digest:sub(1, length)] or digest) ~= digest do
      length = length + 1
    end
    owners[digest:sub(1, length)] = digest
    return "TC-" .. digest:sub(1, length)
  end
end

---@param entry input.Entry
---@param tests fun(): (fun(): suites.Test?)
---@return suites.Suite
function to_suite.create(entry, tests)
  local suite = { name = entry.name, id = entry.id or entry.key, group = entry.group, diagram = entry.diagram }
  suite.preconditions, suite.postconditions, suite.tests = entry.preconditions, entry.postconditions, tests
  return suite
end

local function is_added(test)
  return not test.kept
end

-- The tests that hold a designed one come first, in that order. There are no more of them than are in memory already;
-- the rest stream.
local function ordered(generated, designed, identify)
  local held, has_others = weft.list(), #designed == 0
  for test in #designed > 0 and generated.tests() or next, {} do
    if test.kept then
      held:add(identify(test))
    else
      has_others = true
    end
  end
  held = held:sortBy("kept")
  return function()
    local position, next_other = 0, has_others and passes.filter(generated.tests(), is_added)
    return function()
      position = position + 1
      if held[position] or not next_other then
        return held[position]
      end
      local test = next_other()
      return test and identify(test)
    end
  end
end

-- Where each step shows the state reached, or states have no inputs in common, HSI has nothing to add to a cover.
local function needs_method(design, options)
  local method, extra_states = options.method or "hsi", options.extra_states or 0
  local is_asked = method ~= "hsi" or extra_states > 0 or options.counting_limit
  local hides_states = design.graph.reactive and not design.graph.flow.observable
  return design.is_seen_whole and (is_asked or hides_states)
end

---@param entry input.Entry
---@param design design.Design
---@param options table
---@param name_test fun(purpose: string): string
---@return suites.Suite
---@return machines.Report? report if a method made it
function to_suite.generate(entry, design, options, name_test)
  if not needs_method(design, options) then
    for _, test in ipairs(design.tests) do
      test.id = name_test(entry.key .. "\n" .. test.purpose)
    end
    return to_suite.create(entry, passes.over(design.tests))
  end
  local chooses_paths = options.method == "shortest" or options.method == "tour"
  local is_unguarded = design.graph.reactive and design.tracker.is_empty
  local designed = (chooses_paths or is_unguarded) and {} or design.tests
  local mealy, words = design.mealy(), {}
  for position, test in ipairs(designed) do
    words[position] = weft.list(test.steps):collect("input")
  end
  local generated, report = generation.from_model(mealy.machine, options, {
    name = entry.name,
    to_final = true,
    keep = words,
    state_name = function(state)
      return strings.shorten(state.name or "", LONGEST_STATE_NAME)
    end,
    step = function(transition)
      return mealy.step_of[transition]
    end,
  })
  local function identify(test)
    local held = designed[test.kept]
    local purpose = held and held.purpose or "\n" .. weft.list(test.steps):collect("input"):join("\n")
    local id = name_test(entry.key .. "\n" .. purpose)
    return { id = id, purpose = purpose, name = held and held.name, kept = test.kept, steps = test.steps }
  end
  return to_suite.create(entry, ordered(generated, designed, identify)), report
end

return to_suite
