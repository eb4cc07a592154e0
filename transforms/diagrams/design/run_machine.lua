-- The legal runs of one product as a machine, for methods and path searches that want more than the tests.
--
-- A situation is a node together with the memory of guards there, so every path through situations is a legal run. The
-- machine has the runs that were found for tests, and every way on from their situations that changes no condition but
-- to end a loop. Its states are the situations that a step leads to, and the places between the steps of a segment.
local walks = require("transforms.lib.graph")
local weft = require("weft")

local MOST_FURTHER = 5000 -- situations beyond one for each node and those of the runs
local MAXIMUM_BRANCHES = 1000000 -- on all transitions together

---@class design.Situation
---@field node runs.Node
---@field memory runs.Memory
---@field moves {segment: runs.Segment, target: design.Situation}[]
---@field by_segment table<runs.Segment, table>
---@field ends_test boolean?
---@field state design.State?

-- In a state diagram any step can change any guard, so nothing need be remembered.
local function explore(finder, runs)
  local tracker, graph, known, all = finder.tracker, finder.graph, {}, {}
  local function situation_at(node, memory, may_add)
    memory = graph.reactive and tracker.nothing or memory
    local key = node.index .. ":" .. tracker.key(memory)
    if not known[key] and may_add then
      known[key] = { node = node, memory = memory, moves = {}, by_segment = {} }
      all[#all + 1] = known[key]
    end
    return known[key]
  end
  local function move(from, segment, is_tested, may_add)
    if not from.by_segment[segment] then
      local memory, changes = tracker:after(from.memory, segment)
      local is_plain = memory and (is_tested or changes == 0 or segment.branch.forgets)
      local target = is_plain and situation_at(segment.target, memory, may_add)
      from.by_segment[segment] = target and { segment = segment, target = target } or nil
    end
    return from.by_segment[segment]
  end
  local start, paths = situation_at(graph.start, tracker.nothing, true), {}
  for number, run in ipairs(runs) do
    local at = start
    paths[number] = {}
    for position, segment in ipairs(run.segments) do
      paths[number][position] = move(at, segment, true, true)
      at = paths[number][position].target
    end
    at.ends_test = true
  end
  local most = #all + #graph.nodes + MOST_FURTHER
  for _, from in ipairs(all) do
    for _, segment in ipairs(from.node.outgoing) do
      from.moves[#from.moves + 1] = finder.routes.weight[segment] and move(from, segment, false, #all < most)
    end
  end
  return all, paths
end

-- A way that gets stuck short of an end is none.
local function drop_dead_ends(all, routes)
  local ends = weft.list(all):select(function(situation)
    return situation.ends_test or situation.node.final or not routes.to_end.cost[situation.node]
  end)
  local alive = walks.leading_to(ends, all, function(situation)
    return weft.list(situation.moves):collect("target")
  end)
  for _, situation in ipairs(all) do
    situation.moves = weft.list(situation.moves):select(function(move)
      return alive[move.target]
    end)
  end
end

local function moves_from(situation)
  return situation.moves
end

local function has_steps(move)
  return move.segment.steps[1] ~= nil
end

---@param finder runs.Finder
---@param runs runs.Run[]
---@param steps design.Steps
---@param closer design.Closer?
---@return design.State start
return function(finder, runs, steps, closer)
  local all, paths = explore(finder, runs)
  drop_dead_ends(all, finder.routes)
  local ending, resting, chains, branches = { name = "end", final = true, ways = {} }, {}, {}, 0
  local function state_of(situation, name)
    if not situation.state then
      local node = situation.node
      local keeps_name = finder.graph.reactive or not node.outgoing[1]
      situation.state = { name = keeps_name and node.name or name, final = node.final, ways = {}, taken = {} }
      resting[#resting + 1] = situation
    end
    return situation.state
  end
  local function after_first_step(move)
    local segment, key = move.segment, ("%p%p"):format(move.segment, move.target)
    if not chains[key] then
      local tail, state = steps:tail(segment), state_of(move.target, "after " .. segment.steps[#segment.steps].action)
      for position = #tail, 1, -1 do
        state =
          { name = "after " .. segment.steps[position].action, ways = { { step = tail[position], target = state } } }
      end
      chains[key] = state
    end
    return chains[key]
  end
  local function add_way(state, moves)
    local items, last = weft.list(moves):collect("segment"), moves[#moves]
    if closer and not has_steps(last) then
      closer:close(items)
    end
    local label = items[#items].steps[1]
    local step = label and steps:step(label, items:select("branch"))
    local target = step and (has_steps(last) and after_first_step(last) or ending)
    local key = ("%p%p"):format(step, target)
    if not step then
      state.final = state.final or last.target.node.final
    elseif not state.taken[key] then
      state.taken[key], state.ways[#state.ways + 1] = true, { step = step, target = target }
    end
    branches = branches + #moves
    if branches > MAXIMUM_BRANCHES then
      local problem = "too many decisions follow each other with no step between; put one between them"
      weft.raise("limit/diagram", finder.graph.flow, problem)
    end
  end
  local start = state_of(all[1], "start")
  for _, path in ipairs(paths) do
    local state, first = start, 1
    for position, move in ipairs(path) do
      if has_steps(move) or position == #path then
        add_way(state, table.move(path, first, position, 1, {}))
        state, first = move.target.state, position + 1
      end
    end
  end
  for _, situation in ipairs(resting) do
    for _, moves in ipairs(walks.cover(situation, moves_from, has_steps)) do
      local last = moves[#moves]
      if last and (has_steps(last) or last.target.node.final) then
        add_way(situation.state, moves)
      end
    end
  end
  return start
end
