-- Rows as they are printed.
local expression = require("transforms.models.parameters.expression")
local tree = require("transforms.models.conditions.tree")

---@class combinatorial.SpeltRow one table serves for all rows
---@field [integer] string by parameter, without the mark of a negative value
---@field negative? integer the parameter that has one

-- Whether the row's inputs allow the result no other value.
local function is_determined(space, row, result, others)
  local inputs = {}
  for index, parameter in ipairs(space.parameters) do
    inputs[index] = not parameter.result and row[index] or nil
  end
  local value = result.values[row[result.index]]
  others[value] = others[value]
    or space:condition(tree.negation(expression.equals(result.name, result.keys[value.index])))
  return not space:solver():find({ row = inputs, conditions = { others[value] } })
end

---Iterates over the rows' numbers and texts. A value's names take turns; a result that the inputs leave open is "?".
---@param space parameters.Space
---@param rows parameters.Row[]
---@return fun(): integer?, combinatorial.SpeltRow
return function(space, rows)
  local parameters, uses, others, number, spelt = space.parameters, {}, {}, 0, {}
  return function()
    number = number + 1
    local row = rows[number]
    spelt.negative = nil
    for index = 1, row and #parameters or 0 do
      local parameter = parameters[index]
      local value = parameter.values[row[index]]
      spelt[index], spelt.negative = value.name, value.negative and index or spelt.negative
      if parameter.result and not is_determined(space, row, parameter, others) then
        spelt[index] = "?"
      elseif #value.aliases > 0 then
        local turn = (uses[value] or 0) % (#value.aliases + 1)
        spelt[index], uses[value] = turn > 0 and value.aliases[turn] or value.name, turn + 1
      end
    end
    return row and number, spelt
  end
end
