-- Tangles: the strongly connected components of a graph that have a cycle, each with its shortest one.
local graph = require("transforms.lib.graph")
local tables = require("weft.tables")

local tangles = {}

---@class conformance.Tangle
---@field members any[] in the order of the nodes
---@field cycle any[] each is followed by the next, and the last by the first

---Breadth first from `start` among `open` nodes, giving up at `bound` steps.
local function cycle_through(start, open, successors, bound)
  local previous, steps, queue = {}, { [start] = 1 }, { start }
  for _, node in ipairs(queue) do
    if steps[node] >= bound then
      return nil
    end
    for _, successor in ipairs(successors(node)) do
      if successor == start then
        local cycle, member = {}, node
        for place = steps[node], 1, -1 do
          cycle[place], member = member, previous[member]
        end
        return cycle
      elseif open[successor] and not steps[successor] then
        previous[successor], steps[successor], queue[#queue + 1] = node, steps[node] + 1, successor
      end
    end
  end
end

---A node that has been tried is closed, and so is any that no open node leads to: a long ring costs one search.
local function shortest_cycle(members, successors)
  local open, ways_in, shortest = {}, {}, nil
  for _, member in ipairs(members) do
    open[member] = true
    for _, successor in ipairs(successors(member)) do
      ways_in[successor] = (ways_in[successor] or 0) + 1
    end
  end
  for _, start in ipairs(members) do
    local closing = {}
    if open[start] then
      shortest = cycle_through(start, open, successors, shortest and #shortest or math.huge) or shortest
      open[start], closing[1] = nil, start
    end
    for _, node in ipairs(closing) do
      for _, successor in ipairs(successors(node)) do
        ways_in[successor] = ways_in[successor] - 1
        if ways_in[successor] == 0 and open[successor] then
          open[successor], closing[#closing + 1] = nil, successor
        end
      end
    end
  end
  return shortest
end

---@param nodes any[]
---@param successors fun(node: any): any[] must give only nodes
---@return conformance.Tangle[]
function tangles.find(nodes, successors)
  local place, found = tables.positions(nodes), {}
  for _, members in ipairs(graph.components(nodes, successors)) do
    table.sort(members, function(a, b)
      return place[a] < place[b]
    end)
    local cycle = shortest_cycle(members, successors)
    found[#found + 1] = cycle and { members = members, cycle = cycle } or nil
  end
  table.sort(found, function(a, b)
    return place[a.members[1]] < place[b.members[1]]
  end)
  return found
end

---The shortest cycle that starts with the arc from one node to another.
---@param nodes any[]
---@param successors fun(node: any): any[]
---@return any[]?
function tangles.cycle_from(from, to, nodes, successors)
  return cycle_through(from, tables.set(nodes), function(node)
    return node == from and { to } or successors(node)
  end, math.huge)
end

---`a -> b -> a`
---@param cycle any[]
---@param name? fun(node: any): string
function tangles.spell(cycle, name)
  local names = {}
  for index = 1, #cycle + 1 do
    names[index] = (name or tostring)(cycle[index] or cycle[1])
  end
  return table.concat(names, " -> ")
end

return tangles
