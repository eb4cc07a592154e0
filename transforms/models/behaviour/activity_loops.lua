-- How many rounds of an activity's bounded loops are tested: the least number, one more, and a bound that is near.
local graph = require("transforms.lib.graph")
local rounds = require("transforms.models.conditions.rounds")
local weft = require("weft")

---@class behaviour.Rounds
---@field least integer
---@field enough integer
---@field most integer?
---@field is_cut boolean the loop may run more often than that

local MAXIMUM_ROUNDS = 10000

---@return behaviour.Rounds?
local function tested(least, most, where)
  if least > MAXIMUM_ROUNDS then
    local format = "this loop must run %d times, and a test takes at most %d rounds"
    weft.raise("limit/diagram", where, format, least, MAXIMUM_ROUNDS)
  elseif least <= 0 and most < 0 then
    return nil
  end
  local enough = math.max(least, 1) + 1
  local last = most > rounds.LONGEST and math.min(most, enough) or most
  return { least = least, enough = enough, most = most >= 0 and last or nil, is_cut = last < most }
end

-- The latest node, up to an edge's own source, at which a way along it starts a new round.
local function landing(edge, index)
  local latest = nil
  graph.reach({ edge }, function(later)
    local target = later.target
    if later.back and index[target] <= index[edge.source] and (not latest or index[target] > index[latest]) then
      latest = target
    end
    return not later.back and target.outgoing or nil
  end)
  return latest
end

-- A decision such as "up to 3 times" bounds the loop that one of its two edges stays in.
local function bound_by_question(node, index)
  local least, most = rounds.bounds(node.object.name)
  if not (least or most) then
    return
  end
  local first, second = landing(node.choices[1], index), landing(node.choices[2], index)
  if first ~= second then
    local first_stays = not second or first and index[first] > index[second]
    local stays = first_stays and 1 or 2
    local head = assert(stays == 1 and first or second)
    local is_asked_first = head == node or head.kind == "merge" and head.outgoing[1].target == node
    local done = is_asked_first and 0 or 1
    most = most and most > 0 and most - done or -1
    node.choices[stays].rounds = tested(math.max((least or 0) - done, 0), most, node.object)
  end
end

-- At the head of a loop, marks the choices that lead round to it again.
local function mark_entries(node)
  local only = #node.incoming == 1 and node.incoming[1].source
  local follows_merge = only and only.kind == "merge" and #only.outgoing == 1
  local head = follows_merge and only or node
  local body = graph.reach(weft.list(head.incoming):select("back"):collect("source"), function(inner)
    return inner ~= node and inner ~= head and weft.list(inner.incoming):collect("source") or nil
  end)
  for _, edge in ipairs(node.choices) do
    edge.enters_loop = body[edge.target]
  end
end

---Marks each edge into a loop. A bounded one gets its rounds, and the nodes after it learn that it ends there.
---@param nodes behaviour.NetNode[]
---@param index table<behaviour.NetNode, integer> their order from the start
return function(nodes, index)
  for _, node in ipairs(nodes) do
    for _, edge in ipairs(node.outgoing) do
      local object = edge.object
      edge.rounds = tested(object.minimum or 0, object.maximum or -1, object.origin or object)
    end
    if node.choices[1] then
      mark_entries(node)
    end
    local is_question = node.reachable and node.kind == "decision" and #node.choices == 2
    if is_question and not weft.list(node.choices):exists("rounds") then
      bound_by_question(node, index)
    end
    for _, loop in ipairs(node.choices) do
      for _, exit in ipairs(loop.rounds and node.choices or {}) do
        if exit ~= loop then
          exit.target.ends_loops = weft.list(exit.target.ends_loops):including(loop)
        end
      end
    end
  end
end
