-- State diagrams: regions, vertices and transitions.
--
-- state    entry, exit, activity, invariant, deferred (events), callee (its submachine)
-- region   its owner is a state or a machine; a vertex may also be owned by a state directly
-- entryPoint, exitPoint   point (the submachine's point that it stands for)
-- link     source, target, triggers (events), guard, effect, transition_kind
--
-- An event is any element: its `label`, else its `name`, is the trigger. One that is `typed` may hold a whole label.
local labels = require("transforms.notations.diagrams.common.labels")
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local weft = require("weft")

local OTHER_PSEUDOSTATES = { decision = "choice", merge = "junction" }
local IS_POINT = { entryPoint = true, exitPoint = true }
local IS_FINAL = { final = true, flowFinal = true }
local HOLDERS = { region = true, state = true, machine = true }

local function event_names(events)
  return weft.list(events):collect(function(event)
    return event.label or event.name
  end)
end

local function make_vertex(builder, element, degree)
  local form = element.form
  if IS_FINAL[form] then
    return builder:create("FinalState", element)
  elseif sketch.PSEUDOSTATES[form] or OTHER_PSEUDOSTATES[form] then
    local kind = OTHER_PSEUDOSTATES[form] or form
    if kind == "fork" and degree.incoming > 1 and degree.outgoing == 1 then
      kind = "join"
    end
    -- A submachine's points are matched by name, so they need one.
    local point = IS_POINT[form] and (element.point or element)
    return builder:create("Pseudostate", element, { kind = kind, name = point and (point.name or point.id) or nil })
  elseif form == "state" or degree.linked then
    local state = builder:create("State", element, {
      name = element.name or element.callee and element.callee.name,
      entry = element.entry,
      exit = element.exit,
      doActivity = element.activity,
      invariant = sketch.guard(element, element.invariant),
      deferred = event_names(element.deferred),
    })
    builder:call(state, "submachine", element, form == "machine" and element or element.callee)
    builder.model.uncounted[state] = form ~= "state" or nil
    return state
  end
end

-- The regions of the machine itself stay apart only if every outermost vertex lies in a region of one machine.
local function keeps_top_regions(members, vertices)
  local machine
  for _, element in ipairs(members) do
    if vertices[element] and not IS_POINT[element.form] then
      local holder = sketch.enclosing(element, HOLDERS)
      if not holder or holder == element then
        return false
      end
      local is_region = holder.form == "region"
      if not vertices[is_region and holder.owner or holder] then
        if not is_region or holder.owner ~= (machine or holder.owner) then
          return false
        end
        machine = holder.owner
      end
    end
  end
  return true
end

local function place_vertices(builder, diagram, members, vertices)
  local regions, keep_top = {}, keeps_top_regions(members, vertices)
  for _, element in ipairs(members) do
    local vertex = vertices[element]
    if vertex then
      local holder = sketch.enclosing(element, HOLDERS)
      local region = holder and holder.form == "region" and holder
      local state = vertices[region and region.owner or holder or false]
      local is_nested = state and state ~= vertex and state:isKindOf("State")
      local container = is_nested and state or diagram
      if IS_POINT[element.form] then
        container.connectionPoints:add(vertex)
      else
        region = (container ~= diagram or keep_top) and region
        local key = region or container
        if not regions[key] then
          regions[key] = builder:create("Region", region or sketch.element({ where = element.where }))
          container.regions:add(regions[key])
        end
        regions[key].vertices:add(vertex)
      end
    end
  end
end

-- Many people type the whole label as the transition's name, or as its trigger's.
local function typed_label(link)
  local triggers = event_names(link.triggers)
  if #triggers == 0 then
    return plain.chosen(link.name)
  end
  return #triggers == 1 and link.triggers[1].typed and sketch.label(link, triggers[1])
end

local function make_transition(builder, link, source, target, others)
  local triggers, guard, effect = event_names(link.triggers), sketch.guard(link, link.guard), link.effect
  local label, from = typed_label(link), source and source:isKindOf("Pseudostate") and source.kind
  if label then
    local typed = labels.transition(label, not guard and (from == "choice" or from == "junction"), others)
    -- No event leaves a pseudostate, so that is only a name.
    typed.triggers = from and #triggers == 0 and {} or typed.triggers
    if not (guard and typed.guard or effect and typed.effect) then
      triggers, guard, effect = typed.triggers, guard or typed.guard, effect or typed.effect
    end
  end
  local kind = link.transition_kind and link.transition_kind:lower()
  return builder:create("Transition", link, {
    source = source,
    target = target,
    triggers = triggers,
    guard = guard,
    effect = effect,
    kind = (kind == "internal" or kind == "local") and kind or nil,
  })
end

---Fills a StateMachine with the members of a drawing.
---@param builder uml.Builder
---@param diagram weft.Object
---@param members uml.Element[]
return function(builder, diagram, members)
  local links = weft.list(members):select(function(element)
    return element.form == "link"
  end)
  local degrees, vertices = sketch.degrees(members), {}
  for _, element in ipairs(members) do
    if element.form ~= "link" and element.form ~= "region" then
      vertices[element] = make_vertex(builder, element, degrees[element])
    end
  end
  place_vertices(builder, diagram, members, vertices)
  local typed = links:indexBy(function(link)
    return typed_label(link) or ""
  end)
  for _, link in ipairs(links) do
    local source, target = vertices[link.source or false], vertices[link.target or false]
    diagram.transitions:add(make_transition(builder, link, source, target, typed))
  end
end
