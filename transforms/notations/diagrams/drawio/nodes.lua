-- The shapes that arrows can join: what lies in what, which text belongs to a shape, and what a shape's place in the
-- flow makes it.
local Index = require("transforms.notations.diagrams.drawio.index")
local captions = require("transforms.notations.diagrams.drawio.captions")
local forms = require("transforms.notations.diagrams.drawio.forms")
local geometry = require("transforms.notations.diagrams.common.geometry")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local words = require("transforms.notations.diagrams.drawio.words")

local nodes = {}

local HOLDERS = strings.set("box lane frame state structure round call")
local HISTORIES = { H = "shallowHistory", ["H*"] = "deepHistory", ["$H"] = "shallowHistory" }
local BEHAVIOURS = { "\nentry ?/", "\nenter ?/", "\nexit ?/", "\ndo ?/" }
local LANE = 200 -- the least height of an empty lane
local MARK = 45 -- the size of a dot or an icon

local function is_loose_text(shape)
  return shape.form == "text" and shape.label ~= ""
end

-- A shape's parent holds it, but for groups, unless something smaller lies between them on the page.
local function find_holder(shape, index)
  local around = index:holder(shape.form == "text" and captions.ink(shape) or shape, function(other)
    return HOLDERS[other.form] and geometry.area(other) > geometry.area(shape)
      or shape.form == "text" and other.form == "decision"
  end)
  local parent = shape.parent
  if around or not (parent and HOLDERS[parent.form]) then
    return around
  end
  return (parent.own.collapsed == "1" or parent.form == "structure") and parent or nil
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
  if holder.form == "structure" and holder.shape == "swimlane" then
    return true
  elseif shape.label ~= "" then
    return false
  elseif shape.form == "round" then
    return holder.form == "round" and geometry.area(holder) < 5000
  end
  return shape.form == "picture" and math.max(geometry.size(shape)) <= MARK and holder.height <= 3 * MARK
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
  return shapes:reject("owner"), texts:reject("taken")
end

local function describes_state(written)
  return text.finds_any(written:lower(), BEHAVIOURS)
end

local function is_thin(node)
  return math.max(node.width, node.height) >= 5 * math.min(node.width, node.height)
end

local function is_dot(node)
  return forms.is_dark(node) and (node.width <= MARK or node.is_ringed)
end

-- The end of the flow that a shape is at, if any.
local function position_of(ins, outs)
  if not ins then
    return "start"
  end
  return not outs and "stop" or nil
end

-- What a shape is that has no meaning by its looks alone.
local function role_by_label(form, label, position, outs)
  local is_outlined = form == "round" or form == "terminal"
  if position and form ~= "decision" then
    if words.terminal(label) == position then
      return position
    end
    local says_more = is_outlined and words.leading_terminal(label) == position
    return says_more and "terminal" or form
  elseif is_outlined and words.terminal(label) then
    return "point"
  end
  local asks = (form == "box" or form == "round") and label:find("%?$")
  local branches = outs and outs[2]
  return asks and branches and "decision" or form
end

local function role_of(node, ins, outs)
  local form, label, position = node.form, text.join_lines(node.label), position_of(ins, outs)
  local is_circle = form == "round" and math.max(geometry.size(node)) <= 2 * MARK
  if is_circle and HISTORIES[label] then
    node.history = HISTORIES[label]
    return "history"
  elseif form == "box" and label == "" and is_thin(node) then
    return "bar"
  elseif form == "start" or form == "stop" then
    return position or form == "start" and form or "point"
  elseif (form == "round" or form == "terminal") and label == "" then
    local is_marked = forms.is_dark(node) or node.is_ringed or node.shape:find("^flowchart")
    node.is_guessed = node.width > 2 * MARK or not is_marked
    return position or "point"
  elseif is_circle and position and is_dot(node) then
    return position
  end
  return role_by_label(form, label, position, outs)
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
    if node.form == "start" or node.form == "stop" then
      return words.leading_terminal(label)
    end
    return node.form == "picture" or node.form == "decision" and label:find("%?$")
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
