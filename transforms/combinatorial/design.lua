-- A covering array for a space.
--
-- A row has at most one negative value, and a tuple without one counts only in a row without one. So the array falls
-- into parts that share nothing: the positive rows, and for each negative value the rows that have it.
local create_encoding = require("transforms.models.parameters.clauses")
local engine = require("transforms.combinatorial.engine")
local strengths = require("transforms.combinatorial.strengths")
local weft = require("weft")
local wording = require("transforms.combinatorial.wording")

---@class combinatorial.Settings
---@field strength? integer 2 unless given
---@field effort? "low"|"default"|"high" low is the greedy array, without any search
---@field seed? integer
---@field seeds? parameters.Row[] the first rows, in place of the model's; each must be without fault
---@field parameters? parameters.Parameter[] the only ones to combine
---@field listed? integer how many missing tuples to list
---@field most_tuples? integer
---@field searches? integer
---@field work? number
---@field progress? fun(rows: integer, done: number)
---@field interrupted? boolean

---@class combinatorial.Array
---@field rows parameters.Row[] the seeds first, completed
---@field strength integer the highest in use
---@field mixed boolean whether there are others
---@field bundled boolean whether sub-models chose the rows, which the lower bound leaves aside
---@field lower_bound integer
---@field tuples integer that some valid row could hold
---@field seeded_tuples integer that the seeds hold as they were given
---@field missing parameters.Value[][] some of the others
---@field unmet parameters.Condition[] the required interactions that no seed is known to satisfy
---@field impossible parameters.Value[] the values that no valid row has
---@field interrupted boolean

---@class combinatorial.Part
---@field negative? parameters.Value
---@field seeds parameters.Row[]
---@field places integer[] of those among all seeds
---@field interactions parameters.Condition[]

local POSITIVE = "positive"

local function fail_contradiction(space)
  local clashing = assert(space:solver():explain({}))
  local cause = #clashing == 1 and "this constraint cannot hold" or "these constraints contradict each other"
  local format = "no test is valid: %s%s"
  weft.raise("parameters/contradiction", clashing:last().where, format, cause, wording.constraints(clashing))
end

-- The negative value that a row must have to answer the question, or POSITIVE; nothing if no row does.
local function part_for(space, question)
  local solver = space:solver()
  local row = solver:find(setmetatable({ positive = true }, { __index = question })) or solver:find(question)
  return row and (space:values(row):any("negative") or POSITIVE)
end

local function place_interaction(space, interaction)
  local question = { conditions = { interaction } }
  local part = part_for(space, question)
  if not part and not space:solver():find({}) then
    fail_contradiction(space)
  end
  local reasons = not part and wording.constraints(assert(space:solver():explain(question)))
  return part
    or weft.raise("parameters/impossible", interaction.where, "no valid test has %s%s", interaction.text, reasons)
end

local function unmet_interactions(space, seeds)
  return space.interactions:reject(function(interaction)
    return weft.list(seeds):exists(function(seed)
      return #space:values(seed) == #space.parameters and interaction.holds(seed)
    end)
  end)
end

---@return combinatorial.Part[]
local function split(space, seeds, interactions)
  local parts, by_key = {}, {}
  for index = 0, #space.negatives do
    parts[index + 1] = { negative = space.negatives[index], seeds = {}, places = {}, interactions = {} }
    by_key[space.negatives[index] or POSITIVE] = parts[index + 1]
  end
  for place, seed in ipairs(seeds) do
    local values = #space.negatives > 0 and space:values(seed)
    local key = values and (values:any("negative") or #values < #space.parameters and part_for(space, { row = seed }))
    table.insert(by_key[key or POSITIVE].seeds, seed)
    table.insert(by_key[key or POSITIVE].places, place)
  end
  for _, interaction in ipairs(interactions) do
    table.insert(by_key[place_interaction(space, interaction)].interactions, interaction)
  end
  return parts
end

local function groups_of(encoding, demands, negative)
  local groups = weft.list()
  for _, demand in ipairs(demands) do
    if not negative then
      groups:add(engine.group(encoding, demand.parameters, demand.strength))
    elseif demand.strength > 1 and demand.parameters:includes(negative.parameter.index) then
      groups:add(engine.group(encoding, demand.parameters:excluding(negative.parameter.index), demand.strength - 1))
    end
  end
  if negative and #groups == 0 then
    groups:add({ encoding:cell(negative.parameter.index, negative.index), strength = 1, sizes = { 1 } })
  end
  return groups
end

---@return combinatorial.Task
local function task_of(part, base, demands)
  local space, encoding = base.space, base:fork()
  for _, value in ipairs(space.negatives) do
    encoding:add({ { encoding:cell(value.parameter.index, value.index) * (value == part.negative and 1 or -1) } })
  end
  local groups, required = groups_of(encoding, demands, part.negative), { strength = 1, sizes = { #part.interactions } }
  for index, interaction in ipairs(part.interactions) do
    required[index] = encoding:switch(encoding:of(interaction))
  end
  groups:add(required[1] and required)
  -- The positive rows get half of the effort, and the negative values share the rest.
  local share = 1
  if #space.negatives > 0 then
    share = part.negative and 0.5 / #space.negatives or 0.5
  end
  return { encoding = encoding, groups = groups, seeds = part.seeds, share = share }
end

-- What is counted and bounded is what the groups ask; sub-models only choose the rows.
local function solve(part, task, settings)
  if part.negative or not task.encoding.space.groups:exists("bundled") then
    return engine.run(task, settings)
  end
  local result = engine.run(setmetatable({ share = 0 }, { __index = task }), settings)
  if #result.rows > 0 then
    local seeds = require("transforms.combinatorial.submodels")(task, settings)
    result.rows = engine.run(setmetatable({ seeds = seeds, share = task.share / 4 }, { __index = task }), settings).rows
  end
  return result
end

local function add_missing(array, values, part, result, listed)
  for _, cells in ipairs(result.unseeded) do
    local tuple = weft.list(cells):collect(function(cell)
      return values[cell]
    end)
    if #tuple > 0 and #array.missing < listed then
      array.missing[#array.missing + 1] = tuple:including(part.negative):asSet():sortBy(function(value)
        return value.parameter.index
      end)
    end
  end
end

local function precedes(left, right)
  for index = 1, math.min(#left, #right) do
    local one, other = left[index], right[index]
    if one ~= other then
      return one.parameter.index < other.parameter.index or one.parameter == other.parameter and one.index < other.index
    end
  end
  return #left < #right
end

local function gather(array, part, result)
  for index, row in ipairs(result.rows) do
    array.rows[part.places[index] or #array.rows + 1] = row
  end
  array.lower_bound = array.lower_bound + result.lower_bound
  array.tuples = array.tuples + result.tuples - #part.interactions
  array.seeded_tuples = array.seeded_tuples + result.seeded_tuples
end

---Fails, with the constraints to blame, if no row is valid or a required interaction is impossible.
---@param space parameters.Space
---@param given? combinatorial.Settings
---@return combinatorial.Array
return function(space, given)
  local settings = setmetatable({}, { __index = given }) --[[@as combinatorial.Settings]]
  local demands, base = strengths.demands(space, settings.strength or 2, settings.parameters), create_encoding(space)
  engine.admit(groups_of(base, demands), space.where, settings.most_tuples)
  for _, constraint in ipairs(space.constraints) do
    base:add(base:of(constraint))
  end
  local seeds, values = settings.seeds or space:valid_rows(space.seeds), space.parameters:collect("values")
  local array =
    { rows = table.move(seeds, 1, #seeds, 1, {}), lower_bound = 0, tuples = 0, seeded_tuples = 0, missing = {} }
  array.unmet, array.strength = unmet_interactions(space, seeds), demands:collect("strength"):max() or 0
  array.mixed, array.bundled = #demands > 1, space.groups:exists("bundled")
  local live = {}
  for _, part in ipairs(split(space, seeds, array.unmet)) do
    local result = solve(part, task_of(part, base, demands), settings)
    gather(array, part, result)
    add_missing(array, values, part, result, settings.listed or 0)
    for cell, value in ipairs(values) do
      live[value] = live[value] or result.live[cell]
    end
  end
  array.impossible = values:reject(function(value)
    return live[value]
  end)
  if #array.impossible == #values then
    fail_contradiction(space)
  end
  table.sort(array.missing, precedes)
  array.interrupted = settings.interrupted or false
  return array
end
