-- A report as JUnit XML: a test for each rule, and a skipped test for each thing that could not be checked.
local text = require("weft.findings.text")
local weft = require("weft")

local junit = {}

---@param report findings.Report
---@param stream weft.Stream
function junit.write(report, stream)
  local tests, by_rule, skipped = weft.list(), {}, {}
  for _, rule in ipairs(report.root.rules) do
    by_rule[rule] = { rule = rule, errors = {}, remarks = {} }
    tests:add(by_rule[rule])
  end
  for _, finding in ipairs(report:findings()) do
    local test = by_rule[finding.rule]
    if finding.severity == "unchecked" then
      skipped[#skipped + 1] = finding
    elseif not finding.accepted then
      table.insert(finding.severity == "error" and test.errors or test.remarks, finding)
    end
  end
  weft.template("templates/findings/junit.xml.tpl"):write(stream, {
    name = report.root.name,
    skipped = skipped,
    lines = text.lines,
    tests = tests:select(function(test)
      return test.rule.ran or #test.errors + #test.remarks > 0
    end),
    failures = tests:count(function(test)
      return #test.errors > 0
    end),
  })
end

return junit
