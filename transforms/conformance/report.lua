-- The findings of a run as a report, each placed in the source file or the view that it concerns.
local weft = require("weft")
local SourceFinder = require("transforms.conformance.code.source_finder")
local findings = require("weft.findings")

---@param finding conformance.Finding
---@param finder conformance.SourceFinder
local function description(finding, finder)
  local where = finding.unit and finder:position(finding) or finding.where
  local element = finding.element and weft.position(finding.element) and finding.element
  local is_elsewhere = where and element and finding.category ~= "ill-formed"
  return {
    rule = finding.rule,
    severity = finding.severity,
    category = finding.category,
    message = finding.message,
    where = where or element or finding.view.path,
    related = is_elsewhere and { where = element, label = ("%s is declared here"):format(element) } or nil,
    key = finding.rule .. " " .. finding.key,
    accepted = finding.accepted,
    properties = finding.properties,
  }
end

---@param run conformance.Run
---@param options table
---@return findings.Report
---@return table<conformance.Finding, weft.Object> entries the report's object for each finding
return function(run, options)
  local report, finder = findings.new("weft conform"), SourceFinder.new(run.root, options.sources or {})
  local entries = {}
  report.inputs = run.views:collect("path"):asSet()
  for _, rule in ipairs(run.rules) do
    report:rule(rule.id, rule.about)
  end
  for _, finding in ipairs(run.findings) do
    entries[finding] = report:add(description(finding, finder))
  end
  report:sort()
  return report, entries
end
