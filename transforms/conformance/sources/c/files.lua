-- The files that an include can lead to: those under the roots, whatever their extension, and those outside that a
-- search path finds, such as generated headers.
local languages = require("transforms.conformance.sources.languages")
local scanner = require("transforms.conformance.sources.c.scanner")
local tables = require("weft.tables")
local weft = require("weft")

---@class conformance.CFile a file at one path. A link is another than its target, as it has other neighbours
---@field path string absolute
---@field folder string with a slash at its end
---@field unit? conformance.Unit what it is under the roots, or what it is a link to or a copy of
---@field is_product? boolean it lies in a build folder, and is no copy of a source as that is now
---@field originals? weft.List the units of which it may be a copy, if there are several
---@field scan? conformance.CScan
---@field problem? table why it cannot be read

---@class conformance.CFiles
---@field roots table<string, string> from each as it was given to its absolute path, with a slash at its end
---@field private units table<string, conformance.Unit> by absolute path
---@field private by_lower_path table<string, conformance.Unit>
---@field private by_name table<string, (conformance.Unit|conformance.Alias)[]> by the path's last part, in lower case
---@field private by_real table<string, conformance.Unit|false> false if several links lead to one file outside
---@field private in_build table<string, boolean> by folder, with a slash at its end
---@field private fittings table<string, table> by header
---@field private known table<string, conformance.CFile|false>
local Files = {}
Files.__index = Files

local function last_part(path)
  return path:match("^.*/(.*)") or path
end

local BUILD_MARKS = weft.list({ "CMakeCache.txt", "build.ninja", "config.status" })

---@private
---@param unit conformance.Unit
function Files:add(unit)
  local path, name = self:path_of(unit), last_part(unit.subpath)
  if self.units[path] then
    return
  end
  self.units[path], self.by_lower_path[path:lower()] = unit, unit
  tables.append(self.by_name, name:lower(), unit)
  local other = self.by_real[unit.real]
  if not other or other.is_linked then
    self.by_real[unit.real] = (other == nil or not unit.is_linked) and unit
  end
end

---@param index conformance.Index
---@return conformance.CFiles
function Files.new(index)
  local self = setmetatable({ roots = {}, units = {}, by_lower_path = {}, by_name = {}, by_real = {} }, Files)
  self.in_build, self.known, self.fittings = { ["/"] = false }, {}, {}
  for _, unit in ipairs(weft.list(index.units):union(index.others)) do
    if not self.roots[unit.origin] then
      self.roots[unit.origin] = weft.path.join(weft.path.absolute(unit.origin), "")
      self.in_build[self.roots[unit.origin]], self.in_build[self.roots[unit.origin] .. "build/"] = false, true
    end
    self:add(unit)
  end
  for _, alias in ipairs(index.aliases) do
    tables.append(self.by_name, self.roots[alias.origin] and last_part(alias.subpath):lower(), alias)
  end
  return self
end

---@param unit conformance.Unit|conformance.Alias
---@return string
function Files:path_of(unit)
  return self.roots[unit.origin] .. unit.subpath
end

---Whether a file or folder lies in a folder in which a build was set up.
---@private
---@param path string absolute
function Files:is_in_build(path)
  local folder = path:match("^(.*/).")
  if self.in_build[folder] == nil then
    self.in_build[folder] = self:is_in_build(folder)
      or BUILD_MARKS:exists(function(name)
        return weft.file_kind(folder .. name) ~= nil
      end)
  end
  return self.in_build[folder]
end

---The sources with the name and bytes of a file.
---@private
---@return weft.List
function Files:originals_of(path)
  local sources = weft.list(self:namesakes(path)):reject(function(unit)
    return unit.unit or self:is_in_build(self:path_of(unit))
  end)
  local bytes = sources[1] and languages.start_of(path) or ""
  return sources:select(function(unit)
    return bytes ~= "" and languages.start_of(unit.file, #bytes + 1) == bytes
  end)
end

---@private
---@return conformance.CFile
function Files:new_file(path)
  local own = self.units[path]
  local unit = (not own or own.is_linked) and self.by_real[weft.real_path(path)] or own
  local file = { path = path, folder = path:match("^.*/"), unit = unit }
  local is_in_build = self:is_in_build(unit and self:path_of(unit) or path)
  local originals = (is_in_build or not unit) and self:originals_of(path) or {}
  if #originals == 1 then
    file.unit = originals[1]
  else
    file.is_product, file.originals = is_in_build, originals[2] and originals
  end
  return file
end

---@param path string absolute
---@return conformance.CFile?
function Files:at(path)
  if self.known[path] == nil then
    local plain = path:find("/[./]") and weft.path.absolute(path) or path
    if plain ~= path then
      self.known[path] = self:at(plain) or false
    else
      self.known[path] = weft.file_kind(path) == "file" and self:new_file(path)
    end
  end
  return self.known[path] or nil
end

---@param unit conformance.Unit|conformance.Alias
---@return conformance.CFile
function Files:of(unit)
  return self:at(self:path_of(unit)) or weft.raise("file/unreadable", unit.file, "no such file")
end

---The files under the roots whose last part is that of the path, in any letter case.
---@return (conformance.Unit|conformance.Alias)[]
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
