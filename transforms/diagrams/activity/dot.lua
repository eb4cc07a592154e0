-- Activities as Graphviz graphs, one graph each.
local annotations = require("transforms.models.behaviour.annotations")
local strings = require("weft.strings")
local weft = require("weft")

local dot = {}

local BAR = ", style=filled, fillcolor=black, width=0.9, height=0.05, fixedsize=true"
local DIAMOND = ", shape=diamond, style=solid, width=0.25, height=0.25"
local SHAPES = {
  initial = ", shape=circle, style=filled, fillcolor=black, width=0.2",
  final = ", shape=doublecircle, style=filled, fillcolor=black, width=0.15",
  flowFinal = ", shape=Mcircle, style=solid, width=0.2",
  decision = DIAMOND,
  merge = DIAMOND,
  fork = BAR,
  join = BAR,
}

local function shape(node)
  return node:isKindOf("behaviour.ControlNode") and SHAPES[node.kind]
    or node:isKindOf("behaviour.Action") and ""
    or ", style=solid"
end

local function stereotypes(element)
  return element.stereotypes:collect(function(stereotype)
    return ("«%s»%s"):format(stereotype.name, stereotype.argument and " " .. stereotype.argument or "")
  end)
end

local function node_label(node)
  if node:isKindOf("behaviour.ControlNode") then
    return node.kind == "decision" and node.name or ""
  end
  local partition = annotations.participant(node.partition)
  return weft
    .list({ partition and ("(%s)"):format(partition) })
    :union(stereotypes(node))
    :including(node.name or "")
    :join("\n")
end

local function edge_label(edge)
  local words, guard = stereotypes(edge), strings.squeeze(edge.guard)
  words[#words + 1] = guard and ("[%s]"):format(guard)
  words[#words + 1] = edge.minimum and ("%d..%s"):format(edge.minimum, (edge.maximum or -1) < 0 and "*" or edge.maximum)
  return words:join(" ")
end

---@param activities weft.Object[]
---@return string
function dot.render(activities)
  local variables = { activities = activities, shape = shape, node_label = node_label, edge_label = edge_label }
  return weft.render("templates/diagrams/activity.dot.tpl", variables)
end

return dot
