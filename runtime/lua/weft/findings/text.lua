-- A report as compilers print one, a line a finding, for people and editors.
local strings = require("weft.strings")

local text = {}

local function position(place)
  if not place.file then
    return ""
  elseif place.line == 0 then
    return place.file .. ": "
  end
  return place.file .. ":" .. place.line .. (place.column > 0 and ":" .. place.column or "") .. ": "
end

---The line of a finding, and of its related place.
---@param finding weft.Object
---@return string
function text.lines(finding)
  local severity = finding.severity == "unchecked" and "not checked" or finding.severity
  local line = strings.one_line(("%s%s: %s [%s]"):format(position(finding), severity, finding.message, finding.rule.id))
    .. "\n"
  local related = finding.related
  return related and line .. "  " .. strings.one_line(position(related) .. (related.label or "")) .. "\n" or line
end

---@param report findings.Report
---@param stream weft.Stream
function text.write(report, stream)
  for _, finding in ipairs(report:findings()) do
    if not finding.accepted then
      stream:write(text.lines(finding))
    end
  end
end

return text
