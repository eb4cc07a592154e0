-- The outline of JSON that is known to be well formed. A member is one node, with its name.
local Outline = require("weft.revision.outline")
local lpeg = require("lpeg")

local P, S = lpeg.P, lpeg.S
local STRING = '"' * ((1 - S('"\\')) ^ 1 + "\\" * P(1)) ^ 0 * '"'
local NAME = lpeg.C(STRING) * S(" \t\n") ^ 0 * ":" * S(" \t\n") ^ 0 * lpeg.Cp()
local SCALAR = (STRING + (1 - S(",]} \t\n")) ^ 1) * lpeg.Cp()
local NEXT_BRACKET = (STRING + (1 - S('"[]{}')) ^ 1) ^ 0 * lpeg.Cp() * lpeg.C(1)

local function closing_brackets(text)
  local found, open = {}, {}
  local at, bracket = NEXT_BRACKET:match(text)
  while at do
    if bracket == "]" or bracket == "}" then
      found[table.remove(open)] = at
    else
      open[#open + 1] = at
    end
    at, bracket = NEXT_BRACKET:match(text, at + 1)
  end
  return found
end

local function read_items(list)
  local outline, text = list.outline, list.outline.text
  local start = text:find("%S", list.start)
  while start and start < list.stop do
    local name, value = NAME:match(text, start)
    local node = Outline.add(list, { start = start, name = name and name:sub(2, -2) or "", value = value or start })
    local closing = outline.closings[node.value]
    node.stop = closing and closing + 1 or SCALAR:match(text, node.value)
    if closing then
      node.key = text:sub(closing, closing)
      node.is_array = node.key == "]"
      outline:defer(node, node.value)
    end
    start = text:find("[^%s,]", node.stop)
  end
end

local function expand(outline, node)
  outline:open(node, node.value + 1, ", ", read_items).stop = node.stop - 1
end

---@param text string
---@return revision.Outline
return function(text)
  local outline = Outline.new(text, P(false), expand)
  outline.closings = closing_brackets(text)
  outline:open(outline.root, 1, "", read_items).stop = #text + 1
  return outline
end
