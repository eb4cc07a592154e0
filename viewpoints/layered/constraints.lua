local constraints = require("weft.viewpoints.constraints")
local weft = require("weft")

local validation = constraints.new("Layered")

validation:constraint("two-layers", {
  about = "There are two or more layers",
  message = "a layered view needs two or more layers",
  check = function(model)
    return #model:all("Layered.Layer") >= 2
  end,
})

validation:constraint("in-a-layer", constraints.contained("Segment", "layer"))

-- A permission from or to a segment orders the layers too.
local function below(part)
  local layer = weft.enclosing(part, "Layered.Layer")
  if part ~= layer then
    return part.allowedToUse:intersection(layer and layer.segments or {}):excluding(part)
  end
  local used = part.segments:including(part):collect("allowedToUse"):collect(function(other)
    return weft.enclosing(other, "Layered.Layer")
  end)
  return used:excluding(part)
end

validation:constraint("declared-cycle", constraints.acyclic("Layered.Part", "allowedToUse", below))

return validation
