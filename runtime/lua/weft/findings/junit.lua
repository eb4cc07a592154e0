-- A report as JUnit XML: a test for each rule, and a skipped test for each thing that could not be checked.
local junit = require("weft.junit")
local list = require("weft.lists")
local strings = require("weft.strings")
local text = require("weft.findings.text")

local writer = {}

local function lines_of(findings)
  return strings.matches(list(findings):collect(text.lines):join(), "[^\n]+")
end

---@return junit.Case
local function case_of(rule, errors, remarks)
  local case = { name = rule.id, output = remarks[1] and lines_of(remarks) }
  if errors[1] then
    local more = errors[2] and (" (and %d more)"):format(#errors - 1) or ""
    case.failure = { type = rule.id, message = errors[1].message .. more, text = lines_of(errors) }
  end
  return case
end

---@param report findings.Report
---@param stream weft.Stream
function writer.write(report, stream)
  local errors, remarks, skipped, cases = {}, {}, {}, {}
  for _, rule in ipairs(report.root.rules) do
    errors[rule], remarks[rule] = {}, {}
  end
  for _, finding in ipairs(report:findings()) do
    local rule, message = finding.rule, finding.message
    if finding.severity == "unchecked" then
      skipped[#skipped + 1] = { name = rule.id .. ": " .. message, skipped = { message = message } }
    elseif not finding.accepted then
      table.insert(finding.severity == "error" and errors[rule] or remarks[rule], finding)
    end
  end
  for _, rule in ipairs(report.root.rules) do
    if rule.ran or errors[rule][1] or remarks[rule][1] then
      cases[#cases + 1] = case_of(rule, errors[rule], remarks[rule])
    end
  end
  table.move(skipped, 1, #skipped, #cases + 1, cases)
  junit.write(stream, { name = report.root.name or "", cases = cases })
end

return writer
