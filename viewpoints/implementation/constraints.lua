local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("Implementation")

validation:constraint("has-folder", {
  on = "Module",
  about = "Every module has a folder",
  message = "Module '{name}' has no folder",
  check = function(module)
    return module.folder
  end,
})

return validation
