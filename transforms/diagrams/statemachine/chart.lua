-- A state machine read for running it: a tree of vertices and regions, with each submachine copied in where it is used,
-- and for each transition (an edge) what it leaves and enters.
--
-- Vertices are numbered so that a parent comes before its children, and each holds its path from the top. So a set of
-- active vertices, sorted by number, reads from the outside in, and whether one lies inside another takes one look.
local annotations = require("transforms.models.behaviour.annotations")
local formula = require("transforms.models.conditions.formulas")
local guards = require("transforms.models.conditions.guards")
local omissions = require("transforms.models.behaviour.omissions")
local strings = require("weft.strings")
local weft = require("weft")

local MAXIMUM_NESTING = 200
local MAXIMUM_VERTICES = 100000
local MAXIMUM_MOVES = 50000

---@class statemachine.Vertex
---@field object weft.Object
---@field kind string "state", "final", a kind of pseudostate, or "waiting" for a flow that has arrived at a join
---@field name string with those of the states around it
---@field short_name string?
---@field number integer parents come before their children, and regions in drawn order
---@field path statemachine.Vertex[] from the outermost state down to the vertex itself
---@field parent statemachine.Vertex?
---@field region statemachine.Region? absent for an entry or exit point
---@field regions statemachine.Region[]
---@field outgoing statemachine.Edge[]
---@field untriggered statemachine.Edge[] among the outgoing
---@field incoming statemachine.Edge[]
---@field condition string?
---@field on_entry string[] its entry and do actions, its invariant, and the result that a note expects
---@field on_exit string?
---@field recurs boolean? it runs a machine that is already running, and so is a simple state
---@field defers table<string, any> by event

---@class statemachine.Region
---@field owner statemachine.Vertex
---@field vertices statemachine.Vertex[]
---@field number integer
---@field starts statemachine.Edge[]?
---@field kinds table<string, true> of its vertices

---@class statemachine.Edge
---@field object weft.Object?
---@field source statemachine.Vertex
---@field target statemachine.Vertex
---@field kind string
---@field triggers string[]
---@field guard string?
---@field effect string?
---@field expected string?
---@field condition string?
---@field leaves statemachine.Vertex? the outermost vertex that it exits
---@field clears statemachine.Region? a region beside the source's in which it displaces what is active
---@field enters statemachine.Vertex[] from the outside in

---@class statemachine.Chart
---@field top statemachine.Vertex stands for the machine
---@field vertices statemachine.Vertex[]
---@field edges statemachine.Edge[]
---@field private condition fun(element: weft.Object): string?
---@field private moves integer
---@field private running table<weft.Object, true> the machines being copied in
local Chart = {}
Chart.__index = Chart

local KINDS = { State = "state", FinalState = "final" }

---@private
function Chart:add_vertex(object, kind, parent, region)
  local vertex = { object = object, kind = kind, parent = parent, region = region }
  vertex.name = strings.squeeze(object.name) or kind == "state" and "an unnamed state" or kind
  vertex.short_name = kind ~= "final" and vertex.name or nil
  vertex.regions, vertex.outgoing, vertex.incoming = {}, {}, {}
  vertex.untriggered, vertex.on_entry, vertex.defers = {}, {}, {}
  vertex.path = table.move(parent.path, 1, #parent.path, 1, {})
  table.insert(vertex.path, vertex)
  table.insert(self.vertices, vertex)
  if #vertex.path > MAXIMUM_NESTING + 1 then
    weft.raise("limit/depth", object, "states are nested more than %d deep", MAXIMUM_NESTING)
  elseif #self.vertices > MAXIMUM_VERTICES then
    weft.raise("limit/diagram", self.top.object, "with its submachines, it has more than %d vertices", MAXIMUM_VERTICES)
  end
  if region then
    table.insert(region.vertices, vertex)
    region.kinds[kind] = true
  end
  return vertex
end

---@private
function Chart:add_edge(edge)
  edge.kind, edge.triggers = edge.kind or "external", edge.triggers or {}
  table.insert(edge.source.outgoing, edge)
  table.insert(edge.target.incoming, edge)
  if #edge.triggers == 0 then
    table.insert(edge.source.untriggered, edge)
  end
  table.insert(self.edges, edge)
end

---Adds the connection points and regions of a state or machine. A submachine's points are those of its state.
---@private
function Chart:add_contents(owner, holder, vertex_of, points)
  for _, point in ipairs(holder.connectionPoints) do
    local name = point.name or point
    points[name] = points[name] or self:add_vertex(point, point.kind, owner)
    vertex_of[point] = points[name]
  end
  for _, drawn in ipairs(holder.regions) do
    local region = { owner = owner, vertices = {}, kinds = {} }
    table.insert(owner.regions, region)
    for _, object in ipairs(drawn.vertices) do
      local vertex = self:add_vertex(object, KINDS[weft.class_name(object)] or object.kind, owner, region)
      vertex_of[object] = vertex
      if vertex.kind == "state" then
        vertex.condition = self.condition(object)
        self:add_state(vertex, vertex_of)
      end
    end
  end
end

---@private
function Chart:add_state(vertex, vertex_of)
  local state, points, submachine = vertex.object, {}, vertex.object.submachine
  local expected = annotations.is_typed(state) and annotations.expected(state)
  vertex.on_entry = weft.list({ state.entry }):add(state.doActivity):add(state.invariant):add(expected or nil)
  vertex.on_entry = vertex.on_entry:collect(strings.squeeze)
  vertex.on_exit, vertex.defers = strings.squeeze(state.exit), state.deferred:indexBy(strings.squeeze)
  self:add_contents(vertex, vertex.object, vertex_of, points)
  if submachine and self.running[submachine] then
    vertex.recurs = true
  elseif submachine then
    self:add_machine(vertex, submachine, points)
  end
end

---@private
function Chart:add_machine(owner, machine, points)
  local vertex_of = {}
  self.running[machine] = true
  self:add_contents(owner, machine, vertex_of, points)
  self.running[machine] = nil
  for _, object in ipairs(machine.transitions) do
    local source, target = vertex_of[object.source or false], vertex_of[object.target or false]
    if source and target then
      local conditions = { (self.condition(object)) }
      conditions[#conditions + 1] = target.condition ~= conditions[1] and target.condition or nil
      self:add_edge({
        object = object,
        source = source,
        target = target,
        kind = object.kind,
        triggers = object.triggers:collect(strings.squeeze),
        guard = strings.squeeze(object.guard),
        effect = strings.squeeze(object.effect),
        expected = annotations.expected(object),
        condition = formula.join("&", conditions),
      })
    else
      local lost = source and "target" or "source"
      omissions.add(object, ("a transition whose %s is not in the state machine"):format(lost))
    end
  end
end

---Whether a vertex is another, or lies inside it.
---@param vertex statemachine.Vertex
---@param outer statemachine.Vertex
---@return boolean
function Chart.within(vertex, outer)
  return #outer.path == 0 or vertex.path[#outer.path] == outer
end

---Counts a way in which a step has ended, or failed to, and stops where there are too many.
function Chart:count_move()
  self.moves = self.moves + 1
  if self.moves > MAXIMUM_MOVES + #self.edges then
    local format = "flattened, it has more than %d transitions beyond those drawn"
    weft.raise("limit/diagram", self.top.object, format, MAXIMUM_MOVES)
  end
end

-- UML fires a join's transitions together. One with a trigger of its own fires alone, and then waits for the others.
---@private
function Chart:add_waiting(join)
  local arrivals = join.incoming
  join.incoming = {}
  for _, edge in ipairs(arrivals) do
    if edge.source.kind == "state" and #edge.triggers == 0 then
      table.insert(join.incoming, edge)
    else
      local place = weft.list(edge.source.path):any(function(outer)
        return not Chart.within(join, outer)
          and not weft.list(arrivals):exists(function(other)
            return other ~= edge and Chart.within(other.source, outer)
          end)
      end) or edge.source
      local waiting = self:add_vertex(join.object, "waiting", place.parent, place.region)
      waiting.name, waiting.incoming[1], edge.target = edge.source.name .. " done", edge, waiting
      self:add_edge({ source = waiting, target = join })
    end
  end
end

-- The first depth at which the paths of two vertices differ.
local function parting(one, other)
  local depth = 1
  while one.path[depth] and one.path[depth] == other.path[depth] do
    depth = depth + 1
  end
  return depth
end

local function are_orthogonal(one, other)
  local depth = parting(one, other)
  return one.path[depth] and other.path[depth] and one.path[depth].region ~= other.path[depth].region
end

-- A bar is what its arrows make it, whatever it is called. One that could never have all its flows at once merges them.
---@private
function Chart:settle_bars()
  local joins, has_fork = {}, false
  for _, vertex in ipairs(self.vertices) do
    if vertex.kind == "fork" or vertex.kind == "join" then
      local is_join = #vertex.incoming > 1 and (vertex.kind == "join" or #vertex.outgoing == 1)
      vertex.kind, joins[#joins + 1] = "fork", is_join and vertex or nil
      has_fork = has_fork or not is_join and #vertex.outgoing > 1
    end
  end
  for _, join in ipairs(joins) do
    local concurrent = has_fork
      or weft.list(join.incoming):exists(function(edge)
        return are_orthogonal(edge.source, join.incoming[1].source)
      end)
    if concurrent then
      join.kind = "join"
      self:add_waiting(join)
    else
      local problem = "the sources of this join cannot be active together, so each passes it alone"
      weft.report("diagram/odd", join.object, problem)
    end
  end
end

-- The one way out that has no label, beside others that have guards, is taken when they are not.
local function imply_else(edges)
  local blank, drawn = weft.list(edges):reject("guard"), weft.list(edges):collect("guard")
  local others_decide = #blank == 1 and #edges > 1 and not drawn:exists(guards.is_else)
  if others_decide and #blank[1].triggers == 0 and not blank[1].condition then
    blank[1].guard = "else"
  end
end

local function add_route(edge)
  local from, to, depth = edge.source.path, edge.target.path, parting(edge.source, edge.target)
  local is_nested = not (from[depth] and to[depth])
  local stays_inside = edge.kind == "local" or not (edge.source.region and edge.target.region)
  if is_nested and (edge.source == edge.target or not stays_inside) then
    depth = depth - 1
  end
  edge.leaves, edge.enters = from[depth], table.move(to, depth, #to, 1, {})
  local left, entered = from[depth] and from[depth].region, to[depth] and to[depth].region
  edge.clears = entered ~= left and entered or nil
end

local function number_from(vertex, counter)
  counter = counter + 1
  vertex.number = counter
  for _, region in ipairs(vertex.regions) do
    counter = counter + 1
    region.number = counter
    for _, inner in ipairs(region.vertices) do
      counter = number_from(inner, counter)
    end
  end
  return counter
end

local function qualify_names(vertices)
  for _, vertex in ipairs(vertices) do
    if vertex.kind == "final" then
      vertex.name = #vertex.path == 1 and "the end" or "the end of " .. vertex.parent.name
    elseif vertex.kind == "state" and #vertex.path > 1 then
      vertex.name = vertex.parent.name .. "." .. vertex.name
    end
  end
end

---@param machine weft.Object
---@param condition fun(element: weft.Object): string? the products that have an element
---@return statemachine.Chart
function Chart.new(machine, condition)
  local top = { object = machine, kind = "machine", name = "the machine", path = {}, regions = {}, defers = {} }
  local self = setmetatable({ top = top, vertices = {}, edges = {}, running = {}, condition = condition }, Chart)
  self.moves = 0
  self:add_machine(top, machine, {})
  qualify_names(self.vertices)
  self:settle_bars()
  for _, vertex in ipairs(self.vertices) do
    if vertex.kind == "choice" or vertex.kind == "junction" then
      imply_else(vertex.outgoing)
    end
  end
  local counter = number_from(top, 0)
  for _, vertex in ipairs(self.vertices) do
    counter = vertex.number and counter or number_from(vertex, counter)
  end
  for _, edge in ipairs(self.edges) do
    add_route(edge)
  end
  return self
end

return Chart
