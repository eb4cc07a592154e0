-- Brings a flow machine of release 0.1.0 up to date. Its branches name no reader, and word their opposites otherwise.
local flows = require("transforms.models.flow")
local rounds = require("transforms.models.conditions.rounds")
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

-- Who sends the first message after a branch, before other ways join it.
local function first_sender(arc, arcs, ways_in)
  while arc and not arc.step do
    arc = ways_in[arc.target] == 1 and arcs[arc.target][1]
  end
  return arc and arc.step.sender
end

local function add_readers(flow)
  local arcs, points = flows.read(flow)
  local ways_in = flows.count_incoming(arcs, flow.start)
  for _, point in ipairs(points) do
    local branching, senders, first = weft.list(arcs[point]):select("branch"), {}, nil
    for _, arc in ipairs(branching) do
      senders[arc] = not arc.branch.forgets and first_sender(arc, arcs, ways_in)
      first = first or senders[arc] or nil
    end
    for _, arc in ipairs(branching) do
      arc.branch.reader = arc.branch.reader or senders[arc] or first
    end
  end
end

---@param flow weft.Object
---@param is_sequence boolean
return function(flow, is_sequence)
  local branches = flow.labels:selectByKind("flow.Branch")
  if flow.reactive or branches:exists("reader") then
    return
  end
  for _, branch in ipairs(branches) do
    local left, claims = branch.forgets and rounds.condition(branch.forgets), branch.claims
    local is_else = claims[1] and claims:forAll("negated") and not claims:exists("answer")
    local denied = is_else and claims:collect("text")
    if left or denied then
      branch.guard = wording.none_of(denied or { left })
    end
  end
  if is_sequence then
    add_readers(flow)
  end
end
