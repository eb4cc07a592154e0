-- The planner's file. The document carries the bytes that it was opened from, and those of the files that they link to.
-- Planning and saving load these again, and apply the document to the model.
local apply = require("runtime.explorer.views.graph.apply")
local decode = require("weft.decode")
local document = require("runtime.explorer.views.graph.document")
local graphs = require("transforms.models.graphs")
local model = require("transforms.models.graphs.model")
local notations = require("weft.notations")
local read = require("transforms.paths.read")
local server = require("weft.server")
local weft = require("weft")

---@class explore.GraphSource
---@field name string relative to the folder of the session's file
---@field base64 string
---@field format string? if it is a graph's model, in a notation that is written too

local file = {}

file.FORMATS = { hutn = "hutn", xmi = "xmi", json = "graphwalker" }

local function path_of(session, source)
  return weft.path.join(weft.path.folder(session.path), source.name)
end

local function written_format(graph)
  return notations.rows("writes", graph.format)[1] and graph.format or nil
end

local function source_of(session, path, format)
  local name = weft.path.relative(path, weft.path.folder(session.path))
  return { name = name, base64 = server.to_base64(weft.read_bytes(path)), format = format }
end

local function format_of(session)
  return session:package() == "graph" and written_format(weft.load(session.path)) or nil
end

---Whether the file is one that the planner writes, and not a machine or a diagram that its graph is derived from.
---@param session explore.Session
---@return boolean
function file.is_own(session)
  if not session.document then
    return session:is_new() or format_of(session) ~= nil
  end
  local source = session.document.sources[1]
  return not source or source.format ~= nil or source.name ~= weft.path.name(session.path)
end

---@param session explore.Session
---@return table document
function file.open(session)
  if session:is_new() then
    local opened = document.from_graphs({ graphs.new(weft.path.stem(session.path), session.path) })
    opened.sources = {}
    return opened
  end
  local diagram = session.path == session.given and session.options.diagram or nil
  local parts = read.graphs({ session.path }, { diagram = { diagram } })
  document.check_size(parts)
  local opened, format = document.from_graphs(parts), format_of(session)
  opened.diagram, opened.sources = diagram, weft.list({ source_of(session, session.path, format) })
  for position, part in ipairs(notations.is_generic(format) and parts or {}) do
    local home = part.where:eResource()
    if home ~= parts[1].where:eResource() then
      local source = source_of(session, home.path, written_format(home))
      opened.parts[position].file = source.name
      opened.sources:add(not opened.sources:indexBy("name")[source.name] and source or nil)
    end
  end
  return opened
end

-- Under another extension, it is a conversion.
local function format_at(session, path)
  local source, extension = session.document.sources[1] or { name = "" }, weft.path.extension(path)
  return weft.path.extension(source.name) == extension and source.format or file.FORMATS[extension]
end

local function opened_graphs(session)
  local source = session.document.sources[1]
  if not source then
    return { graphs.new(session.document.parts[1].name, session.path) }
  end
  return read.graphs({ path_of(session, source) }, { diagram = { session.document.diagram } })
end

local function opened_model(session)
  local sources = session.document.sources
  for _, source in ipairs(sources) do
    session:pretend(decode.base64(source.base64), path_of(session, source))
  end
  return (sources[1] or {}).format and weft.load(path_of(session, sources[1])) or model.create(opened_graphs(session))
end

-- GraphWalker needs ids. Given before the edits, they are the same at each save.
local function give_keys(parts)
  for _, part in ipairs(parts) do
    for element, key in pairs(graphs.keys(part)) do
      element.where.key = key
    end
  end
end

local function edited_model(session, path)
  local graph = opened_model(session)
  local parts, objects = model.read(graph:root()), {}
  local opened, ids = document.from_graphs(parts)
  for element, id in pairs(ids) do
    objects[id] = element.where
  end
  if format_at(session, path) == "graphwalker" and graph.format ~= "graphwalker" then
    give_keys(parts)
  end
  return graph, objects, apply(graph, objects, opened, session.document)
end

---A diagram knows more of its steps than its model does, so it is used while the page has not changed it.
---@param session explore.Session
---@return graphs.Graph[]
---@return table<table, string> ids the page's id of each node and edge
function file.edited(session)
  if not file.is_own(session) and session:is_saved() then
    local parts = opened_graphs(session)
    return parts, select(2, document.from_graphs(parts))
  end
  local graph, objects = edited_model(session, session.path)
  local parts, ids = model.read(graph:root()), {}
  for id, object in pairs(objects) do
    ids[object] = id
  end
  for _, element in ipairs(weft.list(parts):collect(graphs.elements)) do
    ids[element] = ids[element.where]
  end
  return parts, ids
end

---@param session explore.Session
---@param path string
---@return table<string, string> contents of that file, and of the linked files that change
function file.serialise(session, path)
  local graph, _, touched = edited_model(session, path)
  local format = format_at(session, path)
  local contents = { [path] = weft.serialize(graph, format, path) }
  -- GraphWalker has no links, so its file holds copies.
  for position = 2, format == "graphwalker" and 0 or #session.document.sources do
    local source = session.document.sources[position]
    local linked = weft.load(path_of(session, source))
    if touched[linked] and not source.format then
      weft.raise("format/unsuitable", linked.path, "Weft cannot write this linked file; undo the edits of its graph")
    end
    local bytes = source.format and weft.serialize(linked, source.format, linked.path)
    if bytes and weft.digest(bytes) ~= session.versions[linked.path] then
      contents[linked.path] = bytes
    end
  end
  return contents
end

return file
