-- The graph planner: which files it opens, and how it saves them.
local file = require("runtime.explorer.views.graph.file")
local files = require("transforms.notations.graphs.files")
local weft = require("weft")

local PLANNED = { graph = "graph.Graph", mealy = "mealy.Machine", behaviour = "behaviour.Diagram" }

---@type explore.View
return {
  calls = require("runtime.explorer.views.graph.calls"),
  serialise = file.serialise,
  may_replace = file.is_own,

  accepts = function(session)
    if session:is_new() then
      return file.FORMATS[session.extension] and not session:has_metamodel()
    end
    if files.reader_of(session.extension) or session.extension == "xlsx" then
      return true
    end
    local class = PLANNED[session:package() or ""]
    return class and #weft.load(session.path):all(class) > 0
  end,

  open = function(session)
    local opened = file.open(session)
    return opened, { diagram = opened.diagram or false }
  end,

  extensions = function(session)
    return weft.list(file.is_own(session) and { session.extension } or {}):union({ "hutn", "xmi", "json" }):asSet()
  end,
}
