-- Activity to flow machine. The token game is played from the start, and each marking at which something is to be done
-- or decided becomes a point.
local Game = require("transforms.diagrams.activity.token_game")
local annotations = require("transforms.models.behaviour.annotations")
local create_labels = require("transforms.diagrams.activity.labels")
local diagrams = require("transforms.models.behaviour.diagrams")
local flows = require("transforms.models.flow")
local unfolded_size = require("transforms.diagrams.activity.unfolded_size")
local weft = require("weft")

---@class activity.Context
---@field model weft.Model that is to hold the machine
---@field line variability.Line
---@field net fun(activity: weft.Object): behaviour.Net
---@field callee fun(action: weft.Object): weft.Object? the activity that a call runs
---@field orders integer? the limit on orders of concurrent steps; without it they run in drawn order

local function is_frame(action)
  return annotations.stereotype(action, "ref") ~= nil
end

-- The activity and all that it calls. A call of an activity with no action is left as a plain step.
local function gather(activity, context)
  local nets, included, bodies = weft.list({ context.net(activity) }), { [activity] = true }, {}
  for _, net in ipairs(nets) do
    for _, node in ipairs(net.nodes) do
      local callee = node.kind == "action" and context.callee(node.object)
      local body = callee and context.net(callee)
      if callee and body and weft.list(body.nodes):collect("kind"):includes("action") then
        bodies[node.object] = body
        nets[#nets + 1], included[callee] = not included[callee] and body or nil, true
      end
    end
  end
  return nets, bodies
end

local function explore(flow, game, start, activity, limit)
  local point_of, queue = {}, {}
  -- Runs on through all that happens unseen, so that flows which merge share their point.
  local function settle(marking, name)
    local passed = {}
    local key, point = Game.key(marking), nil
    while point_of[key] == nil do
      point_of[key], passed[#passed + 1] = false, key
      local outcomes = game:outcomes(marking)
      if limit and math.max(game.orders, game.least_orders) > limit then
        local format = "its concurrent steps have more than %d orders; raise --max-orders, or drop --interleave"
        weft.raise("limit/diagram", activity, format, limit)
      end
      if #outcomes ~= 1 or outcomes[1].label then
        point = flows.point(flow, { name = name, final = #marking.tokens == 0 })
        queue[#queue + 1] = { point = point, outcomes = outcomes, marking = marking }
        break
      end
      marking = outcomes[1].marking
      key = #marking.tokens == 0 and "end" or Game.key(marking)
    end
    point = point or point_of[key] or flows.point(flow, { name = name }) -- the last: a cycle with no step in it
    for _, earlier in ipairs(passed) do
      point_of[earlier] = point
    end
    return point
  end
  settle(start, "start")
  for position, entry in ipairs(queue) do
    for _, outcome in ipairs(entry.outcomes) do
      local name = outcome.is_step and "after " .. outcome.label.action or entry.point.name
      local repeated = game:is_repetition(entry.marking, outcome)
      flows.move(entry.point, outcome.label, settle(outcome.marking, name), repeated)
    end
    queue[position] = false
  end
end

-- Records why no test can have what the game never came to.
local function explain_gaps(flow, nets, labels, game, bodies)
  for _, net in ipairs(nets) do
    for _, node in ipairs(net.nodes) do
      local action, step = node.object, labels.step[node.object]
      if step and game.recursive[action] then
        local reason = "it leads back to a diagram that is running, so it is one step there"
        flows.leave_out(flow, action, ("the steps of '%s'"):format(step.action), reason)
      elseif step and bodies[action] and is_frame(action) then
        weft.delete(step)
      elseif step and not game.visited[node] then
        step.reason = node.reachable and "the activity always ends, or runs on elsewhere, before a flow gets there"
          or "no flow leads to it from the start"
      end
    end
    local interaction = net.activity.origin
    for _, fragment in ipairs(interaction and interaction:eAllContents():selectByKind("behaviour.Fragment") or {}) do
      if fragment.operator == "neg" then
        flows.leave_out(flow, fragment, "this neg fragment", "what it shows must not happen")
      end
    end
  end
end

---@param activity weft.Object
---@param context activity.Context
---@return weft.Object flow
return function(activity, context)
  local nets, bodies = gather(activity, context)
  local net = nets[1]
  local flow = context.model:create("flow.Machine", { name = diagrams.title(activity) }, activity)
  flow.cutsLoops = nets:collect("nodes"):collect("choices"):collect("rounds"):exists("is_cut") or nil
  flows.check_size(flow, unfolded_size(net, bodies))
  local labels = create_labels(flow, nets, context.line, bodies)
  local game = Game.new({ labels = labels, bodies = bodies, is_frame = is_frame, interleave = context.orders ~= nil })
  explore(flow, game, game:start(net), activity, context.orders)
  explain_gaps(flow, nets, labels, game, bodies)
  return flow
end
