-- Finds the steps of an earlier plan in today's graph: by id and names, by names, by id, and at last through renames.
-- Names come before ids since ids can be given or renumbered later. What one way finds, no later way may take.
local goals = require("transforms.paths.goals")
local renames = require("transforms.paths.renames")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

---@class paths.Step an edge as a plan recorded it; one object for all tests that take it
---@field id string
---@field names paths.Names?

---@class paths.Recorded what a plan says of its graph
---@field steps weft.List of paths.Step, each once
---@field missed? weft.List the names of the goals that no test meets
---@field names_all? "edges"|"states" what it is known to name without a gap, by its steps and those goals

local follow = {}

---@class paths.Follower
---@field renamed string[] in words
---@field package found table<paths.Step, weft.List> the edges that a step may be, since calls and twins share names
---@field package by_id table<string, weft.List>
local Follower = {}
Follower.__index = Follower

-- Blanks do not count, since the text and the workbook do not keep them all.
local function bare(id)
  return (id:gsub("[%s%c]+", ""))
end

local function plain(name)
  return strings.squeeze(strings.one_line(name)) or ""
end

local function names_of(source, action, target)
  return { source = plain(source), action = plain(action), target = plain(target) }
end

local function text_of(names)
  return plain(goals.edge_name(names.source, names.action, names.target))
end

local function has_key(step)
  return not step.id:find("]->", 1, true)
end

-- What is left to pair: `lost` and `spare` are lists of names, each with its `step` or `edge`.
local function unpaired(graph, steps)
  local lost = weft.list(steps):collect(function(step)
    local names = step.names and names_of(step.names.source, step.names.action, step.names.target)
    return tables.merge(names or {}, { step = step, id = bare(step.id) })
  end)
  local spare = weft.list(graph.edges):collect(function(edge)
    return tables.merge(names_of(edge.source.name, edge.action, edge.target.name), { edge = edge, id = bare(edge.id) })
  end)
  return { lost = lost, spare = spare, found = {} }
end

local function pair(left, by)
  local spare_by_key, is_taken = left.spare:groupBy(by), {}
  left.lost = left.lost:reject(function(lost)
    local matches = spare_by_key[by(lost)]
    left.found[lost.step] = matches and matches:collect("edge")
    tables.set(matches or {}, is_taken)
    return matches
  end)
  left.spare = left.spare:reject(function(spare)
    return is_taken[spare]
  end)
end

local function by_id(entry)
  return entry.id
end

local function by_names(entry)
  return entry.action and text_of(entry) or false
end

local function by_both(entry)
  return entry.action and entry.id .. "\t" .. text_of(entry) or false
end

local function states_of(entries)
  return tables.set(entries:collect("source"), tables.set(entries:collect("target")))
end

local function key_of(entry)
  return entry.edge.drawn.key
end

-- A key tells a replacement from a rename, unless the graph has gained or lost all its keys since.
local function keep_renamable(left, all, missed)
  local has_keys, has_only_keys = all:exists(key_of), all:forAll(key_of)
  left.lost = left.lost:select(function(lost)
    return lost.action and not (has_keys and has_key(lost.step))
  end)
  left.spare = left.spare:select(function(spare)
    return not missed[text_of(spare)] and (has_only_keys or not key_of(spare))
  end)
end

local function without(states, ...)
  for state in pairs(tables.merge(...)) do
    states[state] = nil
  end
  return states
end

-- An edge that the plan does not name may be an old one that no test took, and then it is no other's new name.
local function follow_renames(left, all, recorded)
  local missed = tables.set(weft.list(recorded.missed or {}):collect(plain))
  keep_renamable(left, all, missed)
  local is_spare = tables.set(left.spare)
  local known = all:reject(function(entry)
    return is_spare[entry]
  end)
  local is_gone = without(states_of(left.lost), states_of(all))
  local is_fresh = without(states_of(left.spare), states_of(known), states_of(left.lost), missed)
  local states = renames.states(left.lost, left.spare, is_gone, is_fresh, recorded.names_all ~= nil)
  pair(left, by_names)
  local actions = recorded.names_all == "edges" and renames.actions(left.lost, left.spare) or {}
  pair(left, by_names)
  return weft.list(states):union(actions)
end

local function fitting(edges, node)
  local found = edges:select(function(edge)
    return edge.source == node or not node and edge.source.start
  end)
  return found:exists("repeats") and found:select("repeats") or found
end

---@param step paths.Step
---@param node paths.Node? where the test is; nil before its first step
---@return paths.Edge?
function Follower:edge(step, node)
  local edges = self.found[step]
  if not edges or not edges[2] and edges[1].source == node then
    return edges and edges[1]
  end
  local twins = fitting(edges, node)
  if not twins[1] then -- Its names are now those of an edge elsewhere.
    twins = fitting(self.by_id[bare(step.id)] or weft.list(), node)
  end
  twins = twins[1] and twins or edges
  return twins[tonumber(step.id:match(" %((%d+)%)$") or "")] or twins[1]
end

---The same for two records of an edge whose id and names have not changed.
---@param step paths.Step
---@return string
function follow.key(step)
  local names = step.names or { source = "", action = "", target = "" }
  return bare(step.id) .. "\t" .. bare(goals.edge_name(names.source, names.action, names.target))
end

---@param graph paths.Graph
---@param recorded paths.Recorded
---@return paths.Follower
function follow.graph(graph, recorded)
  local left = unpaired(graph, recorded.steps)
  local all = left.spare
  pair(left, by_both)
  pair(left, by_names)
  pair(left, by_id)
  local edges_by_id = weft.list(graph.edges):groupBy(function(edge)
    return bare(edge.id)
  end)
  local renamed = follow_renames(left, all, recorded)
  return setmetatable({ renamed = renamed, found = left.found, by_id = edges_by_id }, Follower)
end

return follow
