-- Sequence diagram to activity, by the 14 rules of Garousi, Briand and Labiche (2005) that SMartyTesting uses.
-- The numbers are those of Table 1 in Petry et al. (2021). Rules 4 and 5 are in wiring.lua. Rule 14, nesting, needs
-- no rule of its own: a fragment is entered and left through one node each, like a message.
local annotations = require("transforms.models.behaviour.annotations")
local diagrams = require("transforms.models.behaviour.diagrams")
local formula = require("transforms.models.conditions.formulas")
local guards = require("transforms.models.conditions.guards")
local logic = require("transforms.models.conditions.guard_logic")
local reader_of = require("transforms.diagrams.sequence.guard_readers")
local strings = require("weft.strings")
local structure = require("transforms.diagrams.sequence.structure")
local weft = require("weft")
local wiring = require("transforms.diagrams.sequence.wiring")
local wording = require("transforms.diagrams.sequence.wording")

local MAXIMUM_NESTING = 1000

local function operator_is(...)
  local operators = weft.list({ ... })
  return function(fragment)
    return operators:includes(fragment.operator)
  end
end

-- The nearest fragment around an element that passes the test.
local function enclosing(element, test)
  local operand = element:eContainer()
  while operand:isKindOf("behaviour.Operand") do
    if test(operand:eContainer()) then
      return operand:eContainer()
    end
    operand = operand:eContainer():eContainer()
  end
  return nil
end

local is_branching = operator_is("alt", "opt", "break", "loop")
local is_critical, is_left_by_break = operator_is("critical"), operator_is("loop", "par")

-- The notes that state an expected result, if there is one.
local function expecting(run, result)
  return { result and run:create("Note", { text = "expect: " .. result }) }
end

local function conditions_of(fragment)
  local conditions = {}
  for _, operand in ipairs(fragment.operands) do
    conditions[#conditions + 1] = guards.parse(operand.guard or "")
  end
  return conditions
end

-- The alts whose guards may all fail, going by what other fragments have settled.
local function alts_at_risk(fragments)
  local askers, at_risk = {}, {}
  for _, fragment in ipairs(fragments) do
    for _, condition in ipairs(conditions_of(fragment)) do
      for _, subject in ipairs(logic.subjects(condition)) do
        local first = askers[subject] or fragment
        askers[subject] = first
        if first ~= fragment then
          at_risk[first], at_risk[fragment] = true, true
        end
      end
    end
  end
  return function(alt)
    local conditions = conditions_of(alt)
    return at_risk[alt]
      and #conditions == #alt.operands
      and logic.possible({ guards.negate(guards.join("or", conditions)) })
  end
end

local function create_rules(library, line, may_all_fail)
  local rules, marks = weft.transformation({ from = "behaviour", to = "behaviour" }), line.marks

  local function fill_action(action, message, run, receiver)
    action.name, action.origin = wording.action(message), message
    action.kind = structure.is_asynchronous(message) and "send" or "opaque"
    action.partition = run:equivalent(message.receiver or message.sender)
    local own = marks:own(message)
    action.stereotypes = { own and own.kind == "mandatory" and run:create("Stereotype", { name = own.kind }) or nil }
    action.notes = expecting(run, wording.expected(message, receiver))
  end

  -- The features of an edge whose guard the first actor of `element` reads.
  local function read_by(run, element, edge, leaves)
    local reader = reader_of(element, library)
    edge.tags = { leaves and run:create("Tag", { name = "leaves", values = { leaves } }) }
    edge.tags[#edge.tags + 1] = reader and run:create("Tag", { name = "reader", values = { reader } })
    return edge
  end

  local function go_round(wire, node, element, target, leaves)
    local edge = read_by(wire.run, element, { guard = "else", origin = element }, leaves)
    wire:connect({ node = node, edge = edge }, target)
  end

  -- The flow from `node` into an operand, through it, and on to `target`.
  local function branch(wire, node, operand, target, needed, guard, leaves)
    local edge =
      read_by(wire.run, operand, { guard = guard or strings.squeeze(operand.guard), origin = operand }, leaves)
    edge.stereotypes = wire:stereotypes(needed, edge.guard)
    edge.notes = expecting(wire.run, annotations.stated(operand))
    wire:connect(wire:items({ node = node, edge = edge }, operand, needed), target)
  end

  -- Operands that follow each other, each skipped in products that lack it.
  local function in_order(wire, from, operands)
    for _, operand in ipairs(operands) do
      local mark = marks:needed(operand)[1]
      from = mark
          and wire:variant(from, mark, function(inner)
            return wire:items(inner, operand, { mark })
          end)
        or wire:items(from, operand, {})
    end
    return from
  end

  local function fragment_rule(name, when, kinds, connect)
    rules:rule(name, {
      from = "Fragment",
      to = weft.list(kinds):collect(function()
        return "ControlNode"
      end),
      when = when,
      map = function(fragment, nodes, run)
        for index, kind in ipairs(kinds) do
          nodes[index].kind, nodes[index].origin = kind, fragment
        end
        connect(fragment, wiring(run, fragment, marks), table.unpack(nodes))
      end,
    })
  end

  -- Rules 1, 2 and 11.
  rules:rule("Interaction2Activity", {
    from = "Interaction",
    to = { "Activity", "ControlNode", "ControlNode", "ControlNode" },
    map = function(interaction, targets, run)
      local activity, initial, ending, final = table.unpack(targets)
      activity.name, activity.id, activity.origin = diagrams.title(interaction), interaction.id, interaction
      activity.preconditions, activity.postconditions = interaction.preconditions, interaction.postconditions
      activity.notes:add(run:create("Note", { text = "derived from: sequence" }))
      activity.partitions = run:equivalent(interaction.lifelines)
      initial.kind, ending.kind, final.kind = "initial", "merge", "final"
      activity.nodes:insert(1, initial)
      local wire = wiring(run, interaction, marks)
      wire:connect(wire:items({ node = initial }, interaction, {}), ending)
      wire:connect({ node = ending }, final)
      activity.nodes:addAll({ ending, final })
    end,
  })

  -- Rule 6.
  rules:rule("Lifeline2Partition", {
    from = "Lifeline",
    to = "Partition",
    map = function(lifeline, partition)
      partition.name, partition.origin = annotations.participant(lifeline), lifeline
    end,
  })

  local function branches_itself(message)
    return strings.squeeze(message.guard) ~= nil or #structure.implementers(message, library) > 0
  end

  -- Rules 3 and 4: calls, signals and replies.
  rules:rule("Message2Action", {
    from = "Message",
    to = "Action",
    when = function(message)
      return not branches_itself(message)
    end,
    map = function(message, action, run)
      fill_action(action, message, run)
    end,
  })

  -- Rule 13: a call that several classes implement. A message with a guard of its own is a decision too.
  rules:rule("PolymorphicMessage2Decision", {
    from = "Message",
    to = { "ControlNode", "ControlNode" },
    when = branches_itself,
    map = function(message, nodes, run)
      local decision, merge = table.unpack(nodes)
      decision.kind, decision.origin, merge.kind = "decision", message, "merge"
      local wire, guard = wiring(run, message, marks), strings.squeeze(message.guard)
      local classes = structure.implementers(message, library)
      for index = 1, math.max(#classes, 1) do
        local class, action = classes[index], run:create("Action")
        local edge = read_by(run, message, { guard = guard, origin = message })
        if class then
          local dispatch = ("%s is a %s"):format(annotations.participant(message.receiver), class.name)
          edge.guard = guard and guard .. " and " .. dispatch or dispatch
          edge.stereotypes = wire:stereotypes(marks:needed(class))
        end
        fill_action(action, message, run, class and class.name)
        wire.activity.nodes:add(action)
        wire:connect({ node = decision, edge = edge }, action)
        wire:connect({ node = action }, merge)
      end
      if guard then
        go_round(wire, decision, message, merge)
      end
    end,
  })

  -- Rule 12.
  rules:rule("Reference2Call", {
    from = "Reference",
    to = "Action",
    map = function(reference, call, run)
      local target = library:target(reference)
      call.name = strings.squeeze(reference.name) or target and diagrams.title(target) or "ref"
      call.kind, call.origin, call.target = "call", reference, target
      call.partition = run:equivalent(reference.covered[1])
      call.stereotypes:add(run:create("Stereotype", { name = "ref" }))
      call.notes = expecting(run, annotations.expected(reference))
    end,
  })

  -- Rule 9. An alt with several operands is skipped only where none of them can be taken.
  local is_choice = operator_is("alt", "opt")
  fragment_rule("Choice2Decision", is_choice, { "decision", "merge" }, function(fragment, wire, from, to)
    local implied, conditions = structure.implied_variants(fragment, marks), {}
    for index, operand in ipairs(fragment.operands) do
      local needed = marks:needed(operand)
      needed = #needed == 0 and { implied[operand] } or needed
      conditions[#conditions + 1] = line:branch_condition(operand, needed)
      local is_last = index > 1 and index == #fragment.operands
      local is_blank = #needed == 0 and not strings.squeeze(operand.guard)
      local after_guards = strings.squeeze(fragment.operands[1].guard) or #conditions > 0
      local is_else = is_last and is_blank and after_guards
      branch(wire, from, operand, to, needed, is_else and "else" or nil)
    end
    local none = #conditions == #fragment.operands and -line:analysis():literal(formula.join("|", conditions))
    local only = #fragment.operands == 1 and fragment.operands[1]
    local is_optional = only and not guards.is_else(only.guard)
    if is_optional or none and line:analysis():possible({ none })[none] then
      go_round(wire, from, fragment, to)
    elseif #conditions == 0 and may_all_fail(fragment) then
      go_round(wire, from, fragment, to, "alt")
    end
  end)

  -- Rule 8.
  local loop_nodes = { "merge", "decision", "merge" }
  fragment_rule("Loop2Decision", operator_is("loop"), loop_nodes, function(loop, wire, head, decision, after)
    local operand = loop.operands[1]
    local minimum, maximum = wording.bounds(operand)
    local edge = { guard = strings.squeeze(operand.guard), origin = operand, minimum = minimum, maximum = maximum }
    edge.notes = expecting(wire.run, annotations.stated(operand))
    wire:connect({ node = head }, decision)
    wire:connect(in_order(wire, { node = decision, edge = read_by(wire.run, loop, edge) }, loop.operands), head)
    go_round(wire, decision, loop, after)
  end)

  -- Rule 10: a break leaves the nearest loop or concurrent operand around it, else the interaction.
  fragment_rule("Break2Edge", operator_is("break"), { "decision", "merge" }, function(fragment, wire, decision, onward)
    local left = enclosing(fragment, is_left_by_break)
    local exit = wire.run:equivalents(left or wire.activity.origin)[3]
    if left and left.operator == "par" then
      local operand = fragment
      while operand:eContainer() ~= left do
        operand = operand:eContainer()
      end
      exit = wire.run:equivalent(operand)
    end
    for _, operand in ipairs(fragment.operands) do
      branch(wire, decision, operand, exit, marks:needed(operand), nil, left and left.operator or "interaction")
    end
    go_round(wire, decision, fragment, onward)
  end)

  rules:rule("ConcurrentOperand2Merge", {
    from = "Operand",
    to = "ControlNode",
    when = function(operand)
      return operand:eContainer().operator == "par"
    end,
    map = function(_, ending)
      ending.kind = "merge"
    end,
  })

  -- Rule 7.
  fragment_rule("Par2Fork", operator_is("par"), { "fork", "join" }, function(fragment, wire, fork, join)
    for _, operand in ipairs(fragment.operands) do
      local ending = wire.run:equivalent(operand)
      wire.activity.nodes:add(ending)
      wire:connect(in_order(wire, { node = fork }, { operand }), ending)
      wire:connect({ node = ending }, join)
    end
  end)

  local is_frame = operator_is("seq", "strict", "critical", "assert", "ignore", "consider", "group")
  fragment_rule("Frame2Sequence", is_frame, { "merge", "merge" }, function(fragment, wire, first, last)
    wire:connect(in_order(wire, { node = first }, fragment.operands), last)
  end)

  return rules
end

-- What the rules match: everything in an interaction that should happen.
local function add_sources(sources, holder, depth)
  if depth > MAXIMUM_NESTING then
    weft.raise("limit/depth", holder, "fragments are nested more than %d deep", MAXIMUM_NESTING)
  end
  for _, item in ipairs(holder.items) do
    local is_fragment = item:isKindOf("behaviour.Fragment")
    if structure.is_behaviour(item) then
      sources[#sources + 1] = item
      for _, operand in ipairs(is_fragment and item.operands or {}) do
        sources[#sources + 1] = operand
        if not is_branching(item) and annotations.stated(operand) then
          local problem = "no test has this expected result: put the note right after its message"
          weft.report("diagram/stray-expectation", operand, problem)
        end
        add_sources(sources, operand, depth + 1)
      end
    end
  end
end

-- Nodes of one critical region share a tag, by which --interleave keeps them together.
local function tag_critical_regions(model)
  local numbers, count = {}, 0
  for _, node in ipairs(model:all("Node")) do
    local origin, region = node.origin, nil
    local next_region = origin and origin:isKindOf("behaviour.Item") and enclosing(origin, is_critical)
    while next_region do
      region, next_region = next_region, enclosing(next_region, is_critical)
    end
    if region then
      count = numbers[region] and count or count + 1
      numbers[region] = numbers[region] or count
      node.tags:add(model:create("Tag", { name = "critical", values = { tostring(numbers[region]) } }))
    end
  end
end

-- The rules give every fragment a merge to leave by; one that only one flow enters says nothing.
local function remove_idle_merges(model)
  for _, activity in ipairs(model:all("Activity")) do
    local idle = {}
    for _, node in ipairs(activity.nodes) do
      local after = #node.incoming == 1 and #node.outgoing == 1 and node.outgoing[1]
      if after and node:isKindOf("ControlNode") and node.kind == "merge" then
        local target = after.target
        after.target = nil
        node.incoming[1].target = target
        idle[#idle + 1], idle[#idle + 2] = after, node
      end
    end
    for _, element in ipairs(idle) do
      weft.delete(element)
    end
  end
end

---@param interaction weft.Object
---@param library behaviour.Library
---@param line variability.Line
---@return weft.Object activity in a behaviour model of its own; its calls still have drawn diagrams as targets
return function(interaction, library, line)
  local sources, model = weft.list({ interaction }):union(interaction.lifelines), weft.model("behaviour")
  local root = model:create("Model", { name = diagrams.title(interaction) })
  add_sources(sources, interaction, 0)
  local fragments = sources:selectByKind("behaviour.Fragment")
  local _, run = create_rules(library, line, alts_at_risk(fragments)):apply(sources, { target = model })
  root.diagrams:add(run:equivalent(interaction))
  remove_idle_merges(model)
  if fragments:exists(is_critical) then
    tag_critical_regions(model)
  end
  return root.diagrams[1]
end
