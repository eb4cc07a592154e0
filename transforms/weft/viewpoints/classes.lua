-- What a criterion may ask about compiled classes, as far as those that were given tell.
local Code = require("transforms.conformance.code")
local hierarchy = require("transforms.conformance.code.hierarchy")
local patterns = require("transforms.conformance.matching.patterns")
local references = require("transforms.conformance.references")
local strings = require("weft.strings")
local weft = require("weft")

local classes = {
  declared = hierarchy.declared,
  direct_supertypes = hierarchy.direct_supertypes,
  is_call = references.is_call,
  matches_any = patterns.matches_any,
  members = hierarchy.members,
  name_of_path = Code.class_name,
  supertypes = hierarchy.supertypes,
}

classes.PRIVATE, classes.STATIC, classes.FINAL, classes.TRANSIENT = 0x2, 0x8, 0x10, 0x80
classes.INTERFACE, classes.ABSTRACT, classes.SYNTHETIC = hierarchy.INTERFACE, 0x400, hierarchy.SYNTHETIC

local PRIMITIVES =
  { B = "byte", C = "char", D = "double", F = "float", I = "int", J = "long", S = "short", Z = "boolean", V = "void" }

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

---@param method weft.ClassMember
function classes.is_abstract(method)
  return method.flags & classes.ABSTRACT ~= 0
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

local BOXES = { char = "Character", int = "Integer" }

local function boxed(name)
  return name:find("^%l+$") and "java.lang." .. (BOXES[name] or name:gsub("^.", string.upper)) or name
end

local FINAL_TYPES = strings.set("String Boolean Byte Character Short Integer Long Float Double")

---Whether a value of one type may be given for another, as far as the classes that were given tell.
---@param code conformance.Code
---@return "yes"|"no"|"unknown"
function classes.assignability(code, from, to)
  if from:find("%]$") and to:find("%]$") and from:find("%.") and to:find("%.") then
    return classes.assignability(code, from:sub(1, -3), to:sub(1, -3))
  elseif from == "void" or to == "void" then
    return "no"
  end
  from, to = boxed(from), boxed(to)
  local lineage = hierarchy.supertypes(code, from):including(from)
  if to == "java.lang.Object" or lineage:includes(to) then
    return "yes"
  end
  local is_closed = from:find("%]$") or to:find("%]$") or FINAL_TYPES[to:match("^java%.lang%.(.*)")]
  local may_hide = lineage:exists(function(each)
    local is_unread = each ~= "java.lang.Object" and not code:class(each)
    return is_unread and (to:find("^java%.") or not each:find("^java%."))
  end)
  return may_hide and not is_closed and "unknown" or "no"
end

local ACCESSES = { read = true, write = true, ["static-read"] = true, ["static-write"] = true }
local CALLS = { call = true, ["static-call"] = true, ["method-reference"] = true }

local uses_by_unit = setmetatable({}, { __mode = "k" })

local function uses_by_member(code, unit)
  if not uses_by_unit[unit] then
    local touches = weft.list(code:uses(unit)):select(function(use)
      return CALLS[use.kind] or ACCESSES[use.kind]
    end)
    uses_by_unit[unit] = touches:groupBy("member")
  end
  return uses_by_unit[unit]
end

---The calls and field accesses into the classes that `is_goal` picks, by the methods or by those that they call.
---Methods go by name, so overloads count as one.
---@param code conformance.Code
---@param methods weft.ClassMember[]
---@param is_goal fun(class: string): any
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
  local function follow(use)
    local unit = code.by_name[use.target]
    visit(use.target, use.target_member)
    for _, super in ipairs(unit and hierarchy.supertypes(code, use.target) or {}) do
      visit(super, use.target_member)
    end
    -- An anonymous class is made in order to be called.
    for _, method in ipairs(unit and unit.enclosing and hierarchy.declared(code, use.target, "methods") or {}) do
      visit(use.target, method.name)
    end
  end
  for _, method in ipairs(methods) do
    visit(method.owner, method.name)
  end
  for _, method in ipairs(queue) do
    for _, use in ipairs(uses_by_member(code, method.unit)[method.name] or {}) do
      if is_goal(use.target) then
        found[#found + 1] = { unit = method.unit, use = use }
      elseif CALLS[use.kind] then
        follow(use)
      end
    end
  end
  return found
end

return classes
