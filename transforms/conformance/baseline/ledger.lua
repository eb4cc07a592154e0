-- The entries of a baseline, and how much of each today's findings take. What one finding takes, no other can.
local weft = require("weft")
local file = require("transforms.conformance.baseline.file")
local strings = require("weft.strings")
local tables = require("weft.tables")
local views = require("transforms.conformance.views")

---@class baseline.Account the entries of one finding, or of one edge of a tangle
---@field entries baseline.Entry[]|weft.List without repeated lines
---@field by_detail table<string, baseline.Entry>
---@field taken table<baseline.Entry, integer>
---@field claim? baseline.Claim the first that was made on it
---@field is_bare? boolean a claim without details has taken it
---@field findings? conformance.Finding[] those that an unpinned entry accepts
---@field is_member? table<string, true> the names in the key of an unpinned entry, which may be a tangle's
---@field is_refused? boolean it is unpinned, and names a finding that no baseline accepts

---@class baseline.Ledger
---@field accounts baseline.Account[]|weft.List
---@field private by_id table<string, baseline.Account>
---@field private by_key table<string, baseline.Account[]> the same, whatever their scope
---@field private by_member table<string, baseline.Account[]> those that are unpinned, by each name in their key
---@field private names table<conformance.View, table<string, true>>
local Ledger = {}
Ledger.__index = Ledger

local function key_of(entry)
  return ("%s %s\n%s"):format(entry.rule, entry.key, entry.is_unpinned and "*" or entry.label)
end

local function id_of(entry)
  return key_of(entry) .. "\n" .. entry.scope
end

local function members_of(entry)
  return strings.matches(entry.key .. ", ", "(.-), ")
end

---@private
---@param entry baseline.Entry
function Ledger:open(entry)
  local account = { entries = weft.list(), by_detail = {}, taken = {} }
  self.by_id[id_of(entry)] = account
  self.accounts:add(account)
  tables.append(self.by_key, key_of(entry), account)
  if entry.is_unpinned and entry.key:find(", ", 1, true) then
    account.is_member = tables.set(members_of(entry))
    for member in pairs(account.is_member) do
      tables.append(self.by_member, entry.rule .. " " .. member, account)
    end
  end
  return account
end

---@param entries baseline.Entry[]
---@return baseline.Ledger
function Ledger.new(entries)
  local self = setmetatable({ accounts = weft.list(), by_id = {}, by_key = {}, by_member = {}, names = {} }, Ledger)
  for _, entry in ipairs(entries) do
    local account = self.by_id[id_of(entry)] or self:open(entry)
    local first = account.by_detail[entry.detail]
    if first then
      -- A merge has kept the lines of two branches. Counts only shrink, so the lesser is the later.
      first.count = math.min(first.count, entry.count)
    else
      account.by_detail[entry.detail], account.taken[entry] = entry, 0
      account.entries:add(entry)
    end
  end
  return self
end

---The unpinned entry that names a finding. A tangle that has shrunk or split is still the one that it names.
---@param finding conformance.Finding
---@return baseline.Account?
function Ledger:unpinned(finding)
  for _, key in ipairs(weft.list({ finding.key, finding.former_key }):union(finding.tests or {})) do
    local entry = { rule = finding.rule, key = strings.trim((key:gsub("%c", " "))), is_unpinned = true, scope = "" }
    if self.by_id[id_of(entry)] then
      return self.by_id[id_of(entry)]
    end
  end
  local members = weft.list(finding.members)
  return weft.list(members[1] and self.by_member[finding.rule .. " " .. members[1]] or {}):any(function(account)
    return members:forAll(function(member)
      return account.is_member[member]
    end)
  end)
end

---Whether the scope names an element that the view no longer has.
---@private
---@param view conformance.View
function Ledger:is_outdated(scope, view)
  local names = self.names[view]
    or tables.set(view:all("view.Named"):collect(views.qualified_name):collect(file.escape))
  self.names[view] = names
  return scope ~= ""
    and not scope:find("^forbid ")
    and strings.matches(scope .. " -> ", "(.-) %-> "):exists(function(name)
      return not names[name]
    end)
end

---The account for a claim: its own, or else one that it had before an element was renamed.
---@private
---@return baseline.Account?
function Ledger:account_for(claim, view)
  local id = id_of(claim)
  self.by_id[id] = self.by_id[id]
    or weft.list(self.by_key[key_of(claim)]):any(function(account)
      return not account.claim and self:is_outdated(account.entries[1].scope, view)
    end)
  return self.by_id[id]
end

---@class baseline.Shortfall
---@field claim baseline.Claim
---@field granted integer

---@param account baseline.Account
---@param claim baseline.Claim
---@return integer
local function grant(account, claim)
  local entry, is_first = account.by_detail[claim.detail], not account.claim
  account.claim = account.claim or claim
  if entry then
    local granted = math.min(claim.count, entry.count - account.taken[entry])
    account.taken[entry] = account.taken[entry] + granted
    return granted
  elseif claim.detail == "" and is_first then
    -- Only a trace is left of the uses that were accepted.
    account.is_bare = true
    return claim.count
  end
  return 0
end

---Takes what the baseline has for the claims of one finding.
---@param list baseline.Claim[]
---@param view conformance.View
---@return baseline.Shortfall[]|weft.List shortfalls none if the finding is accepted
---@return boolean is_known the baseline accepts a part of it
function Ledger:take(list, view)
  local shortfalls, is_known = weft.list(), false
  for _, claim in ipairs(list) do
    local account = self:account_for(claim, view)
    local granted = account and grant(account, claim) or 0
    shortfalls:add(granted < claim.count and { claim = claim, granted = granted } or nil)
    is_known = is_known or account ~= nil
  end
  return shortfalls, is_known
end

return Ledger
