-- A figure is one diagram as it stands on a page, before it becomes part of the model.
local geometry = require("transforms.notations.diagrams.common.geometry")
local text = require("transforms.notations.diagrams.common.text")

local PREFIXES = { "^[Ss][Dd][ :]+", "^act ", "^st?m ", "^%$STATEMACHINE ?: ?" }
local CAPTION_GAP = 100

---@class drawio.Figure: common.Box
---@field where weft.Position
---@field title string? on its frame
---@field caption string?
---@field steps drawio.Cell[] what a note can be about
---@field notes common.Note[]?
---@field omissions { where: weft.Position, text: string }[]
---@field skipped { where: weft.Position, text: string }[] what is not read either, but cannot steer the flow
---@field build fun(document: common.Document, figure: drawio.Figure): weft.Object
---@field [string] any what `build` needs
local Figure = {}
Figure.__index = Figure

---@param parts table[] one or more boxes, the first with `where`
---@return drawio.Figure
function Figure.new(parts)
  local self = geometry.bounds(parts) ---@type table
  self.where, self.steps, self.omissions, self.skipped = parts[1].where, {}, {}, {}
  return setmetatable(self, Figure)
end

---A cell in words by which the user can find it.
---@param noun string
---@param cell table
---@return string
function Figure.describe(noun, cell)
  if cell.label ~= "" then
    return ("the %s '%s'"):format(noun, text.excerpt(text.join_lines(cell.label)))
  end
  local middle = geometry.centre(cell)
  return ("the %s at %.0f, %.0f"):format(noun, middle.x, middle.y)
end

---Records that a cell may be a step, and has no place in the diagram.
---@param noun string
---@param cell table
---@param fault string
function Figure:omit(noun, cell, fault)
  cell.taken = true
  table.insert(self.omissions, { where = cell.where, text = Figure.describe(noun, cell) .. " " .. fault })
end

---Records that a cell says something which the diagram lacks, though it is no step.
---@param noun string
---@param cell table
---@param reason string
function Figure:skip(noun, cell, reason)
  cell.taken = true
  table.insert(self.skipped, { where = cell.where, text = Figure.describe(noun, cell) .. ": " .. reason })
end

---Takes a frame's label as the title, without the kind of diagram that UML puts first.
---@param label string
function Figure:entitle(label)
  self.heading = text.join_lines(label)
  local title = self.heading
  for _, prefix in ipairs(PREFIXES) do
    title = title:match(prefix .. "(.*)") or title
  end
  self.title = title ~= "frame" and title ~= "sd" and text.present(title) or nil
end

local function stands_out(cell)
  local written = cell.attributes.label or cell.attributes.value or ""
  local size = tonumber(written:match("font%-size: ?(%d+)px") or cell.style.fontSize or "") or 0
  local is_bold = (cell.style.fontStyle or ""):find("^[1357]$") or written:find("<b[ >]")
  return size >= 16 or is_bold or written:find("<h%d")
end

---Takes large or bold text above the figure as its `caption`.
---@param texts drawio.Index
function Figure:find_caption(texts)
  local above = { left = self.left, right = self.right, top = self.top - CAPTION_GAP, bottom = self.top }
  local cell = texts:best(above, 0, function(cell)
    return not cell.taken and geometry.centre(cell).y < self.top and stands_out(cell) and self.top - cell.bottom
  end)
  self.caption = cell and cell.label:match("^[^\n]*")
end

return Figure
