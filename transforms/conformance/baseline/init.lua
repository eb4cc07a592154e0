-- A baseline: the findings that a team has accepted, each with what it consisted of, so that it cannot grow.
local weft = require("weft")
local Ledger = require("transforms.conformance.baseline.ledger")
local claims = require("transforms.conformance.baseline.claims")
local file = require("transforms.conformance.baseline.file")
local pruning = require("transforms.conformance.baseline.pruning")
local roster = require("transforms.conformance.baseline.roster")
local tables = require("weft.tables")
local words = require("weft.words")

local baseline = {}

---@class baseline.Audit a run and the baseline that it is held against
---@field run conformance.Run
---@field errors conformance.Finding[]|weft.List
---@field violations conformance.Finding[]|weft.List those errors that entries can be written for
---@field claims table<conformance.Finding, baseline.Claim[]> of the violations
---@field records table<conformance.View, baseline.Record>
---@field file baseline.File
---@field ledger baseline.Ledger

---@param run conformance.Run
---@param read? baseline.File
---@return baseline.Audit
local function start(run, read)
  local errors = weft.list(run.findings):select(function(finding)
    return finding.severity == "error" and not finding.accepted
  end)
  local violations = errors:reject(claims.objection):reject(claims.is_of_test)
  local by_finding, by_view = {}, {}
  for _, finding in ipairs(violations) do
    by_finding[finding] = claims.of(finding)
    by_view[finding.view] = by_view[finding.view] or weft.list()
    by_view[finding.view]:addAll(by_finding[finding])
  end
  local records = roster.of(run.views, by_view, read)
  for _, view in ipairs(run.views) do
    for _, claim in ipairs(by_view[view] or {}) do
      claim.label = records[view].label
    end
  end
  return { run = run, errors = errors, violations = violations, claims = by_finding, records = records, file = read }
end

---@param audit baseline.Audit
local function create(audit, path)
  local list = weft.list()
  for _, finding in ipairs(audit.violations) do
    list:addAll(audit.claims[finding])
  end
  local in_use = tables.set(list:collect(file.viewpoint_of))
  local records = weft.list(audit.run.views):collect(function(view)
    return in_use[view.viewpoint.name] and audit.records[view] or nil
  end)
  file.create(path, records, claims.summed(list))
  for _, finding in ipairs(audit.violations) do
    finding.accepted = true
  end
  local refused = audit.errors:count(claims.objection)
  if refused > 0 then
    local advice = "mend or waive that, then remove %s and create it again"
    weft.log("findings that no baseline accepts, as they leave code unchecked: %d; " .. advice, refused, path)
  end
end

---@param shortfall baseline.Shortfall
local function spell_shortfall(shortfall)
  local detail, granted = shortfall.claim.source, shortfall.granted
  if detail.key then
    return detail.key .. (detail.name and (" (%s)"):format(detail.name) or "")
  elseif granted == 0 then
    return detail.name
  end
  local lines = weft.list(detail.lines):asSet():collect(tostring)
  local places = lines[2] and (" (lines %s)"):format(words.some(lines, ", ")) or ""
  return ("%s more than %s%s"):format(detail.name, granted == 1 and "once" or granted .. " times", places)
end

---Makes a finding that has grown tell of what is new.
---@param finding conformance.Finding
---@param shortfalls baseline.Shortfall[]|weft.List
local function show_growth(finding, shortfalls)
  local show, news = shortfalls[1].claim.source.show, shortfalls:collect(spell_shortfall)
  if show then
    show(finding)
  end
  if news[1] then
    finding.message = ("%s; new since the baseline: %s"):format(finding.message, words.some(news, ", "))
  end
end

---@param audit baseline.Audit
---@param finding conformance.Finding
local function judge(audit, finding)
  local account, objection = audit.ledger:unpinned(finding), claims.objection(finding)
  if account and objection then
    if not account.is_refused then
      weft.report("baseline/not-acceptable", account.entries[1].where, "this entry no longer counts: %s", objection)
    end
    account.is_refused = true
  elseif account then
    finding.accepted = true
    tables.append(account, "findings", finding)
  elseif audit.claims[finding] then
    local shortfalls, is_known = audit.ledger:take(audit.claims[finding], finding.view)
    finding.accepted = #shortfalls == 0
    if is_known and shortfalls[1] then
      show_growth(finding, shortfalls)
    end
  end
end

---@param audit baseline.Audit
---@param plan baseline.Plan
local function tell(audit, plan, is_pruned)
  local path = audit.file.path
  if plan.fixed > 0 then
    local advice = is_pruned and "dropped from %s" or "--prune-baseline drops them from %s"
    weft.log("accepted findings that are fixed: %d; " .. advice, plan.fixed, path)
  end
  if plan.shrunk > 0 then
    local advice = is_pruned and "cut down in %s" or "--prune-baseline cuts them down in %s"
    weft.log("accepted findings that have shrunk: %d; " .. advice, plan.shrunk, path)
  end
  if is_pruned and plan.unchecked > 0 then
    weft.log("accepted findings that this run did not check: %d; they stay in %s", plan.unchecked, path)
  elseif not is_pruned and audit.ledger.accounts:exists("findings") then
    local cause = "its entries of format 1 accept more than they need, such as new uses within a pair"
    weft.report("baseline/unpinned", path, "%s; --prune-baseline pins them to what exists today", cause)
  end
end

---Marks the findings that the baseline accepts. The options may ask to create it, or to prune it.
---@param run conformance.Run
---@param options { baseline: string, create_baseline: boolean?, prune_baseline: boolean? }
function baseline.use(run, options)
  local path = options.baseline
  if options.create_baseline and weft.file_kind(path) then
    weft.raise("baseline/exists", path, "the baseline exists, and only shrinks; remove it to start again")
  end
  local audit = start(run, not options.create_baseline and file.read(path) or nil)
  if options.create_baseline then
    create(audit, path)
  else
    audit.ledger = Ledger.new(audit.file.entries)
    for _, finding in ipairs(audit.errors) do
      judge(audit, finding)
    end
    local plan = pruning.plan(audit)
    if options.prune_baseline then
      pruning.apply(audit, plan)
    end
    tell(audit, plan, options.prune_baseline)
  end
end

return baseline
