-- What is installed. An archive is listed like a folder, so a path may run through one: lib/app.jar/shop/Main.class.
local bytecode = require("weft.bytecode")
local classes = require("weft.viewpoints.classes")
local elements = require("weft.viewpoints.elements")
local exclusions = require("weft.viewpoints.exclusions")
local files = require("weft.viewpoints.files")
local paths = require("weft.viewpoints.paths")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")
local zip = require("weft.zip")

local ARCHIVES = strings.set("jar war ear zip")
local KINDS = { file = "File", folder = "Folder" }
local DEPTH_LIMIT = 4

---@class install.Item
---@field path string
---@field real? string the same for all paths that lead to one file, through links
---@field kind "File"|"Folder"|"Archive"
---@field archive? string the innermost around it; "" is the location itself

local listing = {}

---@param check conformance.Check
function listing.location(check)
  return files.resolve(check.root, check.settings.location or ".")
end

local function archive_globs(check)
  return files.covering(check.view:all("Archive"):collect(elements.qualified_name))
end

-- The bytes of a file that is an archive by its extension, or that the view calls one and that is a zip file.
local function archive_bytes(check, path, read)
  if ARCHIVES[weft.path.extension(path) or ""] then
    return read()
  end
  local is_declared = weft.list(check:once(archive_globs)(path)):exists(function(glob)
    return files.matches(glob, path)
  end)
  local bytes = is_declared and read()
  return bytes and bytes:find("^PK\3\4") and bytes or nil
end

-- An archive is `{path, real, shown, depth}`, where `shown` names it in messages.
local function list_archive(check, items, bytes, outer)
  if outer.depth > DEPTH_LIMIT then
    weft.raise("limit/archive", outer.shown, "archives nest past the limit of %d levels", DEPTH_LIMIT)
  end
  local archive, prefix, folders = zip.open(bytes, outer.shown), outer.path == "" and "" or outer.path .. "/", {}
  for _, name in ipairs(archive:names()) do
    for after in name:gmatch("()/") do
      local folder = prefix .. name:sub(1, after - 1)
      if not (folders[folder] or exclusions.covers(check, folder)) then
        items:add({ path = folder, kind = "Folder", archive = outer.path })
      end
      folders[folder] = true
    end
    local path, real = prefix .. name, outer.real .. "/" .. name
    if name:sub(-1) ~= "/" and not exclusions.covers(check, path) then
      local inner = archive_bytes(check, path, function()
        return archive:read(name)
      end)
      items:add({ path = path, real = real, kind = inner and "Archive" or "File", archive = outer.path })
      if inner then
        local shown = outer.shown .. "!/" .. name
        list_archive(check, items, inner, { path = path, real = real, shown = shown, depth = outer.depth + 1 })
      end
    end
  end
end

-- Whether a link leads to a folder that has one of those on the way to it inside.
local function leads_back(location, path)
  local target = weft.real_path(files.resolve(location, path)):gsub("/?$", "/", 1)
  return strings.matches(path, "()[^/]+"):exists(function(start)
    return (weft.real_path(location .. "/" .. path:sub(1, start - 1)) .. "/"):sub(1, #target) == target
  end)
end

local function list_folder(check, items, location, start)
  exclusions.walk(check, location, function(path, kind)
    local file = files.resolve(location, path)
    local bytes = kind == "file" and archive_bytes(check, path, function()
      return weft.read_bytes(file)
    end)
    local real, _, is_link = weft.real_path(file), weft.file_kind(file)
    items:add({ path = path, real = real, kind = bytes and "Archive" or KINDS[kind] })
    if bytes then
      list_archive(check, items, bytes, { path = path, real = real, shown = file, depth = 0 })
    elseif is_link and kind == "folder" and not leads_back(location, path) then
      list_folder(check, items, location, path)
    end
  end, start)
end

---@param check conformance.Check
---@return weft.List items
function listing.items(check)
  local location, items = listing.location(check), weft.list()
  if not weft.file_kind(location) then
    local hint = paths.suggest(check.root, check.settings.location or ".")
    weft.raise("file/unreadable", check.settings, "there is no folder or archive %s%s", location, hint)
  elseif weft.file_kind(location) == "file" then
    list_archive(check, items, weft.read_bytes(location), { path = "", real = "", shown = location, depth = 0 })
  else
    list_folder(check, items, location)
  end
  return items
end

local function index_artifacts(check)
  local by_glob = check.view:all("Artifact"):groupBy(elements.qualified_name)
  return { by_glob = by_glob, covering = files.covering(tables.keys(by_glob)) }
end

---The artifacts that stand for the path, or for a folder or archive around it.
---@param check conformance.Check
---@param path string
---@return weft.List
function listing.around(check, path)
  local index = check:once(index_artifacts)
  return weft.list(index.covering(path)):collect(function(glob)
    return index.by_glob[glob]
  end)
end

---For each artifact, the items that it stands for.
---@param check conformance.Check
---@return table<weft.Object, weft.List>
function listing.instances(check)
  local found, globs = {}, {}
  for _, item in ipairs(check:once(listing.items)) do
    for _, artifact in ipairs(listing.around(check, item.path)) do
      globs[artifact] = globs[artifact] or elements.qualified_name(artifact)
      local is_of_kind = (item.kind == "Folder") == artifact:isKindOf("Install.Folder")
      if is_of_kind and files.matches(globs[artifact], item.path) then
        tables.append(found, artifact, item)
      end
    end
  end
  return found
end

-- A class file outside archives knows its name, wherever it lies.
local function declared_name(file)
  local is_read, opened = weft.catch(bytecode.open, { file }, { summarise = true })
  local entry = is_read and opened:entries()[1]
  return entry and entry.name or nil
end

-- Where the packages of a class outside archives begin: as its name tells, or else at a folder that holds components.
local function loose_class(check, path)
  local name = declared_name(files.resolve(listing.location(check), path))
  if name then
    local _, depth = name:gsub("%.", "")
    return name, ("/" .. path):match("^/?(.-)" .. ("/[^/]*"):rep(math.min(depth, 100) + 1) .. "$") or ""
  end
  local starts = listing.around(check, path):selectByKind("Install.Folder"):collect(function(folder)
    return #folder.components > 0 and files.matched_start(elements.qualified_name(folder), path) or nil
  end)
  local deepest = starts:sortBy(string.len):last()
  return deepest and classes.name_of_path(path:sub(#deepest + 2)), deepest
end

---The installed classes, as units whose origin is their archive or folder.
---@param check conformance.Check
function listing.facts(check)
  local units = weft.list()
  for _, item in ipairs(check:once(listing.items)) do
    local name, origin = nil, item.archive
    if item.kind == "File" and item.path:find("%.class$") and not item.path:find("%-info%.class$") then
      if origin then
        name = classes.name_of_path(item.path:sub(origin == "" and 1 or #origin + 2))
      else
        name, origin = loose_class(check, item.path)
      end
    end
    local file = name and files.resolve(listing.location(check), origin)
    units:add(name and { name = name, origin = origin, path = item.path, real = item.real, file = file })
  end
  return files.facts(units)
end

return listing
