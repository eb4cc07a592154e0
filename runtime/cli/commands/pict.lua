-- weft pict, and the program linked as `pict`: PICT's options, output and exit codes.
local create_space = require("transforms.models.parameters.space")
local design = require("transforms.combinatorial.design")
local escape = require("weft.escape")
local expression = require("transforms.models.parameters.expression")
local read_model = require("transforms.notations.parameters.pict_reader")
local read_options = require("runtime.cli.lib.pict_options")
local report = require("transforms.combinatorial.report")
local tables = require("transforms.combinatorial.tables")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")
local writers = require("transforms.combinatorial.writers")

local GENERATION, OPTION, MODEL, CONSTRAINTS, SEEDS = 2, 3, 4, 5, 6
local BYTE_ORDER_MARK = "\xEF\xBB\xBF"

local OPTIONS = [[
 /o:N|max       - cover all combinations of N values (default: 2)
 /d:C           - the character between values, or space or tab (default: ,)
 /a:C           - the character between a value's names (default: |)
 /n:C           - the character before a negative value (default: ~)
 /e:file        - begin with the rows of this file
 /r[:N]         - vary the result, by the seed N
 /f:text|json   - the format of the result (default: text)
 /c             - tell letter case apart
 /s             - show statistics in place of the result
 --encoding E   - the encoding of the files (default: UTF-8)
]]
local USAGE = "Usage: pict model [options]\n\nOptions:\n%s\nThis is Weft in PICT's place; `weft combine` does more.\n"

local function choose_strength(space, order)
  local bundled = space.groups:collect("parameters"):asSet()
  local most = #space.groups > 0 and #space.groups + #space.parameters - #bundled or #space.parameters:reject("result")
  if type(order) == "number" and order > most then
    local what = #space.groups > 0 and "sub-models and other parameters" or "parameters"
    weft.raise("option/value", space.where, "the order cannot be larger than the number of %s, %d", what, most)
  end
  return math.max(1, math.min(order == "max" and most or order or 2, most))
end

local function add_constraints(space, constraints)
  for _, constraint in ipairs(constraints) do
    local names = tree.names(expression.parse(constraint.expression, constraint.where))
    local unknown = weft.list(names):any(function(name)
      return not space:parameter(name)
    end)
    if constraint.unfinished then
      weft.raise("constraint/syntax", constraint.unfinished, "the constraint needs a semicolon at its end")
    elseif unknown then
      local format = "skipped the constraint: there is no parameter [%s]"
      weft.report("parameters/unknown-name", constraint.where, format, unknown)
    else
      space.constraints:add(space:condition(constraint.expression, constraint.where))
    end
  end
  report.typos(space)
end

local function read_seeds(space, options)
  local found = require("transforms.combinatorial.user_tests").read(space, options.seeds, options.negative)
  if not found.header then
    weft.report("parameters/unknown-name", options.seeds, "the seeding file names no parameter of the model")
  end
  for _, title in ipairs(found.ignored) do
    weft.report("parameters/unknown-name", found.header, "skipped a column: there is no parameter '%s'", title)
  end
  return found.tests
end

local function usable_seeds(space, tests)
  local seeds = {}
  for _, test in ipairs(tests) do
    for _, cell in ipairs(test.unknown) do
      local format = "skipped a value: %s has no '%s'"
      weft.report("parameters/unknown-value", test.where, format, cell.parameter.name, cell.text)
    end
    for _, result in ipairs(space.parameters:select("result")) do
      test.row[result.index] = nil
    end
    local cause = space:fault(test.row)
    if cause then
      weft.report("own-tests/invalid-test", test.where, "skipped the row: %s", cause)
    end
    seeds[#seeds + 1] = not cause and next(test.row) and test.row or nil
  end
  return seeds
end

local function write_json(array, stream)
  stream:write("[")
  for number, spelt in array.rows() do
    stream:write(number > 1 and "," or "", "\n  [")
    for index, parameter in ipairs(array.space.parameters) do
      stream:write(index > 1 and "," or "", '\n    {\n      "key": "', escape.json(parameter.name), '",\n')
      stream:write('      "value": "', escape.json(spelt[index]), '"\n    }')
    end
    stream:write("\n  ]")
  end
  stream:write("\n]\n")
end

local function write(space, array, options, path, seconds)
  local stream = weft.output(nil)
  if options.statistics then
    stream:write(("Combinations:   %d\nGenerated tests:%d\n"):format(array.tuples, #array.rows))
    stream:write(("Generation time:%d:%02d:%02d\n"):format(seconds // 3600, seconds // 60 % 60, seconds % 60))
  else
    local printable = writers.printable(space, array.rows)
    printable.prefix = options.negative
    report.impossible(space, array.impossible)
    stream:write(weft.read_bytes(path, #BYTE_ORDER_MARK) == BYTE_ORDER_MARK and BYTE_ORDER_MARK or "")
    local write_rows = options.format == "json" and write_json or tables.tsv
    write_rows(printable, stream)
  end
  stream:close()
end

-- Notes in `failure` the exit code for an error in the step that it is at.
local function generate(words, failure)
  local start, path = weft.clock(), words[1]
  local options = read_options(table.move(words, 2, #words, 1, {}))
  require("weft.files").set_encoding(options.encoding)
  failure.status = MODEL
  local model = read_model(path, options)
  local space = create_space(setmetatable({ constraints = {} }, { __index = model }))
  local strength = choose_strength(space, options.order)
  failure.status = SEEDS
  local tests = options.seeds and read_seeds(space, options) or {}
  failure.status = CONSTRAINTS
  add_constraints(space, model.constraints)
  local settings = { strength = strength, seed = options.seed, seeds = usable_seeds(space, tests) }
  local designed, array = weft.catch(design, space, settings)
  if not designed then
    failure.status = space:solver():find({}) and GENERATION or CONSTRAINTS
    weft.raise(array)
  end
  failure.status = GENERATION
  if options.seed then
    weft.log("Used seed: %d", options.seed)
  end
  write(space, array, options, path, math.floor(weft.clock() - start))
end

local function run(_, words)
  if not words[1] or words[1] == "/?" or words[1] == "-?" then
    weft.write(nil, USAGE:format(OPTIONS))
    return OPTION
  end
  local failure = { status = OPTION }
  local done, problem = weft.catch(generate, words, failure)
  return done and 0 or failure.status, problem
end

---@type weft.Command
return {
  usage = "pict MODEL [/OPTION...]",
  about = "Designs tests with PICT's options, output and exit codes. A link to weft that is named pict does the same.\n"
    .. OPTIONS,
  examples = { "weft pict volume.txt /o:3", "weft pict volume.txt /e:seeds.txt /f:json" },
  raw = true,
  run = run,
}
