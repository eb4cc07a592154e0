-- Gates over a SAT solver's literals. Each gives a literal that holds exactly when its description does.
local sat = require("weft.sat")

---@class lib.Circuit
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

---@return lib.Circuit
return function()
  local solver = sat.solver()
  local always = solver:variable()
  solver:add({ always })
  return setmetatable({ solver = solver, always = always }, Circuit)
end
