-- Combinatorial test design, in terms of names: a test maps parameters' names to values' names.
-- docs/combinatorial.md describes it.
local create_space = require("transforms.models.parameters.space")
local design = require("transforms.combinatorial.design")
local weft = require("weft")

---@alias weft.combinatorial.Test table<string, string>

---@class weft.combinatorial.Options
---@field strength? integer from 1 to 6; 2 unless given
---@field effort? "low"|"default"|"high"
---@field seed? integer
---@field tests? table<string, string|number>[] to begin with, in place of the model's own. They may leave values open

---@class weft.combinatorial.Design
---@field tests weft.combinatorial.Test[]
---@field tuples integer how many they cover, which is all that are possible
---@field lower_bound integer no fewer tests could

---@class weft.combinatorial.Space
---@field parameters {name: string, values: string[]}[]
---@field package space parameters.Space
local Space = {}
Space.__index = Space

local combinatorial = {}

local EFFORTS = { low = true, default = true, high = true }

local function check(is_sound, message)
  if not is_sound then
    weft.raise("script/error", nil, "%s", message)
  end
end

local function row_of(space, test)
  check(type(test) == "table", "a test is a table from parameters' names to values")
  return space:row(test)
end

---Few valid tests that hold every possible tuple. Fails if no test is valid.
---@param options? weft.combinatorial.Options
---@return weft.combinatorial.Design
function Space:design(options)
  options = options or {}
  local space, strength = self.space, math.tointeger(options.strength or 2)
  check(strength and strength >= 1 and strength <= 6, "the strength is a whole number from 1 to 6")
  check(EFFORTS[options.effort or "default"], "the effort is low, default or high")
  local settings = { strength = strength, effort = options.effort, seed = math.tointeger(options.seed or 1) }
  check(settings.seed, "the seed is a whole number")
  if options.tests then
    settings.seeds = space:valid_rows(weft.list():union(options.tests):collect(function(test)
      return { row = row_of(space, test) }
    end))
  end
  local array, tests = design(space, settings), weft.list()
  for index, row in ipairs(array.rows) do
    tests[index] = space:names(row)
  end
  return { tests = tests, tuples = array.tuples, lower_bound = array.lower_bound }
end

---Why a test is invalid or, if it leaves values open, cannot be completed. Nothing if it is valid.
---@param test table<string, string|number>
---@return string?
function Space:fault(test)
  return self.space:fault(row_of(self.space, test))
end

---A valid test that satisfies a condition; or nil, and the constraints that leave none.
---@param condition? string in PICT's syntax
---@return weft.combinatorial.Test?
---@return string[]? obstacles
function Space:find(condition)
  check(condition == nil or type(condition) == "string", "a condition is a text in PICT's syntax")
  local space = self.space
  local question = { conditions = { condition and space:condition(condition) } }
  local row = space:solver():find(question)
  if row then
    return space:names(row)
  end
  return nil, assert(space:solver():explain(question)):collect("text")
end

---@param model string|weft.Object|table a file that `weft combine` reads, a ParameterModel, or tables of that shape
---@return weft.combinatorial.Space
function combinatorial.space(model)
  if type(model) == "string" then
    model = require("transforms.diagrams.parameter_model")({ model })
  elseif weft.is_object(model) then
    check(model:isKindOf("parameters.ParameterModel"), "the object is no ParameterModel")
  else
    check(type(model) == "table" and model.parameters, "give a path, a ParameterModel, or a table with 'parameters'")
    for _, parameter in ipairs(model.parameters) do
      check(type(parameter) == "table" and parameter.values, "a parameter is a table with a 'name' and 'values'")
    end
  end
  local space = create_space(model)
  local parameters = space.parameters:collect(function(parameter)
    return { name = parameter.name, values = weft.list(parameter.values):collect("name") }
  end)
  return setmetatable({ space = space, parameters = parameters }, Space)
end

return combinatorial
