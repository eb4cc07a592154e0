-- The files that an include can lead to: those under the roots, whatever their extension, and those outside that a
-- search path finds, such as generated headers.
local real_path = require("weft.files").real_path
local scanner = require("transforms.conformance.sources.c.scanner")
local tables = require("weft.tables")
local weft = require("weft")

---@class conformance.CFile a file at one path. A link is another than its target, as it has other neighbours
---@field path string absolute
---@field folder string with a slash at its end
---@field unit? conformance.Unit what it is under the roots, or what it is a link to
---@field scan? conformance.CScan
---@field problem? table why it cannot be read

---@class conformance.CFiles
---@field roots table<string, string> from each as it was given to its absolute path, with a slash at its end
---@field private units table<string, conformance.Unit> by absolute path
---@field private by_lower_path table<string, conformance.Unit>
---@field private by_name table<string, conformance.Unit[]> by the last part of the path, in lower case
---@field private real_roots table<string, string> from the path of each root without links to that in `roots`
---@field private fittings table<string, table> by header
---@field private known table<string, conformance.CFile|false>
local Files = {}
Files.__index = Files

local function last_part(path)
  return path:match("^.*/(.*)") or path
end

---@param index conformance.Index
---@return conformance.CFiles
function Files.new(index)
  local self = setmetatable({ roots = {}, real_roots = {}, units = {}, by_lower_path = {}, by_name = {} }, Files)
  self.known, self.fittings = {}, {}
  for _, unit in ipairs(weft.list(index.units):union(index.others)) do
    if not self.roots[unit.origin] then
      self.roots[unit.origin] = weft.path.join(weft.path.absolute(unit.origin), "")
      self.real_roots[weft.path.join(real_path(unit.origin), "")] = self.roots[unit.origin]
    end
    local path = self:path_of(unit)
    if not self.units[path] then
      self.units[path], self.by_lower_path[path:lower()] = unit, unit
      tables.append(self.by_name, last_part(unit.subpath):lower(), unit)
    end
  end
  return self
end

---@param unit conformance.Unit
---@return string
function Files:path_of(unit)
  return self.roots[unit.origin] .. unit.subpath
end

---@private
---@return conformance.Unit?
function Files:unit_at(path, is_link)
  if self.units[path] and not is_link then
    return self.units[path]
  end
  local real = real_path(path)
  for real_root, root in pairs(self.real_roots) do
    local unit = real:sub(1, #real_root) == real_root and self.units[root .. real:sub(#real_root + 1)]
    if unit then
      return unit
    end
  end
  return self.units[path]
end

---@param path string absolute
---@return conformance.CFile?
function Files:at(path)
  if self.known[path] == nil then
    local plain = path:find("/[./]") and weft.path.absolute(path) or path
    if plain ~= path then
      self.known[path] = self:at(plain) or false
    else
      local kind, is_link = weft.file_kind(path)
      self.known[path] = kind == "file"
        and { path = path, folder = path:match("^.*/"), unit = self:unit_at(path, is_link) }
    end
  end
  return self.known[path] or nil
end

---@param unit conformance.Unit
---@return conformance.CFile
function Files:of(unit)
  return self:at(self:path_of(unit)) or weft.raise("file/unreadable", unit.file, "no such file")
end

---The files under the roots whose last part is that of the path, in any letter case.
---@return conformance.Unit[]
function Files:namesakes(path)
  return self.by_name[last_part(path):lower()] or {}
end

---The file under the roots that a path names where letter case does not matter.
---@param path string absolute
---@return conformance.CFile?
function Files:in_any_case(path)
  local unit = self:namesakes(path)[1] and self.by_lower_path[weft.path.absolute(path):lower()]
  return unit and self:of(unit)
end

---@private
function Files:find_fitting(header)
  local exact, others, ending = weft.list(), weft.list(), weft.path.absolute("/" .. header)
  for _, unit in ipairs(header:find("^/") and {} or self:namesakes(header)) do
    local own = self:path_of(unit):sub(-#ending)
    if own:lower() == ending:lower() then
      (own == ending and exact or others):add(self:of(unit))
    end
  end
  -- The walk of the roots does not enter a link to a folder, such as include/name for ../src.
  for _, root in pairs(#exact == 0 and self:namesakes(header)[1] and self.roots or {}) do
    local file = self:at(root .. ending:sub(2)) or self:at(root .. "include" .. ending)
    exact:add(file and file.unit and file)
  end
  local fitting = exact[1] and exact or others
  local first = fitting:indexBy("unit")
  local files = fitting:select(function(file)
    return first[file.unit] == file
  end)
  return { files = files, by_unit = first, is_exact = exact[1] ~= nil }
end

---The files under the roots that some search path would find for a header, or else would in another letter case.
---A file counts once, however many links lead to it.
---@param header string
---@return { files: weft.List, by_unit: table<conformance.Unit, conformance.CFile>, is_exact: boolean }
function Files:fitting(header)
  self.fittings[header] = self.fittings[header] or self:find_fitting(header)
  return self.fittings[header]
end

local function read(file)
  local path = file.unit and file.unit.file or file.path
  -- An include may name a pipe or a device, for which reading would wait.
  local is_regular = file.unit and file.unit.language or weft.read_output(path, 0)
  return is_regular and weft.read_bytes(path) or ""
end

---A file that cannot be read is an error only once it is judged.
---@param file conformance.CFile
---@return conformance.CScan
function Files.scan(file)
  if not file.scan then
    local is_read, result = weft.catch(read, file)
    file.scan = scanner.scan(is_read and result or "")
    file.problem = not is_read and result or nil
  end
  return file.scan
end

return Files
