-- From the names that scripts use to EClasses.
local host = require("weft.host")
local list = require("weft.lists")
local metamodels = require("weft.metamodels")
local store = require("weft.store")

local class_names = {}

local function with_subpackages(packages)
  return list(packages):union(list(packages):closure("eSubpackages")):asSet()
end

-- A kind test would look its class up here.
local function classes_in(packages)
  return with_subpackages(packages):collect("eClassifiers"):select(function(classifier)
    return store.class_name(classifier) == "EClass"
  end)
end

local function named(name, packages)
  return classes_in(packages):select(function(class)
    return class.name == name
  end)
end

local function label(package)
  return package.name or package.nsURI or "?"
end

local function fail_unknown(name, packages)
  local scope = list(packages):reject(metamodels.is_built_in)
  scope = #scope > 0 and scope or list(packages)
  local owner = #scope == 1 and ("package %s has no"):format(label(scope[1]))
    or ("the packages %s have no"):format(scope:collect(label):join(", "))
  local hint = host.suggest(name, classes_in(packages):collect("name"))
  host.raise("model/unknown-class", nil, "%s class '%s'%s", owner, name, hint)
end

---@param packages (string|weft.Object)[]
---@return weft.List
function class_names.packages(packages)
  return list(packages):collect(function(package)
    return store.is_object(package) and package or metamodels.get(package --[[@as string]])
  end)
end

---@param package weft.Object
---@return weft.Object
function class_names.outermost(package)
  return package.eSuperPackage and class_names.outermost(package.eSuperPackage) or package
end

local function qualified_scope(qualifier, packages)
  local function is_meant(package)
    return package.name == qualifier
  end
  local scope = with_subpackages(packages):select(is_meant)
  local outer, inner = qualifier:match("^(.+)%.([^.]+)$")
  if #scope == 0 and outer and not metamodels.find(qualifier) then
    return qualified_scope(inner, qualified_scope(outer, packages))
  end
  if #scope == 0 and not metamodels.find(qualifier) then
    scope = store.packages():select(is_meant) -- a part of a built-in metamodel
  end
  return #scope > 0 and scope or { metamodels.get(qualifier) }
end

---@param name string|weft.Object `Class`, `package.Class`, or an EClass already
---@param packages (string|weft.Object)[] where a bare name is looked up, in order; if none, it must be unique
---@return weft.Object
function class_names.find(name, packages)
  if store.is_object(name) then
    return name --[[@as weft.Object]]
  elseif type(name) ~= "string" then
    host.raise("script/error", nil, "a class or its name is expected, not %s", name)
  end
  local qualifier, bare = name:gsub("::", "."):match("^(.+)%.([^.]+)$")
  local scope = class_names.packages(packages)
  if qualifier then
    scope = qualified_scope(qualifier, scope)
    return named(bare, scope)[1] or fail_unknown(bare, scope)
  elseif name == "EObject" then
    return class_names.find("ecore.EObject", {})
  elseif #scope > 0 then
    return named(name, scope)[1] or fail_unknown(name, scope)
  end
  local found = named(name, store.packages():reject(metamodels.is_built_in))
  found = #found > 0 and found or named(name, store.packages())
  if #found > 1 then
    local first, second = label(found[1].ePackage), label(found[2].ePackage)
    local format = "the class '%s' is ambiguous: write %s.%s or %s.%s"
    host.raise("model/ambiguous-class", nil, format, name, first, name, second, name)
  end
  return found[1] or fail_unknown(name, store.packages())
end

-- A kind test compares a bare name with the object's own class names, so it only has to exist somewhere.
function store.hooks.class_for_test(name, package)
  if name:find("[.:]") then
    return class_names.find(name, list({ package }):union(list({ package }):closure("eSuperPackage")))
  end
  local everywhere = store.packages():including(package):asSet()
  return #named(name, { package }) > 0 or #named(name, everywhere) > 0 or fail_unknown(name, everywhere)
end

return class_names
