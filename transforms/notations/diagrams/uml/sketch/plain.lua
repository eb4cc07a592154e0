-- The text that people type into UML tools, made plain. What a label means is in common/labels.lua.
local map_lines = require("transforms.notations.diagrams.common.text").map_lines
local strings = require("weft.strings")

local plain = {}

local BLOCK_TAGS = strings.set("p br li div tr")
local INLINE_TAGS = strings.set("a b i u ul ol font span")

---One trimmed line, or nil if there is no text.
---@param text any
---@return string?
function plain.line(text)
  return type(text) == "string" and strings.squeeze((text:gsub("\u{A0}", " "))) or nil
end

---Trimmed lines without the HTML of a rich text editor, or nil if there is no text.
---@param text any
---@param rich? boolean the text is HTML even if it does not open with `<html>`
---@return string?
function plain.paragraphs(text, rich)
  if type(text) ~= "string" then
    return nil
  end
  local page = text:find("^%s*<html") ~= nil
  if page then
    text = text:sub((select(2, text:find("</head>", 1, true)) or 0) + 1):gsub("%s+", " ")
  end
  if page or rich then
    text = text:gsub("</?(%a%w*)[^<>]*>", function(tag)
      if BLOCK_TAGS[tag] then
        return "\n"
      end
      return (page or INLINE_TAGS[tag]) and ""
    end)
    text = text:gsub("&(#?%w+);", strings.entity)
  end
  return map_lines(text, plain.line)
end

local PLACEHOLDERS = strings.set([[
  transition controlflow objectflow flow edge activityedge link trigger event guard constraint
  interactionconstraint decision decisionnode decisionnodemergenode merge mergenode choice junction
  interaction collaboration activity activitygraph statemachine model main diagram sequencediagram
  communicationdiagram activitydiagram statechartdiagram statemachinediagram statediagram effect opaquebehavior
  signalevent callevent timeevent changeevent anyreceiveevent
]])

---The name, unless a tool made it up, like `Transition3` or `NewSequenceDiagram`.
---@param name string?
---@return string?
function plain.chosen(name)
  local word = name and name:lower():gsub("[%s%d_&]", ""):gsub("^new", ""):gsub("^ea", "")
  return not PLACEHOLDERS[word or ""] and name or nil
end

---The numbers of a dotted sequence number such as `1.2.10`, or nil if it has none.
---@param text any
---@return number[]?
function plain.dotted(text)
  local numbers = strings.matches(tostring(text or ""), "%d+"):collect(tonumber)
  return numbers[1] and numbers
end

---A bound of a loop or a variability: a count, or -1 for `*`.
---@param text any
---@return integer?
function plain.bound(text)
  text = plain.line(tostring(text))
  local count = text == "*" and -1 or math.tointeger(tonumber(text or ""))
  local fits = count and count >= -1 and count < 1 << 31
  return fits and count or nil
end

return plain
