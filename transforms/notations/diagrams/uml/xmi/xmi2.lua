-- UML 2 in XMI, as the OMG defines it and Eclipse writes it, into a sketch. The tools' dialects start from this.
local Document = require("transforms.notations.diagrams.uml.xmi.document")
local annotations = require("transforms.notations.diagrams.uml.xmi.annotations")
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tree = require("transforms.notations.diagrams.common.tree")
local weft = require("weft")

local all, one, text, value = Document.all, Document.one, Document.text, Document.value

local FORMS = sketch.uml2_forms({
  machine = "ProtocolStateMachine",
  fragment = "ConsiderIgnoreFragment",
  reference = "InteractionOccurrence PartDecomposition",
  call = "CallBehaviorAction",
  send = "SendSignalAction SendObjectAction BroadcastSignalAction",
  accept = "AcceptEventAction AcceptCallAction",
  pin = "ValuePin ActionInputPin Pin",
  structured = "LoopNode ConditionalNode SequenceNode",
  final = "FinalNode",
  link = "ProtocolTransition",
  class = "AssociationClass Device ExecutionEnvironment Artifact",
  dependency = "Usage Abstraction",
  note = "Comment",
})

local function form_of(node)
  local type, parent = node.type, node.parent
  if node.name == "signature" or node.name == "action" or node.name == "fromAction" then
    return "other"
  elseif type == "Pseudostate" then
    return sketch.pseudostate_form(node.attributes.kind) or "junction"
  elseif node.name == "argument" and parent and parent.type == "Message" then
    return "other"
  end
  return FORMS[type] or type:find("Action$") and "action" or "other"
end

---@class uml.XmiReader
---@field sketch uml.Sketch
---@field document uml.Document the file that was asked for
local Reader = {}
Reader.__index = Reader

---@param node table?
---@return uml.Element?
function Reader:element(node)
  return node and self.sketch:get(node.key)
end

-- The element of the first of some features that has one.
function Reader:one(node, feature, ...)
  return self:element(one(node, feature)) or ... and self:one(node, ...)
end

function Reader:all(node, feature)
  local elements = {}
  for index, target in ipairs(all(node, feature)) do
    elements[index] = self:element(target)
  end
  return elements
end

local function name_of(node)
  return node and plain.line(node.attributes.name)
end

-- A constraint without a body is known by its name.
local function condition(node)
  return value(node) or plain.chosen(name_of(node))
end

-- What `describe` says of each node of a feature.
local function texts_of(node, feature, describe)
  return weft.list(all(node, feature)):collect(describe)
end

local function conditions(node, feature)
  local texts = texts_of(node, feature, condition)
  texts[1] = texts[1] or not one(node, feature) and plain.line(node.attributes[feature]) or nil
  return texts
end

local function behaviour_text(node, feature)
  local texts = texts_of(node, feature, function(behaviour)
    return plain.chosen(name_of(behaviour))
      or plain.line(text(behaviour, "body"))
      or name_of(one(behaviour, "specification") or one(behaviour, "redefinedBehavior"))
  end)
  return texts[1] and table.concat(texts, "; ")
end

-- The label of an event, and whether it is only a name that someone typed.
local function event_label(trigger)
  local event = one(trigger, "event") or trigger
  local time = value(one(event, "when")) or plain.line(event.attributes.when)
  local change = value(one(event, "changeExpression"))
  local subject = name_of(one(event, "signal") or one(event, "operation"))
  if subject then
    return subject
  elseif time then
    return ("%s(%s)"):format(event.attributes.isRelative == "true" and "after" or "at", time)
  elseif change then
    return ("when(%s)"):format(change)
  end
  local label = Document.foreign_name(event, "signal") or plain.chosen(name_of(event)) or plain.chosen(name_of(trigger))
  local default = event.type == "AnyReceiveEvent" and "all" or name_of(event)
  return label or default, true
end

local function events(node, feature)
  local list, seen = {}, {}
  for _, trigger in ipairs(all(node, feature)) do
    local label, typed = event_label(trigger)
    if label and not seen[label] then
      list[#list + 1], seen[label] = { label = label, typed = typed }, true
    end
  end
  return list
end

local function operand_around(node)
  return node.parent and node.parent.type == "InteractionOperand" and node.parent or nil
end

local function depth(node)
  return node.parent and depth(node.parent) + 1 or 0
end

-- What each form takes from its node. Each is called as (reader, element, node), once all of a file is defined.
local read = {}

function read:interaction(element, node)
  element.preconditions, element.postconditions = conditions(node, "precondition"), conditions(node, "postcondition")
  if node.document ~= self.document then
    element.file, element.local_id = node.document.path, node.attributes[node.document.xmi.id]
  end
end
read.activity, read.machine = read.interaction, read.interaction

function read:lifeline(element, node)
  local role = one(node, "represents")
  element.name = element.name or name_of(role)
  element.type, element.type_name = self:one(role, "type"), Document.foreign_name(role, "type")
  element.parts[1] = self:element(role)
end

function read:message(element, node)
  local send, receive = one(node, "sendEvent"), one(node, "receiveEvent")
  element.sender, element.receiver = self:one(send, "covered"), self:one(receive, "covered")
  element.sort = node.attributes.messageSort
  local place
  for _, occurrence in ipairs({ send or false, receive or false }) do
    if occurrence then
      table.insert(element.parts, self:element(occurrence))
      -- A message that crosses a frame belongs to the inner side.
      if occurrence.name == "fragment" and (not place or depth(occurrence) > depth(place)) then
        place = occurrence
      end
    end
  end
  if place then
    element.rank, element.within = { self:element(place).index }, self:element(operand_around(place))
  end
  local signature = one(node, "signature")
  local event = one(receive, "event") or one(send, "event") -- where UML 2.1 to 2.3 keep the signature
  local referred = signature and signature.parent ~= node and self:element(signature)
  element.signature = self:one(signature, "operation", "signal") or referred or self:one(event, "operation", "signal")
  element.name = element.name or not element.signature and Document.foreign_name(node, "signature") or nil
  local arguments = texts_of(node, "argument", function(argument)
    return value(argument) or name_of(argument)
  end)
  element.arguments = arguments[1] and table.concat(arguments, ", ")
end

function read:reference(element, node)
  element.rank, element.within = { element.index }, self:element(operand_around(node))
  element.callee, element.covered = self:one(node, "refersTo"), self:all(node, "covered")
end

function read:fragment(element, node)
  element.rank, element.within = { element.index }, self:element(operand_around(node))
  element.operator = node.attributes.interactionOperator
  element.message_names = texts_of(node, "message", name_of)
end

function read:operand(element, node)
  local guard = one(node, "guard")
  element.guard = value(guard)
  element.parts[1] = self:element(guard)
  if node.parent and node.parent.attributes.interactionOperator == "loop" then
    element.minimum = plain.bound(value(one(guard, "minint")))
    element.maximum = plain.bound(value(one(guard, "maxint")))
    -- Tools fill in a bound that nobody set as an empty literal, which would mean a loop that never runs.
    element.maximum = element.maximum ~= 0 and element.maximum or nil
  end
end

-- Words for an action that has no name, from its type: `read structural feature speed`.
local function describe_action(node)
  local words = node.type:gsub("Action$", ""):gsub("(%l)(%u)", "%1 %2"):lower()
  local subject = name_of(one(node, "structuralFeature") or one(node, "variable") or one(node, "classifier"))
  if words == "" or words == "opaque" or words:find("^call") then
    return nil
  end
  return subject and words .. " " .. subject or words
end

function read:action(element, node)
  element.callee = self:one(node, "behavior")
  element.subject = self:one(node, "operation", "signal") or events(node, "trigger")[1]
  element.body = plain.line(text(node, "body")) or value(one(node, "value"))
  element.body = element.body or Document.foreign_name(node, "behavior") or describe_action(node)
  for _, postcondition in ipairs(conditions(node, "localPostcondition")) do
    self.sketch:note("expect: " .. postcondition, node, { element })
  end
end
read.call, read.send, read.accept = read.action, read.action, read.action

function read:structured(element, node)
  if node.type == "LoopNode" or node.type == "ConditionalNode" then
    self.sketch:omit(element, "the tests of " .. node.type, "its contents are run once, by their edges")
  end
end

function read:partition(element, node)
  element.represents = self:one(node, "represents")
  element.contents = weft.list(self:all(node, "node")):union(self:all(node, "containedNode"))
  element.owner = self:one(node, "superPartition") or element.owner
end

function read:link(element, node)
  if node.type == "ExceptionHandler" then
    element.source, element.target = self:one(node, "protectedNode") or element.owner, self:one(node, "handlerBody")
    element.guard, element.interrupting, element.uncounted = name_of(one(node, "exceptionType")), true, true
    return
  end
  local guard = one(node, "guard") or one(node, "preCondition")
  element.source, element.target = self:one(node, "source"), self:one(node, "target")
  element.guard = value(guard) or node.type:find("Transition") and plain.chosen(name_of(guard)) or nil
  element.parts[1] = self:element(guard)
  element.object_flow = node.type == "ObjectFlow"
  element.interrupting = element.interrupting or one(node, "interrupts") ~= nil
  element.triggers, element.effect = events(node, "trigger"), behaviour_text(node, "effect")
  element.transition_kind = node.attributes.kind
end

function read:state(element, node)
  element.entry, element.exit = behaviour_text(node, "entry"), behaviour_text(node, "exit")
  element.activity, element.invariant = behaviour_text(node, "doActivity"), condition(one(node, "stateInvariant"))
  element.deferred, element.callee = events(node, "deferrableTrigger"), self:one(node, "submachine")
end

function read:entryPoint(element, node)
  if node.type == "ConnectionPointReference" then
    element.point = self:one(node, "entry", "exit")
    element.form = one(node, "entry") and "entryPoint" or "exitPoint"
  end
end

function read:class(element, node)
  element.abstract = node.attributes.isAbstract == "true" or node.type == "Interface"
  element.actor = node.type == "Actor"
end

function read:operation(element, node)
  element.abstract = node.attributes.isAbstract == "true" or node.parent ~= nil and node.parent.type == "Interface"
end

function read:dependency(element, node)
  element.source = self:one(node, "client", "specific") or element.owner
  element.target = self:one(node, "general", "contract", "supplier")
end
read.generalization = read.dependency

function read:association(element, node)
  local ends = all(node, "memberEnd")
  ends = ends[2] and ends or all(node, "ownedEnd")
  element.source, element.target = self:one(ends[1], "type"), self:one(ends[2], "type")
end

function read:useCase(element, node)
  element.links = self:all(node, "classifierBehavior")
  element.preconditions, element.postconditions = {}, {}
  for _, rule in ipairs(all(node, "ownedRule")) do
    local name = (name_of(rule) or ""):lower()
    local kind = name:match("^pre") or name:match("^post")
    local list = kind and element[kind .. "conditions"] or {}
    list[#list + 1] = value(rule)
  end
end

function read:note(element, node)
  element.text, element.annotated = plain.paragraphs(text(node, "body")), self:all(node, "annotatedElement")
  local owner = element.owner
  if not element.annotated[1] and owner and owner.form ~= "other" then
    element.annotated[1] = owner
  end
end

function read:other(element, node)
  if node.type == "Continuation" then
    self.sketch:continuation(element)
  elseif node.type == "StateInvariant" then
    sketch.skip_invariant(element, condition(one(node, "invariant")))
  elseif node.type == "Property" or node.type == "InstanceSpecification" then
    element.type = self:one(node, node.type == "Property" and "type" or "classifier")
  elseif node.type == "InterruptibleActivityRegion" then
    for _, edge in ipairs(self:all(node, "interruptingEdge")) do
      edge.interrupting = true
    end
  end
end

local KEPT_FROM_OTHER_FILES = { class = true, operation = true, generalization = true, note = true }

-- Of a file that is only referred to, the classes are kept; the rest lends its names.
function Reader:define(document)
  local is_foreign = document ~= self.document
  for _, node in ipairs(document.nodes) do
    local form = form_of(node)
    if is_foreign and not KEPT_FROM_OTHER_FILES[form] and sketch.FAMILIES[form] ~= "behaviour" then
      form = node.type == "Property" and "other" or "foreign"
    end
    local element = self.sketch:define(node.key, form, text(node, "name"), node, self:element(node.parent))
    element.node = node
  end
  for _, node in ipairs(document.nodes) do
    local element = self:element(node) --[[@as uml.Element]]
    if read[element.form] then
      read[element.form](self, element, node)
    end
    if node.lacks and not is_foreign then
      self.sketch:omit(element, "the contents of", ("they are in %s, which cannot be read"):format(node.lacks))
    end
    element.partitions = self:all(node, "inPartition")
    annotations.read_keywords(element, node)
  end
  for _, application in ipairs(document.applications) do
    annotations.apply(self:one(application, application.base), application)
  end
end

-- A message that lies on no lifeline's line keeps its place in the list of messages.
local function rank_unplaced_messages(source)
  local previous
  for _, element in ipairs(source.elements) do
    if element.form == "message" then
      local follows = previous and previous.owner == element.owner
      element.rank = element.rank or { follows and previous.rank[1] or 0, element.index }
      previous = element
    end
  end
end

---Reads a file and those that it refers to. Each element keeps its XML as `node`.
---@param root table
---@param path string
---@return uml.Sketch
---@return uml.Document
return function(root, path)
  local document = Document.new(root, path)
  local reader = setmetatable({ sketch = sketch.new(path), document = document }, Reader)
  -- Following a reference may add to this list.
  for _, opened in ipairs(document.library.list) do
    reader:define(opened)
  end
  rank_unplaced_messages(reader.sketch)
  local model = tree.child(root, "Model") or tree.child(root, "Package") or root
  reader.sketch.name, reader.sketch.objects = name_of(model), tree.count_objects(root)
  return reader.sketch, document
end
