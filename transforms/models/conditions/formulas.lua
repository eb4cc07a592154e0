-- Formulas over feature names, in UVL's syntax. Models keep them as text; the atoms of their trees are names.
local lpeg = require("lpeg")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local formulas = {}

local P, R, S, V, C, Cs, Ct = lpeg.P, lpeg.R, lpeg.S, lpeg.V, lpeg.C, lpeg.Cs, lpeg.Ct

local blank = S(" \t\n") ^ 0
local letter = R("az", "AZ", "09", "\128\255") + S("_.#%?'")
local keyword = (P("not") + "and" + "or") * -letter
local bare = letter ^ 1 - keyword
local quoted = '"' * Cs((P("\\") / "" * S('"\\') + (1 - P('"'))) ^ 0) * '"'
local name_pieces = Ct((quoted + C(bare)) ^ 1)

---Matches a feature's name, and captures it without quotes.
formulas.NAME = name_pieces / table.concat

local function token(symbol, word)
  return (word and symbol + P(word) * -letter or P(symbol)) * blank
end

local function chain(kind, operand, separator)
  return Ct(operand * (separator * operand) ^ 0) / function(operands)
    return tree.join(kind, operands)
  end
end

local function pair(kind, operand, separator, rest)
  return operand
    * (separator * rest) ^ -1
    / function(left, right)
      return right and { kind = kind, left, right } or left
    end
end

-- A large model names each feature many times, so all its mentions share a node.
local names = {}

local function read_name(pieces)
  local name = pieces[2] and table.concat(pieces) or pieces[1]
  names[name] = names[name] or tree.name(name)
  return names[name]
end

local GRAMMAR = blank
  * P({
    "iff",
    iff = pair("iff", V("implies"), token("<=>"), V("iff")),
    implies = pair("if", V("any"), token("=>"), V("implies")),
    any = chain("or", V("all"), token(P("||") + "|", "or")),
    all = chain("and", V("unit"), token(P("&&") + "&", "and")),
    unit = token(P("!"), "not") * V("unit") / tree.negation
      + token("(") * V("iff") * token(")")
      + name_pieces / read_name * blank,
  })
  * -1

local parsed = {}

---@param text string
---@return conditions.Tree? formula nil if the text is none, or is nested beyond LPeg's stack
function formulas.parse(text)
  if parsed[text] == nil then
    local is_shallow, node = pcall(lpeg.match, GRAMMAR, text)
    parsed[text] = is_shallow and node or false
  end
  return parsed[text] or nil
end

---The same, of a text that has to be a formula.
---@param text string
---@param where? any
---@return conditions.Tree
function formulas.read(text, where)
  return formulas.parse(text) or weft.raise("constraint/syntax", where, "'%s' is not a formula", text)
end

---The same, where any other text is the name of one feature.
---@param text string
---@return conditions.Tree
function formulas.parse_or_name(text)
  return formulas.parse(text) or tree.name(text)
end

---A feature's name as a formula.
---@param name string
---@return string
function formulas.quote(name)
  if name:find("^[%a_][%w_]*$") and not keyword:match(name) then
    return name
  end
  return '"' .. name:gsub('["\\]', "\\%0") .. '"'
end

---The formula with a prefix on each of its names.
---@param text string
---@param prefix string
---@return string
function formulas.qualify(text, prefix)
  local name = formulas.NAME / function(bare_name)
    return formulas.quote(prefix .. bare_name)
  end
  return prefix == "" and text or Cs((name + keyword + 1) ^ 0):match(text)
end

local function enclosed(text)
  local node = formulas.parse(text)
  if node and (node.kind == "name" or node.kind == "not") then
    return text
  end
  return "(" .. text .. ")"
end

---@param operator "&"|"|"|"=>"|"<=>"
---@param texts string[]
---@return string? text nil for no operands
function formulas.join(operator, texts)
  if #texts < 2 then
    return texts[1]
  end
  return weft.list(texts):collect(enclosed):join(" " .. operator .. " ")
end

---@param text string
---@return string
function formulas.negate(text)
  return "!" .. enclosed(text)
end

---The feature that a formula such as `!Card` denies; nil for any other formula.
---@param text string
---@return string?
function formulas.denied_name(text)
  local node = formulas.parse(text)
  if node and node.kind == "not" and node[1].kind == "name" then
    return node[1].value
  end
end

local function compile_name(node)
  local name = node.value
  return function(chosen)
    return chosen[name] == true
  end
end

---A tree over feature names as a function of the set of chosen ones.
---@param node conditions.Tree
---@return conditions.Test
function formulas.compile(node)
  return tree.compile(node, compile_name)
end

local tests = {}

---@param text string? no formula always holds
---@param chosen table<string, boolean>
---@return boolean
function formulas.holds(text, chosen)
  if text == nil then
    return true
  end
  tests[text] = tests[text] or formulas.compile(formulas.read(text))
  return tests[text](chosen)
end

return formulas
