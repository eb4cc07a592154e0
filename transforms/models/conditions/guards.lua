-- A guard as a tree. Connectives, comparisons and arithmetic are spelt as in C or OCL; whatever else stands between
-- them is a leaf of prose. Nothing here decides whether a guard holds.
local lpeg = require("lpeg")
local strings = require("weft.strings")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

---@class conditions.Guard: conditions.Tree
---@field text string as written
---@field key string the same for trees that differ only in spelling
---@field is_phrase boolean? a negation whose operand is no text to show
---@field unit string? what follows a number, as in "5 s"
---@field [integer] conditions.Guard

local guards = {}

local P, R, S, V, B, C, Cs, Ct = lpeg.P, lpeg.R, lpeg.S, lpeg.V, lpeg.B, lpeg.C, lpeg.Cs, lpeg.Ct

local ELSE = strings.set("else otherwise default")
local YES = strings.set("yes y true ja oui si sí sim ya có да 是 はい 예")
local NO = strings.set("no n false nein nee non não tidak không нет 否 いいえ 아니오")
-- stylua: ignore
local OPERATORS = {
  ["=="] = "=", ["==="] = "=", ["!=="] = "!=", ["<>"] = "!=", ["/="] = "!=", ["~="] = "!=", ["≠"] = "!=",
  ["≤"] = "<=", ["≥"] = ">=", ["more than"] = ">", ["greater than"] = ">", ["less than"] = "<",
  ["no more than"] = "<=", ["no less than"] = ">=",
  ["at least"] = ">=", ["at most"] = "<=", is = "=", ["is not"] = "!=",
}
local KEYED_AS_DENIAL = strings.set("!= >= >")
local DENIABLE = strings.set("has have had is are was were with")
local CONTRACTIONS = { ["can't"] = "can not", cannot = "can not", ["won't"] = "will not" }

local function plain_key(text)
  return (weft.casefold(text):gsub("[%s?]", ""))
end

---@param node conditions.Tree
---@return conditions.Guard
local function spelt(node, text, key)
  ---@cast node conditions.Guard
  node.text, node.key = text, key
  return node
end

local function leaf(kind, text)
  local value = kind == "string" and text:sub(2, -2) or text
  return { kind = kind, value = value, text = text, key = plain_key(value) }
end

---@param operand conditions.Guard
---@param text string? as written
---@return conditions.Guard
function guards.negate(operand, text)
  if operand.kind == "not" then
    return operand[1]
  end
  local key = operand.key:match("^!(%(.*)$") or ("!" .. operand.key)
  return spelt(tree.negation(operand), text or ("not (%s)"):format(operand.text), key)
end

---@param kind "and"|"or"
---@param operands conditions.Guard[]
---@param text string? as written
---@return conditions.Guard
function guards.join(kind, operands, text)
  if #operands == 1 then
    return operands[1]
  end
  local keys = {}
  for position, operand in ipairs(operands) do
    keys[position] = operand.key
  end
  table.sort(keys)
  text = text or weft.list(operands):collect("text"):join(" " .. kind .. " ")
  return spelt(tree.join(kind, operands), text, ("%s(%s)"):format(kind, table.concat(keys, ",")))
end

local function word(spelling)
  local pattern = P(true)
  for letter in spelling:gmatch(".") do
    pattern = pattern * S(letter .. letter:upper())
  end
  return pattern * #(S(" (") + -1)
end

local blank, digits = P(" ") ^ 0, R("09") ^ 1
local letter = R("az", "AZ", "\128\255") + "_"
local quoted = '"' * (1 - P('"')) ^ 0 * '"' + -B(letter) * "'" * (1 - P("'")) ^ 0 * "'"
local bracketed = P({ "(" * (quoted + V(1) + (1 - S("()"))) ^ 0 * ")" })
local number = P("-") ^ -1 * digits * ("," * R("09") * R("09") * R("09")) ^ 0 * ("." * digits) ^ -1

local function read_number(digits_written, unit)
  local node = leaf("number", digits_written .. unit)
  node.value, node.unit = tonumber((digits_written:gsub(",", ""))), plain_key(unit)
  return node
end

local function arithmetic(left, operator, right)
  local text = ("%s %s %s"):format(left.text, operator, right.text)
  local key = ("(%s%s%s)"):format(left.key, operator, right.key)
  return spelt(tree.arithmetic(left, operator, right), text, key)
end

local function leaf_of(kind, pattern)
  return lpeg.Cc(kind) * C(pattern) / leaf
end

local literal = C(number) * lpeg.Cc("") / read_number + leaf_of("string", quoted)
local SUM = P({
  "sum",
  sum = lpeg.Cf(V("product") * lpeg.Cg(C(S("+-")) * blank * V("product")) ^ 0, arithmetic),
  product = lpeg.Cf(V("value") * lpeg.Cg(C(S("*/%")) * blank * V("value")) ^ 0, arithmetic),
  value = (literal + leaf_of("name", letter * (letter + R("09") + ".") ^ 0) + "(" * blank * V("sum") * ")") * blank,
})
local TERM = C(number) * C(blank * (letter + S("%$")) ^ 1) / read_number * -1 + SUM * -1

local function term(text)
  local node = TERM:match(text) or leaf("prose", text)
  node.text = text
  return node
end

local symbol = P("===") + "!==" + "==" + "!=" + "<>" + "/=" + "~=" + "<=" + ">=" + "≠" + "≤" + "≥" + S("<>=")
local worded = (word("is") * " ") ^ -1
    * C(
      (word("no") * " ") ^ -1 * (word("more than") + word("less than"))
        + word("greater than")
        + word("at least")
        + word("at most")
    )
  + C(word("is not") + word("is"))
local comparator = blank * -(P("=>") + "<- ") * C(symbol) * blank
  + " " * worded * " " * #(number * (-1 + P(" ") * letter ^ 1 * -1))
local side = C((P("->") + "=>" + quoted + bracketed + (1 - comparator)) ^ 1)
local COMPARISONS = Ct(side * (comparator * side) ^ 1) * -1

local function compare(left, spelling, right, text)
  local operator = OPERATORS[spelling:lower()] or spelling
  -- Of two opposite comparisons, one has the key of the other's negation.
  local opposite = KEYED_AS_DENIAL[operator] and tree.OPPOSITE[operator]
  local key = ("%s(%s%s%s)"):format(opposite and "!" or "", left.key, opposite or operator, right.key)
  return spelt(tree.compare(left, operator, right), text or ("%s %s %s"):format(left.text, spelling, right.text), key)
end

local function prose(text)
  local spelt_out = text:gsub("’", "'"):gsub("[%a']+", CONTRACTIONS):gsub("n't%f[%A]", " not")
  local before, after = spelt_out:match("^(.-) [Nn][Oo][Tt]( .*)$")
  if not before then
    before, after = spelt_out:match("^(.-) no( .*)$")
    before = before and DENIABLE[before:lower():match("%a*$")] and before
  end
  if before then
    local denial = guards.negate(prose(before .. after), text)
    -- "404 Not Found" is the opposite of something, but not of a thing that anyone says.
    local is_title = text:find(" Not ") and not text:find("^%a+ Not %a+$")
    local is_phrase = is_title or text:find("^%d")
    denial.is_phrase = denial.kind == "not" and is_phrase and true or nil
    return denial
  end
  return leaf(text:find("^[%a_][%w_.]*$") and "name" or "prose", text)
end

-- "0 < n <= 5" is two comparisons; "List<Item> given" is none.
local function atom(text)
  local parts = COMPARISONS:match(text)
  if parts and #parts == 3 then
    return compare(term(parts[1]), parts[2], term(parts[3]), text)
  elseif parts and #parts == 5 and parts[2]:find("^[<>]") and parts[2]:sub(1, 1) == parts[4]:sub(1, 1) then
    local low, middle, high = term(parts[1]), term(parts[3]), term(parts[5])
    return guards.join("and", { compare(low, parts[2], middle), compare(middle, parts[4], high) }, text)
  end
  return prose(text)
end

local function chain(kind, operand, separator)
  return C(Ct(operand * (separator * operand) ^ 0))
    / function(text, operands)
      return guards.join(kind, operands, text)
    end
end

local function negation(prefix, operand)
  return C(prefix * blank * operand) / function(text, inner)
    return guards.negate(inner, text)
  end
end

local AND = (blank * (P("&&") + "∧") + " " * (word("and") + "& ")) * blank * #P(1)
local OR = (blank * (P("||") + "∨") + " " * (word("or") + "| ")) * blank * #P(1)
local boundary = AND + OR + blank * ")" + -1

local GUARD = P({
  "guard",
  guard = negation(word("until") + word("unless") + word("exit loop:"), V("guard")) + negation(
    word("none of:"),
    chain("or", V("any"), P("; "))
  ) + (word("if") + word("when") + word("while")) * blank * V("any") + V("any"),
  any = chain("or", V("all"), OR),
  all = chain("and", V("unit"), AND),
  unit = negation(word("not") + word("no") + P("!") * -P("=") + "¬", V("unit"))
    + "(" * blank * V("any") * blank * ")" * #(boundary + "; ")
    + Cs((quoted + bracketed + (1 - boundary - "; ")) ^ 1) / atom,
}) * -1

local parsed = {}

local function lowered(guard)
  return weft.casefold(strings.squeeze(guard) or "")
end

---@param guard string?
---@return boolean
function guards.is_else(guard)
  return ELSE[lowered(guard)] == true
end

---True for a guard such as "yes", false for one such as "no", else nil.
---@param guard string?
---@return boolean?
function guards.answer(guard)
  local key = lowered(guard)
  return YES[key] or NO[key] and false
end

local function read(guard)
  local text = strings.squeeze((guard:gsub("[%s?:]+$", "")))
  if not text or guards.is_else(text) or guards.answer(text) ~= nil then
    return nil
  end
  -- LPeg's stack bounds the nesting.
  local is_shallow, node = pcall(lpeg.match, GUARD, text)
  return is_shallow and node or leaf("prose", text)
end

---@param guard string
---@return conditions.Guard? tree none for "else", "yes" and the like, which mean nothing by themselves
function guards.parse(guard)
  if parsed[guard] == nil then
    parsed[guard] = read(guard) or false
  end
  return parsed[guard] or nil
end

---What holds when a question has an answer.
---@param question string
---@param answer string
---@return conditions.Guard?
function guards.answered(question, answer)
  local asked, affirmed, given = guards.parse(question), guards.answer(answer), guards.parse(answer)
  if affirmed ~= nil then
    return asked and (affirmed and asked or guards.negate(asked))
  elseif not (asked and given) or given.kind == "compare" then
    return given
  elseif symbol:match(answer) then
    return guards.parse(asked.text .. " " .. answer)
  end
  local subject = leaf(asked.kind == "name" and "name" or "prose", asked.text)
  if given.kind == "not" then
    return compare(subject, "!=", term(given[1].text))
  end
  return compare(subject, "=", term(given.text))
end

---The parts of a condition that must all hold. Those of "not (a or b)" are "not a" and "not b".
---@param node conditions.Guard
---@param found conditions.Guard[]?
---@return conditions.Guard[]
function guards.conjuncts(node, found)
  found = found or {}
  if node.kind == "and" then
    for _, operand in ipairs(node) do
      guards.conjuncts(operand, found)
    end
  elseif node.kind == "not" and node[1].kind == "or" then
    for _, operand in ipairs(node[1]) do
      guards.conjuncts(guards.negate(operand), found)
    end
  else
    found[#found + 1] = node
  end
  return found
end

return guards
