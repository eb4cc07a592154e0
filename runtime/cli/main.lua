-- From the words on the command line to an exit status.
local catalogue = require("runtime.cli.catalogue")
local command_line = require("runtime.cli.lib.command_line")
local environment = require("weft.environment")
local files = require("weft.files")
local host = require("weft.host")
local install = require("runtime.cli.install")
local metamodels = require("weft.metamodels")
local notations = require("weft.notations")
local outputs = require("weft.outputs")
local weft = require("weft")

-- The values of an option that is needed ahead of the parser.
local function early_values(words, option)
  local values = weft.list()
  for index, word in ipairs(words) do
    if word == "--" then
      break
    elseif word == option then
      values:add(words[index + 1])
    elseif word:sub(1, #option + 1) == option .. "=" then
      values:add(word:match("=(.+)"))
    end
  end
  return values
end

-- The style holds for errors in the other options, and the folder may replace the very command.
local function apply_early(words)
  local style = early_values(words, "--diagnostics"):collect(string.lower):intersection(command_line.styles):last()
  if style then
    host.set_diagnostic_style(style)
  end
  for _, folder in ipairs(early_values(words, "--builtins")) do
    if weft.file_kind(folder) ~= "folder" then
      weft.raise("option/value", folder, "--builtins takes a folder, and this is none")
    end
    environment.overlay = folder
    files.grant(folder, "read")
  end
end

local function apply_common(options)
  files.set_encoding(options.encoding)
  math.randomseed(options.seed or 1)
  for _, mapping in ipairs(options.map or {}) do
    metamodels.map(command_line.pair("--map", mapping, "URI=FILE"))
  end
  local given = weft.list(options.metamodel):groupBy(function(path)
    return weft.file_kind(path) or "file"
  end)
  for _, folder in ipairs(given.folder or {}) do
    weft.search_metamodels(folder)
  end
  metamodels.load_all(given.file or {})
  if options.depfile then
    files.grant(options.depfile, "write")
  end
end

local function check_count(command, arguments)
  local bounds = command.arguments or {}
  if #arguments < (bounds.min or 0) then
    weft.raise("argument/count", nil, "an argument is missing\nUsage: weft %s", command.usage)
  elseif bounds.max and #arguments > bounds.max then
    local format = "'%s' is one argument too many\nUsage: weft %s"
    weft.raise("argument/count", nil, format, arguments[bounds.max + 1], command.usage)
  end
end

local function is_input(extension)
  return extension == "lua" or notations.rows("reads", nil, extension):notEmpty()
end

local function protect_inputs(command, options, arguments)
  for _, row in ipairs(command.all:select("writes")) do
    local path = options[row.name:gsub("-", "_")]
    if path and path ~= "-" then
      outputs.guard(path, row.short and "-" .. row.short or "--" .. row.name)
    end
  end
  -- If its value is forgotten, the option takes an input's name.
  if options.depfile and weft.file_kind(options.depfile) and is_input(weft.path.extension(options.depfile)) then
    local cause = "--depfile would replace this file; give it a name such as out.d"
    weft.raise("output/replaces-input", options.depfile, cause)
  end
  -- Known before the work is done, and before the inputs are read.
  if command.reports and options.output and not options.fix and weft.file_kind(options.output) == "file" then
    for _, input in ipairs(weft.list(arguments):union(options.metamodel or {})) do
      if weft.same_file(input, options.output) then
        weft.raise("output/replaces-input", options.output, "the result would replace this input; give -o another file")
      end
    end
  end
end

local function blame(problem, command, arguments)
  local unnamable = problem.id == "model/not-utf8" and arguments:reject(utf8.len)[1]
  if unnamable then
    return weft.diagnostic(problem.id, unnamable, "its name is not UTF-8, so results cannot hold it; rename it")
  end
  problem.message = problem.message .. require("runtime.cli.signpost").note_on(problem, arguments, command.takes)
  if problem.id == "internal/fault" and not problem.file then
    problem.file = arguments:any(function(word)
      return select(2, pcall(weft.file_kind, word)) == "file"
    end)
  end
  return problem
end

local function run(command, options, arguments)
  local given = weft.list():union(arguments)
  local done, status, problem = weft.catch(command.run, options, arguments)
  if not done then
    weft.raise(blame(status, command, given))
  elseif command.raw and problem then
    weft.report(blame(problem, command, given))
  end
  return status or 0
end

local function show(text)
  weft.write(nil, text)
  return 0
end

---@param words string[]
---@param parse function
---@param program string a link named pict stands for `weft pict`
---@return integer status
return function(words, parse, program)
  if weft.path.stem(program) == "pict" then
    table.insert(words, 1, "pict")
  elseif words[1] == "--version" or words[1] == "-V" then
    return show(("weft %s\n"):format(weft.version))
  elseif not words[1] or words[1] == "--help" or words[1] == "-h" then
    words[1] = "help"
  end
  apply_early(words)
  install()
  local command = catalogue.find(words[1])
  if command.raw and words[2] ~= "--help" and words[2] ~= "-h" then
    return run(command, {}, table.move(words, 2, #words, 1, {}))
  end
  local options, arguments = { help = true }, {}
  if not command.raw then
    options, arguments = command_line.parse(command, words, parse)
  end
  if options.help then
    return show(require("runtime.cli.help.text").command(command))
  end
  check_count(command, arguments)
  options.output = options.output ~= "-" and options.output or nil
  protect_inputs(command, options, arguments)
  if command.prepare then
    command.prepare(arguments, options)
  end
  apply_common(options)
  local status = run(command, options, arguments)
  if options.depfile then
    require("runtime.cli.depfile")(options)
  end
  weft.progress()
  return status
end
