-- The attributes of DOT and the columns of an edge list, which have the same names.
local csv = require("weft.csv")
local graphs = require("transforms.models.graphs")

local fields = {}

---@param item {where: any}
---@param values table<string, string>
---@param ... string the field's name, and any other that it goes by
---@return true?
function fields.flag(item, values, ...)
  for _, name in ipairs({ ... }) do
    if values[name] then
      return csv.flag(values[name], name, graphs.place(item)) or nil
    end
  end
end

---@param element table a drawn node or edge
---@param values table<string, string>
---@return table element
function fields.apply(element, values)
  element.key, element.weight = values.id, graphs.weight(values.weight, element)
  element.expected, element.notes = values.expected, values.notes
  element.guard, element.script = element.target and values.guard, values.script
  element.requirements, element.exclude = graphs.list(values.requirements), fields.flag(element, values, "exclude")
  return element
end

return fields
