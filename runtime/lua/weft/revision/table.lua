-- The bytes of a CSV, TSV or XLSX file with some rows changed, removed or added, and all else as it is written.
local bytes = require("weft.revision.bytes")
local csv = require("weft.csv")
local escape = require("weft.escape")
local sheet = require("weft.sheet")
local weft = require("weft.base")

---@class revision.TableEdits
---@field sheet? string the name of a workbook's sheet; by default, the first
---@field rows table<integer, string[]|false> by line: the cells that the row is to have, or false if it goes
---@field added string[][]
---@field after? integer the line of the row that those follow, and whose looks they take; by default, the last

-- A cell keeps its quotes and its padding.
local function respell(written, text, separator)
  local before, old, behind = written:match("^( *)(.-)( *)$")
  local spelt = escape.csv(text)
  if not spelt:find('^"') and (old:find('^"') or spelt:find(separator, 1, true)) then
    spelt = '"' .. spelt .. '"'
  end
  return before .. spelt .. behind
end

local function row_text(written, old, new, separator, width)
  local cells = {}
  for column = 1, math.max(#written, #new, width) do
    local text, spelt = new[column] or "", written[column] or ""
    cells[column] = text == (old[column] or "") and spelt or respell(spelt, text, separator)
  end
  while #cells > math.max(#written, width) and cells[#cells] == "" do
    cells[#cells] = nil
  end
  return table.concat(cells, separator) .. "\n"
end

-- The rows of the edits get at least `width` cells.
local function revise_text(original, usual, by_line, edits, after, width)
  local text = original:gsub("[^\n]$", "%0\n")
  local separator, split = csv.layout(text, usual)
  local pieces, offset, line = weft.list(), 1, 1
  local function add_rows(written, old)
    for _, cells in ipairs(edits.added) do
      pieces:add(row_text(written, old, cells, separator, width))
    end
  end
  if after == 0 then
    add_rows({}, {})
  end
  while offset <= #text do
    local written, next_offset = split(offset)
    local row, old, new = text:sub(offset, next_offset - 1), by_line[line] or {}, edits.rows[line]
    if new ~= false then
      pieces:add(new and row_text(written, old, new, separator, width) or row)
    end
    if line == after then
      add_rows(written, old)
    end
    offset, line = next_offset, line + select(2, row:gsub("\n", ""))
  end
  return pieces:join(""):sub(1, text == original and -1 or -2)
end

local function widest(edits)
  local width = 0
  for _, cells in pairs(edits.rows) do
    width = math.max(width, cells and #cells or 0)
  end
  return width
end

---Fails if the file cannot take an edit without a loss.
---@param path string
---@param edits revision.TableEdits
---@return string bytes
return function(path, edits)
  local sheets = weft.list(sheet.all(path))
  local chosen = sheets:indexBy("name")[edits.sheet or false] or sheets[1]
  local rows = weft.list(chosen.rows)
  local by_line, after = rows:indexBy("line"), edits.after or (rows:last() or { line = 0 }).line
  if chosen.part then
    return require("weft.revision.workbook")(chosen, by_line, edits, after)
  end
  local original, usual = weft.read_text(path), path:lower():find("%.tsv$") and "\t" or ","
  local text = revise_text(original, usual, by_line, edits, after, 0)
  -- A new column leaves the other rows short, unless decimal commas or the like would then pass for the separator.
  if csv.layout(text, usual) ~= csv.layout(original, usual) then
    text = revise_text(original, usual, by_line, edits, after, widest(edits))
  end
  return bytes.with_text(weft.read_bytes(path), text)
end
