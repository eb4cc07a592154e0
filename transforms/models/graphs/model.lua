-- State graphs to and from models of metamodels/graph.ecore.
local graphs = require("transforms.models.graphs")
local weft = require("weft")

local model = {}

local COMMON = { "key", "weight", "start", "exclude", "expected", "notes", "script" }
local NODE = weft.list(COMMON):union({ "name", "final", "include", "shared", "x", "y" })
local EDGE = weft.list(COMMON):union({ "action", "guard" })

local function copy(from, names)
  local requirements = from.requirements or {}
  local fields = { requirements = #requirements > 0 and weft.list():union(requirements) or nil }
  for _, name in ipairs(names) do
    fields[name] = from[name] ~= "" and from[name] or nil
  end
  return fields
end

---The values of a drawn node or edge, without its links.
---@param element table
---@return table
function model.values(element)
  return copy(element, element.target and EDGE or NODE)
end

local function resolved(owner, feature)
  if owner[feature] and owner[feature]:eIsProxy() then
    weft.raise("graph/dangling", owner, "this %s dangles: its %s is not found", weft.class_name(owner):lower(), feature)
  end
  return owner[feature]
end

---@param root weft.Object a graph.Graph
---@return graphs.Graph[] graphs the root, its parts and all that they call
function model.read(root)
  local objects, parts, made = { root }, {}, {}
  local function part_of(graph)
    if not made[graph] then
      made[graph] = graphs.new(graph.name or weft.path.stem(graph:eResource().path or "graph"), graph)
      made[graph].script, parts[#parts + 1], objects[#parts + 1] = graph.script, made[graph], graph
      for position, node in ipairs(graph.nodes) do
        made[node] = copy(node, NODE)
        made[node].where, made[node].name = node, node.name or node.key or "node " .. position
        made[graph].nodes[position] = made[node]
      end
    end
    return made[graph]
  end
  local function node_of(owner, feature)
    local node = resolved(owner, feature)
    return node and node:eContainer() and part_of(node:eContainer()) and made[node]
  end
  part_of(root)
  for _, graph in ipairs(objects) do
    graph.parts:collect(part_of)
    for position, edge in ipairs(graph.edges) do
      local drawn = copy(edge, EDGE)
      drawn.where, drawn.source, drawn.target = edge, node_of(edge, "source"), node_of(edge, "target")
      drawn.calls, made[graph].edges[position] = resolved(edge, "calls") and part_of(edge.calls), drawn
    end
    for position, dependency in ipairs(graph.dependencies) do
      local node, other = node_of(dependency, "node"), node_of(dependency, "other")
      if not (node and other) then
        weft.raise("model/invalid", dependency, "a dependency needs a node and an other")
      end
      made[graph].dependencies[position] = { node = node, rule = dependency.rule, other = other, where = dependency }
    end
  end
  return parts
end

---@param parts graphs.Graph[] the first holds the others
---@return weft.Model
---@return table<table, weft.Object> objects of each graph, node and edge
function model.create(parts)
  local result, made = weft.model("graph"), {}
  for _, part in ipairs(parts) do
    made[part] = result:create("Graph", { name = part.name, script = part.script }, graphs.place(part))
    if part ~= parts[1] then
      made[parts[1]].parts:add(made[part])
    end
    for _, node in ipairs(part.nodes) do
      made[node] = result:create("Node", copy(node, NODE), graphs.place(node))
      made[part].nodes:add(made[node])
    end
  end
  for _, part in ipairs(parts) do
    for _, edge in ipairs(part.edges) do
      local fields = copy(edge, EDGE)
      fields.source, fields.target, fields.calls = made[edge.source], made[edge.target], made[edge.calls]
      made[edge] = result:create("Edge", fields, graphs.place(edge))
      made[part].edges:add(made[edge])
    end
    for _, dependency in ipairs(part.dependencies) do
      local fields = { node = made[dependency.node], rule = dependency.rule, other = made[dependency.other] }
      made[part].dependencies:add(result:create("Dependency", fields, graphs.place(dependency)))
    end
  end
  return result, made
end

return model
