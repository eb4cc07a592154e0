-- Ordering paths, and selecting them for what they cover or weigh.
local goals = require("transforms.paths.goals")
local weft = require("weft")

local choose = {}

---@param path paths.Edge[]
---@return number
function choose.weight(path)
  local weight = 0
  for _, edge in ipairs(path) do
    weight = weight + edge.weight
  end
  return weight
end

---@param path paths.Edge[]
---@return string
function choose.key(path)
  local indices = {}
  for position, edge in ipairs(path) do
    indices[position] = edge.index
  end
  return table.concat(indices, " ")
end

---Shorter and heavier paths come first.
---@param paths paths.Edge[][]
---@param first "length"|"weight"
---@return paths.Edge[][] paths
function choose.sort(paths, first)
  local weights = {}
  for _, path in ipairs(paths[2] and paths or {}) do
    weights[path] = choose.weight(path)
  end
  table.sort(paths, function(a, b)
    if weights[a] == weights[b] or first == "length" and #a ~= #b then
      return #a < #b
    end
    return weights[a] > weights[b]
  end)
  return paths
end

---Again and again takes the path that meets the most goals that are still open; of equals, the first.
---@param criterion paths.Criterion
---@param paths paths.Edge[][]
---@param kept paths.Edge[][] whose goals are met already
---@param most number
---@return paths.Edge[][]
function choose.greedily(criterion, paths, kept, most)
  local met, gains, picked = goals.met_by(criterion, kept), {}, {}
  local function gain_of(path)
    local seen, gain = {}, 0
    goals.follow(criterion, path, function(goal)
      gain, seen[goal] = gain + ((met[goal] or seen[goal]) and 0 or 1), true
    end)
    return gain
  end
  while #picked < most do
    local best, best_gain = nil, 0
    for position, path in ipairs(paths) do
      if (gains[position] or math.huge) > best_gain then -- Gains only shrink.
        gains[position] = gain_of(path)
        if gains[position] > best_gain then
          best, best_gain = path, gains[position]
        end
      end
    end
    if not best then
      break
    end
    picked[#picked + 1] = best
    goals.met_by(criterion, { best }, met)
  end
  return picked
end

---Gives the shortest test through each edge, the heaviest edge first, and whether it weighs more than the mean.
---@param unfolded paths.Unfolding
---@return fun(): paths.Edge[]?, boolean?
function choose.heavy(unfolded)
  local arcs, edges, position = {}, weft.list(), 0
  local function length(arc)
    return unfolded.depth[unfolded.from[arc]] + unfolded.remaining[unfolded.to[arc]]
  end
  for _, arc in ipairs(unfolded.arcs) do
    local edge = unfolded.edge[arc]
    edges[#edges + 1] = not arcs[edge] and edge or nil
    arcs[edge] = arcs[edge] and length(arcs[edge]) <= length(arc) and arcs[edge] or arc
  end
  local mean = choose.weight(edges) / #edges * (1 + 1e-9)
  edges = edges:sortBy(function(edge)
    return -edge.weight
  end)
  return function()
    position = position + 1
    local edge = edges[position]
    return edge and unfolded:path(unfolded:finish(unfolded:approach(arcs[edge]))), edge and edge.weight > mean
  end
end

return choose
