-- An activity as a graph in which each vertex does one thing. A loop's head and the end need no merge: arcs meet there.
local Marks = require("transforms.models.behaviour.variants")
local create_library = require("transforms.models.behaviour.library")
local read_net = require("transforms.models.behaviour.activity_net")
local tables = require("weft.tables")
local weft = require("weft")

---@class plantuml.Vertex
---@field kind "action"|"decision"|"fork"|"join"|"final"|"flowFinal"|"pass"
---@field object weft.Object?
---@field arcs plantuml.Arc[] those that leave it
---@field arriving plantuml.Arc[]
---@field merges boolean? flows meet here, none of them from a cycle
---@field ends boolean? nothing more happens from here
---@field forward integer how many arriving arcs close no cycle
---@field rank integer a vertex comes after those from which such arcs arrive

---@class plantuml.Arc
---@field from plantuml.Vertex
---@field to plantuml.Vertex
---@field object weft.Object? the edge, if it has anything to say
---@field back boolean? it closes a cycle

local function add_vertex(vertices, kind, object)
  vertices[#vertices + 1] = { kind = kind, object = object, arcs = {}, arriving = {}, forward = 0 }
  return vertices[#vertices]
end

local function speaks(edge)
  return edge.guard or edge.name or edge.minimum or #edge.stereotypes + #edge.tags > 0
end

local function link(from, to, edge)
  table.insert(from.arcs, { from = from, to = to, object = edge and speaks(edge) and edge or nil })
  return to
end

local function is_inner_end(node)
  return #node.outgoing == 0 and node.object:eContainer():isKindOf("behaviour.StructuredNode")
end

-- A node becomes a chain: wait for the flows in, act, and part the flows out.
local function expand(node, vertices, concurrent)
  local first = add_vertex(vertices, node.waits and concurrent and "join" or "pass")
  local ends = { first = first, last = first }
  first.merges = #node.incoming > 1 and not weft.list(node.incoming):exists("back")
  if node.kind == "action" then
    ends.last = link(first, add_vertex(vertices, "action", node.object))
  elseif node.kind == "structured" and node.starts[1] then
    ends.opening, ends.last = link(first, add_vertex(vertices, "fork")), add_vertex(vertices, "join")
    ends.closing = ends.last
  end
  if #node.outgoing == 0 and not is_inner_end(node) then
    first.ends = node.kind ~= "action"
    link(ends.last, add_vertex(vertices, node.kind == "final" and "final" or "flowFinal")).ends = true
  elseif #node.outgoing > math.max(#node.choices, 1) then
    ends.last = link(ends.last, add_vertex(vertices, "fork"))
  end
  if #node.choices > 0 then
    ends.decision = add_vertex(vertices, "decision", node.kind ~= "action" and node.object or nil)
  end
  return ends
end

local function build(net, vertices)
  local ends, start = {}, add_vertex(vertices, "fork")
  local concurrent = #net.starts > 1
    or weft.list(net.nodes):exists(function(node)
      return #node.outgoing > math.max(#node.choices, 1) or node.starts ~= nil
    end)
  for _, node in ipairs(net.nodes) do
    ends[node.object] = expand(node, vertices, concurrent)
  end
  for _, node in ipairs(net.nodes) do
    local own, chosen = ends[node.object], tables.set(node.choices)
    for _, edge in ipairs(node.outgoing) do
      if edge == node.choices[1] then
        link(own.last, own.decision)
      end
      link(chosen[edge] and own.decision or own.last, ends[edge.target.object].first, edge.object)
    end
    for _, inner in ipairs(own.opening and node.starts or {}) do
      link(own.opening, ends[inner.object].first)
    end
    if is_inner_end(node) then
      link(own.last, ends[node.object:eContainer()].closing)
    end
  end
  for _, node in ipairs(net.starts) do
    link(start, ends[node.object].first)
  end
  return start
end

local function is_idle(vertex)
  local arc = (vertex.kind == "pass" or vertex.kind == "fork") and #vertex.arcs == 1 and vertex.arcs[1]
  return arc and not arc.object and (not vertex.merges or arc.to.ends)
end

local function skip_idle(arc)
  local passed = {}
  while is_idle(arc.to) and not passed[arc.to] do
    passed[arc.to], arc.to = true, arc.to.arcs[1].to
  end
  for vertex in pairs(passed) do
    vertex.arcs[1].to = arc.to
  end
end

-- Depth first, the last arc first, so that reversing the order of finishing gives the drawn order.
local function search(root, seen, order)
  local stack, finished = { { vertex = root, left = #root.arcs } }, {}
  seen[root] = "open"
  while stack[1] do
    local top = stack[#stack]
    local arc = top.vertex.arcs[top.left]
    top.left = top.left - 1
    if arc then
      skip_idle(arc)
      arc.back = seen[arc.to] == "open" or arc.to.rank ~= nil
      arc.to.forward = arc.to.forward + (arc.back and 0 or 1)
      table.insert(arc.to.arriving, arc)
      if not seen[arc.to] then
        seen[arc.to], stack[#stack + 1] = "open", { vertex = arc.to, left = #arc.to.arcs }
      end
    else
      seen[top.vertex], finished[#finished + 1] = "done", table.remove(stack).vertex
    end
  end
  for index = #finished, 1, -1 do
    order[#order + 1] = finished[index]
    finished[index].rank = #order
  end
end

---@param activity weft.Object
---@return plantuml.Vertex[] vertices by rank: the start, what it leads to, and then the actions that nothing leads to
return function(activity)
  local vertices, order, seen = {}, {}, {}
  local model = activity:eResource()
  local net = read_net(activity, Marks.new(create_library({ model }, model.path)))
  search(build(net, vertices), seen, order)
  for _, vertex in ipairs(vertices) do
    if vertex.kind == "action" and not seen[vertex] then
      search(vertex, seen, order)
    end
  end
  return order
end
