-- What becomes of each line of a baseline, once it is cut down to what exists today.
local weft = require("weft")
local Checked = require("transforms.conformance.baseline.checked")
local claims = require("transforms.conformance.baseline.claims")
local file = require("transforms.conformance.baseline.file")
local roster = require("transforms.conformance.baseline.roster")
local tables = require("weft.tables")

local pruning = {}

---@class baseline.Plan
---@field entries table<integer, baseline.Entry[]> by the number of the line that they stand in for
---@field was_checked fun(account: baseline.Account): boolean
---@field fixed integer findings that are gone
---@field shrunk integer findings that are partly gone
---@field unchecked integer findings of which this run cannot tell

---The entries of an account that today's findings need, by the entry that they stand in for.
---@param account baseline.Account
---@return table<baseline.Entry, baseline.Entry[]> needed
---@return boolean is_less
local function needed_of(account)
  local needed, is_less = {}, false
  for _, entry in ipairs(account.entries) do
    local count = account.taken[entry]
    if account.claim and entry.detail == "" then
      count = math.max(count, 1)
    end
    needed[entry] = { count > 0 and tables.merge(entry, { count = count, scope = account.claim.scope }) or nil }
    is_less = is_less or count < entry.count
  end
  if account.is_bare then
    needed[account.entries[1]] = { account.claim }
  end
  return needed, is_less
end

---For each account, whether it was checked. The edges of a tangle hold one another up, so they go together.
---@param audit baseline.Audit
local function verdicts(audit)
  local checked, candidates = Checked.new(audit.run), {}
  for _, view in ipairs(audit.run.views) do
    local record = audit.records[view]
    tables.append(candidates, roster.id_of(record), view)
    tables.append(candidates, record.viewpoint, view)
  end
  local group_of, is_unchecked = {}, {}
  for _, account in ipairs(audit.ledger.accounts) do
    local first = account.entries[1]
    local owner = first.is_unpinned and file.viewpoint_of(first) or roster.id_of_entry(first)
    group_of[account] = first.detail:find(" -> ", 1, true) and first.rule .. " " .. owner or account
    for _, entry in ipairs(account.entries) do
      if account.taken[entry] < entry.count and not checked:covers(entry, weft.list(candidates[owner])) then
        is_unchecked[group_of[account]] = true
      end
    end
  end
  return function(account)
    return not is_unchecked[group_of[account]]
  end
end

---@param audit baseline.Audit
---@return baseline.Plan
function pruning.plan(audit)
  local plan = { entries = {}, fixed = 0, shrunk = 0, unchecked = 0, was_checked = verdicts(audit) }
  for _, account in ipairs(audit.ledger.accounts) do
    local needed, is_less = needed_of(account)
    local is_found = account.is_refused or account.claim or account.findings
    local is_checked = account.is_refused or plan.was_checked(account)
    for _, entry in ipairs(account.entries) do
      plan.entries[entry.where.line] = is_checked and needed[entry] or { entry }
    end
    if not is_found then
      local outcome = is_checked and "fixed" or "unchecked"
      plan[outcome] = plan[outcome] + 1
    elseif is_checked and is_less and account.claim then
      plan.shrunk = plan.shrunk + 1
    end
  end
  return plan
end

---Puts the claims of the findings that an unpinned entry accepts in its place.
---@param audit baseline.Audit
---@param plan baseline.Plan
local function pin(audit, plan)
  for _, account in ipairs(audit.ledger.accounts) do
    if account.findings and plan.was_checked(account) then
      local list = weft.list()
      for _, finding in ipairs(account.findings) do
        list:addAll(audit.claims[finding] or {})
      end
      plan.entries[account.entries[1].where.line] = claims.summed(list):sortBy(file.spell)
    end
  end
end

---Brings the comments on views up to date, and drops those of viewpoints that have no entry left.
---@param audit baseline.Audit
---@param pinned weft.List the entries that stay
---@return string[] added those of views that the file did not have
local function record_views(audit, pinned, replacements)
  local in_use, current = tables.set(pinned:collect(file.viewpoint_of)), weft.list()
  for _, view in ipairs(audit.run.views) do
    current:add(in_use[view.viewpoint.name] and audit.records[view] or nil)
  end
  local by_id, is_written = current:indexBy(roster.id_of), {}
  for _, old in ipairs(audit.file.records) do
    local id = roster.id_of(old)
    local stays = in_use[old.viewpoint] and not is_written[id]
    replacements[old.where.line], is_written[id] = { stays and file.spell_record(by_id[id] or old) or nil }, true
  end
  local added = current:reject(function(record)
    return is_written[roster.id_of(record)]
  end)
  return added:collect(file.spell_record):sortBy()
end

---Writes the file, unless it would be as it is.
---@param audit baseline.Audit
---@param plan baseline.Plan
function pruning.apply(audit, plan)
  pin(audit, plan)
  local read, replacements, kept = audit.file, {}, weft.list()
  local is_changed = read.version < 2
  for _, entry in ipairs(read.entries) do
    local line = assert(entry.where.line)
    local entries = weft.list(plan.entries[line])
    replacements[line] = entries:collect(file.spell)
    kept:addAll(entries)
    is_changed = is_changed or replacements[line]:join("\n") ~= read.lines[line]
  end
  if is_changed then
    file.edit(read, replacements, record_views(audit, kept:reject("is_unpinned"), replacements))
  end
end

return pruning
