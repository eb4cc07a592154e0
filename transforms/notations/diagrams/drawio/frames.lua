-- The frames of sequence diagrams: their operators, their operands and the guards of those.
local Index = require("transforms.notations.diagrams.drawio.index")
local captions = require("transforms.notations.diagrams.drawio.captions")
local geometry = require("transforms.notations.diagrams.common.geometry")
local strings = require("weft.strings")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

---@class drawio.Operand
---@field top number
---@field where weft.Position
---@field guard string?
---@field items table[] messages and frames

---@class drawio.Frame: common.Box
---@field where weft.Position
---@field shape drawio.Cell
---@field operator string? or "ref", or "else" for one that continues the frame above
---@field label string what follows the operator
---@field operands drawio.Operand[]
---@field is_boxed boolean a plain box, which is a frame only if something says so
---@field is_guarded any a guard stands at its top
---@field further table[]? operands that only a guard starts
---@field y number

local frames = {}

local OPERATORS = tables.by_word({
  alt = "alt alternative alternatives alternate alternativa switch",
  opt = "opt option optional optionnel opcional",
  loop = "loop boucle bucle schleife цикл",
  par = "par parallel",
})
for operator in ("break critical neg assert strict seq ignore consider ref else"):gmatch("%a+") do
  OPERATORS[operator] = operator
end
-- These are part of the guard.
local LEADS = { ["if"] = "opt", ["while"] = "loop", ["for"] = "loop", foreach = "loop", ["repeat"] = "loop" }
local ELSE = strings.set("else otherwise sinon sino sonst иначе")

local function first_word(label)
  local word, rest = label:gsub("^<<(%a+)>>", "%1"):match("^([%a\128-\255]*)(.*)")
  return weft.casefold(word), (strings.trim(rest):gsub("^[:-] ?", ""))
end

local function read_operator(frame, label)
  local word, rest = first_word(text.join_lines(label))
  frame.operator, frame.label = OPERATORS[word] or LEADS[word], OPERATORS[word] and rest or text.join_lines(label)
end

local function looks_like_guard(label)
  local word = first_word(label)
  return label:find("^%[") and label:find("%]$") or word == "if" or ELSE[word]
end

-- An operator may be a text or a small shape of its own in the corner.
local function new_frame(shape, tabs)
  local frame = geometry.bounds({ shape }) ---@type table
  frame.where, frame.y, frame.is_boxed = shape.where, shape.top, shape.form ~= "frame"
  frame.shape, frame.operands = shape, { { top = -math.huge, where = shape.where, items = {} } }
  read_operator(frame, shape.label)
  local corner = geometry.box({ x = shape.left, y = shape.top })
  local tab = not frame.operator
    and tabs:best(corner, 15, function(other)
      return other ~= shape and not other.taken and OPERATORS[first_word(other.label)] and geometry.gap(corner, other)
    end)
  if tab then
    read_operator(frame, tab.label .. " " .. shape.label)
    tab.taken = true
  end
  local top = { left = shape.left, right = shape.right, top = shape.top, bottom = shape.top + 30 }
  frame.is_guarded = looks_like_guard(frame.label)
    or tabs:best(top, 0, function(other)
      return other.form == "text" and looks_like_guard(other.label) and geometry.holds(shape, captions.ink(other)) and 0
    end)
  return frame
end

local function add_divider(line, index)
  local width, height = geometry.size(line)
  local frame = height <= 4 + width / 20
    and index:best(geometry.box(geometry.centre(line)), 0, function(frame)
      local is_within = line.top > frame.top + 8 and line.bottom < frame.bottom - 8
      local misfit = math.abs(line.left - frame.left) + math.abs(line.right - frame.right)
      local tolerance = (frame.right - frame.left) * (frame.operator and 0.6 or 0.2)
      return is_within and misfit <= tolerance and misfit
    end)
  if frame then
    local operand = { top = geometry.centre(line).y, where = line.where, guard = text.present(line.label), items = {} }
    frame.operands[#frame.operands + 1], line.taken = operand, true
  end
end

---@param drawing drawio.Drawing
---@param columns drawio.Index of the lifelines
---@return drawio.Frame[]
function frames.find(drawing, columns)
  local tabs = Index.new(drawing.shapes:select(function(shape)
    return shape.label ~= "" and shape.height <= 45
  end))
  local found = weft.list()
  for _, shape in ipairs(drawing.shapes) do
    local is_boxed = (shape.form == "box" or shape.form == "lane" or shape.shape == "folder") and shape.height > 45
    if not shape.taken and (shape.form == "frame" or is_boxed) and columns:near(shape, 20)[1] then
      found:add(new_frame(shape, tabs))
    end
  end
  local index = Index.new(found)
  for _, line in ipairs(drawing.lines) do
    if not line.taken and not line.head then
      add_divider(line, index)
    end
  end
  return found:select(function(frame)
    frame.operands = weft.list(frame.operands):sortBy("top")
    return not frame.is_boxed or frame.operator or frame.operands[2] or frame.is_guarded
  end)
end

---The operand of a frame at a height.
---@param frame drawio.Frame
---@param y number
---@return drawio.Operand
function frames.operand_at(frame, y)
  local low, high = 1, #frame.operands
  while low < high do
    local middle = (low + high + 1) // 2
    if frame.operands[middle].top <= y then
      low = middle
    else
      high = middle - 1
    end
  end
  return frame.operands[low]
end

local function first_item(operand)
  operand.first = operand.first or weft.list(operand.items):collect("y"):min() or math.huge
  return operand.first
end

-- Many leave out the dashed line, so that only the next guard starts the next operand.
local function split(frame)
  local operands = weft.list(frame.operands)
  local items = operands:collect("items")
  frame.operands, frame.further = operands:union(frame.further):sortBy("top"), nil
  for _, operand in ipairs(frame.operands) do
    operand.items, operand.first = {}, nil
  end
  for _, item in ipairs(items) do
    table.insert(frames.operand_at(frame, item.y).items, item)
  end
end

local function take_guard(cell, frame, y, is_plain)
  local operand, label = frames.operand_at(frame, y), text.join_lines(cell.label):gsub("^[Ee]lse ?%f[[]", "")
  local has_guard = operand.guard or operand == frame.operands[1] and frame.operator and frame.label ~= ""
  local is_early_else = operand == frame.operands[1] and ELSE[first_word(text.unbracket(label))]
  local is_on_top = y <= first_item(operand) + 10
  if frame.operator == "ref" then
    frame.label, cell.taken = strings.trim(frame.label .. " " .. label), true
  elseif not has_guard and (is_on_top or not is_plain and not is_early_else) then
    operand.guard, cell.taken = label, true
  elseif not is_plain and y > first_item(operand) and (frame.operator == "alt" or frame.operator == "opt") then
    tables.append(frame, "further", { top = y - 10, where = cell.where, guard = label })
    cell.taken = true
  end
end

---Takes texts as the guards of the frames that they stand in, once those hold their items.
---@param texts drawio.Cell[] from the top down
---@param found drawio.Frame[]
---@param is_plain boolean also those that do not look like guards, if they stand above an operand's first item
function frames.take_guards(texts, found, is_plain)
  local index = Index.new(found)
  for _, cell in ipairs(texts) do
    if not cell.taken and (is_plain or looks_like_guard(cell.label)) then
      local middle = geometry.centre(captions.ink(cell))
      local frame = index:holder(geometry.box(middle))
      if frame then
        take_guard(cell, frame, middle.y, is_plain)
      end
    end
  end
  for _, frame in ipairs(found) do
    if frame.further then
      split(frame)
    end
  end
end

---What a frame is if it names no operator: a choice if it has guards, else only a box.
---@param frame drawio.Frame
---@return string? operator
---@return string guard of its first operand
function frames.meaning(frame)
  local first, second = frame.operands[1], frame.operands[2]
  if frame.operator then
    return frame.operator, strings.trim(frame.label .. " " .. (first.guard or ""))
  end
  local guard = frame.label:match("%[[^][]*%]$")
  if first.guard and looks_like_guard(first.guard) then
    guard = first.guard
  elseif looks_like_guard(frame.label) then
    guard = frame.label
  end
  if second and (guard or second.guard) then
    return "alt", guard or first.guard or frame.label
  end
  return guard and "opt" or nil, guard or ""
end

return frames
