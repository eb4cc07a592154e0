-- Tests that the page holds on to while the graph changes: its picks, or a plan to compare with.
-- runtime/explorer/page/views/graph/snapshot.js describes them. A test's path counts into the snapshot's `edges`.
local choose = require("transforms.paths.choose")
local follow = require("transforms.paths.follow")
local goals = require("transforms.paths.goals")
local tables = require("weft.tables")
local weft = require("weft")

local snapshot = {}

-- What no rename changes: the page's ids of the edge, of its states, and of the calls that lead to it.
local function trail_of(edge, ids)
  local drawn, caller = edge.drawn, edge.caller and trail_of(edge.caller, ids) or ""
  return table.concat({ caller, ids[drawn.source or false] or "", ids[drawn], ids[drawn.target] }, " ")
end

---@param graph paths.Graph
---@param ids table<table, string>
---@return weft.List records of the graph's edges, by index; each is a paths.Step
function snapshot.edges(graph, ids)
  return weft.list(graph.edges):collect(function(edge)
    local names = { source = edge.source.name, action = edge.action, target = edge.target.name }
    return { id = edge.id, names = names, trail = trail_of(edge, ids) }
  end)
end

-- A deleted edge keeps its trail, for undo. It goes by its names, unless its twin has inherited those.
local function deleted(record, is_taken, is_recent)
  local names = record.names
  local id = names and goals.edge_name(names.source, names.action, names.target) or record.id
  id = is_taken[id] and id .. " (deleted)" or id
  return { id = id, trail = is_recent and record.trail or nil }
end

---Brings the snapshot's edges up to date. Trails hold only while the page stays open; later, names must do.
---@param held table
---@param graph paths.Graph
---@param ids table<table, string>
---@return string[] renamed what was taken for a rename, in words
function snapshot.update(held, graph, ids)
  local today, found = snapshot.edges(graph, ids), {}
  local by_trail, follower = today:indexBy("trail"), not held.isRecent and follow(graph, held.edges, {})
  local is_taken = {}
  for number, record in ipairs(held.edges) do
    if follower then
      local edge = follower:edge(record)
      found[number] = edge and today[edge.index]
    else
      found[number] = by_trail[record.trail or false]
    end
    is_taken[found[number] and found[number].id or false] = true
  end
  for number, record in ipairs(held.edges) do
    held.edges[number] = found[number] or deleted(record, is_taken, held.isRecent)
  end
  return follower and follower.renamed or {}
end

---As if read from the file that the page offers for the command, which has ids alone.
---@param held table up to date
---@return paths.Earlier
function snapshot.as_earlier(held)
  local steps = weft.list()
  local step_of = tables.memo(function(id)
    return steps:add({ id = id }):last()
  end)
  for _, test in ipairs(held.tests) do
    test.steps = {}
    for position, number in ipairs(test.path) do
      test.steps[position] = step_of[held.edges[number].id]
    end
  end
  return { tests = held.tests, steps = steps, extras = weft.list() }
end

---@param held table up to date
---@param plan paths.Plan
---@return weft.List found the ids that the plan gives those of its tests that it has
---@return weft.List lost the snapshot's ids of the others
function snapshot.locate(held, plan)
  local edges, by_key = weft.list(plan.graph.edges):indexBy("id"), {}
  local function key_of(path, id_of)
    local found = {}
    for position, item in ipairs(path) do
      found[position] = edges[id_of(item)] or { index = 0 }
    end
    return choose.key(found)
  end
  local function own_id(edge)
    return edge.id
  end
  local function held_id(number)
    return held.edges[number].id
  end
  for _, test in ipairs(plan.tests) do
    by_key[key_of(test.path, own_id)] = test.id
  end
  local found, lost = weft.list(), weft.list()
  for _, test in ipairs(held.tests) do
    local id = by_key[key_of(test.path, held_id)]
    table.insert(id and found or lost, id or test.id)
  end
  return found, lost
end

return snapshot
