-- Path arithmetic. Nothing here looks at the disk.
local files = require("weft.files")

local path = {}

---@type fun(path: string): string
path.absolute = files.absolute

---@type fun(path: string, folder?: string): string
path.relative = files.relative

---@param folder string
---@param name string an absolute one wins
---@param ... string
---@return string
function path.join(folder, name, ...)
  if not (name:sub(1, 1) == "/" or folder == "." or folder == "") then
    name = folder:sub(-1) == "/" and folder .. name or folder .. "/" .. name
  end
  return ... and path.join(name, ...) or name
end

---@param file string
---@return string
function path.folder(file)
  return file:match("^(.*[^/])/+[^/]+/*$") or (file:sub(1, 1) == "/" and "/" or ".")
end

---@param file string
---@return string
function path.name(file)
  local backwards = file:reverse():match("[^/]+")
  return backwards and backwards:reverse() or file
end

---@param file string
---@return string
function path.stem(file)
  return path.name(file):match("^(.+)%.[^.]*$") or path.name(file)
end

---In lower case and without the dot; empty if there is none.
---@param file string
---@return string
function path.extension(file)
  return (path.name(file):match(".%.([^.]*)$") or ""):lower()
end

return path
