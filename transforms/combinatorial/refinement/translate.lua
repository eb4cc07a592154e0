-- A constraint of the level above, in the terms of the level below.
--
-- On a row with an abstract counterpart, the exact translation says what the constraint says of that counterpart.
-- A new value equals no abstract one, except that a comparison whose parameters only gained values is kept as written.
local constraints = require("transforms.combinatorial.refinement.constraints")
local describe = require("transforms.combinatorial.refinement.describe")
local rows = require("transforms.combinatorial.refinement.rows")
local tables = require("weft.tables")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")
local words = require("weft.words")

local MOST_TABULATED = 5000
local MOST_CASES = 10000

-- Whether its one target has the same values, and perhaps more.
local function is_kept(refinement)
  local abstract, target = refinement.abstract, refinement.targets[1]
  return #refinement.targets == 1
    and weft.list(abstract.values):forAll(function(value)
      local tuples = refinement.tuples[value.index]
      local image = tuples[1][target.index]
      return #tuples == 1
        and target.keys[image] == abstract.keys[value.index]
        and target.values[image].negative == value.negative
    end)
end

-- The same for parameters whose values refine to the same tuples.
local function shape(refinement)
  local lines = {}
  for value, tuples in ipairs(refinement.tuples) do
    for _, tuple in ipairs(tuples) do
      local cells = refinement.targets:collect(function(target)
        return ("%q"):format(target.keys[tuple[target.index]])
      end)
      lines[#lines + 1] = ("%q %s"):format(refinement.abstract.keys[value], cells:join(" "))
    end
  end
  table.sort(lines)
  return table.concat(lines, "\n")
end

local function componentwise(atom, refinements)
  local left, right = refinements[1], refinements[2]
  if atom.operator ~= "=" or not constraints.is_plain(atom) or not right or shape(left) ~= shape(right) then
    return nil
  end
  local equalities = {}
  for position, target in ipairs(left.targets) do
    equalities[position] = constraints.between(target, "=", right.targets[position])
  end
  return constraints.join("and", equalities)
end

local function abstract_rows(refinements)
  local choices = {}
  for position, refinement in ipairs(refinements) do
    choices[position] = rows.all_values(refinement.abstract)
  end
  return rows.product(refinements:collect("abstract"), choices)
end

local function concrete_rows(refinements, row)
  local made = { {} }
  for _, refinement in ipairs(refinements) do
    local longer = {}
    for _, start in ipairs(made) do
      for _, tuple in ipairs(refinement.tuples[row[refinement.abstract.index]]) do
        longer[#longer + 1] = tables.merge(start, tuple)
      end
    end
    made = longer
  end
  return made
end

local function tabulated(mapping, atom, refinements)
  local holds, satisfying = mapping.above:condition(atom).holds, weft.list()
  for _, row in ipairs(abstract_rows(refinements)) do
    satisfying:addAll(holds(row) and concrete_rows(refinements, row) or {})
  end
  return describe.exactly(refinements:collect("targets"), satisfying)
end

-- A tree with the row's values put in, and its other parameters by their new names.
local function specialised(mapping, node, row)
  if node.kind ~= "name" then
    return tree.map(node, function(operand)
      return specialised(mapping, operand, row)
    end)
  end
  local parameter = assert(mapping.above:parameter(node.value))
  if row[parameter.index] then
    return constraints.literal(parameter, row[parameter.index])
  end
  return tree.name(mapping.refinements[parameter.index].targets[1].name)
end

local function by_cases(mapping, atom, changed, where)
  local count, cases = 1.0, {}
  for _, refinement in ipairs(changed) do
    count = count * #refinement.tuples
  end
  if count > MOST_CASES then
    local format = "this comparison has %s cases on %s, and the limit is %s; write what it becomes after '->'"
    weft.raise("limit/combinations", where, format, words.number(count), mapping.space.name, words.number(MOST_CASES))
  end
  for index, row in ipairs(abstract_rows(changed)) do
    local rest = specialised(mapping, atom, row)
    if #constraints.support(mapping.space, rest) == 0 then
      rest = tree.join(mapping.space:condition(rest).holds({}) and "and" or "or", {})
    end
    cases[index] = constraints.join("and", { mapping:refines(row), rest })
  end
  return constraints.join("or", cases)
end

local translate

local function comparison(mapping, atom, may_strengthen, where)
  local tuples = 1.0
  local refinements = constraints.support(mapping.above, atom):collect(function(parameter)
    tuples = tuples * mapping.refinements[parameter.index].size
    return mapping.refinements[parameter.index]
  end)
  local changed = refinements:reject(is_kept)
  if #changed == 0 then
    return specialised(mapping, atom, {})
  elseif atom.operator == "!=" and constraints.is_plain(atom) then
    return constraints.negate(comparison(mapping, constraints.negate(atom), false, where))
  end
  local equalities = may_strengthen and componentwise(atom, refinements)
  if equalities then
    return equalities
  elseif #refinements == 1 or tuples <= MOST_TABULATED then
    return tabulated(mapping, atom, refinements)
  end
  return by_cases(mapping, atom, changed, where)
end

local function is_negative(name)
  return { kind = "predicate", operator = "negative", name }
end

local function any_negative(mapping, where)
  local trees = mapping.above.negatives:collect("parameter"):asSet():sortBy("index")
  for index, parameter in ipairs(trees) do
    trees[index] = translate(mapping, is_negative(tree.name(parameter.name)), false, where)
  end
  return constraints.join("or", trees)
end

---With `may_strengthen`, parameters that must be equal and are refined alike become equal target by target.
---@param mapping refinement.Mapping
---@param node conditions.Tree
---@param may_strengthen boolean
---@param where any
---@return conditions.Tree
function translate(mapping, node, may_strengthen, where)
  local kind = node.kind
  if kind == "not" or node.operator == "positive" then
    return constraints.negate(translate(mapping, kind == "not" and node[1] or is_negative(node[1]), false, where))
  elseif node.operator == "negative" and #node == 0 then
    return any_negative(mapping, where)
  elseif not tree.is_connective(node) then
    return comparison(mapping, node, may_strengthen, where)
  end
  local parts = tree.map(node, function(operand, position)
    return translate(mapping, operand, may_strengthen and (kind ~= "if" or position > 1), where)
  end)
  return kind == "if" and parts or constraints.join(kind --[[@as "and"|"or"]], parts)
end

return translate
