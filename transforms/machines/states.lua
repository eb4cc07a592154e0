-- What is worth knowing about a machine's states: which are unreachable, equivalent or inseparable.
local words = require("weft.words")

---@class machines.States
---@field unreachable string[]
---@field equivalent string[][]
---@field inseparable? string[][] the first pairs; nil if they were too many to find
---@field inseparable_count? integer
---@field distinct integer how many states are left once equivalent ones are merged

local states = {}

---@param machine machines.Source
---@param compiled fsm.Machine
---@param most_pairs integer
---@return machines.States
function states.examine(machine, compiled, most_pairs)
  local facts, rows = compiled:facts(), machine.table
  local found = { unreachable = {}, equivalent = {}, distinct = facts.minimal_states }
  local count = rows:facts().states
  if facts.minimal_states < count then
    local representatives, groups = compiled:representatives(), {}
    for state = 1, count do
      local first = representatives[state]
      if not first then
        table.insert(found.unreachable, rows:state(state))
      elseif first ~= state then
        if not groups[first] then
          groups[first] = { rows:state(first) }
          table.insert(found.equivalent, groups[first])
        end
        table.insert(groups[first], rows:state(state))
      end
    end
  end
  local pair_count, first_pairs = compiled:inseparable(most_pairs)
  found.inseparable_count, found.inseparable = pair_count, pair_count and {}
  for index, pair in ipairs(first_pairs or {}) do
    found.inseparable[index] = { rows:state(pair[1]), rows:state(pair[2]) }
  end
  return found
end

---@param found machines.States
---@param most integer how many to name of each kind
---@param without_pairs? boolean
---@return string[] lines
function states.describe(found, most, without_pairs)
  local lines, groups, pairs_of_states = {}, {}, {}
  if #found.unreachable > 0 then
    lines[#lines + 1] = "unreachable: " .. words.some(found.unreachable, ", ", nil, most)
  end
  for index, group in ipairs(found.equivalent) do
    groups[index] = words.some(group, " = ", math.min(#group, most), most)
    if #group > most then
      groups[index] = ("%s and %s more"):format(groups[index], words.number(#group - most))
    end
  end
  if #groups > 0 then
    lines[#lines + 1] = "equivalent: " .. words.some(groups, "; ", nil, most)
  end
  for index, pair in ipairs(found.inseparable or {}) do
    pairs_of_states[index] = ("'%s' and '%s'"):format(pair[1], pair[2])
  end
  if without_pairs then
    return lines
  elseif not found.inseparable then
    lines[#lines + 1] = "not checked: which states cannot be told apart, as the machine is partial and too large"
  elseif found.inseparable_count > 0 then
    local count = found.inseparable_count --[[@as integer]]
    local which = "any two states, as no input gives different results"
    if count <= most or count ~= found.distinct * (found.distinct - 1) // 2 then
      which = words.some(pairs_of_states, "; ", count, most)
    end
    lines[#lines + 1] = ("cannot be told apart (%s): %s"):format(words.count(count, "pair"), which)
  end
  return lines
end

return states
