-- Questions about a feature model that need no solver.
local formulas = require("transforms.models.conditions.formulas")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local feature_tree = {}

feature_tree.MAXIMUM_DEPTH = 200

---@param depth integer the number of features above one
---@param where weft.Where
function feature_tree.check_depth(depth, where)
  if depth > feature_tree.MAXIMUM_DEPTH then
    weft.raise("limit/depth", where, "features are nested more than %d deep", feature_tree.MAXIMUM_DEPTH)
  end
end

---@param feature_model weft.Object
---@return weft.List features the root first, and each before its children
function feature_tree.features(feature_model)
  return feature_model:eAllContents():selectByKind("features.Feature")
end

---@param feature weft.Object
---@return weft.Object? parent
function feature_tree.parent(feature)
  local group = feature:eContainer()
  return group and group:isKindOf("features.Group") and group:eContainer() or nil
end

---Whether a product chooses the feature, rather than having it with its parent.
---@param feature weft.Object
---@return boolean
function feature_tree.is_variable(feature)
  return feature_tree.parent(feature) ~= nil and feature:eContainer().kind ~= "mandatory"
end

---A choice group's rule in words, such as "exactly one of Card, Cash".
---@param group weft.Object
---@return string
function feature_tree.describe_choice(group)
  local function number(count)
    return count == 1 and "one" or tostring(count)
  end
  local least, most = group.minimum, group.maximum
  local amount = ("%d to %d"):format(least, most)
  if least == most then
    amount = "exactly " .. number(least)
  elseif most < 0 then
    amount = "at least " .. number(least)
  elseif least == 0 then
    amount = "at most " .. number(most)
  end
  return ("%s of %s"):format(amount, group.features:collect("name"):join(", "))
end

---Fails unless names are unique and constraints use no others.
---@param feature_model weft.Object
function feature_tree.check(feature_model)
  local known, names, depths = {}, {}, {}
  for _, feature in ipairs(feature_tree.features(feature_model)) do
    if known[feature.name] then
      weft.raise("features/duplicate-name", feature, "there are two features named '%s'", feature.name)
    end
    depths[feature] = (depths[feature_tree.parent(feature) or false] or -1) + 1
    feature_tree.check_depth(depths[feature], feature)
    known[feature.name], names[#names + 1] = true, feature.name
  end
  for _, constraint in ipairs(feature_model.constraints) do
    local parsed = formulas.parse(constraint.formula)
      or weft.raise("constraint/syntax", constraint, "cannot read the constraint '%s'", constraint.formula)
    for _, name in ipairs(tree.names(parsed)) do
      if not known[name] then
        local format = "the constraint names '%s', which is no feature%s"
        weft.raise("features/unknown-name", constraint, format, name, weft.suggest(name, names))
      end
    end
  end
end

return feature_tree
