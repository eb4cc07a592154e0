-- The graph planner's calls: `weft paths` on the page's graph.
local command = require("runtime.cli.commands.paths")
local compose = require("transforms.paths.compose")
local file = require("runtime.explorer.views.graph.file")
local option_table = require("runtime.cli.lib.command_line")
local planner = require("transforms.paths.planner")
local read = require("transforms.paths.read")
local report = require("transforms.paths.report")
local result = require("runtime.explorer.views.graph.result")
local snapshot = require("runtime.explorer.views.graph.snapshot")
local weft = require("weft")

-- No option that names a file is taken from the page, and what marks nodes is part of the document.
local WITHHELD =
  weft.list():union(read.options):union(option_table.common):collect("name"):union({ "previous", "export" })

local function options_of(parameters)
  local given = parameters.options or {}
  local function values_of(rows)
    local values = {}
    for index, row in ipairs(rows) do
      local is_taken = row.name == "seed" or row.name == "format" or not WITHHELD:includes(row.name)
      local value = is_taken and given[row.name] or {}
      local texts = weft.list():union(type(value) == "table" and value or { value }):collect(tostring)
      values[index] = texts[1] and (not row.value or texts)
    end
    return values, {}
  end
  local options = option_table.parse(command, { "paths" }, values_of)
  command.check(options)
  math.randomseed(options.seed or 1)
  return options
end

local function graph_of(session)
  local parts, ids = file.edited(session)
  return compose(parts, parts[2] and weft.path.stem(session.path) or parts[1].name), ids
end

-- The earlier plan is an uploaded file or a snapshot.
local function planning_of(session, parameters)
  local graph, ids = graph_of(session)
  local options, earlier, renamed = options_of(parameters), parameters.earlier, weft.list()
  if earlier and earlier.tests then
    renamed:addAll(snapshot.update(earlier, graph, ids))
    options.previous = snapshot.as_earlier(earlier)
  else
    options.previous = earlier and session.upload(earlier)
  end
  return { graph = graph, ids = ids, options = options, renamed = renamed }
end

-- A pick that the comparison drops, with its reason, is not lost unseen.
local function locate(picks, plan, is_compared)
  local found, lost = snapshot.locate(picks, plan)
  local dropped = is_compared and plan.changes.dropped:indexBy("id") or {}
  return {
    found = found,
    lost = lost:reject(function(id)
      return dropped[id]
    end),
  }
end

local calls = {}

function calls.plan(session, parameters)
  local planning, picks = planning_of(session, parameters), parameters.picks
  local plan, earlier_edges = planner.make(planning.graph, planning.options), (parameters.earlier or {}).edges
  report.log(plan)
  local listing = result.listing(plan, planning.ids)
  if picks then
    planning.renamed:addAll(snapshot.update(picks, plan.graph, planning.ids))
    listing.picks = locate(picks, plan, earlier_edges)
  end
  listing.renamed = planning.renamed:union(plan.changes and plan.changes.renamed or {}):asSet()
  listing.earlierEdges = earlier_edges
  return listing
end

function calls.measure(session, parameters)
  local planning = planning_of(session, parameters)
  return result.figures(planner.make(planning.graph, planning.options), planning.ids)
end

function calls.count(session, parameters)
  local options = options_of(parameters)
  options.count = true
  local text, total = planner.count(graph_of(session), options)
  return { text = text, explodes = total > (options.max_paths or planner.MAX_PATHS) }
end

function calls.suggest(session)
  local graph, ids = graph_of(session)
  local hints = {}
  for _, hint in ipairs(require("transforms.paths.suggest").all(graph)) do
    local node = ids[hint.node.members[1] or false]
    hints[#hints + 1] = node and { kind = hint.kind, node = node, reason = hint.reason, weight = hint.weight }
  end
  return hints
end

function calls.export(session, parameters)
  return session.download(parameters.name, function(path)
    local planning = planning_of(session, parameters)
    planning.options.output = path
    command.run(planning.options, { session.path }, planning.graph.parts)
  end)
end

return calls
