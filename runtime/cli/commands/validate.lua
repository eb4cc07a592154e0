-- weft validate: Ecore's own constraints, a viewpoint's, and the user's.
local findings = require("weft.findings")
local gather = require("runtime.cli.lib.constraints")
local job = require("weft.validation.job")
local script = require("runtime.cli.lib.script")
local weft = require("weft")

---@type weft.Command
return {
  usage = "validate FILE... [OPTIONS]",
  about = "Checks models and metamodels against Ecore's own constraints, and against yours. Exits with 1 if one is invalid.",
  examples = {
    "weft validate library.ecore",
    "weft validate books.xmi -m library.ecore -c rules.lua -o report.sarif",
    "weft validate books.xmi -c rules.lua --fix",
  },
  reports = true,
  arguments = { min = 1 },
  formats = findings.names,
  options = weft
    .list({
      { name = "constraints", short = "c", value = "SCRIPT", many = true, help = "a script that returns a validation" },
      { name = "fix", help = "apply the constraints' fixes, and save the model in place or to -o" },
      { name = "profile", help = "report the time of each of your constraints" },
    })
    :union(findings.options)
    :union(script.options),
  prepare = function(arguments, options)
    if options.fix then
      require("weft.revision").begin()
    end
    for _, path in ipairs(arguments) do
      require("weft.notations").will_validate(path)
    end
  end,
  run = function(options, arguments)
    local scripts, paths = weft.list(options.constraints or {}), weft.list()
    for _, argument in ipairs(arguments) do
      (weft.path.extension(argument) == "lua" and scripts or paths):add(argument)
    end
    for _, path in ipairs(scripts) do
      script.admit(path)
    end
    local models = paths:asSet():collect(weft.load)
    local writable = options.fix and not options.output and paths or { options.output }
    options.structure = true
    return job(models, options.output, options, gather(scripts, options, writable))
  end,
}
