local weft = require("weft")
local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("ServiceOriented")

validation:constraint("provided", {
  on = "Connector",
  about = "Every connector reaches a provider",
  message = "nothing provides Contract '{contract.name}', which '{name}' needs",
  check = function(connector)
    return not connector.contract or #weft.referrers(connector.contract, "provides") > 0
  end,
})

validation:warning("connected", {
  on = "Consumer",
  about = "Every consumer has a connector",
  message = "Consumer '{name}' reaches no provider",
  check = function(consumer)
    return #consumer.connectors > 0
  end,
})

validation:constraint("operation-names", constraints.patterns("Contract", "operations", "name"))
validation:constraint("endpoint-pattern", constraints.patterns("Provider", "endpoint", "annotation"))
validation:constraint("endpoint-patterns", constraints.patterns("ServiceOriented", "endpointAnnotations", "annotation"))
validation:constraint("means-patterns", constraints.patterns("ServiceOriented", "callsOutWith", "exclude"))

return validation
