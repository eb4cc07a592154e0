-- How a list spells its gaps, as a pattern for new ones.
local gaps = require("weft.revision.gaps")

local habits = {}

local SAMPLED_GAPS = 20

---Whether an item is the first of a run of its name. Only that one needs a label.
---@param list revision.List
---@param index integer
---@return boolean
function habits.opens_run(list, index)
  local previous = list[index - 1]
  return not previous or previous.is_bare or previous.name ~= list[index].name
end

---The first gap that opens a run of that name, or that goes on with one.
---@param list revision.List
---@param name string
---@param opens boolean
---@return revision.Gap?
function habits.in_run(list, name, opens)
  if not list.runs then
    list.runs = { [true] = {}, [false] = {} }
    for index = #list, 1, -1 do
      list.runs[habits.opens_run(list, index)][not list[index].is_bare and list[index].name] = index
    end
  end
  local index, opening = list.runs[opens][name], list.runs[true][name]
  local first = opening and gaps.before(list, opening)
  if not index and first and first.slot then
    return { mark = ",", tail = "", above = "", indent = first.indent, pad = "", label = "", list = list }
  end
  return index and gaps.before(list, index)
end

---2 for a gap that starts with an empty line, 1 for another that breaks the line, else 0.
---@param gap {above: string, indent: string?}
---@return integer
function habits.room(gap)
  if (gap.above .. "\n"):find("^\n[ \t]*\n") then
    return 2
  end
  return gap.indent and 1 or 0
end

---Whether a gap joins two values of one slot.
---@param gap revision.Gap
---@return boolean
function habits.is_inside_slot(gap)
  return gap.mark ~= gap.list.between:match(",?")
end

---The gap before a list's first slot.
---@param list revision.List
---@return revision.Gap
function habits.opening(list)
  local gap = gaps.before(list, 1)
  return gap.slot or gap
end

---How a list parts one slot from the next: the tightest way that it does so.
---@param list revision.List
---@return revision.Gap
function habits.usual(list)
  local best
  for index = 2, math.min(#list, SAMPLED_GAPS) do
    local gap = gaps.before(list, index)
    gap = gap.slot or gap
    if not habits.is_inside_slot(gap) and (not best or habits.room(gap) < habits.room(best)) then
      best = gap
    end
  end
  local inline = { mark = "", tail = "", above = "", pad = list.between:match(" *$"), label = "", list = list }
  return best or habits.opening(list).indent and habits.opening(list) or inline
end

---@param list revision.List
---@return boolean
function habits.has_breaks(list)
  for index = 1, math.min(#list + 1, SAMPLED_GAPS) do
    if gaps.text(list, index):find("\n", 1, true) then
      return true
    end
  end
  return false
end

return habits
