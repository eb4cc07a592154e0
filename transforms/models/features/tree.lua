-- Questions about a feature model that need no solver.
local formula = require("transforms.models.conditions.formulas")
local weft = require("weft")

local tree = {}

tree.MAXIMUM_DEPTH = 200

---@param depth integer the number of features above one
---@param where weft.Where
function tree.check_depth(depth, where)
  if depth > tree.MAXIMUM_DEPTH then
    weft.fail(where, "features are nested more than %d deep", tree.MAXIMUM_DEPTH)
  end
end

---@param feature_model weft.Object
---@return weft.List features the root first, and each before its children
function tree.features(feature_model)
  return feature_model:eAllContents():selectByKind("features.Feature")
end

---@param feature weft.Object
---@return weft.Object? parent
function tree.parent(feature)
  local group = feature:eContainer()
  return group and group:isKindOf("features.Group") and group:eContainer() or nil
end

---Whether a product chooses the feature, rather than having it with its parent.
---@param feature weft.Object
---@return boolean
function tree.is_variable(feature)
  return tree.parent(feature) ~= nil and feature:eContainer().kind ~= "mandatory"
end

---A choice group's rule in words, such as "exactly one of Card, Cash".
---@param group weft.Object
---@return string
function tree.describe_choice(group)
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
function tree.check(feature_model)
  local known, names, depths = {}, {}, {}
  for _, feature in ipairs(tree.features(feature_model)) do
    if known[feature.name] then
      weft.fail(feature, "there are two features named '%s'", feature.name)
    end
    depths[feature] = (depths[tree.parent(feature) or false] or -1) + 1
    tree.check_depth(depths[feature], feature)
    known[feature.name], names[#names + 1] = true, feature.name
  end
  for _, constraint in ipairs(feature_model.constraints) do
    local parsed = formula.parse(constraint.formula)
      or weft.fail(constraint, "cannot read the constraint '%s'", constraint.formula)
    for _, name in ipairs(formula.names(parsed)) do
      if not known[name] then
        weft.fail(constraint, "the constraint names '%s', which is no feature%s", name, weft.suggest(name, names))
      end
    end
  end
end

return tree
