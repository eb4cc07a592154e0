-- Small operations on flow machines (metamodels/flow.ecore). A flow machine is a graph of points and moves, and a move
-- is labelled with a step, a branch or nothing.
local graph = require("transforms.lib.graph")
local weft = require("weft")

local flows = {}

local MAXIMUM_POINTS = 300000

---@class flow.Arc a move, read into a table
---@field move weft.Object
---@field target weft.Object
---@field step weft.Object? its label, if it is a step
---@field branch weft.Object? its label, if it is a branch
---@field repeated boolean
---@field [string] any what a reader notes about it

---The arcs that leave each point that the start reaches, and those points in the order of graph.order.
---@param flow weft.Object
---@return table<weft.Object, flow.Arc[]> arcs
---@return weft.Object[] points
---@return table<weft.Object, integer> index
function flows.read(flow)
  local arcs = {}
  local points, index = graph.order(flow.start, function(point)
    local leaving, targets = {}, {}
    for _, move in ipairs(point.moves) do
      local label, target = move.label, move.target
      local step = label and label:isKindOf("flow.Step") and label or nil
      local branch = not step and label or nil
      leaving[#leaving + 1] = { move = move, target = target, step = step, branch = branch, repeated = move.repeated }
      targets[#leaving] = target
    end
    arcs[point] = leaving
    return targets
  end)
  return arcs, points, index
end

---How many ways lead into each point; the start has one from outside.
---@param arcs table<weft.Object, flow.Arc[]>
---@param start weft.Object
---@return table<weft.Object, integer>
function flows.count_incoming(arcs, start)
  local counts = { [start] = 1 }
  for _, leaving in pairs(arcs) do
    for _, arc in ipairs(leaving) do
      counts[arc.target] = (counts[arc.target] or 0) + 1
    end
  end
  return counts
end

---All the arcs, point by point.
---@param arcs table<weft.Object, flow.Arc[]>
---@param points weft.Object[]
---@return weft.List
function flows.all_arcs(arcs, points)
  local all = weft.list()
  for _, point in ipairs(points) do
    table.move(arcs[point], 1, #arcs[point], #all + 1, all)
  end
  return all
end

---@param flow weft.Object
---@param points number that it has, or would have
function flows.check_size(flow, points)
  if points > MAXIMUM_POINTS then
    local format = "with its loops, calls and guards unfolded, it has more than %d states"
    weft.raise("limit/diagram", flow, format, MAXIMUM_POINTS)
  end
end

---Adds a point; the first is the start.
---@param flow weft.Object
---@param like? {name: string?, final: boolean?}
---@return weft.Object
function flows.point(flow, like)
  local point = flow:eResource():create("flow.Point", like and { name = like.name, final = like.final or nil })
  local points = flow.points
  flows.check_size(flow, #points + 1)
  points:add(point)
  flow.start = flow.start or point
  return point
end

---@param from weft.Object
---@param label weft.Object?
---@param target weft.Object
---@param repeated boolean?
function flows.move(from, label, target, repeated)
  from.moves:add(from:eResource():create("flow.Move", { label = label, target = target, repeated = repeated or nil }))
end

---Records on a label where it is drawn.
---@param label weft.Object
---@param element weft.Object drawn, or derived from one that is
function flows.locate(label, element)
  local drawn = element.origin or element
  local position = weft.position(drawn)
  label.origin, label.element = drawn, drawn.id
  if position then
    label.file, label.line = position.file, position.line
  end
end

---Records something drawn that no test can have.
---@param flow weft.Object
---@param element weft.Object
---@param text string
---@param reason string
function flows.leave_out(flow, element, text, reason)
  local part = flow:eResource():create("flow.Part", { text = text, reason = reason, leftOut = true })
  flows.locate(part, element)
  flow.labels:add(part)
end

---The place of a label, for a diagnostic.
---@param label weft.Object
---@return any
function flows.place(label)
  return label.origin or label.file and { file = label.file, line = label.line, column = 1 }
end

return flows
