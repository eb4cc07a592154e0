-- The products of a line that are to be tested: a pairwise sample, or all.
local create_space = require("transforms.models.parameters.space")
local design = require("transforms.combinatorial.design")
local feature_tree = require("transforms.models.features.tree")
local from_features = require("transforms.models.parameters.from_features")
local report = require("transforms.combinatorial.report")
local tables = require("weft.tables")
local weft = require("weft")
local words = require("weft.words")

local MOST_PRODUCTS = 1000
local CHOSEN = 2

-- A concrete feature that tells products apart: it is chosen itself, or comes with an abstract one that is.
local function is_listed(parameter)
  local feature = parameter.where
  local chooser = feature
  while chooser and not feature_tree.is_variable(chooser) do
    chooser = feature_tree.parent(chooser)
  end
  return not feature.abstract and chooser ~= nil and (chooser == feature or chooser.abstract)
end

local function pairwise(space, listed, seed)
  if #listed == 0 then
    return { space:solver():find({}) }
  end
  local array = design(space, { parameters = listed, seed = seed })
  local size = report.size(array, "high")
  weft.log("%s cover %s of features; %s", words.count(#array.rows, "product"), report.tuples(array, array.tuples), size)
  return array.rows
end

local function all(space, listed, line)
  local products, complete = line:analysis():products(MOST_PRODUCTS)
  if not complete then
    weft.raise("limit/combinations", nil, "the line has more than %d products; try --products pairwise", MOST_PRODUCTS)
  end
  local rows = {}
  for index, features in ipairs(products) do
    local chosen, row = weft.list(features):indexBy("name"), {}
    for _, parameter in ipairs(listed) do
      row[parameter.index] = chosen[parameter.name] and CHOSEN or 1
    end
    rows[index] = space:solver():find({ row = row })
  end
  return rows
end

-- Smaller products first, then by the order of the features.
local function sort_key(row, listed)
  local digits = listed:collect(function(parameter)
    return row[parameter.index] == CHOSEN and "0" or "1"
  end)
  return ("%09d"):format(select(2, digits:join(""):gsub("0", ""))) .. digits:join("")
end

---@param line variability.Line
---@param options {products: string, seed: integer?}
---@return variability.Product[]
return function(line, options)
  local space = create_space(from_features(line.model))
  local listed, products = space.parameters:select(is_listed), {}
  local rows = options.products == "all" and all(space, listed, line) or pairwise(space, listed, options.seed)
  for index, row in ipairs(rows) do
    local chosen = space.parameters:select(function(parameter)
      return row[parameter.index] == CHOSEN
    end)
    local names = chosen:select(is_listed):collect("name")
    products[index] = { chosen = tables.set(chosen:collect("name")), names = names, key = sort_key(row, listed) }
  end
  return weft.list(products):sortBy("key")
end
