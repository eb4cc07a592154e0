local ATTACHMENT = require("viewpoints.client-server.attachment")
local classes = require("weft.viewpoints.classes")
local connections = require("weft.viewpoints.connections")
local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local partners = require("viewpoints.client-server.partners")
local weft = require("weft")

local function has_services(server)
  return server.services:exists(elements.is_mapped)
end

---The services of a server that have code, or else the server itself.
local function entrances(check, server)
  return weft.list(has_services(server) and server.services or { server }):select(function(element)
    return check:is_present(element)
  end)
end

local function calls_in_process(check, units, server)
  local tests = entrances(check, server):collect(function(entrance)
    local has_operations = entrance ~= server and #entrance.operations > 0
    return connections.calls_of(check, entrance, has_operations and entrance.operations or nil)
  end)
  if not has_services(server) then
    tests:add(connections.calls_of_shared_interface(check, check.mapping:units_of(server)))
  end
  return connections.reaches(check, units, function(use, unit)
    return tests:exists(function(test)
      return test(use, unit)
    end)
  end)
end

---Whether the client calls the server, or "address" if it calls out. A server without code is another's finding.
local function way_to(check, client, server)
  local units = connections.own_units(check, client)
  if not partners.needs_no_code(server) and entrances(check, server):isEmpty() then
    return true
  elseif not server.remote and calls_in_process(check, units, server) then
    return true
  end
  local function lends(part)
    return part:isKindOf("ClientServer.Client") or part:eContainer() == server
  end
  return connections.calls_out(check, units, partners.means_to(server), lends) and "address"
end

local LAMBDA = { lambda = true }

local function is_implemented(check, name)
  local lineage = connections.subtypes(check, name):including(name)
  return lineage:exists(function(class)
    return not connections.is_abstract(check, class)
      or connections.is_proxy(check, class)
      or connections.uses_of(check, class, LAMBDA):notEmpty()
  end)
end

local implementation = {
  id = "implementation",
  category = "absence",
  evidence = "bytecode",
  about = "Something implements each operation of a service",
  applies = criteria.if_any("Service", "operations"),
  check = function(check)
    for _, server in ipairs(check:each_judged("Server")) do
      for _, service in ipairs(server.services) do
        for _, name in ipairs(service.operations) do
          local owners = check:members(service, "methods", name):collect("owner")
          local is_served = check:members(server, "methods", name):exists(function(method)
            return not classes.is_abstract(method)
          end)
          local function has_body(owner)
            return is_implemented(check, owner)
          end
          if owners[1] and not (is_served or owners:exists(has_body)) then
            check:report({ element = service, about = name }, "nothing implements '%s' of %s", name, service)
          end
        end
      end
    end
  end,
}

-- `forbids` gets the two components, and the part that is referred to: a service is a part of its server.
local function between_components(id, about, forbids)
  return criteria.of_references(id, about, function(from, to)
    local user, used = weft.enclosing(from, "ClientServer.Component"), weft.enclosing(to, "ClientServer.Component")
    return user ~= used and forbids(user, used, to)
  end)
end

local function is_server(component)
  return component:isKindOf("ClientServer.Server")
end

local function bypass(user, used, part)
  if part ~= used or not user.attachedTo:includes(used) then
    return false
  elseif has_services(used) then
    return ("%s reaches past the services of %s"):format(user, used)
  end
  return used.remote and ("%s is remote, so %s may not refer to its implementation"):format(used, user)
end

return {
  parts = { "Component", "Service" },
  outside = { "Person", "Browser", "Database" },
  groups = true,
  runtime = true,
  limits = "which server an address leads to",
  criteria = {
    criteria.exists,
    criteria.operation("Service"),
    implementation,
    criteria.means,
    partners.reached(ATTACHMENT, "call", way_to),
    between_components("server-to-client", "No server refers to a client", function(user, used)
      return is_server(user) and not is_server(used)
    end),
    between_components("bypass", "A server that is remote or has services is used only through its services", bypass),
    between_components("unattached", "No component uses a server that it is not attached to", function(user, used)
      return is_server(used) and not user.attachedTo:includes(used) and ("%s is not attached to %s"):format(user, used)
    end),
    partners.indirect(ATTACHMENT),
    partners.database_access(ATTACHMENT),
    criteria.unclaimed,
    criteria.forbidden,
  },
}
