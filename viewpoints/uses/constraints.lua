local constraints = require("transforms.conformance.constraints")

local validation = constraints.new("Uses")

validation:constraint("declared-cycle", constraints.acyclic("Uses.Module", "uses", "uses", "acyclic"))

return validation
