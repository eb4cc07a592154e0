-- Constraints as trees, and back as text in PICT's syntax.
local tokens = require("transforms.models.parameters.tokens")
local weft = require("weft")

---The operands are the array part. By `kind`:
---"and", "or": any number; "not": one; "if": a condition, what follows, and perhaps what follows otherwise;
---"=", "<>", "<", "<=", ">", ">=", "+", "-", "*", "/", "div", "%", "like": two; "in": a term, then the members;
---"negative", "positive": a parameter, or none for the whole row; "parameter", "number", "string": just a `value`.
---@class parameters.Expression
---@field kind string
---@field value? string|number
---@field at? integer its offset in the text
---@field [integer] parameters.Expression

local expression = {}

local MAXIMUM_DEPTH = 1000
local NEGATION, COMPARISON, SIGN = 4, 5, 8

-- stylua: ignore
local BINDING = {
  ["if"] = 0, implies = 1, ["or"] = 2, ["and"] = 3, ["not"] = NEGATION,
  ["="] = 5, ["<>"] = 5, ["<"] = 5, ["<="] = 5, [">"] = 5, [">="] = 5, ["in"] = 5, like = 5,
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
  local hint = token.kind == "unknown" and found:find("^[%a\128-\255]") and '; write a [parameter] or a "value"' or ""
  local where = expression.locate(self.where, self.text, token.at)
  return weft.fail(
    where,
    "expected %s, not %s%s",
    wanted,
    found and ("'%s'"):format(found) or "the constraint's end",
    hint
  )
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
---@return parameters.Expression
function Parser:operand(depth)
  local token = self.tokens[self.next]
  local kind, at = token.kind, token.at
  self.next = self.next + 1
  if kind == "parameter" or kind == "number" or kind == "string" or kind == "word" then
    return token --[[@as parameters.Expression]]
  elseif kind == "negative" or kind == "positive" then
    local name = token.value:match("^(.*%S)")
    return { kind = kind, at = at, name and { kind = "parameter", value = name, at = at } }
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
    return { kind = kind, at = at, { kind = "number", value = 0, at = at }, term }
  end
  self.next = self.next - 1
  return self:fail("a parameter or a value")
end

---@param kind string
---@param left parameters.Expression
---@param depth integer
---@return parameters.Expression
function Parser:operation(kind, left, depth)
  if kind == "in" then
    local node = { kind = kind, at = left.at, left }
    self:expect("{")
    repeat
      node[#node + 1] = self:parse(COMPARISON, depth)
    until not self:accept(",")
    self:expect("}")
    return node
  elseif kind == "implies" then
    return { kind = "if", at = left.at, left, self:parse(0, depth) }
  elseif kind == left.kind and (kind == "and" or kind == "or") then
    left[#left + 1] = self:parse(BINDING[kind], depth)
    return left
  end
  return { kind = kind, at = left.at, left, self:parse(BINDING[kind], depth) }
end

---Reads on while the operators bind tighter than `binding`.
---@param binding integer
---@param depth integer
---@return parameters.Expression
function Parser:parse(binding, depth)
  if depth > MAXIMUM_DEPTH then
    weft.fail(self.where, "the constraint is nested more than %d levels deep", MAXIMUM_DEPTH)
  end
  local left = self:operand(depth + 1)
  while true do
    local negated = self.tokens[self.next].kind == "not"
    local kind = self.tokens[self.next + (negated and 1 or 0)].kind
    if (BINDING[kind] or 0) <= binding or negated and kind ~= "in" and kind ~= "like" then
      return left
    end
    self.next = self.next + (negated and 2 or 1)
    left = self:operation(kind, left, depth + 1)
    left = negated and { kind = "not", at = left.at, left } or left
  end
end

---@param text string a final semicolon is allowed
---@param where? any where the text begins
---@param dialect? "pict"|"acts" in ACTS, a bare name is of the kind "word"
---@return parameters.Expression
function expression.parse(text, where, dialect)
  local words = tokens[dialect or "pict"]:match(text:match("^(.*);%s*$") or text)
  local parser = setmetatable({ text = text, where = where, tokens = words, next = 1 }, Parser)
  local tree = parser:parse(0, 0)
  return parser:accept("end") and tree or parser:fail(dialect == "acts" and "an operator" or "AND, OR or a semicolon")
end

---@param node parameters.Expression
---@param binding integer
---@return string
local function operand_text(node, binding)
  local text = expression.text(node)
  return (BINDING[node.kind] or SIGN) <= binding and "(" .. text .. ")" or text
end

local function operand_texts(node, first, binding)
  local texts = {}
  for index = first, #node do
    texts[#texts + 1] = operand_text(node[index], binding)
  end
  return texts
end

---@param node parameters.Expression
---@return string
function expression.text(node)
  local kind, value = node.kind, tostring(node.value)
  if kind == "parameter" then
    return "[" .. value:gsub("[\\%]]", "\\%0") .. "]"
  elseif kind == "string" then
    return '"' .. value:gsub('[\\"]', "\\%0") .. '"'
  elseif kind == "number" then
    return value
  elseif kind == "negative" or kind == "positive" then
    local name = node[1] and (node[1].value:find("^[%w_ ]+$") and node[1].value or expression.text(node[1]))
    return ("%s(%s)"):format(kind == "negative" and "IsNegative" or "IsPositive", name or "")
  elseif kind == "if" then
    return (#node == 3 and "IF %s THEN %s ELSE %s" or "IF %s THEN %s"):format(table.unpack(operand_texts(node, 1, 0)))
  elseif kind == "not" then
    return "NOT " .. operand_text(node[1], NEGATION)
  elseif kind == "in" then
    return ("%s IN {%s}"):format(operand_text(node[1], COMPARISON), table.concat(operand_texts(node, 2, 0), ", "))
  elseif #node == 0 then
    return kind == "and" and "1 = 1" or "1 = 0"
  elseif kind == "and" or kind == "or" then
    return table.concat(operand_texts(node, 1, BINDING["and"]), " " .. kind:upper() .. " ")
  end
  local binding = BINDING[kind]
  return ("%s %s %s"):format(operand_text(node[1], binding - 1), kind:upper(), operand_text(node[2], binding))
end

---The tree of `[parameter] = value`.
---@param parameter string
---@param value string|number
---@return parameters.Expression
function expression.equals(parameter, value)
  local kind = type(value) == "number" and "number" or "string"
  return { kind = "=", { kind = "parameter", value = parameter }, { kind = kind, value = value } }
end

---The nodes that name parameters, from left to right.
---@param node parameters.Expression
---@param found? parameters.Expression[]
---@return parameters.Expression[]
function expression.references(node, found)
  found = found or {}
  found[#found + 1] = node.kind == "parameter" and node or nil
  for _, operand in ipairs(node) do
    expression.references(operand, found)
  end
  return found
end

return expression
