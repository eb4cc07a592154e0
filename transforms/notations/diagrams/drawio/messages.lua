-- Finds the arrows that run between lifelines, whether they are attached or only come near.
local Index = require("transforms.notations.diagrams.drawio.index")
local geometry = require("transforms.notations.diagrams.common.geometry")
local lifelines = require("transforms.notations.diagrams.drawio.lifelines")
local strings = require("weft.strings")
local weft = require("weft")

local messages = {}

local NEAR = 25
local FARTHEST = 150
local BELOW_END = 200
local ASYNCHRONOUS = strings.set("open openThin async openAsync")
local PARTICIPANTS = strings.set("actor picture store structure")

local function aside(point, lifeline)
  local box = point.y <= lifeline.head.bottom and lifeline.head or lifeline
  return math.max(box.left - point.x, point.x - box.right, 0)
end

-- An arrow that stops short still means the lifeline ahead of it, if it covers most of the way.
local function lifeline_at(point, attached, other, index, may_stop_short)
  local own = attached and attached.lifeline
  if own and aside(point, own) <= 2 * NEAR then
    return own, 0
  end
  local reach = may_stop_short and math.max(NEAR, math.min(math.abs(point.x - other.x) * 0.7, FARTHEST)) or NEAR
  local box = { left = point.x - reach, right = point.x + reach, top = point.y - BELOW_END, bottom = point.y + 10 }
  local column, cost = index:best(box, 0, function(column)
    local lifeline = column.lifeline
    local distance, is_ahead = aside(point, lifeline), (lifeline.x - point.x) * (point.x - other.x) > 0
    local below = math.max(point.y - lifeline.bottom, 0)
    return distance <= (is_ahead and reach or 2 * NEAR) and distance + below / 4
  end)
  return column and column.lifeline or own, cost
end

-- Where the widest stretch of a route starts.
local function height_of(route)
  local widest = 2
  for at = 3, #route do
    widest = math.abs(route[at].x - route[at - 1].x) > math.abs(route[widest].x - route[widest - 1].x) and at or widest
  end
  return route[widest - 1].y
end

local function connect(line, index)
  local first, last = line.route[1], line.route[#line.route]
  local function is_loose(attached, has_dot)
    return not has_dot and not (attached and (PARTICIPANTS[attached.form] or attached.form == "round"))
  end
  local from, from_cost = lifeline_at(first, line.source, last, index, is_loose(line.source, line.is_found))
  local to, to_cost = lifeline_at(last, line.target, first, index, is_loose(line.target, line.is_lost))
  -- A message to oneself turns back. A straight arrow with both ends near one lifeline is merely short.
  if from == to and line.bottom - line.top < 5 and line.right - line.left > 5 then
    if from_cost > to_cost or line.is_found then
      from = nil
    elseif to_cost > from_cost or line.is_lost then
      to = nil
    end
  end
  line.from, line.to = from, to
  line.y = from == to and math.min(first.y, last.y) or height_of(line.route)
  line.touches = from_cost <= NEAR and to_cost <= NEAR
end

local function is_message(line)
  local has_an_end, has_both_ends = line.from or line.to, line.from and line.to
  -- An upright arrow beside a lifeline measures time.
  local is_upright = line.right - line.left < 5 and line.bottom - line.top > 5
  line.is_measure = is_upright and has_an_end and (line.is_two_way or not has_both_ends)
  local is_labelled_link = has_both_ends and line.from ~= line.to and line.label ~= "" and not line.is_dashed
  return has_an_end and not line.is_measure and (line.head or is_labelled_link)
end

local function is_elsewhere(attached, lifeline)
  return attached and attached.lifeline ~= lifeline
end

-- Whether an arrow shows that its ends are lifelines. Flowcharts have upright lines too, but their arrows end on boxes.
local function is_proof(line)
  local from, to = line.from, line.to
  if not (from and to and line.touches) or from == to then
    return false
  end
  local is_level = line.bottom - line.top <= (line.right - line.left) / 3
  local is_within = line.y > math.max(from.head.bottom, to.head.bottom)
    and line.y <= math.min(from.bottom, to.bottom) + 5
  return is_level and is_within and not is_elsewhere(line.source, from) and not is_elsewhere(line.target, to)
end

local function index_of(found)
  local columns = {}
  for at, lifeline in ipairs(found) do
    local column = geometry.bounds({ lifeline, lifeline.head }) ---@type table
    columns[at], column.lifeline, column.where = column, lifeline, lifeline.where
  end
  return Index.new(columns)
end

local function connect_all(lines, found)
  local index = index_of(found)
  return lines:select(function(line)
    if line.taken or line.lifeline then
      return false
    end
    connect(line, index)
    return is_message(line)
  end)
end

-- The hand-made lifelines that messages run between, and the dashed ones in a row with any lifeline.
local function proven(drawing, candidates)
  local proofs = {}
  for _, line in ipairs(connect_all(drawing.lines, candidates)) do
    if is_proof(line) then
      proofs[line.from], proofs[line.to] = (proofs[line.from] or 0) + 1, (proofs[line.to] or 0) + 1
    end
  end
  local function is_proven(lifeline)
    local needed = lifeline.is_dashed and 1 or 2
    return lifeline.is_certain or (proofs[lifeline] or 0) >= needed
  end
  local index, found = Index.new(weft.list(candidates):select(is_proven)), {}
  for _, lifeline in ipairs(candidates) do
    local row = { left = lifeline.x - 600, right = lifeline.x + 600, top = lifeline.top, bottom = lifeline.head.bottom }
    local is_long = lifeline.bottom - lifeline.head.bottom > 80
    if is_proven(lifeline) or (proofs[lifeline] or is_long) and index:near(row, 0)[1] then
      found[#found + 1] = lifeline
    else
      for _, part in ipairs(lifeline.parts) do
        part.lifeline = nil
      end
    end
  end
  return found
end

local function sort_of(line, crosses)
  local tip, to = line.route[#line.route], line.to
  if to and line.from and tip.y <= to.head.bottom + 2 and to.top > line.from.head.bottom then
    return "createMessage"
  elseif to and to ~= line.from and not line.is_dashed and crosses:near(geometry.box(tip), 2)[1] then
    return "deleteMessage"
  elseif line.is_dashed then
    return "reply"
  end
  return ASYNCHRONOUS[line.head] and "asynchCall"
end

---Gives each message its lifelines `from` and `to`, its height `y` and its `sort`.
---@param drawing drawio.Drawing
---@return drawio.Cell[] messages
---@return drawio.Lifeline[] lifelines
function messages.find(drawing)
  local found = lifelines.find(drawing)
  found = found[1] and proven(drawing, found) or found
  if not found[1] then
    return {}, {}
  end
  local crosses = Index.new(drawing.shapes:select(function(shape)
    return shape.form == "destroy"
  end))
  -- A figure with no line under it takes part if messages are attached to it.
  local function figure(shape)
    if shape and PARTICIPANTS[shape.form] then
      found[#found + 1] = not shape.lifeline and lifelines.new(shape, geometry.centre(shape).x) or nil
      return shape.lifeline
    end
  end
  local arrows = connect_all(drawing.lines, found)
  for _, line in ipairs(arrows) do
    line.sort, line.taken = sort_of(line, crosses), true
    line.from, line.to = line.from or figure(line.source), line.to or figure(line.target)
  end
  for _, lifeline in ipairs(found) do
    for _, part in ipairs(lifeline.parts) do
      part.taken = true
    end
  end
  return arrows, found
end

return messages
