-- A report as plain JSON, for scripts.
local json = require("weft.json")
local weft = require("weft.base")

local writer = {}

local function place(source, record)
  record.file = source.file
  record.line = source.line > 0 and source.line or nil
  record.column = source.column > 0 and source.column or nil
  record.object = source.element and weft.fragment(source.element)
  return record
end

---A finding's free properties, or nil if it has none.
---@param finding weft.Object
---@return table<string, string>?
function writer.properties(finding)
  local properties
  for _, property in ipairs(finding.properties) do
    properties = properties or {}
    properties[property.key] = property.value
  end
  return properties
end

local function record_of(finding)
  return place(finding, {
    rule = finding.rule.id,
    severity = finding.severity,
    category = finding.category,
    message = finding.message,
    key = finding.key,
    accepted = finding.accepted,
    related = finding.related and place(finding.related, { label = finding.related.label }),
    properties = writer.properties(finding),
  })
end

---@param report findings.Report
---@param stream weft.Stream
function writer.write(report, stream)
  local rules = report.root.rules:collect(function(rule)
    return json.object("id", rule.id, "description", rule.description or "", "ran", rule.ran)
  end)
  local records = report:findings():collect(record_of)
  local counts = report:counts()
  local document = json.object("passed", counts.error == 0, "counts", counts, "findings", records, "rules", rules)
  stream:write(json.encode(document, { indent = 2 }), "\n")
end

return writer
