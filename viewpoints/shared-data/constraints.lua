-- The metamodel already makes each attachment join an accessor and a repository.
local weft = require("weft")
local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("SharedData")

validation:constraint("write-names", constraints.patterns("Repository", "writes", "name"))

validation:warning("accessed", {
  on = "Repository",
  about = "Every repository has an accessor",
  message = "nothing is attached to Repository '{name}'",
  check = function(repository)
    return #weft.referrers(repository, "repository") > 0
  end,
})

return validation
