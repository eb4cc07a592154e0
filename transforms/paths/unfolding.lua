-- The graph unfolded by its rules and a criterion: a state is a node, the rules' memory and the criterion's context.
-- The legal tests are exactly the walks from a start to an end of at most `most` arcs. Once trimmed, every arc that
-- `out` lists lies on such a walk. States and arcs are numbers; a "walk" lists arcs, and a "path" the graph's edges.

---@class paths.Unfolding
---@field node paths.Node[] by state
---@field out integer[][]
---@field into integer[][]
---@field starts integer[]
---@field ends table<integer, boolean>
---@field depth integer[] the fewest steps from a start
---@field entry table<integer, integer> the last arc of those steps
---@field remaining table<integer, integer> the fewest steps to an end
---@field exit table<integer, integer> the first arc of those steps
---@field from integer[] by arc
---@field to integer[]
---@field edge paths.Edge[]
---@field met integer[][] goals
---@field arcs integer[] those that are left
---@field carrier table<integer, integer> for each goal that can be met, its arc on a shortest test
---@field shortest table<integer, number> for each goal that is reached, the steps of that test, whatever `most` is
---@field refusals table<integer, string|false> by index, why an edge was never taken; false if it was
---@field most number
---@field complete boolean false if exploring stopped at its limit
local Unfolding = {}
Unfolding.__index = Unfolding

local FEWEST_GROWTHS, STATES_PER_GROWTH = 100, 1000

local function explore(self, rules, criterion, limit, most_growths)
  local numbers, memories, contexts = {}, {}, {}
  local node_of, out, into, depth, from, to = self.node, self.out, self.into, self.depth, self.from, self.to
  local node_count, growths = #rules.graph.nodes, rules.scripts and rules.scripts.growths
  local function state_of(node, memory, context, arc)
    local key = context * node_count + node.index
    if rules.remembers then
      key = ("%d %d %d %d %p"):format(key, memory.visited, memory.valuation, memory.steps, memory.at)
    end
    local state = numbers[key]
    if not state and #node_of < limit and not (growths and growths[memory.valuation] > most_growths) then
      state = #node_of + 1
      numbers[key], node_of[state], memories[state], contexts[state] = state, node, memory, context
      out[state], into[state], self.ends[state] = {}, {}, rules:may_end(memory, node)
      depth[state], self.entry[state] = arc and depth[from[arc]] + 1 or 0, arc
    end
    return state
  end
  for _, node in ipairs(rules.graph.starts) do
    local memory = rules:start(node)
    self.starts[#self.starts + 1] = memory and state_of(node, memory, 1)
  end
  for state, node in ipairs(node_of) do
    -- One step past the maximum tells that a goal is too far; more would only cost.
    for _, edge in ipairs((depth[state] <= self.most or not rules.remembers) and node.out or {}) do
      local memory, cause = rules:step(memories[state], edge)
      self.refusals[edge.index] = not memory and self.refusals[edge.index] ~= false and cause
      if memory then
        local arc, context, met = #to + 1, criterion.read(contexts[state], edge)
        from[arc] = state
        local target = state_of(edge.target, memory, context, arc)
        if target then
          to[arc], self.edge[arc], self.met[arc] = target, edge, met
          into[target][#into[target] + 1] = arc
        else
          self.complete = false
        end
      end
    end
  end
end

local function trim(self)
  local queue, remaining, from, to = {}, self.remaining, self.from, self.to
  for state = 1, #self.node do
    if self.ends[state] then
      queue[#queue + 1], remaining[state] = state, 0
    end
  end
  for _, state in ipairs(queue) do
    for _, arc in ipairs(self.into[state]) do
      if not remaining[from[arc]] then
        queue[#queue + 1], remaining[from[arc]], self.exit[from[arc]] = from[arc], remaining[state] + 1, arc
      end
    end
  end
  for arc = 1, #to do
    local length = self.depth[from[arc]] + 1 + (remaining[to[arc]] or math.huge)
    local is_live = remaining[to[arc]] and length <= self.most
    if is_live then
      self.arcs[#self.arcs + 1] = arc
      table.insert(self.out[from[arc]], arc)
    end
    for _, goal in ipairs(self.met[arc]) do
      if not self.shortest[goal] or length < self.shortest[goal] then
        self.shortest[goal], self.carrier[goal] = length, is_live and arc or nil
      end
    end
  end
end

---Extends a walk to the nearest end.
---@param walk integer[] not empty
---@return integer[] walk
function Unfolding:finish(walk)
  while self.exit[self.to[walk[#walk]]] do
    walk[#walk + 1] = self.exit[self.to[walk[#walk]]]
  end
  return walk
end

---The shortest walk from a start that ends with the arc.
---@param arc integer
---@return integer[]
function Unfolding:approach(arc)
  local walk = {}
  for position = self.depth[self.from[arc]] + 1, 1, -1 do
    walk[position], arc = arc, self.entry[self.from[arc]]
  end
  return walk
end

---@param walk integer[]
---@return paths.Edge[]
function Unfolding:path(walk)
  local path = {}
  for position, arc in ipairs(walk) do
    path[position] = self.edge[arc]
  end
  return path
end

---The walk that takes these edges, if it is a legal test.
---@param path paths.Edge[]
---@return integer[]?
function Unfolding:walk(path)
  local walk, state = {}, nil
  for _, start in ipairs(self.starts) do
    state = self.node[start] == path[1].source and start or state
  end
  for position, edge in ipairs(path) do
    for _, arc in ipairs(self.out[state] or {}) do
      walk[position] = self.edge[arc] == edge and arc or walk[position]
    end
    state = self.to[walk[position]]
  end
  return self.ends[state] and #walk <= self.most and walk or nil
end

---Numbers the strongly connected components, by Kosaraju's two passes.
---@return integer[] by state
function Unfolding:components()
  local order, tried, component = {}, {}, {}
  for root = 1, #self.node do
    local stack = { not tried[root] and root or nil }
    while stack[1] do
      local state = assert(stack[#stack])
      local position = (tried[state] or 0) + 1
      local arc = self.into[state][position]
      tried[state] = position
      if not arc then
        order[#order + 1] = table.remove(stack)
      elseif not tried[self.from[arc]] then
        stack[#stack + 1] = self.from[arc]
      end
    end
  end
  for position = #order, 1, -1 do
    local queue = { not component[order[position]] and order[position] or nil }
    component[order[position]] = component[order[position]] or position
    for _, state in ipairs(queue) do
      for _, arc in ipairs(self.out[state]) do
        if not component[self.to[arc]] then
          component[self.to[arc]], queue[#queue + 1] = position, self.to[arc]
        end
      end
    end
  end
  return component
end

---@param rules paths.Rules
---@param criterion paths.Criterion
---@param extra_states integer how many states there may be beyond those that the graph and criterion need anyway
---@return paths.Unfolding
return function(rules, criterion, extra_states)
  ---@type table
  local self = setmetatable({ most = rules.most, complete = true }, Unfolding)
  local fields = "node out into starts ends depth entry remaining exit from to edge met arcs carrier shortest refusals"
  for field in fields:gmatch("%a+") do
    self[field] = {}
  end
  -- A list that gains an item with each step costs the square of their number, long before the states run out.
  local most_growths = #rules.graph.nodes + #rules.graph.edges + FEWEST_GROWTHS + extra_states // STATES_PER_GROWTH
  explore(self, rules, criterion, #rules.graph.nodes + criterion.size + extra_states, most_growths)
  trim(self)
  return self
end
