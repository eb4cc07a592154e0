-- The places of findings as SARIF locations. GitHub shows a result only at a whole region of a file in the repository.
local list = require("weft.lists")
local weft = require("weft.base")

---@class findings.Locations
---@field private root string
---@field private report findings.Report
---@field private uris table<string, string>
---@field private widths table<string, integer[]|false> of the lines of each file; false if it is not in the repository
---@field private last_resort? table|false
local Locations = {}
Locations.__index = Locations

local function repository_root()
  local start = weft.path.absolute(".")
  local folder, previous = start, nil
  while folder ~= previous do
    if weft.file_kind(weft.path.join(folder, ".git")) then
      return folder
    end
    folder, previous = weft.path.folder(folder), folder
  end
  return start
end

---@param report findings.Report
---@param root string? the repository's folder
---@return findings.Locations
function Locations.new(report, root)
  root = root and weft.path.absolute(root) or repository_root()
  return setmetatable({ root = root, report = report, uris = {}, widths = {} }, Locations)
end

---@private
function Locations:uri(file)
  self.uris[file] = self.uris[file]
    or weft.path.relative(weft.path.absolute(file), self.root):gsub("[^%w/._~$-]", function(byte)
      return ("%%%02X"):format(byte:byte())
    end)
  return self.uris[file]
end

local function widths_of(file)
  if weft.file_kind(file) ~= "file" then
    return false
  end
  local widths = {}
  for line in (weft.read_output(file) or ""):gsub("^\u{FEFF}", ""):gmatch("[^\n]*") do
    widths[#widths + 1] = (utf8.len(line) or #line) - (line:byte(-1) == 13 and 1 or 0)
  end
  return widths
end

---@private
---@return integer[]|false
function Locations:widths_in_repository(file)
  if file and self.widths[file] == nil then
    local is_read, widths = weft.try(widths_of, file)
    self.widths[file] = is_read and not self:uri(file):find("^%.%./") and widths
  end
  return self.widths[file] or false
end

---From the place to the end of its line. A place without a line is the start of its file.
---@private
function Locations:region(place)
  local line, column = math.max(place.line, 1), math.max(place.column, 1)
  local width = (self:widths_in_repository(place.file) or {})[line] or 0
  return { startLine = line, startColumn = column, endLine = line, endColumn = math.max(width + 1, column) }
end

---@param place {file: string?, line: integer, column: integer, element: weft.Object?}
---@return table?
function Locations:of(place)
  local found = {}
  if place.file then
    found.physicalLocation = { artifactLocation = { uri = self:uri(place.file) }, region = self:region(place) }
  end
  if place.element then
    local name, fragment = weft.describe(place.element), weft.fragment(place.element)
    found.logicalLocations = { { name = name, fullyQualifiedName = fragment } }
  end
  return next(found) and found or nil
end

---The start of a file in the repository that was checked.
---@private
function Locations:input()
  if self.last_resort == nil then
    local file = list():union(self.report.inputs or {}):union(self.report:findings():collect("file")):any(function(path)
      return self:widths_in_repository(path)
    end)
    self.last_resort = file and { file = file, line = 1, column = 1 } or false
  end
  return self.last_resort
end

---The finding's own place if that is in the repository. For a class from a jar, say, it is the rule that it breaks.
---@param finding weft.Object
---@return table? location
---@return boolean is_own
function Locations:primary(finding)
  if self:widths_in_repository(finding.file) then
    return self:of(finding), true
  end
  local related = finding.related and self:widths_in_repository(finding.related.file) and finding.related
  local place = related or self:input() or finding
  return self:of(place), place == finding
end

return Locations
