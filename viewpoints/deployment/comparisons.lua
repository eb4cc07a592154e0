-- How a component is compared with one of its services, aspect by aspect.
local descriptors = require("viewpoints.deployment.descriptors")
local platforms = require("viewpoints.deployment.platforms")
local quantities = require("viewpoints.deployment.quantities")
local tables = require("weft.tables")
local weft = require("weft")
local words = require("weft.words")

---@alias deployment.Comparison
---| fun(component: weft.Object, service: deployment.Service, say: deployment.Verdicts, check: conformance.Check)

---@type table<string, deployment.Comparison>
local comparisons = {}

local function listed(values, otherwise)
  return #values > 0 and words.some(values:asSet(), ", ") or otherwise or "none"
end

-- Without a swarm, compose runs all on one host, which must be the node of a view that has just one.
local function is_one_host(check)
  return #check.view:all("Node") == 1
    and descriptors.of(check).services:forAll(function(service)
      return service.format == "compose" and not service.is_constrained
    end)
end

-- Whichever alternative the scheduler takes, some demand must keep the service on the component's nodes.
function comparisons.node(component, service, say, check)
  local node = component.allocatedTo
  if #component.migratesTo > 0 then
    say.unsettled("no descriptor shows whether a component migrates")
  end
  if not node or check:once(is_one_host) then
    return
  end
  local own, named = tables.set(component.migratesTo:including(node):collect("name")), service.placements:flatten()
  local is_confined = service.placements:forAll(function(demands)
    return demands:exists(function(values)
      return #values > 0 and values:forAll(function(value)
        return own[value]
      end)
    end)
  end)
  if is_confined and named:includes(node.name) or say.is_open("node") then
    return
  elseif named:includes(node.name) then
    say.differs(nil, "is not kept on %s, and may run on: %s", node, listed(named:excluding(node.name), "any"))
  else
    local hint = weft.suggest(node.name, named:excluding(node.name .. "=false"))
    say.differs(nil, "is not placed on %s, but on: %s%s", node, listed(named, "any"), hint)
  end
end

function comparisons.platform(component, service, say)
  local required = platforms.parts(component.platform)
  local provided = platforms.parts(component.allocatedTo and component.allocatedTo.platform)
  for _, part in ipairs(required:union(provided):asSet()) do
    local rival = platforms.rival(part, service.platform)
    if rival then
      say.differs(part, "should run on %s, but asks for %s", part, rival)
    elseif not (service.platform:union(provided):includes(part) or say.is_open("platform", part)) then
      say.unchecked(part, "requires %s, but neither its service nor its node states that `platform`", part)
    end
  end
end

function comparisons.replicas(component, service, say)
  local wanted, replicas = component.replicas, service.replicas
  if wanted == 0 and replicas.most == 0 then
    say.differs(nil, "has 0 replicas, so it does not run")
  elseif wanted == 0 or say.is_open("replicas") then
    return
  elseif not replicas.least or wanted < replicas.least or wanted > replicas.most then
    say.differs(nil, "should have %d replicas, but has %s", wanted, replicas.text)
  elseif replicas.least < replicas.most then
    say.unsettled("an autoscaler picks the number of replicas, so only its range is compared")
  end
end

local function compare_limit(resource, text, service, say)
  local wanted, limit = quantities.view[resource](text, service.format), service.limits[resource] or { text = "none" }
  if not wanted or say.is_open(resource, resource) then
    return
  elseif not limit.amount or quantities.exceeds(math.abs(wanted - limit.amount), 0) then
    local actual = limit.amount and quantities.spell(resource, limit.text, limit.amount) or limit.text
    local spelt = quantities.spell(resource, text, wanted)
    say.differs(resource, "should have the %s limit %s, but has: %s", resource, spelt, actual)
  end
end

function comparisons.limits(component, service, say)
  for _, resource in ipairs({ "memory", "cpu" }) do
    if component[resource] then
      compare_limit(resource, component[resource], service, say)
    end
  end
end

local function spell_range(range)
  return range.first == range.last and tostring(range.first) or range.first .. "-" .. range.last
end

function comparisons.port(component, service, say)
  for _, port in ipairs(component.ports) do
    local about = tostring(port)
    local ranges = service.ports:select(function(range)
      return range.first <= port and port <= range.last
    end)
    local is_missing = ranges:forAll("is_inner") and not say.is_open("ports", about)
    if is_missing and ranges[1] then
      say.unchecked(about, "publishes its port %d at one that the descriptors leave open; state it there", port)
    elseif is_missing and service.format == "compose" and service:is_in("host") then
      say.unsettled("no descriptor shows the ports of a service in the host's network")
    elseif is_missing then
      say.differs(about, "should publish port %d, but publishes: %s", port, listed(service.ports:collect(spell_range)))
    end
  end
end

function comparisons.other_ports(component, service, say)
  local is_known = tables.set(component.ports)
  for _, range in ipairs(service.ports:reject("is_optional")) do
    for port = range.first, range.last do
      if not is_known[port] then
        is_known[port] = true
        say.differs_at(range.where, tostring(port), "publishes the undeclared port %d", port)
      end
    end
  end
  say.is_open("ports")
end

function comparisons.network(component, service, say)
  local names = service.networks:collect("name")
  for _, network in ipairs(component.networks) do
    if not (names:includes(network.name) or say.is_open("networks", network.name)) then
      local hint = weft.suggest(network.name, names)
      say.differs(network.name, "is not in %s, but in: %s%s", network, listed(names), hint)
    end
  end
end

-- A component that lists no network leaves them open, but for the host's, which publishes every port.
function comparisons.other_networks(component, service, say, check)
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

return comparisons
