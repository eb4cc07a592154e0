-- The planner's file. The document carries the bytes that it was opened from, and those of the files that they link to.
-- Planning and saving load these again, and apply the document to the model.
local apply = require("runtime.explorer.views.graph.apply")
local decode = require("weft.decode")
local document = require("runtime.explorer.views.graph.document")
local graphs = require("transforms.models.graphs")
local model = require("transforms.models.graphs.model")
local models = require("weft.models")
local notations = require("weft.notations")
local read = require("transforms.paths.read")
local server = require("weft.server")
local weft = require("weft")

---@class explore.GraphSource
---@field name string relative to the folder of the session's file
---@field base64 string
---@field format string? if it is a graph's model, in a notation that is written too

---@class explore.GraphVersion
---@field parts graphs.Graph[]
---@field ids table<table, string> the page's id of each node and edge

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

-- GraphWalker needs ids, but its own file may have done without some. The page's are the same at each save.
local function give_keys(graph, objects, opened)
  local was = weft.list(opened):collect(graphs.elements)
  local is_bare = graph.format == "graphwalker" and was:reject("key"):indexBy("where") or {}
  local taken = was:union(graph:all("graph.Element")):indexBy("key")
  for id, object in pairs(objects) do
    if not weft.is_deleted(object) and object:isKindOf("graph.Element") and not is_bare[object] then
      while taken[id] do
        id = id .. "_"
      end
      object.key = object.key or id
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
  local touched = apply(graph, objects, opened, session.document)
  if format_at(session, path) == "graphwalker" then
    give_keys(graph, objects, parts)
  end
  return { graph = graph, objects = objects, touched = touched, opened = { parts = parts, ids = ids } }
end

---Two documents that have the same origin give the same ids to what their file held.
---@param session explore.Session
---@return string
function file.origin(session)
  local bytes = weft.list(session.document.sources):collect("base64"):join(" ")
  return weft.digest(bytes .. (session.document.diagram or "")):sub(1, 12)
end

---A diagram knows more of its steps than its model does, so it is used while the page has not changed it.
---@param session explore.Session
---@return explore.GraphVersion edited
---@return explore.GraphVersion opened
function file.edited(session)
  if not file.is_own(session) and session:is_saved() then
    local parts = opened_graphs(session)
    local opened = { parts = parts, ids = select(2, document.from_graphs(parts)) }
    return opened, opened
  end
  local edit = edited_model(session, session.path)
  local parts, ids = model.read(edit.graph:root()), {}
  for id, object in pairs(edit.objects) do
    ids[object] = id
  end
  for _, element in ipairs(weft.list(parts):collect(graphs.elements)) do
    ids[element] = ids[element.where]
  end
  return { parts = parts, ids = ids }, edit.opened
end

-- The linked files that change, each with the place that it is saved at. Under a new name that is a copy, which
-- changes the files that link to it in turn.
local function due_links(session, path, touched)
  local due, has_grown = {}, true
  while has_grown do
    has_grown = false
    for position = 2, #session.document.sources do
      local source = session.document.sources[position]
      local own = path_of(session, source)
      local linked = due[source] or weft.load(own)
      if touched[linked] and not source.format then
        weft.raise("format/unsuitable", own, "Weft cannot write this linked file; undo the edits of its graph")
      end
      local bytes = source.format and not due[source] and weft.serialize(linked, source.format, own)
      if bytes and weft.digest(bytes) ~= session.versions[own] then
        models.place(linked, session:companion(own, path))
        due[source], has_grown = linked, true
      end
    end
  end
  return due
end

---@param session explore.Session
---@param path string
---@return table<string, string> contents of that file, and of the linked files that change
function file.serialise(session, path)
  local edit, format, contents = edited_model(session, path), format_at(session, path), {}
  -- GraphWalker has no links, so its file holds copies.
  if format ~= "graphwalker" and session.document.sources[2] then
    models.place(edit.graph, path)
    for source, linked in pairs(due_links(session, path, edit.touched)) do
      contents[linked.path] = weft.serialize(linked, source.format, linked.path)
    end
  end
  contents[path] = weft.serialize(edit.graph, format, path)
  return contents
end

return file
