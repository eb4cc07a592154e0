-- Which file a module's name stands for. Lua's package.path is set at run time, so it is worked out from the tree.
--
-- A *project* is a root, or a folder with a rockspec or a .luarc.json. It declares its places, and has the usual ones.
-- Only if no project around the requiring file has the module is a place *guessed*: a folder around that file, as for
-- a script that is run from there, or any folder called lua, as in Neovim. A guess is never a *package*, a folder that
-- some name leads through: beside `app.json`, a plain `json` is somebody else's. Nor is it a folder whose
-- files are often named after the modules that they set up, as those of Neovim are.
local json = require("weft.json")
local lexer = require("transforms.conformance.sources.lua.lexer")
local lpeg = require("lpeg")
local strings = require("weft.strings")
local weft = require("weft")

---@class conformance.LuaPlace where modules may be: a template of package.path, or a rockspec's list
---@field before? string the template up to its `?`
---@field after? string the template from there
---@field modules? table<string, string> the files, by the modules' names with slashes
---@field stem? string the place has only the modules under this name, which is no part of their paths
---@field origin? string the one root that it is in
---@field guess? string the folder that must be no package

---@class conformance.LuaSearchPath
---@field private index conformance.Index
---@field private scan fun(unit: conformance.Unit): conformance.LuaScan
---@field private units weft.List those in Lua
---@field private own_places table<conformance.Unit, weft.List> what a file puts at the start of package.path
---@field private projects table<string, conformance.LuaPlace[]> by folder. A folder ends in a slash, and a root is ""
---@field private anywhere conformance.LuaPlace[] the last places that any file tries
---@field private has_subfolders table<string, boolean> for each folder with source files in or under it
---@field private places_by_folder table<string, conformance.LuaPlace[]>
---@field private packages? table<string, boolean>
---@field private wrappers table<string, boolean> the folders in which a file requires its own name
local SearchPath = {}
SearchPath.__index = SearchPath

local USUAL_FOLDERS = { "", "lua/", "src/", "lib/" }

-- Neovim runs the files in these, and never looks for modules there.
local NEOVIM_FOLDERS = strings.set("after colors compiler ftdetect ftplugin indent lsp plugin syntax")

local function parent(path)
  return path:match("^(.*/)[^/]") or ""
end

---The folders around a path, from the nearest to the root.
local function folders_around(path)
  local folders = {}
  while path ~= "" do
    path = parent(path)
    folders[#folders + 1] = path
  end
  return folders
end

local function joined(folder, path)
  return weft.path.absolute("/" .. folder .. path):sub(2)
end

local function as_path(name)
  return (name:gsub("[./\\]+", "/"):gsub("^/", ""))
end

local function add_folder(places, folder, guess, stem, origin)
  table.insert(places, { before = folder, after = ".lua", guess = guess, stem = stem, origin = origin })
  table.insert(places, { before = folder, after = "/init.lua", guess = guess, stem = stem, origin = origin })
end

---Drops the comments and trailing commas that the language server allows in its JSON.
local PLAIN_JSON
do
  local P = lpeg.P
  local text = '"' * ("\\" * P(1) + (1 - P('"'))) ^ 0 * P('"') ^ -1
  local comment = "//" * (1 - P("\n")) ^ 0 + "/*" * (1 - P("*/")) ^ 0 * P("*/") ^ -1
  local trailing_comma = "," * #((lpeg.S(" \t\n") + comment) ^ 0 * lpeg.S("]}"))
  PLAIN_JSON = lpeg.Cs((text + (comment + trailing_comma) / function(dropped)
    return (dropped:gsub("[^\n]", " "))
  end + 1) ^ 0)
end

local function setting(settings, name)
  if type(settings) ~= "table" then
    return nil
  end
  local first, rest = name:match("^(.-)%.(.*)$")
  return settings[name] or first and setting(settings[first], rest)
end

local function configured_templates(file)
  local is_read, settings = weft.catch(function()
    return json.decode(PLAIN_JSON:match(weft.read_text(file)), file)
  end)
  if not is_read then
    weft.report("source/configuration", settings, "its runtime.path is not used: %s", settings.message)
    return {}
  end
  local templates = setting(settings, "runtime.path") or setting(settings, "Lua.runtime.path")
  return type(templates) == "table" and templates or {}
end

local function add_luarc(places, folder, file)
  for _, template in ipairs(configured_templates(file)) do
    local before, after = joined(folder, (tostring(template):gsub("^%${workspaceFolder}/", ""))):match("^(.-)%?(.*)$")
    places[#places + 1] = before and { before = before, after = after }
  end
end

local function rock_of(folder, rockspec)
  local modules = {}
  for _, entry in ipairs(lexer.rock_modules(lexer.text(weft.read_bytes(rockspec.file)))) do
    modules[as_path(entry[1])] = joined(folder, entry[2])
  end
  return { modules = modules, origin = rockspec.origin }
end

---@private
function SearchPath:find_projects()
  local rocks = {}
  self.projects[""] = {}
  for _, other in ipairs(self.index.others) do
    local folder = parent(other.name)
    if other.name:find("%.rockspec$") then
      -- The paths in a rockspec start from the project's folder, also when it is kept in rockspecs/.
      folder = ("/" .. folder):find("/rockspecs?/$") and parent(folder) or folder
      self.projects[folder] = self.projects[folder] or {}
      table.insert(rocks, { folder, rock_of(folder, other) })
    elseif other.name:find("^%.luarc%.jsonc?$", #folder + 1) then
      self.projects[folder] = self.projects[folder] or {}
      add_luarc(self.projects[folder], folder, other.file)
    end
  end
  for folder, places in pairs(self.projects) do
    for _, usual in ipairs(USUAL_FOLDERS) do
      add_folder(places, folder .. usual)
    end
  end
  -- These come last, as a project keeps the rockspecs of old releases, whose lists no longer hold.
  for _, found in ipairs(rocks) do
    local folder, rock = table.unpack(found)
    table.insert(self.projects[folder], rock)
    table.insert(self.anywhere, rock)
  end
end

---@private
function SearchPath:find_folders()
  local is_root = {}
  for _, unit in ipairs(self.index.units) do
    for distance, folder in ipairs(folders_around(unit.subpath)) do
      if self.has_subfolders[folder] == nil and ("/" .. folder):find("/lua/$") then
        add_folder(self.anywhere, folder, folder)
      end
      self.has_subfolders[folder] = self.has_subfolders[folder] or distance > 1
    end
    -- A root may be the folder of a package itself, as with --sources src/app.
    if not is_root[unit.origin] then
      is_root[unit.origin] = true
      add_folder(self.anywhere, "", nil, weft.path.name(weft.path.absolute(unit.origin)), unit.origin)
    end
  end
end

---The places of a template. Where it starts from is not known, so that is the nearest folder around the file from which
---it leads to sources, and the project's folder. A bare `?.lua` would lead to some from anywhere.
---@private
---@param template conformance.LuaTemplate
---@return conformance.LuaPlace[] places
---@return string project
function SearchPath:places_of(unit, template)
  local places, is_bare = {}, not template.before:find("[^./]") and not template.before:find("%.%.")
  for _, folder in ipairs(folders_around(unit.subpath)) do
    local before = weft.path.absolute("/root/" .. folder .. template.before .. "?"):match("^/root/(.*)%?$")
    local is_start = self.projects[folder] or not (places[1] or is_bare)
    if is_start and before and self.has_subfolders[parent(before .. "?")] ~= nil then
      table.insert(places, { before = before, after = template.after })
    end
    if self.projects[folder] then
      return places, folder
    end
  end
  return places, ""
end

---What a file adds to package.path holds for its whole project, as any file there may be loaded after it.
---@private
function SearchPath:find_templates()
  local seen = {}
  for _, unit in ipairs(self.units:reject("is_excluded")) do
    for _, template in ipairs(self.scan(unit).templates) do
      local places, project = self:places_of(unit, template)
      if template.is_first then
        self.own_places[unit] = (self.own_places[unit] or weft.list()):addAll(places)
      end
      for _, place in ipairs(places) do
        local key = table.concat({ project, place.before, place.after }, "?")
        if not seen[key] then
          seen[key] = true
          table.insert(self.projects[project], place)
        end
      end
    end
  end
end

---@param index conformance.Index
---@param scan fun(unit: conformance.Unit): conformance.LuaScan
---@return conformance.LuaSearchPath
function SearchPath.new(index, scan)
  local self = setmetatable({
    index = index,
    scan = scan,
    units = weft.list(index.units):select(function(unit)
      return unit.language == "lua"
    end),
    projects = {},
    anywhere = {},
    has_subfolders = {},
    own_places = {},
    places_by_folder = {},
    wrappers = {},
  }, SearchPath)
  self:find_projects()
  self:find_folders()
  self:find_templates()
  return self
end

---The places that a file tries, in order.
---@private
---@return conformance.LuaPlace[]
function SearchPath:places(unit)
  local own = parent(unit.subpath)
  if not self.places_by_folder[own] then
    local places, guesses = weft.list(), {}
    for _, folder in ipairs(folders_around(unit.subpath)) do
      places:addAll(self.projects[folder] or {})
      for _, usual in ipairs(self.projects[folder] and {} or USUAL_FOLDERS) do
        if self.has_subfolders[folder .. usual] ~= nil then
          add_folder(guesses, folder .. usual, folder .. usual)
        end
      end
    end
    self.places_by_folder[own] = places:addAll(guesses):addAll(self.anywhere)
  end
  local first = self.own_places[unit]
  return first and weft.list():addAll(first):addAll(self.places_by_folder[own]) or self.places_by_folder[own]
end

---Where a place would have the module or folder `path`, if it can have it.
---@param place conformance.LuaPlace
---@return string?
local function path_in(place, path, after)
  if place.modules then
    return place.modules[path]
  elseif not place.stem then
    return place.before .. path .. after
  elseif (path .. "/"):sub(1, #place.stem + 1) == place.stem .. "/" then
    return (path .. after):match("^/(.*)", #place.stem + 1)
  end
end

---@private
---@param is_wary? boolean passes over the guesses that are packages
---@return conformance.Unit?
---@return conformance.LuaPlace?
function SearchPath:search(unit, name, is_wary)
  local path = as_path(name)
  for _, place in ipairs(self:places(unit)) do
    local found = self.index:at(path_in(place, path, place.after) or "", place.origin or unit.origin)
    local is_there = found and found.origin == (place.origin or found.origin)
    if is_there and (not is_wary or self:is_plausible(unit, place)) then
      return found, place
    end
  end
end

---Every file has its say in this, so it is worked out only when a guess would find something.
---@private
function SearchPath:find_packages()
  local packages = {}
  local function add(name, file)
    local depth = select(2, (as_path(name) .. (file:match("/init%.lua$") or "")):gsub("/", ""))
    for _, folder in ipairs(table.move(folders_around(file), 1, depth, 1, {})) do
      packages[folder] = true
    end
  end
  for _, unit in ipairs(self.units) do
    for _, name in ipairs(weft.list(self.scan(unit).calls):reject("is_file"):collect("name")) do
      local found, place = self:search(unit, name)
      if found == unit and place and place.guess then
        self.wrappers[place.guess] = true
      elseif found then
        add(name, found.subpath)
      end
    end
  end
  for _, place in ipairs(self.anywhere) do
    for name, file in pairs(place.modules or {}) do
      if file:sub(-#name - 4) == name .. ".lua" then
        add(name, file)
      end
    end
  end
  return packages
end

---Whether a folder is inside a `lua` of its project, or is one of Neovim's.
---@private
function SearchPath:is_reserved(unit, guess)
  for _, folder in ipairs(folders_around(guess .. "*")) do
    local name, above = folder:match("([^/]*)/$"), parent(folder)
    if self.projects[folder] or name == "lua" then
      return false
    end
    local name_above = weft.path.name(weft.path.absolute(weft.path.join(unit.origin, above)))
    local is_in_neovim = name_above == "after" or self.has_subfolders[above .. "lua/"] ~= nil
    if name_above == "lua" or (NEOVIM_FOLDERS[name] and is_in_neovim) then
      return true
    end
  end
end

---@private
---@param unit conformance.Unit
---@param place conformance.LuaPlace
function SearchPath:is_plausible(unit, place)
  if not place.guess then
    return true
  elseif self:is_reserved(unit, place.guess) then
    return false
  end
  self.packages = self.packages or self:find_packages()
  local is_in_package = weft.list(folders_around(place.guess .. "*")):exists(function(folder)
    return self.packages[folder]
  end)
  return not is_in_package and not self.wrappers[place.guess]
end

---The file of a module, if it is among the sources.
---@param unit conformance.Unit the file that requires it
---@param name string
---@return conformance.Unit?
function SearchPath:find(unit, name)
  -- Luvit and Luau start such a name from the file.
  local beside = name:find("^%.%.?/")
    and (self.index:beside(unit, name .. ".lua") or self.index:beside(unit, name .. "/init.lua"))
  return beside or self:search(unit, name, true)
end

---The files that a name with this start may stand for, if they are all in one folder: `a/b/*`, or with subfolders
---`a/b/**`.
---@param unit conformance.Unit
---@param prefix string
---@return string?
function SearchPath:find_folder(unit, prefix)
  local path, found = as_path(prefix):match("^(.+)/"), nil
  for _, place in ipairs(path and self:places(unit) or {}) do
    local folder = not place.modules and path_in(place, path, "/") or ""
    if folder ~= "" and self.has_subfolders[folder] ~= nil and self:is_plausible(unit, place) then
      if found and found ~= folder then
        return nil
      end
      found = folder
    end
  end
  return found and found .. (self.has_subfolders[found] and "**" or "*")
end

return SearchPath
