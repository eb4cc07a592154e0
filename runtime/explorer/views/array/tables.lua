-- The user's tables between their files and the page. The page holds a table as it is written, further columns and all,
-- so saving needs no model and can lose nothing. A reading tells the page what the model makes of it.
local escape = require("weft.escape")
local revise_table = require("weft.revision.table")
local set_of = require("weft.tables").set
local user_tests = require("transforms.combinatorial.user_tests")
local weft = require("weft")

---@class explore.Table
---@field titles string[]
---@field rows {cells: string[], line: integer?, tag: string?}[] those of the file have their line, others a tag
---@field origin? {sheet: string, header: integer, lines: integer[], width: integer} where they stood in the file

local tables = {}

local OPEN = "*"
local ID_TITLES = weft.list({ "Test", "ID", "Test ID", "#" })
local MOST_CANDIDATES = 3

---A value as a table spells it.
---@param value parameters.Value?
---@return string
function tables.spell(value)
  if not value then
    return OPEN
  end
  return (value.negative and "~" or "") .. value.name
end

---@param space parameters.Space
---@return explore.Table
function tables.blank(space)
  local id_title = ID_TITLES:any(function(title)
    return select(2, user_tests.columns(space, { title }))
  end)
  return { titles = weft.list({ id_title }):union(space.parameters:collect("name")), rows = {} }
end

---@param space parameters.Space
---@param path string
---@return explore.Table? nothing if no row names a parameter
function tables.read(space, path)
  local found = user_tests.read(space, path)
  if not found.header then
    return nil
  end
  local is_test, titles, rows = set_of(found.tests:collect("where"):collect("line")), nil, weft.list()
  local heading, id_column
  for _, row in ipairs(found.sheet.rows) do
    local cells, text = table.move(row, 1, #row, 1, weft.list()), table.concat(row)
    if titles then
      for column = #titles + 1, #cells do
        titles[column] = ""
      end
      -- A row without values is no test to the commands, but the user may fill it in, or put its columns to use.
      local is_note = text == heading or text == row[id_column or 0]
      rows:add((is_test[row.line] or not is_note) and { cells = cells, line = row.line } or nil)
    elseif row.line == found.header.line then
      titles, heading, id_column = cells, text, select(2, user_tests.columns(space, cells))
    end
  end
  local origin = { sheet = found.sheet.name, header = found.header.line, lines = rows:collect("line"), width = #titles }
  return { titles = titles, rows = rows, origin = origin }
end

---Which titles stand for the ids and for which parameters, and which texts for a value that is spelt otherwise.
---@param space parameters.Space
---@param titles string[]
---@param rows {cells: string[]}[]
---@return {id: string?, columns: {title: string, name: string, spellings: string[][]}[]}
function tables.reading(space, titles, rows)
  local columns, id_column = user_tests.columns(space, titles)
  local function describe(column)
    local texts, spellings = { [""] = true }, {}
    for _, row in ipairs(rows) do
      texts[row.cells[column.index] or ""] = true
    end
    for text in pairs(texts) do
      local value, is_open = column.read(text)
      spellings[#spellings + 1] = (value or is_open) and { text, tables.spell(value) } or nil
    end
    return { title = titles[column.index], name = column.parameter.name, spellings = spellings }
  end
  return { id = titles[id_column or 0], columns = columns:collect(describe) }
end

-- The parameters that these rows leave open, and of which they hold a value in that column. Likely names come first.
local function candidates(space, columns, rows, index, title)
  local by_parameter = columns:indexBy("parameter")
  local fitting = space.parameters:select(function(parameter)
    local own = by_parameter[parameter]
    local is_open = not own
      or rows:forAll(function(row)
        return select(2, own.read(row.cells[own.index] or ""))
      end)
    local read = is_open and user_tests.cell_reader(space, parameter)
    return read and rows:exists(function(row)
      return read(row.cells[index])
    end)
  end)
  local names = fitting:collect("name"):sortBy(function(name)
    return weft.suggest(title, { name }) == "" and 2 or 1
  end)
  return table.move(names, 1, math.min(#names, MOST_CANDIDATES), 1, {})
end

---The columns that hold something but name no parameter, each with the parameters that it may be meant for.
---@param space parameters.Space
---@param held explore.Table
---@return {index: integer, title: string, candidates: string[]}[] counted from 0
function tables.unused(space, held)
  local columns, id_column = user_tests.columns(space, held.titles)
  local is_used, unused = set_of(columns:collect("index"):including(id_column)), weft.list()
  for index, title in ipairs(held.titles) do
    local filled = weft.list(is_used[index] and {} or held.rows):reject(function(row)
      return (row.cells[index] or "") == "" or row.cells[index] == OPEN
    end)
    unused:add(
      filled[1] and { index = index - 1, title = title, candidates = candidates(space, columns, filled, index, title) }
    )
  end
  return unused
end

local function lines_of(held)
  local lines = { held.titles }
  for index, row in ipairs(held.rows) do
    lines[index + 1] = row.cells
  end
  return lines
end

local function workbook_of(lines)
  local path = weft.path.join(weft.temporary_folder(), "tests.xlsx")
  local workbook <close> = require("weft.xlsx").workbook()
  local stream <close> = weft.output(path)
  workbook:sheet(
    "Tests",
    weft.list(lines[1]):collect(function(title)
      return { title = title, width = math.max(weft.width(title) + 4, 14) }
    end)
  )
  for index = 2, #lines do
    workbook:row(lines[index])
  end
  workbook:write(stream)
  stream:close()
  return weft.read_bytes(path)
end

---A new file, with a header and a row for each test.
---@param held explore.Table
---@param extension string
---@return string
function tables.bytes(held, extension)
  local lines = lines_of(held)
  if extension == "xlsx" then
    return workbook_of(lines)
  end
  local texts = {}
  for index, cells in ipairs(lines) do
    texts[index] = weft.list(cells):collect(escape.csv):join(extension == "tsv" and "\t" or ",") .. "\n"
  end
  return table.concat(texts)
end

---The file that the table was read from, with the changes made since.
---@param held explore.Table
---@param path string
---@return string
function tables.revised(held, path)
  local origin = held.origin
  if not origin then
    return revise_table(path, { rows = {}, added = lines_of(held) })
  end
  ---@type revision.TableEdits
  local edits = { sheet = origin.sheet, rows = { [origin.header] = held.titles }, added = {}, after = origin.header }
  for _, line in ipairs(origin.lines) do
    edits.rows[line], edits.after = false, line
  end
  for _, row in ipairs(held.rows) do
    if row.line then
      edits.rows[row.line] = row.cells
    else
      table.insert(edits.added, row.cells)
    end
  end
  return revise_table(path, edits)
end

return tables
