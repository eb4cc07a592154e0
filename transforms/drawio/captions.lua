-- Gives arrows that have no label the loose text that stands beside them.
local Index = require("transforms.drawio.index")
local geometry = require("transforms.drawio.geometry")
local text = require("transforms.textual.text")
local weft = require("weft")

local captions = {}

local REACH = 45
local TOUCHING = 12

---The part of a text's box that its letters fill, which is often much less.
---@param cell drawio.Cell
---@return drawio.Box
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

local function candidates(cell, segments, handicap)
  local ink, found = captions.ink(cell), {}
  local middle, nearest = geometry.centre(ink), math.huge
  for _, segment in ipairs(segments:near(geometry.bounds({ ink, cell }), REACH)) do
    local point, distance = geometry.on_segment(middle, segment.from, segment.to)
    local to_ink = geometry.gap(ink, geometry.box(point))
    local gap = math.min(to_ink, geometry.gap(cell, geometry.box(point)) + TOUCHING)
    if gap <= REACH then
      local cost = gap + distance / 3 + handicap(segment.line, middle, point)
      found[#found + 1], nearest =
        { text = cell, line = segment.line, gap = to_ink, cost = cost }, math.min(nearest, cost)
    end
  end
  return weft.list(found):select(function(pair)
    pair.is_nearest = pair.cost == nearest
    return pair.line.label == "" and pair.cost <= nearest + TOUCHING
  end)
end

---The closest pairs go first, and each arrow takes one text, with any others that touch it.
---@param texts drawio.Cell[]
---@param arrows drawio.Cell[]
---@param handicap fun(arrow: drawio.Cell, text: drawio.Point, nearest: drawio.Point): number added to the distance
function captions.assign(texts, arrows, handicap)
  local segments, pairings, parts = Index.of_segments(arrows), weft.list(), {}
  for _, cell in ipairs(texts) do
    pairings:addAll(not cell.taken and candidates(cell, segments, handicap) or {})
  end
  pairings = pairings:sortBy("cost")
  for _, is_first in ipairs({ true, false }) do
    for _, pair in ipairs(pairings) do
      local fits = is_first and not parts[pair.line] or not is_first and pair.is_nearest and pair.gap <= TOUCHING
      if fits and not pair.text.taken then
        pair.text.taken, parts[pair.line] = true, parts[pair.line] or weft.list()
        parts[pair.line]:add(pair.text)
      end
    end
  end
  for _, arrow in ipairs(arrows) do
    arrow.label = parts[arrow] and text.one_line(parts[arrow]:sortBy("top"):collect("label"):join("\n")) or arrow.label
  end
end

return captions
