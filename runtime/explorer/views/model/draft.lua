-- The model as the page has it: the file as it was opened, and the edits since. Replaying them keeps all that a
-- notation's reader and writer keep, and the page needs to know nothing of Ecore.
--
-- The page names the objects of the opened file by number, and those that edit N makes "N.1", "N.2" and so on. Those
-- of other files, which may change meanwhile, go by their URI.
local classes = require("weft.ecore.classes")
local decode = require("weft.decode")
local ecore = require("weft.ecore")
local edits = require("runtime.explorer.views.model.edits")
local generics = require("runtime.explorer.views.model.generics")
local models = require("weft.models")
local neighbours = require("runtime.explorer.views.model.neighbours")
local refuse = require("runtime.explorer.views.model.refuse")
local strays = require("runtime.explorer.views.model.strays")
local weft = require("weft")

---@class explore.Draft
---@field model weft.Model
---@field others weft.Model[] those that it may refer to
---@field packages weft.List whose classes it may use
---@field ids table<weft.Object, string>
---@field objects table<string, weft.Object>
---@field strays table<weft.Object, boolean> the features and classes that its file has, and its metamodel lacks
---@field neighbours explore.Neighbours
---@field has_ids boolean whether its file gives objects an xmi:id
---@field seed string of new ids
---@field refusals table<integer, string> why an edit could not be made, by its number
---@field is_at_newest boolean whether the edit that is being made is the last
---@field result? weft.Object what the last edit made or moved
local Draft = {}
Draft.__index = Draft

-- Saved under another name, the draft is still read under its first, so that each edit does what it did.
local function load(session)
  local document = session.document
  local path = weft.path.name(session.path) == document.name and session.path
    or weft.path.join(weft.path.folder(session.path), weft.path.name(document.name))
  if not document.source then
    local model = weft.model()
    models.place(model, path)
    return model, {}
  end
  neighbours.restore(session)
  session:pretend(decode.base64(document.source), path)
  local found = strays.admit(session, path)
  return weft.load(path, { to_validate = true }), found
end

local function packages_of(model, session)
  local found, seen = weft.list(), {}
  for _, class in model:objects() do
    found[#found + 1], seen[class] = not seen[class] and class.ePackage or nil, true
  end
  if #found == 0 and session.extension == "ecore" then
    return weft.list({ weft.metamodel("ecore") })
  end
  local given = weft.list(weft.packages()):reject(require("weft.metamodels").is_built_in)
  return found:union(given):collect(ecore.outermost):asSet():collect(classes.packages_under):asSet()
end

local function others_of(model, packages)
  local ecore_file = packages:includes(weft.metamodel("ecore")) and weft.metamodel("ecore"):eResource() or nil
  return weft.list({ model }):closure("needs"):including(ecore_file):asSet():excluding(model)
end

---@param object weft.Object
---@param id string
function Draft:name(object, id)
  self.ids[object], self.objects[id] = id, object
end

---@param object weft.Object
---@return string
function Draft:id_of(object)
  return self.ids[object] or weft.uri(object)
end

---@param id any
---@return weft.Object
function Draft:object(id)
  local object, fragment = self.objects[id or false], tostring(id):match("#(.*)")
  for _, other in ipairs(fragment and self.others or {}) do
    local found = other:find(fragment)
    object = found and weft.uri(found) == id and found or object
  end
  if object and not weft.is_deleted(object) then
    return object
  end
  return refuse("%s no longer exists", fragment and id or "that object")
end

---An object that may be changed.
---@param id any
---@return weft.Object
function Draft:own(id)
  local object = self:object(id)
  return object:eResource() == self.model and object or refuse("that object belongs to another file")
end

---Deletes an object and its contents, unless another file needs them.
---@param object weft.Object
function Draft:delete(object)
  local need = self.neighbours:need_for(object)
  if need then
    refuse("%s", need)
  end
  weft.delete(object)
end

---The classes that a containment can hold objects of; without one, all that can have objects.
---@param feature weft.Feature?
---@return weft.List
function Draft:classes_for(feature)
  local wanted = feature and feature.type_name ~= "EObject" and feature.type or nil
  if wanted and wanted:eIsProxy() then
    return weft.list()
  end
  local all = self.packages:including(wanted and wanted.ePackage):asSet():collect("eClassifiers")
  return all
    :selectByKind("ecore.EClass")
    :select(function(class)
      local fits = not wanted or class == wanted or class.eAllSuperTypes:includes(wanted)
      return fits and not (class.abstract or class.interface or self.strays[class])
    end)
    :sortBy(function(class)
      return class.name or ""
    end)
end

---@param session explore.Session
---@return explore.Draft
return function(session)
  local count, model, found = 0, load(session)
  local self = setmetatable({ model = model, strays = found, ids = {}, objects = {}, refusals = {} }, Draft)
  self.packages, self.seed = packages_of(model, session), weft.digest(session.document.source or "")
  self.others = others_of(model, self.packages)
  self.neighbours = neighbours.of(session, model)
  for object in model:objects() do
    count, self.has_ids = count + 1, self.has_ids or weft.id(object) ~= nil
    self:name(object, tostring(count))
  end
  for number, edit in ipairs(session.document.edits) do
    self.is_at_newest = number == #session.document.edits
    local is_done, outcome = weft.catch(edits[edit.kind] or error, self, edit, number)
    self.result = is_done and outcome or nil
    self.refusals[number] = not is_done and outcome.message or nil
  end
  generics.erase(model)
  return self
end
