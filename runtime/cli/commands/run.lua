-- weft run: a user's script, and the job that it returns.
local command_line = require("runtime.cli.lib.command_line")
local notations = require("weft.notations")
local script = require("runtime.cli.lib.script")
local weft = require("weft")

local function is_lua(path)
  return weft.path.extension(path) == "lua"
end

local function load_inputs(paths, named)
  local inputs = weft.list()
  local function add(path)
    weft.search_metamodels(weft.path.folder(path))
    return inputs:add(weft.load(path)):last()
  end
  for _, path in ipairs(paths) do
    add(path)
  end
  for _, text in ipairs(named or {}) do
    local name, path = command_line.pair("--in", text, "NAME=FILE")
    add(path).name = name
  end
  return inputs
end

local function named_outputs(options)
  return weft.list(options.out):collect(function(text)
    local name, path = command_line.pair("--out", text, "NAME=FILE")
    return { name = name, path = path }
  end)
end

local function writable_paths(context)
  local options = context.options
  local paths = context.named_outputs:collect("path"):including(context.output):including(options.trace)
  -- Where a generation puts hand-written text that its one output file no longer has a place for.
  paths = context.output and not options.list_outputs and paths:including(context.output .. ".lost") or paths
  local changes_inputs = options.in_place or options.fix and not context.output
  return changes_inputs and paths:union(context.inputs:collect("path")) or paths
end

local function list_outputs(job, context)
  local is_job = type(job) == "table" and not weft.is_model(job) and job.outputs
  for _, path in ipairs(is_job and job:outputs(context) or writable_paths(context)) do
    print(path)
  end
  return 0
end

-- A script may return a job, a model to save, an exit status or nothing.
local function finish(result, path, context)
  if weft.is_model(result) then
    weft.save(result, context.output, { format = context.options.format })
    return 0
  elseif type(result) == "table" and result.execute then
    return result:execute(context)
  elseif result ~= nil and math.type(result) ~= "integer" then
    local cause = "a script returns a transformation, a validation, a generation, a chain, a model or a status"
    weft.raise("script/no-result", path, cause)
  end
  return result
end

local function explain_silence(path, options)
  if options.output and not options.check then
    local format = "the script wrote nothing to %s; does it end with 'return' and its rules?"
    weft.raise("script/no-result", path, format, options.output)
  end
  require("weft.idle").check()
end

---@type weft.Command
return {
  usage = "run SCRIPT.lua [MODEL...] [OPTIONS]",
  about = "Runs a Lua script on models, and then the transformation, validation or generation that it returns.\n"
    .. "Nothing is written unless all of it succeeds. The script reads only its inputs and the modules, templates and "
    .. "metamodels beside it, and writes only under OUT.",
  examples = {
    "weft run families2persons.lua families.xmi -o persons.xmi",
    "weft run oo2db.lua --in OO=shop.xmi --in TM=types.xmi --out DB=schema.xmi -D prefix=t_",
    "weft run java.lua library.ecore -o src --check",
  },
  arguments = { min = 1 },
  formats = notations.names("writes"):union({ "text", "sarif", "junit" }),
  options = weft
    .list({
      { name = "in", value = "NAME=FILE", many = true, help = "a source model with a name, for NAME!Class" },
      { name = "out", value = "NAME=FILE", many = true, help = "a target model with a name" },
      { name = "in-place", help = "save an in-place transformation's result over its input" },
      { name = "trace", value = "FILE", writes = true, help = "save a transformation's trace as a model" },
      { name = "profile", help = "report the matches and time of each rule" },
      { name = "fix", help = "apply a validation's fixes, and save the model in place or to OUT" },
      { name = "check", help = "write nothing, and exit with 1 if the outputs are stale" },
      { name = "list-outputs", help = "write nothing, and list the files that would be written" },
    })
    :union(require("weft.findings").options)
    :union(script.options),
  prepare = function(_, options)
    if options.fix or options.in_place then
      require("weft.revision").begin()
    end
  end,
  run = function(options, arguments)
    local path = table.remove(arguments, 1)
    if weft.path.extension(path):find("^xslt?$") then
      return require("runtime.cli.commands.xslt").run(options, weft.list({ path }):union(arguments))
    end
    local misplaced = not is_lua(path) and weft.list(arguments):any(is_lua)
    if misplaced then
      weft.raise("argument/order", nil, "the script comes first: weft run %s %s", misplaced, path)
    end
    script.admit(path)
    local inputs = load_inputs(arguments, options["in"])
    local context =
      { inputs = inputs, output = options.output, named_outputs = named_outputs(options), options = options }
    for _, input in ipairs(inputs) do
      require("weft.outputs").allow_rewrite(input.path)
    end
    weft.inputs, weft.output_path = inputs, options.output or false
    if options.list_outputs then
      return list_outputs(script.load(path, options), context)
    end
    local status = weft.transaction(function()
      return finish(script.load(path, options, writable_paths(context)), path, context)
    end)
    if not status and #require("weft.files").record("write") == 0 then
      explain_silence(path, options)
    end
    return status
  end,
}
