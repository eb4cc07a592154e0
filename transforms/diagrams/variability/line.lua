-- A product line: a feature model, and the products in which each drawn element exists.
local Marks = require("transforms.models.behaviour.variants")
local analyse = require("transforms.models.features.analysis")
local derive = require("transforms.diagrams.variability.feature_model")
local feature_tree = require("transforms.models.features.tree")
local formulas = require("transforms.models.conditions.formulas")
local strings = require("weft.strings")
local tree = require("transforms.models.conditions.tree")
local warn_of_misspelt = require("transforms.diagrams.variability.misspelt")
local weft = require("weft")

---@class variability.Line
---@field model weft.Object the features.FeatureModel
---@field features weft.List
---@field varies boolean whether any feature is left to the product to choose
---@field marks behaviour.Marks? absent without diagrams
---@field package by_name table<string, weft.Object>
---@field package by_key table<string, weft.Object>
---@field package by_last_name table<string, weft.Object[]> without the aliases of imports
---@field package analysed features.Analysis?
local Line = {}
Line.__index = Line

---@return features.Analysis
function Line:analysis()
  self.analysed = self.analysed or analyse(self.model)
  return self.analysed
end

---@param name string as a user typed or drew it
---@return weft.Object? feature
function Line:find(name)
  local key = self.by_key[Marks.key(name)] and Marks.key(name) or Marks.key(Marks.callee(name))
  local found, imported = self.by_name[name] or self.by_key[key], self.by_last_name[key]
  if not found and imported and #imported == 1 then
    return imported[1]
  end
  return found
end

---@param name string
---@param where any blamed if there is no such feature
---@return weft.Object feature
function Line:feature(name, where)
  local format = "the feature model has no feature '%s'%s"
  return self:find(name)
    or weft.raise("features/unknown-name", where, format, name, weft.suggest(name, self.features:collect("name")))
end

---The formula under which all the variants exist.
---@param marks behaviour.Mark[]
---@return string?
function Line:condition(marks)
  local names = weft.list(marks):collect(function(mark)
    return formulas.quote(self:feature(mark.feature, mark.element).name)
  end)
  return formulas.join("&", names:asSet())
end

---A guard that speaks of variable features alone is a condition on the product, with or without a stereotype.
---@param guard string?
---@return string? condition
function Line:guard_condition(guard)
  local whole = self.varies and guard and self:find(guard:match("^(.-)%??$"))
  if whole then
    return feature_tree.is_variable(whole) and formulas.quote(whole.name) or nil
  end
  local parsed = self.varies and guard and formulas.parse(guard)
  local speaks_of_features = parsed
    and weft.list(tree.names(parsed)):forAll(function(name)
      return self.by_name[name] ~= nil and feature_tree.is_variable(self.by_name[name])
    end)
  return speaks_of_features and guard or nil
end

---What an operand or edge needs of the product.
---@param branch weft.Object
---@param marks behaviour.Mark[]
---@return string? condition
---@return boolean about_features whether its guard is that condition, and so nothing that a test has to arrange
function Line:branch_condition(branch, marks)
  local own, guard = self:condition(marks), strings.squeeze(branch.guard)
  local written = self:guard_condition(guard)
  local names_mark = guard ~= nil and #marks > 0 and Marks.key(guard) == Marks.key(marks[#marks].feature)
  local about_features = written ~= nil or names_mark
  if own and written and own ~= written then
    return formulas.join("&", { own, written }), about_features
  end
  return own or written, about_features
end

---How a condition is shown beside the steps of its variant, and the variation point that the variant is one of.
---@param condition string
---@return string variant
---@return string? group
function Line:variant(condition)
  local parsed = formulas.parse_or_name(condition)
  local group = self.by_name[tree.names(parsed)[1]]:eContainer()
  local point = group:isKindOf("features.Group") and group.kind == "choice" and group.features[1].name or nil
  return parsed.kind == "name" and parsed.value or condition, point
end

---@param library behaviour.Library? absent for a repository, or a feature model alone
---@param feature_model weft.Object? supplied instead of the one that the diagrams imply
---@return variability.Line
return function(library, feature_model)
  local self = setmetatable({ marks = library and Marks.new(library) }, Line)
  if library then
    warn_of_misspelt(library)
  end
  self.model = feature_model or derive(assert(library), self.marks)
  self.features = feature_tree.features(self.model)
  self.by_name = self.features:indexBy("name")
  self.by_key = self.features:indexBy(function(feature)
    return Marks.key(feature.name)
  end)
  self.by_last_name = self.features:groupBy(function(feature)
    return Marks.key(feature.name:match("[^.]*$"))
  end)
  self.varies = self.features:exists(feature_tree.is_variable)
  return self
end
