-- draw.io: the sequence, activity and state diagrams in its files and editable pictures. See docs/drawio.md.
--
-- A file holds only shapes and lines. pages.lua unpacks it and cells.lua places them; sequences.lua and graphs.lua find
-- figures (diagrams as they stand on a page) among them, which interaction.lua, activity.lua and machine.lua build as
-- the text notations do.
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local drawio = {}

local PNG_MARKS = { "tEXtmxfile", "tEXtmxGraphModel", "zTXtmxGraphModel" }
local SVG_MARKS = { "&lt;mx", "%%3Cmx", "PG14" }

---@param source weft.Source
---@return boolean
function drawio.recognise(source)
  if source.head:find("^\x89PNG") then
    return text.finds_any(source.head, PNG_MARKS)
  end
  local head = (source.head .. "-->"):gsub("<!%-%-.-%-%->", "") -- the head may end inside a comment
  local root, attributes = (head:find("^%s*<") and head or ""):match("<(%a+)([^<]*)")
  local content = root == "svg" and attributes:match("%scontent=[\"'](.*)")
  return root == "mxfile" or root == "mxGraphModel" or text.finds_any((content or ""):sub(1, 200), SVG_MARKS)
end

---Whether a file lies beside the one that it was exported from, so that a folder holds its diagrams twice.
---@param path string
---@return boolean
function drawio.is_export(path)
  local base = path:gsub("%.[^.]*$", ""):gsub("%.drawio$", "")
  return weft.file_kind(base .. ".drawio") == "file"
    or weft.path.extension(path) == "png" and weft.file_kind(base .. ".drawio.svg") == "file"
end

---@param path string
---@return weft.Model
function drawio.read(path)
  return require("transforms.notations.diagrams.drawio.reader")(path)
end

return drawio
