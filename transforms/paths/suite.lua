-- A path plan as a test suite, for the writers that every command shares; and what all writers say of a step.
local choose = require("transforms.paths.choose")
local goals = require("transforms.paths.goals")
local steps = require("transforms.suites.steps")
local weft = require("weft")

local suite = {}

local NO_VARIANTS = {}

---@param edge paths.Edge
---@return string
function suite.expected(edge)
  return edge.drawn.expected or edge.arrival.expected or edge.arrival.name
end

---@param edge paths.Edge
---@return string? notes of the edge and of the node that it leads to
function suite.notes(edge)
  local own, node = edge.drawn.notes, edge.arrival.notes
  if own and node then
    return own .. "\n" .. node
  end
  return own or node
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
  if edge.drawn.step then
    return edge.drawn.step
  end
  local step = { input = input_of(edge), output = suite.expected(edge), element = edge.drawn.key }
  local where = edge.drawn.where
  if weft.is_object(where) then
    where = weft.position(where)
  end
  if type(where) == "table" then
    step.file, step.line = where.file, where.line
  end
  return step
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

---@return suites.Record
local function record_of(test)
  local inputs, outputs, edges, states = {}, {}, {}, { test.path[1].source.name }
  local notes, variants, requirements = {}, {}, weft.list()
  local record = { id = test.id, inputs = inputs, outputs = outputs, edges = edges, states = states }
  for position, edge in ipairs(test.path) do
    local step, note = edge.drawn.step, suite.notes(edge)
    inputs[position], outputs[position] = input_of(edge), suite.expected(edge)
    edges[position], states[position + 1] = edge.id, edge.target.name
    notes[position], variants[position] = note or "", step and step.variants or NO_VARIANTS
    if note then
      record.notes = notes
    end
    if variants[position] ~= NO_VARIANTS then
      record.variants = variants
    end
    for _, name in ipairs(suite.requirements(test.path, position)) do
      requirements:add(name)
    end
  end
  record.requirements = requirements[1] and requirements:asSet()
  record.tester, record.category, record.phase = test.tester, test.category, test.phase
  record.automated, record.cluster, record.weight = test.automated, test.cluster, choose.weight(test.path)
  return record
end

---@param plan paths.Plan
---@return suites.Suite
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
  local function records(put)
    for _, test in ipairs(plan.tests) do
      put(record_of(test))
    end
  end
  local diagram = not parts[2] and parts[1].diagram or nil
  return { name = plan.graph.name, tests = tests, diagram = diagram, records = records }
end

return suite
