-- Conditions on the product, as source code and as words.
local escape = require("weft.escape")
local formula = require("transforms.models.conditions.formulas")
local json = require("weft.json")

local needs = {}

local IN_WORDS = { ["!"] = "not ", ["&"] = " and ", ["|"] = " or " }
local IN_C = { ["!"] = "!", ["&"] = " && ", ["|"] = " || " }

local function spell(node, operators, feature, outer)
  if type(node) == "string" then
    return feature(node)
  end
  local operator, left, right = node[1], node[2], node[3]
  if operator == "!" then
    return type(left) == "table" and left[1] == "!" and spell(left[2], operators, feature, outer)
      or operators["!"] .. spell(left, operators, feature, "!")
  elseif operator == "=>" then
    return spell({ "|", { "!", left }, right }, operators, feature, outer)
  elseif operator == "<=>" then
    return spell({ "&", { "=>", left, right }, { "=>", right, left } }, operators, feature, outer)
  end
  local operands = {}
  for position = 2, #node do
    operands[position - 1] = spell(node[position], operators, feature, operator)
  end
  local text = table.concat(operands, operators[operator])
  return outer and outer ~= operator and "(" .. text .. ")" or text
end

local function speller(operators, feature)
  return function(condition)
    return spell(formula.parse(condition) or condition, operators, feature)
  end
end

---@type fun(condition: string): string
needs.words = speller(IN_WORDS, tostring)

---@type fun(condition: string): string
needs.quoted = speller(IN_WORDS, json.encode)

---@type fun(condition: string): string
needs.python = speller(IN_WORDS, function(name)
  return ('driver.has("%s")'):format(escape.python(name))
end)

---@type fun(condition: string): string
needs.java = speller(IN_C, function(name)
  return ('has("%s")'):format(escape.java(name))
end)

---A condition as the features that it simply demands, and the rest.
---@param condition string?
---@return string[] features
---@return string? rest
function needs.split(condition)
  local features, pending = {}, { condition and formula.parse(condition) }
  for _, node in ipairs(pending) do
    if type(node) == "string" then
      features[#features + 1], features[node] = not features[node] and node or nil, true
    elseif node[1] == "&" then
      table.move(node, 2, #node, #pending + 1, pending)
    else
      return {}, condition
    end
  end
  return features
end

return needs
