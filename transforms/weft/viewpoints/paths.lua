-- Suggestions for a path in a view that leads nowhere.
local files = require("weft.viewpoints.files")
local weft = require("weft")

local paths = {}

---Suggests the path with its first missing name mended, or gives an empty string.
---@param root string
---@param path string relative to the root
---@return string
function paths.suggest(root, path)
  for start, name, rest in path:gmatch("()([^/]+)()") do
    local before = path:sub(1, start - 1)
    local folder = files.resolve(root, before == "" and "." or before)
    if not weft.file_kind(weft.path.join(folder, name)) then
      local hint = weft.suggest(name, weft.file_kind(folder) == "folder" and weft.list_folder(folder) or {})
      return (
        hint:gsub("'(.*)'", function(near)
          return "'" .. before .. near .. path:sub(rest) .. "'"
        end)
      )
    end
  end
  return ""
end

return paths
