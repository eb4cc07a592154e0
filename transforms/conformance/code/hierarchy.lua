-- Supertypes and inherited members, as far as the classes that were given and the JDK show them.
local tables = require("weft.tables")
local weft = require("weft")

local hierarchy = {}

hierarchy.INTERFACE, hierarchy.ABSTRACT, hierarchy.SYNTHETIC, hierarchy.ANNOTATION = 0x200, 0x400, 0x1000, 0x2000

local PUBLIC, PRIVATE, PROTECTED, STATIC = 0x1, 0x2, 0x4, 0x8
hierarchy.PUBLIC, hierarchy.PRIVATE, hierarchy.STATIC, hierarchy.FINAL = PUBLIC, PRIVATE, STATIC, 0x10
local NATIVE_VARARGS = 0x180
local OBJECT = "java.lang.Object"

---Whether the class was given, and has one of the flags.
---@param code conformance.Code
---@param name string
---@param flags integer
---@return boolean
function hierarchy.has_flag(code, name, flags)
  local class = code:header(name)
  return class ~= nil and class.flags & flags ~= 0
end

---@param class weft.ClassHeader?
---@return string[]
function hierarchy.direct_supertypes(class)
  return class and weft.list({ class.super }):union(class.interfaces) or {}
end

---All proper supertypes, nearest first.
---@param code conformance.Code
---@param name string
---@return weft.List
function hierarchy.supertypes(code, name)
  local queue, seen = { name }, { [name] = true }
  for _, current in ipairs(queue) do
    for _, super in ipairs(hierarchy.direct_supertypes(code:header(current))) do
      queue[#queue + 1] = not seen[super] and super or nil
      seen[super] = true
    end
  end
  table.remove(queue, 1)
  return weft.list(queue)
end

local direct_subtypes = setmetatable({}, { __mode = "k" })

---All proper subtypes among the classes of --classes.
---@param code conformance.Code
---@param name string
---@return weft.List
function hierarchy.subtypes(code, name)
  if not direct_subtypes[code] then
    direct_subtypes[code] = {}
    for _, unit in ipairs(code.units) do
      for _, super in ipairs(unit.index and hierarchy.direct_supertypes(code:header(unit.name)) or {}) do
        tables.append(direct_subtypes[code], super, unit.name)
      end
    end
  end
  return weft.list({ name }):closure(function(each)
    return direct_subtypes[code][each]
  end)
end

---A supertype that was not given, and so may hide members and further supertypes.
---@param code conformance.Code
---@return string?
function hierarchy.unread_supertype(code, name)
  return hierarchy.supertypes(code, name):any(function(super)
    return super ~= OBJECT and not code:header(super)
  end)
end

---The fields or methods that the class's own source declares. Of the JDK's classes, only those of their API.
---@param code conformance.Code
---@param which "fields"|"methods"
---@return weft.List members
function hierarchy.declared(code, name, which)
  local class = code:class(name)
  local hides = class and class.is_platform
  return weft.list(class and class[which] or {}):select(function(member)
    local is_internal = hides and member.flags & (PUBLIC | PROTECTED) == 0
    return not is_internal and member.flags & hierarchy.SYNTHETIC == 0 and member.name:sub(1, 1) ~= "<"
  end)
end

---The fields or methods of a class and of its supertypes, nearest first. Those of Object tell nothing of a class,
---and would pass for a missing `notify` or `wait`.
---@param code conformance.Code
---@param which "fields"|"methods"
---@return weft.List members
function hierarchy.members(code, name, which)
  return weft.list({ name }):union(hierarchy.supertypes(code, name):excluding(OBJECT)):collect(function(class)
    return hierarchy.declared(code, class, which)
  end)
end

---The class and its supertypes in the order in which the JVM searches them (JVMS 5.4.3.2 to 5.4.3.4): for a field, a
---class's interfaces come before its superclass; for a method, all superclasses come first.
local function search_order(code, name, is_method)
  local order, seen, pending = weft.list(), {}, { name }
  while #pending > 0 do
    local current = table.remove(pending)
    local header = not seen[current] and code:header(current)
    order[#order + 1] = not seen[current] and current or nil
    seen[current] = true
    if header then
      local supertypes = is_method and hierarchy.direct_supertypes(header)
        or weft.list(header.interfaces):union({ header.super })
      for index = #supertypes, 1, -1 do
        pending[#pending + 1] = supertypes[index]
      end
    end
  end
  return order
end

---The methods of MethodHandle and VarHandle are called with any descriptor.
local function takes_any(member)
  return member.flags & NATIVE_VARARGS == NATIVE_VARARGS and member.owner:find("^java%.lang%.invoke%.") ~= nil
end

---@param class weft.ClassDeclarations
---@return weft.ClassMember?
local function member_of(class, which, name, descriptor)
  for _, member in ipairs(class[which]) do
    if member.name == name and (member.descriptor == (descriptor or member.descriptor) or takes_any(member)) then
      return member
    end
  end
end

---Of the methods that interfaces offer, one that no other overrides, and with a body if there is such a one.
---@param offered weft.List
---@return weft.ClassMember?
local function most_specific(code, offered)
  local overridden = tables.set(offered:collect(function(method)
    return hierarchy.supertypes(code, method.owner)
  end))
  local specific = offered:reject(function(method)
    return overridden[method.owner]
  end)
  return specific:any(function(method)
    return method.flags & hierarchy.ABSTRACT == 0
  end) or specific[1]
end

---Resolves a reference to a field or a method as the JVM does. A supertype that was not given is passed over.
---@param code conformance.Code
---@param class string the class that the reference names
---@param name string
---@param descriptor? string without it, the first method of the name is taken, or else the first field
---@return string? owner the class that declares the member
---@return weft.ClassMember|weft.List found the member; or, without an owner, the classes that could not be read
function hierarchy.declaring(code, class, name, descriptor)
  local is_method = not descriptor or descriptor:sub(1, 1) == "("
  local unread, offered = weft.list(), weft.list()
  local start = code:header(class)
  local from_interface = start and start.flags & hierarchy.INTERFACE ~= 0
  for _, each in ipairs(name == "<init>" and { class } or search_order(code, class, is_method)) do
    local declarations = code:class(each)
    local member = declarations and member_of(declarations, is_method and "methods" or "fields", name, descriptor)
    if not declarations then
      unread:add(each)
    elseif member and (each == class or not is_method) then
      return each, member
    elseif member and declarations.flags & hierarchy.INTERFACE ~= 0 then
      offered[#offered + 1] = member.flags & (PRIVATE | STATIC) == 0 and member or nil
    elseif member and (not from_interface or member.flags & PUBLIC ~= 0) then
      return each, member
    end
  end
  local method = most_specific(code, offered)
  if method then
    return method.owner, method
  elseif not descriptor then
    for _, each in ipairs(search_order(code, class, false)) do
      local declarations = code:class(each)
      local field = declarations and member_of(declarations, "fields", name)
      if field then
        return each, field
      end
    end
  end
  return nil, unread
end

return hierarchy
