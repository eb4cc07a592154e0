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

-- The closest pairs go first. Then a text that is left takes an arrow whose own text can move to a free one.
local function match(pairings)
  local text_of, line_of, options = {}, {}, pairings:groupBy(function(pair)
    return pair.text
  end)
  local function take(pair)
    text_of[pair.line], line_of[pair.text] = pair.text, pair.line
  end
  local function is_free(pair)
    return not text_of[pair.line]
  end
  for _, pair in ipairs(pairings) do
    if not line_of[pair.text] and is_free(pair) then
      take(pair)
    end
  end
  for _, pair in ipairs(pairings) do
    local other = not line_of[pair.text]
      and pair.gap <= TOUCHING
      and weft.list(options[text_of[pair.line]]):any(is_free)
    if other then
      take(other)
      take(pair)
    end
  end
  return line_of
end

---Each arrow takes one text, with any others that touch it and belong to no other.
---@param texts drawio.Cell[] from the top down
---@param arrows drawio.Cell[]
---@param handicap fun(arrow: drawio.Cell, text: drawio.Point, nearest: drawio.Point): number added to the distance
function captions.assign(texts, arrows, handicap)
  local segments, pairings = Index.of_segments(arrows), weft.list()
  for _, cell in ipairs(texts) do
    pairings:addAll(not cell.taken and candidates(cell, segments, handicap) or {})
  end
  local line_of, parts = match(pairings:sortBy("cost")), {}
  for _, pair in ipairs(pairings) do
    line_of[pair.text] = line_of[pair.text] or pair.is_nearest and pair.gap <= TOUCHING and pair.line or nil
  end
  for _, cell in ipairs(texts) do
    local line = line_of[cell]
    if line then
      cell.taken, parts[line] = true, parts[line] or {}
      table.insert(parts[line], cell.label)
    end
  end
  for _, arrow in ipairs(arrows) do
    arrow.label = parts[arrow] and text.one_line(table.concat(parts[arrow], "\n")) or arrow.label
  end
end

return captions
