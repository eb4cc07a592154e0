-- Which states and actions have been renamed, told from the edges that a plan has lost and those new to it.
-- A wrong guess would keep a test for something else than it was written for, so a doubt means no rename.
local tables = require("weft.tables")
local weft = require("weft")

---@class paths.Names those of an edge
---@field source string
---@field action string
---@field target string

local renames = {}

-- A round settles the neighbours of what the last one did. A link that many states have tells none of them apart.
local MOST_ROUNDS, MOST_RIVALS = 20, 50
local TELLING_LINKS = 3

-- By open state, its links: the way, action and other end of each of its edges. An open end has no name yet.
-- A link maps to whether it leads into the state.
local function links_of(edges, is_open)
  local links = {}
  local function add(state, way, action, other)
    if is_open[state] then
      local far = is_open[other] and "?" or ":" .. other
      links[state] = links[state] or {}
      links[state][way .. action .. "\t" .. far] = way == "<"
    end
  end
  for _, edge in ipairs(edges) do
    local is_loop = edge.source == edge.target
    add(edge.source, is_loop and "=" or ">", edge.action, edge.target)
    add(edge.target, is_loop and "=" or "<", edge.action, edge.source)
  end
  return links
end

local function only_best(scores)
  local best, most = nil, 0
  for candidate, score in pairs(scores) do
    if score >= most then
      best, most = score > most and candidate or nil, score
    end
  end
  return best
end

-- If the plan names all states, one is known by most of its links, or by half of them with a way in. If not, the
-- candidate may be an old neighbour that no test took, so it must have every link, and several with a name.
local function suitors(links, holders, is_whole)
  local scores, is_entered, size, named, has_entry = {}, {}, 0, 0, false
  for link, is_entry in pairs(links) do
    size, named, has_entry = size + 1, named + (link:find("^.\t") and 0 or 1), has_entry or is_entry
    local states = holders[link] or {}
    for _, state in ipairs(#states <= MOST_RIVALS and states or {}) do
      scores[state], is_entered[state] = (scores[state] or 0) + 1, is_entered[state] or is_entry
    end
  end
  for state, score in pairs(scores) do
    local is_located = is_entered[state] or not has_entry
    local is_likely = 2 * score > size or is_located and 2 * score == size
    local is_certain = score == size and named >= TELLING_LINKS
    if not (is_certain or is_whole and is_likely) then
      scores[state] = nil
    end
  end
  return scores
end

-- The pairs of a gone and a fresh state that are each other's best match.
local function match_states(lost, spare, is_gone, is_fresh, is_whole)
  local holders, rivals, wanted = {}, {}, {}
  for state, links in pairs(links_of(spare, is_fresh)) do
    for link in pairs(links) do
      tables.append(holders, link, state)
    end
  end
  for state, links in pairs(links_of(lost, is_gone)) do
    local scores = suitors(links, holders, is_whole)
    for fresh, score in pairs(scores) do
      rivals[fresh] = rivals[fresh] or {}
      rivals[fresh][state] = score
    end
    wanted[state] = only_best(scores)
  end
  for state, fresh in pairs(wanted) do
    wanted[state] = only_best(rivals[fresh]) == state and fresh or nil
  end
  return wanted
end

---Gives the lost edges the new names of their states.
---@param lost paths.Names[]
---@param spare paths.Names[]
---@param is_gone table<string, true> the states that the graph no longer has
---@param is_fresh table<string, true> those that the plan does not know
---@param is_whole boolean whether the plan names every state that its graph had
---@return string[] renamed in words
function renames.states(lost, spare, is_gone, is_fresh, is_whole)
  local renamed = weft.list()
  for _ = 1, MOST_ROUNDS do
    local names = match_states(lost, spare, is_gone, is_fresh, is_whole)
    if not next(names) then
      break
    end
    for old, new in pairs(names) do
      is_gone[old], is_fresh[new] = nil, nil
      renamed:add(("the state '%s' is now '%s'"):format(old, new))
    end
    for _, edge in ipairs(lost) do
      edge.source, edge.target = names[edge.source] or edge.source, names[edge.target] or edge.target
    end
  end
  return renamed:sortBy()
end

local function ends_of(edge)
  return edge.source .. "\t" .. edge.target
end

local function sole_action(edges)
  local actions = edges and edges:collect("action"):asSet() or {}
  return not actions[2] and actions[1] or nil
end

---Gives a lost edge its new action, where one action between two states has made way for one other.
---@param lost weft.List of paths.Names
---@param spare weft.List of paths.Names
---@return string[] renamed in words
function renames.actions(lost, spare)
  local renamed, spare_by_ends = weft.list(), spare:groupBy(ends_of)
  for ends, edges in pairs(lost:groupBy(ends_of)) do
    local old, new = sole_action(edges), sole_action(spare_by_ends[ends])
    if old and new then
      renamed:add(("the action '%s' is now '%s'"):format(old, new))
      for _, edge in ipairs(edges) do
        edge.action = new
      end
    end
  end
  return renamed:asSet():sortBy()
end

return renames
