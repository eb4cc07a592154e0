-- Finding metamodels: those given, those that --map names, those in folders, and the built-in ones.
-- To read a model is to look for its metamodel, which is a model to read. So notations.lua lends this its reader.
local environment = require("weft.environment")
local files = require("weft.files")
local host = require("weft.host")
local list = require("weft.lists")
local path = require("weft.path")
local store = require("weft.store")

local metamodels = {}

local ECORE = "http://www.eclipse.org/emf/2002/Ecore"
local XML_TYPES = "http://www.eclipse.org/emf/2003/XMLType"
local EXTENSIONS = { ecore = true, emf = true }

local folders, maps, registered, built_in_models = list(), {}, {}, {}
local given_files, built_in_files = {}, nil

---@class weft.MetamodelReader
---@field load fun(file: string): weft.Model
---@field is_loading fun(file: string): boolean
---@field parse_xmi fun(name: string, text: string?): weft.Model leaves references to other files to `link`
---@field link fun(model: weft.Model)

local reader ---@type weft.MetamodelReader

---@param given weft.MetamodelReader
function metamodels.read_with(given)
  reader = given
end

---@param package weft.Object
function metamodels.is_built_in(package)
  local uri = package.nsURI or ""
  return uri == ECORE or uri == XML_TYPES or uri:find("^urn:weft:") ~= nil
end

---Makes a model's packages known, and those of the files that it refers to.
---@param model weft.Model
function metamodels.register(model)
  for _, needed in ipairs(list({ model }):union(list({ model }):closure("needs")):asSet()) do
    if needed == model or not registered[needed] then
      registered[needed] = true
      store.register(needed)
    end
  end
end

local function root_package(model)
  return model:roots():selectByKind("EPackage")[1]
end

---Loads and registers a metamodel file.
---@param file string
---@return weft.Object package
function metamodels.load(file)
  local model = reader.load(file)
  local package = root_package(model)
    or host.raise("file/wrong-kind", file, "this is not a metamodel: it holds no EPackage")
  metamodels.register(model)
  return package
end

---The file given with -m that has the name of one that is not there.
---@param location string
---@return string?
function metamodels.given_namesake(location)
  return list(given_files):any(function(file)
    return path.name(file) == path.name(location)
  end)
end

---Loads several, which may refer to each other in any order.
---@param all string[]
function metamodels.load_all(all)
  given_files = all
  for _, file in ipairs(all) do
    metamodels.load(file)
  end
end

---@param folder string where metamodels are looked for when needed
function metamodels.search(folder)
  if not folders:includes(folder) then
    folders:add(folder)
    files.grant(folder, "sources")
  end
end

---@param uri string one that ends in a slash stands for all under it
---@param file string
function metamodels.map(uri, file)
  maps[uri] = file
  files.grant(file, "read")
end

---The file that --map gives for a URI.
---@param uri string
---@return string?
function metamodels.mapped(uri)
  local file = maps[uri]
  for prefix, folder in pairs(file and {} or maps) do
    if prefix:sub(-1) == "/" and uri:sub(1, #prefix) == prefix then
      file = path.join(folder, uri:sub(#prefix + 1))
    end
  end
  return file
end

local function simplified(name)
  return (name:lower():gsub("[-_]", ""))
end

local function built_in_names()
  if not built_in_files then
    built_in_files = {}
    for _, file in ipairs(host.builtins()) do
      local name = file:sub(-6) == ".ecore" and file:match("([^/]+)%.ecore$")
      if name then
        built_in_files[simplified(name)] = file
      end
    end
  end
  return built_in_files
end

local function built_in(name)
  local own, inner = name:match("^urn:weft:([^:]+)(.*):1$")
  local file = built_in_names()[simplified(name == XML_TYPES and "xmltype" or own or name)]
  if file and not built_in_models[file] then
    built_in_models[file] = reader.parse_xmi(file, (environment.builtin(file)))
    local model = built_in_models[file]
    store.set_location(model, root_package(model).nsURI)
    store.register(model)
    reader.link(model)
    metamodels.register(model)
  end
  if inner and inner ~= "" then
    return store.package_with_uri(name)
  end
  return file and root_package(built_in_models[file])
end

local function known(name)
  return store.package_with_uri(name)
    or store.packages():reverse():any(function(package)
      return package.name == name and not metamodels.is_built_in(package)
    end)
end

local function could_declare(file, name)
  local text = files.peek(file) or ""
  local pattern = name:gsub("%p", "%%%0")
  if path.extension(file) == "emf" then
    return text:find('uri%s*=%s*"' .. pattern .. '"') or text:find("package%s+~?" .. pattern .. "%s*[;{]")
  end
  return text:find("nsURI%s*=%s*[\"']" .. pattern .. "[\"']")
    or text:find("ackages?%s[^>]-name%s*=%s*[\"']" .. pattern .. "[\"']")
end

local function files_in(folder)
  local listed, names = host.try(files.list_folder, folder)
  return list(listed and names or nil):collect(function(entry)
    return path.join(folder, entry)
  end)
end

local function among(candidates, name)
  for _, file in ipairs(candidates) do
    if EXTENSIONS[path.extension(file)] and not reader.is_loading(file) then
      local readable, declares = host.try(could_declare, file, name)
      if readable and declares and metamodels.load(file) and known(name) then
        return known(name)
      end
    end
  end
end

---@param name string a package's name or namespace URI
---@param near? string a file beside which to look too
---@return weft.Object? package
function metamodels.find(name, near)
  local package = known(name)
  if package then
    return package
  elseif metamodels.mapped(name) then
    package = metamodels.load(metamodels.mapped(name) --[[@as string]])
    return known(name) or package
  elseif name == "ecore" or name == "Ecore" then
    return store.package_with_uri(ECORE)
  elseif not name:find("^urn:weft:") and name ~= XML_TYPES then
    package = among(given_files, name)
    for _, folder in ipairs(folders:including(near and path.folder(near))) do
      package = package or among(files_in(folder), name)
    end
  end
  return package or built_in(name)
end

---Why `find` found nothing.
---@param name string
---@return string
function metamodels.complaint(name)
  local own, version = name:match("^urn:weft:([^:]+).*:(%d+)$")
  if own and built_in_names()[simplified(own)] and tonumber(version) > 1 then
    return ("this %s model is of format %s, which needs a later Weft than %s"):format(own, version, host.version)
  end
  local given = store.packages():reject(metamodels.is_built_in)
  local is_uri = name:find("[:/]") ~= nil
  local names = given:collect(function(package)
    return is_uri and package.nsURI or package.name
  end)
  local cause = ("no metamodel has the %s '%s'"):format(is_uri and "namespace" or "name", name)
  if #names == 0 then
    return cause .. "; give its file with -m"
  end
  local shown = #names > 6 and table.concat(names, "', '", 1, 6) .. "', '..." or names:join("', '")
  return ("%s; those given are '%s'. Give the right one with -m or --map"):format(cause, shown)
end

---As `find`, but a missing one is an error.
---@param name string
---@param near? string
---@return weft.Object package
function metamodels.get(name, near)
  return metamodels.find(name, near) or host.raise("metamodel/not-found", nil, "%s", metamodels.complaint(name))
end

return metamodels
