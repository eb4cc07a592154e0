-- Gives arrows that have no label the loose text that stands beside them.
local Index = require("transforms.notations.diagrams.drawio.index")
local geometry = require("transforms.notations.diagrams.common.geometry")
local matching = require("transforms.notations.diagrams.drawio.matching")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local REACH = 45
local TOUCHING = 12
local MAX_OPTIONS = 8

local captions = { REACH = REACH }

---A habit is a way of placing labels, such as above their arrows. It gives what to add to the distance between a
---text's middle and the nearest point of an arrow, for a text that is placed otherwise.
---@alias drawio.Habit fun(arrow: drawio.Cell, text: common.Point, nearest: common.Point): number

---The part of a text's box that its letters fill, which is often much less.
---@param cell drawio.Cell
---@return common.Box
function captions.ink(cell)
  if cell.rotation ~= 0 or cell.style.horizontal == "0" then
    return cell
  end
  local size = math.max(6, math.min(tonumber(cell.style.fontSize or "") or 12, 100))
  local room, widest, rows = cell.style.whiteSpace == "wrap" and math.max(cell.width, size) or math.huge, 0, 0
  for line in cell.label:gmatch("[^\n]+") do
    local width = weft.width(line) * size * 0.52
    widest, rows = math.max(widest, math.min(width, room)), rows + math.max(1, math.ceil(width / room))
  end
  local is_plain, height = cell.style.named == "text", rows * size * 1.2
  local across = ({ left = 0, center = 0.5, right = 1 })[cell.style.align] or is_plain and 0 or 0.5
  local down = ({ top = 0, middle = 0.5, bottom = 1 })[cell.style.verticalAlign] or is_plain and 0 or 0.5
  local left, top = cell.left + (cell.width - widest) * across, cell.top + (cell.height - height) * down
  return { left = left, top = top, right = left + widest, bottom = top + height }
end

local function candidates(cell, segments, habit)
  local ink, found = captions.ink(cell), {}
  local middle, nearest = geometry.centre(ink), math.huge
  for _, segment in ipairs(segments:near(geometry.bounds({ ink, cell }), REACH)) do
    local point, distance = geometry.on_segment(middle, segment.from, segment.to)
    local to_ink = geometry.gap(ink, geometry.box(point))
    local gap = math.min(to_ink, geometry.gap(cell, geometry.box(point)) + TOUCHING)
    if gap <= REACH then
      local cost = gap + distance / 3 + habit(segment.line, middle, point)
      found[#found + 1], nearest =
        { text = cell, line = segment.line, gap = to_ink, cost = cost }, math.min(nearest, cost)
    end
  end
  local options = weft.list(found):select(function(pair)
    pair.is_nearest = pair.cost == nearest
    return pair.line.label == "" and pair.cost <= nearest + TOUCHING
  end)
  return table.move(options:sortBy("cost"), 1, MAX_OPTIONS, 1, {})
end

local function match(texts, segments, habit)
  local options = {}
  for _, cell in ipairs(texts) do
    options[cell] = cell.taken and {} or candidates(cell, segments, habit)
  end
  local line_of, cost = matching(texts, options)
  for _, cell in ipairs(texts) do
    local pair = options[cell][1]
    local touches = pair and pair.is_nearest and pair.gap <= TOUCHING
    if touches and not line_of[cell] then
      line_of[cell] = pair.line
    end
  end
  return line_of, cost
end

---Each arrow takes one text, with any others that touch it and belong to no other.
---@param texts drawio.Cell[] from the top down
---@param arrows drawio.Cell[]
---@param habits drawio.Habit[] the first decides, unless another fits the whole drawing clearly better
function captions.assign(texts, arrows, habits)
  local segments, parts, line_of, least = Index.of_segments(arrows), {}, {}, math.huge
  for _, habit in ipairs(habits) do
    local lines, cost = match(texts, segments, habit)
    if cost < least - TOUCHING then
      line_of, least = lines, cost
    end
  end
  for _, cell in ipairs(texts) do
    local line = line_of[cell]
    if line then
      cell.taken = true
      tables.append(parts, line, cell.label)
    end
  end
  for _, arrow in ipairs(arrows) do
    arrow.label = parts[arrow] and text.join_lines(table.concat(parts[arrow], "\n")) or arrow.label
  end
end

return captions
