local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("Uses")

validation:constraint("declared-cycle", constraints.acyclic("Uses.Module", "uses", "uses", "acyclic"))

return validation
