-- A feature model as clauses, and the questions that a SAT solver then answers.
local create_circuit = require("transforms.models.conditions.circuit")
local formula = require("transforms.models.conditions.formulas")
local tree = require("transforms.models.features.tree")
local weft = require("weft")

---@class features.Analysis
---@field circuit lib.Circuit
---@field solver weft.Solver
---@field always integer a literal that holds in every product
---@field package features weft.List
---@field package variables table<string, integer>
---@field package literals table<string, integer> for the formulas met so far
---@field package witnessed table<integer, boolean> whether some product has a literal, where that is known
---@field package rules {literal: integer, source: weft.Object}[] the choices and constraints, each behind a switch
local Analysis = {}
Analysis.__index = Analysis

---@package
function Analysis:encode(node)
  if type(node) == "string" then
    return self.variables[node] or -self.always
  end
  local circuit, operator, operands = self.circuit, node[1], {}
  for index = 2, #node do
    operands[index - 1] = self:encode(node[index])
  end
  local left, right = operands[1], operands[2]
  if operator == "!" then
    return -left
  elseif operator == "=>" then
    return circuit:any({ -left, right })
  elseif operator == "<=>" then
    return circuit:any({ circuit:all({ left, right }), circuit:all({ -left, -right }) })
  end
  return operator == "&" and circuit:all(operands) or circuit:any(operands)
end

---The literal of a formula; of none, the one that always holds.
---@param text string?
---@return integer
function Analysis:literal(text)
  if text and not self.literals[text] then
    self.literals[text] = self:encode(formula.parse(text) or weft.fail(nil, "'%s' is not a formula", text))
  end
  return text and self.literals[text] or self.always
end

---@package
function Analysis:add_group(parent, group)
  local members = group.features:collect(function(feature)
    return self.variables[feature.name]
  end)
  for _, member in ipairs(members) do
    self.solver:add({ -member, parent })
    if group.kind == "mandatory" then
      self.solver:add({ -parent, member })
    end
  end
  if group.kind == "choice" then
    local literal = self.circuit:any({ -parent, self.circuit:within(members, group.minimum, group.maximum) })
    self.rules[#self.rules + 1] = { literal = literal, source = group }
  end
end

-- Makes every rule binding, or fails with those that contradict each other.
---@package
function Analysis:enforce()
  local rules = weft.list(self.rules)
  if not self.solver:solve(rules:collect("literal")) then
    local culprits = rules:select(function(rule)
      return self.solver:failed(rule.literal)
    end)
    local texts = culprits:collect(function(rule)
      local source = rule.source
      return source:isKindOf("features.Group") and tree.describe_choice(source) or source.text or source.formula
    end)
    weft.fail(culprits:last().source, "the product line has no valid product: %s", texts:join("; "))
  end
  for _, rule in ipairs(rules) do
    self.solver:add({ rule.literal })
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
  local circuit, features = create_circuit(), tree.features(feature_model)
  local solver = circuit.solver
  local self = setmetatable({
    circuit = circuit,
    solver = solver,
    features = features,
    variables = {},
    literals = {},
    witnessed = {},
    rules = {},
  }, Analysis)
  for _, feature in ipairs(features) do
    self.variables[feature.name] = feature == feature_model.root and circuit.always or solver:variable()
  end
  self.always = circuit.always
  for _, feature in ipairs(features) do
    for _, group in ipairs(feature.groups) do
      self:add_group(self.variables[feature.name], group)
    end
  end
  for _, constraint in ipairs(feature_model.constraints) do
    self.rules[#self.rules + 1] = { literal = self:literal(constraint.formula), source = constraint }
  end
  self:enforce()
  return self
end
