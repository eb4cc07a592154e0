-- C and C++ files, by what they include, embed and import.
local Graph = require("transforms.conformance.sources.c.graph")
local strings = require("weft.strings")
local system = require("transforms.conformance.sources.c.system")
local tables = require("weft.tables")
local weft = require("weft")
local words = require("weft.words")

local c = {}

local DOUBTS = {
  copy = "'%s' is a copy of one of several files: %s",
  module = "the module '%s' is declared in several files: %s",
  ["off-path"] = "'%s' is not on the include path, but fits %s",
  prefixed = "'%s' is not found, but may be the installed name of %s",
  several = "'%s' fits several files: %s",
  system = "'%s' may be the system's header or %s",
}

---The includes of a file, with the values of macros in their place.
---@param file conformance.CFile
---@return weft.List
local function includes_of(file)
  local all = weft.list():addAll(file.forced or {})
  for _, include in ipairs(file.scan and file.scan.includes or {}) do
    all[#all + 1] = include
    for _, expansion in pairs(include.expansions or {}) do
      all[#all + 1] = expansion or nil
    end
  end
  return all
end

---What a file from outside, such as a generated header, includes is included by those that include it.
---@param file conformance.CFile
---@return weft.List units
local function units_behind(file)
  local reached = weft.list({ file }):closure(function(each)
    return not each.unit and includes_of(each):collect("found") or nil
  end)
  return reached:collect("unit")
end

---@class conformance.CReader
---@field index conformance.Index
---@field has_commands? boolean
---@field files_of table<conformance.Unit, conformance.CFile[]> a unit, and the links to it
---@field providers table<string, weft.List> units, by the name of a module or partition
---@field behind table<conformance.CFile, weft.List>
---@field names table<weft.List, weft.List> those of each list of candidates
---@field folders table<string, boolean> those at the top of the roots
---@field is_named_in_full table<conformance.Unit, boolean> it is included with a folder, and its own is not searched
local Reader = {}
Reader.__index = Reader

---Brackets keep a name from outside apart from the project's files, as <net/if.h> from those of a folder `net`.
function Reader:outside_name(name, is_of_system)
  local is_taken = self.index.by_name[name] or is_of_system and self.folders[name:match("^(.-)/")]
  return is_taken and "<" .. name .. ">" or name
end

---@param names weft.List
---@return conformance.Unfollowed
local function ambiguity(line, about, names, format)
  local message = format:format(strings.one_line(about), words.some(names, ", ", nil, 4))
  return { line = line, about = about, candidates = names, message = message }
end

---@param include conformance.Include
---@param file conformance.CFile
function Reader:advice(include, file)
  if include.doubt == "copy" then
    return ""
  elseif file.is_built then
    return "; give -I with the folder that has it, or renew the database"
  elseif include.doubt == "off-path" then
    return "; give -I with the folder that has it"
  end
  return self.has_commands and "; no command compiles this file, so give -I" or "; give -I or --compile-commands"
end

---@param include conformance.Include
---@param file conformance.CFile
---@return conformance.Unfollowed?
function Reader:doubt(include, file)
  local candidates = include.candidates
  if include.is_open then
    local advice = self.has_commands and "" or "; if the build defines it, give --compile-commands"
    local macro = include.macro --[[@as string]]
    local message = ("an include through the macro %s is not followed%s"):format(strings.one_line(macro), advice)
    return { line = include.line, about = macro, message = message, remedy = "macro" }
  elseif not candidates then
    return nil
  elseif system.is_standard(include.header) then
    candidates = candidates:reject(function(candidate)
      return self.is_named_in_full[candidate.unit]
    end)
  end
  self.names[candidates] = self.names[candidates] or candidates:collect("unit"):collect("name")
  local format = DOUBTS[include.doubt] .. self:advice(include, file)
  return candidates[1] and ambiguity(include.line, include.header, self.names[candidates], format)
end

---@param include conformance.Include
---@return string[]
function Reader:targets(include)
  local targets, is_of_system = weft.list(), system.has(include)
  local is_inside = include.found or include.doubt == "several"
  local is_outside = include.is_missed and (is_of_system or not is_inside)
  for _, file in ipairs(include.found or {}) do
    if file.unit then
      targets:add(file.unit.name)
    else
      self.behind[file] = self.behind[file] or units_behind(file)
      targets:addAll(self.behind[file]:collect("name"))
      is_outside = true
    end
  end
  if is_outside and not include.header:find("%c") then
    targets:insert(1, self:outside_name(include.header, is_of_system))
  end
  return targets
end

function Reader:add_modules(scan, imports, unfollowed)
  for _, import in ipairs(scan.imports) do
    local providers = self.providers[import.name] or weft.list()
    if providers[2] then
      unfollowed:add(ambiguity(import.line, import.name, providers:collect("name"), DOUBTS.module))
    elseif providers[1] then
      imports:add({ target = providers[1].name, kind = "import", line = import.line })
    elseif not import.is_own then
      imports:add({ target = self:outside_name(import.name), kind = "import", line = import.line, is_module = true })
    end
  end
end

local function line_of(each)
  return each.line or 0
end

---@param unit conformance.Unit
---@return conformance.Import[], conformance.Unfollowed[]
function Reader:read(unit)
  local imports, unfollowed, doubted = weft.list(), weft.list(), {}
  for _, file in ipairs(self.files_of[unit] or {}) do
    if file.problem then
      error(file.problem)
    end
    for _, include in ipairs(includes_of(file)) do
      for _, target in ipairs(include.header and self:targets(include) or {}) do
        imports[#imports + 1] = { target = target, kind = include.kind, line = include.line }
      end
      local doubt = self:doubt(include, file)
      if doubt and not doubted[doubt.about] then
        unfollowed[#unfollowed + 1], doubted[doubt.about] = doubt, true
      end
    end
    self:add_modules(file.scan, imports, unfollowed)
  end
  return imports:sortBy(line_of), unfollowed:sortBy(line_of)
end

---A project that writes "util/time.h" has no reason to search `util`, unless it names another header from there alone.
---To do so would also hide the standard header.
---@param graph conformance.IncludeGraph
local function find_named_in_full(graph)
  local with_folder, is_searched = {}, {}
  for _, file in ipairs(graph.entered) do
    for _, include in ipairs(file.scan.includes) do
      for _, found in ipairs(include.found or {}) do
        if include.header:find("[^.]/") then
          with_folder[found] = true
        elseif found.folder ~= file.folder or not include.is_quoted then
          is_searched[found.folder] = true
        end
      end
    end
  end
  local units = {}
  for file in pairs(with_folder) do
    if file.unit and file.scan and not (is_searched[file.folder] or file.scan.has_next) then
      units[file.unit] = true
    end
  end
  return units
end

---@param index conformance.Index
---@param options table
---@param adopt fun(unit: conformance.Unit, is_read: boolean?)
function c.open(index, options, adopt)
  local graph = Graph.new(index, options)
  local self =
    setmetatable({ index = index, files_of = {}, providers = {}, behind = {}, names = {}, folders = {} }, Reader)
  self.has_commands, self.is_named_in_full = graph.has_commands, find_named_in_full(graph)
  for _, file in ipairs(graph.entered) do
    if file.unit then
      adopt(file.unit, file.is_included)
      tables.append(self.providers, not self.files_of[file.unit] and file.scan.module, file.unit)
      tables.append(self.files_of, file.unit, file)
    end
  end
  for _, unit in ipairs(weft.list(graph.embedded):collect("unit")) do
    adopt(unit, false)
  end
  for _, unit in ipairs(index.units) do
    self.folders[unit.name:match("^(.-)/") or ""] = true
  end
  return function(unit)
    local file = graph.files:of(unit)
    -- A link or a copy stands for its target, whereas a file under two roots is read as each of its units.
    if graph.files:path_of(file.unit) ~= file.path then
      return { { target = file.unit.name, kind = "link" } }, {}
    end
    return self:read(file.unit)
  end
end

return c
