-- The shapes that arrows can join: what lies in what, which text belongs to a shape, and what a shape's place in the
-- flow makes it.
local Index = require("transforms.notations.diagrams.drawio.index")
local captions = require("transforms.notations.diagrams.drawio.captions")
local forms = require("transforms.notations.diagrams.drawio.forms")
local geometry = require("transforms.notations.diagrams.drawio.geometry")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local words = require("transforms.notations.diagrams.drawio.words")

local nodes = {}

local HOLDERS = strings.set("box lane frame state structure round call")
local HISTORIES = { H = "shallowHistory", ["H*"] = "deepHistory", ["$H"] = "shallowHistory" }
local BEHAVIOURS = strings.set("entry enter exit do")
local LANE = 200 -- the least height of an empty lane
local MARK = 45 -- the size of a dot or an icon

local function is_loose_text(shape)
  return shape.form == "text" and shape.label ~= ""
end

-- A shape's parent holds it, but for groups, unless something smaller lies between them on the page.
local function find_holder(shape, index)
  local parent = shape.parent
  local is_folded = parent and parent.own.collapsed == "1"
  return index:holder(shape.form == "text" and captions.ink(shape) or shape, function(other)
    return HOLDERS[other.form] and geometry.area(other) > geometry.area(shape)
      or shape.form == "text" and other.form == "decision"
  end) or parent and (is_folded or parent.form == "structure") and HOLDERS[parent.form] and parent or nil
end

-- Text on a shape that holds nothing else is its label, or its compartments.
local function absorb(shape, holder)
  shape.owner, shape.taken = holder, true
  if holder.label == "" then
    holder.label = shape.label
  else
    holder.body = (holder.body and holder.body .. "\n" or "") .. shape.label
  end
end

-- On a shape with members, only text at the top is its own: a missing name, or what a composite state does.
local function is_own_text(shape, holder)
  if not holder.is_holder and (holder.form ~= "lane" or holder.height < LANE) then
    return true
  end
  local is_behaviour = shape.parent == holder and holder.form ~= "frame" and shape.label:find("/")
  return shape.top < holder.top + 35 and (holder.label == "" or is_behaviour)
end

local function is_part(shape, holder)
  local is_mark = shape.label == "" and math.max(geometry.size(shape)) <= MARK
  return holder.form == "structure" and holder.shape == "swimlane"
    or holder.form == "round" and shape.form == "round" and shape.label == "" and geometry.area(holder) < 5000
    or is_mark and shape.form == "picture" and holder.height <= 3 * MARK
end

-- An event on a task's outline is another way out of it.
local function task_under(event, index)
  return index:best(event, 0, function(other)
    return other.form == "box" and geometry.to_outline(geometry.centre(event), other) < event.width / 3 and 0
  end)
end

---Gives shapes their `holder`, marks those that have members with `is_holder`, and gives mere parts their `owner`.
---@param drawing drawio.Drawing
---@return weft.List shapes
---@return weft.List texts the loose ones, from the top down
function nodes.sort(drawing)
  local shapes = drawing.shapes:select(function(shape)
    return not shape.taken and shape.form ~= "group" and shape.form ~= "text"
  end)
  local index = Index.new(shapes)
  for _, shape in ipairs(shapes) do
    local holder = find_holder(shape, index)
    local task = shape.form == "round" and shape.shape:find("^bpmn") and task_under(shape, index)
    if task then
      shape.owner = task
    elseif holder and is_part(shape, holder) then
      shape.owner, holder.is_ringed = holder, shape.form == "round"
    elseif holder then
      shape.holder, holder.is_holder = holder, true
    end
  end
  local texts = drawing.shapes:select(is_loose_text):sortBy("top")
  for _, shape in ipairs(texts) do
    local holder = not shape.taken and find_holder(shape, index)
    if holder and is_own_text(shape, holder) then
      absorb(shape, holder.owner or holder)
    end
  end
  for _, shape in ipairs(shapes) do
    -- Lanes and frames lie behind the flow; a state drawn with a lane's shape has round corners, or nothing in it.
    local is_lane = shape.form == "lane" and shape.style.rounded ~= "1" and (shape.is_holder or shape.height >= LANE)
    shape.is_backdrop = is_lane or shape.form == "frame" and shape.is_holder
  end
  return shapes:reject(function(shape)
    return shape.owner ~= nil
  end),
    texts:reject(function(shape)
      return shape.taken == true
    end)
end

local function describes_state(written)
  for word in written:lower():gmatch("\n(%a+) ?/") do
    if BEHAVIOURS[word] then
      return true
    end
  end
  return false
end

local function role_of(node, ins, outs)
  local form, label = node.form, text.one_line(node.label)
  local is_small = math.max(geometry.size(node)) <= 2 * MARK
  local position = not ins and "start" or not outs and "stop" or nil
  if form == "round" and is_small and HISTORIES[label] then
    node.history = HISTORIES[label]
    return "history"
  elseif
    form == "box"
    and label == ""
    and math.max(node.width, node.height) >= 5 * math.min(node.width, node.height)
  then
    return "bar"
  elseif form == "start" or form == "stop" then
    return position or form == "start" and form or "point"
  elseif (form == "round" or form == "terminal") and label == "" then
    node.is_guessed = node.width > 2 * MARK
      or not (forms.is_dark(node) or node.is_ringed or node.shape:find("^flowchart"))
    return position or "point"
  elseif
    form == "round"
    and is_small
    and position
    and forms.is_dark(node)
    and (node.width <= MARK or node.is_ringed)
  then
    return position
  elseif (form == "round" or form == "terminal") and words.terminal(label) then
    return position == words.terminal(label) and position or position and form or "point"
  elseif form ~= "decision" and position then
    local is_outlined = form == "round" or form == "terminal"
    local said = is_outlined and words.leading_terminal(label) or words.terminal(label)
    return said == position and (words.terminal(label) and position or "terminal") or form
  end
  return (form == "box" or form == "round") and outs and outs[2] and label:find("%?$") and "decision" or form
end

---Settles the form of a linked shape: a blank circle that nothing enters is a start, a box that asks is a decision.
---@param node drawio.Cell
---@param ins table[]?
---@param outs table[]?
function nodes.settle(node, ins, outs)
  node.form = not node.is_holder and role_of(node, ins, outs) or node.form
  if describes_state(node.label .. "\n" .. (node.body or "")) then
    node.form = "state"
  end
end

---Gives a shape that has no label the loose text beside it, if that cannot be an arrow's.
---@param node drawio.Cell
---@param texts drawio.Index
function nodes.name(node, texts)
  local function fits(label)
    return node.form == "decision" and label:find("%?$")
      or (node.form == "start" or node.form == "stop") and words.leading_terminal(label)
      or node.form == "picture"
  end
  local caption = node.label == ""
    and texts:best(node, 30, function(cell)
      return not cell.taken and fits(cell.label) and geometry.gap(captions.ink(cell), node)
    end)
  if caption then
    node.label, caption.taken = caption.label, true
  end
end

return nodes
