-- A report in SARIF 2.1.0, which code hosts show beside the lines concerned.
--
-- GitHub opens an alert for every result, whatever its kind, level or suppressions. So only what someone must act on is
-- a result: remarks are notifications of the run, and accepted or waived findings are only counted.
local Locations = require("weft.findings.sarif_locations")
local json = require("weft.json")
local list = require("weft.lists")
local properties_of = require("weft.findings.json").properties
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft.base")

local sarif = {}

local SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"

-- GitHub refuses a file with more results, or a longer description.
local MOST_RESULTS, LONGEST_DESCRIPTION = 25000, 1000

local URGENCY = { error = 1, warning = 2, note = 3 }

---Whether it only says what could not be settled, or how a test went that the other findings decide.
local function is_remark(finding)
  return finding.severity == "unchecked" or (finding.severity == "note" and (properties_of(finding) or {}).verdict)
end

---A brace would start a placeholder.
local function message(text)
  return { text = (text:gsub("[{}]", "%0%0")) }
end

local function descriptor(rule, checker)
  local description = strings.filled(rule.description) or rule.id
  local brief = { text = strings.shorten(description, LONGEST_DESCRIPTION - 1) }
  return {
    id = rule.id,
    shortDescription = brief,
    fullDescription = brief,
    help = { text = ("%s checks the rule %s: %s"):format(checker, rule.id, description) },
  }
end

---GitHub follows an alert by `primaryLocationLineHash` alone. That is made of the key, so no edit nearby changes it.
---@param seen table<string, integer> how often each key has come
local function fingerprints(finding, seen)
  local digest = weft.digest(finding.key)
  seen[digest] = (seen[digest] or 0) + 1
  return { ["weftKey/v1"] = digest, primaryLocationLineHash = ("%s:%d"):format(digest:sub(1, 16), seen[digest]) }
end

---@param locations findings.Locations
local function result(finding, locations)
  local primary, is_own = locations:primary(finding)
  local related = is_own and finding.related and locations:of(finding.related)
  if related then
    related.id, related.message = 1, message(finding.related.label or "")
  end
  local properties = tables.merge(properties_of(finding) or {}, { category = finding.category })
  properties.file = not is_own and finding.file or properties.file
  return {
    ruleId = finding.rule.id,
    kind = "fail",
    level = finding.severity,
    message = message(finding.message),
    locations = { primary },
    relatedLocations = related and { related } or nil,
    properties = next(properties) and properties,
  }
end

local function notification(finding, locations)
  return {
    level = "note",
    message = message(finding.message),
    associatedRule = { id = finding.rule.id },
    locations = { (locations:primary(finding)) },
  }
end

---The most urgent findings that fit in a file.
---@param notifications weft.List gets a word on the others
local function within_limit(alerts, notifications)
  if #alerts <= MOST_RESULTS then
    return alerts
  end
  local format = "the SARIF report has only the %d most severe of %d findings, as GitHub refuses more"
  weft.report("report/cut-short", nil, format, MOST_RESULTS, #alerts)
  notifications:add({ level = "warning", message = message(format:format(MOST_RESULTS, #alerts)) })
  local urgent_first = alerts:sortBy(function(finding)
    return URGENCY[finding.severity]
  end)
  return table.move(urgent_first, 1, MOST_RESULTS, 1, {})
end

---@param report findings.Report
---@param stream weft.Stream
---@param options {root: string?}
function sarif.write(report, stream, options)
  local locations, name = Locations.new(report, options.root), report.root.name or "weft"
  local open = report:findings():reject("accepted")
  local notifications = open:select(is_remark):collect(function(finding)
    return notification(finding, locations)
  end)
  local results, indexes, seen = list(), tables.positions(report.root.rules), {}
  for _, finding in ipairs(within_limit(open:reject(is_remark), notifications)) do
    local own = result(finding, locations)
    own.ruleIndex, own.partialFingerprints = indexes[finding.rule] - 1, fingerprints(finding, seen)
    results:add(own)
  end
  local rules = report.root.rules:collect(function(rule)
    return descriptor(rule, name)
  end)
  local counts = report:counts()
  local run = {
    tool = { driver = { name = name, semanticVersion = weft.version, rules = rules } },
    columnKind = "unicodeCodePoints",
    invocations = { { executionSuccessful = true, toolExecutionNotifications = notifications } },
    results = results,
    properties = { accepted = counts.accepted, waived = counts.waived },
  }
  stream:write(json.encode(json.object("$schema", SCHEMA, "version", "2.1.0", "runs", { run }), { indent = 2 }), "\n")
end

return sarif
