-- The ways into a region by default: its initial transitions, or else what its drawing suggests.
local weft = require("weft")

local function is_entered(vertex)
  return weft.list(vertex.incoming):exists(function(edge)
    return edge.source ~= vertex
  end)
end

-- The vertices from which the drawing leads on, and to which nothing leads; else its first state.
local function suggested(vertices)
  local sources = vertices:select(function(vertex)
    return #vertex.outgoing + #vertex.regions > 0 and not is_entered(vertex)
  end)
  return #sources > 0 and sources
    or weft.list({ vertices:any(function(vertex)
      return vertex.kind == "state"
    end) })
end

local function find(region)
  local vertices = weft.list(region.vertices)
  local drawn = vertices:collect(function(vertex)
    return vertex.kind == "initial" and vertex.outgoing or nil
  end)
  if #drawn > 0 then
    return drawn
  end
  local firsts = suggested(vertices)
  if #firsts > 0 and #vertices > 1 then
    local names = firsts:collect("name"):join(" or ")
    local format = "%s has no initial transition; it starts in %s"
    weft.report("diagram/odd", firsts[1].object, format, region.owner.name, names)
  end
  return firsts:collect(function(first)
    local label = #firsts > 1 and "start in " .. first.name or nil
    return { source = region.owner, target = first, triggers = { label }, enters = { first } }
  end)
end

---@param region statemachine.Region
---@return statemachine.Edge[]
return function(region)
  region.starts = region.starts or find(region)
  return region.starts
end
