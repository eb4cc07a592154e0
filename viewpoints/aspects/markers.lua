-- Where an aspect's marker has to be, and whether it is there.
local annotations = require("weft.viewpoints.annotations")
local classes = require("weft.viewpoints.classes")
local strings = require("weft.strings")
local types = require("weft.viewpoints.types")
local weft = require("weft")

local markers = {}

---@class aspects.Place a class, or one of its methods
---@field name string
---@field class string
---@field method? weft.ClassMember

local OF_OBJECT = strings.set("equals(Ljava.lang.Object;) hashCode() toString() clone() finalize()")

-- Only a weaver can advise a static method.
local function public_methods(check, aspect, class)
  return classes.declared(check.code, class, "methods"):select(function(method)
    local excluding = classes.ABSTRACT | (aspect.woven and 0 or classes.STATIC)
    local is_of_object = OF_OBJECT[method.name .. method.descriptor:match("^.*%)")]
    return method.flags & (classes.PUBLIC | excluding) == classes.PUBLIC and not is_of_object
  end)
end

-- A supertype that was not given is known by its name.
local function is_data(code, name)
  return classes.supertypes(code, name):exists(function(super)
    local seems_thrown = not code:header(super) and (super:find("Exception$") or super:find("Error$"))
    return seems_thrown or super == "java.lang.Throwable" or super == "java.lang.Record"
  end)
end

local function has_instances(class)
  return weft.list(class.methods):exists(function(method)
    local hidden = method.name == "<init>" and classes.PRIVATE or classes.STATIC
    return method.flags & (hidden | classes.SYNTHETIC) == 0
  end)
end

local function can_be_advised(check, aspect, name)
  local class = check.code:class(name)
  if class.flags & (classes.INTERFACE | classes.ENUM | classes.SYNTHETIC) ~= 0 or is_data(check.code, name) then
    return false
  elseif check.code:source_name(name) ~= name then
    return class.flags & classes.PUBLIC ~= 0 and #public_methods(check, aspect, name) > 0
  end
  return aspect.woven or has_instances(class)
end

local function spell(code, method)
  local parameters = weft.list(classes.descriptor_types(method.descriptor))
  table.remove(parameters)
  return ("%s.%s(%s)"):format(code:source_name(method.owner), method.name, parameters:join(", "))
end

---The classes or methods of a module that must have the marker.
---@param check conformance.Check
---@return aspects.Place[]
function markers.places(check, aspect, module)
  local names = weft.list(check.mapping:units_of(module)):select("index"):collect("name"):asSet()
  return names:collect(function(class)
    if class:find("%$%d") or not can_be_advised(check, aspect, class) then
      return nil
    elseif aspect.markerOn == "everyPublicMethod" then
      return public_methods(check, aspect, class):collect(function(method)
        return { name = spell(check.code, method), class = class, method = method }
      end)
    end
    local is_concrete = not classes.is_abstract(check.code:header(class))
    return is_concrete and { name = check.code:source_name(class), class = class } or nil
  end)
end

local function markers_on(check, aspect, declaration)
  return weft.list(declaration and declaration.annotations or {}):select(function(name)
    return annotations.is(check, name, aspect.marker)
  end)
end

-- Spring looks for its annotations on interfaces and on overridden methods too, where Java does not.
local function is_searched_for(name)
  return name:find("^org%.springframework%.") or name:find("^ja%a+%.transaction%.Transactional$")
end

---@return boolean is_marked
---@return string? unread a marker on a superclass, which may or may not be inherited
local function marks_class(check, aspect, class)
  local unread
  for _, super in ipairs(classes.supertypes(check.code, class)) do
    local header = check.code:header(super)
    for _, name in ipairs(markers_on(check, aspect, header)) do
      local own, is_superclass = check.code:header(name), header.flags & classes.INTERFACE == 0
      local is_inherited = own and weft.list(own.annotations):includes("java.lang.annotation.Inherited")
      if is_searched_for(name) or (is_superclass and is_inherited) then
        return true
      elseif is_superclass and not own then
        unread = name
      end
    end
  end
  return #markers_on(check, aspect, check.code:header(class)) > 0, unread
end

---@param method conformance.Method
local function marks_method(check, aspect, method)
  return method.declarations:exists(function(member)
    local found = markers_on(check, aspect, member)
    return member == method.member and #found > 0 or found:exists(is_searched_for)
  end)
end

---Whether the marker is on the place, on its class, or for a class on one of its methods.
---@param check conformance.Check
---@param place aspects.Place
---@return boolean is_marked
---@return string? unread an annotation that was not given, and that could change a no
function markers.covers(check, aspect, place)
  local is_marked, unread = marks_class(check, aspect, place.class)
  local function is_relevant(member)
    return not check.code:header(member.owner).is_platform and (not place.method or member.name == place.method.name)
  end
  is_marked = is_marked
    or types.methods(check.code, types.instance(check.code, place.class), is_relevant):exists(function(method)
      return (not place.method or method.member == place.method) and marks_method(check, aspect, method)
    end)
  return is_marked, unread
end

---Whether a class has a method with a body that its own marker, or that of the class, applies to.
---@param check conformance.Check
function markers.is_to_be_woven(check, aspect, class)
  if check:is_annotated(check.code:header(class), aspect.marker) and #public_methods(check, aspect, class) > 0 then
    return true
  end
  return classes.declared(check.code, class, "methods"):exists(function(method)
    return not classes.is_abstract(method) and check:is_annotated(method, aspect.marker)
  end)
end

return markers
