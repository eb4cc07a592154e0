-- Builds an activity from nodes and edges, for the text notations and draw.io.
local labels = require("transforms.notations.diagrams.common.labels")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

---An edge that has its source and waits for a target.
---@class common.PendingEdge
---@field source weft.Object
---@field guard string? as written, with any stereotypes
---@field name string?
---@field where weft.Position?
---@field edge weft.Object? once it has its target
---@field notes common.Note[]?

---@class common.Activity
---@field document common.Document
---@field diagram weft.Object
---@field partition weft.Object? that of the nodes to come
---@field partitions table<string, weft.Object>
local Activity = {}
Activity.__index = Activity

---@param document common.Document
---@param where weft.Position
---@return common.Activity
function Activity.new(document, where)
  local diagram = document:create("Activity", {}, where)
  return setmetatable({ document = document, diagram = diagram, partitions = {} }, Activity)
end

---The partition that the text calls `id`, made at its first mention.
---@param id string
---@param where weft.Position
---@param label string?
---@param parent weft.Object?
---@return weft.Object
function Activity:partition_named(id, where, label, parent)
  local partition = self.partitions[id]
  if not partition then
    partition = self.document:create("Partition", { parent = parent }, where)
    self.partitions[id], label = partition, label or id
    self.diagram.partitions:add(partition)
  end
  if label then
    local name, stereotypes = labels.split(label)
    partition.name = name
    self.document:stereotype(partition, stereotypes, where)
  end
  return partition
end

---@param class "Action"|"ControlNode"|"ObjectNode"
---@param kind string?
---@param where weft.Position
---@param label string?
---@return weft.Object
function Activity:node(class, kind, where, label)
  local name, stereotypes = labels.split(label or "")
  local features = { name = text.present(name), kind = kind, partition = self.partition }
  local node = self.document:create(class, features, where, stereotypes)
  self.diagram.nodes:add(node)
  return node
end

---@param kind string
---@param where weft.Position
---@param label string?
---@return weft.Object
function Activity:control(kind, where, label)
  return self:node("ControlNode", kind, where, label)
end

---@param pending common.PendingEdge? nil where the flow has ended, so that nothing is connected
---@param target weft.Object
function Activity:connect(pending, target)
  if not pending then
    return
  end
  local where = pending.where or assert(weft.position(target))
  local edge = self.document:create("Edge", { source = pending.source, target = target, name = pending.name }, where)
  if pending.guard then
    local parts = labels.edge(pending.guard)
    edge.guard, edge.minimum, edge.maximum = parts.guard, parts.minimum, parts.maximum
    self.document:stereotype(edge, parts.stereotypes, where)
    self.document:add_tags(edge, parts.tags, where)
  end
  self.diagram.edges:add(edge)
  pending.edge = edge
  self.document:add_notes(edge, pending.notes)
end

---Puts a note on an edge, whether or not that has its target yet.
---@param pending common.PendingEdge
---@param note string
---@param where weft.Position
function Activity:note(pending, note, where)
  if pending.edge then
    self.document:note(pending.edge, note, where)
  else
    tables.append(pending, "notes", { text = note, where = where })
  end
end

-- A merge that one flow enters only marked a place, such as `start` or a label.
function Activity:remove_idle_merges()
  local idle = {}
  for _, node in ipairs(self.diagram.nodes) do
    local after = #node.incoming == 1 and #node.outgoing == 1 and node.outgoing[1]
    if after and after.target ~= node and node:isKindOf("ControlNode") and node.kind == "merge" then
      local said = #node.notes + #node.stereotypes + #after.notes + #after.stereotypes + #after.tags
      if said == 0 and not (after.guard or after.name or after.minimum) then
        node.incoming[1].target, after.target = after.target, nil
        idle[after], idle[node] = true, true
      end
    end
  end
  local function is_idle(element)
    return idle[element] == true
  end
  -- Taking them out of the long lists in one go keeps this linear.
  self.diagram.nodes, self.diagram.edges = self.diagram.nodes:reject(is_idle), self.diagram.edges:reject(is_idle)
  for element in pairs(idle) do
    weft.delete(element)
  end
end

---Gives the activity its one initial node. Flows that start apart are alternatives, each with tests of its own.
---@param entries weft.Object[] the first node of each
function Activity:start_at(entries)
  if #entries == 0 then
    return
  end
  self.partition = nil
  local where = assert(weft.position(entries[1]))
  local source = self:control("initial", where)
  if #entries > 1 then
    local decision = self:control("decision", where)
    self:connect({ source = source }, decision)
    source = decision
  end
  for _, entry in ipairs(entries) do
    self:connect({ source = source }, entry)
  end
  self:remove_idle_merges()
end

return Activity
