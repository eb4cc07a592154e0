-- GraphWalker's JSON models. What GraphWalker has no member for is kept under `properties`.
local graphs = require("transforms.models.graphs")
local json = require("weft.json")
local json_places = require("transforms.notations.graphs.json_places")
local members = require("transforms.notations.graphs.graphwalker_members")
local model = require("transforms.models.graphs.model")
local strings = require("weft.strings")
local weft = require("weft")

local graphwalker = {}

local NONE = {}

---@type table<weft.Model, graphwalker.Origin>
local origins = setmetatable({}, { __mode = "k" })

---@param source weft.Source
---@return boolean
function graphwalker.recognise(source)
  return source.head:find("^%s*{") ~= nil
    and source.head:find('"models"%s*:') ~= nil
    and not source.head:find('"eClass"%s*:')
end

---@return any
local function member(object, key, kind, where)
  local value = object[key]
  if value == nil or value == json.null or value == "" then
    return nil
  elseif kind == "string" and type(value) == "number" then
    return tostring(value)
  elseif (getmetatable(value) == json.array and "array" or type(value)) ~= kind then
    local names = { array = "an array", table = "an object", boolean = "true or false" }
    weft.raise("graph/malformed", where(key), '"%s" must be %s', key, names[kind] or ("a " .. kind))
  end
  return value
end

local function texts(object, key, where)
  local found = {}
  for _, text in ipairs(member(object, key, "array", where) or NONE) do
    if type(text) ~= "string" then
      weft.raise("graph/malformed", where(key), '"%s" must hold strings', key)
    end
    found[#found + 1] = strings.filled(text)
  end
  return found[1] and found or nil
end

local function script_of(object, where)
  local actions = texts(object, "actions", where)
  return actions and table.concat(actions, "\n")
end

local function each_object(object, key, where, visit)
  for position, entry in ipairs(member(object, key, "array", where) or NONE) do
    local function place(...)
      return where(key, position, ...)
    end
    if type(entry) ~= "table" or entry == json.null or getmetatable(entry) == json.array then
      weft.raise("graph/malformed", place(), '"%s" must hold objects', key)
    end
    visit(entry, place)
  end
end

local function property(object, key, kind)
  local properties = object.properties
  if type(properties) == "table" and type(properties[key]) == kind then
    return properties[key]
  end
end

local function read_element(object, where)
  member(object, "properties", "table", where)
  return {
    where = where,
    json = object,
    key = member(object, "id", "string", where),
    script = script_of(object, where),
    requirements = texts(object, "requirements", where),
    notes = strings.filled(property(object, "description", "string")),
    expected = property(object, "expected", "string"),
    weight = property(object, "weight", "number"),
    exclude = property(object, "blocked", "boolean"),
  }
end

local function read_model(object, where, default_name)
  local part, by_key = graphs.new(member(object, "name", "string", where) or default_name, where), {}
  local vertices, start = {}, member(object, "startElementId", "string", where)
  part.script, part.json = script_of(object, where), object
  each_object(object, "vertices", where, function(vertex, place)
    local node = read_element(vertex, place)
    if not node.key or vertices[node.key] then
      weft.raise("graph/malformed", place(), "each vertex of a model needs an id of its own")
    end
    node.name = member(vertex, "name", "string", place) or node.key
    node.shared = member(vertex, "sharedState", "string", place)
    node.x, node.y = property(vertex, "x", "number"), property(vertex, "y", "number")
    node.final, node.include =
      property(vertex, "final", "boolean") or nil, property(vertex, "include", "boolean") or nil
    part.nodes[#part.nodes + 1], vertices[node.key], by_key[node.key] = node, node, node
  end)
  each_object(object, "edges", where, function(entry, place)
    local edge = read_element(entry, place)
    local function vertex(key)
      local id = member(entry, key, "string", place)
      local format = "this edge dangles: no vertex has the id '%s'"
      return id and (vertices[id] or weft.raise("graph/dangling", place(key), format, id))
    end
    local weight = member(entry, "weight", "number", place)
    edge.action, edge.source = member(entry, "name", "string", place), vertex("sourceVertexId")
    edge.target, edge.guard = vertex("targetVertexId"), strings.filled(member(entry, "guard", "string", place))
    edge.weight = edge.weight or weight ~= 0 and weight or nil
    part.edges[#part.edges + 1], by_key[edge.key or false] = edge, edge
  end)
  if start and not by_key[start] then
    local format = "the start is missing: no vertex or edge has the id '%s'"
    weft.raise("graph/no-start", where("startElementId"), format, start)
  end
  part.entry = by_key[start]
  return part, vertices
end

-- Other tools may have properties of the same names, so only what has Weft's form counts.
local function read_links(part, named, vertices)
  for _, edge in ipairs(part.edges) do
    local name = property(edge.json, "calls", "string")
    edge.calls = named[name]
    if name and not edge.calls then
      weft.report("graph/dangling", edge.where("properties", "calls"), "no model is called '%s', so none is run", name)
    end
  end
  for position, entry in ipairs(property(part.json, "dependencies", "table") or NONE) do
    local function place(...)
      return part.where("properties", "dependencies", position, ...)
    end
    local function vertex(side)
      local owner, id = entry[side .. "Model"], member(entry, side, "string", place)
      local by_id = vertices[owner == nil and part or named[owner]] or NONE
      return by_id[id]
        or weft.raise("graph/dangling", place(side), "this dependency dangles: no vertex has the id '%s'", id)
    end
    if members.is_dependency(entry) then
      local dependency = { node = vertex("node"), rule = entry.rule, other = vertex("other"), where = place }
      part.dependencies[#part.dependencies + 1] = dependency
    end
  end
end

local function mark_starts(part, first)
  for _, element in ipairs(graphs.elements(part)) do
    local start, is_excluded = members.start(element, property(element.json, "start", "boolean"), part.entry, first)
    element.start, element.exclude = start or nil, element.exclude or is_excluded or nil
  end
end

local function parse(path, text, options)
  local parts, vertices = weft.list(), {}
  local document, where = json.decode(text, path, options), json_places(path, text)
  each_object(type(document) == "table" and document or NONE, "models", where, function(object, place)
    local part, by_id = read_model(object, place, parts[1] and "model " .. #parts + 1 or weft.path.stem(path))
    parts[#parts + 1], vertices[part] = part, by_id
  end)
  if not parts[1] then
    weft.raise("file/wrong-kind", where(), "this holds no GraphWalker model")
  end
  local named, first = parts:indexBy("name"), parts:collect("entry")[1]
  for _, part in ipairs(parts) do
    mark_starts(part, first)
    read_links(part, named, vertices)
  end
  return parts, document
end

---@param path string
---@return graphs.Graph[]
function graphwalker.parse(path)
  return (parse(path, weft.read_text(path)))
end

---@param path string
---@param text? string in place of the file's
---@return weft.Model
function graphwalker.read(path, text)
  local parts, document = parse(path, text or weft.read_text(path), { ordered = true })
  local graph, objects = model.create(parts)
  origins[graph] = { document = document, of = {} }
  for element, object in pairs(objects) do
    origins[graph].of[object] = element
  end
  return graph
end

-- If one number needs 17 digits, the encoder gives them to all, and 0.1 would be 0.10000000000000001.
local function shortened(number, rest)
  local short = ("%.15g"):format(tonumber(number))
  return tonumber(short) == tonumber(number) and short .. rest
end

---@param graph weft.Model
---@param stream weft.Stream
function graphwalker.write(graph, stream)
  local document = require("transforms.notations.graphs.graphwalker_writer")(model.read(graph:root()), origins[graph])
  stream:write(json.encode(document, { indent = 2 }):gsub("(%d+%.%d+)(,?\n)", shortened), "\n")
end

return graphwalker
