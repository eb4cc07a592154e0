-- What can fire in a configuration, which is a set of active vertices. A firing is the transitions that fire together,
-- with the guards and product conditions that this takes.
--
-- An event fires one transition in each region that has one for it, and an inner transition comes before those of the
-- states around it. Guards are not evaluated: each way that they may turn out is a firing of its own.
local Chart = require("transforms.diagrams.statemachine.chart")
local formula = require("transforms.models.conditions.formulas")
local guards = require("transforms.models.conditions.guards")
local logic = require("transforms.models.conditions.guard_logic")
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

local MAXIMUM_FIRINGS = 10000

---@class statemachine.Firing
---@field event string? absent for a completion
---@field edges statemachine.Edge[] none if the event has no effect
---@field guards string[]
---@field conditions string[]
---@field deferred boolean? a state holds the event back

local enabled = {}

local NOTHING = { edges = {}, guards = {}, conditions = {} }
local UNMOVED = { NOTHING }
local NONE = {}

local function concatenated(left, right)
  return table.move(right, 1, #right, #left + 1, table.move(left, 1, #left, 1, {}))
end

-- What must hold for none of some transitions to be enabled; nil if one always is.
local function none_of(edges)
  local firing = { edges = {}, guards = {}, conditions = {} }
  for _, edge in ipairs(edges) do
    if edge.guard and not guards.is_else(edge.guard) then
      table.insert(firing.guards, edge.guard)
    elseif edge.condition then
      table.insert(firing.conditions, formula.negate(edge.condition))
    else
      return nil
    end
  end
  firing.guards = { firing.guards[1] and wording.none_of(firing.guards) }
  return firing
end

---The firing of one transition among those that compete with it.
---@param edge statemachine.Edge
---@param competing statemachine.Edge[] the transition itself included
---@return statemachine.Firing
function enabled.firing(edge, competing)
  local firing = guards.is_else(edge.guard) and none_of(weft.list(competing):excluding(edge))
  firing = firing or { guards = { edge.guard }, conditions = {} }
  firing.edges, firing.conditions[#firing.conditions + 1] = { edge }, edge.condition
  return firing
end

---Whether the guards can all hold at once.
---@param texts string[]
---@return boolean
function enabled.possible(texts)
  local conditions = {}
  for _, text in ipairs(texts) do
    conditions[#conditions + 1] = guards.parse(text)
  end
  return logic.possible(conditions)
end

-- Both firings at once, unless their guards exclude each other.
local function combined(left, right)
  if left == NOTHING or right == NOTHING then
    return left == NOTHING and right or left
  end
  local all_guards = concatenated(left.guards, right.guards)
  if not enabled.possible(all_guards) then
    return nil
  end
  return {
    edges = concatenated(left.edges, right.edges),
    guards = all_guards,
    conditions = concatenated(left.conditions, right.conditions),
    deferred = left.deferred or right.deferred,
  }
end

-- Two transitions conflict if one exits the other's source; UML leaves open which of them fires.
local function conflict(left, right)
  for _, one in ipairs(left.edges) do
    for _, other in ipairs(one.kind ~= "internal" and one.leaves and right.edges or {}) do
      if Chart.within(other.source, one.leaves) then
        return true
      end
    end
  end
  return false
end

local function in_parallel(lefts, rights, state)
  local firings, alone = {}, {}
  for _, left in ipairs(lefts) do
    for _, right in ipairs(rights) do
      if conflict(left, right) or conflict(right, left) then
        for _, firing in ipairs({ left, right }) do
          firings[#firings + 1], alone[firing] = not alone[firing] and firing or nil, true
        end
      else
        firings[#firings + 1] = combined(left, right)
      end
    end
    if #firings > MAXIMUM_FIRINGS then
      local format = "the guards in its regions can turn out in more than %d ways"
      weft.raise("limit/diagram", state.object, format, MAXIMUM_FIRINGS)
    end
  end
  return firings
end

local function own_firings(edges, defers)
  local firings, unfired = {}, none_of(edges)
  for index, edge in ipairs(edges) do
    firings[index] = enabled.firing(edge, edges)
  end
  if unfired and enabled.possible(unfired.guards) then
    unfired.deferred = defers
    firings[#firings + 1] = unfired
  end
  return firings
end

local function firings_in(state, event, current)
  local inner = UNMOVED
  for _, child in ipairs(current.children[state] or NONE) do
    local beside = firings_in(child, event, current)
    if inner == UNMOVED then
      inner = beside
    elseif beside ~= UNMOVED then
      inner = in_parallel(inner, beside, state)
    end
  end
  local edges = current.edges[event][state]
  local defers = state.defers[event] ~= nil
  if not edges and not defers then
    return inner
  end
  local firings, own = {}, own_firings(edges or {}, defers)
  for _, firing in ipairs(inner) do
    for _, outer in ipairs((#firing.edges > 0 or firing.deferred) and UNMOVED or own) do
      firings[#firings + 1] = combined(firing, outer)
    end
  end
  return firings
end

-- A region that is drawn without a final state does not hold up the state around it.
local function is_complete(state, current)
  for _, child in ipairs(current.children[state] or {}) do
    if child.region.kinds.final and child.kind ~= "final" then
      return false
    end
  end
  return true
end

-- A join fires when all its sources are active. The first of them speaks for it.
local function join_firings(join, current)
  local firing = { edges = join.incoming, guards = {}, conditions = {} }
  for _, edge in ipairs(join.incoming) do
    if not current.active[edge.source] or not is_complete(edge.source, current) then
      return {}
    end
    firing.guards[#firing.guards + 1], firing.conditions[#firing.conditions + 1] = edge.guard, edge.condition
  end
  return { firing }
end

local function completions(state, current)
  local edges = state.untriggered
  if not edges[1] then
    return NONE
  end
  return weft.list(edges):collect(function(edge)
    if edge.target.kind == "join" then
      return edge.target.incoming[1] == edge and join_firings(edge.target, current) or nil
    end
    return is_complete(state, current) and { enabled.firing(edge, edges) } or nil
  end)
end

---@param top statemachine.Vertex
---@param active statemachine.Vertex[]
---@return statemachine.Firing[]
function enabled.firings(top, active)
  local current, events, firings = { active = {}, children = {}, edges = {} }, {}, {}
  for _, vertex in ipairs(active) do
    current.active[vertex] = true
    current.children[vertex.parent] = current.children[vertex.parent] or {}
    table.insert(current.children[vertex.parent], vertex)
    for _, edge in ipairs(vertex.outgoing) do
      for _, event in ipairs(edge.triggers) do
        events[#events + 1] = not current.edges[event] and event or nil
        current.edges[event] = current.edges[event] or {}
        current.edges[event][vertex] = current.edges[event][vertex] or {}
        table.insert(current.edges[event][vertex], edge)
      end
    end
  end
  for _, event in ipairs(events) do
    for _, firing in ipairs(firings_in(top, event, current)) do
      if #firing.edges > 0 then
        firing.event, firings[#firings + 1] = event, firing
      end
    end
  end
  for _, vertex in ipairs(active) do
    local found = completions(vertex, current)
    table.move(found, 1, #found, #firings + 1, firings)
  end
  return firings
end

return enabled
