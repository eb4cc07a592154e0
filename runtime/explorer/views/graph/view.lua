-- The graph planner: which files it opens, and how it saves them.
local document = require("runtime.explorer.views.graph.document")
local file = require("runtime.explorer.views.graph.file")
local files = require("transforms.notations.graphs.files")
local graphs = require("transforms.models.graphs")
local weft = require("weft")

local FORMATS = { hutn = "hutn", xmi = "xmi", json = "graphwalker" }
local PLANNED = { graph = "graph.Graph", mealy = "mealy.Machine", behaviour = "behaviour.Diagram" }

---@type explore.View
return {
  extensions = { "hutn", "xmi", "json" },
  calls = require("runtime.explorer.views.graph.calls"),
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
    return document.from_graphs(blank or file.read(session)), { diagram = diagram }
  end,

  serialise = function(session, path)
    return weft.serialize(document.to_model(session.document, path), FORMATS[weft.path.extension(path)], path)
  end,
}
