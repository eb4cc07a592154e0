-- Builds the sequence diagram of a figure.
local Interaction = require("transforms.notations.diagrams.common.interaction")
local frames = require("transforms.notations.diagrams.drawio.frames")
local strings = require("weft.strings")
local weft = require("weft")

local SAME_PLACE = 4
local DIVISIBLE = strings.set("alt opt par seq strict")

local function along(item)
  if not item.route then
    return -math.huge
  end
  local from, to = item.route[1].x, item.route[#item.route].x
  return to >= from and from or 1e10 - from
end

-- Arrows at one height follow each other the way they point. If they cover each other, only the file has their order.
local function level_order(level)
  local right = -math.huge
  for _, item in ipairs(level:sortBy("left")) do
    if item.route and item.left < right - SAME_PLACE then
      return level
    end
    right = item.route and item.right or right
  end
  return level:sortBy(along)
end

local function in_order(items)
  local ordered, level = weft.list(), weft.list()
  for _, item in ipairs(weft.list(items):sortBy("y")) do
    if level[1] and item.y > level[1].y + SAME_PLACE then
      ordered:addAll(level_order(level))
      level = weft.list()
    end
    level:add(item)
  end
  return ordered:addAll(level_order(level))
end

local function add_message(builder, arrow)
  local from, to = arrow.from, arrow.to
  if arrow.is_two_way and from and to and from.x > to.x then
    from, to = to, from
  end
  local features = { id = arrow.id, sort = arrow.sort, sender = from and from.element, receiver = to and to.element }
  builder.document:add_notes(builder:message(features, arrow.label, arrow.where), arrow.notes)
end

local add_items

local function add_operand(builder, figure, operand, guard)
  builder:divide("else", guard or "", operand.where)
  if not guard then
    builder.latest.guard = nil
  end
  add_items(builder, figure, operand.items)
end

local function add_operands(builder, figure, frame, operator)
  for at, operand in ipairs(frame.operands) do
    local is_margin = at > 2 and at == #frame.operands and not operand.guard and not operand.items[1]
    if at > 1 and DIVISIBLE[operator] and not is_margin then
      add_operand(builder, figure, operand, operand.guard)
    else
      if at > 1 and operator and operand.guard then
        figure:omit("guard", { label = operand.guard, where = operand.where }, "divides a frame that has one operand")
      end
      add_items(builder, figure, operand.items)
    end
  end
end

-- Gives the position of the last item that it took, since a frame "else" continues the one above it.
local function add_frame(builder, figure, items, at)
  local frame = items[at]
  local operator, guard = frames.meaning(frame)
  if operator == "ref" then
    local covered = weft.list(figure.lifelines):select(function(lifeline)
      return lifeline.x >= frame.left and lifeline.x <= frame.right
    end)
    builder:reference(guard, covered:collect("element"), frame.where)
    return at
  elseif operator == "else" then
    operator, guard = "opt", guard ~= "" and guard or "else"
  end
  builder:open("frame", operator, guard, frame.where)
  add_operands(builder, figure, frame, operator)
  while (operator == "alt" or operator == "opt") and items[at + 1] and items[at + 1].operator == "else" do
    at = at + 1
    for position, operand in ipairs(items[at].operands) do
      local written = position == 1 and select(2, frames.meaning(items[at])) or operand.guard
      add_operand(builder, figure, operand, written)
    end
  end
  builder:close(frame.where)
  return at
end

function add_items(builder, figure, items)
  local ordered, at = in_order(items), 1
  while ordered[at] do
    if ordered[at].route then
      add_message(builder, ordered[at])
    else
      at = add_frame(builder, figure, ordered, at)
    end
    at = at + 1
  end
end

---@param document common.Document
---@param figure drawio.Figure
---@return weft.Object
return function(document, figure)
  local builder, seen = Interaction.new(document, figure.where), {}
  for at, lifeline in ipairs(figure.lifelines) do
    local id = lifeline.cell.id .. (seen[lifeline.cell.id] and "-" .. at or "")
    local unnamed = lifeline.is_actor and "Actor" or "Lifeline " .. at
    seen[id] = true
    lifeline.element = builder:lifeline(id, lifeline.where, lifeline.label ~= "" and lifeline.label or unnamed)
    lifeline.element.actor = lifeline.is_actor or nil
  end
  add_items(builder, figure, figure.items)
  return builder.diagram
end
