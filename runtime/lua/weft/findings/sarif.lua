-- A report in SARIF 2.1.0, which code hosts show beside the lines concerned.
local json = require("weft.json")
local properties_of = require("weft.findings.json").properties
local weft = require("weft.base")

local sarif = {}

local function repository_root()
  local start = weft.path.absolute(".")
  local folder, previous = start, nil
  while folder ~= previous do
    if weft.file_kind(weft.path.join(folder, ".git")) then
      return folder
    end
    folder, previous = weft.path.folder(folder), folder
  end
  return start
end

local function uri(file, root)
  return (
    weft.path.relative(weft.path.absolute(file), root):gsub("[^%w/._~$-]", function(byte)
      return ("%%%02X"):format(byte:byte())
    end)
  )
end

local function location(place, root)
  local found = {}
  if place.file then
    found.physicalLocation = { artifactLocation = { uri = uri(place.file, root) } }
    if place.line > 0 then
      found.physicalLocation.region = { startLine = place.line, startColumn = place.column > 0 and place.column or nil }
    end
  end
  if place.element then
    local name, fragment = weft.describe(place.element), weft.fragment(place.element)
    found.logicalLocations = { { name = name, fullyQualifiedName = fragment } }
  end
  return next(found) and found or nil
end

local function result(finding, rule_index, root)
  local unchecked = finding.severity == "unchecked"
  local related = finding.related and location(finding.related, root)
  if related then
    related.message = { text = finding.related.label or "" }
  end
  local properties = properties_of(finding)
  if finding.category then
    properties = properties or {}
    properties.category = finding.category
  end
  return {
    ruleId = finding.rule.id,
    ruleIndex = rule_index,
    kind = unchecked and "open" or "fail",
    level = unchecked and "none" or finding.severity,
    message = { text = finding.message },
    locations = { location(finding, root) },
    relatedLocations = related and { related },
    partialFingerprints = { ["weftKey/v1"] = weft.digest(finding.key) },
    suppressions = finding.accepted and { { kind = "external", status = "accepted" } } or nil,
    properties = properties,
  }
end

---@param report findings.Report
---@param stream weft.Stream
---@param options {root: string?}
function sarif.write(report, stream, options)
  local root = options.root and weft.path.absolute(options.root) or repository_root()
  local rules, indexes, results = {}, {}, {}
  for index, rule in ipairs(report.root.rules) do
    rules[index], indexes[rule] = { id = rule.id, shortDescription = { text = rule.description or rule.id } }, index - 1
  end
  for index, finding in ipairs(report:findings()) do
    results[index] = result(finding, indexes[finding.rule], root)
  end
  local run = json.object("tool", { driver = { name = report.root.name, rules = rules } }, "results", results)
  local schema = "https://json.schemastore.org/sarif-2.1.0.json"
  stream:write(json.encode(json.object("$schema", schema, "version", "2.1.0", "runs", { run }), { indent = 2 }), "\n")
end

return sarif
