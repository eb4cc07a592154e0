-- The means by which code calls out of its process: known libraries, and what a view adds in `callsOutWith`.
local weft = require("weft")
local LIBRARIES = require("transforms.conformance.connections.libraries")
local Rules = require("transforms.conformance.matching.rules")
local classes = require("weft.ecore.classes")
local reach = require("transforms.conformance.connections.reach")
local strings = require("weft.strings")
local tables = require("weft.tables")

local means = {}

---@alias conformance.Means "http"|"socket"|"rpc"|"soap"|"messaging"|"database"|"own" `own` is what the view adds

---One column of the table of libraries, for one kind.
---@param kind conformance.Means
---@param column "calls"|"proxies"|"imports"
---@return weft.List
function means.names(kind, column)
  return strings.matches(LIBRARIES[kind] and LIBRARIES[kind][column] or "", "%S+"):collect(function(name)
    return { name, name:find("^javax%.") and "jakarta" .. name:sub(#"javax" + 1) or nil }
  end)
end

means.KNOWN = { "http", "socket", "rpc", "soap", "messaging", "database" }

---The patterns of `callsOutWith`, which not every viewpoint has.
---@param view conformance.View
---@return string[]
function means.own(view)
  return classes.of_object(view.settings).by_name.callsOutWith and view.settings.callsOutWith or {}
end

local USING = strings.set("call static-call method-reference annotation")

local function memory(check)
  local known = { own = Rules.of(means.own(check.view)), verdicts = {}, clients = {} }
  for _, kind in ipairs(means.KNOWN) do
    known[kind] = { calls = tables.set(means.names(kind, "calls")), proxies = means.names(kind, "proxies") }
    known[kind].imports = tables.set(means.names(kind, "imports"))
  end
  return known
end

local function is_listed(names, class)
  local name = class:gsub("%$", ".")
  while name and not names[name] do
    name = name:match("^(.*)%.")
  end
  return name ~= nil
end

local function is_annotated_interface(check, name, patterns)
  local class = reach.is_interface(check, name) and check.code:class(name)
  if not class or class.is_platform then
    return false
  end
  return weft.list({ class }):union(class.methods):exists(function(declaration)
    return declaration.annotations[1]
      and patterns:exists(function(pattern)
        return check:is_annotated(declaration, pattern)
      end)
  end)
end

---Whether all calls on a class leave the process: it is, or extends, a library's client or a remote interface.
local function is_client(check, kind, name)
  local known, is_interface = check:once(memory), reach.is_interface(check, name)
  return reach.lineage(check, name):exists(function(class)
    if kind == "own" then
      return #check.mapping:match(known.own, class) > 0
    elseif class == "java.rmi.Remote" and not is_interface then
      return false
    end
    return is_listed(known[kind].calls, class)
      or is_interface and is_annotated_interface(check, class, known[kind].proxies)
  end)
end

local function leaves(check, kind, name, method)
  local known, key = check:once(memory), kind .. " " .. name
  if known.clients[key] == nil then
    known.clients[key] = is_client(check, kind, name)
  end
  local methods = method and kind ~= "own" and known[kind].calls
  return known.clients[key]
    or methods
      and reach.lineage(check, name):exists(function(class)
        return methods[class .. "#" .. method]
      end)
end

---Whether a framework implements the interface, with calls that leave the process.
---@param check conformance.Check
---@param name string
function means.is_proxy(check, name)
  return weft.list(means.KNOWN):including("own"):exists(function(kind)
    return reach.is_interface(check, name) and leaves(check, kind, name)
  end)
end

local function is_of_kind(check, unit, use, kind)
  local known = check:once(memory)
  if not unit.language then
    return not use.target:find("Exception$") and leaves(check, kind, use.target, use.target_member)
  elseif kind == "own" then
    return #check.mapping:match(known.own, use.target) > 0
  end
  return known[kind].imports[use.target] and not check.code.by_name[use.target]
end

---A test of whether a use is one of a means of these kinds.
---@param check conformance.Check
---@param kinds conformance.Means[]
---@return fun(use: weft.ClassUse, unit: conformance.Unit): any
function means.of(check, kinds)
  local all, name = check:once(memory).verdicts, table.concat(kinds, " ")
  all[name] = all[name] or {}
  local verdicts = all[name]
  return function(use, unit)
    if not (unit.language or USING[use.kind]) then
      return false
    end
    local key = use.target .. "#" .. (use.target_member or "")
    if verdicts[key] == nil then
      verdicts[key] = weft.list(kinds):exists(function(kind)
        return is_of_kind(check, unit, use, kind)
      end)
    end
    return verdicts[key]
  end
end

---Whether the units, or their helpers, use a means of one of the kinds, or one that the view adds.
---@param check conformance.Check
---@param units conformance.Unit[]
---@param kinds conformance.Means[]
---@param lends? fun(part: weft.Object): any picks the parts whose code may serve as helpers too
function means.calls_out(check, units, kinds, lends)
  return reach.finds(check, units, means.of(check, weft.list(kinds):including("own")), lends)
end

return means
