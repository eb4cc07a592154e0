-- A parameter space: a parameter model, ready for questions. It is made from a parameters.ParameterModel or from tables
-- of that shape.
local compile = require("transforms.models.parameters.meaning")
local expression = require("transforms.models.parameters.expression")
local weft = require("weft")

---@class parameters.Value
---@field name string
---@field aliases string[]
---@field negative boolean
---@field weight integer
---@field index integer
---@field parameter parameters.Parameter

---@class parameters.Parameter
---@field name string
---@field index integer
---@field values parameters.Value[]
---@field keys (string|number)[] by value: what constraints compare
---@field numeric boolean
---@field strength? integer
---@field result boolean
---@field where any
---@field by_name table<string, parameters.Value>

---@class parameters.Condition
---@field tree conditions.Tree
---@field text string on one line
---@field holds fun(row: parameters.Row): boolean for a whole row
---@field where any
---@field source? any the constraint that it was made from

---@class parameters.Group
---@field parameters parameters.Parameter[]
---@field strength? integer
---@field bundled? boolean
---@field where? any

---@class parameters.Space
---@field name string
---@field where any
---@field case_sensitive boolean
---@field parameters weft.List of parameters.Parameter
---@field negatives weft.List of parameters.Value
---@field groups weft.List of parameters.Group
---@field constraints weft.List of parameters.Condition
---@field interactions weft.List of parameters.Condition
---@field seeds {row: parameters.Row, where: any}[]
---@field private by_name table<string, parameters.Parameter>
---@field private solving? parameters.Solver
local Space = {}
Space.__index = Space

local function place_of(item)
  return weft.is_object(item) and item or item.where
end

---Text as names and values are compared.
---@param text string
---@return string
function Space:fold(text)
  if self.case_sensitive then
    return text
  end
  return text:find("[\128-\255]") and weft.casefold(text) or text:lower()
end

---@param name string
---@return parameters.Parameter?
function Space:parameter(name)
  return self.by_name[name] or self.by_name[self:fold(name)]
end

---By any of its names, or by its number however that is written.
---@param parameter parameters.Parameter
---@param name string
---@return parameters.Value?
function Space:value(parameter, name)
  local by_name = parameter.by_name
  local value = by_name[name] or by_name[self:fold(name)]
  if value or not parameter.numeric then
    return value
  end
  return by_name[tonumber(name) or false]
end

---Fails, at `where`, on a fault of syntax, an unknown parameter or a clash of types.
---@param source string|conditions.Tree
---@param where? any
---@param wording? string how to state it to a user
---@return parameters.Condition
function Space:condition(source, where, wording)
  local text = type(source) == "string" and source or nil
  local tree = text and expression.parse(text, where) or source --[[@as conditions.Tree]]
  local holds = compile(self, tree, "boolean", text, where)
  wording = (wording or text or expression.text(tree)):gsub("%s+", " ")
  return { tree = tree, text = wording, holds = holds, where = where }
end

---@return parameters.Solver
function Space:solver()
  self.solving = self.solving or require("transforms.models.parameters.solver")(self)
  return self.solving
end

---The row, perhaps partial, of a table from parameters' names to values' names.
---@param names table<string, string>
---@param where? any blamed for an unknown name
---@return parameters.Row
function Space:row(names, where)
  local row = {}
  for name, text in pairs(names) do
    local parameter = self:parameter(name)
      or weft.raise("parameters/unknown-name", where, "there is no parameter '%s'", name)
    local value = self:value(parameter, tostring(text))
      or weft.raise("parameters/unknown-value", where, "%s has no value '%s'", name, text)
    row[parameter.index] = value.index
  end
  return row
end

---@param row parameters.Row
---@return weft.List values the parameters.Value of each parameter that the row fixes
function Space:values(row)
  local values = weft.list()
  for index, parameter in ipairs(self.parameters) do
    values[#values + 1] = parameter.values[row[index] or 0]
  end
  return values
end

---Why no valid row holds this one, which may be partial. Nothing if one does.
---@param row parameters.Row
---@return string? cause
function Space:fault(row)
  local values = self:values(row)
  local negatives = values:select("negative")
  if #negatives > 1 then
    return ("it has more than one negative value: %s"):format(negatives:collect("name"):join(", "))
  end
  local broken ---@type weft.List?
  if #values == #self.parameters then
    broken = self.constraints:reject(function(constraint)
      return constraint.holds(row)
    end)
  else
    broken = #self.constraints > 0 and self:solver():explain({ row = row }) or nil
  end
  if broken and #broken > 0 then
    return ("it breaks %s"):format(broken:collect("text"):join("; "))
  end
  return nil
end

---The rows of some tests. Fails at the first that is invalid.
---@param tests {row: parameters.Row, where: any}[]
---@return parameters.Row[]
function Space:valid_rows(tests)
  local rows = {}
  for index, test in ipairs(tests) do
    local cause = self:fault(test.row)
    if cause then
      weft.raise("own-tests/invalid-test", test.where, "this test is invalid: %s", cause)
    end
    rows[index] = test.row
  end
  return rows
end

---The opposite of `row`.
---@param row parameters.Row
---@return table<string, string>
function Space:names(row)
  local names = {}
  for _, value in ipairs(self:values(row)) do
    names[value.parameter.name] = value.name
  end
  return names
end

local function index_values(self, parameter)
  local by_name, values = parameter.by_name, weft.list(parameter.values)
  parameter.numeric = values:forAll(function(value)
    return tonumber(value.name) ~= nil
  end)
  for index, value in ipairs(values) do
    parameter.keys[index] = parameter.numeric and tonumber(value.name) or self:fold(value.name)
    by_name[value.name] = by_name[value.name] or value
  end
  for index, value in ipairs(values) do
    by_name[parameter.keys[index]] = by_name[parameter.keys[index]] or value
    for _, alias in ipairs(value.aliases) do
      by_name[self:fold(alias)] = by_name[self:fold(alias)] or value
    end
  end
end

local function add_parameter(self, source)
  local name, where = source.name or "", place_of(source)
  local parameter = { name = name, index = #self.parameters + 1, result = source.result or false, where = where }
  parameter.values, parameter.keys, parameter.by_name = {}, {}, {}
  parameter.strength = (source.strength or 0) > 0 and source.strength or nil
  if self:parameter(name) then
    weft.raise("parameters/invalid", where, "there are two parameters named '%s'", name)
  end
  for index, given in ipairs(source.values) do
    given = (type(given) == "table" or weft.is_object(given)) and given or { name = tostring(given) }
    local value = { name = given.name or "", index = index, parameter = parameter, aliases = given.aliases or {} }
    value.negative, value.weight = given.negative or false, math.max(given.weight or 1, 1)
    parameter.values[index] = value
    self.negatives:add(value.negative and value or nil)
  end
  if weft.list(parameter.values):forAll("negative") then
    local lack = #parameter.values > 0 and "only negative values" or "no value"
    weft.raise("parameters/invalid", where, "the parameter '%s' has %s", name, lack)
  end
  index_values(self, parameter)
  self.parameters:add(parameter)
  self.by_name[name], self.by_name[self:fold(name)] = parameter, parameter
end

---@param source {parameters: any[], strength: integer?, bundled: boolean?}
function Space:add_group(source)
  local where = place_of(source)
  local members = weft.list(source.parameters):collect(function(member)
    local name = type(member) == "string" and member or member.name
    local hint = not self:parameter(name) and weft.suggest(name, self.parameters:collect("name"))
    return self:parameter(name)
      or weft.raise("parameters/unknown-name", where, "there is no parameter '%s'%s", name, hint)
  end)
  local strength = (source.strength or 0) > 0 and source.strength or nil
  if (strength or 0) > #members:asSet() then
    local format = "a group of %d parameters cannot have strength %d"
    weft.raise("parameters/invalid", where, format, #members:asSet(), strength)
  end
  self.groups:add({ parameters = members:asSet(), strength = strength, bundled = source.bundled, where = where })
end

local function conditions(self, sources)
  local made = weft.list()
  for index, source in ipairs(sources or {}) do
    source = type(source) == "string" and { expression = source } or source
    made[index] = self:condition(source.expression or "", place_of(source), source.text)
    made[index].source = source
  end
  return made
end

local function seed_of(self, source)
  local names = weft.is_object(source) and {} or source
  for _, value in ipairs(weft.is_object(source) and source.values or {}) do
    names[value:eContainer().name] = value.name or ""
  end
  local where = weft.is_object(source) and source or self.where
  return { row = self:row(names, where), where = where }
end

---In tables, a value or a constraint may be just its text, a group may name its parameters, a seed maps names to names,
---and `where` gives a thing's place.
---@param model any
---@return parameters.Space
return function(model)
  local self = setmetatable({ name = model.name or "tests", where = place_of(model), by_name = {}, seeds = {} }, Space)
  self.case_sensitive = model.caseSensitive or false
  self.parameters, self.negatives, self.groups = weft.list(), weft.list(), weft.list()
  for _, parameter in ipairs(model.parameters) do
    add_parameter(self, parameter)
  end
  if #self.parameters == 0 then
    weft.raise("parameters/invalid", self.where, "the model has no parameter")
  end
  for _, group in ipairs(model.groups or {}) do
    self:add_group(group)
  end
  self.constraints, self.interactions = conditions(self, model.constraints), conditions(self, model.interactions)
  for index, seed in ipairs(model.seeds or {}) do
    self.seeds[index] = seed_of(self, seed)
  end
  return self
end
