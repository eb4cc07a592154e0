-- Sets of partial rows.
local rows = {}

---The same for rows that agree on those parameters.
---@param row parameters.Row
---@param parameters parameters.Parameter[]
---@return string
function rows.key(row, parameters)
  local cells = {}
  for position, parameter in ipairs(parameters) do
    cells[position] = row[parameter.index] or 0
  end
  return table.concat(cells, " ")
end

---@param all parameters.Row[]
---@param parameters parameters.Parameter[]
---@return parameters.Row[] one of those that agree on the parameters
---@return table<string, boolean> keys
function rows.distinct(all, parameters)
  local kept, keys = {}, {}
  for _, row in ipairs(all) do
    local key = rows.key(row, parameters)
    kept[#kept + 1], keys[key] = not keys[key] and row or nil, true
  end
  return kept, keys
end

---@param parameter parameters.Parameter
---@return integer[]
function rows.all_values(parameter)
  local values = {}
  for index = 1, #parameter.values do
    values[index] = index
  end
  return values
end

---@param choices any[][]
---@return number
function rows.count(choices)
  local count = 1.0
  for _, choice in ipairs(choices) do
    count = count * #choice
  end
  return count
end

---Every row that takes one of the choices for each parameter.
---@param parameters parameters.Parameter[]
---@param choices integer[][] in the same order
---@return parameters.Row[]
function rows.product(parameters, choices)
  local made = {}
  for number = 0, math.tointeger(rows.count(choices)) - 1 do
    local row, rest = {}, number
    for position = #parameters, 1, -1 do
      local choice = choices[position]
      row[parameters[position].index], rest = choice[rest % #choice + 1], rest // #choice
    end
    made[number + 1] = row
  end
  return made
end

return rows
