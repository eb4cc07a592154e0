-- Conditions on the product, as source code and as words.
local escape = require("weft.escape")
local formulas = require("transforms.models.conditions.formulas")
local json = require("weft.json")
local tree = require("transforms.models.conditions.tree")

local needs = {}

local IN_WORDS = { ["not"] = "not ", ["and"] = " and ", ["or"] = " or " }
local IN_C = { ["not"] = "!", ["and"] = " && ", ["or"] = " || " }

local function spell(node, operators, feature, outer)
  local kind, left, right = node.kind, node[1], node[2]
  if kind == "name" then
    return feature(node.value)
  elseif kind == "not" and left.kind == "not" then
    return spell(left[1], operators, feature, outer)
  elseif kind == "not" then
    return operators[kind] .. spell(left, operators, feature, kind)
  elseif kind == "if" then
    return spell(tree.join("or", { tree.negation(left), right }), operators, feature, outer)
  elseif kind == "iff" then
    local both_ways = { tree.implication(left, right), tree.implication(right, left) }
    return spell(tree.join("and", both_ways), operators, feature, outer)
  end
  local operands = {}
  for position, operand in ipairs(node) do
    operands[position] = spell(operand, operators, feature, kind)
  end
  local text = table.concat(operands, operators[kind])
  return outer and outer ~= kind and "(" .. text .. ")" or text
end

local function speller(operators, feature)
  return function(condition)
    return spell(formulas.parse_or_name(condition), operators, feature)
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
  local features, pending = {}, { condition and formulas.parse(condition) }
  for _, node in ipairs(pending) do
    if node.kind == "name" then
      local name = node.value
      features[#features + 1], features[name] = not features[name] and name or nil, true
    elseif node.kind == "and" then
      table.move(node, 1, #node, #pending + 1, pending)
    else
      return {}, condition
    end
  end
  return features
end

return needs
