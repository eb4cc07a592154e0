-- A StateMachine as UML.
local weft = require("weft")

local function add_triggers(file, node, tag, names)
  for _, name in ipairs(names) do
    local key = "event " .. name
    if not file.nodes[key] then
      local signal = file:add(file.root, "packagedElement", "Signal", { name = name })
      local attributes = { ["xmi:id"] = file:id(key), signal = signal.attributes["xmi:id"] }
      file.nodes[key] = file:add(file.root, "packagedElement", "SignalEvent", attributes)
    end
    file:add(node, tag, "Trigger", { event = file:id(key) })
  end
end

local function add_behaviours(file, node, object, ...)
  for _, feature in ipairs({ ... }) do
    if object[feature] then
      file:add(node, feature, "OpaqueBehavior", { name = object[feature] })
      file:keep_if_ambiguous(object, feature)
    end
  end
end

local function add_pseudostate(file, parent, tag, pseudostate)
  file:element(parent, tag, "Pseudostate", pseudostate, { kind = pseudostate.kind ~= "initial" and pseudostate.kind })
end

local function add_contents(file, node, holder)
  for _, point in ipairs(holder.connectionPoints) do
    add_pseudostate(file, node, "connectionPoint", point)
  end
  for _, region in ipairs(holder.regions) do
    local parent = file:element(node, "region", "Region", region)
    for _, vertex in ipairs(region.vertices) do
      local class = weft.class_name(vertex)
      if class == "Pseudostate" then
        add_pseudostate(file, parent, "subvertex", vertex)
      elseif class == "FinalState" then
        file:element(parent, "subvertex", class, vertex)
      else
        local state = file:element(parent, "subvertex", class, vertex, { submachine = file:refer(vertex.submachine) })
        state.attributes.stateInvariant = file:constraint(state, "ownedRule", vertex.invariant)
        add_behaviours(file, state, vertex, "entry", "exit", "doActivity")
        add_triggers(file, state, "deferrableTrigger", vertex.deferred)
        add_contents(file, state, vertex)
      end
    end
  end
end

---@param file uml.File
---@param node uml.Node
---@param machine weft.Object
return function(file, node, machine)
  add_contents(file, node, machine)
  -- UML lets any region own a transition; one owner keeps them in drawn order.
  local region = file.nodes[machine.regions[1] or false] or file:add(node, "region", "Region")
  for _, transition in ipairs(machine.transitions) do
    local written = file:element(region, "transition", "Transition", transition, {
      source = file:refer(transition.source),
      target = file:refer(transition.target),
      kind = transition.kind ~= "external" and transition.kind,
    })
    written.attributes.guard = file:constraint(written, "ownedRule", transition.guard)
    add_behaviours(file, written, transition, "effect")
    add_triggers(file, written, "trigger", transition.triggers)
  end
end
