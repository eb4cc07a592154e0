-- Papyrus and Eclipse UML2. The names of the drawings are in a `.notation` file beside the model.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local read_xmi = require("transforms.notations.diagrams.uml.xmi.xmi2")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tree = require("transforms.notations.diagrams.common.tree")
local weft = require("weft")
local xml = require("weft.xml")

local function read_drawn_names(source)
  local path = source.path:gsub("%.[^./]*$", "") .. ".notation"
  if weft.file_kind(path) ~= "file" then
    return
  end
  local parsed, root = weft.catch(xml.parse, weft.read_bytes(path), path)
  if not parsed then
    return sketch.skip({ file = source.path }, "the names of the drawings", nil, root)
  end
  for _, drawing in ipairs(root.name == "Diagram" and { root } or tree.children(root, "Diagram")) do
    local behaviour = source.by_id[(tree.attributes(drawing, "element").href or ""):match("[^#]*$")]
    -- Papyrus prints the behaviour's own name in the frame.
    if behaviour and not plain.chosen(behaviour.name) then
      behaviour.drawn_name = behaviour.drawn_name or plain.line(drawing.attributes.name)
    end
  end
end

---@type uml.Dialect
return function(root, path)
  local source = read_xmi(root, path)
  read_drawn_names(source)
  return source
end
