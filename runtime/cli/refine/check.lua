-- weft refine check: all alerts, in any format of reports.
local alerts = require("transforms.combinatorial.refinement.alerts")
local findings = require("weft.findings")
local open_session = require("runtime.cli.refine.session")
local report = require("transforms.combinatorial.report")
local rows = require("transforms.combinatorial.refinement.rows")
local weft = require("weft")
local words = require("weft.words")

local function outline(level)
  local domains = {}
  for index, parameter in ipairs(level.space.parameters) do
    domains[index] = parameter.values
  end
  local combinations = rows.count(domains)
  local count = combinations == math.huge and "over 1e308 combinations" or words.count(combinations, "combination")
  local refines = level.parent and " refines " .. level.parent.name or ""
  return ("%s%s: %s, %s"):format(level.name, refines, words.count(#domains, "parameter"), count)
end

local function inspect(session, found)
  local summary, level = weft.list(), nil
  for _, view in ipairs(session:selected()) do
    if view.level ~= level then
      level = view.level
      summary:add(outline(level))
      found:addAll(alerts.of_level(session.views, level))
    end
    local test_set = session.test_sets:get(view)
    report.typos(view.space)
    found:addAll(alerts.of_view(view):union(alerts.of_test_set(test_set, session.options.list)))
    local lacking = #test_set.tests:reject("where")
    local added = view.tests and lacking > 0 and (", %s of them to add"):format(words.number(lacking)) or ""
    local operation = view.operation and view.operation .. ": " or ""
    summary:add(("  %s%s%s"):format(operation, words.count(#test_set.tests, "test"), added))
  end
  return summary
end

---@param paths string[]
---@param options table
---@return integer status
return function(paths, options)
  findings.format(options)
  local result, found, seen = findings.new("weft refine"), weft.list(), {}
  local session = open_session(paths[1], options, function(where, ...)
    found:add(alerts.new("ill-formed", where, ...))
  end)
  local is_well_formed = #found == 0
  local summary = is_well_formed and inspect(session, found) or weft.list({ "constraints and plans were not checked" })
  for index = 1, is_well_formed and #alerts.RULES or 1 do
    result:rule(alerts.RULES[index].id, alerts.RULES[index].about)
  end
  for _, alert in ipairs(found) do
    seen[alert.where] = seen[alert.where] or {}
    seen[alert.where][alert.message] = seen[alert.where][alert.message] or result:add(alert)
  end
  local status = result:write(options)
  weft.log("%s", summary:including(result:summary()):join("\n"))
  return status
end
