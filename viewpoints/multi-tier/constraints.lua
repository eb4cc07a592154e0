local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("MultiTier")

validation:constraint("in-a-tier", constraints.contained("Component", "tier"))

validation:constraint("archive-pattern", constraints.patterns("Tier", "archive", "path"))
validation:constraint("means-patterns", constraints.patterns("MultiTier", "callsOutWith", "exclude"))

return validation
