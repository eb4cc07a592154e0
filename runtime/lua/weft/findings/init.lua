-- Reports: what a checker found, held as a model of metamodels/findings.ecore and written in any report format.
-- docs/validation.md describes the API.
local weft = require("weft.base")

local findings = {}

---Option rows for a command that writes reports.
findings.options = {
  { name = "root", value = "DIR", help = "the folder that paths in SARIF are relative to (default: the repository's)" },
}

local FORMATS = {
  { name = "text", module = "weft.findings.text" },
  { name = "json", module = "weft.findings.json" },
  { name = "sarif", module = "weft.findings.sarif" },
  { name = "junit", module = "weft.findings.junit" },
  { name = "xmi" },
  { name = "hutn" },
}

local NOUNS = {
  { kind = "error", one = "error", many = "errors" },
  { kind = "warning", one = "warning", many = "warnings" },
  { kind = "note", one = "note", many = "notes" },
  { kind = "unchecked", one = "not checked", many = "not checked" },
  { kind = "waived", one = "waived", many = "waived" },
  { kind = "accepted", one = "accepted", many = "accepted" },
}

---@class findings.Description
---@field rule string
---@field message string
---@field severity? "error"|"warning"|"note"|"unchecked"
---@field category? string
---@field where? weft.Object|weft.Position|string
---@field related? {where: weft.Object|weft.Position|string, label: string}
---@field key? string
---@field accepted? boolean
---@field properties? table<string, string>

---@class findings.Report
---@field model weft.Model
---@field root weft.Object
---@field inputs? string[] what was checked; SARIF places a finding there if its own file is not in the repository
---@field rules table<string, weft.Object>
local Report = {}
Report.__index = Report

---@param name string of the checker
---@return findings.Report
function findings.new(name)
  local model = weft.model("findings")
  return setmetatable({ model = model, root = model:create("Report", { name = name }), rules = {} }, Report)
end

local function rule_of(self, id)
  if not self.rules[id] then
    self.rules[id] = self.model:create("Rule", { id = id })
    self.root.rules:add(self.rules[id])
  end
  return self.rules[id]
end

---Declares a rule that was applied.
---@param id string
---@param description string?
---@return weft.Object
function Report:rule(id, description)
  local rule = rule_of(self, id)
  rule.ran, rule.description = true, description or rule.description
  return rule
end

local function place(target, where)
  if weft.is_object(where) then
    local model = where:eResource()
    -- A saved report can refer only to what is in a file.
    target.element = model and model.path and where or nil
    where = weft.position(where) or model and model.path
  end
  if type(where) == "table" then
    target.file, target.line, target.column = where.file, where.line, where.column
  else
    target.file = where
  end
  return target
end

---@param description findings.Description
---@return weft.Object finding
function Report:add(description)
  if type(description) ~= "table" or not (description.rule and description.message) then
    weft.raise("script/error", weft.caller(), "a finding is a table with a rule and a message")
  end
  local model = self.model
  local finding = place(model:create("Finding"), description.where)
  self.root.findings:add(finding)
  finding.rule, finding.severity = rule_of(self, description.rule), description.severity
  finding.message, finding.category, finding.accepted = description.message, description.category, description.accepted
  finding.key = description.key or (description.rule .. " " .. description.message)
  if description.related then
    self:relate(finding, description.related.where, description.related.label)
  end
  for key, value in pairs(description.properties or {}) do
    finding.properties:add(model:create("Property", { key = key, value = tostring(value) }))
  end
  return finding
end

---Gives a finding a second place, which explains it.
---@param finding weft.Object
---@param where weft.Object|weft.Position|string
---@param label string
function Report:relate(finding, where, label)
  finding.related = place(self.model:create("Related", { label = label }), where)
end

---@return weft.List
function Report:findings()
  return self.root.findings
end

---Orders the findings by file, in the order of first mention, then by line.
function Report:sort()
  local ranks, files, places = {}, 0, {}
  for _, finding in ipairs(self.root.findings) do
    local file = finding.file or ""
    if not ranks[file] then
      ranks[file], files = files, files + 1
    end
    places[finding] = ranks[file] << 32 | finding.line
  end
  self.root.findings = self.root.findings:sortBy(function(finding)
    return places[finding]
  end)
end

---@return {error: integer, warning: integer, note: integer, unchecked: integer, waived: integer, accepted: integer}
function Report:counts()
  local counts = { error = 0, warning = 0, note = 0, unchecked = 0, waived = 0, accepted = 0 }
  for _, finding in ipairs(self.root.findings) do
    local kind = finding.severity
    if finding.accepted then
      kind = kind == "unchecked" and "waived" or "accepted"
    end
    counts[kind] = counts[kind] + 1
  end
  return counts
end

---@return 0|1
function Report:status()
  return self:counts().error > 0 and 1 or 0
end

---Such as "2 errors, 1 warning, 3 not checked".
---@return string
function Report:summary()
  local counts, parts = self:counts(), {}
  for _, noun in ipairs(NOUNS) do
    local count = counts[noun.kind]
    if count > 0 then
      parts[#parts + 1] = count .. " " .. (count == 1 and noun.one or noun.many)
    elseif noun.kind == "error" then
      parts[#parts + 1] = "no errors"
    end
  end
  return table.concat(parts, ", ")
end

---A finding as the text format has it: its line, and that of its related place. It does not end with a line end.
---@param finding weft.Object
---@return string
function findings.text(finding)
  return require("weft.findings.text").lines(finding):sub(1, -2)
end

---The names of the formats.
findings.names = weft.list(FORMATS):collect("name")

---The format that `options.format` names, else the one for the extension of `options.output`, else text.
---It stops at an unknown one, so a long check should ask before it starts.
---@param options {output: string?, format: string?}
---@return string
function findings.format(options)
  return require("weft.options").format(options, findings.names)
end

---@param options? {output: string?, format: string?, root: string?}
---@return 0|1 status
function Report:write(options)
  options = options or {}
  local format = weft.list(FORMATS):indexBy("name")[findings.format(options)]
  if format.module then
    local stream = weft.output(options.output)
    require(format.module).write(self, stream, options)
    stream:close()
  else
    weft.save(self.model, options.output, { format = format.name })
  end
  return self:status()
end

return findings
