-- Makes a graph's model what the page's document says. Only what the page has changed is set, so all else stays:
-- how graphs are nested, further roots, and what the file leaves to defaults.
local json = require("weft.json")
local tables = require("weft.tables")
local weft = require("weft")

local KINDS = weft.list({
  { name = "parts", class = "Graph" },
  { name = "nodes", class = "Node" },
  { name = "edges", class = "Edge" },
  { name = "dependencies", class = "Dependency" },
})

---@class explore.GraphEdit
---@field graph weft.Model
---@field objects table<string, weft.Object> by the page's id
---@field touched table<weft.Model, boolean>
local Edit = {}
Edit.__index = Edit

local function entries_of(graphs)
  return KINDS:collect(function(kind)
    return weft.list(graphs[kind.name])
  end)
end

function Edit:touch(object)
  self.touched[object:eResource()] = true
  return object
end

-- A dependency stays with its node, unless that is in another file.
function Edit:owner_of(entry)
  local owner = entry.node and self.objects[entry.node]:eContainer()
  local is_here = owner and owner:eResource() == self.graph
  return self.objects[entry.part] or is_here and owner or self.graph:root()
end

function Edit:add(kind, entry)
  local owner = self:touch(self:owner_of(entry))
  self.objects[entry.id] = self.objects[entry.id] or owner:eResource():create("graph." .. kind.class)
  owner[kind.name]:add(self.objects[entry.id])
end

function Edit:update(entry, old)
  local object = self.objects[entry.id]
  for _, feature in ipairs(weft.features(object)) do
    local name = feature.name
    local value = entry[name]
    local is_same = value == old[name] or feature.many and json.encode(value) == json.encode(old[name])
    if not is_same and value == nil then
      self:touch(object):eUnset(name)
    elseif not is_same then
      self:touch(object)[name] = feature.kind == "reference" and self.objects[value] or value
    end
  end
end

-- A root that is deleted leaves its place to the first graph of its file.
function Edit:choose_root(edited, gone)
  local root = self.graph:root()
  if not gone[root] then
    return
  end
  local heir = weft.list(edited.parts):reject("file")[1]
  if not heir then
    weft.raise("explorer/request", root, "the file needs a graph of its own")
  end
  self.objects[heir.id] = self.objects[heir.id] or self.graph:create("graph.Graph")
  self.graph:set_roots(weft.list({ self.objects[heir.id] }):union(self.graph:roots()):asSet())
end

-- Whether it is new, or what holds it is deleted.
function Edit:needs_owner(entry, gone)
  local object = self.objects[entry.id]
  return not object or gone[object:eContainer()]
end

---@param graph weft.Model
---@param objects table<string, weft.Object> by the page's id; the new ones are added
---@param opened table the document of that model
---@param edited table
---@return table<weft.Model, boolean> touched the models that have changed, which may be those of linked files
return function(graph, objects, opened, edited)
  local self = setmetatable({ graph = graph, objects = objects, touched = {} }, Edit)
  local old, entries, gone = entries_of(opened):indexBy("id"), entries_of(edited), {}
  local kept = entries:indexBy("id")
  for id in pairs(old) do
    gone[self.objects[id]] = not kept[id] or nil
  end
  self:choose_root(edited, gone)
  for _, kind in ipairs(KINDS) do
    for _, entry in ipairs(edited[kind.name]) do
      if self:needs_owner(entry, gone) then
        self:add(kind, entry)
      end
    end
  end
  for _, entry in ipairs(entries) do
    self:update(entry, old[entry.id] or {})
  end
  for _, object in ipairs(tables.keys(gone)) do
    if not weft.is_deleted(object) then
      weft.delete(self:touch(object))
    end
  end
  return self.touched
end
