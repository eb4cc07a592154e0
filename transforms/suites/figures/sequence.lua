-- Lays a sequence diagram out, in pixels. Lifelines are columns 1 to n; columns 0 and n + 1 are the diagram's edges,
-- where found and lost messages end. Columns move right until every label fits, then items stack downwards, and a
-- frame closes round what it holds.
local wrap = require("transforms.suites.wrap")
local weft = require("weft")

local CELL, LINE = 7, 15 -- a character's width, generously, and a line's height
local MESSAGE_WIDTH, HEAD_WIDTH = 32, 22 -- in characters
local LABEL_MARGIN, HEAD_GAP, FRAME_MARGIN, TAB_HEIGHT, SELF_WIDTH = 52, 12, 10, 20, 26

---@param lines string[]
local function pixels(lines)
  return wrap.widest(lines) * CELL
end

-- The edges of the diagram have no head.
local function width_of(head)
  return head and head.width or 0
end

---@param lifeline weft.Object
local function lifeline_name(lifeline)
  local name, class = lifeline.name or "", lifeline.className or lifeline.class and lifeline.class.name
  if class and class ~= name then
    return name == "" and class or name .. " : " .. class
  end
  return name
end

---@class suites.SequenceLayout
---@field heads table[]
---@field arrows table[]
---@field frames table[] outer ones first
---@field left number
---@field right number
---@field y number the bottom of what is placed so far
---@field head_height number
---@field line_height number
---@field package label fun(element: weft.Object, name: string?): string
---@field package column table<weft.Object, integer>
---@field package x table<integer, number>
---@field package arrow_of table<weft.Object, table>
local Layout = {}
Layout.__index = Layout

---@param diagram weft.Object
function Layout:measure_heads(diagram)
  for index, lifeline in ipairs(diagram.lifelines) do
    local lines = wrap.lines(self.label(lifeline, lifeline_name(lifeline)), HEAD_WIDTH)
    self.heads[index] = { lines = lines, width = math.max(pixels(lines) + 20, 56), actor = lifeline.actor }
    self.column[lifeline], self.head_height = index, math.max(self.head_height, #lines * LINE + 14)
  end
end

---@param message weft.Object
function Layout:measure_arrow(message)
  local name = message.name and message.name ~= "" and message.name or message.operation
  local arrow = {
    message = message,
    lines = wrap.lines(self.label(message, name), MESSAGE_WIDTH),
    from = self.column[message.sender] or 0,
    to = self.column[message.receiver] or #self.heads + 1,
  }
  self.arrow_of[message] = arrow
  return arrow
end

---@param diagram weft.Object
function Layout:place_columns(diagram)
  local needs = {} -- by right column, then left column: the distance between them
  for _, message in ipairs(diagram:eAllContents():selectByKind("behaviour.Message")) do
    local arrow = self:measure_arrow(message)
    local left = math.min(arrow.from, arrow.to)
    local right = math.max(arrow.from, arrow.to, left + 1)
    needs[right] = needs[right] or {}
    needs[right][left] = math.max(needs[right][left] or 0, pixels(arrow.lines) + LABEL_MARGIN)
  end
  self.x[0] = 0
  for column = 1, #self.heads + 1 do
    local previous, head = self.heads[column - 1], self.heads[column]
    local x = self.x[column - 1] + (width_of(previous) + width_of(head)) // 2 + HEAD_GAP
    for left, distance in pairs(needs[column] or {}) do
      x = math.max(x, self.x[left] + distance)
    end
    self.x[column] = x
    if head then
      head.x = x
    end
  end
end

---@param message weft.Object
---@return number left, number right
function Layout:place_Message(message)
  if message.hidden then
    return math.huge, -math.huge
  end
  local arrow = self.arrow_of[message]
  self.arrows[#self.arrows + 1] = arrow
  arrow.x1, arrow.x2, arrow.text_y = self.x[arrow.from], self.x[arrow.to], self.y + 6 + LINE
  arrow.y = arrow.text_y + (#arrow.lines - 1) * LINE + 6
  arrow.text_x = math.min(arrow.x1, arrow.x2) + LABEL_MARGIN - 16
  arrow.loop = arrow.from == arrow.to and SELF_WIDTH or nil
  self.y = arrow.y + (arrow.loop and 18 or 4)
  return math.min(arrow.x1, arrow.x2), math.max(arrow.x1, arrow.x2, arrow.text_x + pixels(arrow.lines))
end

---@param element weft.Object
---@param operator string
function Layout:open_frame(element, operator)
  local frame = { element = element, operator = operator, tab = #operator * CELL + 18, y = self.y + 10, operands = {} }
  self.frames[#self.frames + 1], self.y = frame, frame.y
  return frame
end

---@param frame table
---@param left number
---@param right number
---@param text_width number
---@return number left, number right
function Layout:close_frame(frame, left, right, text_width)
  if left > right then
    left, right = self.x[1], self.x[math.max(#self.heads, 1)]
  end
  frame.x, self.y = left - FRAME_MARGIN, self.y + 8
  frame.width = math.max(right + FRAME_MARGIN - frame.x, frame.tab + text_width + 2 * FRAME_MARGIN)
  frame.height = self.y - frame.y
  return frame.x, frame.x + frame.width
end

---@param fragment weft.Object
---@return number left, number right
function Layout:place_Fragment(fragment)
  local frame = self:open_frame(fragment, fragment.operator)
  local left, right, text_width = math.huge, -math.huge, 0
  for index, operand in ipairs(fragment.operands) do
    local guard = operand.guard and operand.guard ~= "" and ("[%s]"):format(operand.guard) or nil
    local lines = wrap.lines(self.label(operand, guard), 2 * MESSAGE_WIDTH)
    frame.operands[index] = { element = operand, lines = lines, y = index == 1 and self.y or self.y + 8 }
    self.y = frame.operands[index].y + math.max(#lines * LINE + 2, TAB_HEIGHT)
    local inner_left, inner_right = self:place_items(operand.items)
    left, right, text_width =
      math.min(left, inner_left), math.max(right, inner_right), math.max(text_width, pixels(lines))
  end
  self.y = math.max(self.y, frame.y + TAB_HEIGHT)
  return self:close_frame(frame, left, right, text_width)
end

---@param reference weft.Object
---@return number left, number right
function Layout:place_Reference(reference)
  local frame = self:open_frame(reference, "ref")
  local name = reference.target and reference.target.name or reference.name
  frame.lines = wrap.lines(self.label(reference, name), 2 * MESSAGE_WIDTH)
  local left, right = math.huge, -math.huge
  for _, lifeline in ipairs(reference.covered) do
    local x = self.x[self.column[lifeline] or 1]
    left, right = math.min(left, x), math.max(right, x)
  end
  self.y = self.y + #frame.lines * LINE + 10
  return self:close_frame(frame, left, right, pixels(frame.lines) + LABEL_MARGIN)
end

---@param items weft.List
---@return number left, number right
function Layout:place_items(items)
  local left, right = math.huge, -math.huge
  for _, item in ipairs(items) do
    local item_left, item_right = self["place_" .. weft.class_name(item)](self, item)
    left, right = math.min(left, item_left), math.max(right, item_right)
  end
  return left, right
end

---@param diagram weft.Object a behaviour.Interaction
---@param label fun(element: weft.Object, name: string?): string
---@return suites.SequenceLayout
return function(diagram, label)
  local layout = setmetatable({ heads = {}, arrows = {}, frames = {}, column = {}, x = {}, arrow_of = {} }, Layout)
  layout.label, layout.y, layout.head_height, layout.line_height = label, 0, 0, LINE
  layout:measure_heads(diagram)
  layout:place_columns(diagram)
  local left, right = layout:place_items(diagram.items)
  layout.left, layout.right = math.min(left, 0) - 8, math.max(right, layout.x[#layout.heads + 1]) + 8
  return layout
end
