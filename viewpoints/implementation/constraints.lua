local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("Implementation")

validation:constraint("has-folder", {
  on = "Module",
  about = "Every module has a folder",
  message = "Module '{name}' has no folder",
  check = function(module)
    return (module.folder or "") ~= ""
  end,
})

validation:constraint("folder-form", constraints.patterns("Implementation.Module", "folder", "path"))

return validation
