-- What a dialect finds in a file, before it is sorted into diagrams.
--
-- A sketch is a flat set of elements keyed by id. Asking for an id makes its element, so a dialect reads a file in one
-- pass, whatever refers forwards; an element that is never defined keeps no `form`. Tools disagree on what contains
-- what, so `owner` is only what the file says, and a drawing, where the file has one, overrules it.
local geometry = require("transforms.notations.diagrams.common.geometry")
local labels = require("transforms.notations.diagrams.common.labels")
local omissions = require("transforms.models.behaviour.omissions")
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local strings = require("weft.strings")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local tree = require("transforms.notations.diagrams.common.tree")

---@class uml.Element
---@field id string
---@field form string? what it is: a key of `sketch.FAMILIES`, or "other"
---@field name string?
---@field where weft.Position?
---@field owner uml.Element?
---@field stereotypes {name: string, argument: string?, tags: uml.Tag[]?}[]
---@field tags uml.Tag[]
---@field notes uml.Element[]
---@field parts uml.Element[] elements whose stereotypes, tags and notes count as its own
---@field [string] any what the form needs; each assembler lists its fields

---@alias uml.Tag {name: string, values: string[]}

---@class uml.Drawing: uml.Element
---@field kind "interaction"|"activity"|"machine"
---@field owner uml.Element? the behaviour, use case or node that it details
---@field shown uml.Element[]
---@field boxes table<uml.Element, common.Box>

---@class uml.Sketch
---@field path string
---@field name string?
---@field objects integer? how many objects the file holds
---@field elements uml.Element[] the defined ones, in file order
---@field drawings uml.Drawing[]
---@field continuations table<string, boolean> by name
---@field omissions { element: uml.Element, text: string }[]
---@field by_id table<string, uml.Element>
local Sketch = {}
Sketch.__index = Sketch

local sketch = {}

---The kind of diagram that each form lives in; "graph" is an activity or a state machine.
sketch.FAMILIES = tables.by_word({
  behaviour = "interaction activity machine",
  interaction = "lifeline message fragment operand reference",
  activity = "action call send accept object pin structured flowFinal merge partition",
  machine = "region junction shallowHistory deepHistory entryPoint exitPoint terminate",
  graph = "link state initial final decision fork join",
  model = "class operation generalization useCase association dependency variability note",
})

---The form of each of a tool's types, given those that are not just UML 2's usual ones.
---@param own table<string, string> the types of each form
---@return table<string, string>
function sketch.uml2_forms(own)
  local usual = tables.by_word({
    interaction = "Interaction",
    activity = "Activity",
    machine = "StateMachine",
    lifeline = "Lifeline",
    message = "Message",
    fragment = "CombinedFragment",
    operand = "InteractionOperand",
    reference = "InteractionUse",
    object = "ObjectNode CentralBufferNode DataStoreNode ActivityParameterNode ExpansionNode",
    pin = "InputPin OutputPin",
    structured = "StructuredActivityNode ExpansionRegion",
    initial = "InitialNode",
    final = "ActivityFinalNode FinalState",
    flowFinal = "FlowFinalNode",
    decision = "DecisionNode",
    merge = "MergeNode",
    fork = "ForkNode",
    join = "JoinNode",
    partition = "ActivityPartition",
    link = "ControlFlow ObjectFlow Transition ExceptionHandler",
    region = "Region",
    state = "State",
    entryPoint = "ConnectionPointReference",
    class = "Class Interface Component Actor Node",
    operation = "Operation",
    generalization = "Generalization InterfaceRealization Realization",
    association = "Association",
    dependency = "Dependency",
    useCase = "UseCase",
  })
  return tables.by_word(own, usual)
end

---The forms that are kinds of pseudostate in UML, under the same name.
sketch.PSEUDOSTATES =
  strings.set("initial terminate junction fork join shallowHistory deepHistory entryPoint exitPoint")

---The form of a kind of pseudostate, in the words of UML 1 or 2.
---@param kind string?
---@return string?
function sketch.pseudostate_form(kind)
  kind = kind or "initial"
  if kind == "choice" or kind == "branch" then
    return "decision"
  end
  return (kind == "final" or sketch.PSEUDOSTATES[kind]) and kind or nil
end

---@param path string
---@return uml.Sketch
function sketch.new(path)
  local self = { path = path, elements = {}, drawings = {}, by_id = {}, omissions = {}, continuations = {} }
  return setmetatable(self, Sketch)
end

---Makes an element of some fields, outside any sketch.
---@param fields table
---@return uml.Element
function sketch.element(fields)
  fields.stereotypes, fields.tags, fields.notes, fields.parts = {}, {}, {}, {}
  return fields
end

---The element of an id, defined or not yet.
---@param id any
---@return uml.Element?
function Sketch:get(id)
  if type(id) ~= "string" or id == "" then
    return nil
  end
  local element = self.by_id[id]
  if not element then
    element = sketch.element({ id = id })
    self.by_id[id] = element
  end
  return element
end

---Defines an element. One without an id, or with an id that is taken, gets an id of its own.
---@param id any
---@param form string
---@param name any
---@param where table? anything with a file, line and column
---@param owner uml.Element?
---@return uml.Element
function Sketch:define(id, form, name, where, owner)
  local element = self:get(id)
  local suffix = #self.elements
  while not element or element.form do
    suffix = suffix + 1
    element = self:get((element and id or form) .. "-" .. suffix)
  end
  element.form, element.owner = form, owner
  element.where = where and tree.place(where)
  element.name = sketch.label(element, name)
  self.elements[#self.elements + 1] = element
  element.index = #self.elements
  return element
end

---Adds a note to the given elements; without any, it belongs to the diagram of `owner`.
---@param written any
---@param where table?
---@param annotated uml.Element[]
---@param owner uml.Element?
---@return uml.Element
function Sketch:note(written, where, annotated, owner)
  local note = self:define(nil, "note", nil, where, owner)
  note.text, note.annotated = plain.paragraphs(written), annotated
  return note
end

---Makes the note at either end of a line annotate the other end.
---@param ends uml.Element[]
function sketch.tie(ends)
  for index, note in ipairs(ends) do
    table.insert(note.annotated or {}, ends[3 - index] or note)
  end
end

---Attaches an element's own documentation, if there is any.
---@param element uml.Element
---@param written any
function Sketch:document(element, written)
  if plain.line(written) then
    self:note(written, element.where, { element }, element)
  end
end

---@param id any
---@param kind "interaction"|"activity"|"machine"
---@param name any
---@param where table?
---@param owner uml.Element?
---@return uml.Drawing
function Sketch:draw(id, kind, name, where, owner)
  local drawing = self:define(id, "drawing", name, where, owner)
  drawing.kind, drawing.shown, drawing.boxes = kind, {}, {}
  ---@cast drawing uml.Drawing
  self.drawings[#self.drawings + 1] = drawing
  return drawing
end

---Puts an element on a drawing, in the box round two points if they are known.
---@param drawing uml.Drawing
---@param element uml.Element?
---@param x1 any
---@param y1 any
---@param x2 any
---@param y2 any
function sketch.show(drawing, element, x1, y1, x2, y2)
  if not element then
    return
  end
  drawing.shown[#drawing.shown + 1] = element
  x1, y1, x2, y2 = tonumber(x1), tonumber(y1), tonumber(x2), tonumber(y2)
  if x1 and y1 and x2 and y2 then
    drawing.boxes[element] = geometry.box({ x = x1, y = y1 }, { x = x2, y = y2 })
  end
end

---Puts an element on a drawing, in a box given by its corner and size.
---@param drawing uml.Drawing
---@param element uml.Element?
function sketch.show_box(drawing, element, x, y, width, height)
  local function sum(start, size)
    start, size = tonumber(start), tonumber(size)
    return start and size and start + size
  end
  sketch.show(drawing, element, x, y, sum(x, width), sum(y, height))
end

---Puts an element on a drawing, from the first to the last of a list of points such as `10,20;30,20`.
---@param drawing uml.Drawing
---@param element uml.Element?
---@param points string
function sketch.show_line(drawing, element, points)
  local numbers = strings.matches(points, "-?[%d.]+")
  sketch.show(drawing, element, numbers[1], numbers[2], numbers[#numbers - 1], numbers[#numbers])
end

---Applies a stereotype, unless the element has it.
---@param element uml.Element
---@param name any
---@return table? stereotype
function sketch.apply(element, name)
  name = plain.line(name)
  for _, stereotype in ipairs(element.stereotypes) do
    if stereotype.name == name then
      return stereotype
    end
  end
  local stereotype = name and { name = name }
  element.stereotypes[#element.stereotypes + 1] = stereotype
  return stereotype
end

---@param element uml.Element
---@param name any
---@param value any
function sketch.tag(element, name, value)
  name, value = plain.line(name), plain.paragraphs(value)
  if name and value then
    element.tags[#element.tags + 1] = { name = name, values = { value } }
  end
end

local STEPS = strings.set("message reference operand action call send accept link state decision")

local function apply_typed(element, stereotypes)
  for _, typed in ipairs(stereotypes) do
    sketch.apply(element, typed.name).argument = typed.argument
  end
end

---A label on one line; the stereotypes typed into it are applied to the element instead.
---@param element uml.Element
---@param written any
---@return string?
function sketch.label(element, written)
  local label, stereotypes = labels.split(plain.line(written) or "", not STEPS[element.form])
  apply_typed(element, stereotypes)
  return plain.line(label)
end

---A condition on one line, likewise, and without the brackets that some people type round it.
---@param element uml.Element
---@param written any
---@return string?
function sketch.guard(element, written)
  local guard, stereotypes = labels.guard(plain.line(written) or "")
  apply_typed(element, stereotypes)
  return guard
end

---The same for an activity's edge, which also takes the tags and bounds typed into it.
---@param link uml.Element
---@param written any
---@return string?
function sketch.edge_guard(link, written)
  local parts = labels.edge(plain.line(written) or "")
  apply_typed(link, parts.stereotypes)
  for _, tag in ipairs(parts.tags) do
    sketch.tag(link, tag.name, tag.values[1])
  end
  link.minimum, link.maximum = parts.minimum, parts.maximum
  return parts.guard
end

---The nearest owner of an element that has one of the forms in a set.
---@param element uml.Element
---@param forms table<string, any>
---@return uml.Element?
function sketch.enclosing(element, forms)
  local owner, seen = element.owner, {}
  -- Some tools state owners by id, so a damaged file can make them a circle.
  while owner and not forms[owner.form or ""] and not seen[owner] do
    seen[owner] = true
    owner = owner.owner
  end
  return owner and not seen[owner] and owner or nil
end

---The node that a link to an element ends on: a pin's owner, else the element itself.
---@param element uml.Element?
---@return uml.Element?
function sketch.node_of(element)
  return element and element.form == "pin" and element.owner or element
end

---How many links enter and leave each of some elements.
---@param members uml.Element[]
---@param through_pins boolean? a link at a pin counts for its owner
---@return table<uml.Element, { incoming: integer, outgoing: integer, linked: boolean? }>
function sketch.degrees(members, through_pins)
  local degrees = {}
  for _, element in ipairs(members) do
    degrees[element] = { incoming = 0, outgoing = 0 }
  end
  local function count(element, way)
    local degree = degrees[through_pins and sketch.node_of(element) or element]
    if degree then
      degree[way], degree.linked = degree[way] + 1, true
    end
  end
  for _, link in ipairs(members) do
    if link.form == "link" then
      count(link.source, "outgoing")
      count(link.target, "incoming")
    end
  end
  return degrees
end

---Reports something that the model has no place for.
---@param where table?
---@param what string
---@param name string?
---@param reason string|weft.Diagnostic
function sketch.skip(where, what, name, reason)
  local cause = type(reason) == "string" and reason or text.cause(reason --[[@as weft.Diagnostic]])
  omissions.warn(where, "%s%s: %s", what, name and (" '" .. name .. "'") or "", cause)
end

---Reports something left out that may be a step, or may steer the flow.
---@param element uml.Element what is left out, or lacks it
---@param what string
---@param reason string|weft.Diagnostic
function Sketch:omit(element, what, reason)
  sketch.skip(element.where, what, element.name, reason)
  local fault = ("%s%s cannot be used"):format(what, element.name and (" '" .. element.name .. "'") or "")
  self.omissions[#self.omissions + 1] = { element = element, text = fault }
end

---@param element uml.Element
---@param condition string?
function sketch.skip_invariant(element, condition)
  sketch.skip(element.where, "state invariant", condition or element.name, "it is no step of a test")
end

---Reports a continuation. It steers the flow only if another has its name.
---@param element uml.Element
function Sketch:continuation(element)
  local name, reason = element.name or "", "the flow goes straight on"
  if self.continuations[name] then
    self:omit(element, "continuation", reason)
  else
    sketch.skip(element.where, "continuation", element.name, reason)
  end
  self.continuations[name] = true
end

return sketch
