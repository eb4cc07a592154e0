local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("Aspects")

validation:constraint("marker-pattern", constraints.patterns("Aspect", "marker", "annotation"))
validation:constraint("aspect-pattern", constraints.patterns("Aspects", "aspectAnnotation", "annotation"))

validation:constraint("marker-on", {
  on = "Aspect",
  about = "An aspect with `markerOn` has a marker",
  message = "Aspect '{name}' has markerOn, but no marker",
  check = function(aspect)
    return aspect.marker ~= nil or aspect.markerOn == "everyClass"
  end,
})

validation:warning("crosscuts-itself", {
  on = "Aspect",
  about = "No aspect crosscuts itself",
  message = "Aspect '{name}' crosscuts itself, so its advice may never end",
  check = function(aspect)
    return not aspect.crosscuts:includes(aspect)
  end,
})

return validation
