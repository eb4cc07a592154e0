-- Mealy machines, and the diagrams that `weft tests` makes them from, as drawings.
local graphs = require("transforms.models.graphs")
local strings = require("weft.strings")
local weft = require("weft")

local machines = {}

---@param mealy weft.Object
---@return graphs.Graph
function machines.from_mealy(mealy)
  local part, nodes = graphs.new(mealy.name or "machine", mealy), {}
  for position, state in ipairs(mealy.states) do
    local name = strings.filled(state.name) or ("state " .. position)
    nodes[state] = { name = name, final = state.final or nil, start = state == mealy.initial or nil, where = state }
    part.nodes[position] = nodes[state]
  end
  for position, transition in ipairs(mealy.transitions) do
    local edge = { action = transition.input, expected = transition.output or "", where = transition }
    part.edges[position], edge.source, edge.target = edge, nodes[transition.source], nodes[transition.target]
  end
  return part
end

-- A state diagram's tests may end anywhere; those of the others run to the end.
local function from_result(result)
  local entry, mealy = result.entry, result.design.mealy()
  local part = machines.from_mealy(mealy.machine)
  part.name, part.diagram, part.where, part.is_derived = entry.name, entry.diagram, entry.diagram or entry.machine, true
  for position, edge in ipairs(part.edges) do
    edge.step = mealy.step_of[mealy.machine.transitions[position]]
    edge.key, edge.where = edge.step.element, edge.step.origin or edge.where
  end
  part.ends_anywhere = entry.machine.reactive or not weft.list(part.nodes):exists("final")
  return part
end

---@param path string
---@param options table
---@return graphs.Graph[]
function machines.from_diagrams(path, options)
  local given = { diagram = options.diagram, product = options.product, features = options.features }
  local results, source =
    require("transforms.diagrams.derive_tests")(given, { path }, "graph, state machine or diagram")
  local parts = weft.list(results):collect(from_result)
  if not parts[1] then
    weft.fail(path, "the product has none of its steps")
  end
  for _, result in ipairs(results) do
    for _, miss in ipairs(result.design.coverage.misses) do
      require("transforms.diagrams.design.coverage").warn(miss)
    end
  end
  parts[1].omitted = require("transforms.diagrams.output.verdict").omitted(source, options)
  local has_ends = not parts:forAll("ends_anywhere")
  for _, part in ipairs(parts:select("ends_anywhere")) do
    for _, node in ipairs(part.nodes) do
      node.final = has_ends or nil
    end
  end
  return parts
end

return machines
