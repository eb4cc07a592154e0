-- State graphs as GraphWalker's JSON. What was read from such a file starts as a copy of its object there, in which
-- only the members whose meaning has changed are replaced. So all that Weft does not read stays.
local actions_of = require("transforms.notations.graphs.graphwalker_actions")
local graphs = require("transforms.models.graphs")
local json = require("weft.json")
local members = require("transforms.notations.graphs.graphwalker_members")
local model = require("transforms.models.graphs.model")
local tables = require("weft.tables")
local weft = require("weft")

---@class graphwalker.Origin
---@field document table the file, decoded in order
---@field of table<weft.Object, table> each graph, node and edge as it was read

local NONE = {}
local GENERATOR = "random(edge_coverage(100))"
local NAMED = { { "name", "name" }, { "action", "name" }, { "shared", "sharedState" }, { "guard", "guard" } }
local PROPERTIES = { "x", "y", "notes", "expected", "final", "include" }

local function is_array(value)
  return getmetatable(value) == json.array
end

local function array(items)
  return setmetatable(table.move(items, 1, #items, 1, {}), json.array)
end

-- An ordered object lists its keys in its array part.
local function copy(object)
  local is_object = type(object) == "table" and not is_array(object)
  return setmetatable(tables.merge(is_object and object or NONE), getmetatable(json.object()))
end

local function put(object, key, value)
  if value == nil and object[key] ~= nil then
    table.remove(object, tables.positions(object)[key])
  elseif value ~= nil and object[key] == nil then
    object[#object + 1] = key
  end
  object[key] = math.type(value) and math.tointeger(value) or value
end

local function put_changed(object, key, value, old)
  if value ~= old then
    put(object, key, value)
  end
end

local function put_script(object, script, old)
  if script ~= old then
    put(object, "actions", actions_of(script, is_array(object.actions) and array(object.actions) or {}))
  end
end

local function put_properties(object, properties)
  if properties[1] or copy(object.properties)[1] then
    put(object, "properties", properties[1] and properties or nil)
  end
end

-- GraphWalker's own weight is a probability, so only a weight that can be one goes there.
local function put_weight(object, properties, element, old)
  local weight = element.weight
  local is_chance = weight and weight > 0 and weight < 1
  if element.target and (object.weight == old or not weight and object.weight ~= 0) then
    put(object, "weight", is_chance and weight or nil)
  end
  put(properties, "weight", (properties.weight or object.weight ~= weight) and weight or nil)
end

---@class graphwalker.Writer
---@field parts weft.List
---@field was table<table, table> each graph, node and edge as it was read; empty if it is new
---@field ids table<graphs.Element, string>
---@field owners table<graphs.Element, graphs.Graph>
---@field entries table<graphs.Graph, graphs.Element> the start element of each model
---@field first graphs.Element? that of the file
---@field referred table<graphs.Graph, boolean> those that need their name spelt out
local Writer = {}
Writer.__index = Writer

-- A model keeps its start element unless that has been unmarked or deleted. One that had none gets one only if the
-- file is left without, so that GraphWalker goes on starting where it did.
function Writer:choose_entries()
  local has_start = false
  for _, part in ipairs(self.parts) do
    local entry = self.was[part].entry
    self.entries[part] = graphs.elements(part):any(function(element)
      return self.was[element] == entry and (element.start or not entry.start)
    end)
    local kept = self.entries[part] or NONE
    has_start = has_start or kept.start == true and not kept.exclude
  end
  for _, part in ipairs(self.parts) do
    local starts, was = graphs.elements(part):select("start"), self.was[part]
    local is_wanted = not has_start or was.entry or not was.json
    if is_wanted and not (self.entries[part] or NONE).start then
      self.entries[part] = starts:reject("exclude")[1] or self.entries[part] or starts[1]
    end
    self.first = self.first or self.entries[part]
  end
end

function Writer:put_marks(properties, element)
  local entry, is_start = self.entries[self.owners[element]], element.start == true
  local implied, is_excluded = members.start(element, nil, entry, self.first)
  if implied ~= is_start or is_excluded and not element.exclude then
    put(properties, "start", is_start)
  elseif properties.start == not is_start then
    put(properties, "start", nil)
  end
  is_excluded = is_excluded and type(properties.start) ~= "boolean"
  put_changed(properties, "blocked", element.exclude, (properties.blocked == true or is_excluded) or nil)
end

-- Models are told apart by name, since they need have no id.
function Writer:name_of(part, where)
  if #self.parts:groupBy("name")[part.name] > 1 then
    weft.raise("format/unsuitable", graphs.place(where), "two graphs are called '%s'; rename one", part.name)
  end
  self.referred[part] = true
  return part.name
end

function Writer:put_links(object, properties, edge)
  local was = self.was[edge]
  for _, side in ipairs({ "source", "target" }) do
    if edge[side] and self.owners[edge[side]] ~= self.owners[edge] then
      local message = "an edge of GraphWalker's cannot leave its graph; join the graphs by shared states"
      weft.raise("format/unsuitable", graphs.place(edge), message)
    end
    put_changed(object, side .. "VertexId", self.ids[edge[side]], (was[side] or NONE).key)
  end
  if edge.calls or was.calls then
    put(properties, "calls", edge.calls and self:name_of(edge.calls, edge))
  end
  if edge.calls and not was.calls then
    local format = "the call of '%s' is kept as a property, which Weft follows and GraphWalker does not"
    weft.report("format/left-out", graphs.place(edge), format, edge.calls.name)
  end
end

function Writer:element(element)
  local was = self.was[element]
  local object, properties, old = copy(was.json), copy((was.json or NONE).properties), model.values(was)
  local lacked_id = was.json and not (was.key or element.key)
  if not lacked_id or element == self.entries[self.owners[element]] then
    put_changed(object, "id", self.ids[element], was.key)
  end
  for _, names in ipairs(NAMED) do
    put_changed(object, names[2], element[names[1]], old[names[1]])
  end
  if element.target then
    self:put_links(object, properties, element)
  end
  put_script(object, element.script, old.script)
  if json.encode(element.requirements) ~= json.encode(old.requirements) then
    put(object, "requirements", element.requirements)
  end
  for _, name in ipairs(PROPERTIES) do
    put_changed(properties, name == "notes" and "description" or name, element[name], old[name])
  end
  if element.weight ~= old.weight then
    put_weight(object, properties, element, old.weight)
  end
  self:put_marks(properties, element)
  put_properties(object, properties)
  return object
end

function Writer:put_dependencies(properties, part)
  local entries = weft.list(is_array(properties.dependencies) and array(properties.dependencies) or {})
  entries = entries:reject(members.is_dependency)
  for _, dependency in ipairs(part.dependencies) do
    local entry = json.object("node", self.ids[dependency.node], "rule", dependency.rule)
    put(entry, "other", self.ids[dependency.other])
    for _, side in ipairs({ "node", "other" }) do
      local owner = self.owners[dependency[side]]
      put(entry, side .. "Model", owner ~= part and self:name_of(owner, dependency) or nil)
    end
    entries:add(entry)
  end
  put(properties, "dependencies", entries[1] and entries or nil)
end

-- GraphWalker does not load a model whose predefined path names an edge that is gone.
function Writer:put_predefined_path(object, part)
  local path, old = array({}), weft.list(self.was[part].edges):indexBy("key")
  local edges = weft.list(part.edges):indexBy(function(edge)
    return self.was[edge].key
  end)
  for _, id in ipairs(object.predefinedPathEdgeIds) do
    if old[id] and not edges[id] then
      weft.report("graph/dangling", graphs.place(old[id]), "the deleted edge '%s' leaves the predefined path", id)
    else
      path[#path + 1] = self.ids[edges[id]] or id
    end
  end
  put(object, "predefinedPathEdgeIds", (path[1] or not object.predefinedPathEdgeIds[1]) and path or nil)
end

function Writer:model(part)
  local was = self.was[part]
  local object = was.json and copy(was.json) or json.object("name", part.name, "generator", GENERATOR)
  local properties = copy(object.properties)
  put_changed(object, "name", part.name, was.name)
  put_changed(object, "startElementId", self.ids[self.entries[part]], (was.entry or NONE).key)
  put_script(object, part.script ~= "" and part.script or nil, was.script)
  if part.dependencies[1] or was.json and was.dependencies[1] then
    self:put_dependencies(properties, part)
  end
  put_properties(object, properties)
  if is_array(object.predefinedPathEdgeIds) then
    self:put_predefined_path(object, part)
  end
  for _, names in ipairs({ { "nodes", "vertices" }, { "edges", "edges" } }) do
    local objects = {}
    for position, element in ipairs(part[names[1]]) do
      objects[position] = self:element(element)
    end
    if objects[1] or not was.json or is_array(object[names[2]]) then
      put(object, names[2], objects)
    end
  end
  return object
end

---@param parts graphs.Graph[] as read from a model
---@param origin graphwalker.Origin? if that model was read from GraphWalker's JSON
---@return table document for `json.encode`
return function(parts, origin)
  local self = setmetatable({ parts = weft.list(parts), ids = {}, owners = {}, entries = {}, referred = {} }, Writer)
  self.was = tables.memo(function(element)
    return origin and origin.of[element.where] or NONE
  end)
  for _, part in ipairs(parts) do
    for element, id in pairs(graphs.keys(part)) do
      self.ids[element], self.owners[element] = id, part
    end
  end
  self:choose_entries()
  local document, models = copy(origin and origin.document), {}
  for position, part in ipairs(parts) do
    models[position] = self:model(part)
  end
  for position, part in ipairs(parts) do
    if self.referred[part] then
      put(models[position], "name", part.name)
    end
  end
  put(document, "models", models)
  return document
end
