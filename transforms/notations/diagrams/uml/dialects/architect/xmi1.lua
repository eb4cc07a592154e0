-- Enterprise Architect's XMI 1.1. What UML 1.3 has no name for is exported as something else; tagged values tell.
local Xmi1 = require("transforms.notations.diagrams.uml.xmi.xmi1")
local repository = require("transforms.notations.diagrams.uml.dialects.architect.repository")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tables = require("weft.tables")

-- By `ea_stype` or `ea_type`, with `ea_ntype` after the dot where that matters.
local FORMS = tables.by_word({
  interaction = "Interaction",
  activity = "Activity",
  machine = "StateMachine",
  lifeline = "Sequence Object",
  fragment = "InteractionFragment",
  reference = "InteractionOccurrence",
  action = "Action",
  accept = "Event",
  send = "Event.1",
  pin = "ActionPin",
  object = "ObjectNode ActivityParameter CentralBufferNode ExpansionNode",
  structured = "ExpansionRegion LoopNode ConditionalNode",
  partition = "ActivityPartition",
  state = "State",
  decision = "Decision StateNode.11",
  merge = "MergeNode",
  fork = "Synchronization",
  initial = "StateNode.100 StateNode.3",
  final = "StateNode.101 StateNode.4",
  flowFinal = "StateNode.102",
  shallowHistory = "StateNode.5",
  deepHistory = "StateNode.15",
  junction = "StateNode.10",
  terminate = "StateNode.12",
  entryPoint = "EntryPoint StateNode.13",
  exitPoint = "ExitPoint StateNode.14",
  note = "Note",
  other = "MessageEndpoint Text Boundary InteractionState InterruptibleActivityRegion Trigger Constraint",
})
local CONNECTORS = tables.by_word({
  link = "ControlFlow ObjectFlow StateFlow InterruptFlow",
  generalization = "Realisation",
  other = "NoteLink",
})
local OPERATORS =
  { "alt", "opt", "break", "par", "loop", "critical", "neg", "assert", "strict", "seq", "ignore", "consider" }

-- A user's tag has an id; the tool's own have none.
local function is_own_tag(node)
  return not node.attributes["xmi.id"]
end

local function form_of(node, properties)
  local type = properties.ea_stype or ""
  local form = FORMS[type .. "." .. (properties.ea_ntype or "")] or FORMS[type] or CONNECTORS[properties.ea_type]
  -- An activity that is drawn as a step is exported as an ActionState, and counts as one.
  return form == "activity" and node.type == "ActionState" and "action" or form
end

local function describe(source, element)
  local properties = element.properties
  properties.xrefs = properties["$ea_xref_property"]
  element.owner = source:get(properties.owner) or element.owner
  if properties.ea_type then
    repository.describe_connector(source, element, properties)
  else
    repository.describe_element(source, element, properties)
  end
  if properties.ea_type == "NoteLink" then
    sketch.tie({ Xmi1.ends(source, element.node) })
  elseif element.form == "fragment" then
    element.operator = OPERATORS[(tonumber(properties.ea_ntype or "") or 0) + 1]
  elseif element.form == "lifeline" then
    element.type, element.type_name = source:get(properties.classifier), properties.classname
  elseif element.form == "action" then
    element.callee = source:get(properties.classifier)
  elseif element.node.type == "Constraint" and element.owner then
    repository.constrain(element.owner, properties.type, element.name)
  end
end

---@type uml.Dialect
return function(root, path)
  local source = Xmi1.read(root, path, { is_own_tag = is_own_tag, form_of = form_of })
  local diagrams = {}
  for _, element in ipairs(source.elements) do
    if element.node and element.node.type == "Diagram" then
      diagrams[#diagrams + 1] = element
    elseif element.node then
      describe(source, element)
    end
  end
  for _, element in ipairs(diagrams) do
    local properties, node = element.properties, element.node
    element.form = nil -- so that the drawing takes over the id
    local diagram = { id = element.id, type = properties.type, name = element.name, parent = properties.parent }
    diagram.where = node
    repository.draw(source, diagram, Xmi1.nodes(node, "element"))
    element.form = element.form or "other"
  end
  repository.finish(source)
  return source
end
