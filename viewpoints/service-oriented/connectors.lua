-- What connectors mean, for the criteria and the JUnit template.
local weft = require("weft")

local connectors = {}

-- Any protocol can be spoken over a plain socket.
local MEANS = {
  Rest = { "http", "socket" },
  Soap = { "soap", "http", "socket" },
  Messaging = { "messaging", "rpc", "http", "socket" },
}

---The kinds of means that can carry a connector that leaves the process.
---@param connector weft.Object
---@return conformance.Means[]
function connectors.means(connector)
  local kind = weft.class_name(connector)
  return connector.via and kind == "Messaging" and { "messaging" } or MEANS[kind]
end

---The contracts that a participant provides or has a connector to.
---@param participant weft.Object
---@return weft.List
function connectors.contracts(participant)
  local provided = participant:isKindOf("ServiceOriented.Provider") and participant.provides or {}
  return participant.connectors:collect("contract"):union(provided)
end

---Whether the part is a contract with a provider, and so more than the types that others pass.
---@param part weft.Object
function connectors.is_provided(part)
  return #weft.referrers(part, "provides") > 0
end

return connectors
