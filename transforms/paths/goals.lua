-- Coverage criteria. Each lists its goals, and is a machine that reads a path and tells which goals each step meets.
local graphs = require("transforms.models.graphs")
local tables = require("weft.tables")
local weft = require("weft")

---@class paths.Goal
---@field name string? else its edges tell it
---@field edges paths.Edge[]? to be taken in a row
---@field node paths.Node? where only visiting this node meets it
---@field element {where: any}

---@class paths.Criterion
---@field noun string
---@field goals paths.Goal[]
---@field size integer how many contexts there are
---@field read fun(context: integer, edge: paths.Edge): integer, integer[] from context 1: the next, and the goals met

local goals = {}

local NONE = weft.list()
local MAXIMUM_WORK = 2000000

local function without_context(noun, found, met)
  local function read(_, edge)
    return 1, met[edge.index]
  end
  return { noun = noun, goals = found, size = 1, read = read }
end

local function edges(graph)
  local found, met = {}, {}
  for _, edge in ipairs(graph.edges) do
    found[#found + 1] = not edge.repeats and { edges = { edge }, element = edge.drawn } or nil
    met[edge.index] = met[(edge.repeats or edge).index] or { #found }
  end
  return without_context("edge", found, met)
end

local function nodes(graph)
  local found, numbers, met = {}, {}, {}
  for _, node in ipairs(graph.nodes) do
    if node.members[1] then
      found[#found + 1] = { name = node.name, node = node, element = node.members[1] }
      numbers[node] = #found
    end
  end
  for _, edge in ipairs(graph.edges) do
    met[edge.index] = { numbers[edge.target], edge.source ~= edge.target and numbers[edge.source] or nil }
  end
  return without_context("node", found, met)
end

local function requirements(graph)
  local found, numbers, met = {}, {}, {}
  for _, part in ipairs(graph.parts) do
    for _, element in ipairs(graphs.elements(part)) do
      for _, name in ipairs(element.requirements or NONE) do
        found[#found + 1] = not numbers[name] and { name = name, element = element } or nil
        numbers[name] = numbers[name] or #found
      end
    end
  end
  for _, edge in ipairs(graph.edges) do
    met[edge.index] = goals.requirements(edge, true):collect(function(name)
      return numbers[name]
    end)
  end
  return without_context("requirement", found, met)
end

-- The context is the longest end of the path that a goal begins with. No goal lies inside another.
local function sequences(noun, paths)
  local found, children, ending, fallback = {}, { {} }, {}, {}
  for number, path in ipairs(paths) do
    local context = 1
    for _, edge in ipairs(path) do
      if not children[context][edge.index] then
        children[#children + 1] = {}
        children[context][edge.index] = #children
      end
      context = children[context][edge.index]
    end
    found[number], ending[context] = { edges = path, element = path[1].drawn }, { number }
  end
  local function follow(context, index)
    while context and not children[context][index] do
      context = fallback[context]
    end
    return context and children[context][index] or 1
  end
  local queue = { 1 }
  for _, context in ipairs(queue) do
    for index, child in pairs(children[context]) do
      fallback[child], queue[#queue + 1] = follow(fallback[context], index), child
    end
  end
  local function read(context, edge)
    local after = follow(context, (edge.repeats or edge).index)
    return ending[after] and fallback[after] or after, ending[after] or NONE
  end
  return { noun = noun, goals = found, size = #children, read = read }
end

local function spender(graph, noun)
  local work = 0
  return function(amount)
    work = work + amount
    if work > MAXIMUM_WORK then
      local format = "the graph has too many %ss to list; cover its edges instead"
      weft.raise("limit/paths", graphs.place(graph.parts[1]), format, noun)
    end
  end
end

-- An edge that is in no pair counts as one.
local function edge_pairs(graph)
  local paths, entered, spend = {}, weft.list(graph.edges):indexBy("target"), spender(graph, "edge pair")
  for _, edge in ipairs(graph.edges) do
    if not edge.repeats then
      spend(2 * #edge.target.out)
      for _, second in ipairs(edge.target.out) do
        paths[#paths + 1] = { edge, second }
      end
      paths[#paths + 1] = not entered[edge.source] and not edge.target.out[1] and { edge } or nil
    end
  end
  return sequences("edge pair", paths)
end

-- A prime path repeats no node, but that it may end where it began, and lies inside no other such path.
local function prime_paths(graph)
  local paths, sources, spend = {}, {}, spender(graph, "prime path")
  for _, edge in ipairs(graph.edges) do
    tables.append(sources, edge.target, (edge.repeats or edge).source)
  end
  for _, first in ipairs(graph.nodes) do
    local path, tried, on_path = {}, { 0 }, { [first] = true }
    local function keep(last)
      spend(#path)
      paths[#paths + 1] = table.move(path, 1, #path, 1, { [#path + 1] = last })
    end
    local function is_maximal(node)
      return weft.list(node.out):forAll(function(edge)
        return on_path[edge.target] and edge.target ~= first
      end) and (sources[first] or weft.list()):forAll(function(source)
        return on_path[source]
      end)
    end
    while tried[1] do
      local node = path[1] and path[#path].target or first
      tried[#tried] = tried[#tried] + 1
      local edge = node.out[tried[#tried]]
      spend(1)
      if not edge then
        if path[1] and is_maximal(node) then
          keep()
        end
        on_path[node], tried[#tried], path[#path] = nil, nil, nil
      elseif edge.target == first then
        keep(edge)
      elseif not on_path[edge.target] and not edge.repeats then
        on_path[edge.target], tried[#tried + 1], path[#path + 1] = true, 0, edge
      end
    end
  end
  return sequences("prime path", paths)
end

---@type table<string, fun(graph: paths.Graph): paths.Criterion>
goals.criteria =
  { edge = edges, node = nodes, requirement = requirements, ["edge-pair"] = edge_pairs, ["prime-path"] = prime_paths }

---Those of the edge and of the node that it leads to.
---@param edge paths.Edge
---@param with_source boolean?
---@return weft.List
function goals.requirements(edge, with_source)
  local source = with_source and not edge.repeats and edge.drawn.source
  if not (source and source.requirements or edge.drawn.requirements or edge.arrival.requirements) then
    return NONE
  end
  local names = weft.list():union(source and source.requirements or NONE):union(edge.drawn.requirements or NONE)
  return names:union(edge.arrival.requirements or NONE):asSet()
end

---@param source string
---@param action string
---@param target string
---@return string
function goals.edge_name(source, action, target)
  return ("%s -[%s]-> %s"):format(source, action, target)
end

---@param goal paths.Goal
---@return string
function goals.name(goal)
  local name = goal.name or goal.edges[1].source.name
  for _, edge in ipairs(goal.edges or NONE) do
    name = goals.edge_name(name, edge.action, edge.target.name)
  end
  return name
end

---Calls `meet` for each time that the path meets a goal.
---@param criterion paths.Criterion
---@param path paths.Edge[]
---@param meet fun(goal: integer)
function goals.follow(criterion, path, meet)
  local context = 1
  for _, edge in ipairs(path) do
    local after, met = criterion.read(context, edge)
    for index = 1, #met do
      meet(met[index])
    end
    context = after
  end
end

---@param criterion paths.Criterion
---@param paths paths.Edge[][]
---@param met? table<integer, true> the set to add to
---@return table<integer, true> met the goals that the paths meet
function goals.met_by(criterion, paths, met)
  met = met or {}
  for _, path in ipairs(paths) do
    goals.follow(criterion, path, function(goal)
      met[goal] = true
    end)
  end
  return met
end

return goals
