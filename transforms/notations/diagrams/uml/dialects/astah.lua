-- Astah's XML export: XMI 1.1 with form-encoded text, and the drawings in an extension. A hyperlink from an action or a
-- use case to a drawing is a call of it, as in the PLeTs tools.
local Xmi1 = require("transforms.notations.diagrams.uml.xmi.xmi1")
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local strings = require("weft.strings")
local tables = require("weft.tables")
local tree = require("transforms.notations.diagrams.common.tree")

local KINDS = tables.by_word({
  interaction = "SequenceDiagram CollaborationDiagram",
  activity = "ActivityDiagram",
  machine = "StateChartDiagram",
})
local SORTS = { ["0"] = "createMessage", ["2"] = "reply" }
-- Other versions of PLeTs have other names for the test tags.
local TEST_TAGS = { ftaction = "TDaction", ftexpectedresult = "TDexpectedResult", expectedresults = "TDexpectedResult" }

local function decode(text)
  local decoded = strings.percent_decoded((text:gsub("%+", " ")))
  return utf8.len(decoded) and decoded or text
end

local function is_own_tag(node)
  return (node.attributes.tag or ""):find("^jude%.")
end

local function point(node, feature)
  local x, y = table.unpack(Xmi1.nodes(node, feature), 1, 2)
  return tonumber(x and x.text), tonumber(y and y.text)
end

-- A message starts at a fraction of the height of the activation that sends it.
local function show_message(drawing, message, shape, shapes)
  local server = Xmi1.nodes(shape, "servers")[1]
  local activation = server and shapes[server.attributes["xmi.idref"] or ""]
  local x, top = point(activation, "location")
  local height, fraction =
    activation and tonumber(activation.attributes.height or ""), select(2, point(shape, "sourceEnd"))
  local y = top and height and fraction and top + height * fraction
  sketch.show(drawing, message, x, y, x, y)
end

local function read_drawing(source, node)
  local behaviour = Xmi1.all(source, node, "semanticModel")[1]
  local drawing = source:draw(node.attributes["xmi.id"], KINDS[node.name], node.attributes.name, node, behaviour)
  local shapes = {}
  for _, shape in ipairs(Xmi1.nodes(node, "presentations")) do
    shapes[shape.attributes["xmi.id"] or ""] = shape
  end
  for _, shape in ipairs(Xmi1.nodes(node, "presentations")) do
    local element = Xmi1.all(source, shape, "semanticModel")[1]
    if element and element.form == "message" then
      element.rank = node.name == "CollaborationDiagram" and plain.dotted(shape.attributes.index) or nil
      show_message(drawing, element, shape, shapes)
    else
      local x, y = point(shape, "location")
      sketch.show_box(drawing, element, x, y, shape.attributes.width, shape.attributes.height)
    end
  end
end

local function adapt(source, element)
  local linked = source:get((element.properties["jude.hyperlink"] or ""):match("^type=model,name=([^,]+)"))
  if linked and linked.form == "drawing" then
    element.links, element.callee = { linked }, element.callee or linked
  end
  local tags = {}
  for _, tag in ipairs(element.tags) do
    tag.name = TEST_TAGS[tag.name:lower()] or tag.name
    -- A tag that nobody filled in has a value such as Value0.
    tags[#tags + 1] = not tag.values[1]:find("^Value%d+$") and tag or nil
  end
  element.tags = tags
  if element.form == "message" then
    element.sort = SORTS[element.action and element.action.attributes.actionType or ""] or element.sort
    for _, stereotype in ipairs(element.stereotypes) do
      element.sort = stereotype.name == "destroy" and "deleteMessage" or element.sort
    end
  end
  source:document(element, decode(tree.attributes(element.node, "ModelElement.definition")["xmi.value"] or ""))
end

---@type uml.Dialect
return function(root, path)
  local source = Xmi1.read(root, path, { decode = decode, is_own_tag = is_own_tag })
  for _, extension in ipairs(tree.children(tree.child(root, "XMI.content"), "XMI.extension")) do
    for _, node in ipairs(extension) do
      if KINDS[node.name] and node.attributes["xmi.id"] then
        read_drawing(source, node)
      end
    end
  end
  for _, element in ipairs(source.elements) do
    if element.node then
      adapt(source, element)
    end
  end
  return source
end
