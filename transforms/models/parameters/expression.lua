-- Constraints of PICT and ACTS as condition trees, and back as text in PICT's syntax. A name is a parameter's. The
-- predicates are "negative" and "positive", of one name or, without any, of the whole row.
local tokens = require("transforms.models.parameters.tokens")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local expression = {}

local MAXIMUM_DEPTH = 1000
local NEGATION, COMPARISON, SIGN = 4, 5, 8

-- stylua: ignore
local BINDING = {
  ["if"] = 0, implies = 1, ["or"] = 2, ["and"] = 3, ["not"] = NEGATION,
  ["="] = 5, ["!="] = 5, ["<"] = 5, ["<="] = 5, [">"] = 5, [">="] = 5, ["in"] = 5, like = 5,
  ["+"] = 6, ["-"] = 6, ["*"] = 7, ["/"] = 7, div = 7, ["%"] = 7,
}

---The place of an offset in a text that begins at `where`.
---@param where any
---@param text string
---@param offset? integer
---@return any
function expression.locate(where, text, offset)
  local start = weft.is_object(where) and weft.position(where) or where
  if type(start) ~= "table" or not start.line or not offset then
    return where
  end
  local inside = weft.locator(start.file, text)(offset)
  inside.column = inside.column + (inside.line == 1 and (start.column or 1) - 1 or 0)
  inside.line = inside.line + start.line - 1
  return inside
end

---@class parameters.Parser
---@field text string
---@field where any
---@field tokens parameters.Token[]
---@field next integer
local Parser = {}
Parser.__index = Parser

---@param wanted string
---@return any never
function Parser:fail(wanted)
  local token = self.tokens[self.next]
  local found = self.text:sub(token.at, (self.tokens[self.next + 1] or token).at - 1):match("^[^\n]*[^%s]")
  local is_bare_word = token.kind == "unknown" and found:find("^[%a\128-\255]")
  local hint = is_bare_word and '; write a [parameter] or a "value"' or ""
  local where = expression.locate(self.where, self.text, token.at)
  found = found and ("'%s'"):format(found) or "the constraint's end"
  return weft.raise("constraint/syntax", where, "expected %s, not %s%s", wanted, found, hint)
end

---@param kind string
---@return parameters.Token?
function Parser:accept(kind)
  local token = self.tokens[self.next]
  self.next = self.next + (token.kind == kind and 1 or 0)
  return token.kind == kind and token or nil
end

---@param kind string
function Parser:expect(kind)
  return self:accept(kind) or self:fail(kind:find("%a") and kind:upper() or ("'%s'"):format(kind))
end

---@param depth integer
---@return conditions.Tree
function Parser:operand(depth)
  local token = self.tokens[self.next]
  local kind, at = token.kind, token.at
  self.next = self.next + 1
  if kind == "name" or kind == "number" or kind == "string" then
    return token --[[@as conditions.Tree]]
  elseif kind == "negative" or kind == "positive" then
    local name = token.value:match("^(.*%S)")
    return { kind = "predicate", operator = kind, at = at, name and { kind = "name", value = name, at = at } }
  elseif kind == "not" then
    return { kind = kind, at = at, self:parse(NEGATION, depth) }
  elseif kind == "(" then
    local inner = self:parse(0, depth)
    self:expect(")")
    return inner
  elseif kind == "if" then
    local condition = self:parse(0, depth)
    self:expect("then")
    local consequence = self:parse(0, depth)
    return { kind = kind, at = at, condition, consequence, self:accept("else") and self:parse(0, depth) }
  elseif kind == "-" or kind == "+" then
    local term = self:parse(SIGN, depth)
    if term.kind == "number" then
      return { kind = "number", at = at, value = kind == "-" and -term.value or term.value }
    end
    return { kind = "arithmetic", operator = kind, at = at, { kind = "number", value = 0, at = at }, term }
  end
  self.next = self.next - 1
  return self:fail("a parameter or a value")
end

---@param kind string
---@param left conditions.Tree
---@param depth integer
---@return conditions.Tree
function Parser:operation(kind, left, depth)
  if kind == "in" then
    local node = { kind = "compare", operator = kind, at = left.at, left }
    self:expect("{")
    repeat
      node[#node + 1] = self:parse(COMPARISON, depth)
    until not self:accept(",")
    self:expect("}")
    return node
  elseif kind == "implies" then
    return { kind = "if", at = left.at, left, self:parse(0, depth) }
  end
  local right = self:parse(BINDING[kind], depth)
  if BINDING[kind] >= COMPARISON then
    local family = BINDING[kind] == COMPARISON and "compare" or "arithmetic"
    return { kind = family, operator = kind, at = left.at, left, right }
  elseif kind == left.kind then
    left[#left + 1] = right
    return left
  end
  return { kind = kind, at = left.at, left, right }
end

---Reads on while the operators bind tighter than `binding`.
---@param binding integer
---@param depth integer
---@return conditions.Tree
function Parser:parse(binding, depth)
  if depth > MAXIMUM_DEPTH then
    weft.raise("limit/depth", self.where, "the constraint is nested more than %d levels deep", MAXIMUM_DEPTH)
  end
  local left = self:operand(depth + 1)
  while true do
    local negated = self.tokens[self.next].kind == "not"
    local kind = self.tokens[self.next + (negated and 1 or 0)].kind
    local may_follow = not negated or kind == "in" or kind == "like"
    if not may_follow or (BINDING[kind] or 0) <= binding then
      return left
    end
    self.next = self.next + (negated and 2 or 1)
    left = self:operation(kind, left, depth + 1)
    left = negated and { kind = "not", at = left.at, left } or left
  end
end

---@param text string a final semicolon is allowed
---@param where? any where the text begins
---@param dialect? "pict"|"acts" in ACTS, a bare word is a name, though it may turn out to be a value
---@return conditions.Tree
function expression.parse(text, where, dialect)
  local words = tokens[dialect or "pict"]:match(text:match("^(.*);%s*$") or text)
  local parser = setmetatable({ text = text, where = where, tokens = words, next = 1 }, Parser)
  local node = parser:parse(0, 0)
  if not parser:accept("end") then
    parser:fail(dialect == "acts" and "an operator" or "AND, OR or a semicolon")
  end
  return node
end

---@param node conditions.Tree
---@param binding integer
---@return string
local function operand_text(node, binding)
  local text, own = expression.text(node), BINDING[node.operator or node.kind] or SIGN
  return own <= binding and "(" .. text .. ")" or text
end

local function operand_texts(node, first, binding)
  local texts = {}
  for index = first, #node do
    texts[#texts + 1] = operand_text(node[index], binding)
  end
  return texts
end

---@param node conditions.Tree
---@return string
function expression.text(node)
  local kind, operator, value = node.kind, node.operator, tostring(node.value)
  if kind == "name" then
    return "[" .. value:gsub("[\\%]]", "\\%0") .. "]"
  elseif kind == "string" then
    return '"' .. value:gsub('[\\"]', "\\%0") .. '"'
  elseif kind == "number" then
    return value
  elseif kind == "predicate" then
    local name = node[1] and (node[1].value:find("^[%w_ ]+$") and node[1].value or expression.text(node[1]))
    return ("%s(%s)"):format(operator == "negative" and "IsNegative" or "IsPositive", name or "")
  elseif kind == "if" then
    return (#node == 3 and "IF %s THEN %s ELSE %s" or "IF %s THEN %s"):format(table.unpack(operand_texts(node, 1, 0)))
  elseif kind == "not" then
    return "NOT " .. operand_text(node[1], NEGATION)
  elseif operator == "in" then
    return ("%s IN {%s}"):format(operand_text(node[1], COMPARISON), table.concat(operand_texts(node, 2, 0), ", "))
  elseif #node == 0 then
    return kind == "and" and "1 = 1" or "1 = 0"
  elseif kind == "and" or kind == "or" then
    return table.concat(operand_texts(node, 1, BINDING["and"]), " " .. kind:upper() .. " ")
  end
  local binding, spelling = BINDING[operator], operator == "!=" and "<>" or assert(operator):upper()
  return ("%s %s %s"):format(operand_text(node[1], binding - 1), spelling, operand_text(node[2], binding))
end

---The tree of `[parameter] = value`.
---@param parameter string
---@param value string|number
---@return conditions.Tree
function expression.equals(parameter, value)
  return tree.compare(tree.name(parameter), "=", tree.constant(value))
end

return expression
