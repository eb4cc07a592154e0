-- Joins state graphs, the "parts", into the one graph that tests walk: shared states are merged, and each call gets a
-- copy of its graph. A "drawn" node or edge is that of a part, as its author made it; several here may stand for one.
local goals = require("transforms.paths.goals")
local graphs = require("transforms.models.graphs")
local weft = require("weft")

---@class paths.Node
---@field index integer
---@field name string
---@field members graphs.Node[] none for the node before a start edge
---@field out paths.Edge[]
---@field weight number
---@field start boolean?
---@field final boolean?
---@field exclude boolean?

---@class paths.Edge
---@field index integer
---@field id string
---@field action string
---@field source paths.Node
---@field target paths.Node
---@field drawn graphs.Edge
---@field arrival graphs.Node the drawn node that it leads to
---@field weight number
---@field exclude boolean? it or its target is
---@field caller paths.Edge? the call whose copy it is in
---@field repeats paths.Edge? the edge that this one is, taken as a test's first step

---@class paths.Graph
---@field name string
---@field nodes paths.Node[]
---@field edges paths.Edge[]
---@field starts paths.Node[]
---@field has_ends boolean
---@field parts graphs.Graph[]

local MAXIMUM_COPIES, MAXIMUM_NESTING = 1000000, 100

local function add_node(graph, name)
  local node = { index = #graph.nodes + 1, name = name, members = {}, out = {} }
  graph.nodes[node.index] = node
  return node
end

local function add_edge(graph, edge)
  edge.index, edge.action = #graph.edges + 1, edge.drawn.action or ""
  graph.edges[edge.index], edge.source.out[#edge.source.out + 1] = edge, edge
  return edge
end

local function join(node, drawn)
  node.members[#node.members + 1] = drawn
  node.weight = drawn.weight and math.max(drawn.weight, node.weight or 0) or node.weight
  node.exclude = node.exclude or drawn.exclude
end

local function check(part)
  for _, element in ipairs(graphs.elements(part)) do
    element.graph = part
    if element.weight and not (element.weight >= 0 and element.weight < math.huge) then
      local fault = element.weight < 0 and "negative" or "not finite"
      weft.raise("graph/weight", graphs.place(element), "the weight %g is %s", element.weight, fault)
    end
  end
  for _, edge in ipairs(part.edges) do
    if not edge.target or not (edge.source or edge.start) then
      local name = edge.action or edge.key or ""
      local side = edge.target and "source" or "target"
      weft.raise("graph/dangling", graphs.place(edge), "the edge '%s' dangles: it has no %s", name, side)
    end
  end
end

local function entry_of(call)
  local starts = weft.list(call.calls.nodes):select("start")
  if #starts ~= 1 or starts[1].final or not weft.list(call.calls.nodes):exists("final") then
    local format = "to be called, '%s' needs one start node, and another that is final"
    weft.raise("graph/call", graphs.place(call), format, call.calls.name)
  end
  return starts[1]
end

local copy_call

local function connect(graph, drawn, nodes, caller)
  local source, target = nodes[drawn.source or false], nodes[drawn.target]
  if not target or drawn.source and not source then
    local format = "the edge '%s' dangles: one of its nodes is in another graph"
    weft.raise("graph/dangling", graphs.place(drawn), format, drawn.action or "")
  end
  local edge = { drawn = drawn, source = source, target = target, arrival = drawn.target, caller = caller }
  edge.source = source or add_node(graph, "Start")
  add_edge(graph, edge)
  if drawn.calls then
    copy_call(graph, edge)
  end
  return edge
end

-- A call has its own way in, and ends at the first final node.
local function is_copied(drawn)
  return drawn.source and not drawn.source.final
end

-- The nodes and edges that a call copies, counted before any is made. A cycle is left to `copy_call`.
local function copied_size(part, sizes)
  if not sizes[part] then
    sizes[part] = 0.0
    local size = 0.0 + #part.nodes + #part.edges
    for _, drawn in ipairs(part.edges) do
      if drawn.calls and is_copied(drawn) then
        size = size + copied_size(drawn.calls, sizes)
      end
    end
    sizes[part] = size
  end
  return sizes[part]
end

-- The final nodes of the copy are the call's own target.
function copy_call(graph, call)
  local part, outer, depth = call.drawn.calls, call.caller, 0
  while outer do
    if outer.drawn.calls == part then
      weft.raise("graph/call", graphs.place(call.drawn), "'%s' calls itself", part.name)
    end
    outer, depth = outer.caller, depth + 1
  end
  graph.copies = graph.copies + (depth == 0 and copied_size(part, graph.sizes) or 0)
  if graph.copies > MAXIMUM_COPIES or depth >= MAXIMUM_NESTING then
    local message = "calls nest over 100 deep, or unfold to over 1,000,000 nodes and edges"
    weft.raise("limit/graph", graphs.place(call.drawn), message)
  end
  local nodes = {}
  for _, drawn in ipairs(part.nodes) do
    nodes[drawn] = drawn.final and call.target or add_node(graph, drawn.name)
    if not drawn.final then
      join(nodes[drawn], drawn)
    end
  end
  call.arrival = entry_of(call.drawn)
  call.target = nodes[call.arrival]
  for _, drawn in ipairs(part.edges) do
    if is_copied(drawn) then
      connect(graph, drawn, nodes, call)
    end
  end
end

local function name_edges(graph)
  local uses, taken = {}, {}
  for _, part in ipairs(graph.parts) do
    for _, drawn in ipairs(part.edges) do
      uses[drawn.key or ""] = (uses[drawn.key or ""] or 0) + 1
    end
  end
  for _, edge in ipairs(graph.edges) do
    local id = edge.drawn.key
    if not id then
      id = goals.edge_name(edge.source.name, edge.action, edge.target.name)
    elseif uses[id] > 1 then
      id = edge.drawn.graph.name .. ":" .. id
    end
    id = edge.caller and edge.caller.id .. " / " .. id or id
    taken[id] = (taken[id] or 0) + 1
    if edge.repeats then
      edge.id = edge.repeats.id
    else
      edge.id = taken[id] > 1 and ("%s (%d)"):format(id, taken[id]) or id
    end
  end
end

local function place_nodes(graph, parts)
  local nodes, shared = {}, {}
  for _, part in ipairs(parts) do
    for _, drawn in ipairs(part.nodes) do
      local node = drawn.shared and shared[drawn.shared] or add_node(graph, drawn.name)
      nodes[drawn], node.start, node.final = node, node.start or drawn.start, node.final or drawn.final
      shared[drawn.shared or false] = node
      join(node, drawn)
    end
  end
  return nodes
end

---@param parts graphs.Graph[]
---@param name string
---@return paths.Graph
return function(parts, name)
  local graph =
    { name = name, nodes = {}, edges = {}, starts = {}, parts = parts, copies = 0, sizes = {}, has_ends = false }
  for _, part in ipairs(parts) do
    check(part)
  end
  local called = graphs.called(parts)
  local outermost = weft.list(parts):select(function(part)
    return not called[part] or part == parts[1]
  end)
  local nodes = place_nodes(graph, outermost)
  for _, part in ipairs(outermost) do
    for _, drawn in ipairs(part.edges) do
      local edge = connect(graph, drawn, nodes)
      if drawn.start and drawn.source then
        local first = { drawn = drawn, target = edge.target, arrival = edge.arrival, repeats = edge }
        first.source = add_node(graph, edge.source.name)
        edge = add_edge(graph, first)
      end
      edge.source.start = edge.source.start or drawn.start
    end
  end
  for _, node in ipairs(graph.nodes) do
    node.weight, graph.has_ends = node.weight or 1, graph.has_ends or node.final or false
    graph.starts[#graph.starts + 1] = node.start and node or nil
  end
  for _, edge in ipairs(graph.edges) do
    edge.exclude = edge.drawn.exclude or edge.target.exclude or edge.arrival.exclude
    edge.weight = edge.drawn.weight or ((edge.repeats or edge).source.weight + edge.target.weight) / 2
  end
  name_edges(graph)
  return graph
end
