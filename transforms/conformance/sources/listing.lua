-- The files under the roots, with those that links to folders bring in from elsewhere.
--
-- A link to something under a root is only a further path to that. Any other link in a root is entered, as if it were
-- a copy. The links that this leads to are entered only if their folders are new, so there are no loops.
local tables = require("weft.tables")
local tree = require("transforms.conformance.matching.tree")
local weft = require("weft")

local listing = {}

---@class conformance.Listed a path under a root
---@field origin string the root
---@field subpath string
---@field file string spelt as the user would
---@field real string the absolute path without links
---@field is_linked? boolean it is a link, or lies behind one

local function listed(origin, subpath, real, is_linked)
  return { origin = origin, subpath = subpath, file = tree.resolve(origin, subpath), real = real, is_linked = is_linked }
end

local function folders_around(path)
  local folders = { "/" }
  for stop in path:gmatch(".()/") do
    folders[#folders + 1] = path:sub(1, stop - 1)
  end
  return folders
end

---@param start conformance.Listed a root, or a link to a folder
---@param is_seen table<string, true> gets the real paths of the folders
local function walk(start, files, links, is_seen)
  is_seen[start.real] = true
  tree.walk(start.file, function(path, kind, is_link)
    local real, subpath = weft.path.join(start.real, path), weft.path.join(start.subpath, path)
    local each = listed(start.origin, subpath, is_link and weft.real_path(real) or real, is_link or start.is_linked)
    if kind == "file" then
      files:add(each)
    elseif is_link then
      links:add(each)
    else
      is_seen[real] = true
    end
  end)
end

---@param roots string[]
---@return conformance.Listed[] files
---@return conformance.Listed[] links to folders, which were not entered
function listing.files(roots)
  local files, links, passed, is_own = weft.list(), weft.list(), weft.list(), {}
  for _, root in ipairs(roots) do
    walk(listed(root, ".", weft.real_path(root)), files, links, is_own)
    tables.set(folders_around(weft.real_path(root)), is_own)
  end
  local in_roots, is_seen = #links, tables.merge(is_own)
  for number, link in ipairs(links) do
    if (number <= in_roots and is_own or is_seen)[link.real] then
      passed:add(link)
    else
      walk(link, files, links, is_seen)
    end
  end
  return files, passed
end

---@class conformance.Alias a further path to a file
---@field origin string
---@field subpath string
---@field unit conformance.Unit

---@param files conformance.Unit[]
---@param links conformance.Listed[] to folders
---@return conformance.Alias[] aliases the paths through those links, and the links to files
function listing.aliases(files, links)
  local aliases, to_folder = weft.list(), weft.list(links):groupBy("real")
  local to_file = weft.list(files):select("is_linked"):groupBy("real")
  for _, unit in ipairs(files) do
    for _, link in ipairs(not unit.is_linked and to_file[unit.real] or {}) do
      aliases:add({ origin = link.origin, subpath = link.subpath, unit = unit })
    end
    for _, folder in ipairs(links[1] and folders_around(unit.real) or {}) do
      for _, link in ipairs(to_folder[folder] or {}) do
        local subpath = weft.path.join(link.subpath, weft.path.relative(unit.real, folder))
        aliases:add({ origin = link.origin, subpath = subpath, unit = unit })
      end
    end
  end
  return aliases
end

return listing
