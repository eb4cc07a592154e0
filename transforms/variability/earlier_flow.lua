-- Brings a flow machine of release 0.1.0 up to date. Its branches name no reader, and word their opposites otherwise.
local machine = require("transforms.flow.machine")
local rounds = require("transforms.conditions.rounds")
local weft = require("weft")
local wording = require("transforms.conditions.wording")

-- Who sends the first message after a branch, before other ways join it.
local function first_sender(arc, arcs, entries)
  while arc and not arc.step do
    arc = entries[arc.target] == 1 and arcs[arc.target][1]
  end
  return arc and arc.step.sender
end

local function add_readers(flow)
  local arcs, points = machine.read(flow)
  local entries = { [flow.start] = 1 }
  for _, arc in
    ipairs(weft.list(points):collect(function(point)
      return arcs[point]
    end))
  do
    entries[arc.target] = (entries[arc.target] or 0) + 1
  end
  for _, point in ipairs(points) do
    local senders = weft.list(arcs[point]):collect(function(arc)
      return arc.branch and not arc.branch.forgets and first_sender(arc, arcs, entries) or nil
    end)
    for _, arc in ipairs(weft.list(arcs[point]):select("branch")) do
      arc.branch.reader = arc.branch.reader or not arc.branch.forgets and first_sender(arc, arcs, entries) or senders[1]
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
    local denied = claims[1] and claims:forAll("negated") and not claims:exists("answer") and claims:collect("text")
    branch.guard = (left or denied) and wording.none_of(denied or { left }) or branch.guard
  end
  if is_sequence then
    add_readers(flow)
  end
end
