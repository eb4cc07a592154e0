-- An activity read into plain tables, its net, for playing tokens on it. A node's outgoing edges are of two kinds: of
-- its choices a token takes one, and it takes all the others. Real diagrams bend UML's rules, so which is which is told
-- from the edges as much as from the node's kind.
local Marks = require("transforms.models.behaviour.variants")
local annotations = require("transforms.models.behaviour.annotations")
local bound_loops = require("transforms.models.behaviour.activity_loops")
local graph = require("transforms.lib.graph")
local guards = require("transforms.models.conditions.guards")
local omissions = require("transforms.models.behaviour.omissions")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

---@class behaviour.NetNode
---@field object weft.Object
---@field kind string a control node's kind, or "action", "object" or "structured"
---@field incoming behaviour.NetEdge[]
---@field outgoing behaviour.NetEdge[]
---@field choices behaviour.NetEdge[] the outgoing edges of which one is taken; the others all are
---@field waits boolean for tokens that are on their way to its other incoming edges
---@field reachable boolean
---@field endless boolean whatever is chosen, some token from here runs on for ever
---@field inside table<behaviour.NetNode, boolean>? of a structured node
---@field starts behaviour.NetNode[]? of a structured node
---@field ends_loops behaviour.NetEdge[]? the bounded loops that are over when a token gets here
---@field critical string? its critical region

---@class behaviour.NetEdge
---@field object weft.Object
---@field source behaviour.NetNode
---@field target behaviour.NetNode
---@field back boolean it closes a cycle
---@field enters_loop boolean? its source is the head of a loop, and it stays in that
---@field chosen boolean? it is among its source's choices
---@field usual boolean? among choices, it is the one that tests take unless they are made for another
---@field rounds behaviour.Rounds? on the edge into a loop's body

---@class behaviour.Net
---@field activity weft.Object
---@field nodes behaviour.NetNode[]
---@field starts behaviour.NetNode[]

local KINDS = { Action = "action", ObjectNode = "object", StructuredNode = "structured" }
local CHOOSERS = { decision = true, merge = true, object = true, initial = true }
local CRITICAL, BREAK = { critical = true }, { leaves = true }

local function targets(node)
  local found = weft.list()
  for position, edge in ipairs(node.outgoing) do
    found[position] = edge.target
  end
  return found
end

local function is_conditional(edge, marks)
  local guard = strings.squeeze(edge.object.guard)
  if guard and guard:lower() ~= "true" then
    return true
  end
  return edge.object.interrupting or Marks.is_alternative(marks:own(edge.object) or marks:own(edge.target.object))
end

local function choices(node, marks)
  local outgoing = weft.list(node.outgoing)
  if #outgoing < 2 or node.kind == "fork" or node.kind == "join" then
    return {}
  elseif CHOOSERS[node.kind] then
    return outgoing
  end
  local deciding = outgoing:select(function(edge)
    return is_conditional(edge, marks) or not edge.object.objectFlow
  end)
  return #deciding > 1 and deciding:exists(function(edge)
    return is_conditional(edge, marks)
  end) and deciding or {}
end

local function waits(node)
  local incoming = weft.list(node.incoming)
  if #incoming < 2 or node.kind == "merge" or node.kind == "object" or node.kind:find("inal$") then
    return false
  end
  return node.kind ~= "decision"
    or incoming:exists(function(edge)
      return edge.object.objectFlow ~= incoming[1].object.objectFlow
    end)
end

-- Tokens start at initial nodes, and wherever no flow enters. Beside an initial node, only what waits for an event or
-- supplies an object starts so; any other such node is a leftover. With neither, the first node drawn starts.
local function starts(nodes)
  local initial, sources = weft.list(), weft.list()
  for _, node in ipairs(nodes) do
    if node.kind == "initial" then
      initial:add(node)
    elseif #node.incoming == 0 and (#node.outgoing > 0 or node.kind == "action" or node.kind == "structured") then
      sources:add(node)
    end
  end
  local has_initial = initial:exists(function(node)
    return #node.outgoing > 0
  end)
  for _, node in ipairs(sources) do
    local supplies = weft.list(node.outgoing):exists(function(edge)
      return edge.object.objectFlow or edge.target.kind == "join"
    end)
    if not has_initial or supplies or node.kind == "action" and node.object.kind == "accept" then
      initial:add(node)
    end
  end
  return #initial > 0 and initial or { nodes[1] }
end

-- A token can end at a node if it can along one of its choices and all its other edges.
local function find_endless(nodes)
  local missing, ending = {}, {}
  for _, node in ipairs(nodes) do
    missing[node] = #node.outgoing - math.max(#node.choices - 1, 0)
    node.endless, ending[#ending + 1] = missing[node] > 0, missing[node] == 0 and node or nil
  end
  local chosen = {}
  for _, node in ipairs(ending) do
    for _, edge in ipairs(node.incoming) do
      local source = edge.source
      if not (edge.chosen and chosen[source]) then
        chosen[source], missing[source] = chosen[source] or edge.chosen, missing[source] - 1
        source.endless, ending[#ending + 1] = missing[source] > 0, missing[source] == 0 and source or nil
      end
    end
  end
end

local function find_cycles(nodes, first)
  local root = {}
  local _, index = graph.order(root, function(node)
    if node == root then
      return first
    end
    return node.starts and targets(node):union(node.starts) or targets(node)
  end)
  for _, node in ipairs(nodes) do
    node.reachable = index[node] ~= nil
    for _, edge in ipairs(node.outgoing) do
      edge.back = node.reachable and index[edge.target] <= index[node]
    end
  end
  return index
end

-- The second result tells whether anything is done on the way.
local function ends_alone(node)
  local acts = node.kind == "action"
  while #node.incoming == 1 and #node.outgoing == 1 do
    node = node.outgoing[1].target
    acts = acts or node.kind == "action"
  end
  return #node.incoming == 1 and #node.outgoing == 0, acts
end

-- The usual way round a decision must not depend on how long the branches are, or test ids would. It is the empty
-- branch, else the first that joins the others again; never a loop or a way out, if there is anything else.
local function unusualness(edge)
  local object = edge.object
  if edge.rounds or object.minimum or edge.enters_loop then
    return 7
  elseif edge.back or object.interrupting or annotations.tag(object, BREAK) then
    return 6
  end
  local is_alone, acts = ends_alone(edge.target)
  if is_alone and not acts then
    return 5
  elseif is_alone then
    return (guards.is_else(object.guard) or not strings.squeeze(object.guard)) and 3 or 4
  end
  return #edge.target.incoming > 1 and 1 or 2
end

local function add_edge(object, node_of)
  local source, target = node_of[object.source], node_of[object.target]
  if not source or not target then
    -- What such an edge leaves unreached is named anyway; only a branch is lost with it.
    local text = ("an edge whose %s is not in the activity"):format(source and "target" or "source")
    if source and (source.kind == "decision" or strings.squeeze(object.guard)) then
      return omissions.add(object, text)
    end
    return omissions.warn(object, "%s", text)
  end
  local edge = { object = object, source = source, target = target }
  table.insert(source.outgoing, edge)
  table.insert(target.incoming, edge)
end

---@param activity weft.Object
---@param marks behaviour.Marks
---@return behaviour.Net
return function(activity, marks)
  local nodes, node_of = {}, {}
  for _, object in ipairs(activity:eAllContents():selectByKind("behaviour.Node")) do
    local kind = KINDS[weft.class_name(object)] or object.kind
    local critical = #object.tags > 0 and annotations.tag(object, CRITICAL) or nil
    node_of[object] = { object = object, kind = kind, incoming = {}, outgoing = {}, critical = critical }
    nodes[#nodes + 1] = node_of[object]
  end
  for _, object in ipairs(activity.edges) do
    add_edge(object, node_of)
  end
  local function nodes_of(objects)
    return objects:collect(function(object)
      return node_of[object]
    end)
  end
  for _, node in ipairs(nodes) do
    node.choices, node.waits = choices(node, marks), waits(node)
    for _, edge in ipairs(node.choices) do
      edge.chosen = true
    end
    if node.kind == "structured" then
      node.starts = starts(nodes_of(node.object.nodes))
      node.inside = tables.set(nodes_of(node.object:eAllContents():selectByKind("behaviour.Node")))
    end
  end
  local first = starts(nodes_of(activity.nodes))
  bound_loops(nodes, find_cycles(nodes, first))
  find_endless(nodes)
  for _, node in ipairs(nodes) do
    if #node.choices > 0 then
      weft.list(node.choices):sortBy(unusualness)[1].usual = true
    end
  end
  return { activity = activity, nodes = nodes, starts = first }
end
