-- Changes cells in a sheet of an XLSX workbook. No cell moves, since formulas, charts and names may refer to it: a row
-- that goes is emptied, and new rows take lines that are free. The result is read again, and refused unless it holds
-- just what was asked for; that catches shared formulas, merged cells, and sheets that are spelt in an unusual way.
local escape = require("weft.escape")
local read_workbook = require("weft.sheet.workbook")
local tables = require("weft.tables")
local weft = require("weft.base")
local zip = require("weft.zip")

local function letters_of(column)
  return column == 0 and "" or letters_of((column - 1) // 26) .. string.char(65 + (column - 1) % 26)
end

-- The elements of that name, each with its text and its `r`; then what follows the last.
local function elements(xml, name)
  local found, offset = weft.list(), 1
  for start, tag, after in xml:gmatch("()(<" .. name .. "%f[%s/>][^>]*>)()") do
    after = tag:find("/>$") and after or select(2, xml:find("</" .. name .. ">", after, true)) + 1
    found:add({ text = xml:sub(start, after - 1), tag = tag, place = tag:match("%sr=[\"'](%w+)") or "" })
    offset = after
  end
  return found, xml:sub(offset)
end

-- Orders both "9" before "10" and "Z3" before "AA3".
local function joined(found)
  local sorted = found:sortBy(function(element)
    return ("%12s"):format(element.place)
  end)
  return sorted:collect("text"):join("")
end

local function cell_xml(place, like, text)
  local start = ('<c r="%s"%s'):format(place, like and like.tag:match("%ss=[\"']%d+[\"']") or "")
  if text == "" then
    return start .. "/>"
  elseif tonumber(text) and ("%.15g"):format(tonumber(text)) == text then
    return ("%s><v>%s</v></c>"):format(start, text)
  end
  local escaped = escape.xml(text):gsub("_x%x%x%x%x_", "_x005F%0")
  return ('%s t="inlineStr"><is><t>%s</t></is></c>'):format(start, escaped)
end

-- A new cell looks like the one in its column of the row `like`.
local function row_xml(row, changed, like)
  local cells, rest = elements(row.text:sub(#row.tag + 1):gsub("</row>$", ""), "c")
  local by_place, models = cells:indexBy("place"), elements(like.text, "c"):indexBy("place")
  for column, text in pairs(changed) do
    local place = letters_of(column) .. row.place
    local cell = by_place[place] or cells:add({ place = place, text = "" }):last()
    if not cell.text:find("<f%s[^>]*ref=") then
      cell.text = cell_xml(place, by_place[place] or models[letters_of(column) .. like.place], text)
    end
  end
  return row.tag:gsub("%sspans=[\"'][^\"']*[\"']", ""):gsub("/>$", ">") .. joined(cells) .. rest .. "</row>"
end

local function sheet_xml(xml, changes, after)
  local head, data, tail =
    xml:gsub("<sheetData%s*/>", "<sheetData></sheetData>"):match("^(.-<sheetData>)(.*)(</sheetData>.*)$")
  if not head then
    return xml
  end
  local rows = elements(data, "row")
  local by_place = rows:indexBy("place")
  local like = tables.merge(by_place[tostring(after)] or { text = "", place = "" })
  for line, changed in pairs(changes) do
    local place = tostring(line)
    local row = by_place[place] or rows:add({ place = place, text = "", tag = ('<row r="%d">'):format(line) }):last()
    row.text = row_xml(row, changed, like)
  end
  -- The extent is optional, and some readers stop at it.
  return head:gsub("<dimension%s[^>]*/>", "") .. joined(rows) .. tail
end

-- By line and column, the texts that differ. A cell that is absent is empty.
local function differences(old_rows, new_rows)
  local changes = {}
  for line in pairs(tables.merge(old_rows, new_rows)) do
    local old, new, changed = old_rows[line] or {}, new_rows[line] or {}, {}
    for column = 1, math.max(#old, #new) do
      local text = new[column] or ""
      changed[column] = text ~= (old[column] or "") and text or nil
    end
    changes[line] = next(changed) and changed or nil
  end
  return changes
end

local function refuse(sheet, line, column, cause)
  local format = "the cell %s%d of the sheet '%s' cannot be changed here: %s"
  weft.raise("table/cell", sheet.path, format, letters_of(column), line, sheet.name, cause)
end

-- The titles of a range that is formatted as a table stand in its own part too, and Excel repairs any difference.
local function keep_titles(sheet, by_line, changes, table_xml)
  local line = tonumber(table_xml:match('<table%s[^>]*ref="%u+(%d+)') or "")
  for column in pairs(changes[line] or {}) do
    local title = by_line[line] and by_line[line][column]
    if title and table_xml:find((' name="%s"'):format(escape.xml(title)), 1, true) then
      refuse(sheet, line, column, "it is a title of a range that is formatted as a table")
    end
  end
end

-- What formulas last gave is out of date, and the list of them may be; a spreadsheet makes both anew.
local function to_recalculate(files)
  for _, file in ipairs(files) do
    if file[1]:find("%.rels$") or file[1] == "[Content_Types].xml" then
      file[2] = file[2]:gsub("<[^<>]*calcChain%.xml[^<>]*/>", "")
    elseif file[1]:find("workbook%.xml$") and not file[2]:find("fullCalcOnLoad") then
      file[2] = file[2]:gsub("<calcPr", '%0 fullCalcOnLoad="1"')
    end
  end
  return files:reject(function(file)
    return file[1]:find("calcChain%.xml$")
  end)
end

local function check(sheet, bytes, wanted)
  local revised = weft.list(read_workbook(sheet.path, bytes)):indexBy("part")[sheet.part]
  local line, changed = next(differences(weft.list(revised.rows):indexBy("line"), wanted))
  if changed then
    refuse(sheet, line, next(changed), "it is merged, shares its formula, or has a format that does not suit")
  end
end

---@param sheet weft.Sheet
---@param by_line table<integer, csv.Row> its rows
---@param edits revision.TableEdits
---@param after integer
---@return string bytes
return function(sheet, by_line, edits, after)
  local wanted, free = tables.merge(by_line, edits.rows), after
  while wanted[free] == false do
    free = free - 1
  end
  for _, cells in ipairs(edits.added) do
    repeat
      free = free + 1
    until not wanted[free]
    wanted[free] = cells
  end
  local bytes, changes = weft.read_bytes(sheet.path), differences(by_line, wanted)
  if not next(changes) then
    return bytes
  end
  local archive, files, has_formulas = zip.open(bytes, sheet.path), weft.list(), false
  for index, name in ipairs(archive:names()) do
    local content = assert(archive:read(name))
    has_formulas = has_formulas or content:find("<f[%s>]") ~= nil
    keep_titles(sheet, by_line, changes, name:find("^xl/tables/") and content or "")
    files[index] = { name, name == sheet.part and sheet_xml(content, changes, after) or content }
  end
  bytes = zip.pack(has_formulas and to_recalculate(files) or files)
  check(sheet, bytes, wanted)
  return bytes
end
