-- Whether Kubernetes' network policies let one workload call another. A pod that no policy selects is open; one that
-- some select takes what any of them allows. A call must be let out at one end and let in at the other.
local exposure = require("viewpoints.deployment.exposure")

local policies = {}

local PEERS = { egress = "to", ingress = "from" }

---@param label_of fun(key: string): string?
local function selects(selector, label_of)
  return selector:children("matchLabels"):forAll(function(label)
    return label_of(label.key) == label:text()
  end) and selector:children("matchExpressions"):forAll(function(expression)
    local operator, value = expression:text("operator"), label_of(expression:text("key") or "")
    if operator == "In" or operator == "NotIn" then
      return expression:texts("values"):includes(value) == (operator == "In")
    end
    return (value ~= nil) == (operator == "Exists")
  end)
end

local function selects_pod(selector, service)
  return selects(selector, function(key)
    return service.pod:at("metadata.labels"):child(key):text()
  end)
end

local function selects_namespace(selector, name, cluster)
  local namespace = cluster:named("Namespace", name)
  return selects(selector, function(key)
    if key == "kubernetes.io/metadata.name" then
      return name
    end
    return namespace and namespace:at("metadata.labels"):child(key):text()
  end)
end

-- The addresses of pods are not known, so only a block of all addresses is sure to hold one.
local function is_peer(peer, service, home, cluster)
  if peer:at("ipBlock").value then
    return (peer:text("ipBlock.cidr") or ""):find("/0$") and #peer:children("ipBlock.except") == 0
  end
  local namespaces, is_there = peer:at("namespaceSelector"), service.namespace == home
  if namespaces.value then
    is_there = selects_namespace(namespaces, service.namespace, cluster)
  end
  return is_there and selects_pod(peer:at("podSelector"), service)
end

local function is_port(allowed, declared)
  local first, number = allowed:text("port"), tonumber(declared:text("containerPort") or "")
  if (allowed:text("protocol") or "TCP") ~= (declared:text("protocol") or "TCP") then
    return false
  elseif not (first and tonumber(first) and number) then
    return not first or first == declared:text("name")
  end
  return tonumber(first) <= number and number <= (tonumber(allowed:text("endPort") or "") or tonumber(first))
end

-- A workload that declares no port may listen on any, but hardly on that of DNS, which most policies leave open.
local function reaches_port(rule, callee)
  local allowed, declared = rule:children("ports"), exposure.container_ports(callee)
  return #allowed == 0
    or allowed:exists(function(port)
      return #declared == 0 and port:text("port") ~= "53"
        or declared:exists(function(each)
          return is_port(port, each)
        end)
    end)
end

local function governs(policy, direction)
  local types = policy:texts("spec.policyTypes"):collect(string.lower)
  if #types > 0 then
    return types:includes(direction)
  end
  return direction == "ingress" or #policy:children("spec.egress") > 0
end

local function obstacle_at(cluster, own, direction, other, callee)
  local applying = own.policies:select(function(policy)
    return governs(policy, direction)
  end)
  for _, policy in ipairs(applying) do
    for _, rule in ipairs(policy:children("spec." .. direction)) do
      local peers = rule:children(PEERS[direction])
      local is_admitted = #peers == 0
        or peers:exists(function(peer)
          return is_peer(peer, other, own.namespace, cluster)
        end)
      if is_admitted and reaches_port(rule, callee) then
        return nil
      end
    end
  end
  local names = applying:collect(function(policy)
    return ("'%s'"):format(policy:text("metadata.name"))
  end)
  return applying[1] and { where = applying[1]:at("kind").where, direction = direction, names = names }
end

---Gives each workload the policies that select it.
---@param cluster deployment.Cluster
function policies.apply(cluster)
  for _, policy in ipairs(cluster:all("NetworkPolicy")) do
    local selector = policy:at("spec.podSelector")
    for _, service in ipairs(cluster.labelled(cluster.namespace_of(policy), selector:at("matchLabels"))) do
      service.policies:add(selects_pod(selector, service) and policy or nil)
    end
  end
end

---The policies that keep one workload from calling another, if any do.
---@param cluster deployment.Cluster
---@param caller deployment.Service
---@param callee deployment.Service
---@return { where: weft.Position, direction: string, names: weft.List }?
function policies.obstacle(cluster, caller, callee)
  return obstacle_at(cluster, caller, "egress", callee, callee)
    or obstacle_at(cluster, callee, "ingress", caller, callee)
end

return policies
