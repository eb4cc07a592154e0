-- How many steps and decisions an activity has once its calls and the least rounds of its loops are unfolded. It is
-- worked out first, so that one that is far too large is refused at once.
local graph = require("transforms.lib.graph")
local weft = require("weft")

-- What comes after the edge into a loop, and leads back to the loop's decision.
local function body(loop)
  local heads = { [loop.source] = true }
  for _, edge in ipairs(#loop.source.incoming == 1 and loop.source.incoming or {}) do
    heads[edge.source] = true
  end
  local latches = {}
  local after = graph.reach({ loop.target }, function(node)
    local targets = {}
    for _, edge in ipairs(node.outgoing) do
      latches[#latches + 1] = edge.back and heads[edge.target] and node or nil
      targets[#targets + 1] = not edge.back and edge.target or nil
    end
    return targets
  end)
  return graph.reach(latches, function(node)
    return weft.list(node.incoming):collect(function(edge)
      return after[edge.source] and edge.source or nil
    end)
  end)
end

local function repetitions(net)
  local counts = {}
  for _, node in ipairs(net.nodes) do
    for _, edge in ipairs(node.reachable and node.choices or {}) do
      for inner in next, edge.rounds and edge.rounds.least > 1 and body(edge) or {} do
        counts[inner] = (counts[inner] or 1.0) * edge.rounds.least
      end
    end
  end
  return counts
end

---A call that leads back to a running activity counts as one step.
---@param first behaviour.Net
---@param bodies table<weft.Object, behaviour.Net> by the action that calls each
---@return number
return function(first, bodies)
  local sizes = {}
  local nets = graph.order(first, function(net)
    return weft.list(net.nodes):collect(function(node)
      return bodies[node.object]
    end)
  end)
  for position = #nets, 1, -1 do
    local net, size = nets[position], 0.0
    local counts = repetitions(net)
    for _, node in ipairs(net.nodes) do
      if node.reachable and (node.kind == "action" or #node.choices > 0) then
        size = size + (counts[node] or 1) * (sizes[bodies[node.object]] or 1)
      end
    end
    sizes[net] = size
  end
  return sizes[first]
end
