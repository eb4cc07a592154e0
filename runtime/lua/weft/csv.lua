-- Reads CSV as people and spreadsheets save it.
local lpeg = require("lpeg")
local strings = require("weft.strings")
local weft = require("weft.base")

local SEPARATORS = { ",", ";", "\t", "|" }
local SAMPLED_ROWS = 50

---@class csv.Row
---@field [integer] string trimmed cells
---@field line integer

local csv = {}

---Spreadsheet writers put an apostrophe before text that would pass for a formula.
---@param text string
local function clean(text)
  return (strings.trim(text):gsub("^'([=+@-])", "%1"))
end

---Matches one row, and gives its cells and where the next starts.
---@param separator string
---@param as_written? boolean with their quotes and blanks
local function row_grammar(separator, as_written)
  local P, S = lpeg.P, lpeg.S
  local blanks = (S(" \t") - separator) ^ 0
  local rest = (1 - S(separator .. "\n")) ^ 0
  local quoted = blanks * '"' * lpeg.Cs((P('""') / '"' + (1 - P('"'))) ^ 0) * '"' * lpeg.C(rest)
  local cell = quoted / function(inside, after)
    return clean(inside .. after)
  end + -(blanks * '"') * rest / clean
  cell = as_written and lpeg.C(cell / 0) or cell
  return lpeg.Ct(cell * (separator * cell) ^ 0) * (P("\n") + -1) * lpeg.Cp()
end

---Iterates over the rows that are not empty. A row with an unclosed quote ends the iteration and is told to `unclosed`.
---@param text string
---@param separator string
---@param unclosed? fun(line: integer)
---@return fun(): csv.Row?
local function each_row(text, separator, unclosed)
  local grammar, at, line = row_grammar(separator), 1, 1
  return function()
    while at <= #text do
      local row, after = grammar:match(text, at)
      if not row then
        return unclosed and unclosed(line)
      end
      row.line = line
      line, at = line + select(2, text:sub(at, after - 1):gsub("\n", "")), after
      if table.concat(row) ~= "" then
        return row
      end
    end
  end
end

---The separator that cuts the most of the first rows into the same number of cells.
---@param text string
---@return string? none for a single column
local function detect_separator(text)
  local best, best_score = nil, 0
  for _, separator in ipairs(SEPARATORS) do
    local rows_of_width, next_row = {}, each_row(text, separator)
    for _ = 1, SAMPLED_ROWS do
      local width = #(next_row() or {})
      rows_of_width[width] = (rows_of_width[width] or 0) + 1
      local score = rows_of_width[width] + 1 - 1 / width
      if width > 1 and score > best_score then
        best, best_score = separator, score
      end
    end
  end
  return best
end

-- A first line such as "sep=;" names the separator, and is no row.
local function dialect_of(text)
  local declared, body = text:match('^"?[sS][eE][pP]=([^\n"])"?[,;\t]*()\n')
  return declared or detect_separator(text), body and text:sub(body) or text
end

---Iterates over the rows of a file that are not empty.
---@param path string
---@param text? string its text, if that has been read
---@return fun(): csv.Row?
function csv.rows(path, text)
  local separator, body = dialect_of(text or weft.read_text(path))
  return each_row(body, separator or SEPARATORS[1], function(line)
    weft.raise("table/syntax", { file = path, line = line, column = 1 }, "a quote in this row is never closed")
  end)
end

---How the rows of a text are written.
---@param text string
---@param usual string the separator of a text that shows none
---@return string separator
---@return fun(offset: integer): string[], integer split the cells of the row that starts there, with their quotes and blanks; and where the next starts
function csv.layout(text, usual)
  local separator = dialect_of(text) or usual
  local grammar = row_grammar(separator, true)
  return separator, function(offset)
    return grammar:match(text, offset)
  end
end

---@param path string
---@return csv.Row[]
function csv.read(path)
  local rows = {}
  for row in csv.rows(path) do
    rows[#rows + 1] = row
  end
  return rows
end

local YES = strings.set("yes y true t 1 x * + ✓ ✔ ja oui wahr vrai start initial end final")
local NO = strings.set("no n false f 0 - – nein non falsch faux")

---@param text string?
---@return boolean? ticked nil for a word that says neither
function csv.truth(text)
  local word = strings.trim(text or ""):lower()
  if word == "" or NO[word] then
    return false
  end
  return YES[word]
end

---The same, but refuses such a word.
---@param text string?
---@param column string
---@param where any
---@return boolean
function csv.flag(text, column, where)
  local ticked = csv.truth(text)
  return ticked == nil and weft.raise("table/cell", where, "'%s' takes yes or no, not '%s'", column, text) or ticked
end

---@param name string
local function header_key(name)
  return (name:lower():gsub("\u{a0}", ""):gsub("[%s%p]", ""))
end

---The column of each key whose header is among its names, the first name that occurs winning.
---Case, spaces and punctuation do not count.
---@param row string[]
---@param names table<string, string[]>
---@return table<string, integer> columns
---@return boolean all whether every key has one
function csv.columns(row, names)
  local by_header, columns, all = {}, {}, true
  for column = #row, 1, -1 do
    by_header[header_key(row[column])] = column
  end
  for key, aliases in pairs(names) do
    for _, alias in ipairs(aliases) do
      columns[key] = columns[key] or by_header[header_key(alias)]
    end
    all = all and columns[key] ~= nil
  end
  return columns, all
end

---Refuses a row with a cell beyond the header's last.
---@param path string
---@param rows csv.Row[]
---@param header integer
function csv.check_widths(path, rows, header)
  for index = header + 1, #rows do
    if table.concat(rows[index], "", #rows[header] + 1) ~= "" then
      local where = { file = path, line = rows[index].line, column = 1 }
      weft.raise("table/syntax", where, "this row has more cells than the header; quote text that holds the separator")
    end
  end
end

---The first row that has a column for every key; those above it are titles.
---@param rows csv.Row[]
---@param names table<string, string[]>
---@return integer? index
---@return table<string, integer> columns
function csv.find_header(rows, names)
  for index = 1, math.min(#rows, SAMPLED_ROWS) do
    local columns, all = csv.columns(rows[index], names)
    if all then
      return index, columns
    end
  end
  return nil, {}
end

return csv
