local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("MultiTier")

validation:constraint("in-a-tier", constraints.contained("Component", "tier"))

return validation
