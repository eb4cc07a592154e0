-- Models: a set of roots, and the packages in which their class names are looked up.
local class_names = require("weft.class_names")
local host = require("weft.host")
local list = require("weft.lists")
local store = require("weft.store")

---Something that a reader left out, and that may be a step or steer the flow.
---@class weft.Omission
---@field where weft.Position
---@field text string a short phrase, such as "the line 'x' is not understood"
---@field diagram? weft.Object the diagram that lacks it; nil if a whole diagram was left out

---@class weft.Model
---@field path? string its file
---@field name? string from --in or --out
---@field format? string the notation that it was read from
---@field needs weft.Model[] the models that its file refers to
---@field omissions? weft.Omission[] from the readers of diagrams
---@field handle integer
---@field packages weft.List
---@field classes table<string|weft.Object, weft.Object>
---@field [string] any what a reader has added
local Model = {}
Model.__index = Model

local models = {}

---@return weft.Model
local function wrap(handle, packages)
  local model = setmetatable({ handle = handle, packages = packages, classes = {}, needs = {} }, Model)
  store.models[handle] = model
  return model
end

---@param ... string|weft.Object packages
---@return weft.Model
function models.new(...)
  return wrap(store.new_model(), class_names.packages({ ... }))
end

local function check_colon(model, method)
  if getmetatable(model) ~= Model then
    host.raise("script/error", nil, "write model:%s(...), with a colon", method)
  end
end

---The EClass of that name in the model's packages; for one without, first in those of its roots.
---@param name string|weft.Object
---@return weft.Object
function Model:class(name)
  local class = self.classes[name]
  if not class then
    local scope = self.packages
    if #scope == 0 and type(name) == "string" then
      scope = self:roots():collect(store.class_of)
      scope = scope:asSet():collect("ePackage"):collect(class_names.outermost):asSet()
      scope = pcall(class_names.find, name, scope) and scope or list()
    end
    class = class_names.find(name, scope)
    self.classes[name] = class
  end
  return class
end

---@param class string|weft.Object
---@param features? table
---@param where? weft.Where
---@return weft.Object
function Model:create(class, features, where)
  return store.create(self, self.classes[class] or self:class(class), features, where)
end

---@param class string|weft.Object
---@return weft.List
function Model:all(class)
  check_colon(self, "all")
  return store.instances(self, self:class(class), false)
end

---@param class string|weft.Object
---@return weft.List
function Model:allOfType(class)
  check_colon(self, "allOfType")
  return store.instances(self, self:class(class), true)
end

---@param class string|weft.Object
---@return fun(): weft.Object
function Model:each(class)
  check_colon(self, "each")
  return store.each(self, self:class(class))
end

---@type fun(self: weft.Model): fun(): weft.Object, weft.Object
Model.objects = store.objects

---@type fun(self: weft.Model): weft.List
Model.roots = store.roots

---@type fun(self: weft.Model): weft.Object
Model.root = store.root

---@type fun(self: weft.Model, roots: weft.Object[])
Model.set_roots = store.set_roots

---@type fun(self: weft.Model, fragment: string): weft.Object?
Model.find = store.find

---@type fun(self: weft.Model): integer
Model.count = store.count

---@param value any
function models.is_model(value)
  return getmetatable(value) == Model
end

---Gives a model the file by which others refer to it.
---@param model weft.Model
---@param file string
function models.place(model, file)
  model.path = file
  store.set_location(model, store.location_of_path(file))
end

wrap(store.ecore(), list())

return models
