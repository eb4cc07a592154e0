-- The user's tests between their file and the page, where a test is an id and its cells by parameter name.
local escape = require("weft.escape")
local user_tests = require("transforms.combinatorial.user_tests")
local weft = require("weft")

---@class explore.Row
---@field id? string
---@field cells table<string, string>

local tables = {}

---A value as a table spells it.
---@param value parameters.Value
---@return string
function tables.spell(value)
  return (value.negative and "~" or "") .. value.name
end

---@param space parameters.Space
---@param path string
---@return explore.Row[]
---@return weft.List losses what the file holds besides
function tables.read(space, path)
  local found, rows = user_tests.read(space, path), {}
  for index, test in ipairs(found.tests) do
    rows[index] = { id = test.id, cells = {} }
    for _, value in ipairs(space:values(test.row)) do
      rows[index].cells[value.parameter.name] = tables.spell(value)
    end
    for _, unknown in ipairs(test.unknown) do
      rows[index].cells[unknown.parameter.name] = unknown.text
    end
  end
  local losses = found.losses
    :including(weft.path.extension(path) == "xlsx" and "the layout" or nil)
    :collect(function(loss)
      return ("%s of %s"):format(loss, weft.path.name(path))
    end)
  return rows, losses
end

local function lines_of(space, rows)
  local names = space.parameters:collect("name")
  local lines = { weft.list({ "Test" }):union(names) }
  for index, row in ipairs(rows) do
    local cells = weft.list({ row.id or "" })
    for column, name in ipairs(names) do
      cells[column + 1] = (row.cells[name] or "*"):gsub("%c", " ")
    end
    lines[index + 1] = cells
  end
  return lines
end

local function workbook_of(lines)
  local path = weft.path.join(weft.temporary_folder(), "tests.xlsx")
  local workbook <close> = require("weft.xlsx").workbook()
  local stream <close> = weft.output(path)
  workbook:sheet(
    "Tests",
    lines[1]:collect(function(title)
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

---A header and a line for each test.
---@param space parameters.Space
---@param rows explore.Row[]
---@param extension string
---@return string
function tables.bytes(space, rows, extension)
  local lines = lines_of(space, rows)
  if extension == "xlsx" then
    return workbook_of(lines)
  end
  local texts = {}
  for index, cells in ipairs(lines) do
    texts[index] = cells:collect(escape.csv):join(extension == "tsv" and "\t" or ",") .. "\n"
  end
  return table.concat(texts)
end

return tables
