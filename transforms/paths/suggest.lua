-- What the structure of a graph says about its starts, ends and weights.
local goals = require("transforms.paths.goals")
local strings = require("weft.strings")
local unfold = require("transforms.paths.unfolding")
local weft = require("weft")

local suggest = {}

local HEAVIEST = 5

-- The nodes by strongly connected component, with what leads in and out of each.
local function survey(graph)
  local anywhere = { nodes = graph.nodes, edges = graph.edges, starts = graph.nodes, parts = {} }
  local unfolded = unfold(require("transforms.paths.rules")(anywhere, 1, math.huge), goals.criteria.edge(graph), 0)
  local numbers, parts, ordered, degree = unfolded:components(), {}, weft.list(), {}
  for state, node in ipairs(unfolded.node) do
    if not parts[numbers[state]] then
      parts[numbers[state]] = { nodes = weft.list() }
      ordered:add(parts[numbers[state]])
    end
    parts[numbers[state]].nodes:add(node)
    degree[node] = { into = #unfolded.into[state], out = #unfolded.out[state] }
  end
  for _, arc in ipairs(unfolded.arcs) do
    local from, to = parts[numbers[unfolded.from[arc]]], parts[numbers[unfolded.to[arc]]]
    from.is_left, to.is_entered = from.is_left or from ~= to, to.is_entered or from ~= to
  end
  return ordered, degree
end

-- In a cycle, people draw the start first. An end is where most leads in.
local function starts(parts)
  return parts:reject("is_entered"):collect(function(part)
    return part.nodes[1]
  end)
end

local function ends(parts, degree)
  return parts:reject("is_left"):collect(function(part)
    return part.nodes:sortBy(function(node)
      return degree[node].out - degree[node].into
    end)[1]
  end)
end

---A node from each part of the graph that nothing leads to.
---@param graph paths.Graph
---@return weft.List
function suggest.starts(graph)
  return starts((survey(graph)))
end

---@param graph paths.Graph
---@return {kind: "start"|"end"|"weight", node: paths.Node, reason: string, weight: integer?}[]
function suggest.all(graph)
  local parts, degree = survey(graph)
  local hints = {}
  local function add(kind, node, reason, weight)
    hints[#hints + 1] = { kind = kind, node = node, reason = reason, weight = weight }
  end
  for _, node in ipairs(starts(parts)) do
    add("start", node, degree[node].into == 0 and "nothing leads to it" or "nothing leads to its cycles")
  end
  for _, node in ipairs(#parts > 1 and ends(parts, degree) or {}) do
    add("end", node, degree[node].out == 0 and "nothing leaves it" or "nothing leaves its cycles")
  end
  local function edges_at(node)
    return degree[node].into + degree[node].out
  end
  local nodes = parts:collect("nodes"):sortBy(function(node)
    return -edges_at(node)
  end)
  for _, node in ipairs(nodes) do
    local least, most = edges_at(nodes[#nodes]), edges_at(nodes[1])
    local weight = 1 + (HEAVIEST - 1) * (edges_at(node) - least) // math.max(most - least, 1)
    if weight > 1 then
      add("weight", node, ("edges: %d in, %d out"):format(degree[node].into, degree[node].out), weight)
    end
  end
  return hints
end

---@param graph paths.Graph
---@return string
function suggest.text(graph)
  local lines = {}
  for number, hint in ipairs(suggest.all(graph)) do
    local label = hint.weight and "weight " .. hint.weight or hint.kind
    lines[number] = ("%-9s %s (%s)\n"):format(label, strings.one_line(hint.node.name), hint.reason)
  end
  return table.concat(lines)
end

return suggest
