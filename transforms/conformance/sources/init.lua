-- Source files as units of code, whose uses are what they import. A further language is a module and a row below.
--
-- The folders are walked once, into one index of the files of all languages. A file is read only when its uses are
-- asked for, so one that is excluded costs nothing and gives no warning.
local strings = require("weft.strings")
local tables = require("weft.tables")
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

-- A file without an extension is in the language among whose `interpreters` is the one on its #! line.
local LANGUAGES = weft.list({
  {
    name = "c",
    title = "C, C++",
    module = "transforms.conformance.sources.c",
    extensions = "c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp tcc inc m mm cu cuh",
  },
  {
    name = "lua",
    title = "Lua",
    module = "transforms.conformance.sources.lua",
    extensions = "lua tpl",
    interpreters = "lua luajit",
  },
})

sources.LANGUAGES = LANGUAGES:collect("name")

---@class conformance.Index
---@field units conformance.Unit[]
---@field by_name table<string, conformance.Unit>
---@field others conformance.Unit[] the files in no language, among which are those that configure one
---@field private by_subpath table<string, conformance.Unit[]>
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
  if not units then
    return nil
  end
  for _, unit in ipairs(units) do
    if unit.origin == root then
      return unit
    end
  end
  return units[1]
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
    local shown = table.concat(renamed:collect("name"), ", ", 1, math.min(#renamed, 4))
    weft.report(
      "source/ambiguous",
      renamed[1].file,
      message,
      renamed[1].subpath,
      shown .. (renamed[5] and ", ..." or "")
    )
  end
end

---The program on a script's #! line, without its folder, its version and any `env` before it.
---@return string?
local function interpreter_of(file)
  -- Unlike read_bytes, this does not wait for a pipe, nor make an input of a file that proves to be no script.
  local is_read, bytes = weft.try(weft.read_output, file, 256)
  local line = is_read and bytes and bytes:match("^#!([^\n]*)")
  for word in (line or ""):gmatch("%S+") do
    local program = weft.path.name(word)
    if program ~= "env" and not word:find("^%-") and not word:find("=") then
      return (program:gsub("%-?%d.*", ""))
    end
  end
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
  local index = setmetatable({ units = {}, by_name = {}, by_subpath = {}, by_file = {}, others = {} }, Index)
  local rows = LANGUAGES:select(function(row)
    return #(names or {}) == 0 or weft.list(names):includes(row.name)
  end)
  local by_extension, by_interpreter, readers = {}, {}, {}
  for _, row in ipairs(rows) do
    readers[row] = reader_for(row, index)
    for extension in pairs(strings.set(row.extensions)) do
      by_extension[extension] = row
    end
    for interpreter in pairs(strings.set(row.interpreters or "")) do
      by_interpreter[interpreter] = row
    end
  end
  for _, root in ipairs(roots) do
    local before = #index.units
    for _, path in ipairs(tree.files(root)) do
      local extension, file = weft.path.extension(path), tree.resolve(root, path)
      local row, unit = by_extension[extension], { name = path, subpath = path, file = file, origin = root }
      if extension == "" and next(by_interpreter) then
        row = by_interpreter[interpreter_of(file)]
      end
      if row and is_in_language(row, file) then
        unit.language, unit.read_imports = row.name, readers[row]
        index:add(unit)
      else
        table.insert(index.others, unit)
      end
    end
    if #index.units == before and not may_be_empty then
      fail_empty(root, rows)
    end
  end
  report_renamed(index.units)
  return index.units
end

return sources
