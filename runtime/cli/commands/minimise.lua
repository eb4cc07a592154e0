-- weft minimise
local files = require("transforms.notations.machines.files")
local fsm = require("weft.fsm")
local machines = require("transforms.models.machines")
local states = require("transforms.machines.states")
local vectors = require("transforms.notations.machines.vectors")
local weft = require("weft")
local words = require("weft.words")

local MOST_VECTOR_CLASSES = 65536
local NAMED = 20
local MOST_NAMED = 1000000

---The machine's own rows, cubes included, for the states that stand for others. A state is final if any of those is.
---@param machine machines.Source
---@param representatives table<integer, integer>
---@return machines.Source
local function quotient(machine, representatives)
  local facts, names, numbers, final = machine.table:facts(), {}, {}, {}
  for state = 1, facts.states do
    if representatives[state] == state then
      names[#names + 1] = machine.table:state(state)
      numbers[state] = #names
    end
  end
  for state in pairs(facts.final) do
    if representatives[state] then
      final[numbers[representatives[state]]] = true
    end
  end
  local rows = fsm.table(names, { initial = numbers[facts.initial], final = final, bit_vectors = facts.bit_vectors })
  for row = 1, facts.rows do
    local from, input, output, to, place = machine.table:row(row)
    if numbers[from] then
      rows:add(numbers[from], input, output, numbers[representatives[to]], place)
    end
  end
  return machines.with_table(machine, rows)
end

---@type weft.Command
return {
  usage = "minimise MACHINE [OPTIONS]",
  about = "Writes a state machine without its unreachable states and with equivalent states merged.\n"
    .. "Names those states, and the ones that no test can tell apart.",
  examples = { "weft minimise learned.dot -o minimal.dot", "weft minimise controller.kiss2 --all -o minimal.csv" },
  arguments = { min = 1, max = 1 },
  formats = { "dot", "kiss2", "csv", "xmi", "xml", "hutn", "json", "svg" },
  options = { { name = "all", help = "name all such states, not the first 20" } },
  run = function(options, arguments)
    local written = files.read(arguments[1])
    local machine = vectors.concretise({ written }, MOST_VECTOR_CLASSES)
    local sampled = machine.vectors and not machine.vectors.exact
    local compiled = machines.compile(sampled and written or machine)
    local most = options.all and MOST_NAMED or NAMED
    local found = states.examine(machine, compiled, most)
    files.write(quotient(written, compiled:representatives()), options)
    local before, after = written.table:facts().states, compiled:facts().minimal_states
    local outcome = before == after and "already minimal" or words.number(after) .. " after minimising"
    weft.log("%s: %s, %s", machine.name, words.count(before, "state"), outcome)
    if sampled then
      weft.log("  the input vectors are too many to try, so states were compared by their cubes as written")
    end
    for _, line in ipairs(states.describe(found, most)) do
      weft.log("  %s", line)
    end
    return 0
  end,
}
