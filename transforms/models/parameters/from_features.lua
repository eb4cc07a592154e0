-- A feature model as parameters: each feature is 0 or 1, and each of its rules a constraint in PICT's terms.
-- What the rules are is said once, in features/rules.lua. They do not go through the SAT circuit here, since a covering
-- array has no column for a gate's variable, and since these constraints are also written as PICT.
local expression = require("transforms.models.parameters.expression")
local feature_tree = require("transforms.models.features.tree")
local rules_of = require("transforms.models.features.rules")
local tree = require("transforms.models.conditions.tree")

local VALUES = { "0", "1" }

-- By a feature's name, the one node that says it is chosen.
local chosen = {}

local function translate(node)
  if node.kind == "name" then
    chosen[node.value] = chosen[node.value] or expression.equals(node.value, 1)
    return chosen[node.value]
  end
  local copy = tree.map(node, translate)
  if node.kind == "iff" then
    return tree.implication(copy[1], copy[2], tree.negation(copy[2]))
  end
  return copy
end

local function compare_sum(names, operator, bound)
  local sum = names[1] or tree.constant(0)
  for position = 2, #names do
    sum = tree.arithmetic(sum, "+", names[position])
  end
  return tree.compare(sum, operator, tree.constant(bound))
end

-- No member comes without its parent, so the upper bound needs no condition, and then takes fewer clauses.
local function translate_choice(parent, count)
  local bounds = { kind = "and" }
  if count.least > 0 then
    local any = table.move(count, 1, #count, 1, { kind = "or" })
    local enough = count.least == 1 and translate(any) or compare_sum(count, ">=", count.least)
    bounds[1] = tree.implication(translate(parent), enough)
  end
  if count.most >= 0 and count.most < #count then
    bounds[#bounds + 1] = compare_sum(count, "<=", count.most)
  end
  return bounds
end

local function describe(rule)
  local kind, source = rule.kind, rule.source
  if kind == "root" then
    return ("%s is the root"):format(source.name)
  elseif kind == "part" then
    return ("%s is part of %s"):format(source.name, rule.parent)
  elseif kind == "mandatory" then
    return ("%s must have %s"):format(rule.parent, source.name)
  elseif kind == "choice" then
    return ("%s has %s"):format(rule.parent, feature_tree.describe_choice(source))
  end
  return source.text or source.formula
end

---@param feature_model weft.Object
---@return table model of the shape that transforms.models.parameters.space takes
return function(feature_model)
  local features, parameters, constraints = feature_tree.features(feature_model), {}, {}
  for index, feature in ipairs(features) do
    parameters[index] = { name = feature.name, values = VALUES, where = feature }
  end
  for index, rule in ipairs(rules_of(feature_model, features)) do
    local condition = rule.condition
    local constraint = rule.kind == "choice" and translate_choice(condition[1], condition[2]) or translate(condition)
    constraints[index] = { expression = constraint, where = rule.source, text = describe(rule) }
  end
  return {
    name = feature_model.root.name,
    where = feature_model,
    caseSensitive = true,
    parameters = parameters,
    constraints = constraints,
  }
end
