-- Finds the boxes near a place: an R-tree, packed once by sorting into vertical strips and those from the top.
local geometry = require("transforms.notations.diagrams.common.geometry")
local weft = require("weft")

local FANOUT = 8
-- Only a heap of shapes on one spot makes searches long, and it would make reading quadratic.
local FREE_VISITS, VISITS_PER_SEARCH = 2000000, 300

---@class drawio.Index
---@field root table
---@field visits integer those that are left
local Index = {}
Index.__index = Index

local function sorted(boxes, first, last, low, high)
  local part = table.move(boxes, first, math.min(last, #boxes), 1, {})
  table.sort(part, function(a, b)
    return a[low] + a[high] < b[low] + b[high]
  end)
  return part
end

local function branch(boxes, first, last)
  local children = table.move(boxes, first, math.min(last, #boxes), 1, {})
  local node = geometry.bounds(children) ---@type table
  node.below = children
  return node
end

---@param boxes table[] each with the fields of a common.Box, and `where`
---@return drawio.Index
function Index.new(boxes)
  while #boxes > FANOUT do
    local level, strip = {}, FANOUT * math.ceil(math.sqrt(#boxes / FANOUT))
    boxes = sorted(boxes, 1, #boxes, "left", "right")
    for start = 1, #boxes, strip do
      local column = sorted(boxes, start, start + strip - 1, "top", "bottom")
      for first = 1, #column, FANOUT do
        level[#level + 1] = branch(column, first, first + FANOUT - 1)
      end
    end
    boxes = level
  end
  return setmetatable({ root = branch(boxes, 1, FANOUT), visits = FREE_VISITS }, Index)
end

---The boxes that come within a margin of a box.
---@param box common.Box
---@param margin number
---@return table[]
function Index:near(box, margin)
  local left, top, right, bottom = box.left - margin, box.top - margin, box.right + margin, box.bottom + margin
  local open, found = { self.root }, {}
  for _, node in ipairs(open) do
    for _, item in ipairs(node.below) do
      if item.left <= right and item.right >= left and item.top <= bottom and item.bottom >= top then
        local list = item.below and open or found
        list[#list + 1] = item
      end
    end
  end
  self.visits = self.visits + VISITS_PER_SEARCH - #found
  if self.visits < 0 then
    weft.raise("limit/shapes", found[1].where, "too many shapes lie on top of each other here")
  end
  return found
end

---A box that the middle of a box lies in.
---@param box common.Box
---@return any item
function Index:at(box)
  return self:near(geometry.box(geometry.centre(box)), 0)[1]
end

---Of the boxes within a margin, the one that costs least. One that has no cost does not count.
---@param box common.Box
---@param margin number
---@param cost fun(item: any): number|false|nil
---@return any item
---@return number cost
function Index:best(box, margin, cost)
  local best, least = nil, math.huge
  for _, item in ipairs(self:near(box, margin)) do
    local price = cost(item)
    if price and price < least then
      best, least = item, price
    end
  end
  return best, least
end

---The smallest box that holds a box.
---@param box common.Box
---@param admits? fun(item: any): any
---@return any item
function Index:holder(box, admits)
  return (
    self:best(geometry.box(geometry.centre(box)), 0, function(item)
      return geometry.holds(item, box) and (not admits or admits(item)) and geometry.area(item)
    end)
  )
end

---An index of the straight parts of lines. Each is a box with `line`, `from` and `to`.
---@param lines drawio.Cell[]
---@return drawio.Index
function Index.of_segments(lines)
  local segments = {}
  for _, line in ipairs(lines) do
    for at = 2, #line.route do
      local segment = geometry.box(line.route[at - 1], line.route[at]) ---@type table
      segment.line, segment.from, segment.to, segment.where = line, line.route[at - 1], line.route[at], line.where
      segments[#segments + 1] = segment
    end
  end
  return Index.new(segments)
end

return Index
