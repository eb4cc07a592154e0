-- A guard as a tree. Connectives, comparisons and arithmetic are spelt as in C or OCL; whatever else stands between
-- them is a leaf of prose. Nothing here decides whether a guard holds.
local lpeg = require("lpeg")
local strings = require("weft.strings")
local weft = require("weft")

---@class conditions.Tree its operands are its array part
---@field kind "and"|"or"|"not"|"compare"|"arithmetic"|"number"|"string"|"name"|"prose"
---@field text string as written
---@field key string the same for trees that differ only in spelling
---@field operator string? of a comparison: = != < <= > >=; or of arithmetic
---@field value number? of a number
---@field is_phrase boolean? a negation whose operand is no text to show
---@field unit string? what follows a number, as in "5 s"
---@field [integer] conditions.Tree

local tree = {}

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
local DENIABLE = strings.set("has have had is are was were with")
local CONTRACTIONS = { ["can't"] = "can not", cannot = "can not", ["won't"] = "will not" }

local function plain_key(text)
  return (weft.casefold(text):gsub("[%s?]", ""))
end

local function leaf(kind, text)
  return { kind = kind, text = text, key = plain_key(kind == "string" and text:sub(2, -2) or text) }
end

---@param operand conditions.Tree
---@param text string? as written
---@return conditions.Tree
function tree.negate(operand, text)
  if operand.kind == "not" then
    return operand[1]
  end
  local key = operand.key:match("^!(%(.*)$") or ("!" .. operand.key)
  return { kind = "not", text = text or ("not (%s)"):format(operand.text), key = key, operand }
end

---@param kind "and"|"or"
---@param operands conditions.Tree[]
---@param text string? as written
---@return conditions.Tree
function tree.join(kind, operands, text)
  if #operands == 1 then
    return operands[1]
  end
  local node, keys = table.move(operands, 1, #operands, 1, { kind = kind }), {}
  for position, operand in ipairs(operands) do
    keys[position] = operand.key
  end
  table.sort(keys)
  node.text = text or weft.list(operands):collect("text"):join(" " .. kind .. " ")
  node.key = ("%s(%s)"):format(kind, table.concat(keys, ","))
  return node
end

local function word(spelling)
  local pattern = P(true)
  for letter in spelling:gmatch(".") do
    pattern = pattern * S(letter .. letter:upper())
  end
  return pattern * #(S(" (") + -1)
end

local space, digits = P(" ") ^ 0, R("09") ^ 1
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
  return { kind = "arithmetic", operator = operator, text = text, key = key, left, right }
end

local function leaf_of(kind, pattern)
  return lpeg.Cc(kind) * C(pattern) / leaf
end

local TERM = C(number) * C(space * (letter + S("%$")) ^ 1) / read_number * -1
  + P({
      "sum",
      sum = lpeg.Cf(V("product") * lpeg.Cg(C(S("+-")) * space * V("product")) ^ 0, arithmetic),
      product = lpeg.Cf(V("value") * lpeg.Cg(C(S("*/%")) * space * V("value")) ^ 0, arithmetic),
      value = (C(number) * lpeg.Cc("") / read_number + leaf_of("string", quoted) + leaf_of(
        "name",
        letter * (letter + R("09") + ".") ^ 0
      ) + "(" * space * V("sum") * ")") * space,
    })
    * -1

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
local comparator = space * -(P("=>") + "<- ") * C(symbol) * space
  + " " * worded * " " * #(number * (-1 + P(" ") * letter ^ 1 * -1))
local side = C((P("->") + "=>" + quoted + bracketed + (1 - comparator)) ^ 1)
local COMPARISONS = Ct(side * (comparator * side) ^ 1) * -1

local function compare(left, spelling, right, text)
  local operator = OPERATORS[spelling:lower()] or spelling
  local node = { kind = "compare", operator = operator, left, right }
  node.text = text or ("%s %s %s"):format(left.text, spelling, right.text)
  -- Of two opposite comparisons, one has the key of the other's negation.
  local opposite = ({ ["!="] = "=", [">="] = "<", [">"] = "<=" })[operator]
  node.key = ("%s(%s%s%s)"):format(opposite and "!" or "", left.key, opposite or operator, right.key)
  return node
end

local function prose(text)
  local spelt_out = text:gsub("’", "'"):gsub("[%a']+", CONTRACTIONS):gsub("n't%f[%A]", " not")
  local before, after = spelt_out:match("^(.-) [Nn][Oo][Tt]( .*)$")
  if not before then
    before, after = spelt_out:match("^(.-) no( .*)$")
    before = before and DENIABLE[before:lower():match("%a*$")] and before
  end
  if before then
    local denial = tree.negate(prose(before .. after), text)
    -- "404 Not Found" is the opposite of something, but not of a thing that anyone says.
    local is_title = text:find(" Not ") and not text:find("^%a+ Not %a+$")
    denial.is_phrase = denial.kind == "not" and (is_title or text:find("^%d")) and true or nil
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
    return tree.join("and", { compare(low, parts[2], middle), compare(middle, parts[4], high) }, text)
  end
  return prose(text)
end

local function chain(kind, operand, separator)
  return C(Ct(operand * (separator * operand) ^ 0))
    / function(text, operands)
      return tree.join(kind, operands, text)
    end
end

local function negation(prefix, operand)
  return C(prefix * space * operand) / function(text, inner)
    return tree.negate(inner, text)
  end
end

local AND = (space * (P("&&") + "∧") + " " * (word("and") + "& ")) * space * #P(1)
local OR = (space * (P("||") + "∨") + " " * (word("or") + "| ")) * space * #P(1)
local boundary = AND + OR + space * ")" + -1

local GUARD = P({
  "guard",
  guard = negation(word("until") + word("unless") + word("exit loop:"), V("guard")) + negation(
    word("none of:"),
    chain("or", V("any"), P("; "))
  ) + (word("if") + word("when") + word("while")) * space * V("any") + V("any"),
  any = chain("or", V("all"), OR),
  all = chain("and", V("unit"), AND),
  unit = negation(word("not") + word("no") + P("!") * -P("=") + "¬", V("unit"))
    + "(" * space * V("any") * space * ")" * #(boundary + "; ")
    + Cs((quoted + bracketed + (1 - boundary - "; ")) ^ 1) / atom,
}) * -1

local parsed = {}

local function lowered(guard)
  return weft.casefold(strings.squeeze(guard) or "")
end

---@param guard string?
---@return boolean
function tree.is_else(guard)
  return ELSE[lowered(guard)] == true
end

---True for a guard such as "yes", false for one such as "no", else nil.
---@param guard string?
---@return boolean?
function tree.answer(guard)
  local key = lowered(guard)
  return YES[key] or NO[key] and false
end

---@param guard string
---@return conditions.Tree? tree none for "else", "yes" and the like, which mean nothing by themselves
function tree.parse(guard)
  if parsed[guard] == nil then
    local text = strings.squeeze((guard:gsub("[%s?:]+$", "")))
    local means_something = text and not tree.is_else(text) and tree.answer(text) == nil
    -- LPeg's stack bounds the nesting.
    local is_read, node = pcall(lpeg.match, GUARD, text or "")
    parsed[guard] = means_something and (is_read and node or leaf("prose", text)) or false
  end
  return parsed[guard] or nil
end

---What holds when a question has an answer.
---@param question string
---@param answer string
---@return conditions.Tree?
function tree.answered(question, answer)
  local asked, affirmed, given = tree.parse(question), tree.answer(answer), tree.parse(answer)
  if affirmed ~= nil then
    return asked and (affirmed and asked or tree.negate(asked))
  elseif not (asked and given) or given.kind == "compare" then
    return given
  elseif symbol:match(answer) then
    return tree.parse(asked.text .. " " .. answer)
  end
  local subject, is_denial = leaf(asked.kind == "name" and "name" or "prose", asked.text), given.kind == "not"
  return compare(subject, is_denial and "!=" or "=", term(is_denial and given[1].text or given.text))
end

---The parts of a condition that must all hold.
---@param node conditions.Tree
---@param found conditions.Tree[]?
---@return conditions.Tree[]
function tree.conjuncts(node, found)
  found = found or {}
  local denied = node.kind == "not" and node[1].kind == "or" and node[1]
  if node.kind ~= "and" and not denied then
    found[#found + 1] = node
  else
    for _, operand in ipairs(denied or node) do
      tree.conjuncts(denied and tree.negate(operand) or operand, found)
    end
  end
  return found
end

return tree
