-- A score as text or JSON.
local json = require("weft.json")
local strings = require("weft.strings")
local tables = require("weft.tables")
local words = require("weft.words")

local KINDS = {
  { key = "output", label = "wrong outputs" },
  { key = "branch", label = "wrong branches" },
  { key = "target", label = "wrong targets" },
  { key = "extra_state", label = "extra states" },
}

local report = {}

---@param result score.Result
---@return integer killed
---@return integer survived
function report.totals(result)
  local killed, survived = 0, 0
  for _, tally in pairs(result.mutants) do
    killed, survived = killed + tally.killed, survived + tally.survived
  end
  return killed, survived
end

---Rounded down, so that 100 means all.
---@param part integer
---@param whole integer
---@return number
function report.percent(part, whole)
  return whole == 0 and 100 or 10000 * part // whole / 100
end

---@param label string
---@param part integer
---@param whole integer
---@param note? string
local function share(label, part, whole, note)
  local percent = report.percent(part, whole)
  return ("%-15s %6.2f%%  %s of %s%s"):format(label, percent, words.number(part), words.number(whole), note or "")
end

---@param lines string[]
---@param title string
---@param findings score.Finding[]
---@param total integer
local function add_findings(lines, title, findings, total)
  if total == 0 then
    return
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("%s (%s%s):"):format(title, #findings < total and #findings .. " of " or "", words.number(total))
  for _, finding in ipairs(findings) do
    local at = finding.position
    lines[#lines + 1] = strings.one_line("  " .. (at and ("%s:%d: "):format(at.file, at.line) or "") .. finding.text)
    lines[#lines + 1] = finding.witness and strings.one_line("    killed by: " .. table.concat(finding.witness, ", "))
  end
end

---@param result score.Result
---@return string
function report.text(result)
  local killed, survived = report.totals(result)
  local lines = { ("%s, %s"):format(words.count(result.tests, "test"), words.count(result.steps, "step")) }
  if result.for_other_products then
    local others = words.count(result.for_other_products, "test is", "tests are")
    lines[1] = ("%s; %s for other products"):format(lines[1], others)
  end
  local missed = 0
  for kind, tally in pairs(result.drawn or {}) do
    local impossible = tally.impossible > 0 and ("; no test could take %s more"):format(words.number(tally.impossible))
      or ""
    lines[#lines + 1] =
      share(kind == "transitions" and "drawn arrows" or kind, tally.covered, tally.total, " taken" .. impossible)
    missed = missed + tally.total - tally.covered
  end
  if not result.is_drawn_only then
    lines[#lines + 1] = share("states", result.states.covered, result.states.total, " visited")
    lines[#lines + 1] = share("transitions", result.transitions.covered, result.transitions.total, " taken")
  end
  for _, kind in ipairs(KINDS) do
    local tally = result.mutants[kind.key]
    if tally and tally.killed + tally.survived + tally.equivalent > 0 then
      local note = tally.sampled and " killed, in a sample" or " killed"
      if tally.equivalent > 0 then
        note = ("%s; no test could kill %s more"):format(note, words.number(tally.equivalent))
      end
      lines[#lines + 1] = share(kind.label, tally.killed, tally.killed + tally.survived, note)
    end
  end
  lines[#lines + 1] = share("mutation score", killed, killed + survived)
  local model = result.drawn and "diagram" or "machine"
  local contradicting = ("Tests that contradict the %s, scored up to that step"):format(model)
  add_findings(lines, contradicting, result.wrong, result.wrong_tests)
  add_findings(lines, "Drawn, but not taken", result.missed or {}, missed)
  if not result.is_drawn_only then
    local untaken = result.transitions.total - result.transitions.covered
    add_findings(lines, "Transitions not taken", result.uncovered, untaken)
    add_findings(lines, "Surviving mutants", result.survivors, survived)
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param result score.Result
---@return string
function report.json(result)
  local killed, survived = report.totals(result)
  local totals = { killed = killed, survived = survived, score = report.percent(killed, killed + survived) }
  local members = tables.merge(totals, result)
  members.is_drawn_only = nil
  return json.encode(members, { indent = 2 }) .. "\n"
end

return report
