-- The facts about a body of code: its classes and source files, and what each refers to.
local weft = require("weft")
local Bundles = require("transforms.conformance.code.bundles")
local Jdk = require("transforms.conformance.code.jdk")
local Rules = require("transforms.conformance.matching.rules")
local annotations = require("transforms.conformance.code.annotations")
local bytecode = require("weft.bytecode")
local families = require("transforms.conformance.code.families")
local kotlin = require("transforms.conformance.code.kotlin")
local sources = require("transforms.conformance.sources")

---@class conformance.Unit a class or a file
---@field name string a binary name, or a path
---@field origin? string the folder or archive that holds it
---@field path? string within the origin
---@field index? integer in its class path
---@field file? string the source file, where that is what was read
---@field subpath? string of a source file, under its root. That is also its name, unless another file has it too
---@field source_file? string the name that the class file gives for it
---@field enclosing? string
---@field annotations? string[]
---@field input? integer the number of the path that led to it
---@field is_nested? boolean it came along in the application's archive, and no view has taken it for the application's
---@field is_descriptor? boolean package-info
---@field is_library? boolean
---@field is_excluded? boolean by some view
---@field language? string of a source file
---@field read_imports? fun(unit: conformance.Unit): conformance.Import[] of a source file
---@field imports? weft.List what that gave
---@field unfollowed? conformance.Unfollowed[] and what it could not give

---@class conformance.Code: conformance.Facts
---@field modules conformance.Unit[] the module-info classes
---@field options table
---@field unread conformance.Unread[] the source files that are no units
---@field private classes weft.ClassPath
---@field private service_lists weft.ClassEntry[]
---@field private libraries? { class_path: weft.ClassPath, units: conformance.Unit[], by_name: table }
---@field private declarations table<string, weft.ClassDeclarations|false>
---@field private headers table<string, weft.ClassHeader|false>
---@field private bundles conformance.Bundles
---@field private jdk conformance.Jdk
---@field private roots? weft.List
local Code = {}
Code.__index = Code

Code.OPTIONS = sources.OPTIONS:union({
  { name = "jdk", value = "DIR", help = "the JDK whose classes the code inherits from (default: JAVA_HOME, or PATH)" },
  {
    name = "release",
    value = "N",
    type = "integer",
    min = 0,
    help = "read multi-release jars as Java N would (default: every version)",
  },
  {
    name = "max-unpacked",
    value = "MIB",
    type = "integer",
    min = 0,
    default = 2048,
    help = "refuse an archive that unpacks to more (default: 2048)",
  },
})

---Splits `a:b` as Java does, where `lib/*` is the jars in lib.
---@param lists string[]?
---@return string[]
function Code.split_paths(lists)
  local paths = {}
  for _, list in ipairs(lists or {}) do
    for path in (weft.file_kind(list) and list or list:gsub(":", "\0")):gmatch("[^\0]+") do
      local folder = path:match("^(.*)/%*$")
      for _, name in ipairs(folder and weft.list_folder(folder) or {}) do
        paths[#paths + 1] = weft.path.extension(name) == "jar" and weft.path.join(folder, name) or nil
      end
      paths[#paths + 1] = not folder and path or nil
    end
  end
  return paths
end

---The binary name that an entry's path stands for.
---@param path string
function Code.class_name(path)
  local name = path:gsub("^%u+%-INF/classes/", ""):gsub("^META%-INF/versions/%d+/", ""):gsub("%.class$", "")
  return (name:gsub("/", "."))
end

local function release_of(entry)
  return tonumber(entry.path:match("^META%-INF/versions/(%d+)/")) or 0
end

local function of_release(entries, release)
  local newest = {}
  local function key(entry)
    return entry.origin .. "\0" .. (entry.name or entry.path)
  end
  for _, entry in ipairs(entries) do
    if release_of(entry) <= release then
      newest[key(entry)] = math.max(newest[key(entry)] or 0, release_of(entry))
    end
  end
  return weft.list(entries):select(function(entry)
    return newest[key(entry)] == release_of(entry)
  end)
end

local function check_each_has_classes(paths, entries)
  local holders = {}
  for _, entry in ipairs(entries) do
    holders[entry.input] = holders[entry.input] or entry.name ~= nil
  end
  for number, path in ipairs(paths) do
    if not holders[number] then
      local hint = weft.file_kind(path) == "folder" and "; has it been compiled?" or ""
      weft.raise("code/none", path, "it holds no classes%s", hint)
    end
  end
end

---@private
function Code:add(unit)
  self.units[#self.units + 1] = unit
  self.by_name[unit.name] = self.by_name[unit.name] or unit
end

---@private
---@param entries conformance.Unit[] what the class path lists
function Code:add_entries(entries)
  local ear_descriptors, copies = {}, {}
  for _, entry in ipairs(entries) do
    if entry.path == "META-INF/application.xml" then
      ear_descriptors[entry.origin] = self.classes:read(entry.index)
    elseif not entry.name then
      table.insert(self.service_lists, entry)
    elseif entry.name == "module-info" then
      table.insert(self.modules, entry)
    else
      entry.is_descriptor = entry.name:find("package-info", -12, true) and true or nil
      copies[#copies + 1] = entry.enclosing and entry.name:find("$inlined$", 1, true) and entry or nil
      self:add(entry)
    end
  end
  -- A class that Kotlin copied out of an inline function names that function's file, but has the caller's lines.
  for _, copy in ipairs(copies) do
    copy.source_file = (self.by_name[copy.name:match("^[^$]*")] or copy).source_file
  end
  self.bundles = Bundles.new(self.units, ear_descriptors)
end

---@private
function Code:open(paths, summarise)
  if self.options.max_unpacked and self.options.max_unpacked < 1 then
    weft.raise("option/value", nil, "--max-unpacked must be at least 1")
  end
  return bytecode.open(paths, { summarise = summarise, unpacked_mib = self.options.max_unpacked })
end

---@param paths string[] folders, archives and class files
---@param options table the command's, with those of Code.OPTIONS and perhaps `classpath`
---@return conformance.Code
function Code.read(paths, options)
  local self = setmetatable({ options = options, units = {}, by_name = {}, is_file = {}, is_module = {} }, Code)
  self.modules, self.service_lists, self.declarations, self.headers = {}, {}, {}, {}
  self.jdk = Jdk.new(options.jdk)
  -- Nearly all that is made from here on lives to the end, so frequent collections would find nothing.
  collectgarbage("incremental", 400)
  self.classes = self:open(paths, true)
  for _, warning in ipairs(self.classes:warnings()) do
    weft.report(warning.id, warning.file, "%s", warning.message)
  end
  local entries = self.classes:entries()
  check_each_has_classes(paths, entries)
  self:add_entries(options.release and of_release(entries, options.release) or entries)
  local files, unread = sources.read(options, #paths > 0)
  self.unread = unread
  for _, unit in ipairs(files) do
    self:add(unit)
    self.is_file[unit.name] = true
  end
  for _, path in ipairs(Code.split_paths(options.classpath)) do
    if not weft.file_kind(path) then
      weft.raise("file/unreadable", path, "no such file or folder")
    end
  end
  return self
end

---The classes of --classpath, which are listed when first needed and parsed one by one.
---@return conformance.Unit[]
function Code:library_units()
  if not self.libraries then
    local class_path = self:open(Code.split_paths(self.options.classpath), false)
    local units, by_name = {}, {}
    for _, entry in ipairs(class_path:entries()) do
      if entry.path:find("%.class$") and not entry.path:find("%-info%.class$") then
        local path = entry.origin:find("%.jmod$") and entry.path:gsub("^classes/", "") or entry.path
        local name = Code.class_name(path)
        local unit = { name = name, origin = entry.origin, path = entry.path, index = entry.index, is_library = true }
        unit.is_nested = entry.is_nested
        units[#units + 1], by_name[name] = unit, by_name[name] or unit
      end
    end
    self.libraries = { class_path = class_path, units = units, by_name = by_name }
  end
  return self.libraries.units
end

---@private
---@param unit conformance.Unit a source file
---@return weft.List
function Code:imports(unit)
  if not unit.imports then
    unit.imports = weft.list(unit:read_imports())
    for _, import in ipairs(unit.imports) do
      self.is_file[import.target] = true
      self.is_module[import.target] = self.is_module[import.target] or import.is_module
    end
  end
  return unit.imports
end

---Reads the source files among the units now, so that their warnings do not depend on what is asked of them.
---@param units conformance.Unit[]
---@param is_quiet? boolean the caller reports what was not followed or read
function Code:read_sources(units, is_quiet)
  for _, unit in ipairs(next(self.is_file) and units or {}) do
    if unit.language then
      self:imports(unit)
    end
  end
  if not is_quiet then
    sources.warn(units, self.unread)
  end
end

---The names that a unit refers to, each once. A library refers to nothing, as it is not judged.
---@param unit conformance.Unit
---@return string[]
function Code:targets(unit)
  if unit.language then
    return self:imports(unit):collect("target")
  end
  return unit.is_library and {} or self.classes:targets(unit.index)
end

---Every reference that a unit makes, or only those to the targets in a set.
---@param unit conformance.Unit
---@param targets? table<string, any>
---@return weft.ClassUse[]
function Code:uses(unit, targets)
  if unit.language then
    return self:imports(unit):select(function(use)
      return not targets or targets[use.target]
    end)
  end
  local uses = unit.is_library and {} or self.classes:uses(unit.index, targets)
  return kotlin.wrote(unit) and kotlin.with_inlined_calls(self, uses) or uses
end

---The uses that a unit makes of others, without repeats.
---@param unit conformance.Unit
---@return weft.ClassUse[]
function Code:dependencies(unit)
  local found, seen = {}, {}
  for _, use in ipairs(self:uses(unit)) do
    local key = ("%s %s %s %s %s"):format(use.target, use.kind, use.member, use.line, use.target_member)
    found[#found + 1] = use.target ~= unit.name and not seen[key] and use or nil
    seen[key] = true
  end
  return found
end

---@param unit conformance.Unit a class
---@return weft.ClassDeclarations
function Code:declarations_of(unit)
  return (unit.is_library and self.libraries.class_path or self.classes):declarations(unit.index)
end

---Reads a class of the code, or else of the libraries, or else of the JDK.
---@private
---@param part "declarations"|"header"
---@return any read false if there is no such class
function Code:look_up(name, part)
  local unit = self.by_name[name] or self:library_units() and self.libraries.by_name[name]
  if unit then
    local class_path = unit.is_library and self.libraries.class_path or self.classes
    return unit.index ~= nil and class_path[part](class_path, unit.index)
  end
  local class_path, index = self.jdk:find(name)
  if not class_path then
    return false
  end
  local class = class_path[part](class_path, index)
  class.is_platform = true
  return class
end

---@param name string
---@return weft.ClassDeclarations? declarations nil if the class was not given, and is not the JDK's
function Code:class(name)
  if self.declarations[name] == nil then
    self.declarations[name] = self:look_up(name, "declarations")
  end
  return self.declarations[name] or nil
end

---A class without its members, which is much cheaper to read.
---@param name string
---@return weft.ClassHeader?
function Code:header(name)
  if self.headers[name] == nil then
    self.headers[name] = self.declarations[name] or self:look_up(name, "header")
  end
  return self.headers[name] or nil
end

---The names of the JDK's classes; none without a JDK.
---@param start? string only those that start so
---@return string[]
function Code:platform_names(start)
  return weft.list(self.units):exists("index") and self.jdk:names(start) or {}
end

---The annotations of a class, with meta-annotations and inherited ones.
---@param name string
---@return conformance.Carried[]
function Code:annotations_of(name)
  local header = self:header(name)
  return header and annotations.of(self, header) or {}
end

---The class as its source names it: an anonymous or local class is the one around it.
---@param name string
function Code:source_name(name)
  if self.is_file[name] or not name:find("$", 1, true) then
    return name
  end
  for _ = 1, 256 do
    local enclosing = self.by_name[name] and self.by_name[name].enclosing
    if not enclosing then
      break
    end
    name = enclosing
  end
  return (name:gsub("([^.$])%$+%d.*", "%1"):gsub("([^.$])%$([^$])", "%1.%2"))
end

---The package of a class, the folder of a file, or the first name of a module from outside.
---@param name string
---@return string
function Code:package_of(name)
  if self.is_module[name] then
    return name:match("[^./]+") or name
  end
  return name:match(self.is_file[name] and "^(.*)/" or "^(.*)%.") or ""
end

---The classes inside the application's archives that a view with these patterns does not judge.
---@param rules conformance.Rules
---@return table<conformance.Unit, boolean>
function Code:libraries_for(rules)
  return self.bundles:libraries(function(name)
    return rules:match(name, self)
  end)
end

---The root packages of the application's own classes, sorted: `shop` for shop.web and shop.store.
---@return weft.List
function Code:application_packages()
  if not self.roots then
    local packages = {}
    for _, unit in ipairs(self.units) do
      packages[unit.index and not unit.is_nested and self:package_of(unit.name) or ""] = true
    end
    self.roots = families.roots(packages)
  end
  return self.roots
end

---The units that no pattern matches. The libraries inside an application's archive do not count.
---@param excluded string[]?
---@return weft.List
function Code:own_units(excluded)
  local exclusions, is_library = Rules.of(excluded), self:libraries_for(Rules.new())
  return weft.list(self.units):reject(function(unit)
    return is_library[unit] or #exclusions:match(unit.name, self) > 0
  end)
end

---What the units are called, for one and for many.
function Code:nouns()
  if self.is_file[self.units[1] and self.units[1].name] then
    return "file", "files"
  end
  return "class", next(self.is_file) and "classes and files" or "classes"
end

---What META-INF/services and module-info register.
---@return { service: string, provider: string }[]
function Code:provisions()
  local provisions = weft.list()
  for _, entry in ipairs(self.service_lists) do
    for provider in self.classes:read(entry.index):gsub("#[^\r\n]*", ""):gmatch("%S+") do
      provisions:add({ service = weft.path.name(entry.path), provider = provider })
    end
  end
  for _, module in ipairs(self.modules) do
    provisions:addAll(self.classes:declarations(module.index).provisions)
  end
  return provisions
end

return Code
