-- Whether one part of a layered view may use another: false if so, else the criterion that the use breaks.
local weft = require("weft")
local tables = require("weft.tables")

local function layer_of(part)
  return weft.enclosing(part, "Layered.Layer")
end

-- What a part lists, with what its layer lists.
local function granted(part)
  return part.allowedToUse:union(layer_of(part).allowedToUse)
end

local reached_by_part = {}

-- The set of parts that permissions lead to, in any number of steps.
local function reached(part)
  reached_by_part[part] = reached_by_part[part] or tables.set(weft.list({ part }):closure(granted))
  return reached_by_part[part]
end

local function is_above(upper, lower)
  return upper.segments:including(upper):exists(function(from)
    return lower.segments:including(lower):exists(function(to)
      return reached(from)[to]
    end)
  end)
end

local function judge(from, to, view)
  local own, other = layer_of(from), layer_of(to)
  local is_reached = reached(from)[to] or reached(from)[other]
  local is_listed = granted(from):includes(to) or granted(from):includes(other)
  if is_listed or (is_reached and not view.settings.strict) then
    return nil
  elseif own == other then
    local are_segments = from ~= own and to ~= own
    return are_segments and from ~= to and "segment-use"
  elseif is_above(other, own) then
    return "upward-use"
  elseif other:isKindOf("Layered.Sidecar") then
    return nil
  elseif is_reached then
    return "skipped-layer"
  elseif is_above(own, other) then
    return "segment-use"
  end
  return own:isKindOf("Layered.Sidecar") and "upward-use" or "sideways-use"
end

local verdicts = {}

---@param view conformance.View
---@return string|false criterion
return function(from, to, view)
  verdicts[from] = verdicts[from] or {}
  if verdicts[from][to] == nil then
    verdicts[from][to] = judge(from, to, view) or false
  end
  return verdicts[from][to]
end
