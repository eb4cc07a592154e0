local comparisons = require("viewpoints.deployment.comparisons")
local connections = require("viewpoints.deployment.connections")
local criteria = require("weft.viewpoints.criteria")
local demands = require("viewpoints.deployment.demands")
local descriptors = require("viewpoints.deployment.descriptors")
local exclusions = require("weft.viewpoints.exclusions")
local quantities = require("viewpoints.deployment.quantities")
local tables = require("weft.tables")
local verdicts = require("viewpoints.deployment.verdicts")
local weft = require("weft")

local described, services_of = descriptors.of, descriptors.services_of

local function of_files(id, category, about, check)
  local unsettled = "the JDK has no reader for YAML"
  return { id = id, category = category, evidence = "files", about = about, unsettled = unsettled, check = check }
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

-- A baseline that accepts a missing descriptor accepts it for the components that have no service today.
local function check_descriptors(check)
  local details = { descriptor = 1 }
  for _, component in ipairs(check.view:all("Component")) do
    details["service of " .. component.name] = #services_of(check, component) == 0 and 1 or nil
  end
  for _, lack in ipairs(described(check).lacks) do
    local subject = { element = check.settings, about = lack.name, details = details, matches_nothing = lack.is_slip }
    check:report(subject, "%s", lack.message)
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

-- A baseline may accept a service that is still to come, but not a slip for one that is there.
local function check_names(check)
  local description = described(check)
  local is_declared = check.view:all("Component"):indexBy(descriptors.service_name)
  local undeclared = tables.keys(description.by_name):reject(function(name)
    return is_declared[name]
  end)
  for _, component in ipairs(check.view:all("Component")) do
    local name = descriptors.service_name(component)
    if not description.by_name[name] then
      local hint = weft.suggest(name, undeclared)
      local subject = { element = component, matches_nothing = hint ~= "" }
      check:report(subject, "%s has no service '%s'%s", component, name, hint)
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

-- The meaning of a view's units is known only now that the format is, and so are the limits that it leaves open.
local function check_capacity(check)
  local formats, service_of = {}, {}
  compare_all(check, function(component, service)
    service_of[component] = service
    for _, sized in ipairs({ component, component.allocatedTo }) do
      formats[sized] = formats[sized] == "kubernetes" and "kubernetes" or service.format
    end
  end)
  for _, sized in ipairs(check.view:all("Sized"):select("memory")) do
    if formats[sized] and not quantities.view.memory(sized.memory, formats[sized]) then
      local spelt = sized.memory:upper():gsub("[ B]", "")
      local text = "the memory '%s' of %s is ambiguous against Kubernetes, whose m is a thousandth; write %si or %s"
      check:report(
        { element = sized, about = "memory", matches_nothing = true },
        text,
        sized.memory,
        sized,
        spelt,
        spelt
      )
    end
  end
  for _, node in ipairs(check.view:all("Node")) do
    for _, resource in ipairs({ "memory", "cpu" }) do
      if formats[node] and demands.overload(node, resource, formats[node], service_of) then
        local subject = { element = node, about = resource }
        check:report(subject, "the services on %s require more %s than its %s", node, resource, node[resource])
      end
    end
  end
end

local function check_lone_networks(check)
  local joined = described(check).services:collect("networks"):collect("name"):asSet()
  for _, network in ipairs(check.view:all("Network")) do
    if #weft.referrers(network, "networks") == 0 and not joined:includes(network.name) then
      local hint = weft.suggest(network.name, joined)
      check:report({ element = network, matches_nothing = hint ~= "" }, "no service is in %s%s", network, hint)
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
  for _, object in ipairs(described(check).installers) do
    local name = object:text("metadata.name") or ""
    local subject = { where = object:at("kind").where, key = name, waiver = name }
    check:unchecked(subject, "%s '%s' installs workloads that are not here; expand it first", object:text("kind"), name)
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
    absence("limits", "A service has its component's limits of memory and cpu", comparisons.limits, check_capacity),
    absence("port", "A service publishes its component's ports", comparisons.port),
    absence("network", "A service is in its component's networks", comparisons.network, check_lone_networks),
    absence("connection", "Components that communicate share a network, and no policy parts them", connections.compare),
    undeclared_service,
    of_services("undeclared-port", "divergence", "A service publishes no other port", comparisons.other_ports),
    of_services("undeclared-network", "divergence", "A service is in no other network", comparisons.other_networks),
    criteria.in_runtime_view,
  },
}
