-- Walks over any directed graph that is given by a function from a node to its successors. None of them recurses.
local weft = require("weft")

local graph = {}

---The nodes that `start` reaches, in reverse postorder: an edge leads to a later node unless it closes a cycle,
---and what follows a node's first successor comes before what follows its second.
---@generic Node
---@param start Node
---@param successors fun(node: Node): Node[]
---@return Node[] order
---@return table<Node, integer> index
function graph.order(start, successors)
  local finished, index = {}, { [start] = 0 }
  local nodes, lists = { start }, { successors(start) }
  local remaining, depth = { #lists[1] }, 1
  while depth > 0 do
    local position = remaining[depth]
    if position == 0 then
      finished[#finished + 1], depth = nodes[depth], depth - 1
    else
      remaining[depth] = position - 1
      local node = lists[depth][position]
      if not index[node] then
        index[node], depth = 0, depth + 1
        nodes[depth], lists[depth] = node, successors(node)
        remaining[depth] = #lists[depth]
      end
    end
  end
  local order = {}
  for position = 1, #finished do
    local node = finished[#finished + 1 - position]
    order[position], index[node] = node, position
  end
  return order, index
end

---The set of nodes that the seeds reach, themselves included.
---@generic Node
---@param seeds Node[]
---@param successors fun(node: Node): Node[]?
---@return table<Node, boolean>
function graph.reach(seeds, successors)
  local reached, pending = {}, table.move(seeds, 1, #seeds, 1, {})
  while #pending > 0 do
    local node = table.remove(pending)
    if not reached[node] then
      reached[node] = true
      local nodes = successors(node) or {}
      table.move(nodes, 1, #nodes, #pending + 1, pending)
    end
  end
  return reached
end

---@generic Node
---@param nodes Node[]
---@param successors fun(node: Node): Node[]
---@return table<Node, Node[]> predecessors
function graph.predecessors(nodes, successors)
  local predecessors = {}
  for _, node in ipairs(nodes) do
    for _, successor in ipairs(successors(node)) do
      predecessors[successor] = predecessors[successor] or {}
      table.insert(predecessors[successor], node)
    end
  end
  return predecessors
end

---The set of nodes from which one of the goals can be reached, themselves included.
---@generic Node
---@param goals Node[]
---@param nodes Node[]
---@param successors fun(node: Node): Node[]
---@return table<Node, boolean>
function graph.leading_to(goals, nodes, successors)
  local predecessors = graph.predecessors(nodes, successors)
  return graph.reach(goals, function(node)
    return predecessors[node]
  end)
end

---The strongly connected components, each after all that it leads to (Tarjan).
---@generic Node
---@param nodes Node[]
---@param successors fun(node: Node): Node[]
---@return Node[][]
function graph.components(nodes, successors)
  local order, low, finished, open, components, count = {}, {}, {}, {}, {}, 0
  local path, lists, taken = {}, {}, {}
  local function enter(node)
    count = count + 1
    order[node], low[node], open[#open + 1] = count, count, node
    path[#path + 1], lists[node], taken[node] = node, successors(node), 0
  end
  local function leave(node)
    path[#path], lists[node] = nil, nil
    if low[node] == order[node] then
      local component = {}
      repeat
        local member = table.remove(open)
        finished[member], component[#component + 1] = true, member
      until member == node
      components[#components + 1] = component
    end
  end
  for _, root in ipairs(nodes) do
    if not order[root] then
      enter(root)
    end
    while path[1] do
      local node = path[#path]
      local successor = lists[node][taken[node] + 1]
      if not successor then
        leave(node)
      elseif not order[successor] then
        enter(successor)
      else
        taken[node] = taken[node] + 1
        low[node] = finished[successor] and low[node] or math.min(low[node], low[successor])
      end
    end
  end
  return components
end

---@class graph.Dominance
---@field order any[] as graph.order gives it
---@field parent table<any, any> the last node that every way to a node passes; none for the start
---@field dominates fun(above: any, below: any): boolean whether every way to `below` passes `above`

---Dominators, by the iteration of Cooper, Harvey and Kennedy.
---@param start any
---@param successors fun(node: any): any[]
---@return graph.Dominance
function graph.dominance(start, successors)
  local order, index = graph.order(start, successors)
  local predecessors, parent = graph.predecessors(order, successors), { [start] = start }
  local function common(left, right)
    while left ~= right do
      if index[left] > index[right] then
        left = parent[left]
      else
        right = parent[right]
      end
    end
    return left
  end
  repeat
    local changed = false
    for position = 2, #order do
      local node, above = order[position], nil
      for _, predecessor in ipairs(predecessors[node]) do
        if parent[predecessor] then
          above = above and common(above, predecessor) or predecessor
        end
      end
      changed, parent[node] = changed or parent[node] ~= above, above
    end
  until not changed
  parent[start] = nil

  -- Each subtree of the dominator tree is numbered as one interval.
  local size, first, free = {}, { [start] = 1 }, { [start] = 2 }
  for position = #order, 1, -1 do
    local node = order[position]
    size[node] = (size[node] or 0) + 1
    if parent[node] then
      size[parent[node]] = (size[parent[node]] or 0) + size[node]
    end
  end
  for position = 2, #order do
    local node = order[position]
    first[node] = free[parent[node]]
    free[node], free[parent[node]] = first[node] + 1, first[node] + size[node]
  end
  local function dominates(above, below)
    return first[above] <= first[below] and first[below] < first[above] + size[above]
  end
  return { order = order, parent = parent, dominates = dominates }
end

-- The shortest path from `start` that ends in a stopping arc; failing that, in a node with no arcs.
local function way_out(start, arcs, stops)
  local queue, arrival, previous, dead_end = { start }, { [start] = false }, {}, nil
  local function path_to(node, last)
    local backwards = weft.list({ last })
    while arrival[node] do
      backwards[#backwards + 1], node = arrival[node], previous[node]
    end
    return backwards:reverse()
  end
  for _, node in ipairs(queue) do
    dead_end = dead_end or #arcs(node) == 0 and node
    for _, arc in ipairs(arcs(node)) do
      if stops(arc) then
        return path_to(node, arc)
      elseif arrival[arc.target] == nil then
        queue[#queue + 1], arrival[arc.target], previous[arc.target] = arc.target, arc, node
      end
    end
  end
  return dead_end and path_to(dead_end) or {}
end

---Paths from `start` that between them take every arc up to the stopping ones: one for each branch, not one for each
---combination of branches. A path ends with a stopping arc where it can. An arc is anything with a `target`.
---@param start any
---@param arcs fun(node: any): table[]
---@param stops fun(arc: table): boolean
---@return table[][]
function graph.cover(start, arcs, stops)
  local paths, seen, ways_out = {}, { [start] = true }, {}
  local path, lists, taken, depth = {}, { arcs(start) }, { 0 }, 1
  while depth > 0 do
    taken[depth] = taken[depth] + 1
    local arc = lists[depth][taken[depth]]
    path[depth] = arc
    if not arc then
      if taken[depth] == 1 then
        paths[#paths + 1] = table.move(path, 1, depth - 1, 1, {})
      end
      depth = depth - 1
    elseif stops(arc) then
      paths[#paths + 1] = table.move(path, 1, depth, 1, {})
    elseif seen[arc.target] then
      local rest = ways_out[arc.target] or way_out(arc.target, arcs, stops)
      ways_out[arc.target] = rest
      paths[#paths + 1] = table.move(rest, 1, #rest, depth + 1, table.move(path, 1, depth, 1, {}))
    else
      seen[arc.target], depth = true, depth + 1
      lists[depth], taken[depth] = arcs(arc.target), 0
    end
  end
  return paths
end

return graph
