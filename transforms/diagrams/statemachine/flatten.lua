-- State diagram to Mealy machine. Each configuration that can be reached becomes a state, and each step from it a
-- transition: its input is the event with the guards on the way, its output the actions that run and the new state.
local Chart = require("transforms.diagrams.statemachine.chart")
local diagrams = require("transforms.models.behaviour.diagrams")
local enabled = require("transforms.diagrams.statemachine.enabled")
local formula = require("transforms.models.conditions.formulas")
local run_to_completion = require("transforms.diagrams.statemachine.run_to_completion")
local tables = require("weft.tables")
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

---@class statemachine.Flat what a Mealy machine does not say about the diagram that it was made from
---@field taken table<weft.Object, weft.Object[]> the drawn transitions behind each of its own
---@field drawn {object: weft.Object, text: string, reason: string?, condition: string?}[] with why one never fires
---@field left_out {object: weft.Object, text: string, reason: string}[]
---@field observable boolean every output names the state reached, and no two states have one name

local START = { edges = {}, guards = {}, conditions = {} }

local function key_of(configuration)
  local parts = {}
  for index, vertex in ipairs(configuration.active) do
    parts[index] = vertex.number
  end
  for region, vertices in pairs(configuration.history) do
    parts[#parts + 1] = "/" .. region
    for _, vertex in ipairs(vertices) do
      parts[#parts + 1] = vertex.number
    end
  end
  return table.concat(parts, " ")
end

-- The innermost active vertices, and whether the machine has ended.
local function leaves_of(configuration)
  local leaves, ended = weft.list(), true
  for _, vertex in ipairs(configuration.active) do
    leaves[leaves[#leaves] == vertex.parent and #leaves or #leaves + 1] = vertex
    ended = ended and vertex.kind == "final"
  end
  return leaves, ended
end

-- What the tester does. A transition with no trigger stands for whatever moves the system on, so it is a step too.
local function action_of(firing, step, labels)
  local named = firing.event or table.remove(labels, 1)
  if named or firing == START then
    return named or "start"
  end
  local sources = weft.list(firing.edges):collect(function(edge)
    return edge.source.kind == "waiting" and edge.source.incoming[1].source or edge.source
  end)
  local arrival = weft.list(step.edges):any(function(edge)
    return edge.target.kind == "state" or edge.target.kind == "final"
  end) or step.edges[#step.edges]
  local from = sources:collect("short_name"):asSet():join(" and ")
  return ("go from %s to %s"):format(from, arrival.target.short_name or arrival.target.name)
end

local function output_of(step, target)
  local stated = weft.list(step.edges):collect("expected")
  if #stated > 0 then
    return stated:join("; "), true
  end
  local output =
    weft.list(step.results):including(target.final and "the machine ends" or "the state is " .. target.name)
  return #step.results > 0 and output:join("; ") or (output[1]:gsub("^t", "T")), false
end

local function add_transition(model, source, target, firing, step)
  local labels = weft.list(step.labels)
  local action = action_of(firing, step, labels)
  local guards = weft.list(step.guards):union(labels):asSet()
  local drawn = weft.list(step.edges):collect("object")[1] or source:eContainer().origin
  local output, is_stated = output_of(step, target)
  local transition = model:create("mealy.Transition", {
    source = source,
    target = target,
    input = wording.input(guards, action),
    output = output,
    condition = formula.join("&", weft.list(step.conditions):asSet()),
    origin = drawn,
  }, drawn)
  transition.details:add(model:create("mealy.Detail", { key = "action", value = action }))
  for _, guard in ipairs(guards) do
    transition.details:add(model:create("mealy.Detail", { key = "guard", value = guard }))
  end
  source:eContainer().transitions:add(transition)
  return transition, is_stated
end

-- Where the diagram leaves several outcomes for one input, they are numbered, so that the machine is deterministic.
local function number_equal_inputs(transitions)
  for _, equals in pairs(transitions:groupBy("input")) do
    for number, transition in ipairs(#equals > 1 and equals or {}) do
      transition.input = ("[case %d] %s"):format(number, transition.input)
      transition.details:add(transition:eResource():create("mealy.Detail", { key = "case", value = "case " .. number }))
    end
  end
end

local function why_unfired(edge, reached, contradicted)
  local source = edge.source
  if contradicted[edge.object] then
    return "the guards on the way to it contradict each other"
  elseif source.kind == "initial" and (#source.path == 1 or reached[source.parent]) then
    return ("%s is never entered by default"):format(source.parent.name)
  elseif source.kind == "join" and not reached[source] then
    return "the sources of the join are never active together"
  elseif not reached[source] then
    local entered = source.kind == "initial" and source.parent or source
    return ("nothing leads to '%s' from the start"):format(entered.name)
  elseif edge.target.kind == "join" then
    return "the sources of its join are never active together"
  elseif source.kind:find("History$") then
    return "the history is never empty when it is entered"
  elseif source.kind ~= "state" or #source.regions == 0 then
    return "it leads only round a cycle of pseudostates"
  end
  return #edge.triggers == 0 and ("'%s' never reaches its final state"):format(source.name)
    or ("a state inside '%s' always takes or defers the event first"):format(source.name)
end

local function drawn_transitions(chart, fired, reached, contradicted)
  local drawn, listed = {}, {}
  for _, edge in ipairs(chart.edges) do
    local object, target = edge.object, (edge.target.kind == "waiting" and edge.target.outgoing[1] or edge).target
    if object and not listed[object] then
      listed[object] = true
      drawn[#drawn + 1] = {
        object = object,
        condition = edge.condition,
        text = ("the transition from '%s' to '%s'"):format(edge.source.name, target.name),
        reason = not fired[object] and why_unfired(edge, reached, contradicted) or nil,
      }
    end
  end
  return drawn
end

local function left_out(chart, reached)
  local found = {}
  local function add(vertex, text, reason)
    found[#found + 1] = { object = vertex.object, text = text:format(vertex.name), reason = reason }
  end
  for _, vertex in ipairs(chart.vertices) do
    if vertex.kind == "state" and reached[vertex] and #vertex.object.deferred > 0 then
      add(vertex, "an event that '%s' defers", "tests send only events that fire a transition")
    end
    if vertex.recurs then
      add(vertex, "the machine inside '%s'", "that is already running, so it is a simple state there")
    end
    local is_isolated = #vertex.incoming + #vertex.outgoing == 0 and not reached[vertex]
    if vertex.kind == "state" and is_isolated and #vertex.regions == 0 then
      add(vertex, "the state '%s'", "no transition leads to it")
    end
  end
  return found
end

---@param diagram weft.Object a behaviour.StateMachine
---@param condition fun(element: weft.Object): string? the products that have an element
---@return weft.Object machine a mealy.Machine, in a model of its own
---@return statemachine.Flat
return function(diagram, condition)
  local model, chart = weft.model("mealy"), Chart.new(diagram, condition)
  if not weft.list(chart.vertices):collect("kind"):includes("state") then
    weft.raise("diagram/empty", diagram, "it has no states")
  end
  local machine = model:create("mealy.Machine", { name = diagrams.title(diagram), origin = diagram }, diagram)
  machine.initial = model:create("mealy.State", { name = "start" }, diagram)
  machine.states:add(machine.initial)
  local queue, states, fired, reached = { { state = machine.initial, active = {}, history = {} } }, {}, {}, {}
  local flat, contradicted = { taken = {}, observable = true }, {}

  local function state_of(step)
    local leaves, ended = leaves_of(step)
    local rests = ended and not leaves:exists(function(leaf)
      return #leaf.outgoing > 0
    end)
    local key = rests and "" or key_of(step)
    if not states[key] then
      local origin = leaves[1] and leaves[1].object
      local name = ended and "end" or leaves:collect("name"):asSet():join(" and ")
      local features = { name = name, final = ended, origin = origin }
      states[key] = model:create("mealy.State", features, origin or diagram)
      machine.states:add(states[key])
      queue[#queue + 1] = { state = states[key], active = step.active, history = step.history }
    end
    return states[key]
  end

  for position, from in ipairs(queue) do
    local transitions = weft.list()
    for _, firing in ipairs(position == 1 and { START } or enabled.firings(chart.top, from.active)) do
      run_to_completion(chart, from, firing, function(step)
        local drawn = weft.list(step.edges):collect("object")
        if step.is_impossible or not enabled.possible(firing.guards) then
          tables.set(drawn, contradicted)
          return
        end
        local transition, is_stated = add_transition(model, from.state, state_of(step), firing, step)
        transitions:add(transition)
        flat.taken[transition], flat.observable = drawn, flat.observable and not is_stated
        for _, edge in ipairs(step.edges) do
          fired[edge.object or edge] = true
          for _, vertex in ipairs(edge.target.path) do
            reached[vertex] = true
          end
        end
      end)
    end
    number_equal_inputs(transitions)
    from.active, from.history = nil, nil
  end
  flat.observable = flat.observable and machine.states:excluding(machine.initial):isUnique("name")
  flat.drawn, flat.left_out = drawn_transitions(chart, fired, reached, contradicted), left_out(chart, reached)
  return machine, flat
end
