-- A plan as a test suite, for the writers that every command shares.
local choose = require("transforms.paths.choose")
local goals = require("transforms.paths.goals")
local json = require("weft.json")
local jsonl = require("transforms.suites.writers.jsonl")
local steps = require("transforms.suites.steps")
local weft = require("weft")

local suite = {}

---@param edge paths.Edge
---@return string
function suite.expected(edge)
  return edge.drawn.expected or edge.arrival.expected or edge.arrival.name
end

---@param edge paths.Edge
---@return string? notes of the edge and of the node that it leads to
function suite.notes(edge)
  local own, node = edge.drawn.notes, edge.arrival.notes
  return own and node and own .. "\n" .. node or own or node
end

---The step's requirements; the first step has those of the start too.
---@param path paths.Edge[]
---@param position integer
---@return weft.List
function suite.requirements(path, position)
  local edge = path[position]
  return goals.requirements(edge, position == 1 or edge.drawn.source ~= path[position - 1].arrival)
end

local function input_of(edge)
  return edge.action ~= "" and edge.action or "go to " .. edge.arrival.name
end

local function step_of(edge)
  local where = edge.drawn.where
  local place = weft.is_object(where) and weft.position(where) or type(where) == "table" and where or {}
  return edge.drawn.step
    or {
      input = input_of(edge),
      output = suite.expected(edge),
      element = edge.drawn.key,
      file = place.file,
      line = place.line,
    }
end

local function name_of(test)
  local path, facts = test.path, weft.list()
  for _, field in ipairs({ "tester", "category", "phase" }) do
    facts[#facts + 1] = test[field]
  end
  facts[#facts + 1] = test.automated and "automated" or nil
  local name = ("%s to %s"):format(path[1].source.name, path[#path].target.name)
  return facts[1] and ("%s (%s)"):format(name, facts:join(", ")) or name
end

local function variants_of(step)
  local variants = {}
  for number, variant in ipairs(step.variants) do
    variants[number] = jsonl.variant(variant)
  end
  return variants
end

local function line_of(test)
  local inputs, outputs, edges, states, requirements = {}, {}, {}, { test.path[1].source.name }, weft.list()
  local notes, variants, no_variants, extra = {}, {}, {}, {}
  for position, edge in ipairs(test.path) do
    local step, note = edge.drawn.step, suite.notes(edge)
    inputs[position], outputs[position] = input_of(edge), suite.expected(edge)
    edges[position], states[position + 1] = edge.id, edge.target.name
    notes[position] = note or ""
    extra.notes = note and notes or extra.notes
    variants[position] = no_variants
    if step and step.variants then
      variants[position], extra.variants = variants_of(step), variants
    end
    for _, name in ipairs(suite.requirements(test.path, position)) do
      requirements:add(name)
    end
  end
  extra.requirements = requirements[1] and table.move(requirements:asSet(), 1, #requirements, 1, {})
  extra.tester, extra.category, extra.phase = test.tester, test.category, test.phase
  extra.automated, extra.cluster, extra.weight = test.automated, test.cluster, choose.weight(test.path)
  local head = json.object("id", test.id, "inputs", inputs, "outputs", outputs, "edges", edges, "states", states)
  return json.encode(head):sub(1, -2) .. "," .. json.encode(extra):sub(2) .. "\n"
end

---@param plan paths.Plan
---@return suite.Suite
function suite.create(plan)
  local step, parts = steps.cache(step_of), plan.graph.parts
  local function tests()
    local position = 0
    return function()
      position = position + 1
      local test, taken = plan.tests[position], {}
      for number, edge in ipairs(test and test.path or {}) do
        taken[number] = step[edge]
      end
      return test and { id = test.id, name = name_of(test), steps = taken }
    end
  end
  local function write_lines(stream)
    for _, test in ipairs(plan.tests) do
      stream:write(line_of(test))
    end
  end
  local diagram = not parts[2] and parts[1].diagram or nil
  return { name = plan.graph.name, tests = tests, diagram = diagram, native = { jsonl = write_lines } }
end

return suite
