-- PICT's sub-models: each gets a small array of its own, whose rows then act as the values of one parameter.
local engine = require("transforms.combinatorial.engine")
local strengths = require("transforms.combinatorial.strengths")
local tables = require("weft.tables")
local weft = require("weft")

-- Adds a parameter with a value for each combination that the rows give the sub-model.
local function add_bundle(encoding, submodel, rows)
  local combinations, seen = {}, {}
  for _, row in ipairs(rows) do
    local cells = submodel.parameters:collect(function(parameter)
      return encoding:cell(parameter, row[parameter])
    end)
    local key = cells:join(" ")
    combinations[#combinations + 1], seen[key] = not seen[key] and cells or nil, true
  end
  local bundle = encoding:hide(#combinations)
  for value, cells in ipairs(combinations) do
    for _, cell in ipairs(cells) do
      encoding:add({ { -encoding:cell(bundle, value), cell } })
    end
  end
  return bundle
end

-- The seeds with the values that their rows give the sub-model, so that all sub-models agree on them.
local function extended(seeds, submodel, rows)
  local longer = {}
  for index, seed in ipairs(seeds) do
    longer[index] = tables.merge(seed)
    for _, parameter in ipairs(submodel.parameters) do
      longer[index][parameter] = rows[index][parameter]
    end
  end
  return longer
end

---Rows that combine the sub-models' own rows. Constraints across sub-models may leave tuples that these cannot hold.
---@param task combinatorial.Task some row is valid
---@param settings combinatorial.Settings
---@return parameters.Row[]
return function(task, settings)
  local space, strength = task.encoding.space, settings.strength or 2
  local submodels = strengths.of_submodels(space, strength)
  local encoding, seeds, share = task.encoding:fork(), task.seeds, task.share / (#submodels + 2)
  local units, bundled = weft.list(), {}
  for _, submodel in ipairs(submodels) do
    local groups = { engine.group(encoding, submodel.parameters, submodel.strength) }
    local rows = engine.run({ encoding = task.encoding, groups = groups, seeds = seeds, share = share }, settings).rows
    seeds = extended(seeds, submodel, rows)
    units:add(add_bundle(encoding, submodel, rows))
    tables.set(submodel.parameters, bundled)
  end
  for index, parameter in ipairs(space.parameters) do
    units:add(not bundled[index] and not parameter.result and index or nil)
  end
  local groups = { engine.group(encoding, units, strength) }
  return engine.run({ encoding = encoding, groups = groups, seeds = seeds, share = share }, settings).rows
end
