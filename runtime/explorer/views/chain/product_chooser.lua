-- A product line as the page's chooser shows it.
local tables = require("weft.tables")
local tree = require("transforms.models.features.tree")
local weft = require("weft")

local MOST_PRODUCTS = 100

local function varies(feature)
  return tree.is_variable(feature) or feature.groups:collect("features"):exists(varies)
end

local function describe(feature, is_dead)
  local groups = feature.groups:collect(function(group)
    local features = group.features:select(varies):collect(function(member)
      return describe(member, is_dead)
    end)
    local rule = group.kind == "choice" and tree.describe_choice(group):match("^(.-) of ") or group.kind
    return features[1] and { name = group.name, rule = rule, features = features } or nil
  end)
  return { name = feature.name, is_variable = tree.is_variable(feature), is_dead = is_dead[feature], groups = groups }
end

---@param line variability.Line
---@return table? description none if there is nothing to choose
return function(line)
  if not line.varies then
    return nil
  end
  local is_dead, products = tables.set(line:analysis():dead_features()), {}
  local found, is_complete = line:analysis():products(MOST_PRODUCTS)
  for index, product in ipairs(found) do
    products[index] = weft.list(product):select(tree.is_variable):collect("name")
  end
  table.sort(products, function(left, right)
    return #left < #right
  end)
  return {
    root = describe(line.model.root, is_dead),
    constraints = line.model.constraints:collect(function(constraint)
      return constraint.text or constraint.formula
    end),
    products = products,
    is_complete = is_complete,
  }
end
