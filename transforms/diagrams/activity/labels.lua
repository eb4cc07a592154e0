-- The rules that turn an activity's actions into steps and its edges into branches.
local annotations = require("transforms.models.behaviour.annotations")
local branches = require("transforms.diagrams.activity.branches")
local diagrams = require("transforms.models.behaviour.diagrams")
local flows = require("transforms.models.flow")
local formula = require("transforms.models.conditions.formulas")
local strings = require("weft.strings")
local weft = require("weft")

---@class activity.Labels
---@field flow weft.Object the machine, still without points
---@field step table<weft.Object, weft.Object> by action; and by edge, where the edge carries the test tags
---@field branches table<weft.Object, weft.Object[]> by edge; for a variant action, the ways into it and round it
---@field absent table<weft.Object, weft.Object> by the branch of a lone variant edge: the way on which its flow stops
---@field at_bound table<weft.Object, weft.Object> by the exit of a loop: the way out once it has run its last round

local READER, LEAVES = { reader = true }, { leaves = true }

local function derived_result(action, name, performer, body)
  if annotations.stereotype(action, "ref") then
    return ("The interaction '%s' takes place"):format(name)
  elseif performer then
    return (body and "%s starts: %s" or "%s completes: %s"):format(performer, name)
  end
  return (body and "Started: " or "Completed: ") .. name
end

-- `tagged` bears the test tags: the action, or an edge into it.
local function fill_step(step, action, tagged, body)
  local drawn = action.origin or action
  local name = strings.squeeze(action.name) or action.target and diagrams.title(action.target) or action.targetName
  local instruction = annotations.instruction(tagged) or annotations.instruction(action)
  local performer = annotations.participant(action.partition)
  name = name or instruction or "unnamed action"
  step.action = instruction and instruction ~= name and name .. ": " .. instruction or name
  step.expected = annotations.expected(tagged)
    or annotations.expected(action)
    or derived_result(action, name, performer, body)
  local is_stated_on_edge = tagged ~= action and annotations.expected(tagged) ~= nil
  step.stated = is_stated_on_edge or annotations.expected(drawn) ~= nil
  step.opaque = action.kind == "call" and not body
  step.receiver = performer
  if drawn:isKindOf("behaviour.Message") then
    step.sender, step.receiver = annotations.participant(drawn.sender), annotations.participant(drawn.receiver)
  elseif drawn:isKindOf("behaviour.Reference") then
    step.reaches = drawn.covered:collect(annotations.participant):asSet()
  end
  flows.locate(step, action)
end

local function create_rules(line, labels, leaving, bodies)
  local rules, decisions = weft.transformation({ from = "behaviour", to = "flow" }), 0

  local function create_branch(run, meaning, element)
    meaning.claims = weft.list(meaning.claims or {}):collect(function(claim)
      return run:create("Claim", claim)
    end)
    meaning.decision = tostring(decisions)
    if element:isKindOf("behaviour.Edge") then
      meaning.reader, meaning.expected = annotations.tag(element, READER), annotations.stated(element)
      meaning.lastResort = annotations.tag(element, LEAVES) == "alt" or nil
    end
    local branch = run:create("Branch", meaning)
    flows.locate(branch, element)
    labels.flow.labels:add(branch)
    return branch
  end

  local function add_branches(run, node)
    for _, edges in ipairs(leaving[node]) do
      decisions = decisions + 1
      for position, meanings in ipairs(branches(node, edges, line)) do
        if #edges > 1 or meanings[1].guard or meanings[1].condition then
          labels.branches[edges[position]] = weft.list(meanings):collect(function(meaning)
            meaning.choice = #edges > 1 and position ~= edges.usual and meaning.choice or nil
            return create_branch(run, meaning, edges[position])
          end)
          local ways = labels.branches[edges[position]]
          if ways[1].forgets and ways[2] then
            ways[2].parts = { ways[1] }
            labels.at_bound[edges[position]] = table.remove(ways)
          end
        end
      end
      local alone = #edges == 1 and labels.branches[edges[1]] and labels.branches[edges[1]][1]
      if alone and alone.condition then
        labels.absent[alone] = create_branch(run, { condition = formula.negate(alone.condition) }, edges[1])
      end
    end
  end

  rules:rule("Action2Step", {
    from = "Action",
    to = "Step",
    map = function(action, step, run)
      fill_step(step, action, action, bodies[action])
      labels.step[action] = step
      labels.flow.labels:add(step)
      local condition = line:condition(line.marks:needed(action))
      if condition then
        local variant, group = line:variant(condition)
        labels.branches[action] = {
          create_branch(run, { condition = condition, variant = variant, group = group }, action),
          create_branch(run, { condition = formula.negate(condition) }, action),
        }
      end
    end,
  })

  -- PLeTs puts an action's test tags on the edge that leads to it.
  rules:rule("TaggedEdge2Step", {
    from = "Edge",
    to = "Step",
    when = function(edge)
      local is_tagged = #edge.tags + #edge.stereotypes > 0 and annotations.is_tagged(edge)
      return is_tagged and (edge.target:isKindOf("Action") or annotations.instruction(edge) ~= nil)
    end,
    map = function(edge, step, run)
      if edge.target:isKindOf("Action") then
        fill_step(step, edge.target, edge, bodies[edge.target])
        step.parts = { run:equivalent(edge.target) }
      else
        step.action, step.stated = annotations.instruction(edge), annotations.expected(edge) ~= nil
        step.expected = annotations.expected(edge) or ("Completed: " .. step.action)
        flows.locate(step, edge)
      end
      labels.step[edge] = step
      labels.flow.labels:add(step)
    end,
  })

  rules:rule("Activity2Branches", {
    from = "Activity",
    to = {},
    map = function(activity, _, run)
      for _, node in ipairs(activity:eAllContents():selectByKind("Node")) do
        add_branches(run, node)
      end
    end,
  })

  return rules
end

-- A node's choices are read together; each of its other edges stands alone.
local function edge_sets(node)
  local sets = {}
  for _, edge in ipairs(node.choices) do
    sets[1] = sets[1] or {}
    table.insert(sets[1], edge.object)
    sets[1].usual = edge.usual and #sets[1] or sets[1].usual
  end
  for _, edge in ipairs(node.outgoing) do
    local says_something = not edge.chosen and (edge.object.guard or #edge.object.stereotypes > 0)
    sets[#sets + 1] = says_something and { edge.object } or nil
  end
  return sets
end

---@param flow weft.Object the machine that is to hold the labels
---@param nets behaviour.Net[] the activity and all that it calls
---@param line variability.Line
---@param bodies table<weft.Object, behaviour.Net> by the action that calls each
---@return activity.Labels
return function(flow, nets, line, bodies)
  local labels, sources, leaving = { flow = flow, step = {}, branches = {}, absent = {}, at_bound = {} }, {}, {}
  for _, net in ipairs(nets) do
    sources[#sources + 1] = net.activity
    for _, node in ipairs(net.nodes) do
      sources[#sources + 1], leaving[node.object] = node.object, edge_sets(node)
      for _, edge in ipairs(node.outgoing) do
        sources[#sources + 1] = edge.object
      end
    end
  end
  create_rules(line, labels, leaving, bodies):apply(sources, { target = flow:eResource() })
  return labels
end
