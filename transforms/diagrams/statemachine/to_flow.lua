-- A flattened state diagram to a flow machine, so that guards and variability are treated as in other diagrams.
local enabled = require("transforms.diagrams.statemachine.enabled")
local flows = require("transforms.models.flow")
local weft = require("weft")

local function details(transition, key)
  return transition.details:collect(function(detail)
    return detail.key == key and detail.value or nil
  end)
end

local function create_rules(line, flow, parts_of)
  local rules, numbers, variation_points = weft.transformation({ from = "mealy", to = "flow" }), {}, {}

  rules:rule("State2Point", {
    from = "State",
    to = "Point",
    map = function(state, point)
      point.name, point.final = state.name, state.final
      flow.points:add(point)
    end,
  })

  -- The alternatives of one variation point leave from a point of their own, and so does an optional transition.
  local function departure(point, group)
    local known = variation_points[point] or {}
    local shared = group and known[group] or flows.point(flow, { name = point.name })
    if #shared.moves == 0 then
      flows.move(point, nil, shared)
    end
    variation_points[point], known[group or shared] = known, shared
    return shared
  end

  rules:rule("Transition2Moves", {
    from = "Transition",
    to = { "Step", "Branch", "Point" },
    map = function(transition, targets, run)
      local step, branch, between = table.unpack(targets)
      local guards, source = details(transition, "guard"), run:equivalent(transition.source)
      step.action, step.expected = details(transition, "action")[1] or transition.input, transition.output
      step.stated, step.parts = true, parts_of(transition)
      numbers[source] = numbers[source] or tostring(#flow.labels)
      local shown = details(transition, "case"):union(guards)
      branch.guard = #shown > 0 and shown:join("] [") or nil
      branch.decision, branch.condition = numbers[source], transition.condition
      -- Where an effect on the way changes a guard, that is no news about the next step.
      branch.claims = weft.list(enabled.possible(guards) and guards or {}):collect(function(guard)
        return run:create("Claim", { text = guard })
      end)
      if branch.condition then
        branch.variant, branch.group = line:variant(branch.condition)
        source = departure(source, branch.group)
      end
      for _, label in ipairs({ step, branch }) do
        flows.locate(label, transition.origin)
        flow.labels:add(label)
      end
      flow.points:add(between)
      flows.move(source, branch, between)
      flows.move(between, step, run:equivalent(transition.target))
    end,
  })

  return rules
end

---@param mealy weft.Object
---@param flat statemachine.Flat
---@param model weft.Model that is to hold the result
---@param line variability.Line
---@return weft.Object flow
return function(mealy, flat, model, line)
  local features, parts = { name = mealy.name, reactive = true, observable = flat.observable or nil }, {}
  local flow = model:create("flow.Machine", features, mealy)
  for _, drawn in ipairs(flat.drawn) do
    parts[drawn.object] =
      model:create("flow.Part", { text = drawn.text, reason = drawn.reason, condition = drawn.condition })
    flows.locate(parts[drawn.object], drawn.object)
    flow.labels:add(parts[drawn.object])
  end
  for _, gap in ipairs(flat.left_out) do
    flows.leave_out(flow, gap.object, gap.text, gap.reason)
  end
  local function parts_of(transition)
    return weft.list(flat.taken[transition]):asSet():collect(function(object)
      return parts[object]
    end)
  end
  local _, run = create_rules(line, flow, parts_of):apply(mealy.states:union(mealy.transitions), { target = model })
  flow.start = run:equivalent(mealy.initial)
  return flow
end
