-- The means by which code calls out of its process: known libraries, and what a view adds in `callsOutWith`.
local weft = require("weft")
local LIBRARIES = require("transforms.conformance.connections.libraries")
local Rules = require("transforms.conformance.matching.rules")
local application = require("transforms.conformance.connections.application")
local classes = require("weft.ecore.classes")
local reach = require("transforms.conformance.connections.reach")
local strings = require("weft.strings")
local tables = require("weft.tables")
local urls = require("transforms.conformance.connections.urls")

local means = {}

---@alias conformance.Means "http"|"socket"|"rpc"|"soap"|"messaging"|"database"|"own" `own` is what the view adds

means.KNOWN = { "http", "socket", "rpc", "soap", "messaging", "database" }

local CALLING = strings.set("call static-call method-reference")
local SUBTYPING = strings.set("extends implements")

---One column of the table of libraries, for one of the known kinds.
---@param kind conformance.Means
---@param column "calls"|"proxies"|"imports"
---@return weft.List
function means.names(kind, column)
  return strings.matches(LIBRARIES[kind][column] or "", "%S+"):collect(function(name)
    return { name, name:find("^javax%.") and "jakarta" .. name:sub(#"javax" + 1) or nil }
  end)
end

---The patterns of `callsOutWith`, which not every viewpoint has.
---@param view conformance.View
---@return string[]
function means.own(view)
  return classes.of_object(view.settings).by_name.callsOutWith and view.settings.callsOutWith or {}
end

local function own_rules(check)
  return Rules.of(means.own(check.view))
end

local function is_own(check, name)
  return #check.mapping:match(check:once(own_rules), name) > 0
end

local function libraries_by_kind()
  local libraries = {}
  for _, kind in ipairs(means.KNOWN) do
    libraries[kind] = {
      calls = tables.set(means.names(kind, "calls")),
      proxies = means.names(kind, "proxies"),
      imports = tables.set(means.names(kind, "imports")),
    }
  end
  return libraries
end

---Making a client sends nothing, so a constructor must be listed itself. For a method, its class or package will do.
local function is_listed(names, class, method)
  local name = class:gsub("%$", ".")
  if names[name .. "#" .. (method or "")] then
    return true
  end
  while name and not names[name] do
    name = name:match("^(.*)%.")
  end
  return name ~= nil and method ~= "<init>"
end

local function has_any(check, declaration, patterns)
  return declaration.annotations[1]
    and patterns:exists(function(pattern)
      return check:is_annotated(declaration, pattern)
    end)
end

local function is_annotated_interface(check, name, patterns)
  local class = application.is_interface(check, name) and check.code:class(name)
  if not class or class.is_platform then
    return false
  end
  return weft.list({ class }):union(class.methods):exists(function(declaration)
    return has_any(check, declaration, patterns)
  end)
end

---Whether a call leaves the process: its class is, or extends, a library's client or a remote interface.
local function leaves(check, kind, name, method)
  local libraries, is_interface = check:once(libraries_by_kind)[kind], application.is_interface(check, name)
  return application.lineage(check, name):exists(function(class)
    if kind == "own" then
      return is_own(check, class)
    elseif class == "java.rmi.Remote" then
      return is_interface and libraries.calls[class]
    end
    return is_listed(libraries.calls, class, method)
      or is_interface and is_annotated_interface(check, class, libraries.proxies)
  end)
end

---Whether a framework implements the interface, with calls that leave the process.
---@param check conformance.Check
---@param name string
function means.is_proxy(check, name)
  return application.is_interface(check, name)
    and weft.list(means.KNOWN):including("own"):exists(function(kind)
      return leaves(check, kind, name)
    end)
end

local function memory()
  return {}
end

local function is_client_use(check, kind, use)
  local known, method = check:once(memory), use.target .. "#" .. (use.target_member or "")
  known[method] = known[method] or {}
  local verdicts = known[method]
  if verdicts[kind] == nil then
    verdicts[kind] = not use.target:find("Exception$") and leaves(check, kind, use.target, use.target_member)
  end
  return verdicts[kind]
end

---Whether the use makes an interface a repository or a mapper, which a framework implements with queries.
local function declares_queries(check, unit, use)
  local is_declaring = SUBTYPING[use.kind] and is_client_use(check, "database", use)
  if use.kind == "annotation" then
    is_declaring = has_any(check, { annotations = { use.target } }, check:once(libraries_by_kind).database.proxies)
  end
  return is_declaring and application.is_interface(check, unit.name)
end

local function is_imported(check, kind, name)
  if kind == "own" then
    return is_own(check, name)
  end
  return check:once(libraries_by_kind)[kind].imports[name] and not check.code.by_name[name]
end

local function is_of_kind(check, unit, use, kind)
  if unit.language then
    return is_imported(check, kind, use.target)
  elseif CALLING[use.kind] then
    return is_client_use(check, kind, use) or kind == "http" and urls.calls_out(check, unit, use)
  elseif kind == "database" then
    return declares_queries(check, unit, use)
  end
  return use.kind == "annotation" and is_client_use(check, kind, use)
end

---A test of whether a use is one of a means of these kinds.
---@param check conformance.Check
---@param kinds conformance.Means[]
---@return fun(use: weft.ClassUse, unit: conformance.Unit): any
function means.of(check, kinds)
  return function(use, unit)
    for _, kind in ipairs(kinds) do
      if is_of_kind(check, unit, use, kind) then
        return true
      end
    end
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
