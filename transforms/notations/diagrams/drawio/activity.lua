-- Builds the activity of a figure.
local Activity = require("transforms.notations.diagrams.common.activity")
local Figure = require("transforms.notations.diagrams.drawio.figure")
local flowchart = require("transforms.notations.diagrams.common.flowchart")
local links = require("transforms.notations.diagrams.drawio.links")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local activity = {}

-- A point that nothing leaves ends its flow alone.
-- stylua: ignore
local SHAPES = {
  start = "start", stop = "stop", decision = "decision", bar = "bar", call = "call", point = "point", cross = "point",
  destroy = "point",
}

---@param figure drawio.Figure
---@return drawio.Cell[] steps what a note can be about
function activity.steps(figure)
  return figure.nodes:select(function(node)
    return not node.is_composite and (not SHAPES[node.form] or node.form == "call" or node.form == "stop")
  end)
end

local function partition_of(builder, lane)
  if lane then
    local is_new = not builder.partitions[lane.id]
    return builder:partition_named(lane.id, lane.where, is_new and text.join_lines(lane.label) or nil)
  end
end

local function box_of(builder, node, leaving)
  local label = text.join_lines(node.body and node.label .. "\n" .. node.body or node.label)
  local shape = SHAPES[node.form] or "action"
  local is_step = shape == "action" or shape == "call" or shape == "decision" and not leaving
  if is_step and label == "" then
    shape = "point"
  end
  local partition = partition_of(builder, node.lane)
  return { shape = shape, label = label, id = node.id, where = node.where, notes = node.notes, partition = partition }
end

-- An arrow to a shape with steps in it leads to the first of those, and one from it comes from the last.
local function open_holders(figure, boxes, arrows, ins, outs)
  for _, node in ipairs(figure.nodes) do
    local outer = node.outer
    if outer and not outer.exit then
      outer.box.shape, outer.exit = "point", { shape = "point", where = outer.where }
      boxes:add(outer.exit)
    end
  end
  for _, node in ipairs(figure.nodes) do
    local outer = node.outer
    if outer and ins[outer] and not ins[node] then
      arrows:add({ from = outer.box, to = node.box, where = outer.where })
      node.box.shape, outer.is_entered = node.box.shape == "start" and "point" or node.box.shape, true
    end
    if outer and outs[outer] and not outs[node] then
      arrows:add({ from = node.exit or node.box, to = outer.exit, where = outer.where })
      node.box.shape, outer.is_left = node.box.shape == "stop" and "point" or node.box.shape, true
    end
  end
  for _, node in ipairs(figure.nodes) do
    if node.exit and not (node.is_entered and node.is_left) then
      local is_step = not node.is_entered and node.box.label ~= ""
      node.box.shape = is_step and "action" or "point"
      arrows:add({ from = node.box, to = node.exit, where = node.where })
    end
  end
end

-- Which of two blank arrows is "yes" cannot be told from a drawing.
local function number_cases(node, leaving)
  if node.form == "decision" and node.label ~= "" and #leaving == 2 and leaving[1].label .. leaving[2].label == "" then
    local message = "the arrows that leave %s have no labels"
    weft.report("drawio/unlabelled-branches", node.where, message, Figure.describe("decision", node))
    leaving[1].label, leaving[2].label = "branch 1", "branch 2"
  end
end

-- What a flowchart cannot say: signals, and that flows which a bar forked wait for each other where they meet.
local function refine(diagram, kinds)
  local forks = diagram.nodes:exists(function(node)
    return node:isKindOf("ControlNode") and node.kind == "fork"
  end)
  for _, node in ipairs(diagram.nodes) do
    if node:isKindOf("Action") then
      node.kind = kinds[node.id] or node:eIsSet("kind") and node.kind or nil
    elseif forks and node.kind == "merge" and not node.id and #node.outgoing == 1 then
      node.kind = node.outgoing[1].target:isKindOf("Action") and "join" or "merge"
    end
  end
  return diagram
end

---@param document common.Document
---@param figure drawio.Figure
---@return weft.Object
function activity.build(document, figure)
  local builder, boxes, arrows = Activity.new(document, figure.where), weft.list(), weft.list()
  local ins, outs = links.count(figure.links)
  local kinds = {}
  for _, node in ipairs(figure.nodes) do
    node.box = box_of(builder, node, outs[node])
    kinds[node.id] = (node.form == "send" or node.form == "accept") and node.form or nil
    boxes:add(node.box)
    number_cases(node, outs[node] or {})
  end
  open_holders(figure, boxes, arrows, ins, outs)
  local function add(from, to, link)
    arrows:add({ from = from, to = to, label = link.label, where = link.line.where, notes = link.line.notes })
  end
  for _, link in ipairs(figure.links) do
    local from, to = link.from, link.to
    if from and to then
      add(from.exit or from.box, to.box, link)
      if link.line.is_two_way then
        add(to.exit or to.box, from.box, link)
      end
    elseif from then
      figure:omit("arrow", link.line, "leads to no shape")
      boxes:add({ shape = "point", where = link.line.where })
      add(from.exit or from.box, boxes:last(), link)
    elseif figure.has_start then
      figure:omit("arrow", link.line, "comes from no shape")
    else
      boxes:add({ shape = "start", where = link.line.where })
      add(boxes:last(), to.box, link)
    end
  end
  return refine(flowchart.build(builder, boxes, arrows), kinds)
end

return activity
