-- What makes a path legal, as a machine that reads it edge by edge. Its memory is what the rules need of the past:
-- which watched nodes were visited, the variables, and the length up to the minimum. The maximum is not its concern.
local graphs = require("transforms.models.graphs")
local open_scripts = require("transforms.paths.scripts")
local weft = require("weft")

---@class paths.Memory
---@field visited integer a bit for each watched node
---@field valuation integer
---@field steps integer
---@field at graphs.Node? where it matters which member of a shared state the test is in

---@class paths.Rules
---@field graph paths.Graph
---@field least integer steps in a test
---@field most number
---@field scripts paths.Scripts?
---@field remembers boolean whether any rule needs the past
---@field package bits table<graphs.Node|paths.Node, integer>
---@field package included integer
---@field package dependencies {rule: string, node: integer, other: integer}[]
local Rules = {}
Rules.__index = Rules

local MAXIMUM_WATCHED = 64

---@package
function Rules:visit(visited, bits)
  local after = visited | bits
  for _, dependency in ipairs(bits ~= 0 and self.dependencies or {}) do
    local node, other = dependency.node, dependency.other
    if dependency.rule == "notIf" and after & node ~= 0 and after & other ~= 0 then
      return nil
    elseif dependency.rule == "onlyAfter" and bits & node ~= 0 and visited & other == 0 then
      return nil
    end
  end
  return after
end

-- A test that leaves a shared state by another member than it came by runs that member's script too.
local function position(node, drawn)
  return node.members[2] and weft.list(node.members):exists("script") and drawn or nil
end

---@param node paths.Node
---@return paths.Memory? memory nil if no test may start there
function Rules:start(node)
  local visited = not node.exclude and self:visit(0, self.bits[node] or 0)
  local scripts, drawn = self.scripts, weft.list(node.members):any("start")
  local valuation = scripts and scripts:run(drawn or {}, "script", scripts.initial) or 0
  return visited and { visited = visited, valuation = valuation, steps = 0, at = position(node, drawn) } or nil
end

---@param memory paths.Memory
---@param edge paths.Edge
---@return paths.Memory? after nil if the edge may not be taken
---@return string? cause
---@return string? guard if that is the cause
function Rules:step(memory, edge)
  local drawn, scripts, valuation = edge.drawn, self.scripts, memory.valuation
  if edge.exclude then
    return nil, "it is excluded, or leads to an excluded node"
  elseif not self.remembers then
    return memory
  end
  local visited = self:visit(memory.visited, (self.bits[edge.target] or 0) | (self.bits[edge.arrival] or 0))
  if not visited then
    return nil, "a dependency forbids it"
  elseif scripts then
    if memory.at and memory.at ~= drawn.source then
      valuation = scripts:run(drawn.source, "script", valuation)
    end
    if not scripts:run(drawn, "guard", valuation) then
      return nil, ("the guard '%s' never holds"):format(drawn.guard), drawn.guard
    end
    valuation = scripts:run(edge.arrival, "script", scripts:run(drawn, "script", valuation))
  end
  local steps = self.least > 1 and math.min(memory.steps + 1, self.least) or 0
  local at = scripts and position(edge.target, edge.arrival)
  return { visited = visited, valuation = valuation, steps = steps, at = at }
end

---@param memory paths.Memory
---@param node paths.Node
---@return boolean
function Rules:may_end(memory, node)
  local visited = memory.visited
  for _, dependency in ipairs(self.dependencies) do
    if dependency.rule == "alsoIf" and visited & dependency.other ~= 0 and visited & dependency.node == 0 then
      return false
    end
  end
  local is_end = node.final or not self.graph.has_ends
  local is_long_enough = self.least == 1 or memory.steps == self.least
  return is_end and is_long_enough and visited & self.included == self.included
end

---Why the path is no legal test, if it is not.
---@param edges paths.Edge[]
---@return string?
function Rules:fault(edges)
  local node = edges[1] and edges[1].source
  local memory = node and node.start and self:start(node)
  if not memory then
    return "it does not begin at a start"
  end
  for number, edge in ipairs(edges) do
    if edge.source ~= node then
      return ("step %d does not follow the step before"):format(number)
    end
    local after, cause, guard = self:step(memory, edge)
    if guard then
      return ("step %d: the guard '%s' does not hold"):format(number, guard)
    elseif not after then
      return ("step %d: %s"):format(number, cause)
    end
    memory, node = after, edge.target
  end
  if #edges > self.most or #edges < self.least then
    return #edges > self.most and "it is too long" or "it is too short"
  elseif self:may_end(memory, node) then
    return nil
  elseif self.graph.has_ends and not node.final then
    return ("it stops at %s, which is no end"):format(node.name)
  end
  local has_included = memory.visited & self.included == self.included
  return has_included and "it misses a node that a dependency demands" or "it misses a node that every test must pass"
end

---The same graph under no rule that needs the past or the length.
---@return paths.Rules
function Rules:relaxed()
  local rules = { graph = self.graph, least = 1, most = math.huge, bits = {}, included = 0, dependencies = {} }
  return setmetatable(rules, Rules)
end

---@param graph paths.Graph
---@param least integer steps
---@param most number
---@return paths.Rules
return function(graph, least, most)
  local self = setmetatable({ graph = graph, least = least, most = most, bits = {}, dependencies = {} }, Rules)
  local watched = 0
  local function bit(drawn)
    if not self.bits[drawn] then
      if watched == MAXIMUM_WATCHED then
        local format = "at most %d nodes may be included or in dependencies"
        weft.raise("limit/graph", graphs.place(drawn), format, MAXIMUM_WATCHED)
      end
      self.bits[drawn], watched = 1 << watched, watched + 1
    end
    return self.bits[drawn]
  end
  self.included, self.scripts = 0, open_scripts(graph.parts)
  for _, part in ipairs(graph.parts) do
    for _, drawn in ipairs(part.nodes) do
      self.included = self.included | (drawn.include and bit(drawn) or 0)
    end
    for _, dependency in ipairs(part.dependencies) do
      local node, other = bit(dependency.node), bit(dependency.other)
      table.insert(self.dependencies, { rule = dependency.rule, node = node, other = other })
    end
  end
  for _, node in ipairs(watched > 0 and graph.nodes or {}) do
    for _, drawn in ipairs(node.members) do
      self.bits[node] = (self.bits[node] or 0) | (self.bits[drawn] or 0)
    end
  end
  self.remembers = watched > 0 or least > 1 or self.scripts ~= nil
  return self
end
