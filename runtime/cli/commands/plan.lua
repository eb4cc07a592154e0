-- weft plan check|expand|generate|run|results
local engines = require("transforms.plans.engines")
local option_table = require("runtime.cli.lib.command_line")
local plans = require("weft.plans")
local weft = require("weft")

local JOBS = { "check", "expand", "generate", "run", "results" }
local CHOOSING = "expand generate run results"

-- stylua: ignore
local OPTIONS = {
  { name = "engine", value = "NAME|DIR", many = true, jobs = "check generate run results", help = "selenium, playwright, gherkin, manual, sql, postgresql, or a folder" },
  { name = "define", short = "D", value = "NAME=VALUE", many = true, jobs = "check " .. CHOOSING, help = "a value that beats the plan's" },
  { name = "suite", value = "PATH", many = true, jobs = CHOOSING, help = "only the tests under this suite, case or scenario; /PATH starts at the project" },
  { name = "tag", value = "TAG", many = true, jobs = CHOOSING, help = "only the tests with this tag" },
  { name = "skip-tag", value = "TAG", many = true, jobs = CHOOSING, help = "not the tests with this tag" },
  { name = "requirement", value = "NAME", many = true, jobs = CHOOSING, help = "only the tests that cover this requirement" },
  { name = "pairwise", jobs = CHOOSING, help = "cover every pair of a scenario's choices, not every combination" },
  { name = "strength", short = "t", value = "T", type = "integer", min = 1, max = 6, jobs = CHOOSING, help = "the same for T choices at a time" },
  { name = "shard", value = "K/N", jobs = CHOOSING, help = "keep the Kth of N even parts of the tests" },
  { name = "max-tests", value = "N", type = "integer", min = 1, jobs = CHOOSING, help = "refuse more tests than this (default: 1000000)" },
  { name = "timeout", value = "SECONDS", type = "number", min = 0.01, max = 86400, jobs = "generate run", help = "how long a step may wait (default: the project's)" },
  { name = "grid", value = "URL", jobs = "generate run", help = "the Selenium Grid that supplies the browsers" },
  { name = "keep", value = "DIR", jobs = "generate run", help = "save the model of each stage, and the files and log of a run" },
  { name = "results", value = "DIR", jobs = "run results", help = "the folder of results (default: PLAN's name with .results)" },
  { name = "report", value = "NAME", many = true, choices = { "tree", "history", "coverage", "affected", "all" }, jobs = "run results", help = "what a text report holds" },
  { name = "changed", value = "NAME", many = true, jobs = "results", help = "list the tests that a change of this requirement affects" },
  { name = "root", value = "DIR", jobs = "check", help = "the folder that paths in SARIF are relative to" },
}

local jobs = {}

function jobs.check(plan, options)
  local report = plans.check(plan, options.engine)
  local status = report:write(options)
  weft.log("%s: %s", plan.path, report:summary())
  return status
end

function jobs.expand(plan, options)
  require("transforms.plans.listing").write(plans.expand(plan, options), options)
  return 0
end

function jobs.generate(plan, options)
  local expansion = plans.expand(plan, options)
  require("transforms.plans.generate").deliver(expansion, engines.chosen(plan, options.engine)[1], options)
  return 0
end

function jobs.run(plan, options, arguments)
  local report = require("transforms.plans.results.report")
  report.choose(options)
  local expansion, runs = plans.expand(plan, options), weft.list()
  if expansion.count == 0 then
    return weft.log("no test is chosen")
  end
  for _, engine in ipairs(engines.chosen(plan, options.engine)) do
    local reading = require("transforms.plans.results.run")(expansion, engine, options, arguments)
    runs:addAll(require("transforms.plans.results.collect")(expansion, reading, options))
  end
  local all = require("transforms.plans.results.verdicts").of(expansion, runs, weft.list())
  report.write(all, options)
  return (all.project.verdict == "pass" or all.project.verdict == "warning") and 0 or 1
end

function jobs.results(plan, options, files)
  local report = require("transforms.plans.results.report")
  report.choose(options)
  local expansion = plans.expand(plan, options)
  local engine = options.engine and weft.path.name(options.engine[1])
  if files[1] then
    local reading = require("transforms.plans.results.read")(files)
    reading.engine = engine
    require("transforms.plans.results.collect")(expansion, reading, options)
  end
  local all = report.write_stored(expansion, options, engine)
  if all.unreadable[1] then
    return 2
  end
  return require("transforms.plans.results.outcomes").is_failure(all.project.verdict) and 1 or 0
end

local function check_usage(job, options, arguments)
  if not jobs[job] then
    local format = "weft plan takes %s, not '%s'%s"
    weft.raise("argument/unknown", nil, format, table.concat(JOBS, ", "), job, weft.suggest(job, JOBS))
  end
  for _, row in ipairs(OPTIONS) do
    local key = row.name:gsub("-", "_")
    if not options[key] or row.many and #options[key] == 0 then
      options[key] = nil
    elseif not row.jobs:find(job, 1, true) then
      weft.raise("option/conflict", nil, "--%s is not for %s, but for %s", row.name, job, (row.jobs:gsub(" ", ", ")))
    end
  end
  local takes_more = job == "results" or job == "run" and arguments.before_dashes == 2
  if #arguments > 2 and not takes_more then
    weft.raise("argument/count", nil, "'%s' is one argument too many; %s takes one plan", arguments[3], job)
  elseif options.engine and options.engine[2] and (job == "generate" or job == "results") then
    weft.raise("option/conflict", nil, "%s takes one --engine", job)
  elseif options.format and job == "generate" then
    weft.raise("option/conflict", nil, "generate takes --engine, not --format")
  end
end

local function run(options, arguments)
  local job, settings = arguments[1], {}
  check_usage(job, options, arguments)
  -- The plan stays, and each test is garbage at once; frequent small collections keep that garbage in the cache.
  collectgarbage("generational", 3)
  for _, setting in ipairs(options.define or {}) do
    local name, value = option_table.pair("--define", setting, "NAME=VALUE")
    settings[name] = value
  end
  return jobs[job](plans.open(arguments[2], settings), options, table.move(arguments, 3, #arguments, 1, {}))
end

---@type weft.Command
return {
  usage = "plan check|expand|generate|run|results PLAN [RESULTS...] [OPTIONS]",
  about = "Checks a test plan, turns it into the tests of any engine, and collects their results.\n"
    .. "check finds the plan's faults. expand lists its concrete tests. generate writes them for an engine. "
    .. "run also runs them, and keeps the results; what follows -- goes to the engine's runner. "
    .. "results adds JUnit XML, a filled-in workbook or an SQL platform's rows to the results, and reports on all.",
  examples = {
    "weft plan check plan.hutn",
    "weft plan expand plan.hutn --pairwise --tag smoke",
    "weft plan generate plan.hutn --engine playwright -o e2e",
    "weft plan run plan.hutn --engine selenium --define site=http://localhost:8000",
    "weft plan results plan.hutn junit.xml -o report.html",
  },
  actions = JOBS,
  formats = weft.list({ "text", "json", "sarif", "hutn" }):union(require("transforms.suites.writers").names),
  reports = true,
  arguments = { min = 2 },
  options = OPTIONS,
  run = run,
}
