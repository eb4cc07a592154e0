-- How much code a run judged, and how much of it no element claims.
local words = require("weft.words")

---For each unit that some view judges, whether an element of any view claims it.
---@param mappings conformance.Mapping[]
---@return table<conformance.Unit, boolean>
local function claims(mappings)
  local is_claimed = {}
  for _, mapping in ipairs(mappings) do
    for _, unit in ipairs(mapping.units) do
      is_claimed[unit] = is_claimed[unit] or unit.is_descriptor or mapping:claims(unit.name)
    end
  end
  return is_claimed
end

---Such as "2 views, 40 classes (3 unclaimed, 5 excluded)".
---@param run conformance.Run
---@param view_count integer
---@return string
return function(run, view_count)
  local text, code = words.count(view_count, "view"), run.code
  if not code then
    return text
  end
  local mappings = run.views:collect(function(view)
    return view:reads_code() and run.mappings[view] or nil
  end)
  local is_claimed, counts = claims(mappings), { unclaimed = 0, excluded = 0, ["in libraries"] = 0 }
  for _, unit in ipairs(mappings[1] and code.units or {}) do
    local kind = is_claimed[unit] == false and "unclaimed"
    if is_claimed[unit] == nil then
      kind = unit.is_excluded and "excluded" or "in libraries"
    end
    if kind then
      counts[kind] = counts[kind] + 1
    end
  end
  local parts = {}
  for _, kind in ipairs({ "unclaimed", "excluded", "in libraries" }) do
    parts[#parts + 1] = counts[kind] > 0 and words.count(counts[kind], kind, kind) or nil
  end
  local details = parts[1] and (" (%s)"):format(table.concat(parts, ", ")) or ""
  return ("%s, %s%s"):format(text, words.count(#code.units, code:nouns()), details)
end
