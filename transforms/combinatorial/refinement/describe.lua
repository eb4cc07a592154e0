-- A short constraint for a set of rows. It is exact, but the search is greedy: there may be a shorter one.
--
-- Parameters that copy another, or vary freely, each give a conjunct. What is left is told by comparisons if they
-- suffice, perhaps with exceptions, and else case by case on the parameter that makes the fewest cases.
local constraints = require("transforms.combinatorial.refinement.constraints")
local rows = require("transforms.combinatorial.refinement.rows")
local tables = require("weft.tables")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local describe = {}

local MOST_ENUMERATED = 20000
local MOST_SPLITS_TRIED = 8

-- By the outcomes that occur when two values are compared.
local LESS, SAME, MORE = 1, 2, 4
local RELATIONS = { [LESS] = "<", [LESS | SAME] = "<=", [MORE] = ">", [MORE | SAME] = ">=", [LESS | MORE] = "!=" }

local function values_in(all, parameter)
  local counts, values = {}, {}
  for _, row in ipairs(all) do
    local value = row[parameter.index]
    values[#values + 1], counts[value] = not counts[value] and value or nil, (counts[value] or 0) + 1
  end
  table.sort(values)
  return values, counts
end

local function among(parameter, values)
  local node = { kind = "compare", operator = #values == 1 and "=" or "in", tree.name(parameter.name) }
  for index, value in ipairs(values) do
    node[index + 1] = constraints.literal(parameter, value)
  end
  return node
end

-- A comparison with one number that tells the values inside from those outside, if there is one.
local function bound(parameter, inside, outside)
  local function key(value)
    return parameter.keys[value]
  end
  inside, outside = weft.list(inside):sortBy(key), outside:sortBy(key)
  if key(inside:last()) < key(outside[1]) then
    return constraints.with_value(parameter, "<=", inside:last())
  elseif key(inside[1]) > key(outside:last()) then
    return constraints.with_value(parameter, ">=", inside[1])
  end
  return nil
end

---That the parameter has one of these values.
---@param parameter parameters.Parameter
---@param values integer[]
---@return conditions.Tree
local function membership(parameter, values)
  local is_inside = tables.set(values)
  local others = weft.list(rows.all_values(parameter)):reject(function(value)
    return is_inside[value]
  end)
  if #others == 0 then
    return tree.join("and", {})
  end
  local bounded = parameter.numeric and #values > 1 and bound(parameter, values, others)
  if bounded then
    return bounded
  end
  return 2 * #others < #values and constraints.negate(among(parameter, others)) or among(parameter, values)
end

local function outcome(left, right, row)
  local a, b = left.keys[row[left.index]], right.keys[row[right.index]]
  if a == b then
    return SAME
  elseif not left.numeric then
    return LESS | MORE
  end
  return a < b and LESS or MORE
end

local function outcomes(left, right, all)
  local seen = left.numeric == right.numeric and 0 or LESS | SAME | MORE
  for _, row in ipairs(all) do
    if seen == LESS | SAME | MORE then
      break
    end
    seen = seen | outcome(left, right, row)
  end
  return seen
end

-- Two constants that happen to agree are better told one by one.
local function without_copies(parameters, all)
  local originals, equalities = weft.list(), weft.list()
  for _, parameter in ipairs(parameters) do
    local original = #values_in(all, parameter) > 1
      and originals:any(function(earlier)
        return outcomes(earlier, parameter, all) == SAME
      end)
    originals:add(not original and parameter or nil)
    equalities:add(original and constraints.between(original, "=", parameter) or nil)
  end
  return originals, equalities
end

-- Those that hold in every row, and do not follow from the values alone.
local function comparisons(parameters, choices, all)
  local found = weft.list()
  for second, right in ipairs(parameters) do
    for first = 1, second - 1 do
      local left = parameters[first]
      local seen = outcomes(left, right, all)
      local pair = { choices[first], choices[second] }
      local is_open = RELATIONS[seen] and rows.count(pair) <= MOST_ENUMERATED
      if is_open and outcomes(left, right, rows.product({ left, right }, pair)) ~= seen then
        found:add({ left = left, right = right, seen = seen, tree = constraints.between(left, RELATIONS[seen], right) })
      end
    end
  end
  return found
end

-- What holds in every row: the values that each parameter takes, and the comparisons between parameters.
local function facts(parameters, all)
  local choices, trees = {}, weft.list()
  for position, parameter in ipairs(parameters) do
    choices[position] = values_in(all, parameter)
    trees:add(membership(parameter, choices[position]))
  end
  local compared = comparisons(parameters, choices, all)
  for _, comparison in ipairs(compared) do
    trees:add(comparison.tree)
  end
  return constraints.join("and", trees), choices, compared
end

-- The rows that the facts allow beyond the given ones. Nothing if there are too many to look at.
local function surplus(parameters, choices, compared, all)
  if rows.count(choices) > math.min(MOST_ENUMERATED, 16 * #all) then
    return nil
  end
  local _, is_given = rows.distinct(all, parameters)
  return weft.list(rows.product(parameters, choices)):select(function(row)
    return not is_given[rows.key(row, parameters)]
      and compared:forAll(function(comparison)
        return outcome(comparison.left, comparison.right, row) & ~comparison.seen == 0
      end)
  end)
end

local function is_free(parameter, parameters, all)
  local values, counts = values_in(all, parameter)
  for _, value in ipairs(values) do
    if counts[value] * #values ~= #all then
      return false
    end
  end
  return #values == 1 or #rows.distinct(all, parameters:excluding(parameter)) * #values == #all
end

-- Values that go with the same rest make one case.
local function cases_of(parameter, parameters, all)
  local rest = parameters:excluding(parameter)
  local by_value = weft.list(all):groupBy(function(row)
    return row[parameter.index]
  end)
  local cases, by_rest = { parameter = parameter, rest = rest }, {}
  for value, own in pairs(by_value) do
    local keys = weft.list(own):collect(function(row)
      return rows.key(row, rest)
    end)
    table.sort(keys)
    local key = keys:join(",")
    if not by_rest[key] then
      by_rest[key] = { values = {}, rows = own }
      cases[#cases + 1] = by_rest[key]
    end
    table.insert(by_rest[key].values, value)
  end
  return cases
end

local exactly

local function by_cases(parameters, all, budget)
  local candidates = parameters:sortBy(function(parameter)
    return #values_in(all, parameter)
  end)
  local best = cases_of(candidates[1], parameters, all)
  for index = 2, math.min(#candidates, MOST_SPLITS_TRIED) do
    local cases = cases_of(candidates[index], parameters, all)
    best = #cases < #best and cases or best
  end
  local trees = {}
  budget.cases = budget.cases - #best
  for index, case in ipairs(best) do
    local rest = budget.cases >= 0 and exactly(best.rest, case.rows, budget)
    if not rest then
      return nil
    end
    trees[index] = constraints.join("and", { membership(best.parameter, case.values), rest })
  end
  return constraints.join("or", trees)
end

-- For parameters of which none copies another or varies freely.
local function interdependent(parameters, all, budget, with_exceptions)
  local common, choices, compared = facts(parameters, all)
  local extra = surplus(parameters, choices, compared, all)
  if extra and #extra == 0 then
    return common
  end
  local exceptions = with_exceptions and extra and exactly(parameters, extra, { cases = budget.cases })
  local excepted = exceptions and constraints.join("and", { common, constraints.negate(exceptions) })
  local cases = by_cases(parameters, all, budget)
  if excepted and (not cases or constraints.size(excepted) < constraints.size(cases)) then
    return excepted
  end
  return cases
end

function exactly(parameters, all, budget, with_exceptions)
  local originals, trees = without_copies(parameters, all)
  local rest = originals
  for _, parameter in ipairs(originals) do
    if is_free(parameter, rest, all) then
      local values = values_in(all, parameter)
      trees:add(membership(parameter, values))
      rest = rest:excluding(parameter)
      all = #values > 1 and rows.distinct(all, rest) or all
    end
  end
  local last = #rest == 0 and tree.join("and", {}) or interdependent(rest, all, budget, with_exceptions)
  return last and constraints.join("and", trees:add(last))
end

---A constraint on the parameters that these rows satisfy, and no others. Nothing if it would have more cases.
---@param parameters parameters.Parameter[]
---@param all parameters.Row[] at least one
---@param most_cases number
---@return conditions.Tree?
function describe.briefly(parameters, all, most_cases)
  return exactly(parameters, (rows.distinct(all, parameters)), { cases = most_cases }, true)
end

---The same, however long.
---@param parameters parameters.Parameter[]
---@param all parameters.Row[]
---@return conditions.Tree
function describe.exactly(parameters, all)
  return #all == 0 and tree.join("or", {}) or assert(describe.briefly(parameters, all, math.huge))
end

---The same, row by row: quick to make, and only for the solver to read.
---@param parameters parameters.Parameter[]
---@param all parameters.Row[]
---@return conditions.Tree
function describe.listing(parameters, all)
  local any = tree.join("or", {})
  for index, row in ipairs(all) do
    any[index] = tree.join("and", {})
    for position, parameter in ipairs(parameters) do
      any[index][position] = constraints.with_value(parameter, "=", row[parameter.index])
    end
  end
  return any
end

-- For the values of `left` that never meet some values of `right`, "IF this THEN not those".
local function exclusions(left, right, all)
  local trees, seen = {}, values_in(all, right)
  for _, case in ipairs(cases_of(left, weft.list({ left, right }), (rows.distinct(all, { left, right })))) do
    local met, counts = values_in(case.rows, right)
    local unmet = weft.list(seen):reject(function(value)
      return counts[value]
    end)
    local consequence = #unmet < #met and constraints.negate(membership(right, unmet)) or membership(right, met)
    trees[#trees + 1] = #unmet > 0 and tree.implication(membership(left, case.values), consequence) or nil
  end
  return constraints.join("and", trees)
end

-- Nothing if they show more names and values than `most_size`.
local function unseen_pairs(parameters, choices, compared, all, most_size)
  local trees = weft.list()
  for second, right in ipairs(parameters) do
    for first = 1, second - 1 do
      local left, pair = parameters[first], { choices[first], choices[second] }
      local own = compared:select(function(comparison)
        return comparison.left == left and comparison.right == right
      end)
      local met = rows.distinct(all, { left, right })
      local extra = #met == rows.count(pair) and {} or surplus({ left, right }, pair, own, met)
      if not extra or #extra > 0 then
        local forward, backward = exclusions(left, right, met), exclusions(right, left, met)
        trees:add(constraints.size(backward) < constraints.size(forward) and backward or forward)
        most_size = most_size - constraints.size(trees:last())
      end
      if most_size < 0 then
        return nil
      end
    end
  end
  return trees
end

---What the rows have in common: the values that occur and how parameters compare. Also which values never meet, if
---that takes at most `most_size` more names and values.
---@param parameters parameters.Parameter[]
---@param all parameters.Row[] at least one
---@param most_size integer
---@return conditions.Tree
function describe.in_common(parameters, all, most_size)
  local originals, trees = without_copies(parameters, all)
  local common, choices, compared = facts(originals, all)
  trees:add(common):addAll(unseen_pairs(originals, choices, compared, all, most_size) or {})
  return constraints.join("and", trees)
end

return describe
