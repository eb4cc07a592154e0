-- A covering array in which each test of the level above has a refinement.
--
-- The engine can be left to choose those refinements, which finds the best small arrays, or be given them as seed rows,
-- which leaves it less to search in large ones. Both are tried.
local design = require("transforms.combinatorial.design")
local rows = require("transforms.combinatorial.refinement.rows")
local weft = require("weft")

-- The targets that a seed must fix for its row to refine the value, whatever the others become.
local function binding_targets(refinement, value)
  local tuples = refinement.tuples[value]
  return refinement.targets:reject(function(target)
    return #rows.distinct(tuples, refinement.targets:excluding(target)) * #target.values == #tuples
  end)
end

-- Picks tuples by a generator of its own, so that a test set does not depend on which others were made before it.
local function seeder(view)
  local refinements, binding, state = view.level.mapping.refinements, {}, 1
  local function seed(abstract, witness)
    local row = {}
    for index, refinement in ipairs(refinements) do
      local tuples = refinement.tuples[abstract[index]]
      binding[tuples] = binding[tuples] or binding_targets(refinement, abstract[index])
      state = state * 48271 % 2147483647
      for _, target in ipairs(binding[tuples]) do
        row[target.index] = (witness or tuples[state % #tuples + 1])[target.index]
      end
    end
    return row
  end
  return function(abstract, witness)
    local row = seed(abstract)
    return view.space:solver():find({ row = row }) and row or seed(abstract, witness)
  end
end

local function attempt(space, seeds, settings)
  return design(space, setmetatable({ seeds = seeds }, { __index = settings }))
end

---@param view refinement.View
---@param above refinement.Test[]
---@param given parameters.Row[] the user's valid tests, which come first
---@param settings combinatorial.Settings
---@return combinatorial.Array
---@return {test: refinement.Test, reasons: weft.List}[] lost the tests above that no valid row refines
return function(view, above, given, settings)
  if #above == 0 then
    return attempt(view.space, given, settings), {}
  end
  local space, mapping, lost, interactions = view.space, assert(view.level.mapping), {}, {}
  local seeds, seed_for, is_done = weft.list():union(given), seeder(view), {}
  for _, row in ipairs(given) do
    is_done[rows.key(mapping:abstract(row), mapping.above.parameters)] = true
  end
  for _, test in ipairs(above) do
    local key = rows.key(test.row, mapping.above.parameters)
    local question = { conditions = { space:condition(mapping:refines(test.row), view.where, "") } }
    local witness = space:solver():find(question)
    if not witness then
      lost[#lost + 1] = { test = test, reasons = space:solver():explain(question) }
    elseif not is_done[key] then
      interactions[#interactions + 1] = { expression = question.conditions[1].tree, where = view.where }
      seeds[#seeds + 1], is_done[key] = seed_for(test.row, witness), true
    end
  end
  local seeded = attempt(space, seeds, settings)
  local free = #seeded.rows > #seeds and #interactions > 0 and attempt(view:requiring(interactions), given, settings)
  return free and #free.rows < #seeded.rows and free or seeded, lost
end
