-- Supertypes and inherited members, as far as the classes that were given show them.
local weft = require("weft")

local hierarchy = {}

hierarchy.PRIVATE, hierarchy.STATIC, hierarchy.FINAL = 0x2, 0x8, 0x10
hierarchy.TRANSIENT, hierarchy.INTERFACE, hierarchy.SYNTHETIC = 0x80, 0x200, 0x1000
local ABSTRACT = 0x400

---@param class weft.ClassDeclarations?
---@return string[]
function hierarchy.direct_supertypes(class)
  return class and weft.list({ class.super }):union(class.interfaces) or {}
end

---All proper supertypes, nearest first.
---@param code conform.Code
---@param name string
---@return weft.List
function hierarchy.supertypes(code, name)
  local queue, seen = { name }, { [name] = true }
  for _, current in ipairs(queue) do
    for _, super in ipairs(hierarchy.direct_supertypes(code:class(current))) do
      queue[#queue + 1] = not seen[super] and super or nil
      seen[super] = true
    end
  end
  table.remove(queue, 1)
  return weft.list(queue)
end

---A supertype that was not given, and so may hide members and further supertypes.
---@param code conform.Code
---@return string?
function hierarchy.unread_supertype(code, name)
  return hierarchy.supertypes(code, name):any(function(super)
    return super ~= "java.lang.Object" and not code:class(super)
  end)
end

---The fields or methods that the class's own source declares.
---@param code conform.Code
---@param which "fields"|"methods"
---@return weft.List members
function hierarchy.declared(code, name, which)
  local class = code:class(name)
  return weft.list(class and class[which] or {}):select(function(member)
    return member.flags & hierarchy.SYNTHETIC == 0 and member.name:sub(1, 1) ~= "<"
  end)
end

---The fields or methods of a class and of its supertypes, nearest first.
---@param code conform.Code
---@param which "fields"|"methods"
---@return weft.List members
function hierarchy.members(code, name, which)
  local members = hierarchy.declared(code, name, which)
  for _, super in ipairs(hierarchy.supertypes(code, name)) do
    members:addAll(hierarchy.declared(code, super, which))
  end
  return members
end

local PRIMITIVES =
  { B = "byte", C = "char", D = "double", F = "float", I = "int", J = "long", S = "short", Z = "boolean", V = "void" }

---The types in a descriptor as Java spells them: a field's one, or a method's parameters and then its result.
---@param descriptor string
---@return string[]
function hierarchy.descriptor_types(descriptor)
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

---@param method weft.ClassMember
function hierarchy.is_abstract(method)
  return method.flags & ABSTRACT ~= 0
end

---Whether a class has its supertype by `implements`. One that was not given is known by how it is reached.
---@param code conform.Code
function hierarchy.realizes(code, name, super)
  local class = code:class(name)
  if class and class.flags & hierarchy.INTERFACE ~= 0 then
    return false
  end
  return not hierarchy.supertypes(code, name):including(name):exists(function(each)
    return code:class(each) and code:class(each).super == super
  end)
end

local BOXES = { char = "Character", int = "Integer" }

local function boxed(name)
  return name:find("^%l+$") and "java.lang." .. (BOXES[name] or name:gsub("^.", string.upper)) or name
end

local FINAL_TYPES =
  weft.list({ "String", "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double" })

---Whether a value of one type may be given for another, as far as the classes that were given tell.
---@param code conform.Code
---@return "yes"|"no"|"unknown"
function hierarchy.assignability(code, from, to)
  if from:find("%]$") and to:find("%]$") and from:find("%.") and to:find("%.") then
    return hierarchy.assignability(code, from:sub(1, -3), to:sub(1, -3))
  elseif from == "void" or to == "void" then
    return "no"
  end
  from, to = boxed(from), boxed(to)
  local lineage = hierarchy.supertypes(code, from):including(from)
  if to == "java.lang.Object" or lineage:includes(to) then
    return "yes"
  end
  local is_closed = from:find("%]$") or to:find("%]$") or FINAL_TYPES:includes(to:match("^java%.lang%.(.*)") or "")
  local may_hide = lineage:exists(function(each)
    return each ~= "java.lang.Object" and not code:class(each) and (to:find("^java%.") or not each:find("^java%."))
  end)
  return may_hide and not is_closed and "unknown" or "no"
end

return hierarchy
