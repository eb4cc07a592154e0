-- A file as one command sees it: its views and test sets, and those that --level and --operation select.
local alerts = require("transforms.combinatorial.refinement.alerts")
local create_views = require("transforms.combinatorial.refinement.views")
local load_levels = require("transforms.combinatorial.refinement.levels")
local read_model = require("transforms.diagrams.parameter_model")
local test_sets = require("transforms.combinatorial.refinement.test_sets")
local weft = require("weft")

---@class cli.RefineSession
---@field options table
---@field levels weft.List of refinement.Level
---@field views refinement.Views
---@field test_sets refinement.TestSets
---@field private warned table<refinement.View|refinement.Level, boolean>
local Session = {}
Session.__index = Session

local function named(name, names, noun)
  local found = names:any(function(candidate)
    return weft.casefold(candidate) == weft.casefold(name)
  end)
  local choices = #names > 0 and "; choose from " .. names:join(", ") or ""
  return found or weft.raise("option/value", nil, "there is no %s '%s'%s", noun, name, choices)
end

---The one that --level names.
---@return refinement.Level?
function Session:level()
  local name = self.options.level and named(self.options.level, self.levels:collect("name"), "level")
  return name and self.levels:indexBy("name")[name]
end

---The one that --operation names.
---@return string?
function Session:operation()
  local level = self:level()
  local names = level and level.operations or self.levels:collect("operations"):asSet()
  return self.options.operation and named(self.options.operation, names, "operation")
end

---@return weft.List views
function Session:selected()
  local level, operation = self:level(), self:operation()
  return self.views:all():select(function(view)
    return (not level or view.level == level) and (not operation or view.operation == operation)
  end)
end

---Without --level, that of the lowest level, unless there are branches.
---@return refinement.View
function Session:one()
  local views = self:selected()
  local levels = views:collect("level"):asSet()
  local lowest = levels:reject(function(level)
    return levels:collect("parent"):includes(level)
  end)
  if #lowest > 1 then
    weft.raise("option/missing", nil, "there are several branches; give --level: %s", levels:collect("name"):join(", "))
  end
  views = views:groupBy("level")[lowest[1]]
  if #views > 1 then
    local format = "%s has several operations; give --operation: %s"
    weft.raise("option/missing", nil, format, lowest[1].name, views:collect("operation"):join(", "))
  end
  return views[1]
end

---Prints errors and warnings, as warnings.
---@param found findings.Description[]
function Session.warn(found)
  for _, alert in ipairs(found) do
    if alert.severity ~= "note" then
      weft.report("refinement/alert", alert.where, "%s", alert.message)
    end
  end
end

---The test set of a view, after warning of what is wrong with it or with those above. Fails if no test is valid.
---@param view refinement.View
---@return refinement.TestSet
function Session:checked_test_set(view)
  local test_set = self.test_sets:get(view)
  if test_set.above then
    self:checked_test_set(test_set.above.view)
  end
  if not self.warned[view] then
    local found = alerts.of_test_set(test_set, 0)
    if test_set.clash then
      weft.raise("parameters/contradiction", found[1].where, "%s", found[1].message)
    end
    Session.warn(self.warned[view.level] and {} or alerts.of_level(self.views, view.level))
    Session.warn(alerts.of_view(view):union(found))
    self.warned[view], self.warned[view.level] = true, true
  end
  return test_set
end

---Writes lines, or with --format json the data.
---@param lines string[]
---@param data any
function Session:write(lines, data)
  local options = self.options
  local format = require("weft.options").format(options, { "text", "json" })
  local text = format == "json" and require("weft.json").encode(data, { indent = 2 }) or table.concat(lines, "\n")
  weft.write(options.output, text .. "\n")
end

local function refuse(where, ...)
  weft.raise("refinement/ill-formed", where, ...)
end

---@param path string
---@param options table
---@param complain? refinement.Complain without it, a file that is not well formed is a failure
---@return cli.RefineSession
return function(path, options, complain)
  local levels = load_levels(path, complain or refuse, read_model)
  local views = create_views(levels, options.strength)
  local sets = test_sets.new({ effort = options.effort, seed = options.seed })
  return setmetatable({ options = options, levels = levels, views = views, test_sets = sets, warned = {} }, Session)
end
