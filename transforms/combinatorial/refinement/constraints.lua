-- Builds constraints that people will read, so each builder gives the shortest tree that it can; and compares them.
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local constraints = {}

local DUAL = { ["and"] = "or", ["or"] = "and" }

---Like `tree.join`, but flat, and without operands that are plainly true or false.
---@param kind "and"|"or"
---@param operands conditions.Tree[]
---@return conditions.Tree
function constraints.join(kind, operands)
  local flat = {}
  for _, operand in ipairs(operands) do
    if operand.kind == DUAL[kind] and #operand == 0 then
      return operand
    end
    local parts = operand.kind == kind and operand or { operand }
    table.move(parts, 1, #parts, #flat + 1, flat)
  end
  return tree.join(kind, flat)
end

---Whether it compares without arithmetic, and so cannot be false for want of a quotient.
---@param node conditions.Tree
---@return boolean
function constraints.is_plain(node)
  return tree.OPPOSITE[node.operator] ~= nil and #node[1] == 0 and #node[2] == 0
end

---@param node conditions.Tree
---@return conditions.Tree
function constraints.negate(node)
  if constraints.is_plain(node) then
    return tree.compare(node[1], tree.OPPOSITE[node.operator], node[2])
  elseif DUAL[node.kind] and #node == 0 then
    return tree.join(DUAL[node.kind], {})
  end
  return node.kind == "not" and node[1] or tree.negation(node)
end

---@param parameter parameters.Parameter
---@param value integer
---@return conditions.Tree
function constraints.literal(parameter, value)
  return tree.constant(parameter.numeric and parameter.keys[value] or parameter.values[value].name)
end

---@param parameter parameters.Parameter
---@param operator string
---@param value integer
---@return conditions.Tree
function constraints.with_value(parameter, operator, value)
  return tree.compare(tree.name(parameter.name), operator, constraints.literal(parameter, value))
end

---@param left parameters.Parameter
---@param operator string
---@param right parameters.Parameter
---@return conditions.Tree
function constraints.between(left, operator, right)
  return tree.compare(tree.name(left.name), operator, tree.name(right.name))
end

---@param space parameters.Space
---@param node conditions.Tree
---@return weft.List parameters that it names
function constraints.support(space, node)
  local named = weft.list(tree.names(node)):collect(function(name)
    return space:parameter(name)
  end)
  return named:asSet()
end

---How many names and values it shows.
---@param node conditions.Tree
---@return integer
function constraints.size(node)
  local size = node.value and 1 or 0
  for _, operand in ipairs(node) do
    size = size + constraints.size(operand)
  end
  return size
end

---A row that satisfies the first and not the second, whatever the space's constraints.
---@param space parameters.Space
---@param allowed conditions.Tree
---@param refused conditions.Tree
---@return parameters.Row?
function constraints.witness(space, allowed, refused)
  local condition = space:condition(tree.join("and", { allowed, tree.negation(refused) }), space.where, "")
  return space:solver():find({ conditions = { condition }, constraints = {} })
end

---@param space parameters.Space
---@param left conditions.Tree
---@param right conditions.Tree
---@return boolean
function constraints.equivalent(space, left, right)
  return not constraints.witness(space, left, right) and not constraints.witness(space, right, left)
end

return constraints
