-- The folders in which a compiler looks for headers, and the order in which it does.
local system = require("transforms.conformance.sources.c.system")
local tables = require("weft.tables")
local weft = require("weft")

---@class conformance.CSearchPath
---@field folders string[] absolute, with a slash at the end: those of -iquote, -I, -isystem and -idirafter
---@field key string is the same for two that find the same
---@field defines table<string, table<string, true>> the values of each macro of -D
---@field is_whole? boolean it is all that the compiler was given
---@field is_used? boolean a file under the roots is compiled or included with it
---@field private files conformance.CFiles
---@field private embed string[]
---@field private first table<"angle"|"system"|"after", integer> where each part of `folders` starts
local SearchPath = {}
SearchPath.__index = SearchPath

local function with_slash(folder)
  return weft.path.join(folder, "")
end

---@param files conformance.CFiles
---@param flags table some of the lists of conformance.Flags, with absolute folders
---@param further string[] absolute folders, which follow those of its -I
---@return conformance.CSearchPath
function SearchPath.new(files, flags, further)
  -- A compiler ignores -I for a folder that is also given as the system's.
  local is_late = tables.set(flags.after or {}, tables.set(flags.system or {}))
  local function is_early(folder)
    return not is_late[folder]
  end
  local quote = weft.list(flags.quote or {}):select(is_early):asSet()
  local angle = weft.list(flags.angle or {}):union(further):select(is_early):asSet()
  local of_system = weft.list(flags.system or {}):asSet()
  local folders = quote:union(angle):union(of_system:union(flags.after or {}):asSet()):collect(with_slash)
  local first = { angle = #quote + 1, system = #quote + #angle + 1, after = #quote + #angle + #of_system + 1 }
  local embed = weft.list(flags.embed or {}):collect(with_slash)
  local key = table.concat({ first.angle, first.system, first.after, folders:join("\0"), "", embed:join("\0") }, "\0")
  local self = { files = files, folders = folders, first = first, embed = embed, key = key, defines = {} }
  return setmetatable(self, SearchPath)
end

---Whether a position is that of a folder of the system's, whose headers are not the project's business.
---@param position integer?
function SearchPath:is_system(position)
  return position ~= nil and position >= self.first.system
end

---Where an #include_next goes on from, in a file for which it is not known how it was found.
---@private
function SearchPath:position_of(file, header)
  for position, folder in ipairs(self.folders) do
    if self.files:at(folder .. header) == file then
      return position
    end
  end
  return 0
end

---@param include conformance.Include
---@param from conformance.CFile the file that holds it
---@param position? integer at which that was found
---@param look? fun(files: conformance.CFiles, path: string): conformance.CFile? if not for the exact path
---@return conformance.CFile?
---@return integer? position in `folders`, or 0 if it is beside the file
function SearchPath:find(include, from, position, look)
  local files, header = self.files, include.header --[[@as string]]
  look = look or files.at
  if header:sub(1, 1) == "/" then
    return look(files, header), 0
  end
  local start = include.is_quoted and 1 or self.first.angle
  if include.is_next then
    start = (position or self:position_of(from, header)) + 1
  elseif include.is_quoted and look(files, from.folder .. header) then
    return look(files, from.folder .. header), 0
  end
  for _, folder in ipairs(include.kind == "embed" and self.embed or {}) do
    if look(files, folder .. header) then
      return look(files, folder .. header), 0
    end
  end
  for index = start, #self.folders do
    local file = look(files, self.folders[index] .. header)
    if file then
      -- The system's own folders stand before those of -idirafter.
      return not (index >= self.first.after and system.has(include)) and file or nil, index
    end
  end
end

---As `find`, on a file system that ignores letter case. There, <string.h> would be String.h, which nobody means.
---@return conformance.CFile?
---@return integer? position
function SearchPath:find_in_any_case(include, from, position)
  if not system.has(include) then
    return self:find(include, from, position, self.files.in_any_case)
  end
end

return SearchPath
