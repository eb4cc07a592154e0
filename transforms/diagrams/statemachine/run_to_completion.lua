-- One run-to-completion step: exits, effects and entries in UML's order, through pseudostates and default entries,
-- until only states are active. Where a pseudostate offers several ways on, the step is copied for each.
local default_entries = require("transforms.diagrams.statemachine.default_entries")
local enabled = require("transforms.diagrams.statemachine.enabled")

---@class statemachine.Configuration
---@field active statemachine.Vertex[] at every depth, in the order of their numbers
---@field history table<integer, statemachine.Vertex[]> by the number of a region that was left: what was active in it

---@class statemachine.Step: statemachine.Configuration
---@field edges statemachine.Edge[] those taken
---@field taken table<statemachine.Edge, true>
---@field results string[] the actions that ran, and the results that entered states state
---@field guards string[]
---@field labels string[] triggers drawn on transitions that leave pseudostates, where UML allows none
---@field conditions string[]
---@field settled integer how many of the guards were read before the last action ran
---@field is_impossible boolean? guards with no action between them contradict each other
---@field terminated boolean?
---@field private actions integer how many results there were when a guard was last read
---@field private pending statemachine.Vertex[] pseudostates that have been reached
---@field private queue statemachine.Edge[] transitions that the event has yet to fire
local Step = {}
Step.__index = Step

local RESTS = { state = true, final = true, waiting = true }
local LISTS = { "active", "edges", "results", "guards", "labels", "conditions", "pending", "queue" }

local function append(list, items)
  return table.move(items, 1, #items, #list + 1, list)
end

local function continued(earlier)
  local self = { history = {}, taken = {} }
  self.settled, self.actions, self.is_impossible = earlier.settled or 0, earlier.actions or 0, earlier.is_impossible
  for _, name in ipairs(LISTS) do
    self[name] = append({}, earlier[name] or {})
  end
  for _, edge in ipairs(self.edges) do
    self.taken[edge] = true
  end
  for region, vertices in next, earlier.history do
    self.history[region] = vertices
  end
  return setmetatable(self, Step)
end

---Where a vertex is among the active ones, or would be; and whether it is.
---@private
function Step:place_of(vertex)
  local active, low, high = self.active, 1, #self.active + 1
  while low < high do
    local middle = (low + high) // 2
    if active[middle].number < vertex.number then
      low = middle + 1
    else
      high = middle
    end
  end
  return low, active[low] == vertex
end

---@private
function Step:is_active(vertex)
  return (select(2, self:place_of(vertex)))
end

---@private
function Step:activate(vertex)
  local place, is_active = self:place_of(vertex)
  if not is_active then
    table.insert(self.active, place, vertex)
  end
  return not is_active
end

---@private
function Step:active_in(region, deep)
  local found, depth = {}, #region.owner.path + 1
  for _, vertex in ipairs(self.active) do
    local outer = deep and vertex.path[depth] or vertex
    found[#found + 1] = outer.region == region and vertex or nil
  end
  return found
end

---@private
function Step:clear(region)
  for _, vertex in ipairs(self:active_in(region)) do
    self:exit(vertex)
  end
end

---@private
function Step:exit(vertex)
  if not self:is_active(vertex) then
    return
  end
  for _, region in ipairs(vertex.regions) do
    if region.kinds.shallowHistory or region.kinds.deepHistory then
      local last = self:active_in(region, region.kinds.deepHistory)
      self.history[region.number] = last[1] and last[1].kind == "state" and last or nil
    end
    self:clear(region)
  end
  table.remove(self.active, (self:place_of(vertex)))
  self.results[#self.results + 1] = vertex.on_exit
end

---@private
function Step:enter(vertex)
  if vertex.kind == "terminate" then
    self.terminated = true
  elseif not RESTS[vertex.kind] then
    self.pending[#self.pending + 1] = self.pending[#self.pending] ~= vertex and vertex or nil
  elseif self:activate(vertex) then
    self.conditions[#self.conditions + 1] = vertex.condition
    append(self.results, vertex.on_entry)
  end
end

---@private
function Step:take(edge)
  self.edges[#self.edges + 1], self.taken[edge] = edge, true
  local moves = edge.kind ~= "internal"
  if moves and edge.leaves then
    self:exit(edge.leaves)
  end
  if moves and edge.clears then
    self:clear(edge.clears)
  end
  self.results[#self.results + 1] = edge.effect
  for _, vertex in ipairs(moves and edge.enters or {}) do
    self:enter(vertex)
  end
end

---@private
function Step:pass(edge, competing)
  local firing = enabled.firing(edge, competing)
  if #self.results > self.actions then
    self.settled, self.actions = #self.guards, #self.results
  end
  append(self.guards, firing.guards)
  if firing.guards[1] and not enabled.possible({ table.unpack(self.guards, self.settled + 1) }) then
    self.is_impossible = true
  end
  append(self.conditions, firing.conditions)
  self.labels[#self.labels + 1] = edge.triggers[1] and table.concat(edge.triggers, ", ")
  self:take(edge)
end

-- The steps that go on by one of `edges` each. None goes round a cycle of pseudostates twice.
---@private
function Step:choose(edges)
  local steps = {}
  for _, edge in ipairs(edges) do
    if not self.taken[edge] then
      steps[#steps + 1] = #edges == 1 and self or continued(self)
      steps[#steps]:pass(edge, edges)
    end
  end
  return steps
end

---@private
function Step:resume(history)
  local remembered = self.history[history.region.number]
  if not remembered then
    return #history.outgoing > 0 and self:choose(history.outgoing) or { self }
  end
  for _, vertex in ipairs(remembered) do
    if history.kind == "deepHistory" or vertex.region == history.region then
      self:enter(vertex)
    end
  end
  return { self }
end

---@private
function Step:leave_pseudostate(vertex)
  local enters_regions = vertex.kind == "entryPoint" and #vertex.parent.regions > 1
  if vertex.kind:find("History$") then
    return self:resume(vertex)
  elseif vertex.kind == "fork" or vertex.kind == "join" or enters_regions then
    for _, edge in ipairs(vertex.outgoing) do
      if self.taken[edge] then
        return {}
      end
      self:pass(edge, { edge })
    end
  elseif #vertex.outgoing > 0 then
    return self:choose(vertex.outgoing)
  end
  if #vertex.outgoing == 0 and vertex.region then
    self:activate(vertex)
  elseif #vertex.outgoing == 0 and vertex.kind == "exitPoint" and #vertex.path == 1 then
    self.terminated = true
  end
  return { self }
end

---@private
function Step:empty_region(top)
  local filled, states = {}, { top }
  for _, vertex in ipairs(self.active) do
    filled[vertex.region], states[#states + 1] = true, vertex.regions[1] and vertex
  end
  for _, state in ipairs(states) do
    for _, region in ipairs(state.regions) do
      if not filled[region] and #default_entries(region) > 0 then
        return region
      end
    end
  end
  return nil
end

-- Does the next thing. Gives the steps that result, or nil if this one is over.
---@private
function Step:advance(top)
  if self.terminated then
    self.active, self.history = {}, {}
    return nil
  elseif self.pending[1] then
    return self:leave_pseudostate(table.remove(self.pending, 1))
  end
  local joins = self.queue[1] and self.queue[1].target.kind == "join"
  local region = not joins and self:empty_region(top)
  if region then
    return self:choose(default_entries(region))
  elseif self.queue[1] then
    repeat
      local edge = table.remove(self.queue, 1)
      if joins or self:is_active(edge.source) then
        self:take(edge)
      end
    until not (joins and self.queue[1])
    return { self }
  end
  for _, vertex in ipairs(self.active) do
    for _, entered in ipairs(vertex.regions) do
      self.history[entered.number] = nil
    end
  end
  return nil
end

---Calls `visit` with each way in which a firing can end.
---@param chart statemachine.Chart
---@param from statemachine.Configuration
---@param firing statemachine.Firing
---@param visit fun(step: statemachine.Step)
return function(chart, from, firing, visit)
  local first = { active = from.active, history = from.history, queue = firing.edges }
  first.guards, first.conditions = firing.guards, firing.conditions
  local stack = { continued(first) }
  while stack[1] do
    local step = table.remove(stack)
    local successors = step:advance(chart.top)
    if not (successors and successors[1]) then
      chart:count_move()
    end
    if not successors then
      visit(step)
    end
    for index = #(successors or {}), 1, -1 do
      stack[#stack + 1] = successors[index]
    end
  end
end
