-- Modelio's XMI export: standard XMI, with what its own metamodel adds in annotations of the source `Objing`. That is
-- where a typed trigger is, and the height at which each part of a sequence diagram is drawn.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local read_xmi = require("transforms.notations.diagrams.uml.xmi.xmi2")
local tree = require("transforms.notations.diagrams.common.tree")

local function annotation(element, name)
  for _, holder in ipairs(tree.children(element.node, "eAnnotations")) do
    for _, entry in ipairs(holder.attributes.source == "Objing" and holder or {}) do
      if entry.attributes.name == name then
        return plain.line(tree.attributes(entry, "defaultValue").value)
      end
    end
  end
end

-- A message is as high as its first end.
local function height(element)
  local top = tonumber(annotation(element, "LineNumber") or "")
  for _, part in ipairs(element.parts) do
    top = top or tonumber(annotation(part, "LineNumber") or "")
  end
  return top
end

---@type uml.Dialect
return function(root, path)
  local source = read_xmi(root, path)
  for _, element in ipairs(source.elements) do
    local top = element.rank and height(element)
    element.rank = top and { top, element.index } or element.rank
    element.drawn_name = annotation(element, "DiagramName")
    if element.form == "link" and element.triggers then
      local received = annotation(element, "ReceivedEvent")
      element.triggers[1] = element.triggers[1] or received and { label = received, typed = true }
      element.effect = element.effect or annotation(element, "Signal")
    end
  end
  return source
end
