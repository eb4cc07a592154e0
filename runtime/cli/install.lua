-- The runtime knows nothing of transforms/. A front end calls this once, before it reads or writes a model.
local environment = require("weft.environment")
local notations = require("weft.notations")

return function()
  environment.roots = { "runtime/lua/", "transforms/" }
  notations.install(require("transforms.formats"))
  require("transforms.plans.engines").install(require("templates.engines"))
end
