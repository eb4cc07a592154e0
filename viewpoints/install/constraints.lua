-- Containment already makes the artifacts a tree.
local weft = require("weft")
local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("Install")

validation:constraint("name-form", constraints.patterns("Install.Artifact", "name", "path"))

validation:constraint("placed", {
  on = "Component",
  about = "Every component has a place",
  message = "Component '{name}' is in no file, folder or archive",
  check = function(component)
    return #weft.referrers(component, "components") > 0
  end,
})

return validation
