-- What is installed. An archive is listed like a folder, so a path may run through one: lib/app.jar/shop/Main.class.
local classes = require("weft.viewpoints.classes")
local elements = require("weft.viewpoints.elements")
local files = require("weft.viewpoints.files")
local weft = require("weft")
local zip = require("weft.zip")

local ARCHIVES = { jar = true, war = true, ear = true, zip = true }
local KINDS = { file = "File", folder = "Folder" }
local DEPTH_LIMIT = 4

---@class install.Item
---@field path string
---@field kind "File"|"Folder"|"Archive"
---@field archive? string the innermost around it; "" is the location itself

local function list_archive(items, bytes, path, shown, depth)
  if depth > DEPTH_LIMIT then
    weft.raise("limit/archive", shown, "archives nest past the limit of %d levels", DEPTH_LIMIT)
  end
  local archive, prefix, folders = zip.open(bytes, shown), path == "" and "" or path .. "/", {}
  for _, name in ipairs(archive:names()) do
    for after in name:gmatch("()/") do
      local folder = name:sub(1, after - 1)
      items[#items + 1] = not folders[folder] and { path = prefix .. folder, kind = "Folder", archive = path } or nil
      folders[folder] = true
    end
    if name:sub(-1) ~= "/" then
      local is_archive = ARCHIVES[weft.path.extension(name) or ""]
      items:add({ path = prefix .. name, kind = is_archive and "Archive" or "File", archive = path })
      if is_archive then
        list_archive(items, archive:read(name), prefix .. name, shown .. "!/" .. name, depth + 1)
      end
    end
  end
end

local listing = {}

---@param check conformance.Check
function listing.location(check)
  return files.resolve(check.root, check.settings.location or ".")
end

---@param check conformance.Check
---@return weft.List items
function listing.items(check)
  local location, items = listing.location(check), weft.list()
  if weft.file_kind(location) == "file" then
    list_archive(items, weft.read_bytes(location), "", location, 0)
  else
    files.walk(location, function(path, kind)
      if files.is_excluded(path, check.settings.exclude) then
        return false
      end
      local is_archive = kind == "file" and ARCHIVES[weft.path.extension(path) or ""]
      items:add({ path = path, kind = is_archive and "Archive" or KINDS[kind] })
      if is_archive then
        list_archive(items, weft.read_bytes(files.resolve(location, path)), path, files.resolve(location, path), 0)
      end
    end)
  end
  return items:reject(function(item)
    return item.archive and files.is_excluded(item.path, check.settings.exclude)
  end)
end

-- Outside archives, only a folder that holds components tells where the packages of a class begin.
local function class_root(folders, path)
  local deepest
  for _, folder in ipairs(folders) do
    local start = files.matched_start(elements.qualified_name(folder), path)
    if start and #start >= #(deepest or "") then
      deepest = start
    end
  end
  return deepest
end

---The installed classes, as units whose origin is their archive or folder.
---@param check conformance.Check
function listing.facts(check)
  local units, folders = {}, check.view:all("Folder"):select(function(folder)
    return #folder.components > 0
  end)
  for _, item in ipairs(check:once(listing.items)) do
    local is_class = item.path:find("%.class$") and not item.path:find("%-info%.class$")
    local origin = is_class and (item.archive or class_root(folders, item.path))
    if origin then
      local name, file = classes.name_of_path(item.path:sub(origin == "" and 1 or #origin + 2)), listing.location(check)
      units[#units + 1] = { name = name, origin = origin, path = item.path, file = files.resolve(file, origin) }
    end
  end
  return files.facts(units)
end

return listing
