-- A picture as SVG: Graphviz's layout of whatever DOT the model is written as.
local weft = require("weft")

local svg = {}

local STATEMENT_LIMIT = 5000

-- Laying arrows out in layers takes minutes beyond this much work, in which a labelled arrow counts thrice.
local LAYERED_WORK = 600

---@param dot string one graph
---@param where weft.Where? what it shows
---@return string
function svg.draw(dot, where)
  local statements, work = 0, 0
  for line in dot:gmatch("[^\n]+") do
    statements = statements + 1
    if line:find("->", 1, true) then
      work = work + (line:find("label=", 1, true) and 3 or 1)
    end
  end
  if statements > STATEMENT_LIMIT then
    local format = "the picture has about %d boxes and arrows, and the limit for SVG is %d; write it as .dot"
    weft.raise("limit/picture", where, format, statements, STATEMENT_LIMIT)
  elseif work > LAYERED_WORK then
    dot = dot:gsub("}%s*$", '  graph [layout=sfdp, overlap=prism, sep="+12", outputorder=edgesfirst]\n}\n')
  end
  return weft.graphviz(dot, "svg")
end

---@param model weft.Model
---@param stream weft.Stream
function svg.write(model, stream)
  stream:write(svg.draw(weft.serialize(model, "dot"), model.path))
end

return svg
