-- XMI as a notation. The parsing is C; this finds the metamodels and the other files that a file names.
local files = require("weft.files")
local host = require("weft.host")
local list = require("weft.lists")
local metamodels = require("weft.metamodels")
local models = require("weft.models")
local path = require("weft.path")
local store = require("weft.store")

local xmi = {}

-- The copies of EMF's own metamodels that files name by their place in Eclipse.
local PLUGIN_FILES = {
  ["org.eclipse.emf.ecore/model/Ecore.ecore"] = "http://www.eclipse.org/emf/2002/Ecore",
  ["org.eclipse.emf.ecore/model/XMLType.ecore"] = "http://www.eclipse.org/emf/2003/XMLType",
}

local function existing(file)
  return file and files.file_kind(file) == "file" and file or nil
end

-- platform:/resource/PROJECT/PATH: in a project beside, or in one that holds, the file that names it.
local function in_workspace(location, from)
  local project, rest = location:match("^platform:/%a+/([^/]+)/(.+)$")
  local folder, found = path.absolute(from), nil
  rest = rest and store.path_of_location("/" .. rest):sub(2)
  while rest and not found and folder ~= "/" do
    folder = path.folder(folder)
    found = existing(path.join(folder, project, rest))
      or existing(path.join(folder, ".project")) and existing(path.join(folder, rest))
  end
  return found
end

-- A file is named as its referrer is: relative to the working folder, or absolute.
local function file_at(location, from)
  local file = existing(store.path_of_location(location)) or in_workspace(location, from)
  if file and from:sub(1, 1) ~= "/" then
    file = path.relative(file)
  end
  return metamodels.mapped(location) or file or metamodels.given_namesake(location)
end

---The model at a location, or nil and why not.
---@param location string
---@param from string the file that names it
---@param load fun(file: string): weft.Model
---@return weft.Model?, string?
function xmi.model_at(location, from, load)
  local uri = PLUGIN_FILES[location:match("org%.eclipse%.emf%.ecore/model/%a+%.ecore$")] or location
  local file = uri == location and not store.package_with_uri(uri) and file_at(location, from)
  if file then
    local loaded, result = host.catch(load, file)
    if loaded then
      return result
    end
    return nil, ("could not be read (%s)"):format(tostring(result):match("[^\n]*"))
  end
  local package = (not store.path_of_location(uri) or store.package_with_uri(uri)) and metamodels.find(uri, from)
  return package and package:eResource(), "was not found; --map URI=FILE says where it is"
end

local function package_finder(file)
  return function(uri, hint, name)
    local hinted = hint and file_at(store.resolve_location(store.location_of_path(file), hint:match("[^#]*")), file)
    if hinted and path.extension(hinted) ~= "xsd" and not metamodels.mapped(uri) then
      metamodels.load(hinted)
    end
    if uri ~= "" then
      return metamodels.find(uri, file), metamodels.complaint(uri)
    end
    local given = store.packages():reject(metamodels.is_built_in)
    return given:any(function(package)
      return package.eClassifiers:collect("name"):includes(name)
    end) or given[1],
      ("<%s> has no namespace; give its metamodel with -m"):format(name)
  end
end

---Parses a file, or `text` in its place, and leaves references to other files unresolved.
---@param file string
---@param text? string
---@param options? weft.LoadOptions
---@return weft.Model
function xmi.read_text(file, text, options)
  local model = models.new()
  models.place(model, file)
  model.to_validate = options and options.to_validate
  store.load_xmi(model, file, package_finder(file), text, model.to_validate)
  return model
end

---@param file string
---@param options? weft.LoadOptions
---@return weft.Model
function xmi.read(file, options)
  return xmi.read_text(file, nil, options)
end

---Loads the files that a model refers to, and those that they refer to, and resolves the references.
---@param first weft.Model
---@param parse fun(file: string): weft.Model, boolean reads any notation, and tells if the model has yet to be linked
function xmi.link(first, parse)
  local queue = list({ first })
  local function load(file)
    local model, is_unlinked = parse(file)
    queue:add(is_unlinked and model or nil)
    return model
  end
  for _, model in ipairs(queue) do
    for index, dependency in ipairs(store.dependencies(model)) do
      local target, problem = xmi.model_at(dependency.location, model.path, load)
      if target then
        store.link(model, index, target)
        table.insert(model.needs, target)
      elseif not model.to_validate then
        local file = store.path_of_location(dependency.location)
        local name = file and path.relative(file) or dependency.location
        host.report("model/unresolved-reference", dependency, "references stay unresolved: %s %s", name, problem)
      end
    end
  end
  for _, model in ipairs(queue) do
    store.erase_generics(model)
  end
end

---Reads a text in place of a file's, to look at. Other files' models are not changed.
---@param file string
---@param text string
---@param load fun(file: string): weft.Model
---@return weft.Model
function xmi.try_text(file, text, load)
  local model = xmi.read_text(file, text)
  for index, dependency in ipairs(store.dependencies(model)) do
    local is_own = dependency.location == store.location_of_path(file)
    local target = is_own and model or xmi.model_at(dependency.location, file, load)
    if target then
      store.link(model, index, target, not is_own)
    end
  end
  store.erase_generics(model)
  return model
end

---Whether the file's first element is of a metamodel that can be found.
---@param source weft.Source
function xmi.recognise(source)
  local head = (source.head .. "-->"):gsub("<!%-%-.-%-%->", "") -- the head may end inside a comment
  local prefix, name = head:match("<([%a_][%w_.-]*):?([%w_.-]*)")
  if name == "XMI" then
    prefix, name = head:match("<[%w_.-]+:XMI.-<([%a_][%w_.-]*):?([%w_.-]*)")
  end
  local declaration = name == "" and "xmlns" or prefix and "xmlns:" .. prefix:gsub("%p", "%%%0")
  local uri = declaration and head:match(declaration .. "%s*=%s*[\"']([^\"']*)")
  return uri and metamodels.find(uri, source.path) ~= nil
end

---@param model weft.Model
---@param stream weft.Stream
---@param options {path: string?, format: string}
function xmi.write(model, stream, options)
  store.save_xmi(model, stream, store.location_of_path(options.path or "-"), options.format == "xml")
end

return xmi
