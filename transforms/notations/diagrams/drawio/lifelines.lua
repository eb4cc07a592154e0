-- Finds lifelines: draw.io's own shape, and any head with an upright line or bars below it.
local Index = require("transforms.notations.diagrams.drawio.index")
local captions = require("transforms.notations.diagrams.drawio.captions")
local geometry = require("transforms.notations.diagrams.common.geometry")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

---Its box runs from the top of its head to its end, and is as wide as its bars.
---@class drawio.Lifeline: common.Box
---@field x number
---@field cell drawio.Cell its head
---@field head common.Box
---@field where weft.Position
---@field label string
---@field is_actor boolean
---@field is_certain boolean? it has the shape that is made for it
---@field is_dashed boolean?
---@field parts drawio.Cell[] each has it as its `lifeline`

local NO_HEADS = strings.set("group frame lane note lifeline destroy bar decision start stop point")
local HEAD_GAP = 45 -- leaves room for a name under a figure
local BAR_WIDTH = 32
local ASIDE = 18
local LONGEST_BREAK = 400

local lifelines = {}

local function add_part(lifeline, part)
  part.lifeline, lifeline.parts[#lifeline.parts + 1] = lifeline, part
end

---@param cell drawio.Cell
---@param x number
---@return drawio.Lifeline
function lifelines.new(cell, x)
  local lifeline = { x = x, left = x, right = x, top = cell.top, bottom = cell.bottom, cell = cell, head = cell }
  lifeline.where, lifeline.label, lifeline.parts = cell.where, text.join_lines(cell.label), {}
  lifeline.is_actor = cell.form == "actor" or cell.style.participant == "umlActor"
  add_part(lifeline, cell)
  return lifeline
end

local function of_shape(cell)
  local lifeline = lifelines.new(cell, geometry.centre(cell).x)
  local bottom = cell.top + math.max(0, math.min(tonumber(cell.style.size or "") or 40, cell.height))
  lifeline.head, lifeline.is_certain = { left = cell.left, top = cell.top, right = cell.right, bottom = bottom }, true
  return lifeline
end

local function is_bar(shape)
  local width, height = geometry.size(shape)
  local is_plain = shape.form == "box" or shape.form == "bar"
  local is_tall = shape.label == "" and height >= width / 2 or height >= 2 * width
  return is_plain and is_tall and width <= BAR_WIDTH
end

-- The x of a line's longest upright stretch, if that is nearly all of it. An arrowhead may show the way time runs.
local function axis_of(line)
  local width, height = geometry.size(line)
  if line.taken or height < 10 or width > height / 4 + 4 then
    return nil
  end
  local may_show_time = line.is_dashed or not line.target and line.label == ""
  if line.head and not (may_show_time and height > 200) then
    return nil
  end
  for at = 2, #line.route do
    local stretch = geometry.box(line.route[at - 1], line.route[at])
    local across, down = geometry.size(stretch)
    if down >= height / (width > 4 and 2 or #line.route) and across <= 4 + down / 20 then
      return geometry.centre(stretch).x
    end
  end
end

local function head_above(piece, x, heads)
  local top = { left = x, right = x, top = piece.top - HEAD_GAP, bottom = piece.top + 5 }
  return heads:best(top, 0, function(shape)
    local width = geometry.size(shape)
    local off_centre = math.abs(geometry.centre(shape).x - x)
    local fits = off_centre <= math.max(width / 4, 12) and shape.bottom < piece.bottom and shape.top < piece.top + 5
    return fits and math.abs(piece.top - shape.bottom) + (shape.form == "text" and HEAD_GAP or 0)
  end)
end

-- Pieces come from the top down, so what one continues has been placed before it.
local function place(piece, strokes, heads, found)
  local x = piece.axis or geometry.centre(piece).x
  local function above(reach)
    local box = { left = x - ASIDE, right = x + ASIDE, top = piece.top - reach, bottom = piece.top + 5 }
    local stroke = strokes:best(box, 0, function(other)
      local lifeline = other.lifeline
      local aside = lifeline and math.max(lifeline.left - x, x - lifeline.right, 0)
      return aside and aside <= ASIDE and aside + math.max(piece.top - other.bottom, 0)
    end)
    return stroke and stroke.lifeline
  end
  local lifeline = above(5)
  local head = not lifeline and head_above(piece, x, heads)
  if head and (head.form ~= "text" or not above(HEAD_GAP)) then
    lifeline = head.lifeline or lifelines.new(head, x)
    found[#found + 1] = #lifeline.parts == 1 and lifeline or nil
  end
  lifeline = lifeline or above(LONGEST_BREAK)
  if lifeline then
    add_part(lifeline, piece)
    lifeline.bottom = math.max(lifeline.bottom, piece.bottom)
    lifeline.is_dashed = lifeline.is_dashed or piece.is_dashed
    lifeline.left = math.min(lifeline.left, piece.axis or piece.left)
    lifeline.right = math.max(lifeline.right, piece.axis or piece.right)
  end
end

-- A head with no label has its name beside it, or on a figure that stands on it.
local function name(lifeline, heads)
  local head = lifeline.head
  local caption = heads:best(head, 30, function(shape)
    local box = shape.form == "text" and captions.ink(shape) or shape
    local is_over = box.left - 10 <= lifeline.x and lifeline.x <= box.right + 10
    local gap = geometry.gap(box, head)
    local is_free = shape.label ~= "" and not shape.lifeline and not shape.taken
    return is_free and is_over and gap <= 30 and gap
  end)
  if caption then
    lifeline.label, lifeline.is_actor = text.join_lines(caption.label), lifeline.is_actor or caption.form == "actor"
    add_part(lifeline, caption)
  end
end

---All that could be lifelines; only messages show which of the hand-made ones are.
---@param drawing drawio.Drawing
---@return drawio.Lifeline[]
function lifelines.find(drawing)
  local found, pieces, strokes, heads = {}, weft.list(), weft.list(), {}
  for _, line in ipairs(drawing.lines) do
    line.axis = axis_of(line)
    pieces[#pieces + 1] = line.axis and line
  end
  for _, shape in ipairs(drawing.shapes) do
    if shape.form == "lifeline" then
      found[#found + 1], strokes[#strokes + 1] = of_shape(shape), shape
    elseif is_bar(shape) then
      pieces:add(shape)
    elseif not NO_HEADS[shape.form] and shape.height <= 160 then
      heads[#heads + 1] = shape
    end
  end
  strokes:addAll(pieces)
  local stroke_index, head_index = Index.new(strokes), Index.new(heads)
  for _, piece in ipairs(pieces:sortBy("top")) do
    place(piece, stroke_index, head_index, found)
  end
  for _, lifeline in ipairs(found) do
    if lifeline.label == "" then
      name(lifeline, head_index)
    end
  end
  return found
end

return lifelines
