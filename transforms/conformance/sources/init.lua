-- Source files as units of code, whose uses are what they import. A further language is a module and a row below.
--
-- The folders are walked once, into one index of the files of all languages. A file is read only when its uses are
-- asked for, so one that is excluded costs nothing and gives no warning.
local strings = require("weft.strings")
local tree = require("transforms.conformance.matching.tree")
local weft = require("weft")

local sources = {}

---@class conformance.Import one statement that names another file
---@field target string the name of a unit, or the name that the statement gives to something outside
---@field kind string
---@field line integer
---@field is_module? boolean the target is outside, and its name has dots where a path has slashes

---@class conformance.Language what the module of a language returns
---@field open fun(index: conformance.Index): fun(unit: conformance.Unit): conformance.Import[] is called once a run
---@field accepts? fun(file: string): any whether a file with one of its extensions is in the language

local LANGUAGES = weft.list({
  {
    name = "c",
    title = "C, C++",
    module = "transforms.conformance.sources.c",
    extensions = "c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp tcc inc m mm cu cuh",
  },
  { name = "lua", title = "Lua", module = "transforms.conformance.sources.lua", extensions = "lua tpl" },
})

sources.LANGUAGES = LANGUAGES:collect("name")

---@class conformance.Index
---@field units conformance.Unit[] named by their paths under their roots
---@field by_name table<string, conformance.Unit>
---@field others { name: string, file: string }[] the files in no language, among which are those that configure one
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

---@package
function Index:add(unit)
  table.insert(self.units, unit)
  self.by_name[unit.name] = self.by_name[unit.name] or unit
  self.by_file[weft.path.absolute(unit.file)] = unit
end

---The first import of each target, other than the file itself.
local function distinct(unit, imports)
  local seen = { [unit.name] = true }
  return weft.list(imports):select(function(import)
    local is_new = not seen[import.target]
    seen[import.target] = true
    return is_new
  end)
end

local function reader_for(row, index)
  local imports_of
  return function(unit)
    imports_of = imports_of or require(row.module).open(index)
    return distinct(unit, imports_of(unit))
  end
end

local function is_in_language(row, file)
  local accepts = require(row.module).accepts
  return not accepts or accepts(file)
end

local function fail_empty(root, rows)
  local titles = rows:collect("title"):join(", "):gsub(", ([^,]*)$", " or %1")
  weft.raise("code/none", root, "it holds no %s files; for Java, give the compiled classes", titles)
end

---@param roots string[]
---@param names string[]? the languages to read, if not all
---@param may_be_empty boolean the folders may be meant for the sources of classes
---@return conformance.Unit[]
function sources.read(roots, names, may_be_empty)
  local index = setmetatable({ units = {}, by_name = {}, by_file = {}, others = {} }, Index)
  local rows = LANGUAGES:select(function(row)
    return #(names or {}) == 0 or weft.list(names):includes(row.name)
  end)
  local by_extension, readers = {}, {}
  for _, row in ipairs(rows) do
    readers[row] = reader_for(row, index)
    for extension in pairs(strings.set(row.extensions)) do
      by_extension[extension] = row
    end
  end
  for _, root in ipairs(roots) do
    local before = #index.units
    for _, path in ipairs(tree.files(root)) do
      local row, file = by_extension[weft.path.extension(path)], tree.resolve(root, path)
      if row and is_in_language(row, file) then
        index:add({ name = path, file = file, origin = root, language = row.name, read_imports = readers[row] })
      else
        table.insert(index.others, { name = path, file = file })
      end
    end
    if #index.units == before and not may_be_empty then
      fail_empty(root, rows)
    end
  end
  return index.units
end

return sources
