local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local weft = require("weft")

local call = {
  id = "call",
  category = "absence",
  evidence = "bytecode",
  about = "A component calls a service of each server that it is attached to",
  check = function(check)
    for _, client in ipairs(check:each_judged("Component")) do
      for _, server in ipairs(client.attachedTo) do
        local offered = server.services:exists(elements.is_mapped) and server.services or { server }
        local is_known, is_called = false, false
        for _, service in ipairs(offered) do
          is_known = is_known or check:is_present(service)
          is_called = is_called or check:calls(client, service)
        end
        if is_known and not is_called then
          check:report({ element = client, other = server }, "%s never calls %s", client, server)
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

return {
  parts = { "Component", "Service" },
  groups = true,
  runtime = true,
  limits = "calls that are addressed by URL",
  criteria = {
    criteria.exists,
    criteria.operation("Service"),
    call,
    between_components("server-to-client", "No server refers to a client", function(user, used)
      return is_server(user) and not is_server(used)
    end),
    between_components("bypass", "A server with services is used only through them", function(user, used, part)
      local is_past = part == used and user.attachedTo:includes(used) and used.services:exists(elements.is_mapped)
      return is_past and ("%s reaches past the services of %s"):format(user, used)
    end),
    between_components("unattached", "No component uses a server that it is not attached to", function(user, used)
      return is_server(used) and not user.attachedTo:includes(used) and ("%s is not attached to %s"):format(user, used)
    end),
    criteria.unclaimed,
    criteria.forbidden,
  },
}
