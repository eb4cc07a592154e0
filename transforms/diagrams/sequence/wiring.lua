-- The control flow between the nodes that the rules of to_activity.lua make. Flow enters an item at its first target,
-- and leaves an action at the same, a loop at its third and anything else at its second. A flow that is still to be
-- connected is an "end": the node that it leaves, and the features of the edge to come.
local Marks = require("transforms.models.behaviour.variants")
local structure = require("transforms.diagrams.sequence.structure")
local weft = require("weft")

---@class sequence.End
---@field node weft.Object
---@field edge table?

---@class sequence.Wiring the means to add to one activity
---@field run table
---@field activity weft.Object
---@field marks behaviour.Marks
local Wiring = {}
Wiring.__index = Wiring

---@param kind string
---@return weft.Object
function Wiring:node(kind)
  local node = self.run:create("ControlNode", { kind = kind })
  self.activity.nodes:add(node)
  return node
end

---@param from sequence.End
---@param target weft.Object
function Wiring:connect(from, target)
  local edge = self.run:create("Edge", from.edge or {})
  edge.source, edge.target = from.node, target
  self.activity.edges:add(edge)
end

---@param marks behaviour.Mark[]
---@param guard string? a guard that names the feature need not be repeated
---@return weft.Object[] stereotypes
function Wiring:stereotypes(marks, guard)
  return weft.list(marks):collect(function(mark)
    return self.run:create("Stereotype", { name = mark.kind, argument = mark.feature ~= guard and mark.feature or nil })
  end)
end

---@private
function Wiring:item(from, item)
  local first = self.run:equivalent(item)
  local nodes = { first }
  if not first:isKindOf("behaviour.Action") then
    local is_loop = item:isKindOf("behaviour.Fragment") and item.operator == "loop"
    table.move(self.run:equivalents(item), 1, is_loop and 3 or 2, 1, nodes)
  end
  self.activity.nodes:addAll(nodes)
  self:connect(from, first)
  return { node = nodes[#nodes] }
end

---Wraps what `inside` connects in a decision that goes round it in products without the variant.
---@param from sequence.End
---@param mark behaviour.Mark
---@param inside fun(from: sequence.End): sequence.End
---@return sequence.End
function Wiring:variant(from, mark, inside)
  local decision = self:node("decision")
  self:connect(from, decision)
  local last = inside({ node = decision, edge = { stereotypes = self:stereotypes({ mark }) } })
  local merge = self:node("merge")
  self:connect(last, merge)
  self:connect({ node = decision, edge = { guard = "else" } }, merge)
  return { node = merge }
end

local function first_missing(marks, present)
  for _, mark in ipairs(marks) do
    if not present[Marks.key(mark.feature)] then
      return mark
    end
  end
  return nil
end

local function needs_feature(marks, key)
  return weft.list(marks):exists(function(mark)
    return Marks.key(mark.feature) == key
  end)
end

-- Rule 4: an asynchronous message is followed by a fork, if anything can then go on side by side.
---@private
function Wiring:fork(from, items, index, receiver_end, sender_end)
  local fork, ends = self:node("fork"), {}
  self:connect(from, fork)
  for branch, range in ipairs({ { index + 1, receiver_end }, { receiver_end + 1, sender_end } }) do
    ends[branch] = { node = fork }
    for position = range[1], range[2] do
      ends[branch] = self:item(ends[branch], items[position])
    end
    if branch == 1 then
      ends.join = self:node("join")
    end
    self:connect(ends[branch], ends.join)
  end
  return { node = ends.join }
end

---@private
function Wiring:range(from, items, needs, first, last, present)
  local function plain(index)
    return index <= last and structure.is_message(items[index]) and not first_missing(needs[index], present)
  end
  local index = first
  while index <= last do
    local mark, finish = first_missing(needs[index], present), index
    if mark then
      local key = Marks.key(mark.feature)
      while finish < last and needs_feature(needs[finish + 1], key) do
        finish = finish + 1
      end
      from = self:variant(from, mark, function(inner)
        return self:range(inner, items, needs, index, finish, setmetatable({ [key] = true }, { __index = present }))
      end)
    else
      from = self:item(from, items[index])
      if plain(index) and structure.is_asynchronous(items[index]) then
        local receiver_end, sender_end = structure.overlap(items, index, plain)
        if sender_end > index then
          from, finish = self:fork(from, items, index, receiver_end, sender_end), sender_end
        end
      end
    end
    index = finish + 1
  end
  return from
end

---Rule 5: connects the items of an interaction or operand from top to bottom.
---@param from sequence.End
---@param holder weft.Object
---@param present behaviour.Mark[] the variants that every product here has
---@return sequence.End
function Wiring:items(from, holder, present)
  local items, keys = holder.items:select(structure.is_behaviour), {}
  for _, mark in ipairs(present) do
    keys[Marks.key(mark.feature)] = true
  end
  return self:range(from, items, structure.needs(items, self.marks), 1, #items, keys)
end

---@param run table
---@param source weft.Object an interaction, or anything in one
---@param marks behaviour.Marks
---@return sequence.Wiring
return function(run, source, marks)
  local activity = run:equivalent(weft.enclosing(source, "behaviour.Interaction"))
  return setmetatable({ run = run, activity = activity, marks = marks }, Wiring)
end
