-- Where every include leads.
--
-- First each command of a database is followed from its file, with its own search path, so a header is resolved once
-- for each path with which it is reached. Then the files that no command reached are resolved as without a database.
-- An include that remains open keeps the files that it may mean, and none of those is taken.
local ByName = require("transforms.conformance.sources.c.by_name")
local Files = require("transforms.conformance.sources.c.files")
local Macros = require("transforms.conformance.sources.c.macros")
local SearchPath = require("transforms.conformance.sources.c.search_path")
local database = require("transforms.conformance.sources.c.database")
local scanner = require("transforms.conformance.sources.c.scanner")
local tables = require("weft.tables")
local weft = require("weft")

---@class conformance.Include
---@field found? weft.List the files that it leads to, with any of the search paths
---@field is_missed? boolean some search path does not have it
---@field candidates? weft.List the files that it may mean, besides those
---@field doubt? conformance.HeaderDoubt|"copy" why
---@field expansions? table<string, conformance.Include|false> of a macro, by value; false for one that is no header
---@field is_open? boolean its macro has a value that is not known

---@class conformance.CFile
---@field is_built? boolean a command compiles or includes it
---@field is_included? boolean
---@field is_entered? boolean its includes are followed
---@field forced? conformance.Include[] those of its command lines

---@class conformance.Visit a file, as a compiler comes to it
---@field file conformance.CFile
---@field path conformance.CSearchPath
---@field position? integer on the path, at which it was found

---@class conformance.IncludeGraph
---@field files conformance.CFiles
---@field entered conformance.CFile[]
---@field embedded conformance.CFile[]
---@field has_commands? boolean
---@field private macros conformance.Macros
---@field private given conformance.CSearchPath that of -I alone
---@field private by_name conformance.ByName
---@field private queue conformance.Visit[]
---@field private visited table<conformance.CSearchPath, table>
---@field private macro_sites { visit: conformance.Visit, include: conformance.Include, done: table, is_open: boolean }[]
---@field private misses { file: conformance.CFile, include: conformance.Include }[]
local Graph = {}
Graph.__index = Graph

---@private
function Graph:scan(file)
  if not file.scan then
    self.macros:add(file, Files.scan(file))
  end
  return file.scan
end

---@private
function Graph:enter(file, path, position)
  -- A file in another language may be included as a string, and its # starts no directive.
  local is_foreign = file.unit and (file.unit.language or "c") ~= "c"
  if is_foreign or (file.is_built and not path.is_whole) then
    return
  end
  local key = self:scan(file).has_next and file.path .. "\0" .. (position or "") or file
  self.visited[path] = self.visited[path] or {}
  if not self.visited[path][key] then
    self.visited[path][key] = true
    self.entered[#self.entered + 1] = not file.is_entered and file or nil
    file.is_entered, file.is_built, path.is_used = true, path.is_whole, path.is_used or file.unit ~= nil
    table.insert(self.queue, { file = file, path = path, position = position })
  end
end

---@private
function Graph:reach(include, file, path, position)
  if include.kind == "embed" then
    table.insert(self.embedded, file)
  elseif file.unit or file.is_product or not path:is_system(position) then
    file.is_included = true
    self:enter(file, path, position)
  end
end

---@private
function Graph:take(visit, include, file, position)
  if not (include.found and include.found:includes(file)) then
    tables.append(include, "found", file)
    self.macros:connect(visit.file, file)
  end
  self:reach(include, file, visit.path, position)
end

---@private
function Graph:miss(include, from)
  if from.unit and not include.is_missed then
    include.is_missed = true
    table.insert(self.misses, { file = from, include = include })
  end
end

---@private
---@param visit conformance.Visit
---@param include conformance.Include
function Graph:follow(visit, include)
  local path, from = visit.path, visit.file
  local file, position = path:find(include, from, visit.position)
  if not file and path.is_whole then
    file, position = path:find_in_any_case(include, from, visit.position)
  elseif not file and from.unit then
    file, position = self.by_name:find(include, from), nil
  end
  if not file then
    return self:miss(include, from)
  elseif file.originals then
    include.doubt, include.candidates =
      "copy", file.originals:collect(function(unit)
        return self.files:of(unit)
      end)
  end
  local may_be_old_copy = file.is_product and from.unit and not from.is_product
  self:take(visit, include, may_be_old_copy and self.by_name:find_original(include) or file, position)
end

---Follows the values of a macro that have come into sight.
---@private
function Graph:expand(site)
  local include, visit = site.include, site.visit
  include.expansions, site.is_open = include.expansions or {}, false
  for _, value in ipairs(self.macros:values(include.macro, visit.file, visit.path.defines)) do
    if include.expansions[value] == nil then
      local like = { kind = include.kind, line = include.line, is_next = include.is_next }
      include.expansions[value] = scanner.with_header(value, like) or false
    end
    if not include.expansions[value] then
      -- A hook that the build does not define is not used.
      local is_unused = value == include.macro and include.is_hook and visit.path.is_whole
      site.is_open = site.is_open or not is_unused
    elseif not site.done[value] then
      site.done[value] = true
      self:follow(visit, include.expansions[value])
    end
  end
end

---Follows all that is queued. A header that a macro names may define further macros, so this goes in rounds.
---@private
function Graph:drain()
  repeat
    for _, visit in ipairs(self.queue) do
      for _, include in ipairs(visit.file.scan.includes) do
        if include.header then
          self:follow(visit, include)
        else
          table.insert(self.macro_sites, { visit = visit, include = include, done = {} })
        end
      end
    end
    self.queue = {}
    self.macros:refresh()
    for _, site in ipairs(self.macro_sites) do
      self:expand(site)
    end
  until not self.queue[1]
  for _, site in ipairs(self.macro_sites) do
    site.include.is_open = site.include.is_open or site.is_open
  end
  self.macro_sites = {}
end

---Commands share a search path if they differ only in macros that no include so far is made of.
---@private
---@param command conformance.Command
function Graph:path_of(command, further, paths)
  local path = SearchPath.new(self.files, command, further)
  local key = path.key
  for _, define in ipairs(command.defines) do
    key = self.macros.named[define:match("^[^=]*")] and key .. "\0" .. define or key
  end
  path = paths[key] or path
  paths[key], path.is_whole = path, true
  for _, define in ipairs(command.defines) do
    local name, value = define:match("^([^=]*)=?(.*)")
    path.defines[name] = tables.set({ value }, path.defines[name])
  end
  return path
end

---@private
---@param command conformance.Command
function Graph:compile(command, path)
  local file = self.files:at(command.file) or self.files:in_any_case(command.file)
  -- A database may also hold the commands for Fortran or Rust. Of such languages, assembly has C's includes.
  local language = file and file.unit and file.unit.unread and file.unit.unread.language
  if not file or (language or "assembly") ~= "assembly" then
    return
  end
  self:enter(file, path)
  for _, forced in ipairs(command.forced) do
    local include = { kind = "include", header = forced.header, is_quoted = true, is_next = true }
    local found, position = self.files:at(forced.path), 0
    if not found then
      found, position = path:find(include, file, 0)
    end
    if found then
      self:take({ file = file, path = path }, include, found, position)
    else
      self:miss(include, file)
    end
    tables.append(file, "forced", include)
  end
end

---Any candidate may be included, so what it includes is followed too.
---@private
function Graph:list_candidates()
  local is_reached = {}
  while self.misses[1] do
    local misses = self.misses
    self.misses = {}
    for _, miss in ipairs(misses) do
      local include = miss.include
      local candidates, doubt = self.by_name:candidates(include, miss.file)
      for _, found in ipairs(include.found or {}) do
        candidates = candidates:excluding(found)
      end
      for _, file in ipairs(is_reached[candidates] and {} or candidates) do
        self:reach(include, file, self.given)
      end
      is_reached[candidates] = include.kind ~= "embed"
      if candidates[1] then
        include.candidates, include.doubt = candidates, doubt
      end
    end
    self:drain()
  end
end

local function given_folders(options)
  return weft.list(options.include_dir or {}):collect(function(folder)
    if weft.file_kind(folder) ~= "folder" then
      weft.raise("file/unreadable", folder, "no such folder")
    end
    return weft.path.absolute(folder)
  end)
end

---@param index conformance.Index
---@param options table with those of sources.OPTIONS
---@return conformance.IncludeGraph
function Graph.new(index, options)
  local files, further = Files.new(index), given_folders(options)
  local self = setmetatable({ files = files, macros = Macros.new(), entered = {}, embedded = {} }, Graph)
  self.given, self.queue, self.visited = SearchPath.new(files, {}, further), {}, {}
  self.by_name, self.macro_sites, self.misses = ByName.new(files, self.given), {}, {}
  local own = weft.list()
  for _, unit in ipairs(index.units) do
    local file = unit.language == "c" and files:of(unit)
    if file and files:path_of(file.unit) == file.path then
      self:scan(file)
      own:add(file)
    end
  end
  for _, each in ipairs(database.read_all(options, files)) do
    local paths = {}
    for _, command in ipairs(each.commands) do
      self:compile(command, self:path_of(command, further, paths))
    end
    self:drain()
    local fits = tables.keys(paths):exists(function(key)
      return paths[key].is_used
    end)
    database.tell(each, fits)
    self.has_commands = self.has_commands or fits
  end
  for _, file in ipairs(own) do
    self:enter(file, self.given)
  end
  self:drain()
  self:list_candidates()
  return self
end

return Graph
