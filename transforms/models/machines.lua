-- A machine as its file or model gives it: a transition table, and the way back from each row to its place.
local fsm = require("weft.fsm")
local strings = require("weft.strings")
local weft = require("weft")

---@class machines.Source
---@field name string
---@field table fsm.Table
---@field origin string|weft.Object the file or the Machine
---@field place fun(place: integer): any the position or the Transition behind a row's place
---@field format? string
---@field states? weft.Object[] by number, if it comes from a model
---@field vectors? machines.Vectors if its input cubes have been replaced by vectors

local machines = {}

---@class machines.Builder collects rows whose states are known by name
---@field names string[]
---@field final table<integer, boolean>
---@field rows table[]
---@field private numbers table<string, integer>
local Builder = {}
Builder.__index = Builder

---@return machines.Builder
function machines.builder()
  return setmetatable({ names = {}, numbers = {}, final = {}, rows = {} }, Builder)
end

---@param name string
---@return integer
function Builder:state(name)
  if not self.numbers[name] then
    self.names[#self.names + 1] = name
    self.numbers[name] = #self.names
  end
  return self.numbers[name]
end

---@param from string
---@param input string
---@param output string
---@param to string
---@param line integer
function Builder:add(from, input, output, to, line)
  self.rows[#self.rows + 1] = { self:state(from), input, output, self:state(to), line }
end

---@param path string
---@param initial string
---@param bit_vectors boolean
---@return machines.Source
function Builder:finish(path, initial, bit_vectors)
  local rows = fsm.table(self.names, { initial = self:state(initial), final = self.final, bit_vectors = bit_vectors })
  for _, row in ipairs(self.rows) do
    rows:add(table.unpack(row))
  end
  local function place(line)
    return { file = path, line = line, column = 1 }
  end
  return { name = weft.path.stem(path), table = rows, origin = path, place = place }
end

---The same machine with another table, whose rows have the same places.
---@param original machines.Source
---@param rows fsm.Table
---@return machines.Source
function machines.with_table(original, rows)
  return setmetatable({ table = rows }, { __index = original })
end

---@param machine weft.Object a mealy.Machine
---@param state_name? fun(state: weft.Object): string
---@return machines.Source
function machines.from_model(machine, state_name)
  local states, names, numbers, final = machine.states:toArray(), {}, {}, {}
  for number, state in ipairs(states) do
    names[number] = state_name and state_name(state) or state.name or "state " .. number
    numbers[state], final[number] = number, state.final
  end
  local function number_of(owner, feature)
    local format = "'%s' of %s must be one of the machine's states"
    return numbers[owner[feature] or false] or weft.raise("model/invalid", owner, format, feature, weft.describe(owner))
  end
  local rows =
    fsm.table(names, { initial = number_of(machine, "initial"), final = final, bit_vectors = machine.bitVectors })
  local transitions = machine.transitions:toArray()
  for index, transition in ipairs(transitions) do
    local input = transition.input or weft.raise("model/invalid", transition, "this transition has no input")
    rows:add(number_of(transition, "source"), input, transition.output or "", number_of(transition, "target"), index)
  end
  local function place(index)
    return transitions[index]
  end
  return { name = machine.name or "machine", table = rows, origin = machine, place = place, states = states }
end

---The one machine that a model holds.
---@param model weft.Model
---@return machines.Source
function machines.only_machine(model)
  weft.metamodel("mealy")
  local found = model:all("mealy.Machine")
  if #found ~= 1 then
    local hint = #found == 0 and "; `weft tests --keep DIR` saves the machine of a diagram" or ""
    weft.raise("file/wrong-kind", model.path, "expected one Mealy machine, but this model holds %d%s", #found, hint)
  end
  return machines.from_model(found[1])
end

---A state has the place of the first row that leaves it, or else that of the whole machine.
---@param machine machines.Source
---@return weft.Model
function machines.to_model(machine)
  local model, facts, states = weft.model("mealy"), machine.table:facts(), {}
  local root = model:create("Machine", { name = machine.name, bitVectors = facts.bit_vectors or nil }, machine.origin)
  for number, name in ipairs(machine.table:names("states")) do
    states[number] = model:create("State", { name = name, final = facts.final[number] }, machine.origin)
  end
  root.states, root.initial = states, states[facts.initial]
  local transitions, is_placed = root.transitions, {}
  for row = 1, facts.rows do
    local from, input, output, to, place = machine.table:row(row)
    local features = { source = states[from], target = states[to], input = input, output = output }
    local where = machine.place(place)
    transitions:add(model:create("Transition", features, where))
    if not is_placed[from] then
      weft.set_position(states[from], where)
      is_placed[from] = true
    end
  end
  return model
end

---Names for a notation that knows states by name: each as `spell` gives it, numbered where two would be the same.
---@param machine machines.Source
---@param spell fun(name: string): string
---@return string[]
function machines.unique_names(machine, spell)
  local names, uses = machine.table:names("states"), {}
  for number, name in ipairs(names) do
    local base = spell(strings.filled(name) or "state")
    name = base
    while uses[name] do
      uses[base] = uses[base] + 1
      name = base .. "_" .. uses[base]
    end
    names[number], uses[name] = name, 1
  end
  return names
end

---Gives a notation with `parse` and `print` the `read` and `write` of a model format.
---@generic T: table
---@param notation T
---@return T
function machines.as_format(notation)
  local format = notation --[[@as table]]
  function format.read(path)
    return machines.to_model(format.parse(path))
  end
  function format.write(model, stream, options)
    format.print(machines.only_machine(model), stream, options)
  end
  return notation
end

---@param machine machines.Source
---@param row integer
---@return {file: string, line: integer, column: integer}?
function machines.position(machine, row)
  local where = machine.place((select(5, machine.table:row(row))))
  if weft.is_object(where) then
    return weft.position(where)
  end
  return where
end

---Stops, because two rows of one state take the same input and disagree.
---@param machine machines.Source
---@param first integer
---@param second integer
---@param input string
function machines.refuse_conflict(machine, first, second, input)
  local rows, line = machine.table, (machines.position(machine, first) or {}).line
  local from, _, first_output, first_target = rows:row(first)
  local _, _, output, target, place = rows:row(second)
  local outcome = "gives '%s' and leads to '%s' %s"
  local here = outcome:format(output, rows:state(target), "here")
  local there = outcome:format(first_output, rows:state(first_target), line and "on line " .. line or "elsewhere")
  local format = "the machine is nondeterministic: in state '%s', input '%s' %s, but %s"
  weft.raise("machine/nondeterministic", machine.place(place), format, rows:state(from), input, here, there)
end

---The machine's reachable part. Refuses a nondeterministic one.
---@param machine machines.Source
---@return fsm.Machine
function machines.compile(machine)
  local compiled, first, second = machine.table:machine()
  if not compiled then
    machines.refuse_conflict(machine, first, second, (select(2, machine.table:row(first))))
  end
  return compiled --[[@as fsm.Machine]]
end

return machines
