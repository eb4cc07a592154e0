-- Supertypes and inherited members, as far as the classes that were given show them.
local weft = require("weft")

local hierarchy = {}

hierarchy.INTERFACE, hierarchy.SYNTHETIC = 0x200, 0x1000

---@param class weft.ClassDeclarations?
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
    for _, super in ipairs(hierarchy.direct_supertypes(code:class(current))) do
      queue[#queue + 1] = not seen[super] and super or nil
      seen[super] = true
    end
  end
  table.remove(queue, 1)
  return weft.list(queue)
end

---A supertype that was not given, and so may hide members and further supertypes.
---@param code conformance.Code
---@return string?
function hierarchy.unread_supertype(code, name)
  return hierarchy.supertypes(code, name):any(function(super)
    return super ~= "java.lang.Object" and not code:class(super)
  end)
end

---The fields or methods that the class's own source declares.
---@param code conformance.Code
---@param which "fields"|"methods"
---@return weft.List members
function hierarchy.declared(code, name, which)
  local class = code:class(name)
  return weft.list(class and class[which] or {}):select(function(member)
    return member.flags & hierarchy.SYNTHETIC == 0 and member.name:sub(1, 1) ~= "<"
  end)
end

---The fields or methods of a class and of its supertypes, nearest first.
---@param code conformance.Code
---@param which "fields"|"methods"
---@return weft.List members
function hierarchy.members(code, name, which)
  return weft.list({ name }):union(hierarchy.supertypes(code, name)):collect(function(class)
    return hierarchy.declared(code, class, which)
  end)
end

return hierarchy
