-- weft score
local files = require("transforms.notations.machines.files")
local measure = require("transforms.machines.score")
local option_values = require("weft.options")
local report = require("transforms.suites.score_report")
local suites = require("transforms.suites.read")
local verdict = require("transforms.diagrams.output.verdict")
local weft = require("weft")
local words = require("weft.words")

local FORMATS = { "text", "json" }

local function count_option(name, value, default, max, help)
  help = ("%s (default: %d)"):format(help, default)
  return { name = name, value = value, type = "integer", min = 0, max = max, default = default, help = help }
end

-- What to give --diagram for each. A name that several share chooses them all.
local function choices(entries)
  local namesakes = entries:groupBy("name")
  return entries:collect(function(entry)
    return namesakes[entry.name][2] and entry.id or entry.name
  end)
end

---@return score.Result
---@return string? omitted what the diagram's file holds and the score does not count
local function score(path, tests, options, settings)
  if files.holds_machine(path) then
    if options.product or options.features or options.diagram then
      local problem = "--diagram, --product and --features are for diagrams, and this is a Mealy machine"
      weft.raise("option/conflict", path, problem)
    end
    return measure(files.read(path), tests, settings)
  end
  local given = { diagram = options.diagram, product = options.product, features = options.features }
  local results, source = require("transforms.diagrams.derive_tests")(given, { path })
  if #results ~= 1 then
    local names = choices(weft.list(results):collect("entry"))
    local format = "a suite is scored against one diagram; choose with --diagram among %s"
    weft.raise("option/missing", path, format, words.some(names, ", "))
  end
  return require("transforms.diagrams.score.score_suite")(results[1], source.line, tests, settings),
    verdict.omitted(source, options)
end

---@type weft.Command
return {
  usage = "score MODEL SUITE [OPTIONS]",
  about = "Measures a suite's coverage of a machine or diagram and its mutation score, and lists the survivors.\n"
    .. "Exits with 1 if a mutant survives or a test contradicts the machine.",
  examples = { "weft score door.dot tests.jsonl", "weft score door.dot manual.csv --extra-states 1 --minimum 90" },
  reports = true,
  arguments = { min = 2, max = 2 },
  formats = FORMATS,
  options = {
    { name = "diagram", value = "NAME", many = true, help = "the diagram, if the file has several" },
    { name = "product", value = "A,B", many = true, help = "the product of a diagram with variability" },
    { name = "features", value = "FILE", help = "take the feature model from a UVL or FeatureIDE file" },
    verdict.option,
    count_option("extra-states", "K", 0, 20, "also try mutants with up to K more states"),
    count_option("mutants", "N", 200000, 1 << 40, "sample N mutants of a kind that has more"),
    count_option("list", "N", 20, 10000000, "list at most N findings of each kind"),
    { name = "minimum", value = "PERCENT", help = "the lowest mutation score that passes (default: 100)" },
  },
  run = function(options, arguments)
    local format = option_values.format(options, FORMATS)
    local minimum = tonumber(((options.minimum or "100"):gsub("%%$", "")))
    if not minimum or minimum < 0 or minimum > 100 then
      weft.raise("option/value", nil, "--minimum takes a number from 0 to 100, not '%s'", options.minimum)
    end
    local settings = {
      extra_states = options.extra_states,
      sample = options.mutants,
      survivors = options.list,
      seed = (options.seed or 0) & 0xffffffff,
    }
    local result, omitted = score(arguments[1], suites.open(arguments[2]), options, settings)
    weft.write(options.output, report[format](result))
    local killed, survived = report.totals(result)
    if omitted then
      weft.log("the score is not for the whole diagram: %s", omitted)
    end
    local falls_short = omitted or result.wrong_tests > 0 or report.percent(killed, killed + survived) < minimum
    return falls_short and 1 or 0
  end,
}
