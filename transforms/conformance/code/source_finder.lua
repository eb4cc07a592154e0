-- Finds the source file of a class, which the class file names without its folder.
local weft = require("weft")
local declaration_lines = require("transforms.conformance.code.declaration_lines")
local tables = require("weft.tables")
local tree = require("transforms.conformance.matching.tree")

---@class conformance.SourceFinder
---@field private root string
---@field private given string[]
---@field private located table<conformance.Unit, string>
---@field private folders table<string, string[]> the usual source folders that exist near each origin
---@field private tokens table<string, conformance.Token[]> by file
---@field private by_name? table<string, string[]>
local SourceFinder = {}
SourceFinder.__index = SourceFinder

local EXTENSIONS = { java = true, kt = true, scala = true, groovy = true, aj = true, clj = true }
local USUAL_FOLDERS = { "src/main/java", "src/main/kotlin", "src/main/scala", "src/test/java", "src" }

-- Gradle's classes lie deepest, in build/classes/java/main.
local LEVELS_UP = 4

-- A report must not wait for a search of the whole disk because it was asked for in the wrong folder.
local SEARCH_LIMIT = 100000

---@param root string the project's folder
---@param given string[] folders that are known to hold sources
---@return conformance.SourceFinder
function SourceFinder.new(root, given)
  return setmetatable({ root = root, given = given, located = {}, folders = {}, tokens = {} }, SourceFinder)
end

local function is_under(path, folder)
  return not (weft.path.relative(weft.path.absolute(path), weft.path.absolute(folder)) .. "/"):find("^%.%./")
end

---@private
function SourceFinder:usual_folders(origin)
  if not self.folders[origin] then
    local found, folder = weft.list(self.given):toArray(), weft.path.absolute((origin:gsub("!/.*", "")))
    for _ = 1, LEVELS_UP do
      folder = weft.path.folder(folder)
      for _, name in ipairs(USUAL_FOLDERS) do
        local path = weft.path.join(folder, name)
        local shown = is_under(path, ".") and weft.path.relative(path, weft.path.absolute(".")) or path
        found[#found + 1] = weft.file_kind(path) == "folder" and shown or nil
      end
    end
    self.folders[origin] = found
  end
  return self.folders[origin]
end

---@private
function SourceFinder:namesakes(name)
  if not self.by_name then
    local by_name, visited = {}, 0
    for _, root in ipairs(weft.list(self.given):including(self.root)) do
      weft.try(tree.walk, root, function(path, kind)
        local last = path:match("[^/]*$")
        if kind == "file" and EXTENSIONS[last:match("%.(%w+)$")] then
          tables.append(by_name, last, tree.resolve(root, path))
        end
        visited = visited + 1
        return visited < SEARCH_LIMIT and last:sub(1, 1) ~= "." and last ~= "node_modules"
      end)
    end
    self.by_name = by_name
  end
  return self.by_name[name] or {}
end

---@private
function SourceFinder:search(unit, expected)
  local name, origin, nearest, best = weft.path.name(expected), weft.path.absolute(unit.origin), nil, -1
  local is_foreign_archive = weft.file_kind(unit.origin) ~= "folder" and not is_under(unit.origin, self.root)
  local candidates = (#self.given > 0 or not is_foreign_archive) and self:namesakes(name) or {}
  for _, path in ipairs(candidates) do
    local absolute = weft.path.absolute(path)
    -- Of two that are as near, a test's source is the less likely.
    local nearness = 2 * tree.shared_length(absolute, origin) + (absolute:find("/src/test/", 1, true) and 0 or 1)
    if absolute:sub(-#expected - 1) == "/" .. expected and nearness > best then
      nearest, best = path, nearness
    end
  end
  -- A file need not lie in its package's folder.
  return nearest or #candidates == 1 and not name:find("%.java$") and candidates[1]
end

---The file in the class's package folder that is nearest to its origin. If there is none, its path in that form.
---@param unit conformance.Unit
---@return string
function SourceFinder:locate(unit)
  if not (unit.file or self.located[unit]) then
    local package, class = unit.name:match("^(.*%.)(.*)$")
    local name = weft.path.name(unit.source_file or (class or unit.name):gsub("(.)%$.*", "%1") .. ".java")
    local expected = (package or ""):gsub("%.", "/") .. name
    local usual = weft.list(self:usual_folders(unit.origin)):collect(function(folder)
      return tree.resolve(folder, expected)
    end)
    self.located[unit] = usual:any(weft.file_kind) or self:search(unit, expected) or expected
  end
  return unit.file or self.located[unit]
end

---@private
---@return conformance.Token[]
function SourceFinder:tokens_of(file)
  if not self.tokens[file] then
    local source = weft.file_kind(file) == "file" and weft.read_output(file)
    self.tokens[file] = source and declaration_lines.tokens(source) or {}
  end
  return self.tokens[file]
end

---Where a finding about a unit lies. If the class file has no line for it, that is looked for in the source.
---@param finding conformance.Finding
---@return weft.Position
function SourceFinder:position(finding)
  local unit = finding.unit --[[@as conformance.Unit]]
  local file, line, properties = self:locate(unit), finding.line, finding.properties or {}
  if unit.index and (line or 0) == 0 then
    local class, target = unit.name:match("[^.]*$"):gsub("%$", "."), (properties.target or ""):match("[^.]+$")
    line = declaration_lines.find(self:tokens_of(file), class, properties.member, target)
  end
  return { file = file, line = line }
end

return SourceFinder
