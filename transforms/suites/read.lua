-- Reads test suites: Weft's own JSON lines, CSV, XLSX and XMI, and the lines of inputs that other generators print.
local csv = require("weft.csv")
local formula = require("transforms.models.conditions.formulas")
local json = require("weft.json")
local passes = require("transforms.suites.passes")
local sheet = require("weft.sheet")
local stored = require("weft.stored")
local strings = require("weft.strings")
local weft = require("weft")

local COLUMNS = {
  id = { "test case", "test", "test id", "id" },
  input = { "action", "input" },
}
local OPTIONAL_COLUMNS =
  { output = { "expected result", "output", "expected" }, suite = { "suite" }, title = { "title" } }

---@class suites.ReadTest
---@field id string
---@field inputs string[]
---@field outputs? string[]
---@field bits? boolean a `-` in an output is a bit that is not checked
---@field suite? string the name of its diagram
---@field name? string
---@field needs? string
---@field variants? suites.Variant[][]
---@field products? string[][]
---@field where any

local suites = {}

---The label that a JSON string or number stands for.
---@type table<any, string>
local trimmed = setmetatable({}, {
  __index = function(cache, value)
    cache[value] = (type(value) == "string" or type(value) == "number") and strings.trim(tostring(value)) or nil
    return rawget(cache, value)
  end,
})

---@param text string
---@return fun(): string?, integer
local function filled_lines(text)
  local next_line, number = text:gmatch("([^\n]*)\n?"), 0
  return function()
    for line in next_line do
      number = number + 1
      if line:find("%S") then
        return line, number
      end
    end
    return nil, number
  end
end

---@param value any
---@param name string
---@param where table
---@return string[]
local function check_labels(value, name, where)
  if getmetatable(value) ~= json.array then
    weft.raise("suite/malformed", where, 'a test needs "%s", an array of strings', name)
  end
  for index, label in ipairs(value) do
    value[index] = trimmed[label]
      or weft.raise("suite/malformed", where, 'step %d of "%s" is not a string', index, name)
  end
  return value
end

local function is_variant(cell)
  if type(cell) ~= "table" or type(cell.condition or "") ~= "string" then
    return false
  end
  return type(cell.feature) == "string" and type(cell.input) == "string" and type(cell.output) == "string"
end

-- What is not as Weft writes it is left to the joined texts.
local function read_variants(steps)
  local variants = {}
  for position, written in ipairs(getmetatable(steps) == json.array and steps or {}) do
    local is_array = getmetatable(written) == json.array
    local is_whole = is_array and weft.list(table.move(written, 1, #written, 1, {})):forAll(is_variant)
    variants[position] = is_whole and written or nil
  end
  return variants
end

---@param path string
---@param text string
---@return fun(): suites.ReadTest?
local function from_json_lines(path, text)
  local next_line, count = filled_lines(text), 0
  return function()
    local line, number = next_line()
    if not line then
      return nil
    end
    local where = { file = path, line = number, column = 1 }
    local decoded, test = weft.catch(json.decode, line, path)
    if not decoded or type(test) ~= "table" then
      local format = "each line must be a test as a JSON object%s"
      weft.raise("suite/malformed", where, format, decoded and "" or "; " .. test.message)
    end
    stored.admit("test suite", test.version, where)
    count = count + 1
    local inputs = check_labels(test.inputs, "inputs", where)
    local outputs = test.outputs and check_labels(test.outputs, "outputs", where)
    if outputs and #outputs ~= #inputs then
      weft.raise("suite/malformed", where, "this test has %d inputs but %d outputs", #inputs, #outputs)
    end
    local id = (type(test.id) == "string" or math.type(test.id)) and tostring(test.id) or "T" .. count
    local read = { id = id, inputs = inputs, outputs = outputs, bits = test.bits == true, where = where }
    read.suite, read.needs = trimmed[test.suite or false], trimmed[test.needs or false]
    read.name, read.variants = trimmed[test.name or false], read_variants(test.variants)
    test.products = test.products or test.product and setmetatable({ test.product }, json.array)
    for position, features in ipairs(getmetatable(test.products) == json.array and test.products or {}) do
      read.products = read.products or {}
      read.products[position] = check_labels(features, "products", where)
    end
    if read.needs and not formula.parse(read.needs) then
      weft.raise("suite/malformed", where, '"needs" must be a formula over features')
    end
    return read
  end
end

---@param path string
---@param text string
---@return fun(): suites.ReadTest?
local function from_words(path, text)
  local next_line = filled_lines(text)
  return function()
    local line, number = next_line()
    if not line then
      return nil
    end
    local inputs = strings.matches(line, "%S+")
    return { id = "T" .. number, inputs = inputs, where = { file = path, line = number, column = 1 } }
  end
end

---A blank id repeats the one above. A row with neither input nor output is no step.
---@param path string
---@param next_row fun(): csv.Row?
---@return fun(): suites.ReadTest?
local function from_rows(path, next_row)
  local columns, found, row
  repeat
    row = next_row()
      or weft.raise("suite/malformed", path, "a suite needs the columns 'test case', 'action' and 'expected result'")
    columns, found = csv.columns(row, COLUMNS)
  until found
  local optional = csv.columns(row, OPTIONAL_COLUMNS)
  local function next_step()
    for step in next_row do
      if (step[columns.input] or "") .. (step[optional.output] or "") ~= "" then
        return step
      end
    end
  end
  row = next_step()
  return function()
    if not row then
      return nil
    end
    local where = { file = path, line = row.line, column = 1 }
    local test = { id = row[columns.id] or "", inputs = {}, outputs = optional.output and {}, where = where }
    test.suite, test.name = strings.filled(row[optional.suite]), strings.filled(row[optional.title])
    repeat
      table.insert(test.inputs, row[columns.input] or "")
      if optional.output then
        table.insert(test.outputs, row[optional.output] or "")
      end
      row = next_step()
    until not row or (row[columns.id] or "") ~= "" and row[columns.id] ~= test.id
    return test
  end
end

local function from_csv(path, text)
  return from_rows(path, csv.rows(path, text))
end

local function from_sheet(path, rows)
  return from_rows(path, passes.over(rows)())
end

-- Every sheet with the columns holds tests.
local function open_workbook(path)
  local sheets = weft.list(sheet.all(path)):select(function(candidate)
    return csv.find_header(candidate.rows, COLUMNS) ~= nil
  end)
  return function()
    local position, next_test = 1, from_sheet(path, sheets[1] and sheets[1].rows or {})
    return function()
      local test = next_test()
      while not test and sheets[position + 1] do
        position = position + 1
        next_test = from_sheet(path, sheets[position].rows)
        test = next_test()
      end
      return test
    end
  end
end

---@param path string
---@return fun(): suites.ReadTest?
local function from_model(path)
  weft.metamodel("suite")
  local tests, index = weft.load(path):all("suite.Test"), 0
  if #tests == 0 and #weft.load(path):all("suite.Suite") == 0 then
    weft.raise("file/wrong-kind", path, "this is no test suite")
  end
  return function()
    index = index + 1
    local test = tests[index]
    if not test then
      return nil
    end
    local read = { id = test.id or ("T" .. index), inputs = {}, outputs = {}, variants = {}, where = test }
    read.suite, read.name, read.needs = test:eContainer().name, test.name, test.needs
    for number, step in ipairs(test.steps) do
      read.inputs[number], read.outputs[number] = step.input or "", step.output or ""
      read.variants[number] = step.variants:toArray()
    end
    for position, product in ipairs(test.products) do
      read.products = read.products or {}
      read.products[position] = product.features:toArray()
    end
    return read
  end
end

---Returns a function that starts a pass over the tests in the file.
---@param path string
---@return fun(): fun(): suites.ReadTest?
function suites.open(path)
  if weft.path.extension(path) == "xlsx" then
    return open_workbook(path)
  end
  local text, extension, reader = weft.read_text(path), weft.path.extension(path), from_words
  if extension == "jsonl" or extension == "ndjson" or extension == "json" or text:find("^%s*{") then
    reader = from_json_lines
  elseif extension == "csv" or extension == "tsv" or text:find("^test case[,\t]") then
    reader = from_csv
  elseif text:find("^%s*<%?xml") then
    reader = from_model
  elseif text:find("\nTest case +Step +Action") then
    weft.raise("file/wrong-kind", path, "this table is for reading; write the suite with --format jsonl or csv")
  elseif require("transforms.notations.kinds")(path) then
    weft.raise("file/wrong-kind", path, "this is no test suite")
  end
  return function()
    return reader(path, text)
  end
end

---Whether an output satisfies the expected one, whose `-` stands for either bit if `bits` is set.
---@param expected string
---@param actual string
---@param bits? boolean
---@return boolean
function suites.satisfies(expected, actual, bits)
  if expected == actual or not bits or expected:find("[^01-]") then
    return expected == actual
  end
  return actual:find("^" .. expected:gsub("%-", "[01-]") .. "$") ~= nil
end

return suites
