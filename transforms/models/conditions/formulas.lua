-- Formulas over feature names, in UVL's syntax. Parsed, a formula is a name or `{ operator, operand... }`.
local lpeg = require("lpeg")
local weft = require("weft")

local formula = {}

---@alias features.Formula string|table

local P, R, S, V, C, Cs, Ct = lpeg.P, lpeg.R, lpeg.S, lpeg.V, lpeg.C, lpeg.Cs, lpeg.Ct

local space = S(" \t\n") ^ 0
local letter = R("az", "AZ", "09", "\128\255") + S("_.#%?'")
local keyword = (P("not") + "and" + "or") * -letter
local bare = letter ^ 1 - keyword
local quoted = '"' * Cs((P("\\") / "" * S('"\\') + (1 - P('"'))) ^ 0) * '"'

---Matches a feature's name, and captures it without quotes.
formula.NAME = Ct((quoted + C(bare)) ^ 1) / table.concat

local function token(symbol, word)
  return (word and symbol + P(word) * -letter or P(symbol)) * space
end

local function chain(operator, operand, separator)
  return Ct(operand * (separator * operand) ^ 0)
    / function(operands)
      if #operands == 1 then
        return operands[1]
      end
      table.insert(operands, 1, operator)
      return operands
    end
end

local function pair(operator, operand, separator, rest)
  return operand
    * (separator * rest) ^ -1
    / function(left, right)
      return right and { operator, left, right } or left
    end
end

local GRAMMAR = space
  * P({
    "iff",
    iff = pair("<=>", V("implies"), token("<=>"), V("iff")),
    implies = pair("=>", V("any"), token("=>"), V("implies")),
    any = chain("|", V("all"), token(P("||") + "|", "or")),
    all = chain("&", V("unit"), token(P("&&") + "&", "and")),
    unit = Ct(lpeg.Cc("!") * token(P("!"), "not") * V("unit"))
      + token("(") * V("iff") * token(")")
      + formula.NAME * space,
  })
  * -1

local parsed = {}

---@param text string
---@return features.Formula? formula nil if the text is none, or is nested beyond LPeg's stack
function formula.parse(text)
  if parsed[text] == nil then
    local ok, tree = pcall(lpeg.match, GRAMMAR, text)
    parsed[text] = ok and tree or false
  end
  return parsed[text] or nil
end

---A feature's name as a formula.
---@param name string
---@return string
function formula.quote(name)
  if name:find("^[%a_][%w_]*$") and not keyword:match(name) then
    return name
  end
  return '"' .. name:gsub('["\\]', "\\%0") .. '"'
end

---The formula with a prefix on each of its names.
---@param text string
---@param prefix string
---@return string
function formula.qualify(text, prefix)
  local name = formula.NAME / function(bare_name)
    return formula.quote(prefix .. bare_name)
  end
  return prefix == "" and text or Cs((name + keyword + 1) ^ 0):match(text)
end

local function enclosed(text)
  local tree = formula.parse(text)
  return (type(tree) == "string" or tree and tree[1] == "!") and text or "(" .. text .. ")"
end

---@param operator "&"|"|"|"=>"|"<=>"
---@param texts string[]
---@return string? text nil for no operands
function formula.join(operator, texts)
  if #texts < 2 then
    return texts[1]
  end
  return weft.list(texts):collect(enclosed):join(" " .. operator .. " ")
end

---@param text string
---@return string
function formula.negate(text)
  return "!" .. enclosed(text)
end

---The feature that a formula such as `!Card` denies; nil for any other formula.
---@param text string
---@return string?
function formula.denied_name(text)
  local tree = formula.parse(text)
  if type(tree) == "table" and tree[1] == "!" and type(tree[2]) == "string" then
    return tree[2]
  end
end

---The names in a formula, from left to right.
---@param tree features.Formula
---@param names? string[]
---@return string[]
function formula.names(tree, names)
  names = names or {}
  if type(tree) == "string" then
    names[#names + 1] = tree
  else
    for index = 2, #tree do
      formula.names(tree[index], names)
    end
  end
  return names
end

local function evaluate(tree, chosen)
  if type(tree) == "string" then
    return chosen[tree] == true
  end
  local operator, first = tree[1], evaluate(tree[2], chosen)
  if operator == "!" then
    return not first
  elseif operator == "=>" then
    return not first or evaluate(tree[3], chosen)
  elseif operator == "<=>" then
    return first == evaluate(tree[3], chosen)
  end
  local decisive = operator == "|"
  for index = 3, #tree do
    if first == decisive then
      break
    end
    first = evaluate(tree[index], chosen)
  end
  return first
end

---@param text string? no formula always holds
---@param chosen table<string, boolean>
---@return boolean
function formula.holds(text, chosen)
  return text == nil or evaluate(formula.parse(text) or weft.fail(nil, "'%s' is not a formula", text), chosen)
end

return formula
