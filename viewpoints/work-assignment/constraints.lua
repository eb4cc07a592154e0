local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("WorkAssignment")

validation:warning("one-owner", {
  on = "Module",
  about = "A module has one owner",
  message = "Module '{name}' has several owners",
  check = function(module)
    return #module.assignedTo < 2
  end,
})

return validation
