-- Builds a sequence diagram from top to bottom, for the text notations and draw.io.
local Document = require("transforms.notations.diagrams.common.document")
local labels = require("transforms.notations.diagrams.common.labels")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

---@class common.Interaction
---@field document common.Document
---@field diagram weft.Object
---@field lifelines table<string, weft.Object> by the name that messages use
---@field frames table[] the open blocks, outermost first: {keyword, where, fragment, owner of the next item}
---@field latest weft.Object? what a note here is about
local Interaction = {}
Interaction.__index = Interaction

local HAS_SECTIONS = { alt = true, par = true, seq = true, strict = true }
local SORT_OF_STEREOTYPE = { create = "createMessage", destroy = "deleteMessage" }

---@param document common.Document
---@param where weft.Position
---@return common.Interaction
function Interaction.new(document, where)
  local diagram = document:create("Interaction", {}, where)
  local self = { document = document, diagram = diagram, lifelines = {}, frames = { { owner = diagram } } }
  return setmetatable(self, Interaction)
end

---The lifeline that messages call `id`, made at its first mention.
---@param id string
---@param where weft.Position
---@param label string? what is drawn in its head
---@return weft.Object
function Interaction:lifeline(id, where, label)
  local lifeline = self.lifelines[id]
  if not lifeline then
    lifeline = self.document:create("Lifeline", { id = id }, where)
    self.lifelines[id] = lifeline
    self.diagram.lifelines:add(lifeline)
    label = label or id
  end
  if label then
    local name, stereotypes = labels.split(label)
    lifeline.name = text.present(name) or id
    lifeline.className = name:match("^[%w_\128-\255]* ?: ?([%a_\128-\255][%w_.\128-\255]*)$")
    self.document:stereotype(lifeline, stereotypes, where)
  end
  return lifeline
end

function Interaction:append(item)
  self.frames[#self.frames].owner.items:add(item)
  self.latest = item
  return item
end

---@param features table of the Message, but for its name
---@param label string
---@param where weft.Position
---@return weft.Object
function Interaction:message(features, label, where)
  local name, stereotypes = labels.split(label)
  features.name = text.present(name)
  for _, stereotype in ipairs(stereotypes) do
    features.sort = SORT_OF_STEREOTYPE[stereotype.name:lower()] or features.sort
  end
  return self:append(self.document:create("Message", features, where, stereotypes))
end

---@param label string
---@param covered weft.Object[]
---@param where weft.Position
function Interaction:reference(label, covered, where)
  local name, stereotypes = labels.split(label)
  self:append(self.document:create("Reference", { name = name, covered = covered }, where, stereotypes))
end

function Interaction:add_operand(frame, label, where)
  local guard, stereotypes = labels.guard(label)
  frame.owner = self.document:create("Operand", { guard = guard }, where, stereotypes)
  frame.fragment.operands:add(frame.owner)
  self.latest = frame.owner
end

---Opens a block. One with no operator is only drawn: its items stay with those round it.
---@param keyword string as written
---@param operator string?
---@param label string
---@param where weft.Position
---@return weft.Object? fragment
function Interaction:open(keyword, operator, label, where)
  Document.check_nesting(#self.frames, where)
  local frame = { keyword = keyword, where = where, owner = self.frames[#self.frames].owner }
  if operator then
    frame.fragment = self:append(self.document:create("Fragment", { operator = operator }, where))
    self:add_operand(frame, label, where)
  end
  self.frames[#self.frames + 1] = frame
  return frame.fragment
end

-- A group's first section is named by the label in brackets, else by its title. It is still drawn as a mere box.
local function group_to_choice(self, fragment)
  local first = fragment.operands[1]
  local title, label = (first.guard or ""):match("^([^[]*)(%b[])$")
  if label then
    fragment.name, first.guard = text.present(text.join_lines(title)), text.present(text.unbracket(label))
  end
  fragment.operator, self.document.model.uncounted[fragment] = "alt", true
end

-- The box becomes the first way of a choice.
local function wrap_in_choice(self, frame)
  local inner, items = frame.fragment, self.frames[#self.frames - 1].owner.items
  local guard = inner.operands[1].guard
  frame.fragment = self.document:create("Fragment", { operator = "alt" }, frame.where)
  frame.fragment.operands:add(self.document:create("Operand", { guard = guard, items = { inner } }, frame.where))
  items:add(frame.fragment)
  self.document.model.uncounted[frame.fragment] = true
end

---Starts the next section of the open fragment. Sections are alternatives, unless the operator runs them all.
---@param keyword string as written
---@param label string
---@param where weft.Position
function Interaction:divide(keyword, label, where)
  local frame = self.frames[#self.frames]
  if not frame.fragment then
    weft.raise("diagram/misplaced", where, "'%s' stands outside any alt, par or other fragment", keyword)
  end
  local operator = frame.fragment.operator
  if operator == "break" then
    -- What follows a break runs only if that is not taken.
    self:close(where)
    self:open(frame.keyword, "group", label, frame.where)
    return
  elseif operator == "group" then
    group_to_choice(self, frame.fragment)
  elseif operator == "opt" or operator == "critical" then
    frame.fragment.operator = "alt"
  elseif not HAS_SECTIONS[operator] then
    wrap_in_choice(self, frame)
  end
  self:add_operand(frame, label == "" and frame.fragment.operator == "alt" and "else" or label, where)
end

---@param where weft.Position
function Interaction:close(where)
  if #self.frames == 1 then
    weft.raise("diagram/misplaced", where, "'end' closes nothing")
  end
  self.latest = table.remove(self.frames).fragment or self.latest
end

---A note belongs to the item above it, unless it is placed at lifelines and states no expected result.
---@param note string
---@param lifelines weft.Object[]? those it is placed at
---@param where weft.Position
function Interaction:note(note, lifelines, where)
  local subject = self.latest
  if lifelines and not labels.states_expectation(note) then
    subject = #lifelines == 1 and lifelines[1] or nil
  end
  self.document:note(subject or self.diagram, note, where)
end

---@return { keyword: string, where: weft.Position }? frame the innermost block that is still open
function Interaction:unclosed()
  return self.frames[2] and self.frames[#self.frames]
end

return Interaction
