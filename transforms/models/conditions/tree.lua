-- The tree of a condition, whichever language it was written in: a guard (guards.lua), a formula over features
-- (formulas.lua), a constraint of PICT or ACTS (parameters/expression.lua), or a condition of a test plan.
--
-- A node is a table with a `kind`, and with its operands as its array part. The connectives mean the same everywhere:
--
--   and, or     any number of operands. An empty "and" is true, and an empty "or" false
--   not         one
--   if          a condition, what follows from it, and perhaps what follows otherwise
--   iff         two, which agree
--   count       any number, of which from `least` to `most` hold; -1 is no upper bound
--
-- Any other node is an atom, or a term within one. Its shape is fixed here, and its language says what it means:
--
--   compare     two terms, by `operator`: = != < <= > >= like contains. For `in`, a term and then the members
--   arithmetic  two terms, by `operator`: + - * / div %
--   predicate   the test that `operator` names, of its operands
--   name, number, string    just a `value`
--   prose       words that Weft does not take apart
--
-- Trees share nodes, so only the parser that makes a node may change it.

---@alias conditions.Connective "and"|"or"|"not"|"if"|"iff"|"count"

---@class conditions.Tree
---@field kind conditions.Connective|"compare"|"arithmetic"|"predicate"|"name"|"number"|"string"|"prose"
---@field operator? string
---@field value? any
---@field least? integer
---@field most? integer
---@field at? integer its offset in the text, if the parser keeps that
---@field [integer] conditions.Tree

---Gives true or false; or nil and the cause, if it cannot tell.
---@alias conditions.Test fun(subject: any): boolean?, string?

local tree = {}

---The comparison that holds just where another does not.
tree.OPPOSITE = { ["="] = "!=", ["!="] = "=", ["<"] = ">=", [">="] = "<", [">"] = "<=", ["<="] = ">" }

---What those comparisons mean, for two numbers or two strings.
-- stylua: ignore
---@type table<string, fun(a: any, b: any): boolean>
tree.RELATIONS = {
  ["="] = function(a, b) return a == b end,
  ["!="] = function(a, b) return a ~= b end,
  ["<"] = function(a, b) return a < b end,
  ["<="] = function(a, b) return a <= b end,
  [">"] = function(a, b) return a > b end,
  [">="] = function(a, b) return a >= b end,
}

---@param name string
---@return conditions.Tree
function tree.name(name)
  return { kind = "name", value = name }
end

---@param value string|number
---@return conditions.Tree
function tree.constant(value)
  return { kind = type(value) == "number" and "number" or "string", value = value }
end

---@param left conditions.Tree
---@param operator string
---@param right conditions.Tree
---@return conditions.Tree
function tree.compare(left, operator, right)
  return { kind = "compare", operator = operator, left, right }
end

---@param left conditions.Tree
---@param operator string
---@param right conditions.Tree
---@return conditions.Tree
function tree.arithmetic(left, operator, right)
  return { kind = "arithmetic", operator = operator, left, right }
end

---@param operand conditions.Tree
---@return conditions.Tree
function tree.negation(operand)
  return { kind = "not", operand }
end

---@param condition conditions.Tree
---@param consequence conditions.Tree
---@param otherwise? conditions.Tree
---@return conditions.Tree
function tree.implication(condition, consequence, otherwise)
  return { kind = "if", condition, consequence, otherwise }
end

---A lone operand stands for itself.
---@param kind "and"|"or"
---@param operands conditions.Tree[]
---@return conditions.Tree
function tree.join(kind, operands)
  if #operands == 1 then
    return operands[1]
  end
  return table.move(operands, 1, #operands, 1, { kind = kind })
end

---A copy of a node, whose operands are what `change` makes of the node's.
---@param node conditions.Tree
---@param change fun(operand: conditions.Tree, position: integer): conditions.Tree
---@return conditions.Tree
function tree.map(node, change)
  local copy = { kind = node.kind, operator = node.operator }
  if node.value ~= nil or node.least then
    copy.value, copy.least, copy.most = node.value, node.least, node.most
  end
  for position = 1, #node do
    copy[position] = change(node[position], position)
  end
  return copy
end

---The names in a tree, from left to right and as often as they occur.
---@param node conditions.Tree
---@param found? string[]
---@return string[]
function tree.names(node, found)
  found = found or {}
  if node.kind == "name" then
    found[#found + 1] = node.value
  end
  for position = 1, #node do
    tree.names(node[position], found)
  end
  return found
end

---The parts that the outermost "and"s join.
---@param node conditions.Tree
---@param found? conditions.Tree[]
---@return conditions.Tree[]
function tree.conjuncts(node, found)
  found = found or {}
  if node.kind ~= "and" then
    found[#found + 1] = node
    return found
  end
  for _, operand in ipairs(node) do
    tree.conjuncts(operand, found)
  end
  return found
end

-- By connective, its test from the tests of its operands.
local TESTS = {}

local function always()
  return true
end

local function choice(condition, consequence, otherwise)
  return function(subject)
    local holds, cause = condition(subject)
    if holds == nil then
      return nil, cause
    end
    return (holds and consequence or otherwise)(subject)
  end
end

local function denial(test)
  return function(subject)
    local holds, cause = test(subject)
    if holds == nil then
      return nil, cause
    end
    return not holds
  end
end

TESTS["and"] = function(tests, node)
  local neutral = node.kind == "and"
  return function(subject)
    for position = 1, #tests do
      local holds, cause = tests[position](subject)
      if holds ~= neutral then
        return holds, cause
      end
    end
    return neutral
  end
end
TESTS["or"] = TESTS["and"]

TESTS["not"] = function(tests)
  return denial(tests[1])
end

TESTS["if"] = function(tests)
  return choice(tests[1], tests[2], tests[3] or always)
end

function TESTS.iff(tests)
  return choice(tests[1], tests[2], denial(tests[2]))
end

function TESTS.count(tests, node)
  return function(subject)
    local count = 0
    for _, test in ipairs(tests) do
      local holds, cause = test(subject)
      if holds == nil then
        return nil, cause
      end
      count = count + (holds and 1 or 0)
    end
    return count >= node.least and (node.most < 0 or count <= node.most)
  end
end

---@param node conditions.Tree
---@return boolean
function tree.is_connective(node)
  return TESTS[node.kind] ~= nil
end

---A condition as a function. It tries operands from left to right until the result is known, and gives up at the
---first atom that cannot tell.
---@param node conditions.Tree
---@param compile_atom fun(atom: conditions.Tree): conditions.Test
---@return conditions.Test
function tree.compile(node, compile_atom)
  local combine = TESTS[node.kind]
  if not combine then
    return compile_atom(node)
  end
  local tests = {}
  for position = 1, #node do
    tests[position] = tree.compile(node[position], compile_atom)
  end
  return combine(tests, node)
end

return tree
