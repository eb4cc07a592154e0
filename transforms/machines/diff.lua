-- Compares two state machines by their behaviour, and gives a shortest word that tells them apart.
local files = require("transforms.notations.machines.files")
local fsm = require("weft.fsm")
local json = require("weft.json")
local machines = require("transforms.models.machines")
local strings = require("weft.strings")
local vectors = require("transforms.notations.machines.vectors")
local weft = require("weft")
local words = require("weft.words")

local MOST_VECTOR_CLASSES = 65536

---@param old fsm.Table
---@param new fsm.Table
---@return string[]?
local function separate(old, new)
  local offset = old:facts().states
  local names = table.move(new:names("states"), 1, new:facts().states, offset + 1, old:names("states"))
  local both = fsm.table(names, { initial = 1 })
  for shift, rows in pairs({ [0] = old, [offset] = new }) do
    for row = 1, rows:facts().rows do
      local from, input, output, to = rows:row(row)
      both:add(from + shift, input, output, to + shift)
    end
  end
  return both:separate(old:facts().initial, new:facts().initial + offset)
end

---The machine's answers to the word, as far as it defines them, and the state in which it meets the last input.
---@param machine machines.Source
---@param compiled fsm.Machine
---@param word string[]
local function answers(machine, compiled, word)
  local outputs, state, rows = {}, machine.table:facts().initial, compiled:follow(word)
  for index, row in ipairs(rows) do
    local _, _, output, target = machine.table:row(row)
    outputs[index], state = output, index < #word and target or state
  end
  local position = rows[#word] and machines.position(machine, rows[#word])
  return { outputs = outputs, state = machine.table:state(state), line = position and position.line }
end

---@param word string[]
---@param sides {path: string, outputs: string[], state: string, line: integer?}[]
---@return string
local function as_text(word, sides)
  local lines = { ("The machines differ after %s:"):format(words.count(#word, "input")) }
  for index, input in ipairs(word) do
    lines[#lines + 1] = ("%4d  %s%s"):format(index, input, index < #word and " / " .. sides[1].outputs[index] or "")
  end
  for _, side in ipairs(sides) do
    local output = side.outputs[#word]
    local answer = output and ("gives '%s'"):format(output) or "has no such input"
    local place = side.line and side.path .. ":" .. side.line or side.path
    lines[#lines + 1] = ("%s: state '%s' %s"):format(place, side.state, answer)
  end
  return weft.list(lines):collect(strings.one_line):join("\n") .. "\n"
end

---@param word? string[]
---@param sides table[]
---@return string
local function as_json(word, sides)
  local result = json.object("equivalent", true)
  if word then
    local function side(number)
      return json.object("file", sides[number].path, "state", sides[number].state, "outputs", sides[number].outputs)
    end
    result = json.object("equivalent", false, "inputs", word, "old", side(1), "new", side(2))
  end
  return json.encode(result, { indent = 2 }) .. "\n"
end

---@param old_path string
---@param new_path string
---@param options table
---@param format "text"|"json"
---@return integer status
return function(old_path, new_path, options, format)
  local written = { files.read(old_path), files.read(new_path) }
  local old, new = vectors.concretise(written, MOST_VECTOR_CLASSES)
  local compiled = { machines.compile(old), machines.compile(new) }
  local word, sides = separate(old.table, new.table), {}
  if not word and old.vectors and not old.vectors.exact then
    local same_cubes = written[1].table:machine() and written[2].table:machine()
    if not same_cubes or separate(written[1].table, written[2].table) then
      local message = "the machines agree on a sample of input vectors, but have too many to compare them all"
      weft.raise("limit/machine", new_path, message)
    end
  end
  for index, machine in ipairs(word and { old, new } or {}) do
    sides[index] = answers(machine, compiled[index], word --[[@as string[] ]])
    sides[index].path = index == 1 and old_path or new_path
  end
  if format == "json" then
    weft.write(options.output, as_json(word, sides))
  else
    weft.write(options.output, word and as_text(word, sides) or "")
  end
  if not word then
    weft.log("the machines are equivalent: they define the same input words and answer them alike")
  end
  return word and 1 or 0
end
