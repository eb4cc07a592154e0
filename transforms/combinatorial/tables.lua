-- An array with a column for each parameter and a row for each test.
local escape = require("weft.escape")
local memo = require("weft.tables").memo
local weft = require("weft")

local tables = {}

local function marked(array, spelt)
  if spelt.negative then
    spelt[spelt.negative] = (array.prefix or "~") .. spelt[spelt.negative]
  end
  return spelt
end

local function each_line(array, with_ids, visit)
  local function show(id, cells)
    visit(id and table.move(cells, 1, #cells, 2, { id }) or cells)
  end
  show(with_ids and "Test", array.space.parameters:collect("name"))
  for number, spelt in array.rows() do
    show(with_ids and array.id(number), marked(array, spelt))
  end
end

local function joined(cells, change, separator)
  for index, cell in ipairs(cells) do
    cells[index] = change(cell, index)
  end
  return table.concat(cells, separator)
end

local function one_line(text)
  return text:find("%c") and text:gsub("%c", " ") or text
end

local function write_separated(array, stream, change, separator, with_ids)
  local changed = memo(change)
  each_line(array, with_ids, function(cells)
    for index = 1, #cells do
      stream:write(changed[cells[index]], index < #cells and separator or "\n")
    end
  end)
end

---@param array combinatorial.Printable
---@param stream weft.Stream
function tables.tsv(array, stream)
  write_separated(array, stream, one_line, "\t")
end

---@param array combinatorial.Printable
---@param stream weft.Stream
function tables.csv(array, stream)
  write_separated(array, stream, escape.csv, ",", array.has_own_ids)
end

---@param array combinatorial.Printable
---@param stream weft.Stream
function tables.table(array, stream)
  local widths, ruled = {}, false
  each_line(array, true, function(cells)
    for index, cell in ipairs(cells) do
      widths[index] = math.max(widths[index] or 1, weft.width(cell))
    end
  end)
  local function padded(cell, index)
    return one_line(cell) .. (index < #widths and (" "):rep(widths[index] - weft.width(cell)) or "")
  end
  local function rule(_, index)
    return ("-"):rep(widths[index])
  end
  each_line(array, true, function(cells)
    stream:write(joined(cells, padded, "  "), "\n")
    stream:write(ruled and "" or joined(cells, rule, "  ") .. "\n")
    ruled = true
  end)
end

---@param array combinatorial.Printable
---@param stream weft.Stream
function tables.markdown(array, stream)
  local rule = ("| --- "):rep(#array.space.parameters + 1) .. "|\n"
  each_line(array, true, function(cells)
    stream:write("| ", joined(cells, escape.markdown, " | "), " |\n", rule)
    rule = ""
  end)
end

---@param array combinatorial.Printable
---@param stream weft.Stream
function tables.xlsx(array, stream)
  local workbook <close> = require("weft.xlsx").workbook()
  local columns = { { title = "Test", width = 9 } }
  for index, parameter in ipairs(array.space.parameters) do
    local widest = weft.list(parameter.values):collect("name"):including(parameter.name):collect(weft.width):max()
    columns[index + 1] = { title = parameter.name, width = math.min(widest + 4, 48) }
  end
  columns[#columns + 1] = { title = "Verdict", width = 11, choices = { "pass", "fail", "blocked" } }
  workbook:sheet("Tests", columns)
  for number, spelt in array.rows() do
    workbook:row(table.move(marked(array, spelt), 1, #spelt, 2, { array.id(number) }))
  end
  workbook:write(stream)
end

return tables
