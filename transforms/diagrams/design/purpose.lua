-- What a test is for: the unusual ways that it takes. Its name and id come from those, so that they survive changes
-- elsewhere in the diagram.
local weft = require("weft")

local NAMED_WAYS = 4

local function way_name(segment)
  local branch = segment.branch
  if branch and branch.choice and branch.choice ~= "" then
    return branch.choice
  end
  return branch and (branch.variant or branch.guard)
end

local function gather(items, is_unusual, found)
  for _, item in ipairs(items) do
    local only = item.columns and #item.columns == 1 and item.columns[1]
    if only then
      found.waiting = (found.waiting or weft.list()):including(only.name)
      gather(only.items, is_unusual, found)
    elseif not item.columns then
      if is_unusual(item) then
        found.waiting = (found.waiting or weft.list()):including(way_name(item))
      end
      if found.waiting and item.steps[1] then
        found[#found + 1], found.waiting = { ways = found.waiting:asSet(), action = item.steps[1].action }, nil
      end
    end
  end
  return found
end

---@param items family.Item[] with their closing step
---@param is_unusual fun(segment: runs.Segment): boolean
---@return string name
---@return string purpose
---@return string? action the one after its last unusual way
return function(items, is_unusual)
  local found, names, counts, purposes = gather(items, is_unusual, {}), weft.list(), {}, {}
  found[#found + 1] = found.waiting and { ways = found.waiting, action = "" }
  for position, turn in ipairs(found) do
    purposes[position] = turn.ways:join(", ") .. "\t" .. turn.action
    for _, name in ipairs(turn.ways[1] and turn.ways or { turn.action }) do
      names[#names + 1], counts[name] = not counts[name] and name or nil, (counts[name] or 0) + 1
    end
  end
  names = names:collect(function(name)
    return counts[name] > 1 and ("%s (%d×)"):format(name, counts[name]) or name
  end)
  local shown = table.concat(names, ", ", math.max(#names - NAMED_WAYS + 1, 1))
  if #names == 0 then
    shown = "basic flow"
  elseif #names > NAMED_WAYS then
    shown = "..., " .. shown
  end
  return shown, table.concat(purposes, "\n"), found[1] and found[#found].action
end
