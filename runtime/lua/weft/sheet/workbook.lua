-- The text of the cells of an XLSX workbook. A formula gives the result that was saved with it.
local strings = require("weft.strings")
local weft = require("weft.base")
local xml = require("weft.xml")
local zip = require("weft.zip")

local MOST_COLUMNS = 16384
local DAY = 86400

-- The number formats that every workbook has without listing them. 27 to 36 and 50 to 58 are East Asian.
local BUILT_IN_FORMATS = { [9] = "0%", [10] = "0%", [18] = "h", [19] = "s", [20] = "h", [21] = "s", [22] = "d h" }
for _, dates in ipairs({ { 14, 17 }, { 27, 31 }, { 34, 36 }, { 50, 58 } }) do
  for id = dates[1], dates[2] do
    BUILT_IN_FORMATS[id] = "d"
  end
end
BUILT_IN_FORMATS[32], BUILT_IN_FORMATS[33] = "h", "s"
BUILT_IN_FORMATS[45], BUILT_IN_FORMATS[46], BUILT_IN_FORMATS[47] = "s", "[h] s", "s"

local function children(element, name)
  local found = {}
  for _, child in ipairs(element or {}) do
    found[#found + 1] = child.name == name and child or nil
  end
  return found
end

local function child(element, name)
  return children(element, name)[1]
end

-- Plain or in runs; phonetic guides are left out.
local function text_of(element)
  local texts = {}
  for _, part in ipairs(element or {}) do
    local piece = part.name == "t" and part or part.name == "r" and child(part, "t")
    texts[#texts + 1] = piece and piece.text or nil
  end
  return (
    table.concat(texts):gsub("_x(%x%x%x%x)_", function(code)
      return not code:find("^[Dd][89A-Fa-f]") and utf8.char(tonumber(code, 16)) or nil
    end)
  )
end

-- Counts in years that begin in March, so that the leap day comes last.
local function calendar_date(days_since_1970)
  local era, day = (days_since_1970 + 719468) // 146097, (days_since_1970 + 719468) % 146097
  local year = (day - day // 1460 + day // 36524 - day // 146096) // 365
  day = day - (365 * year + year // 4 - year // 100)
  local month = (5 * day + 2) // 153
  return ("%04d-%02d-%02d"):format(
    400 * era + year + month // 10,
    (month + 2) % 12 + 1,
    day - (153 * month + 2) // 5 + 1
  )
end

local function number_text(number, format, epoch)
  local code = format:gsub('"[^"]*"', ""):gsub("%[[^%]]*%]", ""):gsub("[\\_*].", ""):lower()
  local is_duration = format:lower():find("%[[hms]+%]")
  local has_date, has_time = code:find("[dy]") or code:find("mmm"), is_duration or code:find("[hs]")
  if code:find("%%") then
    return ("%.15g%%"):format(100 * number)
  elseif not (has_date or has_time) or not (number >= 0 and number < 3e6) then
    return ("%.15g"):format(number)
  end
  local seconds = math.floor(number * DAY + 0.5)
  local time = ("%02d:%02d"):format((is_duration and seconds or seconds % DAY) // 3600, seconds % 3600 // 60)
    .. (code:find("s") and (":%02d"):format(seconds % 60) or "")
  if not has_date then
    return time
  end
  return calendar_date(seconds // DAY - epoch) .. (has_time and " " .. time or "")
end

local function place_of(reference)
  local letters, digits = (reference or ""):match("^(%u%u?%u?)(%d%d?%d?%d?%d?%d?%d?)$")
  if not letters then
    return nil, nil
  end
  local column = 0
  for letter in letters:gmatch(".") do
    column = 26 * column + letter:byte() - 64
  end
  return column <= MOST_COLUMNS and column or nil, tonumber(digits)
end

local function cell_text(book, cell)
  local kind, value = cell.attributes.t or "n", child(cell, "v")
  local text = value and value.text or ""
  if text == "" and kind ~= "str" and not book.warned and child(cell, "f") then
    book.warned = true
    local advice = "so such cells read as empty; open and save the workbook in a spreadsheet program"
    local format = "the formula in %s has no saved result, %s"
    weft.report("table/ignored", book.path, format, cell.attributes.r or "a cell", advice)
  end
  if kind == "inlineStr" then
    return text_of(child(cell, "is"))
  elseif kind == "s" then
    return book.strings[(tonumber(text) or -1) + 1] or ""
  elseif kind == "b" then
    return text == "1" and "TRUE" or "FALSE"
  end
  local format = book.formats[(tonumber(cell.attributes.s or "") or 0) + 1] or ""
  return kind == "n" and tonumber(text) and number_text(tonumber(text), format, book.epoch) or text
end

-- A cell that is merged downwards speaks for each of its rows.
local function spread_merged(root, rows, position_of)
  for _, merged in ipairs(children(child(root, "mergeCells"), "mergeCell")) do
    local from, to = (merged.attributes.ref or ""):match("^(.*):(.*)$")
    local column, first = place_of(from)
    local last, top = select(2, place_of(to)), position_of[first]
    if column and top and last then
      local position = top + 1
      while rows[position] and rows[position].line <= last do
        local row = rows[position]
        row[column], row.width, position = rows[top][column], math.max(row.width, column), position + 1
      end
    end
  end
end

local function read_rows(book, root)
  local rows, position_of, line = {}, {}, 0
  for _, element in ipairs(children(child(root, "sheetData"), "row")) do
    line = math.tointeger(tonumber(element.attributes.r or "")) or line + 1
    local row, column = { line = line, width = 0 }, 0
    for _, cell in ipairs(children(element, "c")) do
      column = place_of(cell.attributes.r) or column + 1
      row[column] = strings.filled((cell_text(book, cell):gsub("\r\n?", "\n")))
      row.width = row[column] and math.max(row.width, column) or row.width
    end
    if row.width > 0 then
      rows[#rows + 1], position_of[line] = row, #rows + 1
    end
  end
  spread_merged(root, rows, position_of)
  for _, row in ipairs(rows) do
    for column = 1, row.width do
      row[column] = row[column] or ""
    end
    row.width = nil
  end
  return rows
end

local function cell_formats(styles)
  local codes, formats = setmetatable({}, { __index = BUILT_IN_FORMATS }), {}
  for _, format in ipairs(children(child(styles, "numFmts"), "numFmt")) do
    codes[tonumber(format.attributes.numFmtId or "") or 0] = format.attributes.formatCode
  end
  for index, style in ipairs(children(child(styles, "cellXfs"), "xf")) do
    formats[index] = codes[tonumber(style.attributes.numFmtId or "") or 0] or ""
  end
  return formats
end

-- The parts that the workbook refers to, by id and by the last word of their type.
local function related_parts(part)
  local parts = {}
  for _, relation in ipairs(children(part("xl/_rels/workbook.xml.rels"), "Relationship")) do
    local target = relation.attributes.Target or ""
    target = target:match("^/(.*)") or ("xl/" .. target)
    parts[relation.attributes.Id or ""], parts[(relation.attributes.Type or ""):match("[^/]*$")] = target, target
  end
  return parts
end

local function relation_of(element)
  for name, value in pairs(element.attributes) do
    if name:find(":id$") then
      return value
    end
  end
end

---@param path string
---@param content? string in place of the file's
---@return weft.Sheet[]
return function(path, content)
  local archive = zip.open(content or weft.read_bytes(path), path)
  local function part(name)
    local bytes = name and archive:read(name)
    return bytes and xml.parse(bytes, path .. "!/" .. name)
  end
  local root = part("xl/workbook.xml")
    or weft.raise("file/wrong-kind", path, "this archive is no XLSX workbook; save it as .xlsx or .csv")
  local parts, settings = related_parts(part), child(root, "workbookPr")
  local from_1904 = settings and (settings.attributes.date1904 == "1" or settings.attributes.date1904 == "true")
  local book =
    { path = path, strings = {}, formats = cell_formats(part(parts.styles)), epoch = from_1904 and 24107 or 25569 }
  for index, item in ipairs(children(part(parts.sharedStrings), "si")) do
    book.strings[index] = text_of(item)
  end
  local sheets = {}
  for _, element in ipairs(children(child(root, "sheets"), "sheet")) do
    if (element.attributes.state or "visible") == "visible" then
      local entry = parts[relation_of(element) or ""]
      local rows = read_rows(book, part(entry))
      sheets[#sheets + 1] = { name = element.attributes.name or "", path = path, part = entry, rows = rows }
    end
  end
  return sheets
end
