-- Paths that a view or a file states.
local files = require("weft.viewpoints.files")
local fnmatch = require("transforms.conformance.matching.fnmatch")
local weft = require("weft")

local paths = { fnmatch = fnmatch.compile }

---Suggests the path with its first missing name mended, or gives an empty string.
---@param root string
---@param path string relative to the root
---@param taken? weft.List the other paths of the view, for which this one is no slip
---@return string
function paths.suggest(root, path, taken)
  for start, name, rest in path:gmatch("()([^/]+)()") do
    local before = path:sub(1, start - 1)
    local folder = files.resolve(root, before == "" and "." or before)
    if not weft.file_kind(weft.path.join(folder, name)) then
      local hint = weft.suggest(name, weft.file_kind(folder) == "folder" and weft.list_folder(folder) or {})
      local near = hint:match("'(.*)'")
      local mended = near and before .. near .. path:sub(rest)
      local is_slip = mended and not (taken and taken:includes(mended))
      return is_slip and ("; did you mean '%s'?"):format(mended) or ""
    end
  end
  return ""
end

return paths
