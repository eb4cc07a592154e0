-- Which tests of an earlier plan are still legal, and why the others are not.
local csv = require("weft.csv")
local follow = require("transforms.paths.follow")
local goals = require("transforms.paths.goals")
local read_plan = require("transforms.paths.plan_file")
local suite = require("transforms.paths.suite")
local weft = require("weft")

---@class paths.Changes
---@field kept weft.List of paths.Test
---@field dropped weft.List of `{id, cause}`
---@field added weft.List of paths.Test
---@field renamed string[] in words

local previous = {}

local function missing(position, step)
  local names = step.names
  local text = names and goals.edge_name(names.source, names.action, names.target)
  return ("step %d: the graph has no edge %s"):format(position, text or step.id)
end

-- The test's path as far as the graph has it, and why it stops.
local function path_of(test, follower, extras)
  local path, cause, node = {}, nil, nil
  for position, step in ipairs(test.steps) do
    local edge = follower:edge(step, node)
    if not edge then
      cause = cause or missing(position, step)
    elseif test.noted and test.noted[step] and (suite.notes(edge) or "") == "" then
      extras:add("notes that are not the graph's")
    end
    path[position], node = edge, edge and edge.target
  end
  return path, cause
end

---@param source string|paths.Earlier the plan's file, or what it would hold
---@param rules paths.Rules
---@param output? string where the new plan goes
---@return paths.Changes changes with none added yet
function previous.review(source, rules, output)
  local earlier = type(source) == "string" and read_plan(source) or source --[[@as paths.Earlier]]
  local follower, taken = follow.graph(rules.graph, earlier), {}
  local changes = { kept = weft.list(), dropped = weft.list(), added = weft.list(), renamed = follower.renamed }
  for _, test in ipairs(earlier.tests) do
    if taken[test.id] then
      weft.raise("paths/previous-plan", test.where, "a second test has the id %s", test.id)
    end
    local path, cause = path_of(test, follower, earlier.extras)
    cause, taken[test.id] = cause or rules:fault(path), true
    test.path, test.automated = path, csv.truth(tostring(test.automated)) == true
    if cause then
      changes.dropped:add({ id = test.id, cause = cause })
    else
      changes.kept:add(test)
    end
  end
  if type(source) == "string" then
    require("transforms.lib.in_place")(source, output, earlier.extras)
  end
  return changes
end

return previous
