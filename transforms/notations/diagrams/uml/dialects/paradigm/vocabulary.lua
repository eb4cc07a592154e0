-- Visual Paradigm's own names for model types and diagrams, which both of its exports use.
local geometry = require("transforms.notations.diagrams.common.geometry")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tables = require("weft.tables")

local vocabulary = {}

vocabulary.FORMS = tables.by_word({
  interaction = "Frame",
  activity = "Activity",
  lifeline = "InteractionLifeLine InteractionActor",
  message = "Message",
  fragment = "CombinedFragment",
  operand = "InteractionOperand",
  reference = "InteractionOccurrence",
  action = "ActivityAction",
  send = "SendSignalAction",
  accept = "AcceptEventAction AcceptTimeEventAction",
  object = "ObjectNode CentralBufferNode DataStoreNode ActivityParameterNode ExpansionNode",
  pin = "InputPin OutputPin ValuePin",
  structured = "StructuredActivityNode ExpansionRegion LoopNode ConditionalNode SequenceNode",
  partition = "ActivityPartition",
  initial = "InitialNode InitialPseudoState",
  final = "ActivityFinalNode FinalState2",
  flowFinal = "FlowFinalNode",
  terminate = "Terminate",
  decision = "DecisionNode Choice",
  merge = "MergeNode",
  junction = "Junction",
  fork = "ForkNode Fork",
  join = "JoinNode Join",
  shallowHistory = "ShallowHistory",
  deepHistory = "DeepHistory",
  entryPoint = "EntryPoint",
  exitPoint = "ExitPoint",
  state = "State2 SubmachineState2",
  region = "Region",
  link = "ControlFlow ActivityObjectFlow Transition2",
  class = "Class Actor Component",
  operation = "Operation",
  generalization = "Generalization Realization",
  association = "Association",
  dependency = "Dependency Usage Abstraction",
  useCase = "UseCase",
  note = "NOTE",
})

vocabulary.KINDS = tables.by_word({
  interaction = "InteractionDiagram CommunicationDiagram",
  activity = "ActivityDiagram",
  machine = "StateDiagram",
})

---Makes a drawing what an element calls, or the scenario of a use case.
---@param element uml.Element
---@param drawing uml.Element?
function vocabulary.detail(element, drawing)
  if not drawing then
    return
  elseif element.form == "useCase" then
    element.links = { drawing, table.unpack(element.links or {}) }
  elseif sketch.FAMILIES[element.form] == "behaviour" then
    drawing.details = element
  else
    element.callee = element.callee or drawing
  end
end

---Settles what depends on the drawings, once they are read. Of the operands that an item is `listed_in`, the smallest
---one drawn holds it.
---@param source uml.Sketch
function vocabulary.finish(source)
  for _, drawing in ipairs(source.drawings) do
    drawing.owner = drawing.details or drawing.owner
    local function area(operand)
      return drawing.boxes[operand] and geometry.area(drawing.boxes[operand]) or math.huge
    end
    for _, item in ipairs(drawing.shown) do
      for index, operand in ipairs(item.listed_in or {}) do
        item.within = (index == 1 or area(operand) <= area(item.within)) and operand or item.within
      end
    end
  end
end

return vocabulary
