local comparisons = require("viewpoints.deployment.comparisons")
local criteria = require("weft.viewpoints.criteria")
local demands = require("viewpoints.deployment.demands")
local descriptors = require("viewpoints.deployment.descriptors")
local exclusions = require("weft.viewpoints.exclusions")
local policies = require("viewpoints.deployment.policies")
local quantities = require("viewpoints.deployment.quantities")
local tables = require("weft.tables")
local verdicts = require("viewpoints.deployment.verdicts")
local weft = require("weft")

local NONE = weft.list()

local described = descriptors.of

local function of_files(id, category, about, check)
  local unsettled = "the JDK has no reader for YAML"
  return { id = id, category = category, evidence = "files", about = about, unsettled = unsettled, check = check }
end

local function service_name(component)
  return component.service or component.name
end

local function services_of(check, component)
  return described(check).by_name[service_name(component)] or NONE
end

local function compare_all(check, compare)
  for _, component in ipairs(check.view:all("Component")) do
    for _, service in ipairs(services_of(check, component)) do
      compare(component, service, verdicts(check, component, service), check)
    end
  end
end

-- A criterion that `compare` applies to each component and each of its services.
local function of_services(id, category, about, compare, check_rest)
  return of_files(id, category, about, function(check)
    compare_all(check, compare)
    if check_rest and #described(check).lacks == 0 then
      check_rest(check)
    end
  end)
end

local function check_descriptors(check)
  for _, lack in ipairs(described(check).lacks) do
    check:report({ element = check.settings, about = lack.name, matches_nothing = true }, "%s", lack.message)
  end
  for _, service in ipairs(described(check).services) do
    for _, fault in ipairs(service.faults) do
      local key = service.name .. " " .. fault.message
      check:report({ where = fault.where, key = key, matches_nothing = true }, "%s", fault.message)
    end
  end
  for _, entry in ipairs(described(check).unapplied) do
    local name = type(entry.key) == "string" and entry.key or entry:text() or ""
    local key = weft.path.relative(entry.where.file, check.root) .. " " .. name
    local subject = { where = entry.where, key = key, waiver = "kustomize" }
    check:unchecked(subject, "'%s' is not applied; give the output of `kustomize build` as the descriptor", name)
  end
end

local function check_profiles(_, service, say, check)
  local active = check.settings.profiles:union(described(check).profiles)
  if #service.profiles > 0 and not active:includes("*") and service.profiles:intersection(active):isEmpty() then
    say.differs("profile", "starts only under the profile '%s', which is not in `profiles`", service.profiles[1])
  end
end

local function check_names(check)
  local description = described(check)
  for _, component in ipairs(check.view:all("Component")) do
    local name = service_name(component)
    if not description.by_name[name] then
      local hint = weft.suggest(name, tables.keys(description.by_name))
      check:report({ element = component, matches_nothing = true }, "%s has no service '%s'%s", component, name, hint)
    end
  end
  for _, profile in ipairs(check.settings.profiles:excluding("*")) do
    if not description.known_profiles:includes(profile) then
      local subject = { element = check.settings, about = "profile " .. profile, matches_nothing = true }
      local hint = weft.suggest(profile, description.known_profiles)
      check:report(subject, "no service has the profile '%s'%s", profile, hint)
    end
  end
  if #check.view:all("Component") == 0 and not check.settings.complete then
    local subject = { element = check.settings, waiver = "code" }
    check:unchecked(subject, "the view has no component to compare with a service")
  end
  exclusions.report(check)
end

-- The meaning of a view's units is known only now that the format is.
local function check_units(check)
  local formats = {}
  compare_all(check, function(component, service)
    for _, sized in ipairs({ component, component.allocatedTo }) do
      formats[sized] = formats[sized] == "kubernetes" and "kubernetes" or service.format
    end
  end)
  for _, sized in ipairs(check.view:all("Sized"):select("memory")) do
    local format, subject = formats[sized], { element = sized, about = "memory" }
    if format and not quantities.view.memory(sized.memory, format) then
      local spelt = sized.memory:upper():gsub("[ B]", "")
      subject.matches_nothing = true
      local text = "the memory '%s' of %s is ambiguous against Kubernetes, whose m is a thousandth; write %si or %s"
      check:report(subject, text, sized.memory, sized, spelt, spelt)
    elseif format and sized:isKindOf("Deployment.Node") and demands.overload(sized, "memory", format) then
      check:report(subject, "the components on %s require more memory than its %s", sized, sized.memory)
    end
  end
end

local function check_lone_networks(check)
  local joined = described(check).services:collect("networks"):collect("name"):asSet()
  for _, network in ipairs(check.view:all("Network")) do
    if #weft.referrers(network, "networks") == 0 and not joined:includes(network.name) then
      local hint = weft.suggest(network.name, joined)
      check:report({ element = network, matches_nothing = true }, "no service is in %s%s", network, hint)
    end
  end
end

-- Of two components that each name the other, either may be the caller.
local function obstacle(check, service, other, is_mutual)
  local cluster = described(check).cluster
  local found = service.pod and other.pod and policies.obstacle(cluster, service, other)
  return found and (not is_mutual or policies.obstacle(cluster, other, service)) and found
end

-- Among namesakes, a service talks to those beside it.
local function partners(check, service, peer)
  local all = services_of(check, peer)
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

local function compare_peers(component, service, say, check)
  for _, peer in ipairs(component.communicatesWith) do
    if #services_of(check, peer) > 0 then
      compare_peer(check, component, service, peer, say)
    end
  end
end

local function find_other_services(check)
  local declared = tables.set(check.view:all("Component"):collect(function(component)
    return services_of(check, component)
  end))
  for _, service in ipairs(described(check).services) do
    if not declared[service] then
      local key = weft.list({ service.name, (descriptors.mark_of(check, service)) }):join(" ")
      local subject = { where = service.where, key = key, former_key = service.name }
      check:report(subject, "the service '%s' is not in the view", service.name)
    end
  end
end

-- A component that lists no network leaves them open, but for the host's, which publishes every port.
local function find_other_networks(component, service, say, check)
  local declared, names = component.networks:collect("name"), service.networks:collect("name"):asSet()
  local is_default_implied = #declared == 0 or #names == 1 or service.format == "kubernetes"
  local is_closed = check.settings.complete or #declared > 0
  for _, name in ipairs(names) do
    local is_implied = name == "none" or name == "default" and is_default_implied
    local is_declared = is_implied or declared:includes(name)
    if not is_declared and (is_closed or name == "host") then
      say.differs(name, "is in the undeclared network '%s'", name)
    end
  end
  if is_closed then
    say.is_open("networks")
  end
end

local undeclared_service =
  of_files("undeclared-service", "divergence", "A complete view has every service", find_other_services)
undeclared_service.applies = criteria.if_complete

local function absence(id, about, ...)
  return of_services(id, "absence", about, ...)
end

return {
  limits = "migration, and the live system",
  criteria = {
    of_files("descriptor", "absence", "The compose or Kubernetes files exist and are well formed", check_descriptors),
    absence("service", "Every component has a service or workload", check_profiles, check_names),
    absence("node", "A service is kept on its component's nodes", comparisons.node),
    absence("platform", "A service has the platform of its component and node", comparisons.platform),
    absence("replicas", "A service has its component's replicas", comparisons.replicas),
    absence("limits", "A service has its component's limits of memory and cpu", comparisons.limits, check_units),
    absence("port", "A service publishes its component's ports", comparisons.port),
    absence("network", "A service is in its component's networks", comparisons.network, check_lone_networks),
    absence("connection", "Components that communicate share a network, and no policy parts them", compare_peers),
    undeclared_service,
    of_services("undeclared-port", "divergence", "A service publishes no other port", comparisons.other_ports),
    of_services("undeclared-network", "divergence", "A service is in no other network", find_other_networks),
    criteria.in_runtime_view,
  },
}
