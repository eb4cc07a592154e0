-- The diagrams of a behaviour model: their kinds, titles and counts.
local weft = require("weft")

local diagrams = {}

local KINDS = { Interaction = "sequence", Activity = "activity", StateMachine = "state" }

local COUNTED_AS = {
  Lifeline = "lifelines",
  Message = "messages",
  Fragment = "fragments",
  Reference = "refs",
  Action = "actions",
  Edge = "edges",
  State = "states",
  Transition = "transitions",
}

---@param diagram weft.Object
---@return "sequence"|"activity"|"state"
function diagrams.kind(diagram)
  return KINDS[weft.class_name(diagram)]
end

---The drawn name, or the id of a diagram that has none.
---@param diagram weft.Object
---@return string
function diagrams.title(diagram)
  return diagram.name ~= "" and diagram.name or diagram.id
end

---One record for each diagram: id, name, kind and the counts of what it holds. A reader lists in `model.uncounted` the
---steps that it made of elements which the file does not hold as such.
---@param model weft.Model
---@return table[]
function diagrams.describe(model)
  local records, uncounted = {}, model.uncounted or {}
  for index, diagram in ipairs(model:all("behaviour.Diagram")) do
    ---@type table<string, any>
    local record = { id = diagram.id, name = diagrams.title(diagram), kind = diagrams.kind(diagram) }
    for _, count in pairs(COUNTED_AS) do
      record[count] = 0
    end
    for _, element in ipairs(diagram:eAllContents()) do
      local count = COUNTED_AS[weft.class_name(element)]
      if count and not uncounted[element] and not (count == "fragments" and element.operator == "group") then
        record[count] = record[count] + 1
      end
    end
    records[index] = record
  end
  return records
end

return diagrams
