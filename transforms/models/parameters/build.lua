-- From the tables that the readers make to a model in the store.
local weft = require("weft")

local function create_parameter(model, source)
  local features = { name = source.name, strength = source.strength, result = source.result or nil }
  local parameter = model:create("Parameter", features, source.where)
  for _, value in ipairs(source.values) do
    parameter.values:add(model:create("Value", value, source.where))
  end
  return parameter
end

---Groups hold the tables of their parameters, and seeds map parameters' names to values' names.
---@param source table
---@return weft.Model
return function(source)
  local model, made, by_name = weft.model("parameters"), {}, {}
  local features = { name = source.name, caseSensitive = source.caseSensitive or nil }
  local root = model:create("ParameterModel", features, source.where)
  for _, parameter in ipairs(source.parameters) do
    made[parameter] = create_parameter(model, parameter)
    by_name[parameter.name] = made[parameter]
    root.parameters:add(made[parameter])
  end
  for _, group in ipairs(source.groups) do
    local object = model:create("Group", { strength = group.strength, bundled = group.bundled }, group.where)
    for _, parameter in ipairs(group.parameters) do
      object.parameters:add(made[parameter])
    end
    root.groups:add(object)
  end
  for _, constraint in ipairs(source.constraints) do
    features = { expression = constraint.expression, text = constraint.text }
    root.constraints:add(model:create("Constraint", features, constraint.where))
  end
  for _, seed in ipairs(source.seeds or {}) do
    local row = model:create("Row", {}, seed.where)
    for name, value in pairs(seed.names) do
      row.values:add(by_name[name].values:indexBy("name")[value])
    end
    root.seeds:add(row)
  end
  return model
end
