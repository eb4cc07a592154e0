-- StarUML's `.mdj` projects: JSON objects with `_type` and `_id`. An operand does not list its messages and the list of
-- messages is not in order, so both come from the geometry of the views.
local json = require("weft.json")
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tables = require("weft.tables")
local weft = require("weft")

-- Types, less their prefix `UML`.
local FORMS = sketch.uml2_forms({
  action = "Action",
  object = "ActivityEdgeConnector",
  link = "ActivityInterrupt",
  class = "Subsystem",
})
local KINDS = tables.by_word({
  interaction = "SequenceDiagram CommunicationDiagram TimingDiagram",
  activity = "ActivityDiagram InteractionOverviewDiagram",
  machine = "StatechartDiagram",
})
local ACTIONS = tables.by_word({ send = "sendSignal", accept = "acceptSignal acceptEvent timeEvent" })

local function text(value)
  return type(value) == "string" and value or nil
end

-- The objects in a field that holds an array; anything else that a damaged file has there is passed over.
local function objects(value)
  local found = {}
  for _, item in ipairs(type(value) == "table" and value ~= json.null and value or {}) do
    found[#found + 1] = type(item) == "table" and item ~= json.null and item or nil
  end
  return found
end

local function type_of(object)
  return ((text(object._type) or ""):gsub("^UML", ""))
end

local function names(list, field)
  return weft.list(objects(list)):collect(function(object)
    return plain.line(object[field]) or plain.chosen(plain.line(object.name))
  end)
end

local function joined_names(list)
  return plain.line(table.concat(names(list, "name"), "; "))
end

---@class uml.StarReader
---@field sketch uml.Sketch
---@field where fun(object: table): weft.Position
local Reader = {}
Reader.__index = Reader

function Reader:get(reference)
  return type(reference) == "table" and self.sketch:get(reference["$ref"]) or nil
end

local read = {}

function read:interaction(element, object)
  element.preconditions = names(object.preconditions, "specification")
  element.postconditions = names(object.postconditions, "specification")
end
read.activity, read.machine = read.interaction, read.interaction

function read:lifeline(element, object)
  element.role = self:get(object.represent)
end

function read:message(element, object)
  element.sender, element.receiver = self:get(object.source), self:get(object.target)
  element.sort, element.signature = text(object.messageSort), self:get(object.signature)
  element.arguments, element.guard = plain.line(object.arguments), text(object.guard)
end

function read:fragment(element, object)
  element.operator = text(object.interactionOperator)
end

function read:operand(element, object)
  element.guard = text(object.guard)
end

function read:reference(element, object)
  element.callee = self:get(object.refersTo)
end

function read:action(element, object)
  element.form, element.callee = ACTIONS[text(object.kind) or ""] or "action", self:get(object.subactivity)
  element.body, element.subject = plain.line(object.body), self:get(object.target)
  for _, condition in ipairs(names(object.localPostconditions, "specification")) do
    self.sketch:note("expect: " .. condition, element.where, { element })
  end
end

function read:link(element, object)
  local type = type_of(object)
  element.source, element.target = self:get(object.source), self:get(object.target)
  element.guard, element.effect = text(object.guard), joined_names(object.effects)
  element.object_flow, element.transition_kind = type == "ObjectFlow", text(object.kind)
  element.interrupting = type == "ExceptionHandler" or type == "ActivityInterrupt"
  element.uncounted = element.interrupting or nil
  element.triggers = {}
  for index, event in ipairs(objects(object.triggers)) do
    local label = plain.chosen(plain.line(event.name)) or plain.line(event.expression) or plain.line(event.name)
    local subject = self:get(event.targetSignal) or self:get(event.targetOperation)
    element.triggers[index] = subject or { label = label, typed = true }
  end
end

function read:dependency(element, object)
  element.source, element.target = self:get(object.source), self:get(object.target)
end
read.generalization = read.dependency

function read:association(element, object)
  local ends = objects({ object.end1, object.end2 })
  element.source, element.target = self:get((ends[1] or {}).reference), self:get((ends[2] or {}).reference)
end

function read:state(element, object)
  element.entry, element.exit = joined_names(object.entryActivities), joined_names(object.exitActivities)
  element.activity, element.callee = joined_names(object.doActivities), self:get(object.submachine)
end

function read:entryPoint(element, object)
  local entry, exit = self:get(objects(object.entry)[1]), self:get(objects(object.exit)[1])
  element.point = entry or exit
  element.form = exit and not entry and "exitPoint" or "entryPoint"
end

function read:class(element, object)
  element.abstract = object.isAbstract == true or type_of(element.form == "class" and object or {}) == "Interface"
  element.actor = type_of(object) == "Actor"
end
read.operation = read.class

function read:other(element, object)
  local type = type_of(object)
  element.type, element.type_name = self:get(object.type), plain.line(object.type)
  if type == "Continuation" then
    self.sketch:continuation(element)
  elseif type == "StateInvariant" then
    sketch.skip_invariant(element, plain.line(object.invariant))
  end
end

-- A note is a view with no model; its links lead to the views of what it is about.
function Reader:attach_notes(drawing, views)
  local by_id, notes = {}, {}
  for _, view in ipairs(views) do
    by_id[view._id or ""] = view
    if type_of(view) == "NoteView" then
      notes[view] = self.sketch:note(view.text, self.where(view), {}, drawing)
    end
  end
  for _, link in ipairs(views) do
    if type_of(link) == "NoteLinkView" then
      local head, tail = by_id[(self:get(link.head) or {}).id], by_id[(self:get(link.tail) or {}).id]
      local note, about = notes[head] or notes[tail], notes[head] and tail or head
      if note and about then
        note.annotated[#note.annotated + 1] = self:get(about.model)
      end
    end
  end
end

function Reader:diagram(object, owner)
  local type, views = type_of(object), objects(object.ownedViews)
  local drawing = KINDS[type] and self.sketch:draw(object._id, KINDS[type], object.name, self.where(object), owner)
  local shown = {}
  -- Sub-views join the list while it is walked.
  for _, view in ipairs(views) do
    local element, parts = self:get(view.model), objects(view.subViews)
    table.move(parts, 1, #parts, #views + 1, views)
    if drawing and element and not shown[element] then
      shown[element] = true
      if type == "CommunicationDiagram" then
        sketch.show(drawing, element)
      elseif type == "TimingDiagram" then
        local time = (text(view.points) or ""):match("^[^:]*")
        sketch.show(drawing, element, time, time, time, time)
      elseif text(view.points) then
        sketch.show_line(drawing, element, view.points)
      else
        sketch.show_box(drawing, element, view.left or 0, view.top or 0, view.width, view.height)
      end
    end
  end
  self:attach_notes(drawing or nil, views)
end

function Reader:define(object, owner)
  local type = type_of(object)
  if type:find("Diagram$") then
    return self:diagram(object, owner)
  end
  local pseudostate = type == "Pseudostate" and sketch.pseudostate_form(text(object.kind))
  local form = pseudostate or FORMS[type] or "other"
  local element = self.sketch:define(object._id, form, object.name, self.where(object), owner)
  sketch.apply(element, object.stereotype)
  element.profiled = self:get(object.stereotype)
  for _, tag in ipairs(objects(object.tags)) do
    local value = tag.value
    if tag.kind == "boolean" then
      value = tostring(tag.checked == true)
    elseif tag.kind == "number" then
      value = tostring(tag.number or 0)
    end
    sketch.tag(element, tag.name, value)
  end
  self.sketch:document(element, object.documentation)
  if read[form] then
    read[form](self, element, object)
  end
  for field, value in pairs(object) do
    for _, child in ipairs(field ~= "tags" and objects(value) or {}) do
      if child._type then
        self:define(child, element)
      end
    end
  end
end

-- What needs elements that may be defined later in the file.
local function resolve(source)
  for _, element in ipairs(source.elements) do
    sketch.apply(element, element.profiled and element.profiled.name)
    local role = element.role
    if role then
      element.type, element.type_name, element.parts = role.type, role.type_name, { role }
    end
    local subject = element.subject
    if subject and (subject.form == "reference" or subject.form == "interaction") then
      -- A frame of an interaction overview. The ref behind it is on no drawing of its own.
      element.name, element.callee = subject.name, subject.form == "interaction" and subject or subject.callee
      subject.form = subject.form == "reference" and "other" or subject.form
    end
  end
end

---@type uml.Dialect
return function(content, path)
  local root, source = json.decode(content, path), sketch.new(path)
  local offsets, locate = {}, weft.locator(path, content)
  source.objects = 0
  for offset, id in content:gmatch('()"_id"%s*:%s*"([^"]*)"') do
    offsets[id], source.objects = offset, source.objects + 1
  end
  local function where(object)
    return locate(offsets[object._id or ""] or 1)
  end
  setmetatable({ sketch = source, where = where }, Reader):define(root)
  resolve(source)
  source.name = plain.line(root.name)
  return source
end
