-- Writes an array in any format of test suites.
local spell = require("transforms.combinatorial.spelling")
local suite_writers = require("transforms.suites.writers")
local tables = require("transforms.combinatorial.tables")
local weft = require("weft")

---@class combinatorial.Printable
---@field space parameters.Space
---@field rows fun(): (fun(): integer?, combinatorial.SpeltRow) starts a pass
---@field id fun(number: integer): string
---@field prefix? string of negative values
---@field has_own_ids? boolean they mean something, so CSV has a column for them

local writers = { options = suite_writers.options, names = suite_writers.names }

-- Each is one parameterised test, whose body the user fills in.
local CODE = {
  junit = { template = "Test.java.tpl", extension = "java", file = "%sTest.java", spelling = "pascal" },
  pytest = { template = "test.py.tpl", extension = "py", file = "test_%s.py", spelling = "snake" },
  gherkin = { template = "outline.feature.tpl", extension = "feature", file = "%s.feature", spelling = "snake" },
}

---The format that --format names, else the one for -o's extension, else the table.
---@param options {format: string?, output: string?}
---@return string
function writers.choose(options)
  return suite_writers.choose(options).name
end

local function write_code(array, name, options)
  local code, format = require("transforms.suites.writers.code"), CODE[name]
  local path, unit = options.output, require("weft.identifiers")[format.spelling](array.space.name, "model")
  if path and not code.is_one_file(path, { name = name, extension = format.extension }) then
    path = weft.path.join(path, format.file:format(unit))
    code.refuse_foreign(path)
  end
  local file = path and weft.path.name(path) or format.file:format(unit)
  local variables = { array = array, options = options, unit = unit, stem = weft.path.stem(file) }
  variables.protected = code.protector(file)
  local text = weft.render("templates/combinatorial/" .. format.template, variables)
  if not path then
    return weft.write(nil, text)
  end
  local folder = require("weft.generation.folder").open(weft.path.folder(path), {})
  folder:put(file, text)
  folder:close()
end

-- A test has a step for each parameter.
local function step_texts(parameter, text, is_negative)
  if parameter.result then
    return "check " .. parameter.name, text
  end
  return parameter.name .. " = " .. text, is_negative and "rejected" or "accepted"
end

---@param array combinatorial.Printable
---@return suites.Suite
local function as_suite(array)
  local parameters = array.space.parameters
  local function tests()
    local next_row = array.rows()
    return function()
      local number, spelt = next_row()
      if not number then
        return nil
      end
      local steps = {}
      for index, parameter in ipairs(parameters) do
        local input, output = step_texts(parameter, spelt[index], index == spelt.negative)
        steps[index] = { input = input, output = output }
      end
      return { id = array.id(number), steps = steps }
    end
  end
  local function records(put)
    for number, spelt in array.rows() do
      local inputs, outputs, values = {}, {}, {}
      for index, parameter in ipairs(parameters) do
        inputs[index], outputs[index] = step_texts(parameter, spelt[index], index == spelt.negative)
        values[index] = { name = parameter.name, value = spelt[index] }
      end
      local negative = spelt.negative and parameters[spelt.negative].name
      put({ id = array.id(number), inputs = inputs, outputs = outputs, values = values, negative = negative })
    end
  end
  return { name = array.space.name, tests = tests, records = records }
end

-- Rows without an id of their own are numbered, past any number that is taken.
local function numbering(count, given)
  local ids, taken, number = {}, {}, 0
  for index = 1, count do
    local id = given[index]
    ids[index] = id and not taken[id] and id or false
    taken[id or ""] = true
  end
  for index = 1, count do
    number = math.max(number, index - 1)
    while not ids[index] do
      number = number + 1
      ids[index] = not taken["T" .. number] and "T" .. number
    end
  end
  return ids
end

---@param space parameters.Space
---@param rows parameters.Row[]
---@param ids? table<integer, string> of some of the rows
---@return combinatorial.Printable
function writers.printable(space, rows, ids)
  local all = ids and next(ids) and numbering(#rows, ids)
  return {
    space = space,
    rows = function()
      return spell(space, rows)
    end,
    id = function(number)
      return all and all[number] or "T" .. number
    end,
  }
end

---Writes to -o or standard output.
---@param space parameters.Space
---@param rows parameters.Row[]
---@param options table the command's
---@param ids? table<integer, string> of some of the rows
---@param has_own_ids? boolean
function writers.write(space, rows, options, ids, has_own_ids)
  local format, array = writers.choose(options), writers.printable(space, rows, ids)
  array.has_own_ids = has_own_ids
  if CODE[format] then
    weft.transaction(function()
      write_code(array, format, options)
    end)
  elseif tables[format] then
    local stream <close> = weft.output(options.output)
    tables[format](array, stream)
    stream:close()
  else
    suite_writers.write({ as_suite(array) }, options)
  end
end

return writers
