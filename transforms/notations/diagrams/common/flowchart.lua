-- Boxes and arrows as an activity. In such drawings, arrows that meet are a merge and arrows that part are a choice,
-- where UML would read a join and a fork; the nodes that say so are added here.
local labels = require("transforms.notations.diagrams.common.labels")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local flowchart = {}

---@class common.FlowchartBox
---@field shape "action"|"call"|"decision"|"bar"|"start"|"stop"|"terminal"|"point"
---@field label string?
---@field id string?
---@field where weft.Position
---@field partition weft.Object?
---@field stereotypes common.Stereotype[]?
---@field notes common.Note[]?

---@class common.Arrow
---@field from common.FlowchartBox
---@field to common.FlowchartBox
---@field label string?
---@field where weft.Position
---@field notes common.Note[]?

local STARTS = strings.set("start begin")
local STOPS = strings.set("end stop finish")

-- A terminal, or a box that only says "Start" or "End", is no step where the flow does start or end.
local function shape_of(box, ins, outs)
  local word = (box.label or ""):lower()
  if (box.shape == "terminal" or box.shape == "action") and not box.notes then
    if ins == 0 and outs > 0 and (STARTS[word] or word == "") then
      return "start"
    elseif outs == 0 and ins > 0 and (STOPS[word] or word == "") then
      return "stop"
    end
  end
  local is_dead_end = box.shape == "decision" and outs == 0
  return (box.shape == "terminal" or is_dead_end) and "action" or box.shape
end

local function main_node(builder, box, shape, ins, outs)
  if shape == "action" or shape == "call" then
    local action = builder:node("Action", shape == "call" and "call" or nil, box.where, box.label)
    action.targetName = shape == "call" and action.name or nil
    return action
  elseif shape == "decision" then
    return builder:control("decision", box.where, box.label)
  elseif shape == "stop" then
    return builder:control("final", box.where)
  end
  local is_join = shape == "bar" and (ins > 1 or outs < 2)
  return builder:control(is_join and "join" or "merge", box.where)
end

-- The nodes by which a box is entered and left.
local function nodes_of(builder, box, shape, ins, outs)
  builder.partition = box.partition
  local node = main_node(builder, box, shape, ins, outs)
  local first, last = node, node
  node.id = box.id
  builder.document:stereotype(node, box.stereotypes, box.where)
  builder.document:add_notes(node, box.notes)
  if ins > 1 and (shape == "action" or shape == "call" or shape == "decision") then
    first = builder:control("merge", box.where)
    builder:connect({ source = first }, node)
  end
  if outs > 1 and shape ~= "decision" or outs == 0 and shape ~= "stop" then
    local parting = shape == "bar" and "fork" or "decision"
    last = builder:control(outs == 0 and "flowFinal" or parting, box.where)
    builder:connect({ source = node }, last)
  end
  return first, last
end

-- The boxes marked as starts. Without any: those that no arrow enters, and the first box of each cycle that is left.
local function entries_of(boxes, arrows, ins, shapes)
  local entries = weft.list(boxes):select(function(box)
    return shapes[box] == "start"
  end)
  if #entries > 0 then
    return entries
  end
  local reached, leaving = {}, weft.list(arrows):groupBy("from")
  for _, sources_only in ipairs({ true, false }) do
    for _, box in ipairs(boxes) do
      if not reached[box] and (ins[box] == 0 or not sources_only and leaving[box]) then
        local queue = { box }
        entries[#entries + 1], reached[box] = box, true
        for _, from in ipairs(queue) do
          for _, arrow in ipairs(leaving[from] or {}) do
            queue[#queue + 1], reached[arrow.to] = not reached[arrow.to] and arrow.to or nil, true
          end
        end
      end
    end
  end
  return entries
end

local function chooses(box, outs)
  return box.shape == "decision" or outs[box] > 1 and box.shape ~= "bar"
end

local function expects(note)
  return labels.states_expectation(note.text)
end

-- What is expected at a box that is no step is expected of each branch that leads straight to it.
local function move_expectations(arrows, outs)
  local moved = {}
  for _, arrow in ipairs(arrows) do
    local box = arrow.to
    local is_end = outs[box] == 0 and box.shape ~= "call" and STOPS[(box.label or ""):lower()]
    local expected = weft.list(box.notes):select(expects)
    if #expected > 0 and (is_end or box.shape == "stop" or box.shape == "point") then
      local holder = (chooses(arrow.from, outs) or arrow.from.shape ~= "action") and arrow or arrow.from
      holder.notes, moved[box] = weft.list(holder.notes):union(expected), true
    end
  end
  for box in pairs(moved) do
    local others = weft.list(box.notes):reject(expects)
    box.notes = others[1] and others
  end
end

---@param builder common.Activity
---@param boxes common.FlowchartBox[]
---@param arrows common.Arrow[]
---@return weft.Object activity
function flowchart.build(builder, boxes, arrows)
  local ins, outs, shapes, firsts, lasts = {}, {}, {}, {}, {}
  for _, box in ipairs(boxes) do
    ins[box], outs[box] = 0, 0
  end
  for _, arrow in ipairs(arrows) do
    ins[arrow.to], outs[arrow.from] = ins[arrow.to] + 1, outs[arrow.from] + 1
  end
  move_expectations(arrows, outs)
  for _, box in ipairs(boxes) do
    shapes[box] = shape_of(box, ins[box], outs[box])
  end
  local entries = entries_of(boxes, arrows, ins, shapes)
  for _, box in ipairs(entries) do
    ins[box] = ins[box] + 1
  end
  for _, box in ipairs(boxes) do
    firsts[box], lasts[box] = nodes_of(builder, box, shapes[box], ins[box], outs[box])
  end
  for _, arrow in ipairs(arrows) do
    ---@type table<string, any>
    local pending = { source = lasts[arrow.from], where = arrow.where, notes = arrow.notes }
    pending[chooses(arrow.from, outs) and "guard" or "name"] = text.present(arrow.label)
    builder:connect(pending, firsts[arrow.to])
  end
  for index, box in ipairs(entries) do
    entries[index] = firsts[box]
  end
  builder:start_at(entries)
  return builder.diagram
end

return flowchart
