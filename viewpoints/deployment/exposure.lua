-- The ports at which Kubernetes workloads can be reached from outside the cluster.
local tables = require("weft.tables")
local weft = require("weft")

local exposure = {}

local ROUTES = { "HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute" }

---The ports that the containers of a workload declare.
---@param service deployment.Service
---@return weft.List entries
function exposure.container_ports(service)
  local pod = assert(service.pod)
  return pod:descendants("spec.containers", "ports"):union(pod:descendants("spec.initContainers", "ports"))
end

local function publish(service, entry, is_inner)
  service:publish(service:port(entry), entry, is_inner)
end

local function publish_on_host(service)
  for _, port in ipairs(exposure.container_ports(service)) do
    publish(service, port:at(service:is_in("host") and "containerPort" or "hostPort"))
  end
end

local function publish_by_service(service, object)
  local kind = service:read("ports", object:at("spec.type"))
  local is_direct = kind == "LoadBalancer" or #object:children("spec.externalIPs") > 0
  for _, port in ipairs(object:children("spec.ports")) do
    publish(service, port:at("nodePort"))
    if is_direct or (kind == "NodePort" and (port:text("nodePort") or "0") == "0") then
      publish(service, port:at("port"), not is_direct)
    end
  end
end

-- With TLS, the controller decides whether port 80 is open too.
local function publish_web(services, object)
  local has_tls, where = #object:children("spec.tls") > 0, object:at("kind").where
  for _, service in ipairs(services) do
    service.ports:add({ first = 80, last = 80, where = where, is_optional = has_tls })
    service.ports:add(has_tls and { first = 443, last = 443, where = where } or nil)
  end
end

local function backends_of(ingress)
  local backends = weft.list({ ingress:at("spec.defaultBackend"), ingress:at("spec.backend") })
  for _, path in ipairs(ingress:descendants("spec.rules", "http.paths")) do
    backends:add(path:at("backend"))
  end
  return backends:collect(function(backend)
    return backend:text("service.name") or backend:text("serviceName")
  end)
end

-- A route is open at the listeners of its gateways. If these were not given, so is the port that it leads to.
local function publish_route(service, route, backend, cluster)
  for _, parent in ipairs(route:children("spec.parentRefs")) do
    local namespace = parent:text("namespace") or cluster.namespace_of(route)
    local gateway = cluster:named("Gateway", parent:text("name"), namespace)
    for _, listener in ipairs(gateway and gateway:children("spec.listeners") or {}) do
      local section, port = parent:text("sectionName"), parent:text("port")
      local is_named = not section or section == listener:text("name")
      if is_named and (not port or port == listener:text("port")) then
        publish(service, listener:at("port"))
      end
    end
    if not gateway and (parent:text("kind") or "Gateway") == "Gateway" then
      publish(service, backend:at("port"), true)
    end
  end
end

local function publish_routes(cluster, behind)
  for _, kind in ipairs(ROUTES) do
    for _, route in ipairs(cluster:all(kind)) do
      for _, backend in ipairs(route:descendants("spec.rules", "backendRefs")) do
        for _, service in ipairs(behind(backend:text("name"), route, backend:text("namespace"))) do
          publish_route(service, route, backend, cluster)
        end
      end
    end
  end
end

---Gives each workload the ports of its host, and of the Services, Ingresses and routes that lead to it.
---@param cluster deployment.Cluster
---@param services weft.List
function exposure.publish(cluster, services)
  local selected = {}
  for _, service in ipairs(services) do
    publish_on_host(service)
  end
  for _, object in ipairs(cluster:all("Service")) do
    local namespace, selector = cluster.namespace_of(object), object:at("spec.selector")
    for _, service in ipairs(#selector:children() > 0 and cluster.labelled(namespace, selector) or {}) do
      tables.append(selected, ("%s/%s"):format(namespace, object:text("metadata.name")), service)
      publish_by_service(service, object)
    end
  end
  local function behind(name, object, namespace)
    return selected[("%s/%s"):format(namespace or cluster.namespace_of(object), name)] or {}
  end
  for _, ingress in ipairs(cluster:all("Ingress")) do
    for _, name in ipairs(backends_of(ingress)) do
      publish_web(behind(name, ingress), ingress)
    end
  end
  for _, route in ipairs(cluster:all("Route")) do
    publish_web(behind(route:text("spec.to.name") or "", route), route)
  end
  publish_routes(cluster, behind)
end

return exposure
