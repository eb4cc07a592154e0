-- Boxes and points on a page, where y grows downwards.
local geometry = {}

---@class common.Box
---@field left number
---@field top number
---@field right number
---@field bottom number

---@alias common.Point { x: number, y: number }

local max, min = math.max, math.min

---The box round one point or two.
---@param a common.Point
---@param b common.Point?
---@return common.Box
function geometry.box(a, b)
  b = b or a
  return { left = min(a.x, b.x), top = min(a.y, b.y), right = max(a.x, b.x), bottom = max(a.y, b.y) }
end

---The box round one or more boxes.
---@param boxes common.Box[]
---@return common.Box
function geometry.bounds(boxes)
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for _, box in ipairs(boxes) do
    left, top, right, bottom = min(left, box.left), min(top, box.top), max(right, box.right), max(bottom, box.bottom)
  end
  return { left = left, top = top, right = right, bottom = bottom }
end

---@param box common.Box
---@return common.Point
function geometry.centre(box)
  return { x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2 }
end

---@param box common.Box
---@return number width
---@return number height
function geometry.size(box)
  return box.right - box.left, box.bottom - box.top
end

---@param box common.Box
---@return number
function geometry.area(box)
  return (box.right - box.left) * (box.bottom - box.top)
end

---The distance between two boxes; 0 if they overlap.
---@param a common.Box
---@param b common.Box
---@return number
function geometry.gap(a, b)
  local dx, dy = max(a.left - b.right, b.left - a.right, 0), max(a.top - b.bottom, b.top - a.bottom, 0)
  return math.sqrt(dx * dx + dy * dy)
end

---The distance from a point to a box's outline, from inside or outside.
---@param point common.Point
---@param box common.Box
---@return number
function geometry.to_outline(point, box)
  local depth = min(point.x - box.left, box.right - point.x, point.y - box.top, box.bottom - point.y)
  return depth >= 0 and depth or geometry.gap(geometry.box(point), box)
end

---The point of the segment from `a` to `b` that is nearest to a point, and its distance.
---@param point common.Point
---@param a common.Point
---@param b common.Point
---@return common.Point
---@return number
function geometry.on_segment(point, a, b)
  local dx, dy = b.x - a.x, b.y - a.y
  local share = max(0, min(1, ((point.x - a.x) * dx + (point.y - a.y) * dy) / max(dx * dx + dy * dy, 1e-9)))
  local x, y = a.x + share * dx, a.y + share * dy
  return { x = x, y = y }, math.sqrt((point.x - x) ^ 2 + (point.y - y) ^ 2)
end

---Whether a box is the larger, and holds nearly all of the other.
---@param outer common.Box
---@param inner common.Box
---@return boolean
function geometry.holds(outer, inner)
  local dx, dy = (inner.right - inner.left) / 4, (inner.bottom - inner.top) / 4
  local is_across = inner.left + dx >= outer.left and inner.right - dx <= outer.right
  local is_down = inner.top + dy >= outer.top and inner.bottom - dy <= outer.bottom
  return is_across and is_down and geometry.area(outer) > geometry.area(inner)
end

return geometry
