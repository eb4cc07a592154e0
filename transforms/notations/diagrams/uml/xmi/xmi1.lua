-- UML 1.3 and 1.4 in XMI 1.x, into a sketch. The tools' dialects start from this.
--
-- Objects (`UML:Transition`) and their features (`UML:Transition.source`) alternate as elements; a feature may be an
-- attribute instead. Each object that has an id becomes an element, with its XML as `node` and the tool's own tagged
-- values as `properties`.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tables = require("weft.tables")
local tree = require("transforms.notations.diagrams.common.tree")

local Xmi1 = {}

---@class uml.Xmi1Dialect
---@field decode? fun(text: string): string how names and values are written
---@field is_own_tag? fun(node: table): any whether a TaggedValue is the tool's, rather than the user's
---@field form_of? fun(node: table, properties: table<string, string>): string?

local FORMS = tables.by_word({
  interaction = "Collaboration",
  activity = "ActivityGraph ActivityModel",
  machine = "StateMachine",
  lifeline = "ClassifierRole",
  message = "Message",
  action = "ActionState CallState",
  call = "SubactivityState",
  object = "ObjectFlowState",
  partition = "Partition",
  link = "Transition",
  state = "State SimpleState CompositeState SubmachineState",
  final = "FinalState",
  junction = "SynchState StubState",
  class = "Class Interface Component Actor Subsystem Node",
  operation = "Operation",
  generalization = "Generalization Abstraction",
  association = "Association",
  dependency = "Dependency Usage",
  useCase = "UseCase",
  note = "Comment",
})
local SORTS = { ReturnAction = "reply", CreateAction = "createMessage", DestroyAction = "deleteMessage" }

-- XMI 1.0 spells names in full, as in `Foundation.Core.ModelElement.name`.
local function short_name(node)
  return node.name:match("[^.]*$")
end

local function feature_nodes(node, feature)
  local found = {}
  for _, child in ipairs(node or {}) do
    found[#found + 1] = short_name(child) == feature and child or nil
  end
  return found
end

---The objects and references that are written inside a feature.
---@param node table?
---@param feature string
---@return table[]
function Xmi1.nodes(node, feature)
  local found = {}
  for _, holder in ipairs(feature_nodes(node, feature)) do
    table.move(holder, 1, #holder, #found + 1, found)
  end
  return found
end

---The elements that a feature refers to or contains.
---@param source uml.Sketch
---@param node table?
---@param feature string
---@return uml.Element[]
function Xmi1.all(source, node, feature)
  local elements = {}
  for id in (node and node.attributes[feature] or ""):gmatch("%S+") do
    elements[#elements + 1] = source:get(id)
  end
  for _, child in ipairs(Xmi1.nodes(node, feature)) do
    elements[#elements + 1] = source:get(child.attributes["xmi.idref"] or child.attributes["xmi.id"])
  end
  return elements
end

---The two elements that a relationship joins.
---@param source uml.Sketch
---@param node table
---@return uml.Element?
---@return uml.Element?
function Xmi1.ends(source, node)
  local function first(holder, feature, ...)
    return Xmi1.all(source, holder, feature)[1] or ... and first(holder, ...)
  end
  local ends = Xmi1.nodes(node, "connection")
  return first(node, "source", "child", "subtype", "client") or first(ends[1], "participant", "type"),
    first(node, "target", "parent", "supertype", "supplier") or first(ends[2], "participant", "type")
end

---@class uml.Xmi1Reader
---@field sketch uml.Sketch
---@field dialect uml.Xmi1Dialect
local Reader = {}
Reader.__index = Reader

function Reader:text(node, feature)
  local child = feature_nodes(node, feature)[1]
  local attribute = node and node.attributes[feature]
  local text = attribute or child and (child.attributes["xmi.value"] or child.text)
  return text and self.dialect.decode and self.dialect.decode(text) or text
end

function Reader:one(node, feature)
  return Xmi1.all(self.sketch, node, feature)[1]
end

-- The XML of what a feature holds in place or refers to.
function Reader:node(node, feature)
  local element = self:one(node, feature)
  return element and element.node or Xmi1.nodes(node, feature)[1]
end

-- The words of a guard, an action or an event.
function Reader:wording(node, feature)
  local holder = self:node(node, feature)
  local expression = self:node(holder, "expression") or self:node(holder, "script") or self:node(holder, "when")
  local inner = self:node(holder, "action")
  return plain.line(self:text(expression, "body"))
    or plain.chosen(plain.line(self:text(holder, "name")))
    or inner and plain.line(self:text(inner, "name"))
end

local read = {}

function read:lifeline(element, node)
  element.type = self:one(node, "base")
end

function read:message(element, node)
  local action = self:node(node, "action")
  element.sender, element.receiver = self:one(node, "sender"), self:one(node, "receiver")
  element.signature, element.action = self:one(action, "operation"), action
  element.name = element.name or not element.signature and self:wording(node, "action") or nil
  element.guard = self:wording(node, "guard")
  element.sort = action and SORTS[short_name(action)] or self:text(action, "isAsynchronous") == "true" and "asynchCall"
end

function read:action(element, node)
  element.body, element.callee = self:wording(node, "entry"), self:one(node, "submachine")
end
read.call = read.action

function read:partition(element, node)
  element.contents = Xmi1.all(self.sketch, node, "contents")
end

function read:dependency(element, node)
  element.source, element.target = Xmi1.ends(self.sketch, node)
end
read.generalization, read.association = read.dependency, read.dependency

function read:link(element, node)
  element.source, element.target = Xmi1.ends(self.sketch, node)
  element.guard, element.effect = self:wording(node, "guard"), self:wording(node, "effect")
  local trigger = self:wording(node, "trigger")
  element.triggers = { trigger and { label = trigger, typed = true } }
  if node.feature == "internalTransition" then
    element.source, element.target, element.transition_kind = element.owner, element.owner, "internal"
  end
end

function read:state(element, node)
  element.entry, element.exit = self:wording(node, "entry"), self:wording(node, "exit")
  element.activity, element.callee = self:wording(node, "doActivity"), self:one(node, "submachine")
  element.deferred = Xmi1.all(self.sketch, node, "deferrableEvent")
end

function read:class(element, node)
  element.abstract = self:text(node, "isAbstract") == "true" or node.type == "Interface"
  element.actor = node.type == "Actor"
end
read.operation = read.class

function read:note(element, node)
  element.text = plain.paragraphs(self:text(node, "body") or self:text(node, "name"))
  element.name, element.annotated = nil, Xmi1.all(self.sketch, node, "annotatedElement")
end

function read:other(element, node)
  if node.type == "CombinedFragment" or node.type == "InteractionUse" then
    self.sketch:omit(element, node.type, "UML 1 has no such thing, so all messages are taken in order")
  elseif node.type == "Stereotype" then
    for _, extended in ipairs(Xmi1.all(self.sketch, node, "extendedElement")) do
      sketch.apply(extended, element.name)
    end
  end
end

function Reader:form_of(node, owner)
  local type = node.type
  if node.feature == "top" then
    return "other"
  elseif type == "Pseudostate" or type == "PseudoState" then
    return sketch.pseudostate_form(self:text(node, "kind")) or "junction"
  elseif type == "CompositeState" then
    local is_concurrent = owner and owner.form == "state" and self:text(owner.node, "isConcurrent") == "true"
    return (is_concurrent or self:text(node, "isRegion") == "true") and "region" or "state"
  end
  return FORMS[type] or "other"
end

function Reader:is_own(tag)
  return self.dialect.is_own_tag and self.dialect.is_own_tag(tag)
end

function Reader:define(node, owner)
  local properties = {}
  for _, tag in ipairs(Xmi1.nodes(node, "taggedValue")) do
    properties[self:is_own(tag) and self:text(tag, "tag") or false] = self:text(tag, "value")
  end
  local form = self.dialect.form_of and self.dialect.form_of(node, properties) or self:form_of(node, owner)
  local element = self.sketch:define(node.attributes["xmi.id"], form, self:text(node, "name"), node, owner)
  element.node, element.properties = node, properties
  return element
end

function Reader:annotate(element, node)
  for _, stereotype in ipairs(Xmi1.all(self.sketch, node, "stereotype")) do
    sketch.apply(element, stereotype.name)
  end
  for _, stereotype in ipairs(Xmi1.nodes(node, "stereotype")) do
    sketch.apply(element, self:text(stereotype, "name"))
  end
  if node.type == "TaggedValue" and not self:is_own(node) then
    local tagged = self:one(node, "modelElement") or element.owner or element
    local name = self:text(node, "tag") or (self:one(node, "type") or {}).name
    sketch.tag(tagged, name, self:text(node, "value") or self:text(node, "dataValue"))
  end
end

---@param root table
---@param path string
---@param dialect uml.Xmi1Dialect
---@return uml.Sketch
function Xmi1.read(root, path, dialect)
  local source = sketch.new(path)
  local reader = setmetatable({ sketch = source, dialect = dialect }, Reader)
  tree.walk(tree.child(root, "XMI.content"), function(node, context)
    local name = short_name(node)
    if node.name == "XMI.extension" or node.attributes["xmi.idref"] then
      return false
    elseif name:find("^%l") then
      return { owner = context.owner, feature = name }
    end
    node.type, node.feature = name, context.feature
    local is_element = node.attributes["xmi.id"]
      or name == "Constraint"
      or name == "TaggedValue" and not reader:is_own(node)
    return { owner = is_element and reader:define(node, context.owner) or context.owner }
  end, {})
  for _, element in ipairs(source.elements) do
    if read[element.form] then
      read[element.form](reader, element, element.node)
    end
    reader:annotate(element, element.node)
    source.name = source.name or element.node.type == "Model" and element.name or nil
  end
  source.objects = tree.count_objects(root)
  return source
end

return Xmi1
