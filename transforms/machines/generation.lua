-- From a Mealy machine to a suite that streams. weft.fsm first works out a design (its fsm.Plan): the words that reach
-- each state and tell it from the others. Each pass over the tests then spells them out from that design.
local cache = require("transforms.suites.steps").cache
local files = require("transforms.notations.machines.files")
local machines = require("transforms.models.machines")
local shard = require("transforms.suites.shard")
local states = require("transforms.machines.states")
local summary = require("transforms.machines.summary")
local weft = require("weft")
local words = require("weft.words")

local METHODS = { "hsi", "shortest", "w", "wp", "tour" }
local MOST_EXTRA_STATES = 20
local COUNTING_LIMIT = 1000000
local MOST_VECTOR_CLASSES = 1024
local ENORMOUS = 10000000
local STEPS_PER_PROGRESS = 500000

---@class machines.Setup
---@field name? string
---@field prefix? string of the tests' ids
---@field step? fun(transition: weft.Object): suites.Step
---@field state_name? fun(state: weft.Object): string
---@field as_model? boolean a file is loaded into the store, so that the steps have origins
---@field to_final? boolean tests run on to a final state, and state counting is off unless asked for
---@field keep? string[][] words that the suite must hold; the first test to hold keep[i] has `kept = i`

local generation = { shard = shard.select }

generation.options = {
  { name = "method", value = "NAME", choices = METHODS, help = "hsi (default), shortest, w, wp or tour" },
  {
    name = "extra-states",
    value = "K",
    type = "integer",
    min = 0,
    max = MOST_EXTRA_STATES,
    help = "find faults in implementations with up to K more states (default: 0)",
  },
  {
    name = "counting-limit",
    value = "STEPS",
    type = "integer",
    min = 0,
    max = 1 << 40,
    help = "the largest suite that state counting may make (default: 1000000; 0 for diagrams)",
  },
  shard.option,
}

---@param options table
---@param setup machines.Setup
---@return string method
---@return fsm.PlanOptions
local function read_options(options, setup)
  local method = (options.method or METHODS[1]):lower()
  if not weft.list(METHODS):includes(method) then
    local known = table.concat(METHODS, ", ")
    weft.raise("option/value", nil, "no method '%s' among %s%s", method, known, weft.suggest(method, METHODS))
  end
  shard.parse(options)
  return method,
    {
      extra_states = options.extra_states or 0,
      counting_limit = options.counting_limit or setup.to_final and 0 or COUNTING_LIMIT,
      seed = (options.seed or 0) & 0xffffffff,
      to_final = setup.to_final,
    }
end

---@param compiled fsm.Machine
---@param keep string[][]
---@return integer[] rows with 0 after each word that the machine defines
---@return table<integer, integer> word_at the word that each 0 ends
local function kept_rows(compiled, keep)
  local all, word_at = {}, {}
  for index, word in ipairs(keep) do
    local rows = compiled:follow(word)
    if #rows == #word and #word > 0 then
      table.move(rows, 1, #rows, #all + 1, all)
      all[#all + 1] = 0
      word_at[#all] = index
    end
  end
  return all, word_at
end

---Each row's step, made on first use.
---@param machine machines.Source
---@param make? fun(transition: weft.Object): suites.Step
---@return table<integer, suites.Step>
local function step_cache(machine, make)
  return cache(function(row)
    local _, input, output, _, place = machine.table:row(row)
    if make then
      return make(machine.place(place))
    end
    local position, origin = machines.position(machine, row) or {}, machine.states and machine.place(place)
    return { input = input, output = output, file = position.file, line = position.line, origin = origin }
  end)
end

---Returns a function to tell the tests and steps so far, and at last that they are all.
---@param report machines.Report
---@param estimate number
---@return fun(tests: integer, steps: integer, done: boolean?)
local function start_pass(report, estimate)
  local shown = 0
  return function(tests, steps, done)
    if done then
      report.tests, report.steps = tests, steps
      summary.judge(report)
      weft.progress()
    elseif steps >= shown + STEPS_PER_PROGRESS then
      local percent = math.min(99, 100 * (tests + steps) // estimate)
      weft.progress(("%s: %s written, %.0f%%"):format(report.name, words.count(tests, "test"), percent))
      shown = steps
    end
  end
end

---@param machine machines.Source
---@param design fsm.Plan
---@param report machines.Report
---@param prefix string
---@return suites.NativePass
local function native_pass(machine, design, report, prefix)
  return function(stream, layout, wanted)
    local inputs = weft.list(machine.table:names("inputs")):collect(layout.spell)
    local outputs = weft.list(machine.table:names("outputs")):collect(layout.spell)
    local advance, tests, steps = start_pass(report, design:facts().estimate), 0, 0
    for text, tests_so_far, steps_so_far in design:lines(layout.pieces(prefix), inputs, outputs, wanted) do
      stream:write(text)
      tests, steps = tests_so_far, steps_so_far
      advance(tests, steps)
    end
    advance(tests, steps, true)
  end
end

---@param machine machines.Source
---@param compiled fsm.Machine
---@param method string
---@param settings fsm.PlanOptions
---@return fsm.Plan
---@return machines.Report
local function make_design(machine, compiled, method, settings)
  function settings.progress(done)
    weft.progress(("%s: designing the suite, %.0f%%"):format(machine.name, 100 * done))
  end
  local design, cause = compiled:plan(method, settings)
  weft.progress()
  design = design or weft.raise("limit/machine", machine.origin, "%s", cause)
  local report, facts = states.examine(machine, compiled, words.LISTED), design:facts()
  ---@cast report machines.Report
  report.name, report.vectors, report.facts = machine.name, machine.vectors, compiled:facts()
  report.states, report.transitions = report.facts.states, report.facts.transitions
  report.fallback, report.method, report.complete, report.counting =
    facts.fallback, facts.method, facts.complete, facts.counting
  report.extra_states, report.counting_limit = settings.extra_states, settings.counting_limit
  summary.judge(report)
  if facts.estimate >= ENORMOUS then
    local rounded = tonumber(("%.2g"):format(facts.estimate)) --[[@as number]]
    local size = rounded < 1e15 and words.number(rounded) or ("%.2g"):format(rounded)
    weft.log("%s: this suite will have about %s steps; it is written as it is made", machine.name, size)
  end
  return design, report
end

---@param written machines.Source
---@param options table
---@param setup machines.Setup
---@return suites.Suite
---@return machines.Report
local function generate(written, options, setup)
  written.name = setup.name or written.name
  local method, settings = read_options(options, setup)
  local machine = written
  if written.table:facts().bit_vectors then
    machine = require("transforms.notations.machines.vectors").concretise({ written }, MOST_VECTOR_CLASSES)
  end
  local compiled = machines.compile(machine)
  local keep, word_at = kept_rows(compiled, setup.keep or {})
  settings.keep = keep
  local design, report = make_design(machine, compiled, method, settings)
  local prefix, step_of = setup.prefix or "T", step_cache(machine, setup.step)

  local function tests()
    local next_rows, advance, number, count = design:tests(), start_pass(report, design:facts().estimate), 0, 0
    return function()
      local rows, kept = next_rows()
      advance(number, count, rows == nil)
      if not rows then
        return nil
      end
      local steps = {}
      for index = 1, #rows do
        steps[index] = step_of[rows[index]]
      end
      number, count = number + 1, count + #steps
      return { id = prefix .. number, steps = steps, kept = word_at[kept] }
    end
  end

  local native = not setup.step and { lines = native_pass(machine, design, report, prefix) } or nil
  local suite = { name = machine.name, tests = tests, native = native, bit_vectors = report.facts.dont_cares }
  suite.diagram = machine.states and machine.origin
  return suite, report
end

---@param path string
---@param options table
---@param setup? machines.Setup
---@return suites.Suite
---@return machines.Report
function generation.from_file(path, options, setup)
  setup = setup or {}
  return generate(setup.as_model and machines.only_machine(weft.load(path)) or files.read(path), options, setup)
end

---@param machine weft.Object a mealy.Machine
---@param options table
---@param setup? machines.Setup
---@return suites.Suite
---@return machines.Report
function generation.from_model(machine, options, setup)
  setup = setup or {}
  return generate(machines.from_model(machine, setup.state_name), options, setup)
end

---@param report machines.Report
function generation.summarise(report)
  weft.log("%s", table.concat(summary.lines(report), "\n"))
end

return generation
