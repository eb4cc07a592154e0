-- --shard K/N: deals the tests out, each to the shard with the fewest steps so far, and keeps those of shard K.
local passes = require("transforms.suites.passes")
local weft = require("weft")
local words = require("weft.words")

local MOST_SHARDS = 1000

local shard = {}

shard.option = { name = "shard", value = "K/N", help = "keep the Kth of N even parts of the tests" }

---@param options table
---@return integer? own
---@return integer count
function shard.parse(options)
  if not options.shard then
    return nil, 1
  end
  local own, count = options.shard:match("^%s*(%d+)%s*/%s*(%d+)%s*$")
  own, count = tonumber(own), tonumber(count)
  if not own or own < 1 or own > count or count > MOST_SHARDS then
    weft.raise("option/value", nil, "--shard takes K/N, where 1 <= K <= N <= 1000, not '%s'", options.shard)
  end
  return own, count --[[@as integer]]
end

---Returns a function that deals a test of so many steps, and says whether shard `own` got it.
---A load is steps * MOST_SHARDS + the shard's number from 0, so that ties go to the first; `loads` is a heap.
---@param loads integer[]
---@param own integer
---@return fun(steps: integer): boolean
local function dealer(loads, own)
  return function(steps)
    local load, at = loads[1] + (steps + 1) * MOST_SHARDS, 1
    while loads[2 * at] do
      local child = 2 * at + ((loads[2 * at + 1] or math.huge) < loads[2 * at] and 1 or 0)
      if load < loads[child] then
        break
      end
      loads[at], at = loads[child], child
    end
    loads[at] = load
    return load % MOST_SHARDS == own - 1
  end
end

---@param count integer
---@return weft.List
local function empty_loads(count)
  local loads = weft.list()
  for index = 1, count do
    loads[index] = index - 1
  end
  return loads
end

---Deals one list of tests as the options say; without --shard it keeps all.
---@param options table
---@return fun(steps: integer): boolean
function shard.dealer(options)
  local own, count = shard.parse(options)
  return dealer(empty_loads(count), own or 1)
end

---@param suite suites.Suite
---@param start_dealing fun(): fun(steps: integer): boolean
local function restrict(suite, start_dealing)
  local all_tests = suite.tests
  local all_lines = suite.native and suite.native.lines
  function suite.tests()
    local next_test, takes = all_tests(), start_dealing()
    return passes.filter(next_test, function(test)
      return takes(#test.steps)
    end)
  end
  suite.native = all_lines
    and {
      lines = function(stream, layout)
        all_lines(stream, layout, start_dealing())
      end,
    }
end

---Restricts the suites, taken as one, to the shard that the options name.
---@param suites suites.Suite[]
---@param options table
---@return suites.Suite[]
function shard.select(suites, options)
  local own, count = shard.parse(options)
  if not own then
    return suites
  end
  local loads = empty_loads(count)
  for index, suite in ipairs(suites) do
    local before = loads:toArray()
    if index < #suites then
      local deal = dealer(loads, own)
      for test in suite.tests() do
        deal(#test.steps)
      end
    end
    restrict(suite, function()
      return dealer(before:toArray(), own)
    end)
  end
  weft.log("shard %d of %s: any guarantee holds for all shards together", own, words.number(count))
  return suites
end

return shard
