-- The PlantUML and Mermaid text that draw.io keeps with a picture that it made from it.
local json = require("weft.json")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local function lines_of(written, where)
  local ok, value = weft.catch(json.decode, written, where.file)
  if not (ok and type(value) == "table" and type(value.data) == "string") then
    weft.raise("drawio/damaged", where, "the text that this picture was made from is damaged")
  end
  local lines = text.lines(value.data, where.file)
  for _, line in ipairs(lines) do
    line.line, line.column = where.line, where.column
  end
  return lines
end

---A picture that was made into shapes is read from those, since they may have been edited.
---@param shape drawio.Cell
---@return common.Source[]
return function(shape)
  local plantuml, mermaid = shape.attributes.plantUmlData, shape.attributes.mermaidData
  if shape.children[1] or not (plantuml or mermaid) then
    return {}
  end
  local lines = lines_of(plantuml or mermaid, shape.where)
  if plantuml then
    -- It was whole enough to be drawn.
    return require("transforms.notations.diagrams.plantuml.reader").sources(lines, true)
  end
  return { require("transforms.notations.diagrams.mermaid.reader").source(lines, shape.where) }
end
