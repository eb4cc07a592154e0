-- Whether one part of a layered view may use another: false if so, else the criterion that the use breaks.
local weft = require("weft")
local tables = require("weft.tables")

-- The generated tests ask about every pair of parts, so all that depends on one part is worked out once.
local layer_of = tables.memo(function(part)
  return weft.enclosing(part, "Layered.Layer")
end)

local is_sidecar = tables.memo(function(layer)
  return layer:isKindOf("Layered.Sidecar")
end)

-- The set of what a part or its layer lists.
local granted = tables.memo(function(part)
  return tables.set(part.allowedToUse:union(layer_of[part].allowedToUse))
end)

-- The set of parts that permissions lead to, in any number of steps.
local reached = tables.memo(function(part)
  local found, queue = {}, { part }
  for _, current in ipairs(queue) do
    for to in pairs(granted[current]) do
      queue[#queue + 1] = not found[to] and to or nil
      found[to] = true
    end
  end
  return found
end)

-- The set of layers that a layer or one of its segments reaches into.
local below = tables.memo(function(layer)
  local layers = {}
  for _, from in ipairs(layer.segments:including(layer)) do
    for to in pairs(reached[from]) do
      layers[layer_of[to]] = true
    end
  end
  return layers
end)

---@param view conformance.View
---@return string|false criterion
return function(from, to, view)
  local own, other = layer_of[from], layer_of[to]
  local is_reached = reached[from][to] or reached[from][other]
  local is_listed = granted[from][to] or granted[from][other]
  if is_listed or (is_reached and not view.settings.strict) then
    return false
  elseif own == other then
    local are_segments = from ~= own and to ~= own
    return are_segments and from ~= to and "segment-use"
  elseif below[other][own] then
    return "upward-use"
  elseif is_sidecar[other] then
    return false
  elseif is_reached then
    return "skipped-layer"
  elseif below[own][other] then
    return "segment-use"
  end
  return is_sidecar[own] and "upward-use" or "sideways-use"
end
