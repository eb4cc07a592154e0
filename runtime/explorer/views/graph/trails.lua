-- Follows recorded edges through edits. An edge's trail is what no rename changes: the page's ids, and the origin that
-- they were counted in. So what the page has edited is known, and only what another program has edited is inferred.
local follow = require("transforms.paths.follow")
local goals = require("transforms.paths.goals")
local tables = require("weft.tables")
local weft = require("weft")

---@class explore.GraphHistory
---@field graph paths.Graph as it is now
---@field ids table<table, string> the page's id of each of its drawn nodes and edges
---@field today weft.List the records of its edges
---@field saved weft.List those of the graph that the page saved last, perhaps before it was reloaded
---@field exported weft.List the same for the plan that it exported last
---@field opened fun(): weft.List the same for the file as it was opened

local trails = {}

local function trail_of(edge, ids)
  local drawn, caller = edge.drawn, edge.caller and trail_of(edge.caller, ids) or ""
  return table.concat({ caller, ids[drawn.source or false] or "", ids[drawn], ids[drawn.target] }, " ")
end

---@param graph paths.Graph
---@param ids table<table, string>
---@param origin string tells the bytes that the document was opened from
---@return weft.List records of the graph's edges, by index; each is a paths.Step
function trails.records(graph, ids, origin)
  return weft.list(graph.edges):collect(function(edge)
    local names = { source = edge.source.name, action = edge.action, target = edge.target.name }
    return { id = edge.id, names = names, trail = origin .. ":" .. trail_of(edge, ids) }
  end)
end

local function origin_of(record)
  return record and record.trail and record.trail:match("^[^:]*")
end

-- A deleted edge keeps its trail, for undo. It goes by its names, unless its twin has inherited those.
local function deleted(record, is_taken)
  local names = record.names
  local id = names and goals.edge_name(names.source, names.action, names.target) or record.id
  return { id = is_taken[id] and id .. " (deleted)" or id, trail = record.trail }
end

-- Replaces the records for which `find` gives another, or false for a deleted edge.
local function restate(records, find)
  local found, is_taken = {}, {}
  for number, record in ipairs(records) do
    found[number] = find(record)
    is_taken[found[number] and found[number].id or false] = true
  end
  for number, record in ipairs(records) do
    records[number] = found[number] == false and deleted(record, is_taken) or found[number] or record
  end
end

local function carry(records, version)
  local by_trail, origin = version:indexBy("trail"), origin_of(version[1])
  restate(records, function(record)
    if origin and origin_of(record) == origin then
      return by_trail[record.trail] or false
    end
  end)
end

-- Records get their trails from the version of the graph that has most of them; of equals, from the first.
local function recognise(records, versions)
  local keys, best, most = weft.list(records):indexBy(follow.key), {}, 0
  for _, version in ipairs(versions) do
    local known = version:select(function(record)
      return keys[follow.key(record)]
    end)
    if #known > most then
      best, most = known:indexBy(follow.key), #known
    end
  end
  restate(records, function(record)
    return best[follow.key(record)]
  end)
end

-- From the names of a file that the page has since saved and opened again, to those of that file.
local function cross_reload(records, history)
  local origin = origin_of(history.saved[1])
  if origin == origin_of(history.today[1]) then
    return
  elseif not origin_of(records[1]) and origin_of(history.exported[1]) == origin then
    recognise(records, { history.today, history.opened(), history.saved, history.exported })
  end
  carry(records, history.saved)
end

---Brings a snapshot's edges up to date.
---@param records table[]
---@param history explore.GraphHistory
---@param recorded? paths.Recorded if they are not all the edges of their graph
---@return string[] renamed what was taken for a rename, in words
function trails.update(records, history, recorded)
  local today = history.today
  local function is_own(record)
    return origin_of(record) == origin_of(today[1])
  end
  if weft.list(records):exists(is_own) then
    carry(records, today)
    return {}
  end
  cross_reload(records, history)
  local versions = weft.list({ today, history.exported, history.saved, history.opened() }):select(function(version)
    return is_own(version[1])
  end)
  recognise(records, versions)
  carry(records, today)
  local follower = follow.graph(history.graph, tables.merge(recorded or { names_all = "edges" }, { steps = records }))
  restate(records, function(record)
    if not is_own(record) then
      local edge = follower:edge(record)
      return edge and today[edge.index] or false
    end
  end)
  return follower.renamed
end

return trails
