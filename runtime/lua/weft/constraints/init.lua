-- Named constraints over the objects of a model. weft.validation offers them to scripts, and Ecore's own are such too.
--
-- A constraint is applied to all its objects in one loop, the first time that its outcome is needed. What it leaves is
-- the set of objects on which it does not hold: those that failed it, and those it skipped for a failed requirement.
local idle = require("weft.idle")
local weft = require("weft.base")

---@class weft.Constraint
---@field on? string|weft.Object the class whose objects are checked; without it, the model is checked once
---@field about? string what the constraint demands, for reports
---@field when? fun(object: any, run: weft.ValidationRun): any
---@field requires? string|string[] constraints that must hold first
---@field check fun(object: any, run: weft.ValidationRun): any, string?, weft.Object?
---@field message? string|fun(object: any, run: weft.ValidationRun): string
---@field fix? fun(object: any, run: weft.ValidationRun)

---@class weft.Constraints
---@field constraints table[]
---@field by_id table<string, table>
---@field packages string[]
---@field hooks {pre: function[], post: function[]}
local Constraints = {}
Constraints.__index = Constraints

---@class weft.ValidationRun
---@field model weft.Model
---@field validation weft.Constraints
---@field unmet table<table, table|false> by constraint, the set of objects; false while it is being applied
---@field failures table[]
---@field seconds table<table, number> by constraint
---@field constraint table? the one being applied
---@field subject any the object or model being checked
---@field current_unmet table
---@field has_subjects boolean? whether any constraint had something to look at
local Run = {}
Run.__index = Run

local FIELD_TYPES = {
  on = "string userdata",
  about = "string",
  when = "function",
  requires = "string table",
  check = "function",
  message = "string function",
  fix = "function",
}

local function declare(self, severity, id, definition)
  if type(id) ~= "string" or type(definition) ~= "table" then
    error("a constraint takes a name and a table", 3)
  elseif self.by_id[id] then
    error(("the constraint '%s' is declared twice"):format(id), 3)
  end
  local caller, constraint = weft.caller(), { id = id, severity = severity, packages = self.packages }
  constraint.where = caller and not caller.built_in and caller or nil
  for field, value in pairs(definition) do
    if not FIELD_TYPES[field] then
      local hint = weft.suggest(tostring(field), { "on", "about", "when", "requires", "check", "message", "fix" })
      error(("a constraint has no field '%s'%s"):format(field, hint), 3)
    elseif not FIELD_TYPES[field]:find(type(value), 1, true) then
      error(("'%s' of the constraint '%s' cannot be a %s"):format(field, id, type(value)), 3)
    end
    constraint[field] = value
  end
  if not constraint.check then
    error(("the constraint '%s' needs a 'check' function"):format(id), 3)
  end
  constraint.requires = type(constraint.requires) == "string" and { constraint.requires } or constraint.requires or {}
  table.insert(self.constraints, constraint)
  self.by_id[id] = constraint
end

---Declares a constraint whose failures are errors.
---@param id string
---@param definition weft.Constraint
function Constraints:constraint(id, definition)
  declare(self, "error", id, definition)
end

---Declares a constraint whose failures are warnings.
---@param id string
---@param definition weft.Constraint
function Constraints:warning(id, definition)
  declare(self, "warning", id, definition)
end

---@param hook fun(run: weft.ValidationRun) called before the constraints are applied to a model
function Constraints:pre(hook)
  table.insert(self.hooks.pre, hook)
end

---@param hook fun(run: weft.ValidationRun) called after them
function Constraints:post(hook)
  table.insert(self.hooks.post, hook)
end

---Adds the constraints and hooks of another validation.
---@param other weft.Constraints
function Constraints:include(other)
  for _, constraint in ipairs(other.constraints) do
    if not self.by_id[constraint.id] then
      table.insert(self.constraints, constraint)
      self.by_id[constraint.id] = constraint
    elseif self.by_id[constraint.id] ~= constraint then
      error(("the constraint '%s' is declared twice"):format(constraint.id), 2)
    end
  end
  for kind, hooks in pairs(self.hooks) do
    self.hooks[kind] = weft.list(hooks):union(other.hooks[kind]):asSet()
  end
end

local function constraint_named(run, id, where)
  local constraint = run.validation.by_id[id]
  if not constraint then
    local hint = weft.suggest(tostring(id), weft.list(run.validation.constraints):collect("id"))
    weft.raise("rule/definition", where, "no constraint is called '%s'%s", id, hint)
  end
  return constraint
end

-- Calls `f`, and blames its error on the constraint's declaration.
local function declared(constraint, f, ...)
  local succeeded, result = weft.catch(f, ...)
  if not succeeded then
    weft.raise(result.id, constraint.where, "%s", result.message)
  end
  return result
end

-- Replaces each {feature} or {feature.feature} with the object's values.
local function interpolate(message, object)
  return (
    message:gsub("{([%a_][%w_.]*)}", function(path)
      local values = weft.list({ object })
      for name in path:gmatch("[^.]+") do
        values = values:collect(name)
      end
      return values:join(", ")
    end)
  )
end

local function message_of(run, constraint, subject)
  local message = constraint.message
  if type(message) == "function" then
    return message(subject, run)
      or weft.raise("rule/definition", constraint.where, "the message function of '%s' returned nothing", constraint.id)
  elseif message then
    return constraint.on and declared(constraint, interpolate, message, subject) or message
  end
  local label = constraint.on and weft.describe(subject) or "the model"
  return ("%s does not satisfy '%s'"):format(label, constraint.about or constraint.id)
end

local function record(run, where, message)
  run.current_unmet[run.subject] = true
  table.insert(run.failures, { constraint = run.constraint, subject = run.subject, where = where, message = message })
end

---Adds a finding of the constraint that is being applied, which then does not hold for the object being checked.
---@param where weft.Object|weft.Position|string|nil
---@param format string
function Run:report(where, format, ...)
  if not self.constraint then
    error("run:report belongs in a constraint's 'check'", 2)
  end
  record(self, where or self.model.path, select("#", ...) > 0 and format:format(...) or format)
end

local function fail(run, constraint, subject, message, blamed)
  if not run.current_unmet[subject] then
    message = type(message) == "string" and message or message_of(run, constraint, subject)
    local where = constraint.on and subject or run.model.path
    record(run, weft.is_object(blamed) and blamed or where, message)
  end
end

local unmet_of

-- The set of subjects on which one of the constraint's requirements does not hold: nil for none, true for all.
local function blocked_of(run, constraint)
  local blocked
  for _, id in ipairs(constraint.requires) do
    local required = constraint_named(run, id, constraint.where)
    for subject in next, unmet_of(run, required) do
      if not (required.on and constraint.on) then
        return true
      end
      blocked = blocked or {}
      blocked[subject] = true
    end
  end
  return blocked
end

local function class_of(run, constraint)
  if #constraint.packages > 0 then
    return declared(constraint, weft.class, constraint.on, table.unpack(constraint.packages))
  end
  return declared(constraint, run.model.class, run.model, constraint.on)
end

local ARRAY = getmetatable(weft.list())

-- Lua takes these for true, so the constraint could never fail.
local function refuse_vacuous(constraint, result)
  local is_list = weft.is_list(result) or getmetatable(result) == ARRAY
  if is_list or result == 0 then
    local advice = is_list and "a list, which is true in Lua even if empty; ask :notEmpty()"
      or "0, which is true in Lua; compare it"
    weft.raise("rule/definition", constraint.where, "the check of '%s' returned %s", constraint.id, advice)
  end
end

local function apply_to_objects(run, constraint, blocked)
  local when, check = constraint.when, constraint.check
  for subject in run.model:each(class_of(run, constraint)) do
    run.subject = subject
    if blocked and (blocked == true or blocked[subject]) then
      run.current_unmet[subject] = true
    elseif not when or when(subject, run) then
      local holds, message, blamed = check(subject, run)
      if not holds then
        fail(run, constraint, subject, message, blamed)
      elseif holds ~= true then
        refuse_vacuous(constraint, holds)
      end
    end
  end
end

-- A check of the whole model may just report, and return nothing.
local function apply_to_model(run, constraint, blocked)
  run.subject = run.model
  if blocked then
    run.current_unmet[run.model] = true
  elseif not constraint.when or constraint.when(run.model, run) then
    local results = table.pack(constraint.check(run.model, run))
    if results.n > 0 and not results[1] then
      fail(run, constraint, run.model, results[2], results[3])
    end
    refuse_vacuous(constraint, results[1])
  end
end

function unmet_of(run, constraint)
  if run.unmet[constraint] == false then
    weft.raise("rule/definition", constraint.where, "the constraint '%s' depends on itself", constraint.id)
  elseif not run.unmet[constraint] then
    run.unmet[constraint] = false
    local blocked = blocked_of(run, constraint)
    local outer_constraint, outer_subject, outer_unmet = run.constraint, run.subject, run.current_unmet
    run.constraint, run.subject, run.current_unmet = constraint, nil, {}
    local apply = constraint.on and apply_to_objects or apply_to_model
    local start = weft.clock()
    apply(run, constraint, blocked)
    run.seconds[constraint] = weft.clock() - start
    run.unmet[constraint], run.has_subjects = run.current_unmet, run.has_subjects or run.subject ~= nil
    run.constraint, run.subject, run.current_unmet = outer_constraint, outer_subject, outer_unmet
  end
  return run.unmet[constraint]
end

---Whether a constraint holds for an object. One that does not apply to it holds.
---@param object weft.Object?
---@param id string
---@return boolean
function Run:satisfies(object, id)
  local constraint = constraint_named(self, id)
  return not unmet_of(self, constraint)[constraint.on and object or self.model]
end

---Applies every constraint to a model.
---@param model weft.Model
---@return weft.ValidationRun
function Constraints:apply(model)
  idle.apply()
  local run = setmetatable({ validation = self, model = model, unmet = {}, seconds = {}, failures = {} }, Run)
  for _, hook in ipairs(self.hooks.pre) do
    hook(run)
  end
  for _, constraint in ipairs(self.constraints) do
    unmet_of(run, constraint)
  end
  for _, hook in ipairs(self.hooks.post) do
    hook(run)
  end
  return run
end

---Applies every constraint to a model, and adds what fails to a report.
---@param model weft.Model
---@param report findings.Report
---@param profile? boolean logs the time of each constraint
function Constraints:report(model, report, profile)
  for _, constraint in ipairs(self.constraints) do
    report:rule(constraint.id, constraint.about)
  end
  local run = self:apply(model)
  for _, constraint in ipairs(profile and self.constraints or {}) do
    weft.log("%8.3f s  %s", run.seconds[constraint], constraint.id)
  end
  if self.constraints[1] and not run.has_subjects then
    local message = "none of the constraints is for a class of this model's objects"
    report:add({ rule = "weft/NothingMatched", severity = "unchecked", message = message, where = model.path })
  end
  for _, failure in ipairs(run.failures) do
    local id, where, message = failure.constraint.id, failure.where, failure.message
    local key = weft.is_object(where) and ("%s %s: %s"):format(id, weft.describe(where), message) or nil
    report:add({ rule = id, severity = failure.constraint.severity, message = message, where = where, key = key })
  end
end

---Applies the fixes of the constraints that fail, and then of those that fail because of that.
---@param model weft.Model
---@return integer count of the fixes applied
function Constraints:fix(model)
  return require("weft.constraints.fixes")(self, model)
end

---@param from? string|string[] the packages in which bare class names are looked up
---@return weft.Constraints
function Constraints.new(from)
  local packages = type(from) == "table" and from or { from }
  local hooks = { pre = {}, post = {} }
  return setmetatable({ packages = packages, constraints = {}, by_id = {}, hooks = hooks }, Constraints)
end

return Constraints
