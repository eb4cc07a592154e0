-- An Activity as UML.
local tables = require("weft.tables")
local title = require("transforms.models.behaviour.diagrams").title
local weft = require("weft")

local ACTIONS = {
  opaque = "OpaqueAction",
  call = "CallBehaviorAction",
  send = "SendSignalAction",
  accept = "AcceptEventAction",
}
local CONTROLS = {
  initial = "InitialNode",
  final = "ActivityFinalNode",
  flowFinal = "FlowFinalNode",
  decision = "DecisionNode",
  merge = "MergeNode",
  fork = "ForkNode",
  join = "JoinNode",
}

local TYPES = { Action = ACTIONS, ControlNode = CONTROLS }

local function add_nodes(file, parent, holder, lanes)
  for _, object in ipairs(holder.nodes) do
    local class = weft.class_name(object)
    local kinds = TYPES[class]
    local other = class == "ObjectNode" and "CentralBufferNode" or "StructuredActivityNode"
    local type = kinds and kinds[object.kind] or other
    local is_outermost_structure = class == "StructuredNode" and holder:isKindOf("behaviour.Activity")
    local node = file:element(parent, is_outermost_structure and "structuredNode" or "node", type, object, {
      incoming = file:refer(object.incoming),
      outgoing = file:refer(object.outgoing),
      inPartition = file:refer(object.partition),
    })
    table.insert(lanes[object.partition or false] or {}, object)
    if class == "StructuredNode" then
      add_nodes(file, node, object, lanes)
    elseif class == "ControlNode" then
      file:keep_if_ambiguous(object, "name")
    elseif class == "Action" then
      node.attributes.behavior = object.kind == "call" and file:refer(object.target)
      if object.target and not node.attributes.behavior then
        file:annotate(node, "features", "targetName", title(object.target))
      else
        file:keep(object, "targetName")
      end
    end
  end
end

local function add_partitions(file, parent, tag, partitions, below, lanes)
  for _, partition in ipairs(partitions or {}) do
    local attributes = { node = file:refer(lanes[partition]), represents = file:refer(partition.class) }
    local node = file:element(parent, tag, "ActivityPartition", partition, attributes)
    add_partitions(file, node, "subpartition", below[partition], below, lanes)
  end
end

---@param file uml.File
---@param node uml.Node
---@param activity weft.Object
return function(file, node, activity)
  for _, edge in ipairs(activity.edges) do
    local ends = { source = file:refer(edge.source), target = file:refer(edge.target) }
    local written = file:element(node, "edge", edge.objectFlow and "ObjectFlow" or "ControlFlow", edge, ends)
    file:expression(written, "guard", edge.guard)
    file:keep(edge, "minimum", "maximum", "interrupting")
    file:keep_if_ambiguous(edge, "guard")
  end
  local lanes, below = {}, {}
  for _, partition in ipairs(activity.partitions) do
    lanes[partition] = {}
    tables.append(below, partition.parent or activity, partition)
  end
  add_nodes(file, node, activity, lanes)
  node.attributes.partition = file:refer(below[activity])
  add_partitions(file, node, "group", below[activity], below, lanes)
end
