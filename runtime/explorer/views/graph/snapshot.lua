-- Tests that the page holds on to while the graph changes: its picks, or a plan to compare with.
-- runtime/explorer/page/views/graph/snapshot.js describes them. A test's path counts into the snapshot's `edges`.
local choose = require("transforms.paths.choose")
local follow = require("transforms.paths.follow")
local read_plan = require("transforms.paths.plan_file")
local tables = require("weft.tables")
local trails = require("runtime.explorer.views.graph.trails")
local weft = require("weft")

local snapshot = {}

---A plan's file as a snapshot, if the page knows better than the command what has become of its steps.
---@param path string
---@param history explore.GraphHistory
---@return table? held up to date
function snapshot.of_file(path, history)
  local earlier = read_plan(path)
  local records, numbers, tests = earlier.steps:toArray(), tables.positions(earlier.steps), {}
  trails.update(records, history, earlier)
  local follower, by_id = follow.graph(history.graph, earlier), history.today:indexBy("id")
  local is_evident = earlier.steps:forAll(function(step)
    local edge = follower:edge(step)
    return by_id[edge and edge.id or false] == by_id[records[numbers[step]].id]
  end)
  if is_evident then
    return nil
  end
  for position, test in ipairs(earlier.tests) do
    tests[position] = {
      id = test.id,
      path = weft.list(test.steps):collect(function(step)
        return numbers[step]
      end),
      tester = test.tester,
      category = test.category,
      phase = test.phase,
      automated = test.automated,
    }
  end
  return { edges = records, tests = tests }
end

---As if read from the file that the page offers for the command, which has ids alone.
---@param held table up to date
---@return paths.Earlier
function snapshot.as_earlier(held)
  local steps = weft.list()
  local step_of = tables.memo(function(id)
    return steps:add({ id = id }):last()
  end)
  local tests = weft.list(held.tests):collect(function(test)
    local taken = {}
    for position, number in ipairs(test.path) do
      taken[position] = step_of[held.edges[number].id]
    end
    return tables.merge(test, { steps = taken })
  end)
  return { tests = tests, steps = steps, extras = weft.list() }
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
