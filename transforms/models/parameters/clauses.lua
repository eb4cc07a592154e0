-- Constraints as clauses over cells. A cell is one value of one parameter, and a negative number says "not this cell".
-- What would take too many clauses gets a hidden parameter: a switch for a condition, or the values of a sum.
-- This is no circuit of gates: the covering engine picks one value of each parameter, and each hidden one slows it.
local compile = require("transforms.models.parameters.meaning")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local MOST_DISTRIBUTED = 64
local MOST_IN_ONE_STEP = 64
local MOST_TABULATED = 25000000
local MOST_EXCLUSIVE = 500

local ALWAYS, NEVER = {}, { {} }

---@alias parameters.Clause integer[]

---@class parameters.Encoding
---@field space parameters.Space
---@field sizes integer[] by parameter, the hidden ones last
---@field before integer[] by parameter, the number of cells before its own
---@field cells integer
---@field clauses parameters.Clause[]
---@field private where any
local Encoding = {}
Encoding.__index = Encoding

local function copy(array)
  return table.move(array, 1, #array, 1, {})
end

local function append(array, more)
  return table.move(more, 1, #more, #array + 1, array)
end

---@param size integer
---@return integer index of the new parameter
function Encoding:hide(size)
  local index = #self.sizes + 1
  self.sizes[index], self.before[index], self.cells = size, self.cells, self.cells + size
  return index
end

---@param parameter integer
---@param value integer
---@return integer
function Encoding:cell(parameter, value)
  return self.before[parameter] + value
end

---A new cell that implies the clauses.
---@param clauses parameters.Clause[]
---@return integer
function Encoding:switch(clauses)
  local on = self:cell(self:hide(2), 2)
  for _, clause in ipairs(clauses) do
    self.clauses[#self.clauses + 1] = append({ -on }, clause)
  end
  return on
end

---@private
---@return parameters.Parameter[] parameters the largest last
---@return number combinations
function Encoding:support(node)
  local parameters, seen, combinations = {}, {}, 1.0
  for _, name in ipairs(tree.names(node)) do
    local parameter = assert(type(name) == "table" and name or self.space:parameter(name))
    if not seen[parameter] then
      seen[parameter], parameters[#parameters + 1], combinations = true, parameter, combinations * #parameter.keys
    end
  end
  if #parameters > 1 then
    table.sort(parameters, function(left, right)
      return #left.keys < #right.keys
    end)
  end
  return parameters, combinations
end

local function each_combination(parameters, count, visit)
  local row = {}
  local function choose(position)
    if position > count then
      return visit(row)
    end
    for value = 1, #parameters[position].keys do
      row[parameters[position].index] = value
      choose(position + 1)
    end
  end
  choose(1)
end

-- For each combination of all parameters but the last, a clause says which values that one may take.
---@private
function Encoding:tabulate(parameters, holds, wanted)
  local last, clauses = parameters[#parameters], {}
  local size, before = #last.keys, self.before[last.index]
  each_combination(parameters, #parameters - 1, function(row)
    local clause, refused = {}, nil
    for value = 1, size do
      row[last.index] = value
      if holds(row) == wanted then
        clause[#clause + 1] = before + value
      else
        refused = before + value
      end
    end
    if refused then
      clause = #clause > 1 and #clause == size - 1 and { -refused } or clause
      for position = 1, #parameters - 1 do
        clause[#clause + 1] = -self:cell(parameters[position].index, row[parameters[position].index])
      end
      clauses[#clauses + 1] = clause
    end
  end)
  return clauses
end

---@private
function Encoding:tabulable(node)
  local parameters, combinations = self:support(node)
  if combinations > MOST_TABULATED then
    local format = "one step of this constraint relates %.0f combinations of values; the limit is %d"
    weft.raise("limit/combinations", self.where, format, combinations, MOST_TABULATED)
  end
  return parameters
end

-- A hidden parameter that always has the term's value. Its key is false where the term has none.
---@private
function Encoding:name_term(term)
  local parameters, value_of = self:tabulable(term), compile(self.space, term, "number")
  local keys, numbers = {}, {}
  local hidden = { index = #self.sizes + 1, keys = keys, numeric = true }
  each_combination(parameters, #parameters, function(row)
    local key = value_of(row) or false
    if not numbers[key] then
      keys[#keys + 1], numbers[key] = key, #keys + 1
    end
    local clause = { self.cells + numbers[key] }
    for position, parameter in ipairs(parameters) do
      clause[position + 1] = -self:cell(parameter.index, row[parameter.index])
    end
    self.clauses[#self.clauses + 1] = clause
  end)
  self:hide(#keys)
  return { kind = "name", value = hidden }
end

-- The same operation on few enough combinations, as far as naming its operands can make them so.
---@private
function Encoding:narrow(node)
  if #node < 2 then
    return node
  end
  local narrowed = tree.map(node, function(operand)
    return self:narrow(operand)
  end)
  for index, operand in ipairs(narrowed) do
    local parameters, combinations = self:support(narrowed)
    local is_wide = #parameters > 2 and combinations > MOST_IN_ONE_STEP
    if is_wide and #operand > 0 and #self:support(operand) > 1 then
      narrowed[index] = self:name_term(operand)
    end
  end
  return narrowed
end

-- The cells of value 1, if the term is a sum of parameters that are 0 or 1.
---@private
function Encoding:counted_cells(term, cells)
  if term.operator == "+" then
    return self:counted_cells(term[1], cells) and self:counted_cells(term[2], cells)
  end
  local parameter = term.kind == "name" and self.space:parameter(term.value)
  if not parameter or #parameter.keys ~= 2 then
    return nil
  end
  local one = parameter.keys[1] == 1 and 1 or 2
  if parameter.keys[one] ~= 1 or parameter.keys[3 - one] ~= 0 then
    return nil
  end
  cells[#cells + 1] = self:cell(parameter.index, one)
  return #cells <= MOST_EXCLUSIVE and cells
end

---@private
function Encoding:relation(node, wanted)
  local exclusive = wanted and node.operator == "<=" and node[2].value == 1 and self:counted_cells(node[1], {})
  if exclusive then
    local clauses = {}
    for later = 2, #exclusive do
      for earlier = 1, later - 1 do
        clauses[#clauses + 1] = { -exclusive[earlier], -exclusive[later] }
      end
    end
    return clauses
  end
  if #node[1] > 0 or node[2] and #node[2] > 0 then
    node = self:narrow(node)
  end
  local parameters, holds = self:tabulable(node), compile(self.space, node, "boolean")
  if #parameters == 0 then
    return holds({}) == wanted and ALWAYS or NEVER
  end
  return self:tabulate(parameters, holds, wanted)
end

local function all_of(parts)
  local clauses = {}
  for _, part in ipairs(parts) do
    append(clauses, part)
  end
  return clauses
end

---@private
function Encoding:any_of(parts)
  local common, complex = {}, {}
  for _, part in ipairs(parts) do
    if #part == 0 then
      return ALWAYS
    elseif #part == 1 then
      append(common, part[1])
    else
      complex[#complex + 1] = part
    end
  end
  local clauses = { common }
  for _, part in ipairs(complex) do
    part = #clauses > 1 and #clauses * #part > MOST_DISTRIBUTED and { { self:switch(part) } } or part
    local product = {}
    for _, left in ipairs(clauses) do
      for _, right in ipairs(part) do
        product[#product + 1] = append(copy(left), right)
      end
    end
    clauses = product
  end
  return clauses
end

-- IsNegative() and IsPositive() speak of every parameter.
local function over_all_parameters(space, node)
  local spread = { kind = node.operator == "negative" and "or" or "and" }
  for index, parameter in ipairs(space.parameters) do
    spread[index] = { kind = "predicate", operator = node.operator, tree.name(parameter.name) }
  end
  return spread
end

---@private
function Encoding:convert(node, wanted)
  local kind = node.kind
  if kind == "not" then
    return self:convert(node[1], not wanted)
  elseif kind == "if" then
    local otherwise = wanted and ALWAYS or NEVER
    if node[3] then
      otherwise = self:convert(node[3], wanted)
    end
    return all_of({
      self:any_of({ self:convert(node[1], false), self:convert(node[2], wanted) }),
      otherwise ~= ALWAYS and self:any_of({ self:convert(node[1], true), otherwise }) or nil,
    })
  elseif kind == "and" or kind == "or" then
    local parts = {}
    for index, operand in ipairs(node) do
      parts[index] = self:convert(operand, wanted)
    end
    return (kind == "and") == wanted and all_of(parts) or self:any_of(parts)
  end
  return #node == 0 and self:convert(over_all_parameters(self.space, node), wanted) or self:relation(node, wanted)
end

---Clauses that can hold just where the condition does. Those that define hidden parameters are added at once.
---@param condition parameters.Condition
---@return parameters.Clause[]
function Encoding:of(condition)
  self.where = condition.where
  return self:convert(condition.tree, true)
end

---@param clauses parameters.Clause[]
function Encoding:add(clauses)
  append(self.clauses, clauses)
end

---@return parameters.Encoding copy that can be added to
function Encoding:fork()
  local fork = { space = self.space, cells = self.cells }
  fork.sizes, fork.before, fork.clauses = copy(self.sizes), copy(self.before), copy(self.clauses)
  return setmetatable(fork, Encoding)
end

---The parameters of a space, without any clause yet.
---@param space parameters.Space
---@return parameters.Encoding
return function(space)
  local self = setmetatable({ space = space, sizes = {}, before = {}, cells = 0, clauses = {} }, Encoding)
  for _, parameter in ipairs(space.parameters) do
    self:hide(#parameter.values)
  end
  return self
end
