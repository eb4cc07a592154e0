-- From a graph and settings to a path plan. It prints nothing, so any front end can call it.
local choose = require("transforms.paths.choose")
local costs = require("transforms.paths.costs")
local create_pool = require("transforms.paths.pool")
local create_rules = require("transforms.paths.rules")
local goals = require("transforms.paths.goals")
local graphs = require("transforms.models.graphs")
local pick = require("transforms.paths.pick")
local solve = require("transforms.paths.solve")
local tables = require("weft.tables")
local weft = require("weft")
local words = require("weft.words")

---@class paths.Test
---@field id string
---@field path paths.Edge[]
---@field tester string?
---@field category string?
---@field phase string?
---@field automated boolean
---@field cluster integer?

---@class paths.Plan
---@field graph paths.Graph
---@field tests paths.Test[]
---@field criterion paths.Criterion
---@field coverage {times: integer, tests: string[], obstacle: string?}[] by goal
---@field pool paths.Pool? if paths were listed or sampled
---@field listed integer? how many of them
---@field solved paths.Cost? of the paths that were solved for, before any were added or left out
---@field bound paths.Cost? for those
---@field changes paths.Changes?
---@field complete boolean whether every state was explored

local planner = { MAX_PATHS = 100000 }

local MAX_STATES, PICKED = 100000, 10

local function pose(graph, settings)
  if not graph.starts[1] then
    local likely = require("transforms.paths.suggest").starts(graph)[1]
    local hint = likely and ("; mark one, or give --start, perhaps '%s'"):format(likely.name) or ""
    weft.raise("graph/no-start", graphs.place(graph.parts[1]), "the graph has no start%s", hint)
  end
  local least, most = math.max((settings.min_nodes or 2) - 1, 1), (settings.max_nodes or math.huge) - 1
  local lists = settings.all or settings.sample or settings.count
  if lists and most == math.huge then
    most = math.max(#graph.nodes, least)
  end
  local criterion = goals.criteria[settings.cover or "edge"](graph)
  if not criterion.goals[1] then
    weft.raise("paths/nothing-to-cover", graphs.place(graph.parts[1]), "the graph has no %ss", criterion.noun)
  end
  return solve.pose(create_rules(graph, least, most), criterion, settings.max_states or MAX_STATES, lists)
end

local function pool_of(problem)
  local unfolded = problem.unfolded
  local most = unfolded.most < math.huge and unfolded.most or math.max(#problem.rules.graph.nodes, problem.rules.least)
  return create_pool(unfolded, math.floor(most))
end

---@param pool paths.Pool
---@return string
function planner.size(pool)
  local count = pool.total < 1e15 and words.count(pool.total, "path") or ("about %.1e paths"):format(pool.total)
  return ("%s of up to %d nodes"):format(count, pool.most + 1)
end

local function list_paths(pool, settings)
  local limit = settings.max_paths or planner.MAX_PATHS
  if not settings.sample and pool.total > limit then
    local remedy = "lower --max-nodes, take a --sample, or raise --max-paths"
    weft.raise("limit/paths", nil, "the search would explode: there are %s; %s", planner.size(pool), remedy)
  end
  return settings.sample and pool:sample(settings.sample) or pool:all()
end

-- The heaviest of the listed paths, or else of the graph's edges, and then any others.
local function extras(problem, listed, wanted)
  local position, next_heavy = 0, not listed and choose.heavy(problem.unfolded)
  local mean = listed and weft.list(listed):collect(choose.weight):sum() / #listed
  listed = listed and choose.sort(table.move(listed, 1, #listed, 1, {}), "weight")
  return function()
    local path, is_heavy
    if next_heavy then
      path, is_heavy = next_heavy()
    end
    if not path then
      position, listed = position + 1, listed or wanted and pool_of(problem):sample(wanted) or {}
      path = listed[position]
      is_heavy = path and mean and position <= PICKED and choose.weight(path) > mean
    end
    return path, is_heavy
  end
end

local function adjust(problem, paths, kept, listed, size, seen)
  local room = size and math.max(size - #kept, 0)
  if room and #paths >= room then
    return #paths > room and choose.greedily(problem.criterion, paths, kept, room) or paths
  end
  tables.set(weft.list(paths):collect(choose.key), seen)
  for path, is_heavy in extras(problem, listed, size) do
    if #paths == room or not (room or is_heavy) then
      break
    end
    paths[#paths + 1], seen[choose.key(path)] = not seen[choose.key(path)] and path or nil, true
  end
  return paths
end

-- The paths to pick from, in their order; and how to pick, unless all are wanted.
local function offer_paths(result, problem, kept, settings)
  local order, seen = settings.sort or "length", weft.list(kept):indexBy(choose.key)
  local paths, listed
  if settings.all or settings.sample then
    result.pool = pool_of(problem)
    listed = list_paths(result.pool, settings)
    result.listed = #listed
    listed = weft.list(choose.sort(listed, order)):reject(function(path)
      return kept[1] and seen[choose.key(path)]
    end)
    paths = settings.cover and choose.greedily(problem.criterion, listed, kept, math.huge) or listed
  else
    paths, result.bound = solve.cover(problem, kept, settings.minimise or "tests")
    result.solved = costs.of(paths)
  end
  local how = settings.pick or paths == listed and settings.size and "uniform"
  local size = not pick.METHODS[how] and settings.size
  if paths ~= listed and (size or settings.weighted) then
    paths = adjust(problem, paths, kept, listed, size, seen)
  end
  return choose.sort(paths, order), how
end

-- New ids go on from the highest that the previous plan had, so that none changes its meaning.
local function new_tests(paths, changes)
  local tests, last = weft.list(), 0
  for _, test in ipairs(changes.kept:union(changes.dropped)) do
    last = math.max(last, math.tointeger(tonumber(test.id:match("^P(%d+)$"))) or 0)
  end
  for position, path in ipairs(paths) do
    tests[position] = { id = "P" .. last + position, path = path }
  end
  return tests
end

local function apply_pick(changes, how, size)
  local picked = pick.tests(how, changes.added, changes.kept, size)
  local function is_picked(test)
    return picked[test]
  end
  for _, test in ipairs(changes.kept:reject(is_picked)) do
    changes.dropped:add({ id = test.id, cause = "it is not picked" })
  end
  changes.kept, changes.added = changes.kept:select(is_picked), changes.added:select(is_picked)
end

local function hand_over(tests, settings)
  local testers = settings.tester or {}
  for position, test in ipairs(tests) do
    test.tester, test.category = testers[(position - 1) % math.max(#testers, 1) + 1], settings.category
    test.phase, test.automated = settings.phase, settings.automated or false
  end
end

local function measure(problem, tests)
  local coverage = {}
  for number = 1, #problem.criterion.goals do
    coverage[number] = { times = 0, tests = {} }
  end
  for _, test in ipairs(tests) do
    goals.follow(problem.criterion, test.path, function(goal)
      local entry = coverage[goal]
      entry.times = entry.times + 1
      entry.tests[#entry.tests + 1] = entry.tests[#entry.tests] ~= test.id and test.id or nil
    end)
  end
  for number, entry in ipairs(coverage) do
    entry.obstacle = entry.times == 0 and solve.obstacle(problem, number) or nil
  end
  return coverage
end

---@param graph paths.Graph
---@param settings table the options of `weft paths`, with underscores
---@return string text how many legal paths there are
---@return number total
function planner.count(graph, settings)
  local problem = pose(graph, settings)
  local pool = pool_of(problem)
  return (problem.unfolded.complete and "" or "at least ") .. planner.size(pool), pool.total
end

---@param graph paths.Graph
---@param settings table the options of `weft paths`, with underscores
---@return paths.Plan
function planner.make(graph, settings)
  local problem, kept = pose(graph, settings), {}
  local result = { graph = graph, criterion = problem.criterion, complete = problem.unfolded.complete }
  result.changes = settings.previous
    and require("transforms.paths.previous").review(settings.previous, problem.rules, settings.output)
  local changes = result.changes or { kept = weft.list(), dropped = weft.list() }
  for position, test in ipairs(changes.kept) do
    kept[position] = test.path
  end
  local paths, how = offer_paths(result, problem, kept, settings)
  local size = settings.size or PICKED
  local clusters = settings.clusters or how == "clusters" and size
  changes.added = new_tests(paths, changes)
  if clusters then
    pick.cluster(changes.kept:union(changes.added), clusters)
  end
  if how then
    apply_pick(changes, how, size)
  end
  hand_over(changes.added, settings)
  result.tests = changes.kept:union(changes.added)
  result.tests = clusters and result.tests:sortBy("cluster") or result.tests
  result.coverage = measure(problem, result.tests)
  return result
end

return planner
