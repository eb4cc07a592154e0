local criteria = require("weft.viewpoints.criteria")
local files = require("weft.viewpoints.files")
local quantities = require("viewpoints.deployment.quantities")
local services = require("viewpoints.deployment.services")
local weft = require("weft")

local function of_files(id, category, about, check)
  local unsettled = "the JDK has no reader for YAML"
  return { id = id, category = category, evidence = "files", about = about, unsettled = unsettled, check = check }
end

local function service_name(component)
  return component.service or component.name
end

local function service_of(check, component)
  return (check:once(services.read) or {})[service_name(component)]
end

-- A criterion that `compare` applies to each component and its service. It calls `differs` with what the files say.
local function of_services(id, category, about, compare)
  return of_files(id, category, about, function(check)
    for _, component in ipairs(check.view:all("Component")) do
      local service = service_of(check, component)
      local function differs(detail, format, ...)
        local subject, text = { element = component, about = detail, where = service.where }, format:format(...)
        check[text:find("$", 1, true) and "unchecked" or "report"](check, subject, "%s %s", component, text)
      end
      if service then
        compare(component, service, differs, check)
      end
    end
  end)
end

local function listed(values, otherwise)
  return #values > 0 and values:join(", ") or otherwise or "none"
end

local function check_descriptors(check)
  for _, path in ipairs(services.descriptors(check.view, check.root)) do
    local file = files.resolve(check.root, path)
    if not weft.file_kind(file) then
      check:report({ element = check.settings, about = path }, "there is no descriptor %s", file)
    end
  end
end

local function check_services(check)
  for _, component in ipairs(check:once(services.read) and check.view:all("Component") or {}) do
    if not service_of(check, component) then
      check:report({ element = component }, "%s has no service '%s'", component, service_name(component))
    end
  end
end

local function compare_node(component, service, differs)
  if component.allocatedTo and not service.nodes:includes(component.allocatedTo.name) then
    differs(nil, "is not placed on %s, but on: %s", component.allocatedTo, listed(service.nodes, "any"))
  end
end

local function compare_replicas(component, service, differs)
  if component.replicas > 0 and tonumber(service.replicas) ~= component.replicas then
    differs(nil, "should have %d replicas, but has %s", component.replicas, service.replicas)
  end
end

local function compare_limits(component, service, differs)
  for _, resource in ipairs({ "memory", "cpu" }) do
    local function amount(text)
      return quantities[resource](text, service.is_decimal) or -math.huge
    end
    local wanted, limits = component[resource], service[resource]
    if wanted and limits:collect(amount):sum() ~= amount(wanted) then
      differs(resource, "should have the %s limit %s, but has: %s", resource, wanted, listed(limits))
    end
  end
end

local function compare_ports(component, service, differs)
  for _, port in ipairs(component.ports:collect(tostring)) do
    if not service.ports:includes(port) then
      differs(port, "should publish port %s, but publishes: %s", port, listed(service.ports))
    end
  end
end

local function compare_networks(component, service, differs)
  for _, network in ipairs(component.networks) do
    if not service.networks:includes(network.name) then
      differs(network.name, "is not in %s, but in: %s", network, listed(service.networks))
    end
  end
end

local function compare_peers(component, service, differs, check)
  for _, peer in ipairs(component.communicatesWith) do
    local other = service_of(check, peer)
    if other and service.networks:intersection(other.networks):excluding("none"):isEmpty() then
      differs(peer.name, "shares no network with %s", peer)
    end
  end
end

local function find_other_services(check)
  local declared = check.view:all("Component"):indexBy(service_name)
  for name, service in pairs(check:once(services.read) or {}) do
    if not declared[name] then
      check:report({ where = service.where, key = name }, "the service '%s' is not in the view", name)
    end
  end
end

local function find_other_ports(component, service, differs)
  for _, port in ipairs(service.ports:asSet()) do
    if not component.ports:includes(math.tointeger(tonumber(port)) or -1) then
      differs(port, "publishes the undeclared port %s", port)
    end
  end
end

local function find_other_networks(component, service, differs, check)
  for _, name in ipairs((check.settings.complete or #component.networks > 0) and service.networks:asSet() or {}) do
    if name ~= "default" and not component.networks:collect("name"):includes(name) then
      differs(name, "is in the undeclared network '%s'", name)
    end
  end
end

local undeclared_service =
  of_files("undeclared-service", "divergence", "A complete view has every service", find_other_services)
undeclared_service.applies = criteria.if_complete

return {
  limits = "migration, and the live system",
  criteria = {
    of_files("descriptor", "absence", "The compose or Kubernetes files exist", check_descriptors),
    of_files("service", "absence", "Every component has a service or workload", check_services),
    of_services("node", "absence", "A service is placed on its component's node", compare_node),
    of_services("replicas", "absence", "A service has its component's replicas", compare_replicas),
    of_services("limits", "absence", "A service has its component's limits of memory and cpu", compare_limits),
    of_services("port", "absence", "A service publishes its component's ports", compare_ports),
    of_services("network", "absence", "A service is in its component's networks", compare_networks),
    of_services("connection", "absence", "Components that communicate share a network", compare_peers),
    undeclared_service,
    of_services("undeclared-port", "divergence", "A service publishes no other port", find_other_ports),
    of_services("undeclared-network", "divergence", "A service is in no other network", find_other_networks),
    criteria.in_runtime_view,
  },
}
