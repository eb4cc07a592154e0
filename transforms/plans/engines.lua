-- Engines. One is a folder with an engine.lua, built in under templates/engines or the user's own. It may extend
-- another, whose members, elements and files it then has unless it has its own.
local weft = require("weft")
local shapes = require("transforms.lib.shapes")
local tables = require("weft.tables")

local DEEPEST = 20
-- `run` and `results` matter only to a run, which checks them.
local DEFINITION = { name = "text?", extends = "string?", elements = "table?" }

---@class plans.Engine
---@field name string
---@field description? string
---@field extends? string the name of a built-in engine, or a folder relative to this one
---@field elements? table<string, string|table> code by element name; without it, the engine takes any element
---@field lenient? boolean it generates for elements that it lacks, though it cannot run them
---@field generate? fun(platform: weft.Object, output: plans.Output)
---@field run? false|fun(job: plans.Job): string[] the command that runs the tests, and leaves their results in `job.results`
---@field results? string the name of the file, or folder, of results that `run` leaves
---@field [string] any what else it offers to the engines that extend it
---@field names? string[] its own and those of the engines that it extends
---@field folders? {path: string, built_in: boolean}[] likewise

local engines = {}

---@class plans.BuiltInEngines
---@field folder string
---@field names fun(): weft.List
---@field definition fun(name: string): table

---@type plans.BuiltInEngines
local installed

---Engines stand on this module, so a front end hands them over.
---@param built_in plans.BuiltInEngines
function engines.install(built_in)
  installed = built_in
end

---@return weft.List names
function engines.built_in()
  return installed.names()
end

local function locate(name, beside)
  if not name:find("[/.]") and engines.built_in():includes(name:lower()) then
    return { path = installed.folder .. "/" .. name:lower(), built_in = true }, installed.definition(name:lower())
  end
  local folder = weft.path.join(beside or ".", name)
  local script = weft.path.join(folder, "engine.lua")
  if weft.file_kind(script) ~= "file" then
    local format = "there is no engine '%s'%s; give one of %s, or a folder with an engine.lua"
    local hint = weft.suggest(name, engines.built_in()):gsub("^; (.*)$", " (%1)")
    local where = beside and weft.path.join(beside, "engine.lua")
    weft.raise("plan/unknown-engine", where, format, name, hint, engines.built_in():join(", "))
  end
  local definition = weft.load_script(script)
  if type(definition) ~= "table" then
    weft.raise("plan/faulty-engine", script, "an engine.lua must return a table")
  end
  shapes.check(definition, DEFINITION, "the engine", "plan/faulty-engine", script)
  return { path = folder, built_in = false }, definition
end

local function load(name, beside, depth)
  local folder, definition = locate(name, beside)
  if depth > DEEPEST and not folder.built_in then
    weft.raise("plan/faulty-engine", weft.path.join(folder.path, "engine.lua"), "this engine extends itself")
  end
  local base = definition.extends and load(definition.extends, folder.path, depth + 1) or { names = {}, folders = {} }
  local engine = tables.merge(base, definition)
  engine.name = tostring(definition.name or weft.path.name(weft.path.absolute(folder.path)))
  engine.names, engine.folders = weft.list({ engine.name }):union(base.names), weft.list({ folder }):union(base.folders)
  if base.elements and definition.elements then
    engine.elements = setmetatable({}, {
      __index = function(_, element)
        return definition.elements[element] or base.elements[element]
      end,
    })
  end
  if type(engine.generate) ~= "function" then
    local message = "an engine needs a function 'generate', or 'extends'"
    weft.raise("plan/faulty-engine", weft.path.join(folder.path, "engine.lua"), message)
  end
  return engine
end

---@param name string of a built-in engine, or a folder
---@return plans.Engine
function engines.load(name)
  return load(name, nil, 1)
end

---Stops, and blames the engine, unless what it gave has the shape.
---@param engine plans.Engine
---@param value any
---@param shape shapes.Shape
---@param name string
---@return any value
function engines.expect(engine, value, shape, name)
  return shapes.check(value, shape, name, "plan/faulty-engine", weft.path.join(engine.folders[1].path, "engine.lua"))
end

---The engines of these names, else the project's first built-in one.
---@param plan plans.Plan
---@param names? string[]
---@return plans.Engine[]
function engines.chosen(plan, names)
  local built_in = engines.built_in()
  names = names or { plan.project.engines:intersection(built_in)[1] }
  if not names[1] then
    weft.raise("option/missing", nil, "give --engine: one of %s, or a folder", built_in:join(", "))
  end
  return weft.list(names):collect(engines.load)
end

---The code that a plan gives an element for the engine.
---@param engine plans.Engine
---@param element plans.Element
---@return string?
function engines.code_for(engine, element)
  local by_engine = element.object.code:select("name"):indexBy("name")
  local name = weft.list(engine.names):any(function(each)
    return by_engine[each] ~= nil
  end)
  return name and (by_engine[name].text or "")
end

return engines
