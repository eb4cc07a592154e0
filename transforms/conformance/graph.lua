-- Code references lifted to a graph of elements or packages. An arc remembers the references that make it.
local tangles = require("transforms.conformance.tangles")
local weft = require("weft")

---@class conformance.Reference
---@field unit conformance.Unit
---@field target string
---@field from? weft.Object
---@field to? weft.Object
---@field reason? string
---@field cause? string the `forbid` that it breaks
---@field former_key? string its key in a baseline of format 1, if that was another

---@class conformance.Graph
---@field nodes any[] in the order of first mention
---@field successors table<any, any[]>
---@field private arcs table<any, table<any, conformance.Reference[]>>
local Graph = {}
Graph.__index = Graph

---@param nodes? any[]
---@return conformance.Graph
function Graph.new(nodes)
  local self = setmetatable({ nodes = {}, successors = {}, arcs = {} }, Graph)
  for _, node in ipairs(nodes or {}) do
    self:add_node(node)
  end
  return self
end

function Graph:add_node(node)
  if not self.arcs[node] then
    self.nodes[#self.nodes + 1], self.successors[node], self.arcs[node] = node, {}, {}
  end
end

---@param reference? conformance.Reference
function Graph:add(from, to, reference)
  self:add_node(from)
  self:add_node(to)
  local arc = self.arcs[from][to]
  if not arc then
    arc = {}
    self.arcs[from][to] = arc
    table.insert(self.successors[from], to)
  end
  arc[#arc + 1] = reference
end

---@return conformance.Reference[]?
function Graph:arc(from, to)
  return self.arcs[from] and self.arcs[from][to]
end

---Whether there is an arc that comes of more than one class lying in another.
---@param code conformance.Code
function Graph:is_used(code, from, to)
  for _, reference in ipairs(self:arc(from, to) or {}) do
    local unit, target = reference.unit, reference.target
    if not (unit.name .. target):find("$", 1, true) then
      return true
    end
    for _, use in ipairs(code:uses(unit, { [target] = true })) do
      if use.kind ~= "nesting" then
        return true
      end
    end
  end
  return false
end

---@private
function Graph:follow()
  return function(node)
    return self.successors[node]
  end
end

function Graph:tangles()
  return tangles.find(self.nodes, self:follow())
end

---The shortest cycle that starts with an arc of a tangle.
function Graph:cycle_from(from, to)
  return tangles.cycle_from(from, to, self.nodes, self:follow())
end

function Graph:components()
  return require("transforms.lib.graph").components(self.nodes, self:follow())
end

---The graph between groups of units, such as their packages.
---@param code conformance.Code
---@param units conformance.Unit[]
---@param group_of fun(name: string): string|false|nil every unit has a group; a target that has none does not count
---@param keeps_all? boolean an arc has all its references, not only the first
---@return conformance.Graph
function Graph.of_groups(code, units, group_of, keeps_all)
  local graph = Graph.new(weft.list(units):collect("name"):collect(group_of):asSet():sortBy())
  for _, unit in ipairs(units) do
    local from = group_of(unit.name)
    for _, target in ipairs(code:targets(unit)) do
      local to = group_of(target)
      local is_between = to and to ~= from
      if is_between and (keeps_all or not graph:arc(from, to)) then
        graph:add(from, to, { unit = unit, target = target })
      end
    end
  end
  return graph
end

return Graph
