-- SMartyModeling's `.smty` projects. Each `diagram` holds its elements; stereotypes are applied by `links`.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tables = require("weft.tables")
local tree = require("transforms.notations.diagrams.common.tree")

local KINDS = { Sequence = "interaction", Activity = "activity" }
local FORMS = tables.by_word({
  class = "class interface actor component",
  operation = "method",
  useCase = "useCase",
  generalization = "generalization realization",
  association = "communication",
  dependency = "requires mutex",
  variability = "variability",
  lifeline = "lifeline instance",
  message = "message",
  action = "activity",
  decision = "decision",
  initial = "initial",
  final = "final",
  link = "flow",
})
local SELECTIONS = { inclusive = "inclusive", exclusive = "exclusive" }

local read = {}

function read.class(_, element, node)
  element.abstract = node.name == "interface" or node.attributes.abstract == "true"
  element.actor = node.name == "actor"
end
read.operation = read.class

function read.dependency(source, element, node)
  local attributes = node.attributes
  element.source = source:get(attributes.source or attributes.class or attributes.actor)
  element.target = source:get(attributes.target or attributes.interface or attributes.useCase)
  element.name = element.form == "dependency" and node.name or element.name
end
read.generalization, read.association = read.dependency, read.dependency

function read.link(source, element, node)
  read.dependency(source, element, node)
  element.guard, element.name = node.attributes.guard, plain.line(node.attributes.action)
end

function read.lifeline(source, element, node)
  element.type, element.actor = source:get(node.attributes.class or node.attributes.actor), node.name == "lifeline"
end

function read.message(source, element, node)
  local attributes = node.attributes
  element.sender, element.receiver = source:get(attributes.source), source:get(attributes.target)
  element.signature, element.sort =
    source:get(attributes.method), attributes.category == "asynchronous" and "asynchCall"
  element.number, element.rank = attributes.sequence, plain.dotted(attributes.sequence)
end

function read.variability(source, element, node)
  local attributes = node.attributes
  element.point, element.binding_time = source:get(attributes.variationPoint), plain.line(attributes.bindingTime)
  element.selection = SELECTIONS[(attributes.constraint or ""):lower()]
  element.minimum, element.maximum = plain.bound(attributes.min), plain.bound(attributes.max)
  element.variants = {}
  for _, variant in ipairs(tree.children(node, "variant")) do
    element.variants[#element.variants + 1] = source:get(variant.attributes.id)
  end
end

local function read_diagram(source, diagram)
  local kind = KINDS[diagram.attributes.type or ""]
  local drawing = kind and source:draw(diagram.attributes.id, kind, diagram.attributes.name, diagram)
  tree.walk(diagram, function(node, owner)
    local form, attributes = FORMS[node.name], node.attributes
    if not form then
      return nil
    end
    local element = source:define(attributes.id, form, attributes.name, node, owner)
    element.optional = attributes.mandatory == "false"
    if read[form] then
      read[form](source, element, node)
    end
    source:document(element, (tree.child(node, "description") or {}).text)
    if drawing then
      sketch.show_box(drawing, element, attributes.x, attributes.y, attributes.width, attributes.height)
    end
    return element
  end)
end

-- The project's profile says which of its stereotypes play SMarty's parts, whatever they are called.
local function apply_stereotypes(source, root)
  local names = {}
  for _, stereotype in ipairs(tree.children(tree.child(root, "stereotypes"), "stereotype")) do
    names[stereotype.attributes.id or ""] = stereotype.attributes.name
  end
  local standard = { inclusive = "alternative_OR", exclusive = "alternative_XOR" }
  for part, id in pairs(tree.attributes(root, "profile")) do
    names[id] = standard[part] or part
  end
  for _, link in ipairs(tree.children(tree.child(root, "links"), "link")) do
    local element = source:get(link.attributes.element)
    if element then
      sketch.apply(element, names[link.attributes.stereotype or ""])
    end
  end
  for _, element in ipairs(source.elements) do
    for _, variant in ipairs(element.variants or {}) do
      variant.optional = nil
    end
  end
  for _, element in ipairs(source.elements) do
    sketch.apply(element, element.optional and "optional")
  end
end

---@type uml.Dialect
return function(root, path)
  local source = sketch.new(path)
  source.name, source.objects = plain.line(root.attributes.name), tree.count_objects(root)
  for _, diagram in ipairs(tree.children(root, "diagram")) do
    if diagram.attributes.type == "Feature" then
      sketch.skip(diagram, "feature diagram", diagram.attributes.name, "features are taken from the stereotypes")
    else
      read_diagram(source, diagram)
    end
  end
  apply_stereotypes(source, root)
  return source
end
