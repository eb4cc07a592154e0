-- A user's own tests, from a table with a column for each parameter.
local sheet = require("weft.sheet")
local tables = require("weft.tables")
local weft = require("weft")

---@class combinatorial.Test
---@field row parameters.Row partial where cells are empty
---@field id? string from a column such as "Test" or "ID"
---@field where weft.Position
---@field fault? string why it is invalid; only `user_tests.checked` finds that
---@field unknown {parameter: parameters.Parameter, text: string}[] the cells that hold no value of their parameter

---@class combinatorial.UserTests
---@field tests weft.List of combinatorial.Test
---@field header? weft.Position nothing if no row names a parameter
---@field sheet? weft.Sheet that has the header
---@field ignored string[] the titles of columns that are no parameters
---@field present weft.List the parameters that have a column
---@field losses weft.List what the file holds besides the tests

local user_tests = {}

local HEADER_ROWS = 50
local ID_TITLES =
  weft.list({ "id", "test", "testid", "testcase", "testcaseid", "tc", "tcid", "case", "caseid", "no", "nr", "" })
local TRUTHS = { ["true"] = "1", yes = "1", x = "1", ["false"] = "0", no = "0" }

local function relaxed(text)
  return (weft.casefold(text):gsub("\u{a0}", ""):gsub("[%s_$]", ""))
end

-- A spelling that fits two things fits neither.
local function relaxed_index(things)
  local index = {}
  for _, thing in ipairs(things) do
    local key = relaxed(thing.name)
    index[key] = index[key] == nil and thing
  end
  return index
end

-- "Test #", "Test no." and "#" too.
local function is_id_title(title)
  return title ~= ""
    and ID_TITLES:includes((relaxed(title):gsub("[#.-]", ""):gsub("^(.+)no$", "%1"):gsub("number$", "")))
end

-- The parameter that a title names.
local function parameter_finder(space)
  local by_relaxed = relaxed_index(space.parameters)
  return function(title)
    return title ~= "" and (space:parameter(title) or by_relaxed[relaxed(title)]) or nil
  end
end

-- The row that names the most parameters. Its `other_sheets` are those that name as many.
local function find_header(space, sheets)
  local named, best = parameter_finder(space), { count = 0, other_sheets = weft.list() }
  for _, candidate in ipairs(sheets) do
    for position = 1, math.min(#candidate.rows, HEADER_ROWS) do
      local header = { sheet = candidate, position = position, count = 0, other_sheets = weft.list() }
      local taken = {}
      for _, title in ipairs(candidate.rows[position]) do
        local parameter = named(title)
        if parameter then
          header.repeated = taken[parameter] and title or header.repeated
          header.count = header.count + (taken[parameter] and 0 or 1)
          taken[parameter] = true
        end
      end
      best.other_sheets:add(header.count == best.count and candidate ~= best.sheet and candidate.name or nil)
      best = header.count > best.count and header or best
    end
  end
  return best.sheet and best
end

-- "1,500" and "1.500" may be one and a half or fifteen hundred; the parameter's values decide, if they can.
local function number_value(space, parameter, text)
  local is_grouped = text:gsub("\u{a0}", " "):gsub("[,. ]%d%d%d", ""):find("^%-?[1-9]%d?%d?$")
  local decimal = space:value(parameter, (text:gsub(",", ".")))
  local grouped = is_grouped and space:value(parameter, (text:gsub("[^%d-]", ""))) or nil
  local is_ambiguous = decimal and grouped and decimal ~= grouped
  return not is_ambiguous and (decimal or grouped)
end

-- Spreadsheets drop quotes, and write numbers and truth values their own way.
local function value_finder(space, parameter, prefix)
  local by_relaxed = relaxed_index(parameter.values)
  return function(text)
    local bare = text:sub(1, #prefix) == prefix and text:sub(#prefix + 1):match("^%s*(.*)") or text
    if parameter.numeric and not parameter.by_name[space:fold(bare)] then
      local truth = #parameter.values == 2 and TRUTHS[bare:lower()]
      return parameter.by_name[bare] or number_value(space, parameter, truth or bare)
    end
    return space:value(parameter, text)
      or space:value(parameter, bare)
      or by_relaxed[relaxed(bare)]
      or space:value(parameter, '"' .. bare .. '"')
  end
end

---Reads the cells of a parameter's column.
---@param space parameters.Space
---@param parameter parameters.Parameter
---@param prefix? string of negative values
---@return fun(text: string): parameters.Value?, boolean the value; and whether the cell is left open
function user_tests.cell_reader(space, parameter, prefix)
  local find = value_finder(space, parameter, prefix or "~")
  return function(text)
    local value, is_open = find(text), text == "" or text == "*" or parameter.result and text == "?"
    return value or nil, is_open and not value
  end
end

---What the titles of a header stand for.
---@param space parameters.Space
---@param titles string[]
---@param prefix? string of negative values
---@return weft.List columns the `index`, `parameter` and `read`, its cell reader, of each that names a parameter
---@return integer? id_column
function user_tests.columns(space, titles, prefix)
  local named, columns, id_column = parameter_finder(space), weft.list(), nil
  for index, title in ipairs(titles) do
    local parameter = named(title)
    if parameter then
      columns:add({ index = index, parameter = parameter, read = user_tests.cell_reader(space, parameter, prefix) })
    elseif not id_column and is_id_title(title) then
      id_column = index
    end
  end
  return columns, id_column
end

local function read_test(cells, columns, where)
  local test = { row = {}, unknown = {}, where = where }
  for _, column in ipairs(columns) do
    local text, parameter = cells[column.index] or "", column.parameter
    local value, is_open = column.read(text)
    if value then
      test.row[parameter.index] = value.index
    elseif not is_open then
      test.unknown[#test.unknown + 1] = { parameter = parameter, text = text }
    end
  end
  return (next(test.row) or test.unknown[1]) and test or nil
end

local function losses_of(sheets, header, found, is_known)
  local rows, losses = header.sheet.rows, weft.list()
  for _, other in ipairs(sheets) do
    losses:add(other ~= header.sheet and other.rows[1] and ("the sheet '%s'"):format(other.name) or nil)
  end
  losses:add(#rows > #found.tests + 1 and "the other lines" or nil)
  for position = header.position + 1, #rows do
    for column, cell in ipairs(rows[position]) do
      if cell ~= "" and not is_known[column] then
        losses:add(("the column '%s'"):format(rows[header.position][column] or ""))
        is_known[column] = true
      end
    end
  end
  return losses
end

---@param space parameters.Space
---@param path string
---@param prefix? string of negative values
---@return combinatorial.UserTests
function user_tests.read(space, path, prefix)
  local sheets = sheet.all(path)
  local header = find_header(space, sheets)
  if not header then
    local losses = weft.list({ #weft.list(sheets):collect("rows") > 0 and "the other lines" or nil })
    return { tests = weft.list(), ignored = {}, present = weft.list(), losses = losses }
  end
  local rows = header.sheet.rows
  local titles = rows[header.position]
  local found = { tests = weft.list(), ignored = {}, header = { file = path, line = titles.line, column = 1 } }
  if header.repeated then
    weft.raise("own-tests/ambiguous", found.header, "there are two columns for '%s'", header.repeated)
  elseif header.other_sheets[1] then
    local format = "read the sheet '%s' only, though '%s' has such columns too"
    weft.report("table/ignored", found.header, format, header.sheet.name, header.other_sheets[1])
  end
  local columns, id_column = user_tests.columns(space, titles, prefix)
  local is_read = tables.set(columns:collect("index"):including(id_column))
  for index, title in ipairs(titles) do
    found.ignored[#found.ignored + 1] = not is_read[index] and title:match(".+") or nil
  end
  local heading = table.concat(titles, "\n")
  found.sheet, found.present = header.sheet, space.parameters:intersection(columns:collect("parameter"))
  for position = header.position + 1, #rows do
    local cells = rows[position]
    local test = read_test(cells, columns, { file = path, line = cells.line, column = 1 })
    if test and not (test.unknown[1] and table.concat(cells, "\n") == heading) then
      test.id = (cells[id_column or 0] or ""):match(".+")
      found.tests[#found.tests + 1] = test
    end
  end
  found.losses = losses_of(sheets, header, found, is_read)
  return found
end

local function fault_of(space, test)
  local unknown = test.unknown[1]
  if unknown then
    local hint = weft.suggest(unknown.text, weft.list(unknown.parameter.values):collect("name"))
    return ("%s has no value '%s'%s"):format(unknown.parameter.name, unknown.text, hint)
  end
  return space:fault(test.row)
end

---The same, of a table that must name some parameters, and with the `fault` of each invalid test.
---@param space parameters.Space
---@param path string
---@return combinatorial.UserTests
function user_tests.checked(space, path)
  local found, names = user_tests.read(space, path), space.parameters:collect("name")
  if not found.header then
    local format = "no row names the model's parameters, such as %s"
    weft.raise("own-tests/incomplete", path, format, table.concat(names, ", ", 1, math.min(#names, 3)))
  elseif #found.present < #names then
    local present = found.present:indexBy("name")
    local absent = names:reject(function(name)
      return present[name]
    end)
    local format = "there is no column for %s%s"
    weft.report("own-tests/incomplete", found.header, format, absent:join(", "), weft.suggest(absent[1], found.ignored))
  end
  for _, test in ipairs(found.tests) do
    test.fault = fault_of(space, test)
    found.losses:add(test.fault and ("the invalid test on line %d"):format(test.where.line))
  end
  return found
end

return user_tests
