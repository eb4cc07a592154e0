-- The words of a message's step, and the bounds of a loop.
local annotations = require("transforms.models.behaviour.annotations")
local rounds = require("transforms.models.conditions.rounds")
local strings = require("weft.strings")

local wording = {}

local UNNAMED = { reply = "return", createMessage = "create", deleteMessage = "destroy" }
local ACTS_ON_RECEIVER = { createMessage = "created", deleteMessage = "destroyed" }

---@param message weft.Object
---@return string
function wording.action(message)
  local text = strings.squeeze(message.name) or strings.squeeze(message.operation)
  local receiver, word = annotations.participant(message.receiver), UNNAMED[message.sort] or "message"
  local instruction = annotations.instruction(message)
  if not text and receiver then
    text = word .. (ACTS_ON_RECEIVER[message.sort] and " " or " to ") .. receiver
  end
  text = text or word
  return instruction and instruction ~= text and text .. ": " .. instruction or text
end

---The stated result of a message, else one derived from its ends.
---@param message weft.Object
---@param receiver string? instead of the lifeline's name
---@return string
function wording.expected(message, receiver)
  local stated, sender = annotations.expected(message), annotations.participant(message.sender)
  local text = strings.squeeze(message.name) or message.sort == "reply" and "the reply" or "the message"
  receiver = receiver or annotations.participant(message.receiver)
  if stated then
    return stated
  elseif not receiver then
    return ("%s %s %s"):format(sender or "The system", message.sort == "reply" and "returns" or "sends", text)
  elseif ACTS_ON_RECEIVER[message.sort] then
    return ("%s is %s%s"):format(receiver, ACTS_ON_RECEIVER[message.sort], sender and " by " .. sender or "")
  elseif message.sender == message.receiver then
    return (message.sort == "reply" and "%s obtains %s" or "%s performs %s"):format(receiver, text)
  end
  return ("%s receives %s%s"):format(receiver, text, sender and " from " .. sender or "")
end

---The least and greatest number of rounds of a loop; -1 is any number.
---@param operand weft.Object
---@return integer minimum
---@return integer maximum
function wording.bounds(operand)
  local least, most = rounds.bounds(operand.guard)
  least = math.max(operand.minimum or least or 0, 0)
  most = operand.maximum or most or -1
  -- Tools save 0 for a maximum that was never set.
  return least, most >= math.max(least, 1) and most or -1
end

return wording
