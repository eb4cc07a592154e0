-- weft paths: test paths through a state graph.
local compose = require("transforms.paths.compose")
local graphs = require("transforms.models.graphs")
local planner = require("transforms.paths.planner")
local read = require("transforms.paths.read")
local report = require("transforms.paths.report")
local weft = require("weft")
local writers = require("transforms.paths.writers")

local CLASHES = {
  { "all", "sample" },
  { "weighted", "size" },
  { "count", "suggest" },
  { "count", "previous" },
  { "suggest", "previous" },
}

-- stylua: ignore
local OPTIONS = {
  { name = "cover", value = "WHAT", choices = { "edge", "node", "edge-pair", "prime-path", "requirement" }, help = "edge (default), node, edge-pair, prime-path or requirement" },
  { name = "minimise", value = "WHAT", choices = { "tests", "steps" }, help = "tests, then steps (default); or steps, then tests" },
  { name = "min-nodes", value = "N", type = "integer", min = 1, max = 10000, help = "the fewest nodes in a test, which has one step less" },
  { name = "max-nodes", value = "N", type = "integer", min = 2, max = 1 << 31, help = "the most nodes in a test" },
  { name = "max-states", value = "N", type = "integer", min = 1, max = 10000000, help = "explore at most N states of guards and dependencies (default: 100000)" },
  { name = "count", help = "only count the legal paths" },
  { name = "all", help = "list every legal path; with --cover or --pick, select from them" },
  { name = "max-paths", value = "N", type = "integer", min = 1, max = 10000000, help = "refuse to list more (default: 100000)" },
  { name = "sample", value = "N", type = "integer", min = 1, max = 10000000, help = "the same as --all, for N distinct random paths" },
  { name = "pick", value = "HOW", help = "select uniform, random, diverse (the most different), clusters (one of each), or by position or id: 1,4-6" },
  { name = "size", value = "N", type = "integer", min = 1, max = 10000000, help = "make the plan this many tests" },
  { name = "weighted", help = "add tests for what weighs more than the mean" },
  { name = "sort", value = "BY", choices = { "length", "weight" }, help = "length, then weight (default); or weight, then length" },
  { name = "clusters", value = "N", type = "integer", min = 1, max = 1000, help = "group similar tests into at most N clusters" },
  { name = "suggest", help = "only suggest starts, ends and weights" },
  { name = "previous", value = "PLAN", help = "keep this plan's legal tests, with their ids and fields" },
  { name = "tester", value = "NAME", many = true, help = "deal the new tests out among these" },
  { name = "category", value = "TEXT", help = "the category of new tests" },
  { name = "phase", value = "TEXT", help = "their phase" },
  { name = "automated", help = "flag them as automated" },
  { name = "mark", value = "ID", help = "mark this test in the formats svg and dot" },
  { name = "export", value = "FILE", writes = true, help = "only save the graph: .hutn, .xmi, or .json for GraphWalker" },
}

local function check(options)
  for _, names in ipairs(CLASHES) do
    if options[names[1]] and options[names[2]] then
      weft.raise("option/conflict", nil, "give --%s or --%s, not both", names[1], names[2])
    end
  end
  if (options.min_nodes or 0) > (options.max_nodes or math.huge) then
    weft.raise("option/conflict", nil, "--min-nodes is above --max-nodes")
  elseif options.weighted and (options.all or options.sample) and not options.cover then
    weft.raise("option/missing", nil, "--weighted adds to a coverage; give --cover too")
  end
end

local function make_plan(graph, options, format)
  local result = planner.make(graph, options)
  if not result.tests[1] then
    report.log(result)
    weft.raise("paths/nothing-to-cover", graphs.place(graph.parts[1]), "no legal test covers anything")
  end
  writers.write(result, format, options)
  report.log(result)
end

-- The explorer passes the graphs that it has not saved yet.
local function run(options, arguments, unsaved)
  check(options)
  local format, parts = writers.choose(options), unsaved or read.graphs(arguments, options)
  local graph = compose(parts, parts[2] and weft.path.stem(arguments[1]) or parts[1].name)
  if options.export then
    local model = require("transforms.models.graphs.model").create(parts)
    weft.save(
      model,
      options.export,
      { format = weft.path.extension(options.export) == "json" and "graphwalker" or nil }
    )
  elseif options.suggest then
    weft.write(options.output, require("transforms.paths.suggest").text(graph))
  elseif options.count then
    weft.write(options.output, planner.count(graph, options) .. "\n")
  else
    make_plan(graph, options, format)
  end
  local omitted = weft.list(parts):collect("omitted")
  for _, text in ipairs(omitted) do
    weft.log("paths are missing: %s", text)
  end
  return omitted[1] and 1 or 0
end

---@class paths.Command: weft.Command
local command = {
  usage = "paths GRAPH... [OPTIONS]",
  about = "Plans test paths through a state graph: the shortest that cover it, or a selection from all.\n"
    .. "A graph is HUTN, XMI, DOT, an edge list, GraphWalker's JSON or GraphML, a diagram or a state machine.\n"
    .. "The format offline is GraphWalker's.",
  examples = {
    "weft paths shop.json --cover edge",
    "weft paths parcels.hutn --max-nodes 12 -o plan.xlsx",
    "weft paths parcels.hutn --previous plan.xlsx -o plan.xlsx",
    "weft paths edges.csv --start Home --sample 5000 --pick diverse --size 10",
  },
  reports = true,
  arguments = { min = 1 },
  formats = writers.names,
  options = weft.list(OPTIONS):union(read.options):union(writers.options),
  run = run,
  check = check,
}

return command
