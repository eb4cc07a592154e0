-- The outline of JSON that is known to be well formed. A member is one node, with its name.
local Outline = require("weft.revision.outline")
local lpeg = require("lpeg")

local P, S = lpeg.P, lpeg.S
local STRING = '"' * ((1 - S('"\\')) ^ 1 + "\\" * P(1)) ^ 0 * '"'
local NAME = lpeg.C(STRING) * S(" \t\n") ^ 0 * ":" * S(" \t\n") ^ 0 * lpeg.Cp()
local SCALAR = (STRING + (1 - S(",]} \t\n")) ^ 1) * lpeg.Cp()

local function read_items(outline, list)
  local text = outline.text
  local start = text:find("%S", list.start)
  while start and not text:find("^[]}]", start) do
    local name, value = NAME:match(text, start)
    local node = Outline.add(list, { start = start, name = name and name:sub(2, -2) or "", value = value or start })
    local bracket = text:match("^[[{]", node.value)
    if bracket then
      outline.at[node.value], node.key, node.is_array = node, bracket, bracket == "["
      node.stop = read_items(outline, outline:open(node, node.value + 1, ", ")) + 1
    else
      node.stop = SCALAR:match(text, node.value)
    end
    start = text:find("[^%s,]", node.stop)
  end
  list.stop = start or #text + 1
  return list.stop
end

---@param text string
---@return revision.Outline
return function(text)
  local outline = Outline.new(text, P(false))
  read_items(outline, outline:open(outline.root, 1, ""))
  return outline
end
