-- A figure is one diagram as it stands on a page, before it becomes part of the model.
local geometry = require("transforms.drawio.geometry")
local text = require("transforms.textual.text")

---@class drawio.Figure: drawio.Box
---@field where weft.Position
---@field title string?
---@field steps drawio.Cell[] what a note can be about
---@field notes { text: string, where: weft.Position }[]?
---@field omissions { where: weft.Position, text: string }[]
---@field build fun(document: textual.Document, figure: drawio.Figure): weft.Object
---@field [string] any what `build` needs
local Figure = {}
Figure.__index = Figure

---@param parts table[] one or more boxes, the first with `where`
---@param build fun(document: textual.Document, figure: drawio.Figure): weft.Object
---@return drawio.Figure
function Figure.new(parts, build)
  local self = geometry.bounds(parts) ---@type table
  self.where, self.build, self.steps, self.omissions = parts[1].where, build, {}, {}
  return setmetatable(self, Figure)
end

---A cell in words by which the user can find it.
---@param noun string
---@param cell table
---@return string
function Figure.describe(noun, cell)
  if cell.label ~= "" then
    return ("the %s '%s'"):format(noun, text.excerpt(text.one_line(cell.label)))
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

---Takes a frame's label as the title, without the kind of diagram that UML puts first.
---@param label string
function Figure:entitle(label)
  label = text.one_line(label)
  self.heading = label
  label = label:match("^[Ss][Dd][ :]+(.*)") or label:match("^act (.*)") or label:match("^stm (.*)") or label
  self.title = label ~= "frame" and label ~= "sd" and text.present(label:match("^%$STATEMACHINE ?: ?(.*)") or label)
    or nil
end

return Figure
