-- What a feature model means: the conditions that a valid product satisfies, over the names of its features.
-- The SAT analysis, the parameter model for sampling and the check of a user's product all start from these.
local formulas = require("transforms.models.conditions.formulas")
local tree = require("transforms.models.conditions.tree")

---By `kind`, the `source` and the condition are:
---  root        the root feature; a product has it
---  part        a feature; if it, then its parent
---  mandatory   a feature; if its parent, then it
---  choice      a group; if its parent, then a count of its features
---  constraint  a constraint; its formula
---@class features.Rule
---@field kind "root"|"part"|"mandatory"|"choice"|"constraint"
---@field source weft.Object
---@field condition conditions.Tree
---@field parent? string the name of the feature that holds the source's group

local function add_group(rules, group, parent)
  local function add(kind, source, premise, consequence)
    local condition = tree.implication(premise, consequence)
    rules[#rules + 1] = { kind = kind, source = source, condition = condition, parent = parent.value }
  end
  local kind, count = group.kind, { kind = "count", least = group.minimum, most = group.maximum }
  for position, feature in ipairs(group.features) do
    local member = tree.name(feature.name)
    count[position] = member
    add("part", feature, member, parent)
    if kind == "mandatory" then
      add("mandatory", feature, parent, member)
    end
  end
  if kind == "choice" then
    add("choice", group, parent, count)
  end
end

---@param feature_model weft.Object
---@param features weft.List all its features, each before its children
---@return features.Rule[] rules from the root down, and the constraints last
return function(feature_model, features)
  local root = feature_model.root
  local rules = { { kind = "root", source = root, condition = tree.name(root.name) } }
  for _, feature in ipairs(features) do
    for _, group in ipairs(feature.groups) do
      add_group(rules, group, tree.name(feature.name))
    end
  end
  for _, constraint in ipairs(feature_model.constraints) do
    local condition = formulas.read(constraint.formula, constraint)
    rules[#rules + 1] = { kind = "constraint", source = constraint, condition = condition }
  end
  return rules
end
