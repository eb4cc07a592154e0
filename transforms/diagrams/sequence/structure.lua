-- What a sequence diagram implies without drawing it: who answers whom, what may overlap, where a call may land.
local Marks = require("transforms.models.behaviour.variants")
local graph = require("transforms.lib.graph")
local strings = require("weft.strings")
local weft = require("weft")

local structure = {}

---@param item weft.Object?
---@return boolean
function structure.is_message(item)
  return item ~= nil and item:isKindOf("behaviour.Message")
end

---@param message weft.Object
---@return boolean
function structure.is_asynchronous(message)
  return message.sort == "asynchCall" or message.sort == "asynchSignal"
end

---Whether an item stands for behaviour that should happen. A hidden arrow and a neg fragment do not.
---@param item weft.Object
---@return boolean
function structure.is_behaviour(item)
  if item:isKindOf("behaviour.Fragment") then
    return item.operator ~= "neg" and #item.operands > 0
  end
  return not (structure.is_message(item) and item.hidden)
end

---The variants that each item needs. A call passes its own on to its reply, and to all that its receiver does before.
---@param items weft.Object[]
---@param marks behaviour.Marks
---@return behaviour.Mark[][]
function structure.needs(items, marks)
  local needs, calls = {}, {}
  for index, item in ipairs(items) do
    needs[index] = marks:needed(item)
    if structure.is_message(item) then
      while #calls > 0 and items[calls[#calls]].receiver ~= item.sender do
        calls[#calls] = nil
      end
      local call = calls[#calls]
      if item.sort ~= "reply" then
        calls[#calls + 1] = item.sender ~= item.receiver and index or nil
      elseif call and items[call].sender == item.receiver then
        calls[#calls] = nil
        for inner = call + 1, #needs[call] > 0 and index or 0 do
          needs[inner] = weft.list(needs[call]):union(needs[inner])
        end
      end
    end
  end
  return needs
end

---An alt whose operands start with different alternatives chooses between those, though it has no stereotype.
---@param fragment weft.Object
---@param marks behaviour.Marks
---@return table<weft.Object, behaviour.Mark> by operand
function structure.implied_variants(fragment, marks)
  local implied, counts = {}, {}
  for _, operand in ipairs(fragment.operands) do
    local first = operand.items:any(structure.is_behaviour)
    for _, mark in ipairs(first and marks:needed(first) or {}) do
      counts[mark.feature] = counts[mark.feature] or {}
      counts[mark.feature][operand] = mark
    end
  end
  local total = 0
  for _, users in pairs(counts) do
    local operand, mark = next(users)
    if operand and Marks.is_alternative(mark) and next(users, operand) == nil and not implied[operand] then
      implied[operand], total = mark, total + 1
    end
  end
  return total > 1 and implied or {}
end

---After an asynchronous message, the messages that go on without its sender, and then those of the sender that touch
---nobody in that first run, may overlap. Returns the last index of each run.
---@param items weft.Object[]
---@param index integer of the asynchronous message
---@param plain fun(index: integer): boolean whether an item is a message that every product here has
---@return integer receiver_end
---@return integer sender_end
function structure.overlap(items, index, plain)
  local sender, receiver = items[index].sender, items[index].receiver
  if not sender or not receiver or sender == receiver then
    return index, index
  end
  local function extend(last, members, others)
    while plain(last + 1) do
      local message = items[last + 1]
      if not members[message.sender] or others[message.receiver] then
        break
      end
      last, members[message.receiver or message.sender] = last + 1, true
    end
    return last
  end
  local receivers = { [receiver] = true }
  local receiver_end = extend(index, receivers, { [sender] = true })
  return receiver_end, extend(receiver_end, { [sender] = true }, receivers)
end

---The classes whose own methods a call may run: that of its receiver, and those below that redefine the operation.
---@param message weft.Object
---@param library behaviour.Library
---@return weft.List classes empty unless the call is polymorphic
function structure.implementers(message, library)
  local is_call = message.sort == "synchCall" or message.sort == "asynchCall"
  local class = is_call and message.receiver and library:class(message.receiver)
  if not class or #class.specifics == 0 then
    return weft.list()
  end
  local name = strings.squeeze(message.operation) or (message.name or ""):gsub("^[^(]*=", ""):match("[%a_][%w_]*")
  local hierarchy = graph.order(class, function(general)
    return general.specifics
  end)
  local classes = weft.list(hierarchy):select(function(candidate)
    if candidate == class then
      return not class.abstract
    end
    local operation = candidate.operations:any(function(declared)
      return declared.name == name
    end)
    return operation ~= nil and not operation.abstract
  end)
  return #classes > 1 and classes or weft.list()
end

return structure
