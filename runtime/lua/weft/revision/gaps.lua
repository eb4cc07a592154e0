-- The gap before an item of a list, taken apart:
--
--   mark  tail    above      indent  pad  label
--   ,     // one  ⏎ // two   ⏎ ····       steps:
--
-- The tail belongs to the item before, and the comments above to the one after. Where a label has a line of its own,
-- all up to its end is the gap's `slot`, and the rest is what follows that.
local lpeg = require("lpeg")
local tables = require("weft.tables")

local C, P, S = lpeg.C, lpeg.P, lpeg.S

---@class revision.Gap
---@field mark string
---@field tail string
---@field above string whole lines, each after its line feed
---@field indent? string nil if the item follows on the same line
---@field pad string
---@field label string
---@field slot? revision.Gap
---@field list revision.List

local gaps = {}

local patterns = tables.memo(function(comment)
  local line = (S(" \t") + comment) ^ 0
  local space = C((line * P(";") ^ -1 * line * #P("\n")) + (S(" \t") ^ 0 * ";") + "")
    * C(("\n" * line * #P("\n")) ^ 0)
    * ("\n" * C(S(" \t") ^ 0) + lpeg.Cc(false))
    * C(line)
  local blank = (S(" \t\n") + comment) ^ 0
  return {
    comma = C(blank) * "," * C(P(1) ^ 0),
    parts = space * C(P(1) ^ 0),
    hanging = C((1 - (line * "\n")) ^ 1) * C(line * "\n" * P(1) ^ 0),
  }
end)

local function parse(text, list)
  local pattern = patterns[list.outline.comment]
  local front, back = pattern.comma:match(text)
  if front then
    text = front:find("%S") and front .. back or back
  end
  local tail, above, indent, pad, label = pattern.parts:match(text)
  local gap = { mark = front and "," or "", above = above, indent = indent or nil, pad = pad, list = list }
  local name, rest = pattern.hanging:match(label)
  gap.tail, gap.label = tail:find("%S") and tail or "", name or label
  if not name then
    return gap
  end
  local value = parse(rest, list)
  gap.label, value.tail, value.slot = name .. value.tail, gap.tail, gap
  return value
end

---@param list revision.List
---@param index integer of an item; one more than the last for the gap that closes the list
---@return string
function gaps.text(list, index)
  local previous, item = list[index - 1], list[index]
  local start = previous and previous.stop or list.start
  return list.outline.text:sub(start, (item and item.start or list.stop) - 1)
end

---@param list revision.List
---@param index integer likewise
---@return revision.Gap
function gaps.before(list, index)
  list.gaps = list.gaps or {}
  list.gaps[index] = list.gaps[index] or parse(gaps.text(list, index), list)
  return list.gaps[index]
end

---Lines above an item: those that an empty line parts from it, which stay where they are, and its own.
---@param above string
---@return string floating
---@return string own
function gaps.split(above)
  local floating, own = (above .. "\n"):match("^(.*%S.-\n[ \t]*)(\n.*)$")
  if floating and not floating:find("/%*[^/]*$") and not floating:find("<!%-%-[^>]*$") then
    return floating, own:sub(1, -2)
  end
  return "", above
end

---Moves the lines of a gap from one indentation to another.
---@param text string
---@param from string
---@param to string
---@return string
function gaps.shifted(text, from, to)
  if from == to then
    return text
  end
  return (text:gsub("\n" .. from .. "()", function(at)
    return text:sub(at, at) ~= "\n" and "\n" .. to or nil
  end))
end

return gaps
