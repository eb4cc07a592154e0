-- The one table of test-suite writers, and the streaming protocol that they all consume.
local notations = require("weft.notations")
local weft = require("weft")

---@class suites.Variant
---@field feature string
---@field condition string the products that take it
---@field input string empty, like the output, where a shorter variant is padded
---@field output string
---@field action? string
---@field guard? string
---@field origin? weft.Object
---@field via? weft.Object[]
---@field element? string
---@field file? string
---@field line? integer

---A step that recurs should be the same table each time: writers render it once.
---@class suites.Step
---@field input string
---@field output string
---@field action? string the input without its guard
---@field guard? string
---@field given? string[] its guards one by one, without those that only name a variant
---@field sender? string
---@field receiver? string
---@field origin? weft.Object the element of the suite's diagram that the step exercises
---@field via? weft.Object[] the drawn elements passed on the way to it
---@field element? string that element's id in its file
---@field file? string
---@field line? integer
---@field variants? suites.Variant[]
---@field closing? boolean it ends the test, and checks that nothing further happens

---Steps, guards that stand alone, and variation points whose columns hold the same.
---@alias suites.Course (suites.Step|family.Point|table)[]

---@class suites.Test
---@field id string unique among all suites written together
---@field name? string
---@field steps suites.Step[]
---@field needs? string the products that it applies to, as a formula over features
---@field course? suites.Course in a test of a whole product line, the steps as a program takes them
---@field products? variability.Product[] those of the suite's that it serves
---@field status? "new"|"changed" against an earlier suite

---@class suites.Suite
---@field name string
---@field tests fun(): (fun(): suites.Test?) starts a pass over the tests; a writer may make several
---@field id? string
---@field group? string the use case
---@field preconditions? string[]
---@field postconditions? string[]
---@field product? string[] the chosen features
---@field products? variability.Product[] if it is for several
---@field diagram? weft.Object a behaviour.Diagram or mealy.Machine
---@field bit_vectors? boolean outputs are strings of 0, 1 and -, and - matches either bit
---@field records? fun(put: fun(record: suites.Record)) gives each test for JSON lines, if it has more than steps to say
---@field members? table<string, any> further members of all those lines
---@field native? table its `lines`, a suites.NativePass, writes the tests without passing each step through Lua

---@alias suites.NativePass fun(stream: weft.Stream, layout: suites.Layout, wanted?: fun(steps: integer): boolean)

---How a format spells a test that is a line.
---@class suites.Layout
---@field pieces fun(id_prefix: string): string[] the texts round the test's number, its inputs and its outputs
---@field spell fun(label: string): string

---@class suites.Writer: weft.Format a row of transforms/formats.lua
---@field writes_suites true
---@field module string has `write(suites, stream, options, name)`, `save(suites, path, options)`, or both
---@field is_code? boolean it writes programs, and an adapter that the user fills in
---@field draws? boolean it uses the steps' origins, so a machine should be loaded as a model

local writers = {}

local ROWS = notations.rows("writes_suites")

---Option rows for a command that writes suites.
writers.options = {
  { name = "package", value = "NAME", help = "the Java package of --format junit" },
  { name = "area-path", value = "PATH", help = "the Area Path of --format azure" },
  { name = "assigned-to", value = "USER", help = "the Assigned To of --format azure" },
}

---@type string[]
writers.names = ROWS:collect("name")

---@param extension string
---@return suites.Writer?
function writers.by_extension(extension)
  return notations.rows("writes_suites", nil, extension)[1]
end

---The writer that --format names, else the one for -o's extension, else the table.
---@param options {format: string?, output: string?}
---@return suites.Writer
function writers.choose(options)
  local path = options.output
  if options.format then
    return ROWS:indexBy("name")[require("weft.options").format(options, writers.names)]
  elseif not path then
    return ROWS[1]
  elseif path:find("/$") or weft.file_kind(path) == "folder" then
    weft.raise("format/unknown", path, "this is a folder; give a file, or --format junit, pytest or gherkin")
  end
  local extension = weft.path.extension(path)
  local row = extension == "" and ROWS[1] or writers.by_extension(extension)
  local problem = "no test-suite format has the extension .%s; give --format: %s"
  return row or weft.raise("format/unknown", path, problem, extension, table.concat(writers.names, ", "))
end

---Writes the suites to -o or standard output. A failure leaves existing files untouched.
---@param suites suites.Suite[]
---@param options table the command's options
function writers.write(suites, options)
  local row = writers.choose(options)
  local writer = require(row.module)
  weft.transaction(function()
    if writer.save and (options.output or not writer.write) then
      writer.save(suites, options.output, options)
    else
      local stream = weft.output(options.output)
      writer.write(suites, stream, options, row.name)
      stream:close()
    end
  end)
end

return writers
