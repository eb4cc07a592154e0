-- What a criterion may ask about compiled classes, as far as those that were given tell.
local Code = require("transforms.conformance.code")
local Inference = require("transforms.conformance.code.inference")
local hierarchy = require("transforms.conformance.code.hierarchy")
local patterns = require("transforms.conformance.matching.patterns")
local references = require("transforms.conformance.references")
local signatures = require("transforms.conformance.code.signatures")
local views = require("transforms.conformance.views")
local weft = require("weft")

local classes = {
  declared = hierarchy.declared,
  direct_supertypes = hierarchy.direct_supertypes,
  has_flag = hierarchy.has_flag,
  is_call = references.is_call,
  matches_any = patterns.matches_any,
  members = hierarchy.members,
  name_of_path = Code.class_name,
  supertypes = hierarchy.supertypes,
  unread_supertype = hierarchy.unread_supertype,
}

classes.PUBLIC, classes.PRIVATE = hierarchy.PUBLIC, hierarchy.PRIVATE
classes.STATIC, classes.FINAL, classes.ANNOTATION = hierarchy.STATIC, hierarchy.FINAL, hierarchy.ANNOTATION
classes.INTERFACE, classes.ABSTRACT, classes.SYNTHETIC = hierarchy.INTERFACE, hierarchy.ABSTRACT, hierarchy.SYNTHETIC
classes.TRANSIENT, classes.VARARGS, classes.ENUM = 0x80, 0x80, 0x4000

local PRIMITIVES = signatures.PRIMITIVES

---The types in a descriptor as Java spells them: a field's one, or a method's parameters and then its result.
---@param descriptor string
---@return string[]
function classes.descriptor_types(descriptor)
  local types, at = {}, 1
  while true do
    local dimensions, letter, after = descriptor:match("^[()]*(%[*)(%u)()", at)
    if not letter then
      return types
    end
    local name = PRIMITIVES[letter] or descriptor:match("^[^;]*", after)
    types[#types + 1] = name .. ("[]"):rep(#dimensions)
    at = PRIMITIVES[letter] and after or after + #name + 1
  end
end

---@param descriptor string of a method; a field has none
---@return weft.List types
function classes.parameter_types(descriptor)
  return weft.list(classes.descriptor_types(descriptor:match("^%(.*%)") or ""))
end

---@param descriptor string of a method or a field
---@return string type
function classes.result_type(descriptor)
  return classes.descriptor_types(descriptor:match("[^)]*$"))[1] or "void"
end

---@param declaration { flags: integer } a method or a class
function classes.is_abstract(declaration)
  return declaration.flags & classes.ABSTRACT ~= 0
end

---Whether a class of --classes is abstract, or an interface.
---@param code conformance.Code
---@return boolean
function classes.is_abstract_class(code, name)
  return code.by_name[name] ~= nil and hierarchy.has_flag(code, name, hierarchy.ABSTRACT)
end

---Whether a class has its supertype by `implements`. One that was not given is known by how it is reached.
---@param code conformance.Code
function classes.realizes(code, name, super)
  local class = code:class(name)
  if class and class.flags & hierarchy.INTERFACE ~= 0 then
    return false
  end
  return not hierarchy.supertypes(code, name):including(name):exists(function(each)
    return code:class(each) and code:class(each).super == super
  end)
end

---Whether a value of one type may be given for another, as far as the classes that were given tell.
---@param code conformance.Code
---@return "yes"|"no"|"unknown"
function classes.assignability(code, from, to)
  local function read(text)
    return signatures.parse(text) or signatures.named(text)
  end
  local verdict = Inference.new(code):assign(read(from), read(to))
  return verdict == "raw" and "yes" or verdict --[[@as "no"|"unknown"]]
end

---The classes that an element stands for. Those of the JDK are known by the references to them.
---@param check conformance.Check
---@param element weft.Object
---@return weft.List names
function classes.of(check, element)
  local names = check.mapping:types(element)
  if #names > 0 or not views.is_external(element) then
    return names
  end
  return weft.list(check:references_to(check.mapping.units, element)):collect("target"):asSet():select(function(name)
    return check.mapping:matches(element, name, true) and check.code:header(name)
  end)
end

---Whether there are classes to look into. If an external element lacks them, says that they are needed.
---@param check conformance.Check
---@param element weft.Object
---@param what string such as "the ports"
---@return boolean
function classes.are_given(check, element, what)
  if #check.mapping:units_of(element) > 0 then
    return true
  elseif check:is_present(element) then
    check:unchecked(
      { element = element },
      "%s of %s cannot be checked without its classes; give --classpath",
      what,
      element
    )
  end
  return false
end

---The classes of --classes that can have instances, and have the named one among their supertypes.
---@param code conformance.Code
---@return weft.List names
function classes.implementations(code, name)
  return hierarchy.subtypes(code, name):reject(function(each)
    return classes.is_abstract_class(code, each)
  end)
end

---The field or method that a use names, in the class that declares it, if that was given.
---@param code conformance.Code
---@param use weft.ClassUse
---@return weft.ClassMember?
function classes.member_of(code, use)
  local owner, member = hierarchy.declaring(code, use.target, use.target_member, use.target_descriptor)
  return owner and member --[[@as weft.ClassMember]]
end

local ACCESSES = { read = true, write = true, ["static-read"] = true, ["static-write"] = true }
local CALLS = { call = true, ["static-call"] = true, ["method-reference"] = true }

local uses_by_unit = setmetatable({}, { __mode = "k" })

---The calls and field accesses of a class, by the name of the method that makes them, in the order of its code.
---@param code conformance.Code
---@param unit conformance.Unit
---@return table<string, weft.ClassUse[]>
function classes.touches(code, unit)
  if not uses_by_unit[unit] then
    local touches = weft.list(code:uses(unit)):select(function(use)
      return CALLS[use.kind] or ACCESSES[use.kind]
    end)
    uses_by_unit[unit] = touches:groupBy("member")
  end
  return uses_by_unit[unit]
end

---The calls and field accesses into the classes that `is_goal` picks, by the methods or by those that they call.
---Methods go by name, so overloads count as one. A call of an abstract class leads to its only implementation.
---@param code conformance.Code
---@param methods weft.ClassMember[]
---@param is_goal fun(class: string, use: weft.ClassUse): any
---@return { unit: conformance.Unit, use: weft.ClassUse }[]
function classes.reached(code, methods, is_goal)
  local queue, seen, found = {}, {}, {}
  local function visit(class, name)
    local key, unit = class .. " " .. name, code.by_name[class]
    if unit and unit.index and not seen[key] then
      queue[#queue + 1] = { unit = unit, name = name }
    end
    seen[key] = true
  end
  local function dispatch(class, name)
    local implementations = classes.is_abstract_class(code, class) and classes.implementations(code, class) or {}
    local receiver = #implementations == 1 and implementations[1] or class
    visit(receiver, name)
    for _, super in ipairs(code.by_name[receiver] and hierarchy.supertypes(code, receiver) or {}) do
      visit(super, name)
    end
  end
  local function follow(use)
    local unit = code.by_name[use.target]
    dispatch(use.target, use.target_member)
    -- An anonymous class is made in order to be called.
    for _, method in ipairs(unit and unit.enclosing and hierarchy.declared(code, use.target, "methods") or {}) do
      visit(use.target, method.name)
    end
  end
  for _, method in ipairs(methods) do
    local start = method.flags and classes.is_abstract(method) and dispatch or visit
    start(method.owner, method.name)
  end
  for _, method in ipairs(queue) do
    for _, use in ipairs(classes.touches(code, method.unit)[method.name] or {}) do
      if is_goal(use.target, use) then
        found[#found + 1] = { unit = method.unit, use = use }
      elseif CALLS[use.kind] then
        follow(use)
      end
    end
  end
  return found
end

return classes
