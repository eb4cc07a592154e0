local constraints = require("weft.viewpoints.constraints")
local demands = require("viewpoints.deployment.demands")
local platforms = require("viewpoints.deployment.platforms")
local quantities = require("viewpoints.deployment.quantities")

local validation = constraints.new("Deployment")

for _, resource in ipairs({ "memory", "cpu" }) do
  validation:constraint(resource .. "-amount", {
    on = "Sized",
    about = ("`%s` is an amount"):format(resource),
    message = ("'{%s}' is no amount of %s"):format(resource, resource),
    check = function(sized)
      return not sized[resource] or quantities.view[resource](sized[resource], "compose") ~= nil
    end,
  })
  -- What fits under only one reading of the units is left to the criterion `limits`, which knows the format.
  validation:constraint(resource .. "-provided", {
    on = "Node",
    about = ("A node provides the %s that its components require"):format(resource),
    message = ("the components on Node '{name}' require more %s than its {%s}"):format(resource, resource),
    check = function(node)
      return not (demands.overload(node, resource, "compose") and demands.overload(node, resource, "kubernetes"))
    end,
  })
end

validation:constraint("port-number", {
  on = "Component",
  about = "A port is from 1 to 65535",
  check = function(component)
    local wrong = component.ports:any(function(port)
      return port < 1 or port > 65535
    end)
    return not wrong, ("%s is no port"):format(wrong)
  end,
})

validation:constraint("replica-count", {
  on = "Component",
  about = "`replicas` is not negative",
  message = "{replicas} is no number of replicas",
  check = function(component)
    return component.replicas >= 0
  end,
})

validation:constraint("platform-name", {
  on = "Sized",
  about = "A platform is not misspelt",
  check = function(sized)
    local parts = platforms.parts(sized.platform)
    local hint = parts:collect(platforms.suggest):join("")
    return hint == "" and (not sized.platform or #parts > 0), ("'%s' is no platform%s"):format(sized.platform, hint)
  end,
})

validation:constraint("platform-provided", {
  on = "Component",
  about = "The nodes of a component have its platform",
  message = "Component '{name}' requires {platform}, which a node of its does not provide",
  check = function(component)
    local required = platforms.parts(component.platform)
    return component.migratesTo:union({ component.allocatedTo }):forAll(function(node)
      return not node.platform or #required:intersection(platforms.parts(node.platform)) == #required:asSet()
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
