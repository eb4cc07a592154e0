-- A view is one operation on one level: the conjuncts that hold there, and what became of each one above.
local constraints = require("transforms.combinatorial.refinement.constraints")
local create_space = require("transforms.models.parameters.space")
local expression = require("transforms.models.parameters.expression")
local translate = require("transforms.combinatorial.refinement.translate")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

---@class refinement.Conjunct
---@field expression conditions.Tree
---@field text string
---@field where any the line that it goes back to
---@field origin? refinement.Conjunct on the level above

---@class refinement.Step
---@field origin refinement.Conjunct
---@field status "unchanged"|"suggested"|"accepted"|"corrected"|"dropped"
---@field expression conditions.Tree what holds below
---@field where any

---@class refinement.View
---@field level refinement.Level
---@field operation? string
---@field name string
---@field where any
---@field above? refinement.View whose conjuncts it refines
---@field is_new boolean the level above lacks its operation, and so a test set for it
---@field steps weft.List of refinement.Step
---@field conjuncts weft.List of refinement.Conjunct
---@field constraint conditions.Tree all of them
---@field space parameters.Space
---@field requiring fun(self: refinement.View, interactions: table[]): parameters.Space the same, where some test must satisfy each
---@field strength integer
---@field tests? string the path of the user's test set

---A change to try out.
---@class refinement.Change
---@field level refinement.Level
---@field operation? string
---@field added parameters.Condition[]
---@field dropped parameters.Condition[]

---@class refinement.Views
---@field levels weft.List of refinement.Level
---@field private strength? integer
---@field private change? refinement.Change
---@field private made table<refinement.Level, table<string, refinement.View>>
---@field private used table<any, boolean> the decisions and removals that met their conjunct
local Views = {}
Views.__index = Views

local function place_of(source)
  return weft.is_object(source) and source or source.where
end

local function add_conjuncts(conjuncts, node, where, origin)
  for _, part in ipairs(tree.conjuncts(node)) do
    conjuncts:add({ expression = part, text = expression.text(part), where = where, origin = origin })
  end
end

local function is_same(space, left, right)
  return space:fold(expression.text(left)) == space:fold(expression.text(right))
end

-- By their text, else by their meaning.
local function matches(space, conjuncts, node)
  local same = conjuncts:select(function(conjunct)
    return is_same(space, conjunct.expression, node)
  end)
  if #same > 0 then
    return same
  end
  local support = constraints.support(space, node)
  return conjuncts:select(function(conjunct)
    local overlaps = #constraints.support(space, conjunct.expression):intersection(support) > 0
    return overlaps and constraints.equivalent(space, conjunct.expression, node)
  end)
end

-- An operation's decision overrides its level's.
---@private
function Views:decisions(above, scopes)
  local space, by_conjunct = above.level.space, {}
  for _, decision in ipairs(scopes:collect("decisions")) do
    local node = space:condition(decision.conjunct or "", decision).tree
    if node.kind == "and" then
      local format = "decide on one conjunct at a time, such as %s"
      weft.raise("refinement/decision", decision, format, expression.text(node[1]))
    end
    for _, conjunct in ipairs(matches(space, above.conjuncts, node)) do
      if by_conjunct[conjunct] and by_conjunct[conjunct]:eContainer() == decision:eContainer() then
        weft.raise("refinement/decision", decision, "there is a decision on %s already", conjunct.text)
      end
      by_conjunct[conjunct], self.used[decision] = decision, true
    end
  end
  return by_conjunct
end

local function step_for(level, origin, decision)
  local step, verdict = { origin = origin, where = decision or origin.where }, decision and decision.verdict
  if verdict == "drop" then
    step.status, step.expression = "dropped", tree.join("and", {})
  elseif verdict == "replace" then
    local replacement = decision.replacement
      or weft.raise("refinement/decision", decision, "the decision has no replacement")
    step.status, step.expression = "corrected", level.space:condition(replacement.expression or "", replacement).tree
  else
    step.expression = translate(level.mapping, origin.expression, true, origin.where)
    if decision then
      step.status = "accepted"
    else
      step.status = is_same(level.space, step.expression, origin.expression) and "unchanged" or "suggested"
    end
  end
  return step
end

---@private
function Views:apply_change(view)
  local change = self.change
  if not change or change.level ~= view.level or change.operation and change.operation ~= view.operation then
    return
  end
  for _, condition in ipairs(change.dropped) do
    for _, conjunct in ipairs(matches(view.level.space, view.conjuncts, condition.tree)) do
      view.conjuncts, self.used[condition] = view.conjuncts:excluding(conjunct), true
    end
  end
  for _, condition in ipairs(change.added) do
    add_conjuncts(view.conjuncts, condition.tree, condition.where)
  end
end

---@private
function Views:add_constraints(view, scope)
  local level = view.level
  local decisions = view.above and self:decisions(view.above, weft.list({ level.source, scope }))
  for index, origin in ipairs(view.above and view.above.conjuncts or {}) do
    view.steps[index] = step_for(level, origin, decisions[origin])
    add_conjuncts(view.conjuncts, view.steps[index].expression, view.steps[index].where, origin)
  end
  for _, source in ipairs(level.constraints:union(scope and scope.constraints or {})) do
    local where = place_of(source)
    add_conjuncts(view.conjuncts, level.space:condition(source.expression or "", where).tree, where)
  end
  self:apply_change(view)
  local trees = {}
  for index, conjunct in ipairs(view.conjuncts) do
    trees[index] = conjunct.expression
  end
  view.constraint = constraints.join("and", trees)
end

local function space_of(view, interactions)
  return create_space({
    name = view.name,
    where = view.where,
    parameters = view.level.parameters,
    caseSensitive = view.level.case_sensitive,
    groups = view.level.groups,
    constraints = view.conjuncts,
    interactions = interactions,
  })
end

local function strength_of(scope)
  return scope and scope.strength > 0 and scope.strength or nil
end

---@param level refinement.Level
---@param operation? string without one, what holds for all of them
---@return refinement.View
function Views:get(level, operation)
  self.made[level] = self.made[level] or {}
  local key, parent = weft.casefold(operation or ""), level.parent
  if not self.made[level][key] then
    local scope, owner = level.scopes[key], operation and level.scopes[key] or level.source
    local view = { level = level, operation = operation, where = owner, steps = weft.list(), conjuncts = weft.list() }
    local is_inherited = parent and parent.operations:includes(operation or false)
    view.name = operation and ("%s on %s"):format(operation, level.name) or level.name
    view.above = parent and self:get(parent, is_inherited and operation or nil)
    view.is_new = not parent or not is_inherited and #parent.operations > 0
    local own_strength = self.strength or strength_of(scope) or strength_of(level.source)
    view.strength = own_strength or view.above and view.above.strength or 2
    view.tests = owner.tests and weft.path.join(level.folder, owner.tests)
    self:add_constraints(view, scope)
    view.space, view.requiring = space_of(view), space_of
    self.made[level][key] = view
  end
  return self.made[level][key]
end

---Each operation of each level, or the level itself if it has none.
---@return weft.List views
function Views:all()
  local all = weft.list()
  for _, level in ipairs(self.levels) do
    for index = 1, math.max(#level.operations, 1) do
      all:add(self:get(level, level.operations[index]))
    end
  end
  return all
end

---Whether a decision, or a condition to drop, is about a conjunct of some view that was made.
---@param item weft.Object|parameters.Condition
---@return boolean
function Views:applies(item)
  return self.used[item] or false
end

---The decisions of a level that are about no conjunct above.
---@param level refinement.Level
---@return weft.List
function Views:stale(level)
  for _, operation in ipairs(level.operations) do
    self:get(level, operation)
  end
  self:get(level)
  return level.source.decisions:union(level.source.operations:collect("decisions")):reject(function(decision)
    return self:applies(decision)
  end)
end

---@param levels weft.List that are well formed
---@param strength? integer in place of the file's
---@param change? refinement.Change
---@return refinement.Views
return function(levels, strength, change)
  return setmetatable({ levels = levels, strength = strength, change = change, made = {}, used = {} }, Views)
end
