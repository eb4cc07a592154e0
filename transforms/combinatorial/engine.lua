-- One call of the engine: the limits on a request, and how much work it is given.
local covering = require("weft.covering")
local weft = require("weft")
local words = require("weft.words")

local engine = {}

local MOST_TUPLES = 500000000
local MOST_ROWS = 5000000
local MOST_STRENGTH = 64
local MOST_VALUES = 1000000

---@class combinatorial.Task
---@field encoding parameters.Encoding
---@field groups covering.Group[]
---@field seeds parameters.Row[]
---@field share number its part of the whole effort

-- By effort, from the number of tuples. The number of searches is not the machine's, so that all give the same array.
local BUDGETS = {
  low = function()
    return { work = 0 }
  end,
  default = function(tuples)
    local work = math.min(2e7 + 600 * tuples, 2.5e8 + 80 * tuples, 2e9)
    return { work = work, patience = math.min(work, 2e6 + 1e5 * tuples), searches = 1 }
  end,
  high = function(tuples)
    local searches = tuples < 1e5 and 8 or 4
    return { work = 4e10 / searches, patience = 2e7 + 1e6 * tuples, searches = searches }
  end,
}

---The tuples of a group, and the most that one choice of parameters has, before constraints.
---@param sizes integer[]
---@param strength integer
---@return number, number
local function count(sizes, strength)
  local tuples, largest = { [0] = 1.0 }, { [0] = 1.0 }
  for _, size in ipairs(sizes) do
    for length = math.min(#tuples + 1, strength), 1, -1 do
      tuples[length] = (tuples[length] or 0) + tuples[length - 1] * size
      largest[length] = math.max(largest[length] or 0, largest[length - 1] * size)
    end
  end
  return tuples[strength] or 0, largest[strength] or 0
end

---Fails if the groups are past a limit.
---@param groups {sizes: integer[], strength: integer}[]
---@param where any
---@param limit? integer
---@return number tuples
function engine.admit(groups, where, limit)
  local total, rows, strength = 0, 0, 0
  for _, group in ipairs(groups) do
    local tuples, largest = count(group.sizes, group.strength)
    total, rows, strength = total + tuples, math.max(rows, largest), math.max(strength, group.strength)
  end
  limit = limit or MOST_TUPLES
  local number = words.number
  if total > limit then
    local advice = "lower the strength, or raise it for a few parameters only"
    local format = "strength %d has %s tuples, and the limit is %s; %s"
    weft.raise("limit/combinations", where, format, strength, number(total), number(limit), advice)
  elseif rows > MOST_ROWS then
    local format = "strength %d has %s tuples and may need %s rows, and the limit is %s rows"
    weft.raise("limit/combinations", where, format, strength, number(total), number(rows), number(MOST_ROWS))
  elseif strength > MOST_STRENGTH then
    weft.raise("limit/combinations", where, "the highest strength is %d", MOST_STRENGTH)
  end
  return total
end

---The engine's form of a group. Negative values are in none.
---@param encoding parameters.Encoding
---@param parameters integer[]
---@param strength integer
---@return covering.Group
function engine.group(encoding, parameters, strength)
  local group = { strength = math.min(strength, #parameters), sizes = {} }
  for position, index in ipairs(parameters) do
    local parameter, before = encoding.space.parameters[index], #group
    for value = 1, encoding.sizes[index] do
      group[#group + 1] = not (parameter and parameter.values[value].negative) and encoding:cell(index, value) or nil
    end
    group.sizes[position] = #group - before
  end
  return group
end

---An interrupt sets `settings.interrupted`, and from then on no more work is spent on shrinking.
---@param task combinatorial.Task
---@param settings combinatorial.Settings
---@return covering.Result
function engine.run(task, settings)
  local encoding, space = task.encoding, task.encoding.space
  local tuples = engine.admit(task.groups --[[@as table]], space.where, settings.most_tuples)
  if weft.list():union(encoding.sizes):sum() > MOST_VALUES then
    local format = "the parameters have more than %s values in all"
    weft.raise("limit/combinations", space.where, format, words.number(MOST_VALUES))
  end
  local budget = BUDGETS[settings.interrupted and "low" or settings.effort or "default"](tuples)
  local seeds = {}
  for index, row in ipairs(task.seeds) do
    seeds[index] = space:values(row):collect(function(value)
      return encoding:cell(value.parameter.index, value.index)
    end)
  end
  local result = covering.generate({
    sizes = encoding.sizes,
    clauses = encoding.clauses,
    groups = task.groups,
    seeds = seeds,
    weights = space.parameters:collect("values"):collect("weight"),
    seed = (settings.seed or 1) & 0xffffffff,
    work = math.floor((budget.work > 0 and settings.work or budget.work) * task.share),
    patience = math.floor(math.min(settings.work or budget.patience or 0, 1e18)),
    searches = settings.searches or budget.searches,
    listed = settings.listed,
    progress = settings.progress,
  })
  settings.interrupted = settings.interrupted or result.interrupted
  for _, row in ipairs(#encoding.sizes > #space.parameters and result.rows or {}) do
    for hidden = #row, #space.parameters + 1, -1 do
      row[hidden] = nil
    end
  end
  return result
end

return engine
