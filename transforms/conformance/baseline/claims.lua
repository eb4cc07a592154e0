-- What findings ask of a baseline: the entries that would accept them, and no more.
local weft = require("weft")
local file = require("transforms.conformance.baseline.file")
local views = require("transforms.conformance.views")

local claims = {}

---@class baseline.Claim: baseline.Entry
---@field source conformance.Detail

---Why no baseline may accept the finding: each of these leaves code unchecked, so it would hide what comes later.
---@param finding conformance.Finding
---@return string?
function claims.objection(finding)
  if finding.category == "ill-formed" then
    return "nothing is checked against a view that is not well formed"
  elseif finding.category == "not-checked" then
    return "what was not checked can only be waived by name"
  elseif finding.matches_nothing then
    return "a name or pattern that matches nothing checks nothing, so mend or remove it"
  end
end

---Whether it is the verdict of a generated test, which names no code that an entry could be pinned to.
---@param finding conformance.Finding
function claims.is_of_test(finding)
  return finding.properties ~= nil and finding.properties.test ~= nil
end

---The names of the finding's elements, unless its key starts with them.
---@param finding conformance.Finding
local function elements_of(finding)
  local names = weft.list()
  for _, end_name in ipairs({ "element", "other" }) do
    local element = finding[end_name]
    names:add(element and not element:isKindOf("view.View") and views.qualified_name(element) or nil)
  end
  local start = names:join(" ") .. " "
  return (finding.key .. " "):sub(1, #start) == start and "" or names:join(" -> ")
end

---@param finding conformance.Finding
---@return conformance.Detail[]
local function details_of(finding)
  local stated, details = finding.details or {}, {}
  if type(stated) == "function" then
    return stated()
  end
  for name, count in pairs(stated) do
    details[#details + 1] = { name = name, count = count }
  end
  return details[1] and details or { { count = 1 } }
end

---The claims of a finding. They have no label yet.
---@param finding conformance.Finding
---@return baseline.Claim[]|weft.List
function claims.of(finding)
  local elements = elements_of(finding)
  return weft.list(details_of(finding)):collect(function(detail)
    local scope = detail.cause and "forbid " .. detail.cause or elements
    return {
      rule = finding.rule,
      key = file.escape(detail.key or finding.key),
      label = "",
      scope = detail.key and "" or file.escape(scope),
      detail = file.escape_detail(detail.name or ""),
      count = detail.count,
      source = detail,
    }
  end)
end

---Claims as entries, with those that are alike added up.
---@param list baseline.Claim[]
---@return baseline.Entry[]|weft.List
function claims.summed(list)
  local entries, by_id = weft.list(), {}
  for _, claim in ipairs(list) do
    local entry = setmetatable({ count = 0 }, { __index = claim })
    local id = file.spell(entry)
    entries:add(not by_id[id] and entry or nil)
    by_id[id] = by_id[id] or entry
    by_id[id].count = by_id[id].count + claim.count
  end
  return entries
end

return claims
