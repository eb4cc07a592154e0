-- Visual Paradigm's own XML, in its "simple" structure. Definitions have an `Id` and lie under `Models`; the same tags
-- recur as references, with an `Idref`, and as shapes under `Diagrams`.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local simplify = require("transforms.notations.diagrams.uml.dialects.paradigm.traditional")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tables = require("weft.tables")
local tree = require("transforms.notations.diagrams.common.tree")
local vocabulary = require("transforms.notations.diagrams.uml.dialects.paradigm.vocabulary")

local SORTS = {
  ActionTypeReturn = "reply",
  ActionTypeCreate = "createMessage",
  ActionTypeDestroy = "deleteMessage",
  ["Create Message"] = "createMessage",
}

local function all(source, node, feature)
  local elements = {}
  for _, child in ipairs(tree.child(node, feature) or {}) do
    elements[#elements + 1] = source:get(child.attributes.Idref or child.attributes.Id)
  end
  return elements
end

local function one(source, node, feature)
  return all(source, node, feature)[1]
end

-- The model that a feature holds in place.
local function held(node, feature)
  return (tree.child(node, feature) or {})[1]
end

-- A text is an attribute, or a model of its own with a body or a name.
local function wording(node, feature)
  local model = held(node, feature)
  local attributes, inner = tree.attributes(model), tree.attributes(held(model, "Specification"))
  local specified = plain.line(attributes.Constraint or inner.Value or inner.Body)
  local named = plain.chosen(plain.line(attributes.Name))
  return plain.line(node.attributes[feature]) or specified or named or plain.line(attributes.Body)
end

local function referred(source, node, feature)
  return node and source:get(node.attributes[feature]) or one(source, node, feature)
end

local function end_of(source, node, side)
  return referred(source, node, side)
    or referred(source, node, "EndRelationship" .. side .. "MetaModelElement")
    or referred(source, held(node, side .. "End"), "EndModelElement")
end

local function ends(source, node)
  return end_of(source, node, "From"), end_of(source, node, "To")
end

local read = {}

function read.lifeline(source, element, node)
  element.type, element.type_name = one(source, node, "BaseClassifier"), plain.line(node.attributes.BaseClassifier)
  element.actor = node.name == "InteractionActor"
end

function read.message(source, element, node)
  local attributes, action = node.attributes, held(node, "ActionType")
  element.sender, element.receiver = ends(source, node)
  element.number, element.rank = plain.line(attributes.SequenceNumber), plain.dotted(attributes.SequenceNumber)
  element.signature = one(source, action, "Operation")
  local stated = action and SORTS[action.name] or SORTS[attributes.Type]
  element.sort = stated or attributes.Asynchronous == "true" and "asynchCall"
end

function read.fragment(_, element, node)
  element.operator = node.attributes.OperatorKind
end

function read.operand(source, element, node)
  local bounds = tree.attributes(node, "Guard", "InteractionConstraint")
  element.guard = wording(node, "Guard")
  element.minimum, element.maximum = plain.bound(bounds.Minint), plain.bound(bounds.Maxint)
  for _, message in ipairs(all(source, node, "Messages")) do
    tables.append(message, "listed_in", element)
  end
end

function read.reference(source, element, node)
  element.callee, element.covered = one(source, node, "RefersTo"), all(source, node, "CoveredLifeLines")
end

function read.action(source, element, node)
  element.callee = one(source, held(node, "Type"), "Behavior")
end

function read.partition(source, element, node)
  element.contents = all(source, node, "ContainedElements")
end

function read.link(source, element, node)
  element.source, element.target = ends(source, node)
  element.guard, element.effect = wording(node, "Guard"), wording(node, "Effect")
  element.triggers, element.transition_kind = all(source, node, "Triggers"), node.attributes.Kind
  element.object_flow = node.name == "ActivityObjectFlow"
end

function read.state(_, element, node)
  element.entry, element.exit, element.activity =
    wording(node, "Entry"), wording(node, "Exit"), wording(node, "DoActivity")
end

function read.class(_, element, node)
  element.abstract, element.actor = node.attributes.Abstract == "true", node.name == "Actor"
end
read.operation = read.class

function read.dependency(source, element, node)
  element.source, element.target = ends(source, node)
end
read.association = read.dependency

-- These point from the general to the specific.
function read.generalization(source, element, node)
  element.target, element.source = ends(source, node)
end

function read.note(_, element, node)
  element.text, element.name = plain.paragraphs(node.attributes.Documentation_plain) or element.name, nil
  element.annotated = {}
end

local function define(source, node, owner)
  local attributes, form = node.attributes, vocabulary.FORMS[node.name] or "other"
  local element = source:define(attributes.Id, form, attributes.Name, node, owner)
  if read[form] then
    read[form](source, element, node)
  end
  if form ~= "note" and form ~= "other" then
    source:document(element, attributes.Documentation_plain)
  end
  for _, stereotype in ipairs(tree.child(node, "Stereotypes") or {}) do
    sketch.apply(element, stereotype.attributes.Name)
  end
  for _, tag in ipairs(tree.child(node, "TaggedValues", "TaggedValueContainer", "ModelChildren") or {}) do
    sketch.tag(element, tag.attributes.Name, tag.attributes.Value)
  end
  for _, drawing in ipairs(all(source, node, "SubDiagrams")) do
    vocabulary.detail(element, drawing)
  end
  return element
end

local function read_drawing(source, node)
  local drawing = source:draw(node.attributes.Id, vocabulary.KINDS[node.name], node.attributes.Name, node)
  drawing.owner = referred(source, node, "_rootFrame")
  tree.walk(node, function(shape)
    local attributes, points = shape.attributes, tree.child(shape, "Points")
    local element = source:get(attributes.Model)
    if node.name == "CommunicationDiagram" then
      sketch.show(drawing, element)
    elseif points and points[1] then
      local first, last = points[1].attributes, points[#points].attributes
      sketch.show(drawing, element, first.X, first.Y, last.X, last.Y)
    else
      sketch.show_box(drawing, element, attributes.X, attributes.Y, attributes.Width, attributes.Height)
    end
  end)
end

---@type uml.Dialect
return function(root, path)
  local objects = tree.count_objects(root)
  root = root.attributes.UmlVersion and root or simplify(root)
  local source, anchors = sketch.new(path), {}
  tree.walk(tree.child(root, "Models"), function(node, owner)
    anchors[#anchors + 1] = node.name == "Anchor" and { ends(source, node) } or nil
    return node.attributes.Id and define(source, node, owner) or nil
  end)
  source.name, source.objects = plain.line(root.attributes.Name), objects
  for _, pair in ipairs(anchors) do
    sketch.tie(pair)
  end
  for _, node in ipairs(tree.child(root, "Diagrams") or {}) do
    if vocabulary.KINDS[node.name] then
      read_drawing(source, node)
    end
  end
  vocabulary.finish(source)
  return source
end
