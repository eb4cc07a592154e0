local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("Aspects")

validation:warning("crosscuts-itself", {
  on = "Aspect",
  about = "No aspect crosscuts itself",
  message = "Aspect '{name}' crosscuts itself, so its advice may never end",
  check = function(aspect)
    return not aspect.crosscuts:includes(aspect)
  end,
})

return validation
