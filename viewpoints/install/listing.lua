-- What is installed. An archive is listed like a folder, so a path may run through one: lib/app.jar/shop/Main.class.
local weft = require("weft")
local Code = require("transforms.conformance.code")
local patterns = require("transforms.conformance.patterns")
local tree = require("transforms.conformance.tree")
local views = require("transforms.conformance.views")
local zip = require("weft.zip")

local ARCHIVES = { jar = true, war = true, ear = true, zip = true }
local DEPTH_LIMIT = 4

---@class install.Item
---@field path string
---@field kind "File"|"Folder"|"Archive"
---@field archive? string the innermost around it; "" is the location itself

local function list_archive(items, bytes, path, shown, depth)
  if depth > DEPTH_LIMIT then
    weft.fail(shown, "archives nest past the limit of %d levels", DEPTH_LIMIT)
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

---@param check conform.Check
function listing.location(check)
  return tree.resolve(check.root, check.settings.location or ".")
end

---@param check conform.Check
---@return weft.List items
function listing.items(check)
  local location, items = listing.location(check), weft.list()
  if weft.file_kind(location) == "file" then
    list_archive(items, weft.read_bytes(location), "", location, 0)
  else
    tree.walk(location, function(path, kind)
      if tree.is_excluded(path, check.settings.exclude) then
        return false
      end
      local is_archive = kind == "file" and ARCHIVES[weft.path.extension(path) or ""]
      items:add({ path = path, kind = is_archive and "Archive" or kind == "file" and "File" or "Folder" })
      if is_archive then
        list_archive(items, weft.read_bytes(tree.resolve(location, path)), path, tree.resolve(location, path), 0)
      end
    end)
  end
  return items:reject(function(item)
    return item.archive and tree.is_excluded(item.path, check.settings.exclude)
  end)
end

-- Outside archives, only a folder that holds components tells where the packages of a class begin.
local function class_root(folders, path)
  local segments, deepest = patterns.path_segments(path), nil
  for _, folder in ipairs(folders) do
    local depth = patterns.depth(patterns.path(views.qualified_name(folder)), segments)
    deepest = depth and math.max(deepest or 0, depth) or deepest
  end
  return deepest and table.concat(segments, "/", 1, deepest)
end

---The installed classes, as units whose origin is their archive or folder.
---@param check conform.Check
function listing.facts(check)
  local units, folders = {}, check.view:all("Folder"):select(function(folder)
    return #folder.components > 0
  end)
  for _, item in ipairs(check:once(listing.items)) do
    local is_class = item.path:find("%.class$") and not item.path:find("%-info%.class$")
    local origin = is_class and (item.archive or class_root(folders, item.path))
    if origin then
      local name, file = Code.class_name(item.path:sub(origin == "" and 1 or #origin + 2)), listing.location(check)
      units[#units + 1] = { name = name, origin = origin, path = item.path, file = tree.resolve(file, origin) }
    end
  end
  return tree.facts(units)
end

return listing
