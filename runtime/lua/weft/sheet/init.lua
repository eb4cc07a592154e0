-- The rows of a CSV, TSV or XLSX file as people save them.
local csv = require("weft.csv")
local weft = require("weft.base")

---@class weft.Sheet
---@field name string
---@field path string
---@field part? string the entry of a workbook's archive that holds it
---@field is_skipped? boolean a warning has said so
---@field rows csv.Row[] those that are not empty; `line` is the row's number

local sheet = {}

---The visible sheets of a workbook, or the one of a text file.
---@param path string
---@return weft.Sheet[]
function sheet.all(path)
  local head = weft.read_bytes(path, 4)
  if head == "\xD0\xCF\x11\xE0" then
    weft.raise("file/wrong-kind", path, "this is an old or password-protected Excel file; save it as .xlsx or .csv")
  elseif head == "PK\3\4" then
    return require("weft.sheet.workbook")(path)
  end
  return { { name = weft.path.stem(path), path = path, rows = csv.read(path) } }
end

---The rows of the first sheet that has any.
---@param path string
---@return csv.Row[]
function sheet.read(path)
  for _, found in ipairs(sheet.all(path)) do
    if #found.rows > 0 then
      return found.rows
    end
  end
  return {}
end

---The first sheet with a header that has a column for every key of `names`, as for `csv.find_header`.
---@param sheets weft.Sheet[]
---@param names table<string, string[]>
---@return csv.Row[] rows none if no sheet has one
---@return integer? header
---@return table<string, integer> columns
function sheet.find(sheets, names)
  local fitting = weft.list(sheets):select(function(candidate)
    return csv.find_header(candidate.rows, names) ~= nil
  end)
  if fitting[2] and not fitting[2].is_skipped then
    fitting[2].is_skipped = true
    local format = "read the sheet '%s' only, though '%s' has such columns too"
    weft.report("table/ignored", fitting[1].path, format, fitting[1].name, fitting[2].name)
  end
  local rows = fitting[1] and fitting[1].rows or {}
  return rows, csv.find_header(rows, names)
end

return sheet
