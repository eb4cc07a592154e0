-- PlantUML's preprocessor: includes, variables, macros, functions, conditions and loops. It reads local files only.
local Expansion = require("transforms.notations.diagrams.plantuml.preprocessor.expansion")
local source = require("transforms.notations.diagrams.plantuml.preprocessor.source")
local weft = require("weft")

local preprocessor = {}

preprocessor.blocks = source.blocks

-- Leaves out YAML front matter, and the diagrams that labels embed between {{ and }}.
local function without_asides(lines)
  local kept, opened = {}, {}
  for index, line in ipairs(lines) do
    kept[#kept + 1] = line
    local ends_front_matter = line.text == "---" and index > 1 and kept[1] == lines[1] and kept[1].text == "---"
    if line.text:find("^{{%a*$") then
      opened[#opened + 1] = #kept
    elseif line.text == "}}" and opened[1] or ends_front_matter then
      for position = #kept, table.remove(opened) or 1, -1 do
        kept[position] = nil
      end
    end
  end
  return kept
end

---The lines of a diagram, each with the position at which its author wrote it.
---@param block plantuml.Block
---@return common.Line[]
function preprocessor.expand(block)
  if block.unclosed then
    local message = "@start%s is never closed by @end%s; is the file cut short?"
    weft.raise("diagram/unclosed", block, message, block.kind, block.kind)
  end
  block.skipped = {}
  local run = Expansion.new(block)
  run:run(source.tree(block))
  return without_asides(run.output)
end

return preprocessor
