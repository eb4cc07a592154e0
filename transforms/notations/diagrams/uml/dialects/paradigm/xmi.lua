-- Visual Paradigm's XMI 2. Containment misleads, so diagrams are made from the drawings; each element's extension has
-- its real type, and a message's its number.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local read_xmi = require("transforms.notations.diagrams.uml.xmi.xmi2")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tables = require("weft.tables")
local tree = require("transforms.notations.diagrams.common.tree")
local vocabulary = require("transforms.notations.diagrams.uml.dialects.paradigm.vocabulary")

local SORTS = { ReplyAction = "reply", CreateObjectAction = "createMessage", DestroyObjectAction = "deleteMessage" }
local REAL_FORMS = tables.by_word({
  decision = "decisionNode",
  merge = "mergeNode",
  flowFinal = "flowFinalNode",
  terminate = "terminate",
})

local function number(message, text)
  message.number, message.rank = plain.line(text), plain.dotted(text)
end

-- A message to or from a gate is exported only in the tool's own terms, and so is not among the file's messages.
local function read_gate_message(source, model, owner)
  local values = {}
  for _, property in ipairs(tree.child(model, "properties") or {}) do
    values[property.attributes.name or ""] = property.attributes.value or property.attributes.modelRef
  end
  local message = source:define(model.attributes.id, "message", values.name, model, owner)
  message.sender = source:get(values.endRelationshipFromMetaModelElement)
  message.receiver = source:get(values.endRelationshipToMetaModelElement)
  message.sort, message.uncounted = values.asynchronous == "true" and "asynchCall", true
  number(message, values.sequenceNumber)
end

local function read_entry(source, element, entry, stereotypes)
  local name, value = entry.name, entry.attributes["xmi:value"] or entry.attributes.value
  if REAL_FORMS[name] then
    element.form = REAL_FORMS[name]
  elseif name == "number" then
    number(element, value)
  elseif name == "asynshronous" and value == "true" then
    element.sort = element.sort or "asynchCall"
  elseif name == "actor" or name == "interactionActor" then
    element.actor = true
  elseif name == "message" and element.form == "operand" then
    tables.append(source:get(value) or {}, "listed_in", element)
  elseif name == "subdiagram" then
    vocabulary.detail(element, source:get(value))
  elseif name == "appliedStereotype" and value then
    sketch.apply(element, stereotypes[value] or value:match("^%w+_(.+)_id$"))
  elseif name == "taggedValue" then
    sketch.tag(element, entry.attributes.tag or entry.attributes.name, value)
  elseif name == "vpumlChildModels" then
    for _, model in ipairs(entry) do
      if model.attributes.modelType == "Message" then
        read_gate_message(source, model, element)
      end
    end
  end
end

local function adapt(source, element, stereotypes)
  local node = element.node
  if element.form == "message" then
    element.sort = element.sort or SORTS[(tree.child(node, "signature") or {}).type or ""]
  elseif element.form == "machine" then
    element.callee = source:get(node.attributes.diagramId)
  end
  for _, extension in ipairs(tree.children(node, "Extension")) do
    for _, entry in ipairs(extension) do
      read_entry(source, element, entry, stereotypes)
    end
  end
  -- Every plain action is exported as a call.
  element.form = element.form == "call" and not element.callee and "action" or element.form
end

local function read_drawing(source, node)
  local attributes = node.attributes
  local drawing = source:draw(attributes["xmi:id"], vocabulary.KINDS[attributes.diagramType], attributes.name, node)
  for _, shape in ipairs(tree.child(node, "Diagram.element") or {}) do
    local element, geometry = source:get(shape.attributes.subject), shape.attributes.geometry or ""
    if attributes.diagramType == "CommunicationDiagram" then
      sketch.show(drawing, element)
    elseif geometry:find(";") then
      sketch.show_line(drawing, element, geometry)
    else
      sketch.show_box(drawing, element, geometry:match("^([^,]*),([^,]*),([^,]*),([^,]*)$"))
    end
  end
end

---@type uml.Dialect
return function(root, path)
  local source, stereotypes = read_xmi(root, path), {}
  tree.walk(root, function(node)
    if node.attributes["xmi:type"] == "uml:Stereotype" then
      stereotypes[node.attributes["xmi:id"] or ""] = node.attributes.name
    elseif node.name == "Diagram" and vocabulary.KINDS[node.attributes.diagramType or ""] then
      read_drawing(source, node)
    end
  end)
  for _, element in ipairs(source.elements) do
    if element.node then
      adapt(source, element, stereotypes)
    end
  end
  for _, element in ipairs(source.elements) do
    -- A submachine state refers to a machine that only names the drawing.
    element.callee = element.callee and element.callee.form == "machine" and element.callee.callee or element.callee
  end
  vocabulary.finish(source)
  return source
end
