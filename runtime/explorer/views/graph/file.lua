-- The graphs of the planner's file: as it was read, and as the page has edited it.
local document = require("runtime.explorer.views.graph.document")
local model = require("transforms.models.graphs.model")
local read = require("transforms.paths.read")

local file = {}

---@param session explore.Session
---@return graphs.Graph[]
function file.read(session)
  return read.graphs({ session.path }, { diagram = { session.options.diagram } })
end

---A diagram knows more of its steps than the page does, so the file is used while it is the same graph.
---@param session explore.Session
---@return graphs.Graph[]
---@return table<table, string> ids the page's id of each node and edge
function file.edited(session)
  local parts = session:is_saved() and file.read(session)
    or model.read(document.to_model(session.document, session.path):root())
  return parts, document.ids(session.document, parts)
end

return file
