-- What saving a graph would lose: of the file that it replaces, and of the graph in a notation that cannot hold it all.
local graphwalker = require("transforms.notations.graphs.graphwalker")
local json = require("weft.json")
local read = require("transforms.paths.read")
local scanner = require("transforms.notations.generic.scanner")
local store = require("weft.store")
local weft = require("weft")
local words = require("weft.words")

local function is_blank(value)
  return value == json.null or not value or value == "" or value == 0
end

-- The names of the members of `old` that `new` lacks or has otherwise. Actions are all kept, joined into one.
local function missing_members(old, new, name, found)
  if name == "actions" and type(new) == "table" then
    return
  elseif type(old) == "table" then
    for key, value in pairs(old) do
      local counterpart = type(new) == "table" and new[key] or nil
      missing_members(value, counterpart, math.type(key) and name or key, found)
    end
  elseif not is_blank(old) and old ~= new then
    found:add(('"%s"'):format(name))
  end
end

local function of_graphwalker(path, text, found)
  local members, again = weft.list(), weft.serialize(graphwalker.read(path), "graphwalker")
  missing_members(json.decode(text, path), json.decode(again, path), "", members)
  found:add(members[1] and "other tools' data: " .. words.some(members:asSet(), ", ") or nil)
end

local function of_model(session, found)
  local graph = weft.load(session.path)
  local has_ids, has_nesting = false, false
  for object in graph:objects() do
    has_ids = has_ids or graph.format ~= "hutn" and weft.id(object) ~= nil
    has_nesting = has_nesting or object ~= graph:root() and object:isKindOf("graph.Graph") and #object.parts > 0
  end
  local has_links = weft.list(read.graphs({ session.path }, {})):exists(function(part)
    return not weft.same_file(part.where:eResource().path, session.path)
  end)
  if graph.format == "hutn" and scanner.has_comment(weft.read_text(session.path)) then
    found:add("its comments")
  elseif store.has_foreign_markup(graph) then
    found:add("its comments and other tools' extensions")
  end
  found:add(has_ids and "its xmi:id values" or nil)
  found:add(has_nesting and "the nesting of its graphs" or nil)
  found:add(has_links and "its links to other files, whose graphs would be copied in" or nil)
  found:add(#graph:roots() > 1 and "what it holds beside its first graph" or nil)
end

local function of_file(session, found)
  local text = session.extension == "json" and weft.read_text(session.path)
  if text and graphwalker.recognise({ path = session.path, extension = "json", head = text }) then
    of_graphwalker(session.path, text, found)
  elseif not text and session:package() == "graph" and weft.load(session.path).format == session.extension then
    of_model(session, found)
  else
    found:add("the file's own notation, and all in it that is not this graph")
  end
end

---@param session explore.Session
---@param path string
---@return string[]
return function(session, path)
  local found, graph = weft.list(), session.document
  if path == session.path and not session:is_new() then
    of_file(session, found)
  end
  if weft.path.extension(path) == "json" then
    local starts = weft.list():union(graph.nodes):union(graph.edges):select("start"):reject("exclude")
    found:add(graph.dependencies[1] and "the dependencies, which GraphWalker does not have" or nil)
    found:add(starts[2] and "every start but one, since GraphWalker has only one" or nil)
  end
  return found
end
