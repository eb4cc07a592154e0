-- The plainest ways through a flow as one product sees it, whatever its guards say. A way is plainer the fewer unusual
-- branches it takes, so it stays the same when a branch elsewhere is added or grows. A state diagram has no usual
-- way, and there the shortest is the plainest.
local create_queue = require("transforms.diagrams.runs.queue")
local weft = require("weft")

---@class runs.Routes
---@field weight table<runs.Segment, integer> 0 or 1, for each segment that the product has
---@field from_start runs.Distances
---@field to_end runs.Distances
local Routes = {}
Routes.__index = Routes

---@class runs.Distances
---@field cost table<runs.Node, integer>
---@field by table<runs.Node, runs.Segment> the segment that joins each node to the rest of its way

local function distances(weight, seeds, links, tip)
  local cost, by, queue = {}, {}, create_queue()
  local function offer(node, total, segment)
    if total < (cost[node] or math.maxinteger) then
      cost[node], by[node] = total, segment
      queue:push(total, node)
    end
  end
  for _, seed in ipairs(seeds) do
    offer(seed.node, seed.cost)
  end
  for node, total in queue.pop, queue do
    local segments = total == cost[node] and node[links] or {}
    for position = 1, #segments do
      local segment = segments[position]
      if weight[segment] then
        offer(segment[tip], total + weight[segment], segment)
      end
    end
  end
  return { cost = cost, by = by }
end

---What it costs from each node to get to one of the seeds, with the seed's own cost.
---@param seeds {node: runs.Node, cost: integer}[]
---@return runs.Distances
function Routes:towards(seeds)
  return distances(self.weight, seeds, "incoming", "source")
end

---The plainest run through a segment, on to an end if there is one.
---@param segment runs.Segment? none for the basic flow
---@param start runs.Node
---@return runs.Segment[] segments
---@return integer position of the segment in them
function Routes:through(segment, start)
  local backwards, earlier = weft.list(), segment
  while earlier do
    backwards[#backwards + 1], earlier = earlier, self.from_start.by[earlier.source]
  end
  local segments = backwards:reverse()
  local later = self.to_end.by[segment and segment.target or start]
  while later do
    segments[#segments + 1], later = later, self.to_end.by[later.target]
  end
  return segments, #backwards
end

local function is_choice(segment)
  return segment.branch and segment.branch.choice
end

-- The usual way out of a node is the first that is no choice of the tester's, or else the first. It costs nothing.
local function weigh(node, is_open, reactive, weight)
  local usual = nil
  for _, segment in ipairs(node.outgoing) do
    if is_open(segment) then
      weight[segment] = (not reactive or segment.steps[1]) and 1 or 0
      if not usual or is_choice(usual) and not is_choice(segment) then
        usual = segment
      end
    end
  end
  if usual and not reactive then
    weight[usual] = 0
  end
end

---@param graph runs.Graph
---@param is_open fun(segment: runs.Segment): boolean
---@return runs.Routes
return function(graph, is_open)
  local self, ends = setmetatable({ weight = {} }, Routes), {}
  for _, node in ipairs(graph.nodes) do
    weigh(node, is_open, graph.reactive, self.weight)
    ends[#ends + 1] = node.final and { node = node, cost = 0 } or nil
  end
  self.from_start = distances(self.weight, { { node = graph.start, cost = 0 } }, "outgoing", "target")
  self.to_end = self:towards(ends)
  return self
end
