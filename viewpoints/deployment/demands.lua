-- What the components of a view require of their nodes.
local quantities = require("viewpoints.deployment.quantities")
local weft = require("weft")

local demands = {}

---Whether the components on a node require more than it has, with units as in the format.
---@param node weft.Object
---@param resource "memory"|"cpu"
---@param format "compose"|"kubernetes"
function demands.overload(node, resource, format)
  local function amount(sized)
    local text, read = sized[resource], quantities.view[resource]
    return text and (read(text, format) or read(text, "compose"))
  end
  local required = weft.referrers(node, "allocatedTo"):collect(function(component)
    return (amount(component) or 0) * math.max(1, component.replicas)
  end)
  return quantities.exceeds(required:sum(), amount(node) or math.huge)
end

return demands
