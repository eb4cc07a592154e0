-- A feature model as clauses, and the questions that a SAT solver then answers.
local create_circuit = require("transforms.models.conditions.circuit")
local feature_tree = require("transforms.models.features.tree")
local formulas = require("transforms.models.conditions.formulas")
local rules_of = require("transforms.models.features.rules")
local weft = require("weft")

---@class features.Analysis
---@field circuit conditions.Circuit
---@field solver weft.Solver
---@field always integer a literal that holds in every product
---@field package features weft.List
---@field package variables table<string, integer>
---@field package literals table<conditions.Tree, integer> for the formulas met so far
---@field package witnessed table<integer, boolean> whether some product has a literal, where that is known
---@field package encode_name fun(name: conditions.Tree): integer
local Analysis = {}
Analysis.__index = Analysis

---@package
function Analysis:encode(node)
  self.literals[node] = self.literals[node] or self.circuit:encode(node, self.encode_name)
  return self.literals[node]
end

---The literal of a formula; of none, the one that always holds.
---@param text string?
---@return integer
function Analysis:literal(text)
  return text and self:encode(formulas.read(text)) or self.always
end

-- Makes every rule binding, or fails with those that contradict each other. Only choices and constraints can be to
-- blame, so only they get a literal, which is assumed first. The root's variable is the one that always holds.
---@package
---@param rules features.Rule[]
function Analysis:enforce(rules)
  local solver, assumed = self.solver, weft.list()
  for _, rule in ipairs(rules) do
    local kind, condition = rule.kind, rule.condition
    if kind == "part" or kind == "mandatory" then
      solver:add({ -self.encode_name(condition[1]), self.encode_name(condition[2]) })
    elseif kind ~= "root" then
      assumed:add({ literal = self:encode(condition), source = rule.source, is_choice = kind == "choice" })
    end
  end
  if not solver:solve(assumed:collect("literal")) then
    local culprits = assumed:select(function(rule)
      return solver:failed(rule.literal)
    end)
    local texts = culprits:collect(function(rule)
      local source = rule.source
      return rule.is_choice and feature_tree.describe_choice(source) or source.text or source.formula
    end)
    local format = "the product line has no valid product: %s"
    weft.raise("features/no-product", culprits:last().source, format, texts:join("; "))
  end
  for _, rule in ipairs(assumed) do
    solver:add({ rule.literal })
  end
end

---Which of the literals some valid product has. One solution usually answers for many.
---@param literals integer[]
---@return table<integer, boolean>
function Analysis:possible(literals)
  local witnessed, solver = self.witnessed, self.solver
  for index, literal in ipairs(literals) do
    if witnessed[literal] == nil then
      witnessed[literal] = solver:solve({ literal })
      for later = index + 1, witnessed[literal] and #literals or 0 do
        local other = literals[later]
        witnessed[other] = witnessed[other] or solver:holds(other) or nil
      end
    end
  end
  return witnessed
end

---Leaves the solver with a product in which a literal holds, and as many others as can be had by trying them in turn.
---@param required integer
---@param wanted integer[]
---@return boolean is_possible
function Analysis:prefer(required, wanted)
  local solver, assumed = self.solver, { required }
  if not solver:solve(assumed) then
    return false
  end
  for _, literal in ipairs(wanted) do
    assumed[#assumed + 1] = literal
    if not solver:holds(literal) and not solver:solve(assumed) then
      assumed[#assumed] = nil
    end
  end
  return solver:solve(assumed)
end

---The features of a valid product that meets a condition, and as many others as can be had by trying them in turn.
---@param condition string?
---@param wishes string[]
---@return table<string, boolean>
function Analysis:product(condition, wishes)
  local required, wanted, chosen = self:literal(condition), {}, {}
  for position, wish in ipairs(wishes) do
    wanted[position] = self:literal(wish)
  end
  self:prefer(required, wanted)
  for _, feature in ipairs(self.features) do
    chosen[feature.name] = self.solver:holds(self.variables[feature.name])
  end
  return chosen
end

---The features that no valid product has.
---@return weft.List
function Analysis:dead_features()
  local possible = self:possible(self.features:collect(function(feature)
    return self.variables[feature.name]
  end))
  return self.features:reject(function(feature)
    return possible[self.variables[feature.name]]
  end)
end

---Valid products that differ in their concrete features, each as an array of those.
---@param limit integer
---@return weft.Object[][] products
---@return boolean complete false if there are more than `limit`
function Analysis:products(limit)
  local solver, concrete, products = self.solver, self.features:reject("abstract"), {}
  local variables = concrete:collect(function(feature)
    return self.variables[feature.name]
  end)
  local unseen = solver:variable()
  while solver:solve({ unseen }) do
    if #products == limit then
      return products, false
    end
    local product, differs = {}, { -unseen }
    for index, variable in ipairs(variables) do
      local chosen = solver:holds(variable)
      product[#product + 1] = chosen and concrete[index] or nil
      differs[index + 1] = chosen and -variable or variable
    end
    products[#products + 1] = product
    solver:add(differs)
  end
  return products, true
end

---Fails if the feature model has no valid product.
---@param feature_model weft.Object
---@return features.Analysis
return function(feature_model)
  local circuit, features = create_circuit(), feature_tree.features(feature_model)
  local self = setmetatable({ features = features, variables = {}, literals = {}, witnessed = {} }, Analysis)
  self.circuit, self.solver, self.always = circuit, circuit.solver, circuit.always
  for _, feature in ipairs(features) do
    self.variables[feature.name] = feature == feature_model.root and circuit.always or circuit.solver:variable()
  end
  function self.encode_name(name)
    return self.variables[name.value] or -circuit.always
  end
  self:enforce(rules_of(feature_model, features))
  return self
end
