-- What a constraint means for a row: its types are checked, and it becomes a function.
local expression = require("transforms.models.parameters.expression")
local lpeg = require("lpeg")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

---@alias parameters.Row table<integer, integer> by parameter, the number of its value; a partial row has gaps
---@alias parameters.Function fun(row: parameters.Row): any

-- So that 0.1 + 0.2 = 0.3.
local function rounded(number)
  return math.type(number) == "float" and tonumber(("%.14g"):format(number)) or number
end

-- Whole numbers stay exact below 2^53, and do not wrap round above it. Dividing by zero gives nothing.
-- stylua: ignore
local ARITHMETIC = {
  ["+"] = function(a, b) return a + 0.0 + b end,
  ["-"] = function(a, b) return a + 0.0 - b end,
  ["*"] = function(a, b) return (a + 0.0) * b end,
  ["/"] = function(a, b) return b ~= 0 and a / b or nil end,
  div = function(a, b) return b ~= 0 and math.modf(a / b) or nil end,
  ["%"] = function(a, b) return b ~= 0 and math.fmod(a, b) or nil end,
}

local NOUNS = { number = "a number", string = "text", boolean = "a condition" }
local CHARACTER = lpeg.P(1) * lpeg.R("\128\191") ^ 0

-- Each piece between stars is matched at its first place, and the last one at the end, so nothing is tried twice.
local function wildcard(text)
  local pieces = {}
  for piece in (text .. "*"):gmatch("([^*]*)%*") do
    local pattern = lpeg.P(true)
    for literal, marks in piece:gmatch("([^?]*)(%?*)") do
      pattern = pattern * literal
      for _ = 1, #marks do
        pattern = pattern * CHARACTER
      end
    end
    pieces[#pieces + 1] = pattern
  end
  pieces[#pieces] = pieces[#pieces] * -1
  local pattern = pieces[1]
  for index = 2, #pieces do
    pattern = pattern * (CHARACTER - pieces[index]) ^ 0 * pieces[index]
  end
  return pattern
end

---@class parameters.Compiler
---@field space parameters.Space
---@field text? string
---@field where? any
local Compiler = {}
Compiler.__index = Compiler

---@return any never
function Compiler:fail(id, node, ...)
  return weft.raise(id, expression.locate(self.where, self.text or "", self.text and node.at), ...)
end

---@param node conditions.Tree
---@return parameters.Parameter
function Compiler:resolve(node)
  local name = node.value
  local parameter = type(name) == "table" and name or self.space:parameter(name)
  local hint = not parameter and weft.suggest(name, self.space.parameters:collect("name"))
  return parameter or self:fail("parameters/unknown-name", node, "there is no parameter [%s]%s", name, hint)
end

---@param node conditions.Tree
---@param wanted string
---@return parameters.Function
function Compiler:typed(node, wanted)
  local compiled, found = self:compile(node)
  if found ~= wanted then
    local format = "%s is %s, where %s is needed"
    self:fail("constraint/type", node, format, expression.text(node), NOUNS[found], NOUNS[wanted])
  end
  return compiled
end

---The first operand, and the others, which must be of its type.
---@param node conditions.Tree
function Compiler:comparable(node)
  local first, kind = self:compile(node[1])
  local others = {}
  for index = 2, #node do
    local other, found = self:compile(node[index])
    if found ~= kind or kind == "boolean" then
      local left, right = expression.text(node[1]), expression.text(node[index])
      local format = "cannot compare %s, which is %s, with %s, which is %s"
      self:fail("constraint/type", node[index], format, left, NOUNS[kind], right, NOUNS[found])
    end
    others[index - 1] = other
  end
  return first, others
end

local BY_KIND = {}

function BY_KIND.name(self, node)
  local parameter = self:resolve(node)
  local index, keys = parameter.index, parameter.keys
  return function(row)
    return keys[row[index]]
  end, parameter.numeric and "number" or "string"
end

function BY_KIND.number(self, node)
  local value = node.kind == "string" and self.space:fold(node.value) or node.value
  return function()
    return value
  end, node.kind
end
BY_KIND.string = BY_KIND.number

function BY_KIND.arithmetic(self, node)
  local apply, left, right = ARITHMETIC[node.operator], self:typed(node[1], "number"), self:typed(node[2], "number")
  return function(row)
    local a, b = left(row), right(row)
    local result = a and b and apply(a, b)
    if not result or result ~= result then
      return nil
    end
    return math.tointeger(result) or rounded(result)
  end,
    "number"
end

local function like(self, node)
  local subject = self:typed(node[1], "string")
  if node[2].kind ~= "string" then
    self:fail("constraint/type", node[2], 'LIKE needs a "pattern", not %s', expression.text(node[2]))
  end
  local pattern = wildcard(self.space:fold(node[2].value))
  return function(row)
    return pattern:match(subject(row)) ~= nil
  end
end

-- IN holds if the term equals one of the members.
function BY_KIND.compare(self, node)
  if node.operator == "like" then
    return like(self, node)
  end
  local holds, left, others = tree.RELATIONS[node.operator] or tree.RELATIONS["="], self:comparable(node)
  return function(row)
    local a = left(row)
    for index = 1, a and #others or 0 do
      local b = others[index](row)
      if b and holds(a, b) then
        return true
      end
    end
    return false
  end
end

function BY_KIND.predicate(self, node)
  local parameters, wanted = node[1] and { self:resolve(node[1]) } or self.space.parameters, node.operator == "negative"
  return function(row)
    for _, parameter in ipairs(parameters) do
      if parameter.values[row[parameter.index]].negative then
        return wanted
      end
    end
    return not wanted
  end
end

---@param node conditions.Tree
---@return parameters.Function
---@return string type
function Compiler:compile(node)
  if tree.is_connective(node) then
    return tree.compile(node, function(atom)
      return self:typed(atom, "boolean")
    end), "boolean"
  end
  local compiled, kind = BY_KIND[node.kind](self, node)
  return compiled, kind or "boolean"
end

---The value of a name may be the parameter itself. A comparison with a division by zero is false.
---@param space parameters.Space
---@param node conditions.Tree
---@param wanted "boolean"|"number"
---@param text? string that the tree was parsed from
---@param where? any
---@return parameters.Function
return function(space, node, wanted, text, where)
  return setmetatable({ space = space, text = text, where = where }, Compiler):typed(node, wanted)
end
