-- Whether this run would have found what an entry accepts. Only then does a missing finding mean that it is fixed.
local weft = require("weft")
local claims = require("transforms.conformance.baseline.claims")
local file = require("transforms.conformance.baseline.file")
local tables = require("weft.tables")
local views = require("transforms.conformance.views")

---@class baseline.Checked
---@field private run conformance.Run
---@field private ran table<string, any> the criteria that were applied
---@field private is_blind table<conformance.View|string, true> views, and viewpoints, with a fault that hides others
---@field private doubts table<conformance.View, { rule: string?, name: string }[]> elements that were not checked
---@field private judged table<conformance.View, table<string, conformance.Unit>> by the name in a baseline
---@field private given? table<string, any> the same for all code, judged or not
local Checked = {}
Checked.__index = Checked

---@param run conformance.Run
---@return baseline.Checked
function Checked.new(run)
  local self = setmetatable({ run = run, is_blind = {}, doubts = {}, judged = {} }, Checked)
  self.ran = weft.list(run.rules):indexBy("id")
  for _, finding in ipairs(run.findings) do
    local view, element = finding.view, finding.element
    if finding.severity == "error" and claims.objection(finding) then
      self.is_blind[finding.category == "ill-formed" and view.viewpoint.name or view] = true
    elseif finding.severity == "unchecked" and element and not element:isKindOf("view.View") then
      local rule = not finding.rule:find("/exists$") and finding.rule or nil
      tables.append(self.doubts, view, { rule = rule, name = file.escape(views.qualified_name(element)) })
    end
  end
  return self
end

---@private
function Checked:by_name(units)
  local code = self.run.code
  return weft.list(units):indexBy(function(unit)
    return file.escape(code and code:source_name(unit.name) or unit.name)
  end)
end

---Whether the class or file is still there, but the view passes over it.
---@private
---@param needs_owner boolean the criterion sees only what an element owns
function Checked:is_passed_over(view, name, needs_owner)
  local code, mapping = self.run.code, self.run.mappings[view]
  if not (code and mapping and view:reads_code()) then
    return false
  end
  self.given = self.given or self:by_name(weft.list(code.units):union(code:library_units()):union(code.unread or {}))
  self.judged[view] = self.judged[view] or self:by_name(mapping.units)
  local unit = self.judged[view][name]
  if unit then
    return needs_owner and #mapping:owners(unit.name) == 0
  end
  return self.given[name] ~= nil
end

---@private
---@param entry baseline.Entry
function Checked:is_doubted(view, entry)
  local words = (" %s %s "):format(entry.key:gsub(",", ""), entry.scope)
  return weft.list(self.doubts[view]):exists(function(doubt)
    return (doubt.rule or entry.rule) == entry.rule and words:find(" " .. doubt.name .. " ", 1, true)
  end)
end

---@param view conformance.View
local function has_forbid(view, pattern)
  return view:forbidders():collect("forbid"):collect(file.escape):includes(pattern)
end

---@private
---@param view conformance.View
---@param entry baseline.Entry
function Checked:by_view(view, entry)
  local criterion, forbid = view:criterion(entry.rule:match("/(.*)")), entry.scope:match("^forbid (.*)")
  if not (criterion and self.ran[entry.rule]) then
    return false
  elseif self:is_doubted(view, entry) or (forbid and not has_forbid(view, forbid)) then
    return false
  end
  -- The pairs of a tangle are the details of its edges.
  local source = entry.detail:match("^(.-) %-> ") or entry.key:match("^(.-) %-> ")
  return not self:is_passed_over(view, source or entry.key, criterion.forbids ~= nil)
end

---@param entry baseline.Entry
---@param candidates conformance.View[]|weft.List the views of the run that it may belong to
---@return boolean
function Checked:covers(entry, candidates)
  local viewpoint, id = entry.rule:match("^(.-)/(.*)")
  local is_hidden = self.is_blind[viewpoint]
    or candidates:exists(function(view)
      return self.is_blind[view] or view.off[id]
    end)
  return not is_hidden and candidates:exists(function(view)
    return self:by_view(view, entry)
  end)
end

return Checked
