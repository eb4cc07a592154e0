-- Replays a suite on a machine and tries it on mutants.
local machines = require("transforms.models.machines")
local suites = require("transforms.suites.read")
local tables = require("weft.tables")
local vectors = require("transforms.notations.machines.vectors")
local weft = require("weft")

local MOST_VECTOR_CLASSES = 1024

---@class score.Finding
---@field text string
---@field position? {file: string, line: integer}
---@field is_wrong_target? boolean
---@field witness? string[] the inputs of a test that kills the mutant

---@class score.Result
---@field tests integer
---@field steps integer
---@field states {covered: integer, total: integer}
---@field transitions {covered: integer, total: integer}
---@field mutants table<string, fsm.Tally>
---@field wrong_tests integer those that contradict the machine
---@field wrong score.Finding[] the first few, as in the next two
---@field uncovered score.Finding[]
---@field survivors score.Finding[]
---@field drawn? table<string, {covered: integer, total: integer, impossible: integer}> a diagram's branches, steps or transitions
---@field missed? score.Finding[] the first few of those that no test takes
---@field is_drawn_only? boolean no machine was scored
---@field for_other_products? integer how many tests do not apply to the product

---@param written machines.Source
---@param tests fun(): fun(): suites.ReadTest?
---@return machines.Source
---@return table<string, string>? stand_ins for the vectors that the tests use
local function concretise(written, tests)
  if not written.table:facts().bit_vectors then
    return written
  end
  local used, stand_ins = {}, {}
  for test in tests() do
    for _, input in ipairs(test.inputs) do
      used[#used + 1], stand_ins[input] = not stand_ins[input] and input or nil, input
    end
  end
  local machine = vectors.concretise({ written }, MOST_VECTOR_CLASSES, used)
  for _, input in ipairs(machine.vectors and used or {}) do
    stand_ins[input] = machine.vectors.stand_in(input) or input
  end
  return machine, stand_ins
end

---Why the test contradicts the machine, if it does, and how many of its steps are right.
---@param machine machines.Source
---@param test suites.ReadTest
---@param rows integer[]
---@return string?, integer
local function contradiction(machine, test, rows)
  local state = nil
  for step, row in ipairs(rows) do
    local _, input, output, target = machine.table:row(row)
    if test.outputs and not suites.satisfies(output, test.outputs[step], machine.vectors ~= nil) then
      return ("'%s' gives '%s' in the machine, not '%s'"):format(input, output, test.outputs[step]), step - 1
    end
    state = target
  end
  if #rows < #test.inputs then
    local name = machine.table:state(state or machine.table:facts().initial)
    return ("state '%s' has no input '%s'"):format(name, test.inputs[#rows + 1]), #rows
  end
  return nil, #rows
end

---@param machine machines.Source
---@param row integer
local function transition_text(machine, row)
  local from, input = machine.table:row(row)
  return ("in state '%s', '%s'"):format(machine.table:state(from), input)
end

---@param machine machines.Source
---@param mutant fsm.Mutant
---@return score.Finding
local function describe_mutant(machine, mutant)
  local rows, last = machine.table, mutant[#mutant]
  local _, _, output, target = rows:row(last)
  local fault = ("gives something other than '%s'"):format(output)
  if mutant.target or mutant.copy then
    local name = rows:state(mutant.target or (rows:row(mutant[mutant.copy + 1])))
    fault = ("leads to %s'%s' instead of '%s'"):format(mutant.copy and "the copy of " or "", name, rows:state(target))
  end
  local parts = { transition_text(machine, mutant[1]) }
  for index = 2, #mutant do
    local from, input = rows:row(mutant[index])
    parts[index] = ("leads to a copy of '%s', where '%s'"):format(rows:state(from), input)
  end
  local text = table.concat(parts, " ") .. " " .. fault
  return {
    text = text,
    position = machines.position(machine, mutant[1]),
    witness = mutant.witness,
    is_wrong_target = mutant.target ~= nil and #mutant == 1 or nil,
  }
end

---@param machine machines.Source
---@param compiled fsm.Machine
---@param walked integer[]
---@param listed integer
---@param result score.Result
local function add_coverage(machine, compiled, walked, listed, result)
  local taken, visited, facts = tables.set(walked), { [machine.table:facts().initial] = true }, compiled:facts()
  result.states, result.transitions = { covered = 1, total = facts.states }, { covered = 0, total = facts.transitions }
  for _, row in ipairs(compiled:rows()) do
    local target = select(4, machine.table:row(row))
    if taken[row] then
      result.transitions.covered = result.transitions.covered + 1
      result.states.covered, visited[target] = result.states.covered + (visited[target] and 0 or 1), true
    elseif #result.uncovered < listed then
      local finding = { text = transition_text(machine, row), position = machines.position(machine, row) }
      table.insert(result.uncovered, finding)
    end
  end
end

---@param written machines.Source
---@param tests fun(): fun(): suites.ReadTest?
---@param settings {sample: integer, extra_states: integer, survivors: integer, seed: integer}
---@return score.Result
return function(written, tests, settings)
  local machine, stand_ins = concretise(written, tests)
  local compiled, walked = machines.compile(machine), {}
  local result = { tests = 0, steps = 0, wrong_tests = 0, wrong = {}, uncovered = {}, survivors = {} }
  for test in tests() do
    local inputs = stand_ins and weft.list(test.inputs):collect(function(input)
      return stand_ins[input]
    end)
    local rows = compiled:follow(inputs or test.inputs)
    local cause, right = contradiction(machine, test, rows)
    if cause then
      result.wrong_tests = result.wrong_tests + 1
      local position = weft.is_object(test.where) and weft.position(test.where) or test.where
      local finding = { text = ("%s, step %d: %s"):format(test.id, right + 1, cause), position = position }
      result.wrong[#result.wrong + 1] = #result.wrong < settings.survivors and finding or nil
    end
    table.move(rows, 1, right, #walked + 1, walked)
    walked[#walked + 1] = 0
    result.tests, result.steps = result.tests + 1, result.steps + #test.inputs
  end
  add_coverage(machine, compiled, walked, settings.survivors, result)
  local tallies, survivors = compiled:score(walked, settings)
  result.mutants = tallies
  for index, mutant in ipairs(survivors) do
    result.survivors[index] = describe_mutant(machine, mutant)
  end
  return result
end
