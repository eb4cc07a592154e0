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
local trails = require("runtime.explorer.views.graph.trails")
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

local function graph_of(session, parts)
  return compose(parts, parts[2] and weft.path.stem(session.path) or parts[1].name)
end

-- The page's graph, with what is known of its past. The file as it was opened may have been no sound graph.
local function history_of(session, past)
  local edited, opened = file.edited(session)
  local graph, origin = graph_of(session, edited.parts), file.origin(session)
  return {
    graph = graph,
    ids = edited.ids,
    today = trails.records(graph, edited.ids, origin),
    saved = weft.list(past.saved or {}),
    exported = weft.list(past.exported or {}),
    opened = function()
      local is_sound, first = weft.catch(graph_of, session, opened.parts)
      return is_sound and trails.records(first, opened.ids, origin) or weft.list()
    end,
  }
end

-- The earlier plan is an uploaded file or a snapshot.
local function planning_of(session, parameters)
  local planning, earlier = history_of(session, parameters.past or {}), parameters.earlier
  planning.options, planning.renamed = options_of(parameters), weft.list()
  local upload = earlier and earlier.base64 and session.upload(earlier)
  if upload then
    planning.held = snapshot.of_file(upload, planning)
  elseif earlier then
    planning.held = earlier
    planning.renamed:addAll(trails.update(earlier.edges, planning))
  end
  planning.options.previous = planning.held and snapshot.as_earlier(planning.held) or upload
  return planning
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
  local plan = planner.make(planning.graph, planning.options)
  report.log(plan)
  local listing = result.listing(plan, planning.ids)
  if picks then
    planning.renamed:addAll(trails.update(picks.edges, planning))
    listing.picks = locate(picks, plan, (parameters.earlier or {}).edges)
  end
  listing.renamed = planning.renamed:union(plan.changes and plan.changes.renamed or {}):asSet()
  listing.edges, listing.earlier = planning.today, planning.held
  return listing
end

function calls.edges(session)
  return history_of(session, {}).today
end

function calls.measure(session, parameters)
  local planning = planning_of(session, parameters)
  return result.figures(planner.make(planning.graph, planning.options), planning.ids)
end

function calls.count(session, parameters)
  local options = options_of(parameters)
  options.count = true
  local text, total = planner.count(graph_of(session, file.edited(session).parts), options)
  return { text = text, explodes = total > (options.max_paths or planner.MAX_PATHS) }
end

function calls.suggest(session)
  local edited, hints = file.edited(session), {}
  for _, hint in ipairs(require("transforms.paths.suggest").all(graph_of(session, edited.parts))) do
    local node = edited.ids[hint.node.members[1] or false]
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
