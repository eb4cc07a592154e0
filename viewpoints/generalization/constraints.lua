local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("Generalization")

validation:constraint(
  "declared-cycle",
  constraints.acyclic("Generalization.Module", "is-a", function(module)
    return module.extends:union(module.implements)
  end)
)

return validation
