-- Which conditions can hold together. Prose is a truth value. A subject that is compared has, for each constant, the
-- two variables "below it" and "not above it", chained in the order of the numbers.
local create_circuit = require("transforms.models.conditions.circuit")
local guards = require("transforms.models.conditions.guards")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local logic = {}

---@class conditions.Theory
---@field circuit conditions.Circuit
---@field package literals table<string, integer> by the key of a tree
---@field package encode_atom fun(atom: conditions.Guard): integer
---@field package scales table<string, conditions.Scale>
---@field package order conditions.Scale[]
local Theory = {}
Theory.__index = Theory

---@class conditions.Scale the constants that one subject is compared with
---@field [integer] {value: number?, below: integer, up_to: integer}
---@field by_key table<string|number, table>

local MIRRORED = { ["<"] = ">", [">"] = "<", ["<="] = ">=", [">="] = "<=", ["="] = "=", ["!="] = "!=" }
local TRUTH = { ["true"] = true, ["false"] = false }

local function is_constant(node)
  return node.kind == "number" or node.kind == "string" or TRUTH[node.key] ~= nil
end

-- A comparison with its subject on the left: "3 > n" as "n < 3", and "b > a" as "a < b".
local function oriented(node)
  local subject, operator, constant = node[1], node.operator, node[2]
  local is_order = operator ~= "=" and operator ~= "!="
  local belongs_right = is_constant(subject) or is_order and constant.key < subject.key
  if belongs_right and not is_constant(constant) then
    subject, operator, constant = constant, MIRRORED[operator], subject
  end
  return subject.key .. (constant.unit or ""), operator, constant
end

---What a condition speaks of, once for each time that it does.
---@param node conditions.Guard
---@param found string[]?
---@param compared_only boolean?
---@return string[]
function logic.subjects(node, found, compared_only)
  found = found or {}
  if tree.is_connective(node) then
    for _, operand in ipairs(node) do
      logic.subjects(operand, found, compared_only)
    end
  elseif node.kind == "compare" then
    found[#found + 1] = oriented(node)
  elseif not compared_only then
    found[#found + 1] = node.key
  end
  return found
end

---@package
function Theory:truth(key)
  self.literals[key] = self.literals[key] or self.circuit.solver:variable()
  return self.literals[key]
end

---@package
function Theory:comparison(node)
  local subject, operator, constant = oriented(node)
  if TRUTH[constant.key] ~= nil and (operator == "=" or operator == "!=") then
    return self:truth(subject) * (TRUTH[constant.key] == (operator == "=") and 1 or -1)
  end
  local number = constant.kind == "number" and constant.value or nil
  local scale, solver, key = self.scales[subject], self.circuit.solver, number or constant.key
  if not scale then
    scale = { by_key = {} }
    self.scales[subject], self.order[#self.order + 1] = scale, scale
  end
  local mark = scale.by_key[key]
  if not mark then
    mark = { value = number, below = solver:variable(), up_to = solver:variable() }
    mark.equal = self.circuit:all({ mark.up_to, -mark.below })
    scale.by_key[key], scale[#scale + 1] = mark, mark
    solver:add({ -mark.below, mark.up_to })
  end
  local literals = { ["<"] = mark.below, ["<="] = mark.up_to, [">"] = -mark.up_to, [">="] = -mark.below }
  return literals[operator] or operator == "=" and mark.equal or -mark.equal
end

---The literal of a condition that the theory was made with, or of a combination of those.
---@param node conditions.Guard
---@return integer
function Theory:literal(node)
  return self.circuit:encode(node, self.encode_atom, self.literals)
end

---@param literals integer[]
---@return boolean
function Theory:allows(literals)
  return self.circuit.solver:solve(literals)
end

---@param conditions conditions.Guard[] all that will be asked about
---@return conditions.Theory
function logic.theory(conditions)
  local self = setmetatable({ circuit = create_circuit(), literals = {}, scales = {}, order = {} }, Theory)
  function self.encode_atom(node)
    return node.kind == "compare" and self:comparison(node) or self:truth(node.key)
  end
  for _, node in ipairs(conditions) do
    self:literal(node)
  end
  local solver = self.circuit.solver
  for _, scale in ipairs(self.order) do
    local marks = weft.list(table.move(scale, 1, #scale, 1, {}))
    local numbers = marks:select("value"):sortBy("value")
    for position = 2, #numbers do
      solver:add({ -numbers[position - 1].up_to, numbers[position].below })
    end
    -- Names differ from each other, but one may stand for a number.
    solver:add({ self.circuit:within(marks:reject("value"):collect("equal"), 0, 1) })
  end
  return self
end

---Whether two of the conditions, or two parts of one, speak of the same subject.
---@param conditions conditions.Guard[]
---@return boolean
function logic.overlap(conditions)
  local subjects, seen = {}, {}
  for _, node in ipairs(conditions) do
    logic.subjects(node, subjects)
  end
  for _, subject in ipairs(subjects) do
    if seen[subject] then
      return true
    end
    seen[subject] = true
  end
  return false
end

local answers = {}

---Whether the conditions can all hold at once.
---@param conditions conditions.Guard[]
---@return boolean
function logic.possible(conditions)
  if not logic.overlap(conditions) then
    return true
  end
  local key = weft.list(conditions):collect("key"):join("\n")
  if answers[key] == nil then
    local theory = logic.theory(conditions)
    answers[key] = theory:allows(weft.list(conditions):collect(function(node)
      return theory:literal(node)
    end))
  end
  return answers[key]
end

---@param premise conditions.Guard
---@param conclusion conditions.Guard
---@return boolean
function logic.entails(premise, conclusion)
  return not logic.possible({ premise, guards.negate(conclusion) })
end

---Whether two guards of one decision are tried in turn, since what they mean does not let them exclude each other:
---they compare one subject, or one implies the other.
---@param first conditions.Guard
---@param second conditions.Guard
---@return boolean
function logic.are_ordered(first, second)
  return weft.list(logic.subjects(first, {}, true)):intersection(logic.subjects(second, {}, true)):notEmpty()
    or logic.entails(first, second)
    or logic.entails(second, first)
end

return logic
