-- Calls on the interface of an element: a server, a service, a protocol or a contract.
local weft = require("weft")
local application = require("transforms.conformance.connections.application")
local classes = require("weft.ecore.classes")
local hierarchy = require("transforms.conformance.code.hierarchy")
local references = require("transforms.conformance.references")
local strings = require("weft.strings")
local tables = require("weft.tables")

local calls = {}

local OF_OBJECT = strings.set("clone equals finalize getClass hashCode notify notifyAll toString wait")

---Whether the use calls a method that not every object has.
---@param use weft.ClassUse
function calls.is_request(use)
  -- A call on an array, as of `clone`, names the class of its items and no member.
  return references.is_call(use) and not OF_OBJECT[use.target_member or "clone"]
end

---The `operations` of an element, which a user's own viewpoint need not have.
---@param element weft.Object
---@return string[]
function calls.operations(element)
  return classes.of_object(element).by_name.operations and element.operations or {}
end

local function method_names(check, name)
  return tables.set(hierarchy.members(check.code, name, "methods"):collect("name"))
end

---The types of an element that are called, as opposed to those that it passes.
---@return weft.List names
local function called_types(check, element, operations)
  local all = check.mapping:types(element)
  local called = all:select(function(name)
    local methods = operations and method_names(check, name)
    return not operations
      or application.is_abstract(check, name)
      or weft.list(operations):exists(function(operation)
        return methods[operation]
      end)
  end)
  return called[1] and called or all
end

---A test of whether a use calls a method of the element, on one of its types or on a subtype.
---@param check conformance.Check
---@param element weft.Object
---@param operations? string[] given these, a class that has none of them is only passed, not called
---@return fun(use: weft.ClassUse, unit?: conformance.Unit): any
function calls.of(check, element, operations)
  local interfaces = tables.set(called_types(check, element, operations))
  local is_given, offers = tables.set(check.mapping:types(element)), {}
  ---The names of the element's methods that a class has, or `true` where they are not known.
  local function offered_by(class)
    local names = {}
    for _, name in ipairs(application.lineage(check, class)) do
      local is_unread = not is_given[name] and check.mapping:matches(element, name, true)
      if is_unread or interfaces[name] and hierarchy.unread_supertype(check.code, name) then
        return true
      end
      tables.set(interfaces[name] and tables.keys(method_names(check, name)) or {}, names)
    end
    return names
  end
  return function(use, unit)
    if unit and unit.language then
      return check.mapping:matches(element, use.target)
    elseif calls.is_request(use) then
      offers[use.target] = offers[use.target] or offered_by(use.target)
      return offers[use.target] == true or offers[use.target][use.target_member]
    end
  end
end

---A test of whether a use calls an interface of the application that no part owns and that the units implement.
---@param check conformance.Check
---@param units conformance.Unit[]
---@return fun(use: weft.ClassUse): any
function calls.of_shared_interface(check, units)
  local supertypes
  return function(use)
    local name = use.target
    if calls.is_request(use) and check.code.by_name[name] and check.mapping:owners(name):isEmpty() then
      supertypes = supertypes
        or tables.set(weft.list(units):collect(function(unit)
          return hierarchy.supertypes(check.code, unit.name)
        end))
      return supertypes[name] and application.is_interface(check, name)
    end
  end
end

return calls
