-- The variants in a step of a suite that was read back, from the texts in which the writers join them.
local formula = require("transforms.features.formula")
local weft = require("weft")

---@class suite.Cell
---@field heading string? the variants that it is for; none for a step of all products
---@field input string
---@field output string?

local cells = {}

local PADDING = "(no step)"

-- "{A: x | B: y}", or a line "{A} x" for each.
local function split(text)
  local parts, inner = {}, text:match("^{(.*)}$")
  local is_joined = inner and not text:find("^{[^:}]*} ")
  for part in is_joined and (inner .. " | "):gmatch("(.-) | ") or text:gmatch("[^\n]+") do
    local heading, rest = part:match(is_joined and "^(.-): (.*)$" or "^{(.-)} (.*)$")
    if heading then
      parts[#parts + 1] = rest ~= PADDING and { heading = heading, text = rest } or nil
    elseif parts[1] and is_joined then
      parts[#parts].text = parts[#parts].text .. " | " .. part
    else
      return {}
    end
  end
  return parts
end

---@param input string
---@param output string?
---@return suite.Cell[]
function cells.of(input, output)
  local guards, joined = input:match("^(%[[^{]*%] )({.*)$")
  local inputs = (joined or input:find("^{")) and split(joined or input) or {}
  local outputs, found = inputs[1] and output and split(output), {}
  for position, part in ipairs(inputs) do
    local result = outputs and outputs[position]
    if outputs and not (#outputs == #inputs and result.heading == part.heading) then
      return { { input = input, output = output } }
    end
    found[position] =
      { heading = part.heading, input = (guards or "") .. part.text, output = result and result.text or nil }
  end
  return found[1] and found or { { input = input, output = output } }
end

---Whether a product has the variants of a heading. A feature that the line no longer has is in no product.
---@param heading string?
---@param line variability.Line
---@param chosen table<string, boolean>
---@return boolean
function cells.is_for(heading, line, chosen)
  local whole = heading and line:find(heading)
  if not heading or whole then
    return not heading or chosen[assert(whole).name] == true
  end
  local names = weft.list()
  for name in (heading .. ", "):gmatch("(.-), ") do
    names:add(name)
  end
  return names:forAll(function(name)
    local feature, absent = line:find(name), line:find(name:match("^not (.*)") or "")
    if feature or absent then
      return (chosen[(feature or absent).name] == true) == (feature ~= nil)
    end
    return formula.parse(name) == nil or formula.holds(name, chosen)
  end)
end

return cells
