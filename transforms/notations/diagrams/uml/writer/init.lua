-- A behaviour model as an Eclipse UML2 5 file, which Papyrus opens.
local File = require("transforms.notations.diagrams.uml.writer.file")
local weft = require("weft")

local DIAGRAMS = {
  Interaction = require("transforms.notations.diagrams.uml.writer.interactions"),
  Activity = require("transforms.notations.diagrams.uml.writer.activities"),
  StateMachine = require("transforms.notations.diagrams.uml.writer.machines"),
}
local VARIANTS = { inclusive = "alternative_OR", exclusive = "alternative_XOR", optional = "optional" }

local function add_class(file, class, type)
  local node = file:element(file.root, "packagedElement", type, class, { isAbstract = class.abstract })
  for _, general in ipairs(class.generals) do
    file:add(node, "generalization", "Generalization", { general = file:refer(general) })
  end
  for _, operation in ipairs(class.operations) do
    file:element(node, "ownedOperation", "Operation", operation, { isAbstract = operation.abstract })
  end
end

local function add_conditions(file, node, holder, kind)
  local ids = {}
  for index, text in ipairs(holder[kind .. "s"]) do
    ids[index] = file:constraint(node, "ownedRule", text, kind)
  end
  return ids[1] and table.concat(ids, " ")
end

local function add_dependency(file, client, supplier, name)
  local attributes = { name = name, client = file:refer(client), supplier = file:refer(supplier) }
  file:add(file.root, "packagedElement", "Dependency", attributes)
end

local function add_use_case(file, use_case)
  local node = file:element(file.root, "packagedElement", "UseCase", use_case)
  add_conditions(file, node, use_case, "precondition")
  add_conditions(file, node, use_case, "postcondition")
  for _, diagram in ipairs(use_case.diagrams) do
    add_dependency(file, diagram, use_case)
  end
  for _, actor in ipairs(use_case.actors) do
    local association, ids = file:add(file.root, "packagedElement", "Association"), {}
    for index, type in ipairs({ actor, use_case }) do
      ids[index] = file:add(association, "ownedEnd", "Property", { type = file:refer(type) }).attributes["xmi:id"]
    end
    association.attributes.memberEnd = table.concat(ids, " ")
  end
end

-- As in SMarty's profile: a stereotyped comment on the variation point, and a stereotype on each variant.
local function add_variability(file, variability)
  local point = { annotatedElement = file:refer(variability.variationPoint) }
  local comment = file:add(file.root, "ownedComment", "Comment", point)
  file:annotate(comment, "keywords", "variability")
  for name, value in pairs({
    name = variability.name,
    minSelection = variability.minimum,
    maxSelection = variability.maximum,
    bindingTime = variability.bindingTime,
    variants = variability.variants:collect("name"):join(", "),
  }) do
    file:annotate(comment, "tags", "variability::" .. name, tostring(value))
  end
  local keyword = VARIANTS[variability.kind] or VARIANTS.inclusive
  for _, variant in ipairs(variability.variants) do
    if not variant.stereotypes:collect("name"):includes(keyword) then
      file:annotate(file.nodes[variant], "keywords", keyword)
    end
  end
end

---@param model weft.Model
---@param stream weft.Stream
return function(model, stream)
  local file, root = File.new(model), model:root()
  if model.format == "uml" then
    local message = "only behaviour diagrams, classes, operations and use cases are written, without layout"
    weft.report("format/left-out", model.path, message)
  end
  file.root = file:element({}, "uml:Model", "Model", root)
  for _, class in ipairs(root.classes) do
    add_class(file, class, #class.operations == 0 and #weft.referrers(class, "actors") > 0 and "Actor" or "Class")
  end
  for _, use_case in ipairs(root.useCases) do
    add_use_case(file, use_case)
  end
  for _, diagram in ipairs(root.diagrams) do
    local class = weft.class_name(diagram)
    local node = file:element(file.root, "packagedElement", class, diagram)
    node.attributes.precondition = add_conditions(file, node, diagram, "precondition")
    node.attributes.postcondition = add_conditions(file, node, diagram, "postcondition")
    DIAGRAMS[class](file, node, diagram)
  end
  for _, variability in ipairs(root.variabilities) do
    add_variability(file, variability)
  end
  for _, constraint in ipairs(root.constraints) do
    add_dependency(file, constraint.source, constraint.target, constraint.kind)
  end
  file:write(stream)
end
