-- GraphWalker's JSON models. What GraphWalker has no member for is kept under `properties`.
local graphs = require("transforms.models.graphs")
local json = require("weft.json")
local json_places = require("transforms.notations.graphs.json_places")
local model = require("transforms.models.graphs.model")
local strings = require("weft.strings")
local weft = require("weft")

local graphwalker = {}

local NONE = {}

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

local function read_element(object, where)
  local properties = member(object, "properties", "table", where) or NONE
  local function property(key, kind)
    return type(properties[key]) == kind and properties[key] or nil
  end
  return {
    where = where,
    key = member(object, "id", "string", where),
    script = script_of(object, where),
    requirements = texts(object, "requirements", where),
    notes = strings.filled(property("description", "string")),
    expected = property("expected", "string"),
    weight = property("weight", "number"),
    exclude = property("blocked", "boolean"),
  },
    property
end

local function read_model(object, where, default_name)
  local part, by_key = graphs.new(member(object, "name", "string", where) or default_name, where), {}
  local vertices, start = {}, member(object, "startElementId", "string", where)
  part.script = script_of(object, where)
  each_object(object, "vertices", where, function(vertex, place)
    local node, property = read_element(vertex, place)
    if not node.key or vertices[node.key] then
      weft.raise("graph/malformed", place(), "each vertex of a model needs an id of its own")
    end
    node.name = member(vertex, "name", "string", place) or node.key
    node.shared = member(vertex, "sharedState", "string", place)
    node.x, node.y = property("x", "number"), property("y", "number")
    node.final, node.include = property("final", "boolean"), property("include", "boolean")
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
  return part, by_key[start]
end

---Tests begin at the first start element; that of a later model only says where it would begin alone.
---@param path string
---@return graphs.Graph[]
function graphwalker.parse(path)
  local text, parts, first = weft.read_text(path), {}, nil
  local document, where = json.decode(text, path), json_places(path, text)
  each_object(type(document) == "table" and document or NONE, "models", where, function(object, place)
    local part, start = read_model(object, place, parts[1] and "model " .. #parts + 1 or weft.path.stem(path))
    parts[#parts + 1], first = part, first or start
    if start and (start == first or start.target and not start.source) then
      start.start, start.exclude = true, start.exclude or start ~= first
    end
  end)
  return parts[1] and parts or weft.raise("file/wrong-kind", where(), "this holds no GraphWalker model")
end

---@param path string
---@return weft.Model
function graphwalker.read(path)
  return model.create(graphwalker.parse(path))
end

local function write_element(element, key, name)
  local properties = {
    description = element.notes,
    expected = element.expected,
    weight = element.weight,
    blocked = element.exclude,
    final = element.final,
    include = element.include,
    x = element.x,
    y = element.y,
  }
  return {
    id = key,
    name = name,
    actions = element.script and { element.script },
    requirements = element.requirements,
    properties = next(properties) and properties or nil,
  }
end

-- GraphWalker's own weight is a probability, so only a weight that can be one goes there.
local function write_model(part, starts)
  local keys, object = graphs.keys(part), { name = part.name, vertices = {}, edges = {} }
  object.generator, object.actions = "random(edge_coverage(100))", part.script and { part.script }
  for position, node in ipairs(part.nodes) do
    object.vertices[position] = write_element(node, keys[node], node.name)
    object.vertices[position].sharedState = node.shared
  end
  for position, edge in ipairs(part.edges) do
    local entry = write_element(edge, keys[edge], edge.action)
    entry.guard, entry.weight = edge.guard, edge.weight and edge.weight < 1 and edge.weight or nil
    entry.sourceVertexId, entry.targetVertexId, object.edges[position] = keys[edge.source], keys[edge.target], entry
    if edge.calls then
      local message = "GraphWalker has no calls; join the graphs by shared states to export them"
      weft.raise("format/unsuitable", graphs.place(edge), message)
    end
  end
  for _, element in ipairs(graphs.elements(part):select("start")) do
    object.startElementId = object.startElementId or keys[element]
    starts:add(element)
  end
  if part.dependencies[1] then
    weft.report("format/left-out", graphs.place(part), "GraphWalker has no dependencies, so they are left out")
  end
  return object
end

---@param graph weft.Model
---@param stream weft.Stream
function graphwalker.write(graph, stream)
  local models, starts = {}, weft.list()
  for position, part in ipairs(model.read(graph:root())) do
    models[position] = write_model(part, starts)
  end
  local second = starts:reject("exclude")[2]
  if second then
    weft.report("format/left-out", graphs.place(second), "GraphWalker begins at one start, and this is a second")
  end
  stream:write(json.encode({ models = models }, { indent = 2 }), "\n")
end

return graphwalker
