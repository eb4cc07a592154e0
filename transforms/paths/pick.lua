-- What `--pick` keeps of a list of tests. They have their ids and clusters by then, so picking changes neither.
local likeness = require("transforms.paths.likeness")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local pick = {}

-- Collecting "path" would join the paths into one.
local function paths_of(tests)
  local paths = {}
  for position, test in ipairs(tests) do
    paths[position] = test.path
  end
  return paths
end

local function uniform(listed, _, count)
  local picked = {}
  for number = 1, count do
    picked[number] = listed[1 + (number - 1) * (#listed - 1) // math.max(count - 1, 1)]
  end
  return picked
end

local function random(listed, _, count)
  local picked = {}
  for position, test in ipairs(listed) do
    picked[#picked + 1] = math.random(#listed - position + 1) <= count - #picked and test or nil
  end
  return picked
end

local function diverse(listed, kept, count)
  if count == #listed then
    return listed
  end
  local all = kept:union(listed)
  return weft.list(likeness.diverse(paths_of(all), #kept, count)):collect(function(position)
    return all[position]
  end)
end

local function one_of_each_cluster(listed, kept)
  local picked, has_test = {}, kept:indexBy("cluster")
  for cluster, members in pairs(listed:groupBy("cluster")) do
    picked[#picked + 1] = not has_test[cluster] and members[likeness.typical(paths_of(members))] or nil
  end
  return picked
end

---Each gives the listed tests that join the kept ones.
---@type table<string, fun(listed: weft.List, kept: weft.List, count: integer): paths.Test[]>
pick.METHODS = { uniform = uniform, random = random, diverse = diverse, clusters = one_of_each_cluster }

local function range_of(text)
  local prefix, first, last = text:match("^(P?)(%d+)%-?P?(%d*)$")
  if prefix then
    first, last = tonumber(first), tonumber(last) or tonumber(first)
    return first <= last and prefix or nil, first, last
  end
end

-- An id that the team gave may hold commas.
local function items_of(text, by_id)
  local pieces, items, first, most = strings.matches(text .. ",", "([^,]*),"), weft.list(), 1, 0
  for id in pairs(by_id) do
    most = math.max(most, select(2, id:gsub(",", "")))
  end
  while pieces[first] do
    local last = math.min(first + most, #pieces)
    while last > first and not by_id[strings.trim(table.concat(pieces, ",", first, last))] do
      last = last - 1
    end
    items:add(strings.filled(table.concat(pieces, ",", first, last)))
    first = last + 1
  end
  return items
end

-- Positions count the listed tests, and leave the kept ones in. Ids choose among both.
local function by_hand(text, listed, kept)
  local by_id, picked, has_ids = kept:union(listed):indexBy("id"), {}, false
  local function take(test, item)
    if not test then
      local format = "--pick takes uniform, random, diverse, clusters, ids, or positions from 1 to %d, not '%s'"
      weft.raise("option/value", nil, format, #listed, item)
    end
    picked[test] = true
  end
  for _, item in ipairs(items_of(text, by_id)) do
    local prefix, first, last = range_of(item)
    has_ids = has_ids or by_id[item] ~= nil or prefix == "P"
    if by_id[item] or not prefix then
      take(by_id[item], item)
    else
      for number = first, last do
        take(prefix == "P" and by_id["P" .. number] or prefix == "" and listed[number], item)
      end
    end
  end
  return has_ids and picked or tables.set(kept, picked)
end

---@param tests paths.Test[] each is given its `cluster`
---@param count integer
function pick.cluster(tests, count)
  for position, cluster in ipairs(likeness.clusters(paths_of(tests), count)) do
    tests[position].cluster = cluster
  end
end

---@param how string a method; or positions or ids, and their ranges, such as 1,4-6 or P1,P4-P6
---@param listed weft.List the new tests
---@param kept weft.List those of the previous plan
---@param size integer of the plan, for a method that needs one
---@return table<paths.Test, true> picked
function pick.tests(how, listed, kept, size)
  local method = pick.METHODS[how]
  if not method then
    return by_hand(how, listed, kept)
  end
  return tables.set(method(listed, kept, math.max(math.min(size - #kept, #listed), 0)), tables.set(kept))
end

return pick
