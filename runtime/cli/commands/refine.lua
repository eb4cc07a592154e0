-- weft refine: combinatorial test design across levels of abstraction.
local findings = require("weft.findings")
local weft = require("weft")
local writers = require("transforms.combinatorial.writers")

-- Each module is a function of the paths and the options, and may return an exit status.
local ROWS = weft.list({
  { name = "check", module = "runtime.cli.refine.check" },
  { name = "suggest", module = "runtime.cli.refine.suggest" },
  { name = "tests", module = "runtime.cli.refine.tests" },
  { name = "trace", module = "runtime.cli.refine.trace" },
  { name = "infer", module = "runtime.cli.refine.infer" },
  { name = "impact", module = "runtime.cli.refine.impact" },
})
local ACTIONS = ROWS:collect("name")
local OWNERS = { tests = "infer", exact = "infer", forbid = "impact", add = "impact", drop = "impact" }

local function check_options(action, options)
  for name, owner in pairs(OWNERS) do
    if options[name] and owner ~= action then
      weft.raise("option/conflict", nil, "--%s is an option of 'weft refine %s'", name, owner)
    end
  end
end

local function run(options, arguments)
  local paths = weft.list():union(arguments)
  local action = ACTIONS:includes(paths[1]) and table.remove(paths, 1) or #paths == 1 and "check"
  if not action then
    local format = "'%s' is not one of %s%s"
    weft.raise("argument/unknown", nil, format, paths[1], ACTIONS:join(", "), weft.suggest(paths[1], ACTIONS))
  elseif #paths == 0 or #paths > 1 and action ~= "impact" then
    weft.raise("argument/count", nil, "'weft refine %s' takes one file of levels", action)
  end
  check_options(action, options)
  return require(ROWS:indexBy("name")[action].module)(paths, options) or 0
end

-- stylua: ignore
local OPTIONS = {
  { name = "level", value = "NAME", help = "only this level; for impact, the one to change" },
  { name = "operation", value = "NAME", help = "only this operation" },
  { name = "strength", short = "t", value = "T", type = "integer", min = 1, max = 6, help = "from 1 to 6, in place of the file's" },
  { name = "effort", value = "LEVEL", choices = { "low", "default", "high" }, default = "default", help = "low, default or high, as for weft combine" },
  { name = "list", value = "N", type = "integer", min = 0, max = 1000000000, default = 20, help = "check: show up to N tuples that a plan lacks" },
  { name = "tests", value = "FILE", help = "infer: the picked tests (default: the plan that the file names)" },
  { name = "exact", help = "infer: allow no other test, however long the constraint gets" },
  { name = "forbid", value = "[P=]VALUE", many = true, help = "impact: of forbidding this value" },
  { name = "add", value = "CONSTRAINT", many = true, help = "impact: of adding this constraint" },
  { name = "drop", value = "CONJUNCT", many = true, help = "impact: of dropping this conjunct" },
}

---@type weft.Command
return {
  usage = "refine [ACTION] FILE [OPTIONS]",
  about = "Carries constraints and test plans from abstract levels of a parameter model to concrete ones.\n\n"
    .. "  check     report ill-formed refinements, and invalid or incomplete plans (the default)\n"
    .. "  suggest   show the refined constraints; -o FILE.pict saves the model, -o FILE.levels adds them as decisions\n"
    .. "  tests     write the plan of one operation on one level\n"
    .. "  trace     list the concrete tests of each abstract one\n"
    .. "  infer     find the constraint that picked tests imply, and compare it with the model's\n"
    .. "  impact    list what a change affects: that of the options, or from FILE to a second file",
  examples = {
    "weft refine check robots.levels",
    "weft refine suggest robots.levels --level Level2",
    "weft refine tests robots.levels --level Level2 --operation Give -o give.xlsx",
    "weft refine infer draft.levels --tests picked.csv",
    "weft refine impact robots.levels --forbid pos2",
  },
  reports = true,
  arguments = { min = 1, max = 3 },
  formats = weft.list({ "text", "json", "sarif", "pict", "hutn", "levels" }):union(writers.names):asSet(),
  actions = ACTIONS,
  options = weft.list(OPTIONS):union(writers.options):union(findings.options),
  run = run,
}
