-- Where an aspect's marker has to be, and whether it is there.
local annotations = require("weft.viewpoints.annotations")
local classes = require("weft.viewpoints.classes")
local strings = require("weft.strings")
local tables = require("weft.tables")
local types = require("weft.viewpoints.types")
local weft = require("weft")

local markers = {}

---@class aspects.Place a class, or one of its methods
---@field name string
---@field class string
---@field line? integer
---@field is_marked boolean

local OF_OBJECT = strings.set("equals(Ljava.lang.Object;) hashCode() toString() clone() finalize()")

-- Only a weaver can advise a private or a static method.
local function can_advise(aspect, method)
  return aspect.woven or method.flags & (classes.PRIVATE | classes.STATIC) == 0
end

local function is_entry_point(aspect, method)
  return method.flags & (classes.PUBLIC | classes.ABSTRACT) == classes.PUBLIC
    and can_advise(aspect, method)
    and not OF_OBJECT[method.name .. method.descriptor:match("^.*%)")]
end

local function has_entry_point(code, aspect, class)
  return classes.declared(code, class, "methods"):exists(function(method)
    return is_entry_point(aspect, method)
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

local function needs_marker(code, aspect, name)
  local class = code:class(name)
  local is_plain = class.flags & (classes.INTERFACE | classes.ENUM | classes.SYNTHETIC) == 0
  if not is_plain or name:find("%$%d") or is_data(code, name) then
    return false
  elseif code:source_name(name) ~= name then
    return class.flags & classes.PUBLIC ~= 0 and has_entry_point(code, aspect, name)
  end
  return aspect.woven or has_instances(class)
end

-- Spring looks for its annotations on interfaces and on overridden methods too, where Java does not.
local function passes_down(check, aspect, declaration)
  return weft.list(declaration and declaration.annotations):exists(function(name)
    local is_of_spring = name:find("^org%.springframework%.") or name:find("^ja%a+%.transaction%.Transactional$")
    return is_of_spring and annotations.is(check, name, aspect.marker)
  end)
end

local function is_annotated(check, aspect, class)
  return check:is_annotated(check.code:header(class), aspect.marker)
end

local function marks_class(check, aspect, class)
  return is_annotated(check, aspect, class)
    or classes.supertypes(check.code, class):exists(function(super)
      return passes_down(check, aspect, check.code:header(super))
    end)
end

---@param method conformance.Method
local function marks_method(check, aspect, method)
  return check:is_annotated(method.member, aspect.marker)
    or method.declarations:exists(function(member)
      return passes_down(check, aspect, member)
    end)
end

local function advisable_methods(code, aspect, class)
  return types.methods(code, types.instance(code, class), function(member)
    return can_advise(aspect, member) and not code:header(member.owner).is_platform
  end)
end

local function class_place(check, aspect, class)
  local is_marked = marks_class(check, aspect, class)
    or advisable_methods(check.code, aspect, class):exists(function(method)
      return marks_method(check, aspect, method)
    end)
  return { name = check.code:source_name(class), class = class, is_marked = is_marked }
end

-- A class answers for what it inherits from the judged code, unless the class that declares it has to.
local function method_places(check, aspect, class, is_asked)
  local code, is_class_marked = check.code, marks_class(check, aspect, class)
  return advisable_methods(code, aspect, class):collect(function(method)
    local member, owner = method.member, method.member.owner
    local is_answerable = owner == class or (code.by_name[owner] and not is_asked[owner])
    if is_answerable and is_entry_point(aspect, member) then
      local parameters = classes.parameter_types(member.descriptor):join(", ")
      return {
        name = ("%s.%s(%s)"):format(code:source_name(class), member.name, parameters),
        class = class,
        line = owner == class and member.line or nil,
        is_marked = is_class_marked or marks_method(check, aspect, method) or marks_class(check, aspect, owner),
      }
    end
  end)
end

---The classes or methods of a module that must have the marker.
---@param check conformance.Check
---@return aspects.Place[]
function markers.places(check, aspect, module)
  local names = weft.list(check.mapping:units_of(module)):select("index"):collect("name"):asSet():select(function(name)
    return aspect.markerOn ~= "somePlace" and needs_marker(check.code, aspect, name)
  end)
  local is_asked = tables.set(names)
  return names:collect(function(class)
    if aspect.markerOn == "everyPublicMethod" then
      return method_places(check, aspect, class, is_asked)
    end
    return not classes.is_abstract_class(check.code, class) and class_place(check, aspect, class) or nil
  end)
end

---Whether a class has a method with a body that its own marker, or that of the class, applies to.
---@param check conformance.Check
function markers.is_to_be_woven(check, aspect, class)
  if is_annotated(check, aspect, class) and has_entry_point(check.code, aspect, class) then
    return true
  end
  return classes.declared(check.code, class, "methods"):exists(function(method)
    return not classes.is_abstract(method) and check:is_annotated(method, aspect.marker)
  end)
end

return markers
