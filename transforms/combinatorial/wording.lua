-- Values and constraints in messages.
local weft = require("weft")

local wording = {}

---@param values parameters.Value[]
---@return string
function wording.values(values)
  local texts = {}
  for index, value in ipairs(values) do
    texts[index] = ("%s = %s%s"):format(value.parameter.name, value.negative and "~" or "", value.name)
  end
  return table.concat(texts, ", ")
end

---A line for each, with its place.
---@param constraints parameters.Condition[]
---@return string
function wording.constraints(constraints)
  local lines = {}
  for index, constraint in ipairs(constraints) do
    local where = weft.is_object(constraint.where) and weft.position(constraint.where) or constraint.where
    local place = type(where) == "table" and where.line and ("%s:%d: "):format(where.file, where.line) or ""
    lines[index] = "\n  " .. place .. constraint.text
  end
  return table.concat(lines)
end

return wording
