-- Conditions on a test's values, such as `${balance} < 0 and ${kind} != savings`. They are parsed before any value is
-- put in, so no value can change their meaning. Each term of the tree is a string, which may hold `${name}`.
local dates = require("transforms.plans.dates")
local lpeg = require("lpeg")
local strings = require("weft.strings")
local tables = require("weft.tables")
local texts = require("transforms.plans.texts")
local tree = require("transforms.models.conditions.tree")

local C, Cc, Cg, Cp, Cs, Ct, P, S, V = lpeg.C, lpeg.Cc, lpeg.Cg, lpeg.Cp, lpeg.Cs, lpeg.Ct, lpeg.P, lpeg.S, lpeg.V

local blank = S(" \t\n")

local function word(text)
  return (P(text) + text:upper()) * #(blank + "(")
end

local function quoted(mark)
  return mark * Cs((1 - P(mark) + P(mark .. mark) / mark) ^ 0) * mark
end

local function node(kind, contents)
  return Ct(Cg(Cc(kind), "kind") * contents)
end

local function term(start, text, stop)
  return tables.merge(tree.constant(text), { start = start, stop = stop })
end

local function comparison(left, operator, right)
  local atom = tree.compare(left, operator == "lacks" and "contains" or operator, right)
  return operator == "lacks" and tree.negation(atom) or atom
end

local containment = blank ^ 1 * (word("not") * blank ^ 1 * Cc("lacks") + Cc("contains")) * word("contains")
local operator = C(P("!=") + "<=" + ">=" + S("<>")) + P("==") / "=" + C("=") + containment
local conjunction, disjunction = blank ^ 1 * word("and"), blank ^ 1 * word("or")
local plain = P("${") * (1 - P("}")) ^ 0 * "}" + (1 - S("()") - operator - conjunction - disjunction)
local bare = (plain + "(" * plain ^ 0 * ")") ^ 1 / strings.trim
local in_quotes = (quoted("'") + quoted('"')) * (blank - conjunction - disjunction - operator) ^ 0
local operand = blank ^ 0 * (Cp() * (in_quotes + bare) * Cp() / term)
local grammar = P({
  "or",
  ["or"] = node("or", V("and") * (disjunction * V("and")) ^ 0),
  ["and"] = node("and", V("factor") * (conjunction * V("factor")) ^ 0),
  factor = blank ^ 0
    * (
      node("not", word("not") * V("factor"))
      + "(" * V("or") * blank ^ 0 * ")"
      + operand * operator * operand / comparison
    ),
}) * blank ^ 0 * -1

local conditions = {}

---Numbers as spreadsheets write them. 1,200 could be either of two, and is none.
local function number_of(text)
  local digits = text:gsub("\u{2212}", "-"):gsub("[\u{a0}\u{202f}%s']", ""):gsub("^%((.*)%)$", "-%1")
  if digits:find("^[+-]?[1-9]%d?%d?,%d%d%d$") then
    return nil
  end
  local decimal_comma = digits:find(",%d*$") and not digits:find(",.*,")
  digits = decimal_comma and digits:gsub("%.", ""):gsub(",", ".") or digits:gsub(",(%d%d%d)", "%1")
  return not digits:find("[xX]") and tonumber(digits) or nil
end

local function compare(left, relation, right)
  if relation == "=" or relation == "!=" then
    return tree.RELATIONS[relation](left, right)
  elseif relation == "contains" then
    return left:find(right, 1, true) ~= nil
  end
  ---@type any, any
  local a, b = dates.sortable(left), dates.sortable(right)
  if not (a and b) then
    a, b = number_of(left), number_of(right)
  end
  if not (a and b) then
    local format = "'%s' cannot be compared by %s; write a number as 1200.5, or a date as 2024-12-31"
    return nil, format:format(texts.label((a or dates.sortable(left)) and right or left), relation)
  end
  return tree.RELATIONS[relation](a, b)
end

-- LPeg raises an error where parentheses nest too deep for its stack.
local function parse(text)
  local is_shallow, parsed = pcall(grammar.match, grammar, text)
  return is_shallow and parsed or nil
end

---The condition with another text in each comparison of a value, by `=` or `!=`, with the `old` one.
---@param text string
---@param key string of the value's name
---@param old string
---@param new string
---@return string
function conditions.with_text_replaced(text, key, old, new)
  local spelt = new:find("^[%w_.\x80-\xFF-]+$") and new or ("'%s'"):format((texts.protect(new):gsub("'", "''")))
  local function is_value(side)
    return texts.key(side.value:match("^%${([^{}|]+)}$") or "") == key
  end
  local function visit(branch)
    local is_equation = branch.operator == "=" or branch.operator == "!="
    for place = #branch, 1, -1 do
      local side = branch[place]
      if is_equation and side.value == old and is_value(branch[3 - place]) then
        text = text:sub(1, side.start - 1) .. spelt .. text:sub(1, side.stop - 1):match("%s*$") .. text:sub(side.stop)
      end
      visit(side)
    end
  end
  visit(parse(text) or {})
  return text
end

---Compiles a condition. `prepare` turns each operand's text into a function from a subject to its value.
---@generic T
---@param plan plans.Plan
---@param where weft.Object
---@param text string
---@param prepare fun(operand: string): fun(subject: T): string
---@return (fun(subject: T): boolean?, string?)? gives nil and the cause if the values cannot be compared
function conditions.compile(plan, where, text, prepare)
  local parsed = parse(text)
  if not (parsed and text:find("${", 1, true)) then
    return plan:complain(where, "malformed", '"%s" is no condition; write one like ${balance} < 0', text)
  end
  return tree.compile(parsed, function(atom)
    local left, right = prepare(atom[1].value), prepare(atom[2].value)
    return function(subject)
      return compare(left(subject), atom.operator, right(subject))
    end
  end)
end

return conditions
