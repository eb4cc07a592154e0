-- Builds and takes apart the trees of constraints. An empty "and" is true, and an empty "or" false.
local expression = require("transforms.models.parameters.expression")
local weft = require("weft")

local formulas = {}

local DUAL = { ["and"] = "or", ["or"] = "and" }
local OPPOSITE = { ["="] = "<>", ["<>"] = "=", ["<"] = ">=", [">="] = "<", [">"] = "<=", ["<="] = ">" }

---@param kind "and"|"or"
---@param operands parameters.Expression[]
---@return parameters.Expression
function formulas.join(kind, operands)
  local joined = { kind = kind }
  for _, operand in ipairs(operands) do
    if operand.kind == DUAL[kind] and #operand == 0 then
      return operand
    end
    local parts = operand.kind == kind and operand or { operand }
    table.move(parts, 1, #parts, #joined + 1, joined)
  end
  return #joined == 1 and joined[1] or joined
end

---Whether it compares without arithmetic, and so cannot be false for want of a quotient.
---@param tree parameters.Expression
---@return boolean
function formulas.is_plain(tree)
  return OPPOSITE[tree.kind] ~= nil and #tree[1] == 0 and #tree[2] == 0
end

---@param tree parameters.Expression
---@return parameters.Expression
function formulas.negate(tree)
  if formulas.is_plain(tree) then
    return { kind = OPPOSITE[tree.kind], tree[1], tree[2] }
  elseif DUAL[tree.kind] and #tree == 0 then
    return { kind = DUAL[tree.kind] }
  end
  return tree.kind == "not" and tree[1] or { kind = "not", tree }
end

---@param tree parameters.Expression
---@param found? parameters.Expression[]
---@return parameters.Expression[]
function formulas.conjuncts(tree, found)
  found = found or {}
  found[#found + 1] = tree.kind ~= "and" and tree or nil
  for _, operand in ipairs(tree.kind == "and" and tree or {}) do
    formulas.conjuncts(operand, found)
  end
  return found
end

---@param parameter parameters.Parameter
---@return parameters.Expression
function formulas.reference(parameter)
  return { kind = "parameter", value = parameter.name }
end

---@param parameter parameters.Parameter
---@param value integer
---@return parameters.Expression
function formulas.literal(parameter, value)
  return parameter.numeric and { kind = "number", value = parameter.keys[value] }
    or { kind = "string", value = parameter.values[value].name }
end

---A copy in which `replace` has turned each parameter's name into a tree.
---@param tree parameters.Expression
---@param replace fun(name: string): parameters.Expression
---@return parameters.Expression
function formulas.substitute(tree, replace)
  if tree.kind == "parameter" then
    return replace(tree.value --[[@as string]])
  end
  local copy = { kind = tree.kind, value = tree.value }
  for index, operand in ipairs(tree) do
    copy[index] = formulas.substitute(operand, replace)
  end
  return copy
end

---@param space parameters.Space
---@param tree parameters.Expression
---@return weft.List parameters that it names
function formulas.support(space, tree)
  local named = weft.list(expression.references(tree)):collect(function(reference)
    return space:parameter(reference.value)
  end)
  return named:asSet()
end

---How many names and values it shows.
---@param tree parameters.Expression
---@return integer
function formulas.size(tree)
  local size = tree.value and 1 or 0
  for _, operand in ipairs(tree) do
    size = size + formulas.size(operand)
  end
  return size
end

---A row that satisfies the first and not the second, whatever the space's constraints.
---@param space parameters.Space
---@param allowed parameters.Expression
---@param refused parameters.Expression
---@return parameters.Row?
function formulas.witness(space, allowed, refused)
  local condition = space:condition({ kind = "and", allowed, { kind = "not", refused } }, space.where, "")
  return space:solver():find({ conditions = { condition }, constraints = {} })
end

---@param space parameters.Space
---@param left parameters.Expression
---@param right parameters.Expression
---@return boolean
function formulas.equivalent(space, left, right)
  return not formulas.witness(space, left, right) and not formulas.witness(space, right, left)
end

return formulas
