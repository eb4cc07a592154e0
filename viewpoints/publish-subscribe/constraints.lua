local weft = require("weft")
local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("PublishSubscribe")

validation:constraint("handler-pattern", constraints.patterns("PublishSubscribe", "handlerAnnotation", "annotation"))

validation:constraint("attached", {
  on = "Component",
  about = "Every component is attached to a distributor",
  message = "Component '{name}' is attached to no distributor; declare one, and name it if there are several",
  check = function(component, run)
    return component.distributor or #run.model:all("PublishSubscribe.Distributor") == 1
  end,
})

for feature, role in pairs({ publishes = "publisher", subscribes = "subscriber" }) do
  validation:warning("has-" .. role, {
    on = "Event",
    about = "Every event has a " .. role,
    message = "Event '{name}' has no " .. role,
    check = function(event)
      return #weft.referrers(event, feature) > 0
    end,
  })
end

return validation
