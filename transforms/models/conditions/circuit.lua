-- Gates over a SAT solver's literals. Each gives a literal that holds exactly when its description does.
local sat = require("weft.sat")
local tree = require("transforms.models.conditions.tree")

---@class conditions.Circuit
---@field solver weft.Solver
---@field always integer a literal that holds in every solution
local Circuit = {}
Circuit.__index = Circuit

---One of the literals holds.
---@param literals integer[]
---@return integer
function Circuit:any(literals)
  if #literals == 1 then
    return literals[1]
  end
  local result = self.solver:variable()
  for _, literal in ipairs(literals) do
    self.solver:add({ -literal, result })
  end
  self.solver:add(table.move(literals, 1, #literals, 2, { -result }))
  return result
end

---All of the literals hold.
---@param literals integer[]
---@return integer
function Circuit:all(literals)
  local negated = {}
  for _, literal in ipairs(literals) do
    negated[#negated + 1] = literal ~= self.always and -literal or nil
  end
  return #negated == 0 and self.always or -self:any(negated)
end

---From `least` to `most` of the literals hold; -1 is any number. It is a sequential counter: after each literal,
---at_least[n] holds when n or more of those so far do.
---@param literals integer[]
---@param least integer
---@param most integer
---@return integer
function Circuit:within(literals, least, most)
  local highest = math.min(math.max(least, most + 1), #literals)
  local at_least = { [0] = self.always }
  for seen, literal in ipairs(literals) do
    for count = math.min(seen, highest), 1, -1 do
      at_least[count] = self:any({ self:all({ literal, at_least[count - 1] }), at_least[count] })
    end
  end
  local too_many = most >= 0 and at_least[most + 1] or -self.always
  return self:all({ at_least[least] or -self.always, -too_many })
end

---@type table<string, fun(circuit: any, operands: integer[], node: any): integer>
local GATES = { ["and"] = Circuit.all, ["or"] = Circuit.any }

GATES["if"] = function(circuit, operands)
  local condition, consequence, otherwise = operands[1], operands[2], operands[3]
  local follows = circuit:any({ -condition, consequence })
  return otherwise and circuit:all({ follows, circuit:any({ condition, otherwise }) }) or follows
end

function GATES.iff(circuit, operands)
  return circuit:any({ circuit:all(operands), circuit:all({ -operands[1], -operands[2] }) })
end

function GATES.count(circuit, operands, node)
  return circuit:within(operands, node.least, node.most)
end

---The literal of a condition. Gates are made operands first, from left to right.
---@param node conditions.Tree
---@param encode_atom fun(atom: any): integer
---@param known? table<string, integer> the literals of the "and"s and "or"s made so far, for trees that have keys
---@return integer
function Circuit:encode(node, encode_atom, known)
  local kind, key = node.kind, node["key"]
  if not tree.is_connective(node) then
    return encode_atom(node)
  elseif kind == "not" then
    return -self:encode(node[1], encode_atom, known)
  elseif known and known[key] then
    return known[key]
  end
  local operands = {}
  for position = 1, #node do
    operands[position] = self:encode(node[position], encode_atom, known)
  end
  local literal = GATES[kind](self, operands, node)
  if known then
    known[key] = literal
  end
  return literal
end

---@return conditions.Circuit
return function()
  local solver = sat.solver()
  local always = solver:variable()
  solver:add({ always })
  return setmetatable({ solver = solver, always = always }, Circuit)
end
