-- How a level's parameters and values refine those of the level above, and whether that is well formed.
--
-- No two parameters share a target and no two values a tuple, so a concrete row has at most one abstract counterpart.
local constraints = require("transforms.combinatorial.refinement.constraints")
local describe = require("transforms.combinatorial.refinement.describe")
local rows = require("transforms.combinatorial.refinement.rows")
local weft = require("weft")
local wording = require("transforms.combinatorial.wording")
local words = require("weft.words")

---@alias refinement.Complain fun(where: any, format: string, ...: any)

---@class refinement.Refinement
---@field abstract parameters.Parameter
---@field targets weft.List of parameters.Parameter
---@field tuples parameters.Row[][] by abstract value
---@field counterparts table<string, integer> by a tuple's key
---@field conditions conditions.Tree[] by abstract value, as far as they were asked for
---@field size number how many tuples were given

---@class refinement.Mapping
---@field above parameters.Space
---@field space parameters.Space
---@field refinements refinement.Refinement[] by abstract parameter
---@field private complain refinement.Complain
---@field private owners table<parameters.Parameter, parameters.Parameter>
local Mapping = {}
Mapping.__index = Mapping

local MOST_TUPLES = 100000

---@private
function Mapping:parameter(space, name, where)
  local format = "%s has no parameter '%s'%s"
  return space:parameter(name)
    or self.complain(where, format, space.name, name, weft.suggest(name, space.parameters:collect("name")))
end

---@private
function Mapping:value(space, parameter, name, where)
  local value = space:value(parameter, name) or space:value(parameter, (name:gsub("^~%s*", "")))
  local hint = not value and weft.suggest(name, weft.list(parameter.values):collect("name"))
  return value or self.complain(where, "%s has no value '%s' on %s%s", parameter.name, name, space.name, hint)
end

---@private
function Mapping:link(refinement, value, choices, where)
  local name = refinement.abstract.name
  refinement.size = refinement.size + rows.count(choices)
  if refinement.size > MOST_TUPLES then
    local format = "the values of %s refine to more than %s tuples"
    weft.raise("limit/combinations", where, format, name, words.number(MOST_TUPLES))
  end
  for _, tuple in ipairs(rows.product(refinement.targets, choices)) do
    local key = rows.key(tuple, refinement.targets)
    local other = refinement.abstract.values[refinement.counterparts[key] or 0]
    if not other then
      refinement.counterparts[key] = value.index
      table.insert(refinement.tuples[value.index], tuple)
    elseif other ~= value then
      local shared = wording.values(self.space:values(tuple))
      return self.complain(where, "%s refines both %s and %s of %s", shared, other.name, value.name, name)
    end
  end
end

---@private
function Mapping:add_tuple(refinement, value, tuple)
  local targets, choices = refinement.targets, {}
  if #tuple.choices ~= #targets then
    local given, names = words.count(#tuple.choices, "value"), targets:collect("name"):join(", ")
    return self.complain(tuple, "a tuple of %s has %s, and needs one for each of %s", value.name, given, names)
  end
  for position, choice in ipairs(tuple.choices) do
    local named = choice.values:collect(function(name)
      return self:value(self.space, targets[position], name, tuple)
    end)
    choices[position] = #choice.values > 0 and named:collect("index") or rows.all_values(targets[position])
  end
  self:link(refinement, value, choices, tuple)
end

-- A value that no line mentions refines to its namesake.
---@private
function Mapping:add_values(refinement, lines, where)
  local abstract, targets, mentioned = refinement.abstract, refinement.targets, {}
  for _, line in ipairs(lines) do
    local value = self:value(self.above, abstract, line.value or "", line)
    for _, tuple in ipairs(value and line.tuples or {}) do
      mentioned[value] = true
      self:add_tuple(refinement, value, tuple)
    end
  end
  for _, value in ipairs(abstract.values) do
    local namesake = #targets == 1 and self.space:value(targets[1], value.name)
    if not mentioned[value] and namesake then
      self:link(refinement, value, { { namesake.index } }, where)
    elseif not mentioned[value] then
      local advice = ("add '%s -> ...' below 'refine %s'"):format(value.name, abstract.name)
      self.complain(where, "nothing on %s refines %s; %s", self.space.name, wording.values({ value }), advice)
    end
  end
end

---@private
function Mapping:add(abstract, names, lines, where)
  if self.refinements[abstract.index] then
    return self.complain(where, "%s is refined twice", abstract.name)
  end
  local refinement = { abstract = abstract, tuples = {}, counterparts = {}, conditions = {}, size = 0 }
  self.refinements[abstract.index] = refinement
  refinement.targets = weft.list(names):collect(function(name)
    local target = self:parameter(self.space, name, where)
    local owner = self.owners[target or false]
    if owner == abstract then
      return self.complain(where, "%s is named twice", target.name)
    elseif owner then
      return self.complain(where, "%s refines both %s and %s", target.name, owner.name, abstract.name)
    end
    self.owners[target or false] = target and abstract
    return target
  end)
  for index = 1, #abstract.values do
    refinement.tuples[index] = {}
  end
  if #refinement.targets == #names then
    self:add_values(refinement, lines, where)
  end
end

---The abstract row that a concrete one refines, with gaps where it has new values.
---@param row parameters.Row
---@return parameters.Row
---@return weft.List new the values that have no counterpart
function Mapping:abstract(row)
  local abstract, new = {}, weft.list()
  for index, refinement in ipairs(self.refinements) do
    abstract[index] = refinement.counterparts[rows.key(row, refinement.targets)]
    for _, target in ipairs(abstract[index] and {} or refinement.targets) do
      new:add(target.values[row[target.index]])
    end
  end
  return abstract, new
end

---That a concrete row refines this abstract one, which may be partial.
---@param row parameters.Row
---@return conditions.Tree
function Mapping:refines(row)
  local trees = weft.list()
  for index, refinement in ipairs(self.refinements) do
    local value, known = row[index], refinement.conditions
    if value then
      known[value] = known[value] or describe.exactly(refinement.targets, refinement.tuples[value])
      trees:add(known[value])
    end
  end
  return constraints.join("and", trees)
end

---That a concrete row has an abstract counterpart.
---@return conditions.Tree
function Mapping:has_counterpart()
  local trees = {}
  for index, refinement in ipairs(self.refinements) do
    local all = {}
    for _, tuples in ipairs(refinement.tuples) do
      table.move(tuples, 1, #tuples, #all + 1, all)
    end
    trees[index] = describe.exactly(refinement.targets, all)
  end
  return constraints.join("and", trees)
end

---The result is of use only if there was no complaint.
---@param above parameters.Space
---@param space parameters.Space
---@param level weft.Object
---@param complain refinement.Complain
---@return refinement.Mapping
return function(above, space, level, complain)
  local self = { above = above, space = space, refinements = {}, owners = {}, complain = complain }
  setmetatable(self, Mapping)
  for _, source in ipairs(level.refinements) do
    local abstract = self:parameter(above, source.parameter or "", source)
    if abstract then
      self:add(abstract, source.targets, source.values, source)
    end
  end
  for index, abstract in ipairs(above.parameters) do
    local namesake = space:parameter(abstract.name)
    if not self.refinements[index] and namesake then
      self:add(abstract, { abstract.name }, {}, namesake.where)
    elseif not self.refinements[index] then
      complain(level, "nothing on %s refines %s; add 'refine %s -> ...'", space.name, abstract.name, abstract.name)
    end
  end
  return self
end
