-- Source files as units of code, whose uses are what they import. A further language is a module and a row below.
--
-- The folders are walked once, into one index of the files of all languages. What cannot be followed in a file is
-- told only when its uses are asked for, so one that is excluded gives no warning.
local languages = require("transforms.conformance.sources.languages")
local listing = require("transforms.conformance.sources.listing")
local tables = require("weft.tables")
local weft = require("weft")
local words = require("weft.words")

local sources = {}

---@class conformance.Import one statement that names another file
---@field target string the name of a unit, or the name that the statement gives to something outside
---@field kind string
---@field line? integer none for what no statement says, such as a compiler's -include
---@field repeats? conformance.Import[] the later ones with this target
---@field is_module? boolean the target is outside, and its name has dots where a path has slashes

---@class conformance.Unfollowed a statement that names another file, but not which
---@field line? integer none if it is the whole file that cannot be read
---@field column? integer
---@field message string
---@field about string tells it from others in the file, and holds no line number
---@field candidates? string[] the names of the files that it may mean, if they are known
---@field remedy? string what it shares with those that are told of with it, if not its message
---@field within? string the files, as `a/b/*`, that it must be among. That is also the target of an import

---@class conformance.Unread a file in a programming language, whose imports are not known
---@field name string its path under its root
---@field file string
---@field language string
---@field is_jvm? boolean its classes can be read in its place
---@field is_left_out? boolean --language does not name it, or it is a build tool's own
---@field is_read_otherwise? boolean it may be, as classes are given or as it is a link
---@field target? string the unit to which it is a further path

---@class conformance.Unit
---@field unread? conformance.Unread
---@field real? string of a source file, its absolute path without links
---@field is_linked? boolean it is a link, or lies behind one

---@alias conformance.Reader fun(unit: conformance.Unit): conformance.Import[], conformance.Unfollowed[]

---@class conformance.Language what the module of a language returns
---@field open fun(index: conformance.Index, options: table, adopt: function): conformance.Reader is called once a run
---@field accepts? fun(file: string): any whether a file with one of its extensions is in the language

-- A language that `adopts` makes units of the other files that its own lead to, so it is opened before the units are
-- handed out. Its `label` is what languages.of gives for its files.
local LANGUAGES = weft.list({
  { name = "c", label = "C", title = "C, C++", module = "transforms.conformance.sources.c", adopts = true },
  { name = "lua", label = "Lua", title = "Lua", module = "transforms.conformance.sources.lua" },
})
local BY_LABEL = LANGUAGES:indexBy("label")

sources.OPTIONS = weft.list({
  { name = "sources", value = "DIR", many = true, help = "take the C, C++ and Lua files in DIR as code" },
  {
    name = "language",
    value = "NAME",
    many = true,
    choices = LANGUAGES:collect("name"),
    help = "of --sources, read only this language",
  },
  { name = "include-dir", short = "I", value = "DIR", many = true, help = "look for C and C++ headers in DIR" },
  {
    name = "compile-commands",
    value = "FILE",
    many = true,
    help = "take the include paths from this compile_commands.json (default: one in --sources or its build)",
  },
})

---@class conformance.Index
---@field units conformance.Unit[]
---@field by_name table<string, conformance.Unit>
---@field others conformance.Unit[] the files in no language, among which are those that configure one
---@field aliases conformance.Alias[]
---@field private by_subpath table<string, weft.List> of units
---@field private by_file table<string, conformance.Unit> by absolute path
local Index = {}
Index.__index = Index

---The unit at a path that starts from the folder of another.
---@param unit conformance.Unit
---@param path string
---@return conformance.Unit?
function Index:beside(unit, path)
  return self.by_file[weft.path.absolute(weft.path.join(weft.path.folder(unit.file), path))]
end

---The unit at a path under one root, or else under the first root that has one.
---@param subpath string
---@param root string
---@return conformance.Unit?
function Index:at(subpath, root)
  local units = self.by_subpath[subpath]
  return units and (units:any(function(unit)
    return unit.origin == root
  end) or units[1])
end

---Gives a unit a name that no other file has: files that would share one go by their paths from the working folder.
---@private
---@param unit conformance.Unit
---@param name string
function Index:name(unit, name)
  local holder = self.by_name[name]
  unit.name, self.by_name[name] = name, holder or unit
  if holder and weft.path.absolute(holder.file) ~= weft.path.absolute(unit.file) then
    for _, each in ipairs({ holder, unit }) do
      local longer = weft.path.relative(weft.path.absolute(each.file), weft.path.absolute("."))
      if longer == name then
        self.by_name[name] = each
      elseif each.name == name then
        self:name(each, longer)
      end
    end
  end
end

---@package
function Index:add(unit)
  table.insert(self.units, unit)
  tables.append(self.by_subpath, unit.subpath, unit)
  self.by_file[weft.path.absolute(unit.file)] = unit
  self:name(unit, unit.subpath)
end

local function report_renamed(units)
  local renamed = weft.list(units):select(function(unit)
    return unit.name ~= unit.subpath
  end)
  if renamed[1] then
    local message =
      "'%s' names several files under --sources, so such files go by their paths from the working folder: %s"
    local names = words.some(renamed:collect("name"), ", ", nil, 4)
    weft.report("source/ambiguous", renamed[1].file, message, renamed[1].subpath, names)
  end
end

---The first import of each target, other than the file itself. It keeps those that follow it on other lines.
local function distinct(unit, imports)
  local firsts, by_target, last_lines = weft.list(), {}, {}
  for _, import in ipairs(imports) do
    local target = import.target
    if not by_target[target] then
      by_target[target] = import
      firsts[#firsts + 1] = target ~= unit.name and import or nil
    elseif import.line ~= last_lines[target] then
      tables.append(by_target[target], "repeats", import)
    end
    last_lines[target] = import.line
  end
  return firsts
end

---@return fun(unit: conformance.Unit): conformance.Import[] read_imports
---@return fun(): conformance.Reader open
local function reader_for(row, index, options)
  local reader, read_imports
  local function adopt(unit, is_read)
    unit.unread = not is_read and unit.unread or nil
    if not unit.language then
      unit.language, unit.read_imports = row.name, read_imports
      index:add(unit)
    end
  end
  local function open()
    reader = reader or require(row.module).open(index, options, adopt)
    return reader
  end
  function read_imports(unit)
    local imports, unfollowed = open()(unit)
    unit.unfollowed = unfollowed
    return distinct(unit, imports)
  end
  return read_imports, open
end

local function fail_empty(root, rows)
  local titles = rows:collect("title"):join(", "):gsub(", ([^,]*)$", " or %1")
  weft.raise("code/none", root, "it holds no %s files; for Java, give the compiled classes", titles)
end

---@param file conformance.Listed
---@param readers table<table, function> for the rows of the languages that are to be read
local function add_file(index, file, readers)
  local unit = tables.merge(file, { name = file.subpath })
  local language = languages.of(unit.file)
  local row = BY_LABEL[language]
  local accepts = row and require(row.module).accepts
  if language and (not accepts or accepts(unit.file)) then
    if readers[row] then
      unit.language, unit.read_imports = row.name, readers[row]
      return index:add(unit)
    end
    unit.unread = { name = unit.name, file = unit.file, language = language, is_left_out = row ~= nil }
    unit.unread.is_jvm = languages.ON_JVM[language]
  end
  table.insert(index.others, unit)
end

---@param readers table<table, function>
---@return weft.List unread the files that are left out of the index
local function fill(index, roots, readers)
  local files, links = listing.files(roots)
  local unread = weft.list()
  for _, file in ipairs(files) do
    -- CMake tries out compilers there, and writes what stands for its flags.
    if ("/" .. file.subpath):find("/CMakeFiles/", 1, true) then
      unread:add({ name = file.subpath, file = file.file, language = "CMake", is_left_out = true })
    else
      add_file(index, file, readers)
    end
  end
  index.aliases = listing.aliases(weft.list(index.units):union(index.others), links)
  for _, alias in ipairs(index.aliases) do
    tables.append(index.by_subpath, alias.unit.language and alias.subpath, alias.unit)
  end
  return unread
end

---@param options table the command's, with those of sources.OPTIONS
---@param has_classes boolean classes are judged too, and the folders may be meant for their sources
---@return conformance.Unit[] units
---@return conformance.Unread[] unread
function sources.read(options, has_classes)
  local index = setmetatable({ units = {}, by_name = {}, by_subpath = {}, by_file = {}, others = {} }, Index)
  local rows = LANGUAGES:select(function(row)
    return #(options.language or {}) == 0 or weft.list(options.language):includes(row.name)
  end)
  local readers, openers = {}, {}
  for _, row in ipairs(rows) do
    readers[row], openers[row] = reader_for(row, index, options)
  end
  local unread = fill(index, options.sources or {}, readers)
  local by_root = weft.list(index.units):indexBy("origin")
  for _, root in ipairs(has_classes and {} or options.sources or {}) do
    if not by_root[root] then
      fail_empty(root, rows)
    end
  end
  local present = weft.list(index.units):indexBy("language")
  for _, row in ipairs(rows) do
    if row.adopts and present[row.name] then
      openers[row]()
    end
  end
  report_renamed(index.units)
  for _, file in ipairs(weft.list(index.others):collect("unread")) do
    file.is_read_otherwise = has_classes and file.is_jvm
    unread:add(file)
  end
  for _, alias in ipairs(index.aliases) do
    local unit = alias.unit
    local file = unit.language and { language = unit.language } or unit.unread
    local path = { name = alias.subpath, file = weft.path.join(alias.origin, alias.subpath), target = unit.name }
    unread:add(file and tables.merge(file, path, { is_read_otherwise = true }))
  end
  return index.units, unread
end

---Warns of what is missing from the imports of these units, which have been read, and of the files that were not.
---@param units conformance.Unit[]
---@param unread conformance.Unread[]
function sources.warn(units, unread)
  for _, unit in ipairs(units) do
    for _, import in ipairs(unit.unfollowed or {}) do
      local where = import.line and { file = unit.file, line = import.line, column = import.column } or unit.file
      weft.report(import.candidates and "source/ambiguous" or "source/not-followed", where, "%s", import.message)
    end
  end
  local missed = weft.list(unread):reject("is_left_out"):reject("is_read_otherwise")
  for language, files in pairs(missed:groupBy("language")) do
    local count = words.count(#files, language .. " file is", language .. " files are")
    local names = words.some(files:collect("name"), ", ", nil, 3)
    local advice = files[1].is_jvm and "; give the compiled classes" or ""
    weft.report("source/not-read", nil, "%s not read: %s%s", count, names, advice)
  end
end

return sources
