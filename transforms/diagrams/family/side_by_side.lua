-- Lays a test of several products out as a table: the columns of a variation point share their rows, and shorter ones
-- are padded.
--
-- A row is either a plain step or a list of cells, one for each column. Guards at the end of a column have no step in
-- it to stand before. They are "waiting": cells without a step, which are put in front of the next step that there is.
local formula = require("transforms.models.conditions.formulas")
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

---@class family.Cell
---@field names weft.List of the columns around it, from the outside in
---@field conditions weft.List
---@field guards string[]
---@field step design.Step? none for padding, or for guards that wait for a step

local NONE = {}
local BARE = weft.list()

-- The cells of one column share their names and conditions.
local function within(column, cell)
  column.headings = rawget(column, "headings") or {}
  column.headings[cell.names] = column.headings[cell.names]
    or { weft.list({ column.name }):union(cell.names), weft.list({ column.condition }):union(cell.conditions) }
  local names, conditions = table.unpack(column.headings[cell.names])
  return { names = names, conditions = conditions, guards = cell.guards, step = cell.step }
end

local function cell_of(step, guards)
  return { names = BARE, conditions = BARE, guards = guards, step = step }
end

local function has_guards(cell)
  return cell.guards[1] ~= nil
end

-- Alternatives that are drawn one after the other, with no frame round them, are one variation point all the same.
local function joined(course, position)
  local function only_variant(item)
    local columns = item and item.columns or NONE
    local is_optional = #columns == 2 and columns[2].is_round and not columns[2].items[1]
    return is_optional and columns[1].group and columns[1] or nil
  end
  local first, last = only_variant(course[position]), position
  local columns, names = { first }, { [first and first.name or ""] = true }
  local following = first and only_variant(course[position + 1])
  while first and following and following.group == first.group and not names[following.name] do
    last, columns[#columns + 1], names[following.name] = last + 1, following, true
    following = only_variant(course[last + 1])
  end
  return last > position and columns or course[position].columns, last
end

-- Below its last row, a column is padded; but an empty way round is not shown at all.
local function cells_in_row(column, rows, number)
  local row = rows[number]
  if row then
    return row.input and { cell_of(row, row.guards) } or row
  end
  return (rows[1] or not column.is_round) and { cell_of(nil, NONE) } or NONE
end

local lay_out
local laid_out = setmetatable({}, { __mode = "k" })

-- The rows of a point, and for each of its columns the guards that are still waiting after them.
local function lay_columns(columns)
  local laid, rows, waiting, height, may_be_empty = {}, {}, weft.list(), 0, false
  for position, column in ipairs(columns) do
    local own, left = lay_out(column.items)
    laid[position], height, may_be_empty = own, math.max(height, #own), may_be_empty or not own[1]
    for _, cell in ipairs(left[1] and left or { cell_of(nil, NONE) }) do
      waiting:add(within(column, cell))
    end
  end
  for number = 1, height do
    rows[number] = {}
    for position, column in ipairs(columns) do
      for _, cell in ipairs(cells_in_row(column, laid[position], number)) do
        table.insert(rows[number], within(column, cell))
      end
    end
  end
  return rows, waiting:exists(has_guards) and waiting or NONE, may_be_empty
end

local function heading(cell)
  cell.names.text = cell.names.text or cell.names:asSet():join(", ")
  return cell.names.text
end

local function with_guards(cell, earlier, later, step)
  local guards = wording.stack(weft.list(earlier):union(later))
  return { names = cell.names, conditions = cell.conditions, guards = guards, step = step }
end

-- Guards that wait in some columns alone, in front of another point.
local function qualified(waiting)
  return weft.list(waiting):select(has_guards):collect(function(cell)
    local text = wording.conjunction(cell.guards)
    return cell.names[1] and ("with %s: %s"):format(heading(cell), text) or cell.guards
  end)
end

---@return table[] rows each a step, or the cells of one
---@return family.Cell[] waiting
function lay_out(course)
  local rows, waiting, position = {}, NONE, 1
  while course[position] do
    local item = course[position]
    local columns = item.columns
    if columns and #columns == 1 and columns[1].is_round and not waiting[1] then
      local inner
      inner, waiting = lay_out(columns[1].items)
      table.move(inner, 1, #inner, #rows + 1, rows)
    elseif columns then
      columns, position = joined(course, position)
      local before = waiting[1] and qualified(waiting) or NONE
      laid_out[columns] = laid_out[columns] or { lay_columns(columns) }
      local inner, left, may_be_empty = table.unpack(laid_out[columns])
      table.move(inner, 1, #inner, #rows + 1, rows)
      if before[1] and inner[1] then
        rows[#rows - #inner + 1] = weft.list(inner[1]):collect(function(cell)
          return cell.step and with_guards(cell, before, cell.guards, cell.step) or cell
        end)
      end
      local may_be_skipped = may_be_empty or #columns < #item.columns
      if left[1] or not may_be_skipped then
        waiting = left
      end
    elseif item.input and waiting[1] then
      rows[#rows + 1] = weft.list(waiting):collect(function(cell)
        return with_guards(cell, cell.guards, item.guards, item)
      end)
      waiting = NONE
    elseif item.input then
      rows[#rows + 1] = item
    else
      waiting = weft.list(waiting[1] and waiting or { cell_of(nil, NONE) }):collect(function(cell)
        return with_guards(cell, cell.guards, item.guards)
      end)
    end
    position = position + 1
  end
  return rows, waiting
end

local function guarded(step, guards, fields)
  fields.input, fields.guard = wording.input(guards, step.action), wording.conjunction(guards) or false
  return setmetatable(fields, { __index = step })
end

local function row_step(cells)
  if #cells == 1 and not cells[1].names[1] then
    return guarded(cells[1].step, cells[1].guards, {})
  end
  local variants, inputs, outputs = {}, {}, {}
  for position, cell in ipairs(cells) do
    cell.conditions.text = cell.conditions.text or formula.join("&", cell.conditions:asSet())
    local fields = { feature = heading(cell), condition = cell.conditions.text }
    if cell.step then
      variants[position] = guarded(cell.step, cell.guards, fields)
      inputs[#inputs + 1] = ("%s: %s"):format(fields.feature, fields.input)
      outputs[#outputs + 1] = ("%s: %s"):format(fields.feature, cell.step.output)
    else
      variants[position], fields.input, fields.output = fields, "", ""
    end
  end
  local input, output = "{" .. table.concat(inputs, " | ") .. "}", "{" .. table.concat(outputs, " | ") .. "}"
  local first = weft.list(cells):collect("step")[1]
  local step = { input = input, action = input, output = output, variants = variants }
  step.origin, step.element, step.file, step.line = first.origin, first.element, first.file, first.line
  return step
end

---@param course suites.Course
---@param known table<string, design.Step> the rows made so far, so that one which recurs is one table
---@return design.Step[]
return function(course, known)
  local rows = lay_out(course)
  for number, row in ipairs(rows) do
    if not row.input and not row.step then
      local parts = {}
      for position, cell in ipairs(row) do
        parts[position] = ("%s\n%s\n%p"):format(cell.conditions:join("&"), table.concat(cell.guards, "\n"), cell.step)
      end
      local key = table.concat(parts, "\n")
      known[key] = known[key] or row_step(row)
      row.step = known[key]
    end
    rows[number] = row.input and row or row.step
  end
  return rows
end
