-- The metamodel already lets a component attach to servers only.
local weft = require("weft")
local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("ClientServer")

validation:constraint("max-clients", {
  on = "Server",
  about = "No server has more clients than it allows",
  message = "Server '{name}' has more than {maxClients} clients",
  check = function(server)
    return server.maxClients == 0 or #weft.referrers(server, "attachedTo") <= server.maxClients
  end,
})

validation:constraint("in-a-server", constraints.contained("Service", "server"))

validation:warning("attached", {
  on = "Client",
  about = "Every client is attached to a server",
  message = "Client '{name}' is attached to no server",
  check = function(client)
    return #client.attachedTo > 0
  end,
})

validation:constraint("operation-names", constraints.patterns("Service", "operations", "name"))
validation:constraint("means-patterns", constraints.patterns("ClientServer", "callsOutWith", "exclude"))

return validation
