-- Where a line runs. A file holds only the points that the user fixed, and draw.io works out the rest as it draws.
-- This comes close enough to order messages and to tell which line a text stands beside.
local geometry = require("transforms.notations.diagrams.common.geometry")

local routes = {}

local QUARTER_TURNS = { south = 1, west = 2, north = 3 }
local SQUARE = { orthogonalEdgeStyle = true, elbowEdgeStyle = true, segmentEdgeStyle = true }
local LOOP = 20

local function clamp(value, least, most)
  return math.max(least, math.min(most, value))
end

local function fraction(written)
  local value = tonumber(written or "")
  return value and clamp(value, -1e4, 1e4)
end

-- The point at fractions of a shape's sides, which turn and flip with it.
local function point_of(shape, x, y)
  local style, middle = shape.style, geometry.centre(shape)
  x = (x - 0.5) * (style.flipH == "1" and -1 or 1)
  y = (y - 0.5) * (style.flipV == "1" and -1 or 1)
  for _ = 1, QUARTER_TURNS[style.direction] or 0 do
    x, y = -y, x
  end
  x, y = x * shape.width, y * shape.height
  local cosine, sine = math.cos(shape.rotation), math.sin(shape.rotation)
  return { x = middle.x + x * cosine - y * sine, y = middle.y + x * sine + y * cosine }
end

-- An end is a fixed `point`, or floats on the outline of its `shape`.
local function end_of(line, side, prefix)
  local shape, stored = line[side], line.points[side .. "Point"]
  if not (shape and shape.rotation) then
    local point = stored or line.points[1]
    point = point and { x = line.origin.x + point.x, y = line.origin.y + point.y } or line.origin
    return { point = point, box = geometry.box(point) }
  end
  local x, y = fraction(line.style[prefix .. "X"]), fraction(line.style[prefix .. "Y"])
  local point = x and y and point_of(shape, x, y)
  if not point then
    return { shape = shape, box = shape }
  end
  point.x = point.x + (fraction(line.style[prefix .. "Dx"]) or 0)
  point.y = point.y + (fraction(line.style[prefix .. "Dy"]) or 0)
  local beside = math.min(math.abs(point.x - shape.left), math.abs(point.x - shape.right))
  local upright = math.min(math.abs(point.y - shape.top), math.abs(point.y - shape.bottom)) < beside
  if shape.form == "lifeline" and line.style[prefix .. "Perimeter"] ~= "0" then
    point.x, upright = geometry.centre(shape).x, false
  end
  return { point = point, box = geometry.box(point), upright = upright }
end

-- Where a floating end leaves its shape for a point, and whether it does so vertically.
local function leave(tip, towards, is_square, prefers_upright)
  local shape = tip.shape
  if not shape then
    return tip.point, tip.upright
  end
  local middle = geometry.centre(shape)
  local x, y = clamp(towards.x, shape.left, shape.right), clamp(towards.y, shape.top, shape.bottom)
  if shape.form == "lifeline" then
    return { x = middle.x, y = y }, false
  elseif (is_square or shape.style.perimeter == "orthogonalPerimeter") and (x == towards.x or y == towards.y) then
    return { x = x, y = y }, y ~= towards.y
  elseif is_square then
    return prefers_upright and { x = middle.x, y = y } or { x = x, y = middle.y }, prefers_upright
  end
  local dx, dy = towards.x - middle.x, towards.y - middle.y
  local width, height = geometry.size(shape)
  local reach = math.max(math.abs(dx) / math.max(width / 2, 1), math.abs(dy) / math.max(height / 2, 1), 1e-9)
  return { x = middle.x + dx / reach, y = middle.y + dy / reach }
end

-- The place that a square line without waypoints heads for, if its ends face each other.
local function between(a, b)
  local left, right = math.max(a.left, b.left), math.min(a.right, b.right)
  local top, bottom = math.max(a.top, b.top), math.min(a.bottom, b.bottom)
  return (left <= right or top <= bottom) and { x = (left + right) / 2, y = (top + bottom) / 2 } or nil
end

-- Whether each end of a square line without waypoints is vertical.
local function bearings(source, target)
  local a, b = source.box, target.box
  local is_stacked, is_level = a.left <= b.right and b.left <= a.right, a.top <= b.bottom and b.top <= a.bottom
  local function bearing(tip, other, otherwise)
    if tip.upright ~= nil then
      return tip.upright
    elseif is_stacked ~= is_level then
      return is_stacked
    end
    return other.upright or other.upright == nil and otherwise
  end
  return bearing(source, target, false), bearing(target, source, true)
end

-- The middle of the side that faces the other end, or the place on it straight across from a fixed one.
local function side_of(tip, other, upright)
  local middle, towards = geometry.centre(tip.box), geometry.centre(other.box)
  local x, y = clamp(towards.x, tip.box.left, tip.box.right), clamp(towards.y, tip.box.top, tip.box.bottom)
  if upright then
    return { x = other.point and x == towards.x and x or middle.x, y = y }
  end
  y = other.point and y == towards.y and y or middle.y
  return { x = tip.shape and tip.shape.form == "lifeline" and middle.x or x, y = y }
end

local function with_corners(points, starts_upright, ends_upright)
  local route, upright = { points[1] }, starts_upright
  for at = 2, #points do
    local from, to = points[at - 1], points[at]
    local dx, dy = math.abs(to.x - from.x), math.abs(to.y - from.y)
    if dx < 2 or dy < 2 then
      upright = dx + dy < 2 and upright or dx + dy >= 2 and dy < 2
    elseif #points == 2 and upright == ends_upright then
      local x, y = (from.x + to.x) / 2, (from.y + to.y) / 2
      route[2] = upright and { x = from.x, y = y } or { x = x, y = from.y }
      route[3] = upright and { x = to.x, y = y } or { x = x, y = to.y }
    else
      if at == #points and ends_upright ~= nil then
        upright = not ends_upright
      end
      route[#route + 1] = upright and { x = from.x, y = to.y } or { x = to.x, y = from.y }
    end
    route[#route + 1] = to
  end
  return route
end

---@param line drawio.Cell
---@return common.Point[] route of two points or more
function routes.of_line(line)
  local style, points = line.style, {}
  local source, target = end_of(line, "source", "exit"), end_of(line, "target", "entry")
  local is_square, is_elbow = SQUARE[style.edgeStyle] and style.noEdgeStyle ~= "1", style.edgeStyle == "elbowEdgeStyle"
  for at, point in ipairs(line.points) do
    points[at] = (at == 1 or not is_elbow) and { x = line.origin.x + point.x, y = line.origin.y + point.y } or nil
  end
  if not points[1] and source.shape and source.shape == target.shape then
    local x, y = source.box.right + LOOP, geometry.centre(source.box).y
    points = { { x = x, y = y - LOOP / 2 }, { x = x, y = y + LOOP / 2 } }
  end
  local first, last, starts_upright, ends_upright
  if is_square and not is_elbow and not points[1] then
    starts_upright, ends_upright = bearings(source, target)
    first, last = side_of(source, target, starts_upright), side_of(target, source, ends_upright)
  else
    local facing, upright = is_square and between(source.box, target.box), is_elbow and style.elbow == "vertical"
    last, ends_upright = leave(target, points[#points] or facing or geometry.centre(source.box), is_square, upright)
    first, starts_upright = leave(source, points[1] or facing or last, is_square, upright)
  end
  table.insert(points, 1, first)
  points[#points + 1] = last
  return is_square and with_corners(points, starts_upright or false, ends_upright) or points
end

---The route of a shape that looks like a line or an arrow.
---@param shape drawio.Cell
---@return common.Point[]
function routes.of_shape(shape)
  return { point_of(shape, 0, 0.5), point_of(shape, 1, 0.5) }
end

return routes
