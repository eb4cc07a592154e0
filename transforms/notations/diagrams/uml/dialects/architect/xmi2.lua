-- Enterprise Architect's XMI 2: the standard part, corrected by the extension in which every element recurs.
local read_xmi = require("transforms.notations.diagrams.uml.xmi.xmi2")
local repository = require("transforms.notations.diagrams.uml.dialects.architect.repository")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tables = require("weft.tables")
local tree = require("transforms.notations.diagrams.common.tree")
local weft = require("weft")

local function properties_of(record)
  local properties = tables.merge(
    tree.attributes(record, "properties"),
    tree.attributes(record, "extendedProperties"),
    tree.attributes(record, "appearance")
  )
  properties.xrefs = tree.attributes(record, "xrefs").value
  properties.documentation = properties.documentation or tree.attributes(record, "documentation").value
  return properties
end

local function read_tag(element, attributes)
  -- Each tag is exported as a stereotype too.
  element.stereotypes = weft.list(element.stereotypes):reject(function(stereotype)
    return stereotype.name == attributes.name
  end)
  -- A long value is kept in the tag's notes.
  local value = (attributes.value or ""):gsub("^<memo>#NOTES#", ""):gsub("#NOTES#.*", "")
  if attributes.name ~= "operation_guid" then
    sketch.tag(element, attributes.name, value == "<memo>" and attributes.notes or value)
  end
end

local function read_records(source, records, describe)
  for _, record in ipairs(records or {}) do
    local element = source.by_id[record.attributes["xmi:idref"] or ""]
    if element and element.form then
      describe(source, element, properties_of(record))
      for _, tag in ipairs(tree.children(tree.child(record, "tags"), "tag")) do
        read_tag(element, tag.attributes)
      end
      for _, constraint in ipairs(tree.child(record, "constraints") or {}) do
        repository.constrain(element, constraint.attributes.type, constraint.attributes.name)
      end
    end
  end
end

-- A drawing shows the object or actor itself, where the standard part has a lifeline typed by it.
local function unwrap_lifeline(lifeline)
  local shown = lifeline.type
  lifeline.stands_for = shown
  if shown and shown.node and shown.node.type == "InstanceSpecification" then
    lifeline.type = shown.type
    table.insert(lifeline.parts, shown)
  end
end

---@type uml.Dialect
return function(root, path)
  local source = read_xmi(root, path)
  for _, element in ipairs(source.elements) do
    if element.form == "lifeline" then
      unwrap_lifeline(element)
    end
    -- Every transition is exported as local.
    element.transition_kind = element.transition_kind ~= "local" and element.transition_kind or nil
  end
  for _, extension in ipairs(tree.children(root, "Extension")) do
    read_records(source, tree.child(extension, "elements"), repository.describe_element)
    read_records(source, tree.child(extension, "connectors"), repository.describe_connector)
    for _, node in ipairs(tree.child(extension, "diagrams") or {}) do
      local properties = tree.attributes(node, "properties")
      local diagram = { id = node.attributes["xmi:id"], type = properties.type, name = properties.name, where = node }
      diagram.parent = tree.attributes(node, "model").parent
      repository.draw(source, diagram, tree.child(node, "elements") or {})
    end
  end
  repository.finish(source)
  return source
end
