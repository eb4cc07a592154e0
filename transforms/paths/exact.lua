-- The best plan for a few goals: the shortest test for every set of goals that one test can meet, then the best cover
-- by those sets. Sets are bit masks.
local costs = require("transforms.paths.costs")

local MAXIMUM_GOALS, BUDGET = 32, 400000

-- Breadth first over a state and the goals met so far, which together are one key.
local function shortest_tests(unfolded, masks)
  local queue, parent, arrival, length, tests, is_known, work = {}, {}, {}, {}, {}, {}, 0
  for position, start in ipairs(unfolded.starts) do
    queue[position], length[start << MAXIMUM_GOALS] = start << MAXIMUM_GOALS, 0
  end
  for _, key in ipairs(queue) do
    local state, mask = key >> MAXIMUM_GOALS, key & ((1 << MAXIMUM_GOALS) - 1)
    if unfolded.ends[state] and not is_known[mask] then
      is_known[mask], tests[#tests + 1] = true, { mask = mask, key = key, steps = length[key] }
    end
    for _, arc in ipairs(unfolded.out[state]) do
      local after = unfolded.to[arc] << MAXIMUM_GOALS | mask | masks[arc]
      if not length[after] and length[key] + 1 + unfolded.remaining[unfolded.to[arc]] <= unfolded.most then
        queue[#queue + 1], parent[after], arrival[after], length[after] = after, key, arc, length[key] + 1
      end
    end
    work = work + #unfolded.out[state]
    if work > BUDGET then
      return nil
    end
  end
  return tests,
    function(key)
      local walk = {}
      for position = length[key], 1, -1 do
        walk[position], key = arrival[key], parent[key]
      end
      return walk
    end
end

---@param unfolded paths.Unfolding
---@param wanted integer[] goals that can be met
---@param minimise "tests"|"steps"
---@return integer[][]? walks nil if that is too much work
return function(unfolded, wanted, minimise)
  if #wanted > MAXIMUM_GOALS then
    return nil
  end
  local bits, masks = {}, {}
  for position, goal in ipairs(wanted) do
    bits[goal] = 1 << (position - 1)
  end
  for _, arc in ipairs(unfolded.arcs) do
    masks[arc] = 0
    for _, goal in ipairs(unfolded.met[arc]) do
      masks[arc] = masks[arc] | (bits[goal] or 0)
    end
  end
  local tests, walk_to = shortest_tests(unfolded, masks)
  if not tests or not walk_to then
    return nil
  end
  local covers, work = { [0] = { tests = 0, steps = 0 } }, 0
  local function cover(missing)
    if not covers[missing] and work <= 4 * BUDGET then
      work = work + #tests
      for _, test in ipairs(tests) do
        local rest = test.mask & missing & -missing ~= 0 and cover(missing & ~test.mask)
        local plan = rest and { tests = rest.tests + 1, steps = rest.steps + test.steps, test = test, rest = rest }
        if plan and (not covers[missing] or costs.is_less(plan, covers[missing], minimise)) then
          covers[missing] = plan
        end
      end
    end
    return covers[missing]
  end
  local plan, walks = cover((1 << #wanted) - 1), {}
  while plan and plan.test do
    walks[#walks + 1], plan = walk_to(plan.test.key), plan.rest
  end
  return work <= 4 * BUDGET and walks or nil
end
