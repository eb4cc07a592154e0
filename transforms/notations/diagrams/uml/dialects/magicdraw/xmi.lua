-- MagicDraw and Cameo: standard XMI, with the drawings' names in an extension of their behaviour.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local read_xmi = require("transforms.notations.diagrams.uml.xmi.xmi2")
local tree = require("transforms.notations.diagrams.common.tree")

---@type uml.Dialect
return function(root, path)
  local source = read_xmi(root, path)
  for _, element in ipairs(source.elements) do
    for _, extension in ipairs(tree.children(element.node, "Extension")) do
      local drawn = tree.attributes(extension, "modelExtension", "ownedDiagram").name
      element.drawn_name = element.drawn_name or plain.line(drawn)
    end
  end
  return source
end
