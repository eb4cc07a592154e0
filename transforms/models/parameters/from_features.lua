-- A feature model as parameters: each feature is 0 or 1.
local expression = require("transforms.models.parameters.expression")
local formula = require("transforms.models.conditions.formulas")
local tree = require("transforms.models.features.tree")
local weft = require("weft")

local VALUES = { "0", "1" }
local KINDS = { ["!"] = "not", ["&"] = "and", ["|"] = "or", ["=>"] = "if" }

local function chosen(feature)
  return expression.equals(feature.name, 1)
end

local function translate(node)
  if type(node) == "string" then
    return expression.equals(node, 1)
  elseif node[1] == "<=>" then
    local right = translate(node[3])
    return { kind = "if", translate(node[2]), right, { kind = "not", right } }
  end
  local translated = { kind = KINDS[node[1]] }
  for index = 2, #node do
    translated[index - 1] = translate(node[index])
  end
  return translated
end

local function counted(features, relation, bound)
  local sum
  for _, feature in ipairs(features) do
    local term = { kind = "parameter", value = feature.name }
    sum = sum and { kind = "+", sum, term } or term
  end
  return { kind = relation, sum or { kind = "number", value = 0 }, { kind = "number", value = bound } }
end

local function choice_rule(parent, group)
  local rule, any = { kind = "and" }, { kind = "or" }
  for index, feature in ipairs(group.features) do
    any[index] = chosen(feature)
  end
  if group.minimum > 0 then
    rule[1] =
      { kind = "if", chosen(parent), group.minimum == 1 and any or counted(group.features, ">=", group.minimum) }
  end
  if group.maximum >= 0 and group.maximum < #group.features then
    rule[#rule + 1] = counted(group.features, "<=", group.maximum)
  end
  return rule
end

---@param feature_model weft.Object
---@return table model of the shape that transforms.models.parameters.space takes
return function(feature_model)
  local root, parameters, constraints = feature_model.root, {}, {}
  local function add(rule, where, ...)
    constraints[#constraints + 1] = { expression = rule, where = where, text = string.format(...) }
  end
  add(chosen(root), root, "%s is the root", root.name)
  for index, feature in ipairs(tree.features(feature_model)) do
    parameters[index] = { name = feature.name, values = VALUES, where = feature }
    for _, group in ipairs(feature.groups) do
      for _, member in ipairs(group.features) do
        add({ kind = "if", chosen(member), chosen(feature) }, member, "%s is part of %s", member.name, feature.name)
        if group.kind == "mandatory" then
          add({ kind = "if", chosen(feature), chosen(member) }, member, "%s must have %s", feature.name, member.name)
        end
      end
      if group.kind == "choice" then
        add(choice_rule(feature, group), group, "%s has %s", feature.name, tree.describe_choice(group))
      end
    end
  end
  for _, constraint in ipairs(feature_model.constraints) do
    local parsed = formula.parse(constraint.formula)
      or weft.fail(constraint, "'%s' is not a formula", constraint.formula)
    add(translate(parsed), constraint, "%s", constraint.text or constraint.formula)
  end
  return {
    name = root.name,
    where = feature_model,
    caseSensitive = true,
    parameters = parameters,
    constraints = constraints,
  }
end
