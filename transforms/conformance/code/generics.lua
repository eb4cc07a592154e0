-- The supertypes and methods of a class, with the type arguments that it gives them.
local hierarchy = require("transforms.conformance.code.hierarchy")
local signatures = require("transforms.conformance.code.signatures")
local tables = require("weft.tables")
local weft = require("weft")

local generics = {}

local PRIVATE, STATIC = hierarchy.PRIVATE, hierarchy.STATIC

generics.OBJECT = signatures.named("java.lang.Object")

local class_signatures = setmetatable({}, { __mode = "k" })

---@param code conformance.Code
---@return conformance.Signature? nil if the class was not given
function generics.signature(code, name)
  local class = code:header(name)
  if class and not class_signatures[class] then
    class_signatures[class] = signatures.read(class.signature)
      or { variables = {}, types = weft.list(hierarchy.direct_supertypes(class)):collect(signatures.named) }
  end
  return class and class_signatures[class]
end

local function open(name)
  return { kind = "open", name = name, uppers = {}, lowers = {} }
end

---A variable without a binding is one of a method or class further out, and may stand for anything.
---@param type conformance.Type
---@param bindings table<string, conformance.Type>
---@return conformance.Type
local function substitute(type, bindings)
  if type.kind == "variable" then
    return bindings[type.name] or open(type.name)
  end
  return signatures.map(type, function(part)
    return substitute(part, bindings)
  end)
end

---@param type conformance.Type
---@return conformance.Type
function generics.erase(type)
  local seen = {}
  while type.uppers and not seen[type] do
    seen[type], type = true, type.uppers[1] or generics.OBJECT
  end
  if type.kind == "array" then
    return { kind = "array", element = generics.erase(type.element) }
  end
  return type.arguments and signatures.named(type.name) or generics.OBJECT
end

---What the variables of a class stand for in one of its types.
---@param code conformance.Code
---@param type conformance.Type
---@return table<string, conformance.Type>? nil for a raw type
local function bindings_of(code, type)
  local signature = generics.signature(code, type.name)
  local variables = signature and signature.variables or {}
  if #variables ~= #type.arguments then
    return nil
  end
  local bindings = {}
  for index, variable in ipairs(variables) do
    bindings[variable.name] = type.arguments[index]
  end
  return bindings
end

---Binds each variable to a new open one that has its bounds.
local function open_all(variables, bindings)
  local opened = weft.list(variables):collect(function(variable)
    bindings[variable.name] = open(variable.name)
    return bindings[variable.name]
  end)
  for index, variable in ipairs(variables) do
    for number, bound in ipairs(variable.bounds) do
      opened[index].uppers[number] = substitute(bound, bindings)
    end
  end
  return opened
end

---The type of some instance of a class: its type arguments are open.
---@param code conformance.Code
---@return conformance.Type
function generics.instance(code, name)
  local signature = generics.signature(code, name)
  return signatures.named(name, signature and open_all(signature.variables, {}))
end

---A class type and all its supertypes, nearest first.
---@param code conformance.Code
---@param type conformance.Type
---@return weft.List
function generics.lineage(code, type)
  local queue, seen = weft.list({ type }), { [type.name] = true }
  for _, current in ipairs(queue) do
    local signature, bindings = generics.signature(code, current.name), bindings_of(code, current)
    for _, super in ipairs(signature and signature.types or {}) do
      if super.kind == "class" and not seen[super.name] then
        seen[super.name] = true
        queue:add(bindings and substitute(super, bindings) or generics.erase(super))
      end
    end
  end
  return queue
end

---The type of a field that a class declares or inherits, with the type arguments that the class gives its supertypes.
---@param code conformance.Code
---@param name string of the class
---@param field weft.ClassMember
---@return conformance.Type
function generics.field(code, name, field)
  local owner = generics.lineage(code, generics.instance(code, name)):indexBy("name")[field.owner]
  local bindings = owner and bindings_of(code, owner)
  local signature = bindings and signatures.read(field.signature) or signatures.read(field.descriptor)
  return substitute(signature and signature.types[1] or generics.OBJECT, bindings or {})
end

---@class conformance.Method a method as a subtype sees it
---@field member weft.ClassMember
---@field parameters weft.List
---@field result conformance.Type
---@field declarations weft.List the member, and those that it overrides

---@return conformance.Method?
local function as_member(member, bindings)
  local generic = bindings and signatures.read(member.signature)
  local signature = generic and generic.result and generic or signatures.read(member.descriptor)
  if not (signature and signature.result) then
    return nil
  end
  local scope = tables.merge(bindings or {})
  open_all(signature.variables, scope)
  local parameters = weft.list(signature.types):collect(function(parameter)
    return substitute(parameter, scope)
  end)
  local result = substitute(signature.result, scope)
  return { member = member, parameters = parameters, result = result, declarations = weft.list({ member }) }
end

local function is_inherited(code, member)
  local is_of_interface = hierarchy.has_flag(code, member.owner, hierarchy.INTERFACE)
  return member.flags & (is_of_interface and PRIVATE | STATIC or PRIVATE) == 0
end

---The methods that a class type declares or inherits, without bridges and those that are overridden.
---@param code conformance.Code
---@param type conformance.Type
---@param wanted fun(member: weft.ClassMember): any
---@return weft.List methods
function generics.methods(code, type, wanted)
  local found, by_erasure = weft.list(), {}
  for _, owner in ipairs(generics.lineage(code, type)) do
    local bindings = bindings_of(code, owner)
    for _, member in ipairs(hierarchy.declared(code, owner.name, "methods"):select(wanted)) do
      local method = (owner == type or is_inherited(code, member)) and as_member(member, bindings)
      if method then
        local key = member.name .. " " .. method.parameters:collect(generics.erase):collect(signatures.spell):join(",")
        local stored_key = member.name .. member.descriptor:match("^[^)]*")
        local overrider = by_erasure[key] or by_erasure[stored_key]
        if overrider then
          overrider.declarations:add(member)
        else
          found:add(method)
        end
        by_erasure[key], by_erasure[stored_key] = overrider or method, overrider or method
      end
    end
  end
  return found
end

return generics
