-- The `type` that a view states for a port: a Java type, or a label such as "log lines".
local types = require("weft.viewpoints.types")
local weft = require("weft")
local words = require("weft.words")

local stated = {}

---Whether a text is meant as a Java type: it has brackets, or is one name that is qualified, capitalised or primitive.
---@param text string?
---@return boolean
function stated.is_java(text)
  if not text or text:find("[<>%[%]]") then
    return text ~= nil
  end
  local name = text:match("^%s*([%w_$.,\128-\255]+)%s*$")
  if not name or name:find("^%u") or name:find(".", 1, true) then
    return name ~= nil
  end
  local type = types.parse(name)
  return type ~= nil and type.kind == "primitive"
end

---@param port weft.Object
---@return conformance.Type? type with its names as they are written
function stated.of(port)
  return stated.is_java(port.type) and types.parse(port.type) or nil
end

---Without blanks and packages, which two ends of a pipe may write differently.
---@param text string
function stated.plain(text)
  return stated.is_java(text) and text:gsub("[%w_]*[.$]", ""):gsub("%s", "") or text
end

---The classes and variables that types are made of, and those of their supertypes.
---@param code conformance.Code
---@param list conformance.Type[]
---@return weft.List
function stated.vocabulary(code, list)
  local found = weft.list()
  local function note(type)
    found:add(type.kind == "open" and type or nil)
    found:addAll(type.kind == "class" and types.lineage(code, type) or {})
    return types.map(type, note)
  end
  weft.list(list):collect(note)
  return found
end

local function dotted(name)
  return (name:gsub("%$", "."))
end

local function given_class(code, written)
  local outer, inner = written:match("^(.-%f[%w]%u[^.]*)(.*)$")
  for _, package in ipairs({ "", "java.lang.", "java.util." }) do
    local name = package .. (outer and outer .. inner:gsub("%.", "$") or written)
    if code:header(name) then
      return name
    end
  end
  local unit = weft.list(code.units):any(function(unit)
    return unit.index and types.is_called(unit.name, written)
  end)
  return unit and unit.name
end

local function suggestion(code, written, vocabulary)
  local names = vocabulary:union(weft.list(code.units):select("index")):collect(function(each)
    return written:find(".", 1, true) and dotted(each.name) or each.name:match("[^.$]*$")
  end)
  return weft.suggest(written, names:asSet())
end

---Puts the classes that are meant in place of the names that were written.
---@param code conformance.Code
---@param written conformance.Type
---@param vocabulary weft.List what a name most likely means, best first
---@return conformance.Type? type
---@return { name: string, text: string }[] faults
function stated.resolve(code, written, vocabulary)
  local faults = {}
  local function resolve(type)
    local resolved = types.map(type, resolve)
    if type.kind ~= "class" then
      return resolved
    end
    local known = vocabulary:any(function(each)
      return types.is_called(each.name, type.name)
    end)
    if known and known.kind == "open" then
      return known
    end
    local name = known and known.name or given_class(code, type.name)
    local count = name and code:header(name) and #types.instance(code, name).arguments
    if not name then
      local text = ("'%s' is no class of the code%s"):format(type.name, suggestion(code, type.name, vocabulary))
      table.insert(faults, { name = type.name, text = text })
    elseif count and #type.arguments > 0 and #type.arguments ~= count then
      local text = ("%s takes %s"):format(name, words.count(count, "type argument"))
      table.insert(faults, { name = type.name, text = text })
    end
    resolved.name = name
    return resolved
  end
  local resolved = resolve(written)
  return #faults == 0 and resolved or nil, faults
end

return stated
