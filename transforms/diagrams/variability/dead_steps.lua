-- The steps of a flow machine that no valid product reaches.
--
-- The solver proposes a product, and a walk marks what that reaches. A product that reaches anything still unmarked
-- must leave this walk's points by a branch that leads there, which is a clause for the next proposal. When no product
-- is left to propose, what is unmarked is dead. Unlike a formula for each path, this is exact for cycles too.
local flows = require("transforms.models.flow")
local graph = require("transforms.lib.graph")
local weft = require("weft")

-- The literals of the arcs that leave the reached points towards an arc that is not live yet.
local function frontier(arcs, points, reached, live)
  local unmarked = weft.list(points):select(function(point)
    return not reached[point] and weft.list(arcs[point]):exists(function(arc)
      return not live[arc.move]
    end)
  end)
  local promising = graph.leading_to(unmarked, points, function(point)
    local targets = {}
    for _, arc in ipairs(arcs[point]) do
      targets[#targets + 1] = not reached[arc.target] and arc.target or nil
    end
    return targets
  end)
  local literals = weft.list()
  for _, point in ipairs(points) do
    for _, arc in ipairs(reached[point] and arcs[point] or {}) do
      local leads_on = not live[arc.move] or promising[arc.target] and not reached[arc.target]
      literals[#literals + 1] = leads_on and arc.literal or nil
    end
  end
  return literals:asSet()
end

---@param flow weft.Object
---@param line variability.Line
---@return weft.Object[] dead_steps
return function(flow, line)
  local arcs, points = flows.read(flow)
  local analysis, live, live_steps, wanted = line:analysis(), {}, {}, {}
  local solver, switch = analysis.solver, analysis.solver:variable()
  local all_arcs = flows.all_arcs(arcs, points)
  for _, arc in ipairs(all_arcs) do
    arc.literal = arc.branch and arc.branch.condition and analysis:literal(arc.branch.condition)
  end
  while analysis:prefer(switch, wanted) do
    local reached = graph.reach({ flow.start }, function(point)
      local targets = {}
      for _, arc in ipairs(arcs[point]) do
        if not arc.literal or solver:holds(arc.literal) then
          targets[#targets + 1], live[arc.move], live_steps[arc.step or arc] = arc.target, true, true
        end
      end
      return targets
    end)
    wanted = frontier(arcs, points, reached, live)
    solver:add(wanted:including(-switch))
  end
  local dead, drawn = {}, {}
  for _, arc in ipairs(all_arcs) do
    local step = arc.step
    if step and not live_steps[step] and not drawn[step.origin or step] then
      dead[#dead + 1], drawn[step.origin or step] = step, true
    end
  end
  return dead
end
