-- Which parameters are to be combined at which strength.
local weft = require("weft")

---@class combinatorial.Demand
---@field parameters weft.List of their indexes
---@field strength integer

local strengths = {}

local function demand(parameters, strength)
  return { parameters = weft.list(parameters):collect("index"), strength = math.min(strength, #parameters) }
end

local function implies(stronger, weaker)
  return stronger.strength >= weaker.strength
    and #weaker.parameters:intersection(stronger.parameters) == #weaker.parameters
end

---@param space parameters.Space
---@param strength integer
---@return weft.List demands of the sub-models
function strengths.of_submodels(space, strength)
  return space.groups:select("bundled"):collect(function(group)
    return demand(group.parameters, group.strength or strength)
  end)
end

---The strongest first, and none that follows from another. As in PICT, a parameter with a strength of its own is
---combined at that strength with those that have no lower one, and each result only has to occur.
---@param space parameters.Space
---@param strength integer
---@param parameters? parameters.Parameter[] the only ones to combine
---@return weft.List demands
function strengths.demands(space, strength, parameters)
  local overall = strengths.of_submodels(space, strength):collect("strength"):including(strength):min()
  local members = weft.list(parameters or space.parameters)
  local function strength_of(parameter)
    return parameter.result and 1 or parameter.strength or overall
  end
  local demands = members:collect(strength_of):asSet():collect(function(level)
    local reaching = members:select(function(parameter)
      return strength_of(parameter) >= level
    end)
    return demand(reaching, level)
  end)
  for _, group in ipairs(space.groups) do
    demands:add(demand(group.parameters, group.strength or strength))
  end
  table.sort(demands, function(left, right)
    return left.strength > right.strength or left.strength == right.strength and #left.parameters > #right.parameters
  end)
  local needed = weft.list()
  for _, weaker in ipairs(demands) do
    local follows = needed:exists(function(stronger)
      return implies(stronger, weaker)
    end)
    needed:add(not follows and weaker or nil)
  end
  return needed
end

return strengths
