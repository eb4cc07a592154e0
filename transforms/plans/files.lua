-- The files of a plan, and what a name means in each: its own definitions, then those it imports, then the built-in.
local findings = require("weft.findings")
local tables = require("weft.tables")
local texts = require("transforms.plans.texts")
local weft = require("weft")

local VERSION = 1
local POOLS = { "templates/engines/pools/web.hutn", "templates/engines/pools/http.hutn" }
local DATA_EXTENSIONS = { csv = true, tsv = true, xlsx = true, db = true }
local KINDS = { Project = "project", Data = "data pool", Requirement = "requirement" }

---@class plans.File
---@field path string
---@field model weft.Model
---@field imports weft.List
---@field defined table<string, table<string, weft.Object[]>> by kind, then name
---@field visible? weft.List the files that it imports, directly or not

---@class plans.Plan
---@field path string
---@field files weft.List of plans.File, the main one first
---@field report findings.Report what is wrong with it, as far as it has been looked at
---@field project? weft.Object
---@field root? plans.Node
---@field settings {name: string, value: string}[] values that beat the plan's
---@field cache table<string, table>
---@field package built_in plans.File[]
---@field package file_of table<weft.Model, plans.File>
local Plan = {}
Plan.__index = Plan

---A table that lasts as long as the plan.
---@param name string
---@return table
function Plan:memo(name)
  self.cache[name] = self.cache[name] or {}
  return self.cache[name]
end

local function add_finding(self, severity, where, rule, message)
  local place = weft.is_object(where) and where or ("%s:%s"):format(where.file, where.line)
  local known = self:memo("findings")
  known[place] = known[place] or {}
  if not known[place][message] then
    known[place][message] = true
    self.report:add({ rule = rule, where = where, message = message, severity = severity })
  end
end

---Notes an error, once however often it is met.
---@param where weft.Object|weft.Position
---@param rule string
---@param format string
---@return nil
function Plan:complain(where, rule, format, ...)
  add_finding(self, "error", where, rule, format:format(...))
end

---@param where weft.Object|weft.Position
---@param rule string
---@param format string
function Plan:warn(where, rule, format, ...)
  add_finding(self, "warning", where, rule, format:format(...))
end

---@param object weft.Object
---@return plans.File
function Plan:file_with(object)
  return self.file_of[object:eResource()]
end

---The path of the file in which an object is written.
---@param object weft.Object
---@return string
function Plan:path_of(object)
  return self:file_with(object).path
end

---The path of a file that an object names, whether or not there is one.
---@param object weft.Object
---@param name string
---@return string
function Plan:locate(object, name)
  return weft.path.join(weft.path.folder(self:path_of(object)), (name:gsub("\\", "/")))
end

---The same if there is one.
---@param object weft.Object
---@param name string
---@return string?
function Plan:beside(object, name)
  local path = self:locate(object, name)
  return weft.file_kind(path) == "file" and path or self:complain(object, "dangling", "there is no file %s", path)
end

---The `name = value` texts of an object's feature.
---@param object weft.Object
---@param feature string
---@return {name: string, key: string, value: string, where: weft.Object}[]
function Plan:assignments(object, feature)
  local known = self:memo(feature)
  if not known[object] then
    local found, seen = {}, {}
    for _, text in ipairs(object[feature]) do
      local name, value = texts.assignment(text)
      if not name then
        self:complain(object, "malformed", '\'%s\' takes "name = value", not "%s"', feature, texts.label(text))
      elseif seen[texts.key(name)] then
        self:complain(object, "duplicate", "'%s' is given two values", name)
      else
        seen[texts.key(name)] = true
        found[#found + 1] = { name = name, key = texts.key(name), value = value, where = object }
      end
    end
    -- A part's are known by their identity. The steps' are too many to keep.
    known[object] = not object:isKindOf("Reference") and found or nil
    return found
  end
  return known[object]
end

---The files whose definitions an object sees, in tiers of which the first that has a name decides.
---@param object weft.Object
---@return plans.File[][]
function Plan:tiers(object)
  local file = self:file_with(object)
  file.visible = file.visible or weft.list({ file }):closure("imports"):excluding(file)
  return { { file }, file.visible, self.built_in }
end

---@param object weft.Object
---@return boolean
function Plan:is_built_in(object)
  return weft.list(self.built_in):includes(self:file_with(object))
end

---The objects of a class in all files.
---@param class string
---@return weft.List
function Plan:all(class)
  return self.files:collect(function(file)
    return file.model:all(class)
  end)
end

---All of a kind that an object sees.
---@param object weft.Object
---@param kind string
---@return weft.List
function Plan:visible(object, kind)
  local all = weft.list()
  for _, tier in ipairs(self:tiers(object)) do
    for _, file in ipairs(tier) do
      for _, found in pairs(file.defined[kind] or {}) do
        all:addAll(found)
      end
    end
  end
  return all
end

-- What the plan editor has not yet saved has no line.
local function place(plan, object)
  local line, pool = (weft.position(object) or {}).line, object:eContainer()
  if line then
    return ("%s:%d"):format(plan:path_of(object), line)
  end
  return pool and ("'%s/%s'"):format(pool.name, object.name) or plan:path_of(object)
end

---All that a name may mean where `object` stands.
---@param object weft.Object
---@param kind string
---@param name string
---@return weft.Object[]
function Plan:meanings(object, kind, name)
  for _, tier in ipairs(self:tiers(object)) do
    local found = weft.list(tier):collect(function(file)
      return file.defined[kind] and file.defined[kind][name]
    end)
    if found[1] then
      return found
    end
  end
  return {}
end

---The element, data pool or requirement that a name means where `object` stands. If there is none, that is an error.
---@param object weft.Object
---@param kind "element"|"data pool"|"requirement"
---@param name string
---@return weft.Object?
function Plan:find(object, kind, name)
  local meanings = self:memo(kind .. self:path_of(object))
  if meanings[name] then
    return meanings[name]
  end
  local found = self:meanings(object, kind, name)
  if found[2] then
    local format = "'%s' is defined at both %s and %s"
    self:complain(object, "duplicate", format, name, place(self, found[1]), place(self, found[2]))
  end
  if found[1] then
    meanings[name] = not found[2] and found[1] or nil
    return found[1]
  end
  local known = self:memo("dangling " .. kind)
  if not known[object] or not known[object][name] then
    known[object] = known[object] or {}
    known[object][name] = true
    local hint = weft.suggest(name, self:visible(object, kind):collect("name"))
    self:complain(object, "dangling", "there is no %s '%s'%s", kind, name, hint)
  end
end

local function read_definitions(self, file)
  file.defined = {}
  local function define(kind, name, object)
    file.defined[kind] = file.defined[kind] or {}
    tables.append(file.defined[kind], name, object)
  end
  for _, root in ipairs(file.model:roots()) do
    local class = weft.class_name(root)
    if not (root:eClass().ePackage.nsURI or ""):find("^urn:weft:plan:") then
      weft.raise("file/wrong-kind", weft.position(root) or file.path, "this is no test plan; one starts with Plan {")
    elseif class == "Pool" then
      for _, element in ipairs(root.elements) do
        define("element", element.name or "", element)
        define("element", ("%s/%s"):format(root.name, element.name), element)
      end
    elseif KINDS[class] then
      define(KINDS[class], root.name or "", root)
    elseif root:isKindOf("Named") or class ~= "Plan" then
      local home = root:isKindOf("Element") and "Pool" or "Project"
      self:complain(root, "malformed", "a %s cannot stand at the top of a file; put it in a %s", class, home)
    end
  end
end

local function add_file(self, path, model)
  local file = { path = path, model = model, imports = weft.list() }
  read_definitions(self, file)
  self.file_of[model] = file
  return file
end

---Forgets what has been worked out of the plan's models, since they have changed. Diagrams are not read again.
function Plan:refresh()
  self.report, self.root = findings.new("weft plan check"), nil
  self.cache = { ["diagram tests"] = self.cache["diagram tests"] }
  for _, file in ipairs(self.files) do
    file.visible = nil
    read_definitions(self, file)
  end
end

local function import_all(self, main, load)
  self.files:add(main)
  for _, file in ipairs(self.files) do
    for _, settings in ipairs(file.model:roots():selectByType("Plan")) do
      if settings.version > VERSION then
        local format = "this plan is of version %d, and this Weft reads version %d"
        weft.raise("stored/newer-version", settings, format, settings.version, VERSION)
      end
      for _, name in ipairs(settings.imports) do
        local path = self:beside(settings, name)
        local model = path and load(path)
        if model and not self.file_of[model] then
          self.files:add(add_file(self, path, model))
        end
        file.imports[#file.imports + 1] = model and self.file_of[model]
      end
    end
  end
end

local built_in_models = setmetatable({}, {
  __index = function(known, name)
    known[name] = require("transforms.notations.generic.hutn.reader").read(name, weft.builtin(name))
    return known[name]
  end,
})

---@param path string
---@param load? fun(path: string): weft.Model gives one model for each file
---@return plans.Plan
return function(path, load)
  load = load or weft.load
  local source = weft.source(path)
  if DATA_EXTENSIONS[source.extension] or source.head:find("^[^{]-<testsuite") then
    weft.raise("file/wrong-kind", path, "this is no test plan; name the plan first, and any results after it")
  end
  weft.metamodel("urn:weft:plan:1")
  local report = findings.new("weft plan check")
  local self = { path = path, files = weft.list(), report = report, settings = {}, cache = {}, file_of = {} }
  setmetatable(self, Plan)
  self.built_in = weft.list(POOLS):collect(function(name)
    return { add_file(self, name, built_in_models[name]) }
  end)
  import_all(self, add_file(self, path, load(path)), load)
  local projects = self.files[1].model:roots():selectByType("Project")
  if projects[2] then
    self:complain(projects[2], "duplicate", "a file holds one Project; move this one to a file of its own")
  end
  self.project = projects[1]
  return self
end
