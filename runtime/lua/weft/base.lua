-- The `weft` table as the library's own modules use it: files, models, objects and diagnostics.
-- ../weft.lua adds to it the parts that are made of those modules.
local class_names = require("weft.class_names")
local environment = require("weft.environment")
local files = require("weft.files")
local host = require("weft.host")
local metamodels = require("weft.metamodels")
local models = require("weft.models")
local notations = require("weft.notations")
local outputs = require("weft.outputs")
local store = require("weft.store")

---@class weft
local weft = {
  version = host.version,
  params = {},
  inputs = {},
  output_path = false,
  list = require("weft.lists"),
  path = require("weft.path"),
  load = notations.load,
  source = notations.source,
  save = notations.save,
  serialize = notations.serialize,
  resolve = notations.resolve,
  model = models.new,
  is_model = models.is_model,
  metamodel = metamodels.get,
  find_metamodel = metamodels.find,
  register = metamodels.register,
  search_metamodels = metamodels.search,
  output = outputs.open,
  read_output = files.peek,
}

local function adopt(module, names)
  for name in names:gmatch("%S+") do
    weft[name] = module[name]
  end
end

adopt(host, "diagnostic diagnostic_line raise report fail warn log progress catch try caller suggest builtins")
adopt(files, "read_text read_bytes remove transaction file_kind real_path list_folder temporary_folder")
adopt(require("weft.system"), "spawn graphviz digest clock columns width casefold")
adopt(store, "is_object is_list is_deleted class_name describe position set_position id set_id fragment uri")
adopt(store, "class_of referrers copy delete literal set_literal packages")

---@param name string|weft.Object
---@param ... string|weft.Object packages
---@return weft.Object
function weft.class(name, ...)
  return class_names.find(name, { ... })
end

---@param class string|weft.Object
---@param uri string
---@return weft.Object
function weft.proxy(class, uri)
  return store.proxy(weft.class(class), uri)
end

local features_of = {}

---@param subject string|weft.Object a class, or an object of one
---@return weft.Feature[]|weft.List
function weft.features(subject)
  local class = weft.class(subject)
  class = store.class_name(class) == "EClass" and class or store.class_of(class)
  features_of[class] = features_of[class] or store.features(class)
  return features_of[class]:toArray()
end

---@param class string|weft.Object
---@param getters table<string, fun(object: weft.Object): any>
function weft.define(class, getters)
  for name, getter in pairs(getters) do
    store.define(weft.class(class), name, { getter })
  end
end

---@param class string|weft.Object
---@param operations table<string, fun(object: weft.Object, ...): any>
function weft.operations(class, operations)
  for name, operation in pairs(operations) do
    store.define(weft.class(class), name, operation)
  end
end

---The object itself, or its nearest container, of that class.
---@param object weft.Object?
---@param class string|weft.Object
---@return weft.Object?
function weft.enclosing(object, class)
  while object and not object:isKindOf(class) do
    object = object:eContainer()
  end
  return object
end

---Whether two paths lead to one file, through links or not.
---@param left string
---@param right string
---@return boolean
function weft.same_file(left, right)
  return files.real_path(left) == files.real_path(right)
end

---@param file? string
---@param text string
---@param options? {keep_unchanged: boolean?}
function weft.write(file, text, options)
  outputs.open(file, options):write(text):close()
end

---@param name string
---@return string?
function weft.builtin(name)
  return (environment.builtin(name))
end

---Runs a Lua file and returns its results. Modules beside it can be required.
---@param file string
---@return any ...
function weft.load_script(file, ...)
  local folder = weft.path.folder(file)
  if not weft.list(environment.folders):includes(folder) then
    table.insert(environment.folders, folder)
  end
  return environment.compile(files.read_text(file), "@" .. file)(...)
end

return weft
