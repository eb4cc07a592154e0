-- What a shape is, going by its style alone.
local geometry = require("transforms.notations.diagrams.common.geometry")
local tables = require("weft.tables")

---@alias drawio.Form
---| "box" a rectangle, or another outline that flowcharts put a step in
---| "round" an ellipse
---| "picture" an icon, or any shape that has no row here
---| "structure" a class, table, component or the like
---| string any other form in FORM_OF

-- Names are in lower case, and without "mxgraph.".
local FORM_OF = tables.by_word({
  box = [[
    rect rectangle label ext parallelogram trapezoid hexagon step document card tape manualinput delay display
    internalstorage looplimit offpageconnector basic.rect bpmn.task bpmn.task2 uml25.action uml25.actionparams
    sysml.iscontrol sysml.objflowl sysml.objflowr sysml.isstream partialrectangle
  ]],
  round = [[
    ellipse doubleellipse flowchart.on-page_reference flowchart.start_2 flowchart.or flowchart.summing_function
    orellipse lineellipse
  ]],
  terminal = "flowchart.terminator flowchart.start_1 terminator",
  start = "startstate",
  stop = "endstate sysml.actfinal",
  cross = "sysml.flowfinal sumellipse",
  destroy = "umldestroy sysml.x",
  decision = "rhombus diamond flowchart.decision",
  call = "process process2 flowchart.predefined_process sysml.callbehact uml25.behavioraction",
  send = "sysml.sendsigact infographic.ribbonsimple",
  accept = "sysml.accevent sysml.timeevent",
  state = "umlstate sysml.simplestate sysml.compstate sysml.submstate sysml.statemachine sysml.region",
  store = [[
    cylinder cylinder2 cylinder3 datastore datastorage flowchart.database flowchart.stored_data flowchart.direct_data
    bpmn.data bpmn.data2
  ]],
  point = "waypoint",
  lane = "swimlane pool table tablerow sysml.actpart",
  frame = "umlframe sysml.package sysml.package2",
  lifeline = "umllifeline",
  actor = "umlactor actor",
  note = "note note2 callout flowchart.annotation_1 flowchart.annotation_2 curlybracket",
  text = "text edgelabel",
  group = "group",
  rule = "line",
  arrow = "singlearrow arrows2.arrow",
  structure = "component module cube folder umlentity umlcontrol umlboundary lollipop providedrequiredinterface",
})

local forms = {}

---Whether a cell is filled with black or nearly so.
---@param cell drawio.Cell
---@return boolean
function forms.is_dark(cell)
  local fill = (cell.style.fillColor or ""):lower():gsub("^light%-dark%(", "")
  return fill == "strokecolor" or fill == "black" or fill:find("^#[0-5]%x[0-5]%x[0-6]%x") ~= nil or fill == "#000"
end

local function bpmn_form(shape, style)
  if shape:find("gateway") or style.background == "gateway" then
    local is_parallel = style.gwType == "parallel" or style.symbol == "parallelGw" or shape:find("_and")
    return is_parallel and "bar" or "decision"
  elseif style.outline == "end" or shape:find("_end$") or shape == "bpmn.terminate" then
    return "stop"
  end
  return (style.outline == "standard" or shape:find("_start$")) and "start" or "round"
end

-- A pool stacks its lanes, and a state with round corners its text, as a class does its members.
local function stack_form(cell)
  local first = cell.children[1]
  local member = first and (first.attributes.value or ""):gsub("<[^<>]*>", "") or ""
  local is_state = cell.style.rounded == "1" and not member:find("^%s*[-+#~]") and not member:find("%w: ")
  local is_pool = first and first.shape == "swimlane"
  return (is_state or is_pool) and "lane" or "structure"
end

local function is_bar(cell, width, height)
  if math.max(width, height) < 40 then
    return false
  end
  local thickness = math.min(width, height)
  return thickness <= 20 and forms.is_dark(cell) or thickness <= 12 and cell.label == ""
end

---@param cell drawio.Cell
---@return drawio.Form
function forms.of(cell)
  local style, shape = cell.style, cell.shape
  local form = FORM_OF[shape] or shape:find("^flowchart%.") and "box" or "picture"
  local width, height = geometry.size(cell)
  local is_unseen = style.strokeColor == "none" and style.fillColor == "none" or style.opacity == "0"
  if form == "picture" and shape:find("^bpmn%.") then
    return bpmn_form(shape, style)
  elseif form == "lane" and style.childLayout == "stackLayout" and style.horizontalStack == "0" then
    return stack_form(cell)
  elseif form == "text" and style.strokeColor and style.strokeColor ~= "none" and style.named ~= "edgeLabel" then
    return "box"
  elseif form == "rule" and style.dashed ~= "1" and (tonumber(style.strokeWidth) or 1) > 2 then
    return "bar"
  elseif form == "box" and (is_unseen or width + height == 0) then
    return cell.label == "" and "group" or "text"
  elseif form == "box" and is_bar(cell, width, height) then
    return "bar"
  end
  return form == "box" and style.image and "picture" or form
end

return forms
