-- The graph planner: `weft paths` on the page's graph.
local command = require("runtime.cli.commands.paths")
local compose = require("transforms.paths.compose")
local document = require("runtime.explorer.views.graph.document")
local files = require("transforms.notations.graphs.files")
local graphs = require("transforms.models.graphs")
local model = require("transforms.models.graphs.model")
local option_table = require("runtime.cli.lib.command_line")
local planner = require("transforms.paths.planner")
local read = require("transforms.paths.read")
local report = require("transforms.paths.report")
local weft = require("weft")

local FORMATS = { hutn = "hutn", xmi = "xmi", json = "graphwalker" }
local PLANNED = { graph = "graph.Graph", mealy = "mealy.Machine", behaviour = "behaviour.Diagram" }

-- No option that names a file is taken from the page, and what marks nodes is part of the document.
local WITHHELD =
  weft.list():union(read.options):union(option_table.common):collect("name"):union({ "previous", "export" })

local function options_of(session, parameters)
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
  options.previous = parameters.previous and session.upload(parameters.previous)
  command.check(options)
  math.randomseed(options.seed or 1)
  return options
end

local function read_file(session)
  return read.graphs({ session.path }, { diagram = { session.options.diagram } })
end

-- A diagram knows more of its steps than the page does, so the file is used while it is the same graph.
local function parts_of(session)
  if session:is_saved() then
    return read_file(session)
  end
  return model.read(document.to_model(session.document, session.path):root())
end

local function graph_of(session)
  local parts = parts_of(session)
  return compose(parts, parts[2] and weft.path.stem(session.path) or parts[1].name),
    document.ids(session.document, parts)
end

local calls = {}

function calls.plan(session, parameters)
  local graph, ids = graph_of(session)
  local result = planner.make(graph, options_of(session, parameters))
  report.log(result)
  return require("runtime.explorer.views.graph.result")(result, ids)
end

function calls.count(session, parameters)
  local options = options_of(session, parameters)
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
    local parts, options = parts_of(session), options_of(session, parameters)
    options.output = path
    command.run(options, { session.path }, parts)
  end)
end

---@type explore.View
return {
  extensions = { "hutn", "xmi", "json" },
  calls = calls,
  losses = require("runtime.explorer.views.graph.losses"),

  accepts = function(session)
    if session:is_new() then
      return FORMATS[session.extension] ~= nil
    end
    if files.reader_of(session.extension) or session.extension == "xlsx" then
      return true
    end
    local class = PLANNED[session:package() or ""]
    return class and #weft.load(session.path):all(class) > 0
  end,

  open = function(session)
    local blank = session:is_new() and { graphs.new(weft.path.stem(session.path), session.path) }
    local diagram = session.path == session.given and session.options.diagram or false
    return document.from_graphs(blank or read_file(session)), { diagram = diagram }
  end,

  serialise = function(session, path)
    return weft.serialize(document.to_model(session.document, path), FORMATS[weft.path.extension(path)], path)
  end,
}
