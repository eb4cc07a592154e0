-- The classes whose declarations settle what a view says of an element.
local classes = require("weft.viewpoints.classes")
local weft = require("weft")

local declarations = {}

---The element's classes. Those of an external element may be the JDK's, which it names outright.
---@param check conformance.Check
---@param element weft.Object
---@return weft.List names
function declarations.classes(check, element)
  local given = check.mapping:types(element)
  return (#given > 0 or not element.external) and given
    or weft.list(element.class):select(function(name)
      return check.code:header(name)
    end)
end

local function report_unread(check, element)
  local advice = element.external and "give them with --classpath" or "only class files show declarations"
  check:unchecked({ element = element }, "the classes of %s were not read; %s", element, advice)
  return true
end

---The same, and says so once if the element is there but has none: it is external, or its code is source files.
---@param check conformance.Check
---@param element weft.Object
---@return weft.List names
function declarations.required(check, element)
  local found = declarations.classes(check, element)
  if #found == 0 and check:is_present(element) then
    check:once_for(report_unread, element)
  end
  return found
end

---The elements of the class, and their ancestors in the view.
---@param check conformance.Check
---@param class string
---@param parents weft.Selector
---@return weft.List
function declarations.lineage(check, class, parents)
  local own = check.mapping:standing_for(class)
  return own:union(own:closure(parents))
end

---The elements of those supertypes of a class that are none of the declared elements'.
---@param check conformance.Check
---@param class string
---@param declared weft.List
---@return weft.List
function declarations.undeclared_above(check, class, declared)
  local found = classes.supertypes(check.code, class):collect(function(super)
    local elements = check.mapping:standing_for(super)
    return elements:intersection(declared):isEmpty() and elements[1] or nil
  end)
  return found:asSet()
end

return declarations
