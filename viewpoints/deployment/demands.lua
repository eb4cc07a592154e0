-- What the components of a view require of their nodes.
local quantities = require("viewpoints.deployment.quantities")
local weft = require("weft")

local demands = {}

local UNKNOWN = { limits = {}, replicas = {} }

---Whether the components on a node require more than it has, with units as in the format.
---@param node weft.Object
---@param resource "memory"|"cpu"
---@param format "compose"|"kubernetes"
---@param service_of? table<weft.Object, deployment.Service> gives the limit and replicas that a component leaves open
function demands.overload(node, resource, format, service_of)
  local function amount(sized)
    local text, read = sized[resource], quantities.view[resource]
    return text and (read(text, format) or read(text, "compose"))
  end
  local required = weft.referrers(node, "allocatedTo"):collect(function(component)
    local service = service_of and service_of[component] or UNKNOWN
    local limit = service.limits[resource] or {}
    local replicas = component.replicas > 0 and component.replicas or service.replicas.least
    return (amount(component) or limit.amount or 0) * (replicas or 1)
  end)
  return quantities.exceeds(required:sum(), amount(node) or math.huge)
end

return demands
