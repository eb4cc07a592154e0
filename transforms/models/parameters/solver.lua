-- Rows that satisfy conditions, and why there are none.
local create_encoding = require("transforms.models.parameters.clauses")
local sat = require("weft.sat")
local weft = require("weft")

---@class parameters.Question
---@field row? parameters.Row values that the row must have
---@field conditions? parameters.Condition[] that it must satisfy
---@field constraints? parameters.Condition[] in place of the model's
---@field positive? boolean it may have no negative value

---@class parameters.Solver
---@field package space parameters.Space
---@field package sat weft.Solver
---@field package encoding parameters.Encoding
---@field package variables integer[] by cell
---@field package switches table<parameters.Condition, integer>
---@field package known {parameters: integer, clauses: integer} how much of the encoding the solver has
---@field package any_negative? integer
local Solver = {}
Solver.__index = Solver

-- Returns a literal that holds if one of them does.
local function at_most_one(solver, literals)
  local seen = literals[1]
  for index = 2, #literals do
    local later = solver:variable()
    solver:add({ -seen, -literals[index] })
    solver:add({ -seen, later })
    solver:add({ -literals[index], later })
    seen = later
  end
  return seen
end

---@package
function Solver:catch_up()
  local encoding, variables = self.encoding, self.variables
  for parameter = self.known.parameters + 1, #encoding.sizes do
    local own = {}
    for value = 1, encoding.sizes[parameter] do
      own[value] = self.sat:variable()
      variables[encoding:cell(parameter, value)] = own[value]
    end
    self.sat:add(own)
    at_most_one(self.sat, own)
  end
  for index = self.known.clauses + 1, #encoding.clauses do
    local literals = {}
    for position, cell in ipairs(encoding.clauses[index]) do
      literals[position] = cell > 0 and variables[cell] or -variables[-cell]
    end
    self.sat:add(literals)
  end
  self.known = { parameters = #encoding.sizes, clauses = #encoding.clauses }
end

---@private
---@param condition parameters.Condition
---@return integer literal
function Solver:switch(condition)
  if not self.switches[condition] then
    local cell = self.encoding:switch(self.encoding:of(condition))
    self:catch_up()
    self.switches[condition] = self.variables[cell]
  end
  return self.switches[condition]
end

---@private
---@param question parameters.Question
---@param constraints parameters.Condition[]
---@return boolean
function Solver:ask(question, constraints)
  local assumptions = { question.positive and self.any_negative and -self.any_negative or nil }
  for parameter = 1, question.row and #self.space.parameters or 0 do
    local value = question.row[parameter]
    assumptions[#assumptions + 1] = value and self.variables[self.encoding:cell(parameter, value)] or nil
  end
  for _, conditions in ipairs({ question.conditions or {}, constraints }) do
    for _, condition in ipairs(conditions) do
      assumptions[#assumptions + 1] = self:switch(condition)
    end
  end
  return self.sat:solve(assumptions)
end

---A valid row, if there is one. No row has two negative values.
---@param question parameters.Question
---@return parameters.Row?
function Solver:find(question)
  if not self:ask(question, question.constraints or self.space.constraints) then
    return nil
  end
  local row = {}
  for parameter = 1, #self.space.parameters do
    row[parameter] = 1
    while not self.sat:holds(self.variables[self.encoding:cell(parameter, row[parameter])]) do
      row[parameter] = row[parameter] + 1
    end
  end
  return row
end

---Constraints that leave no such row, of which none can be spared. Nothing if there is such a row.
---@param question parameters.Question
---@return weft.List?
function Solver:explain(question)
  local function culprits(constraints)
    if self:ask(question, constraints) then
      return nil
    end
    return weft.list(constraints):select(function(constraint)
      return self.sat:failed(self.switches[constraint])
    end)
  end
  local core, needed = culprits(question.constraints or self.space.constraints), 0
  while core and needed < #core do
    local smaller = culprits(core:excluding(core[needed + 1]))
    core, needed = smaller or core, needed + (smaller and 0 or 1)
  end
  return core
end

---@param space parameters.Space
---@return parameters.Solver
return function(space)
  local self = setmetatable({ space = space, sat = sat.solver(), variables = {}, switches = {} }, Solver)
  self.encoding, self.known = create_encoding(space), { parameters = 0, clauses = 0 }
  self:catch_up()
  self.any_negative = at_most_one(
    self.sat,
    space.negatives:collect(function(value)
      return self.variables[self.encoding:cell(value.parameter.index, value.index)]
    end)
  )
  return self
end
