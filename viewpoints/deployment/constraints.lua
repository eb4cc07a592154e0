local weft = require("weft")
local constraints = require("weft.viewpoints.constraints")
local quantities = require("viewpoints.deployment.quantities")

local validation = constraints.new("Deployment")

for _, resource in ipairs({ "memory", "cpu" }) do
  local function amount(sized)
    return sized[resource] and quantities[resource](sized[resource])
  end
  validation:constraint(resource .. "-amount", {
    on = "Sized",
    about = ("`%s` is an amount"):format(resource),
    message = ("'{%s}' is no amount of %s"):format(resource, resource),
    check = function(sized)
      return not sized[resource] or amount(sized)
    end,
  })
  validation:constraint(resource .. "-provided", {
    on = "Node",
    about = ("A node provides the %s that its components require"):format(resource),
    message = ("the components on Node '{name}' require more %s than its {%s}"):format(resource, resource),
    when = amount,
    check = function(node)
      local required = weft.referrers(node, "allocatedTo"):collect(function(component)
        return (amount(component) or 0) * math.max(1, component.replicas)
      end)
      return required:sum() <= amount(node)
    end,
  })
end

validation:constraint("platform-provided", {
  on = "Component",
  about = "The nodes of a component have its platform",
  message = "Component '{name}' requires {platform}, which a node of its does not provide",
  check = function(component)
    return component.migratesTo:union({ component.allocatedTo }):forAll(function(node)
      return not (component.platform and node.platform) or component.platform == node.platform
    end)
  end,
})

validation:constraint("linked", {
  on = "Component",
  about = "If nodes have links, those of communicating components are linked",
  message = "Component '{name}' communicates with a component on a node that its own has no link to",
  when = function(component, run)
    return component.allocatedTo and run.model:all("Deployment.Node"):collect("links"):notEmpty()
  end,
  check = function(component)
    local own = component.allocatedTo
    return component.communicatesWith:collect("allocatedTo"):forAll(function(node)
      return node == own or own.links:includes(node) or node.links:includes(own)
    end)
  end,
})

return validation
