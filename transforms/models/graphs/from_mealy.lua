-- A Mealy machine as a state graph: an input is an action, and its output is the expected result.
local graphs = require("transforms.models.graphs")
local strings = require("weft.strings")

---@param mealy weft.Object a mealy.Machine
---@return graphs.Graph
return function(mealy)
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
