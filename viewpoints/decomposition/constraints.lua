-- Containment already rules out loops and second parents.
local constraints = require("weft.viewpoints.constraints")
local elements = require("weft.viewpoints.elements")

local validation = constraints.new("Decomposition")

validation:constraint("hidden-has-parent", {
  on = "Module",
  about = "A hidden module has a parent",
  message = "Module '{name}' is hidden, but has no parent to be hidden in",
  check = function(module)
    return not module.hidden or elements.parent(module)
  end,
})

return validation
