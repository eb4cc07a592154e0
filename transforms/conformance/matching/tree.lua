-- The files under a folder.
local weft = require("weft")
local patterns = require("transforms.conformance.matching.patterns")

local tree = {}

---Visits files and folders in the order of their names, without .git and without following links to folders.
---@param root string
---@param visit fun(path: string, kind: "file"|"folder", is_link: boolean?): boolean? gets a path relative to `root`;
---false skips a folder
function tree.walk(root, visit)
  local function walk(folder, prefix)
    for _, name in ipairs(weft.list_folder(folder)) do
      local path = weft.path.join(folder, name)
      local kind, is_link = weft.file_kind(path)
      local is_wanted = kind and name ~= ".git" and visit(prefix .. name, kind, is_link) ~= false
      if is_wanted and kind == "folder" and not is_link then
        walk(path, prefix .. name .. "/")
      end
    end
  end
  if weft.file_kind(root) ~= "folder" then
    weft.raise("file/unreadable", root, "no such folder")
  end
  walk(root, "")
end

---@param globs string[]
function tree.is_excluded(path, globs)
  return weft.list(globs):exists(function(glob)
    return patterns.covers_path(glob, path)
  end)
end

---@param root string
---@param excluded? string[] globs
---@return string[] paths relative to `root`
function tree.files(root, excluded)
  local files, covering = {}, patterns.covering(excluded or {})
  tree.walk(root, function(path, kind)
    if excluded and covering(path)[1] then
      return false
    end
    files[#files + 1] = kind == "file" and path or nil
  end)
  return files
end

---`path` under `root`, spelt as the user would.
function tree.resolve(root, path)
  if root == "." then
    return path
  end
  return (path == "." or path == "") and root or weft.path.join(root, path)
end

---The length of the leading folders that two paths share.
function tree.shared_length(a, b)
  local length = 0
  for after in a:gmatch("/()") do
    length = a:sub(1, after - 1) == b:sub(1, after - 1) and after or length
  end
  return length
end

---Units as the facts that a view is compared with.
---@param units conformance.Unit[]
---@param are_files? boolean their names are paths rather than classes
---@return conformance.Facts
function tree.facts(units, are_files)
  local is_file = {}
  for _, unit in ipairs(are_files and units or {}) do
    is_file[unit.name] = true
  end
  return { units = units, by_name = {}, is_file = is_file, is_module = {} }
end

return tree
