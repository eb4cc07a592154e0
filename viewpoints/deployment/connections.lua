-- Whether the services of components that communicate can reach each other.
local descriptors = require("viewpoints.deployment.descriptors")
local policies = require("viewpoints.deployment.policies")

local connections = {}

-- Of two components that each name the other, either may be the caller.
local function obstacle(check, service, other, is_mutual)
  local cluster = descriptors.of(check).cluster
  local found = service.pod and other.pod and policies.obstacle(cluster, service, other)
  return found and (not is_mutual or policies.obstacle(cluster, other, service)) and found
end

-- Among namesakes, a service talks to those beside it.
local function partners(check, service, peer)
  local all = descriptors.services_of(check, peer)
  local alike = all:select(function(other)
    return other.format == service.format and other.namespace == service.namespace
  end)
  return #alike > 0 and alike or all
end

local function compare_peer(check, component, service, peer, say)
  local own, others = service.networks:collect("id"):excluding("none"), partners(check, service, peer)
  local other = others:any(function(each)
    return own:intersection(each.networks:collect("id")):notEmpty()
  end)
  local blocked = other and obstacle(check, service, other, peer.communicatesWith:includes(component))
  if blocked then
    local format = "cannot reach %s: no %s rule of NetworkPolicy %s lets it"
    say.differs_at(blocked.where, peer.name, format, peer, blocked.direction, blocked.names:join(", "))
  elseif say.is_open("networks", peer.name) or say.is_open("networks", peer.name, others[1]) or other then
    return
  elseif others[1].format ~= service.format then
    say.unchecked(peer.name, "and %s are one in Kubernetes and one in compose, with no network in common", peer)
  else
    say.differs(peer.name, "shares no network with %s", peer)
  end
end

---@type deployment.Comparison
function connections.compare(component, service, say, check)
  for _, peer in ipairs(component.communicatesWith) do
    if #descriptors.services_of(check, peer) > 0 then
      compare_peer(check, component, service, peer, say)
    end
  end
end

return connections
