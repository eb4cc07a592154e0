-- The ways in which the member of a use matches the patterns of `forbid`: by the class that declares it, by its name
-- there or in a supertype, or by its annotations. Uses are costly to read, so this also tells which classes can matter.
local annotations = require("transforms.conformance.code.annotations")
local hierarchy = require("transforms.conformance.code.hierarchy")
local patterns = require("transforms.conformance.matching.patterns")
local weft = require("weft")

local PRIVATE, STATIC = hierarchy.PRIVATE, hierarchy.STATIC
local OBJECT = "java.lang.Object"
local NONE = {}

---@class conformance.Way
---@field class string through which the member matches
---@field matches conformance.Match[]

---@class conformance.Resolution
---@field ways conformance.Way[]
---@field unread string[] the classes that were not given, if the member can only be from them

---@class conformance.Members
---@field private code conformance.Code
---@field private rules conformance.Rules
---@field private is_wary boolean a class that was not given matters
---@field private mattering table<string, boolean> by class
---@field private marks table<string, conformance.Match[]> by annotation
---@field private resolutions table<string, conformance.Resolution>
local Members = {}
Members.__index = Members

---@param code conformance.Code
---@param rules conformance.Rules
---@param is_wary boolean
---@return conformance.Members
function Members.new(code, rules, is_wary)
  local self = { code = code, rules = rules, is_wary = is_wary, mattering = {}, marks = {}, resolutions = {} }
  return setmetatable(self, Members)
end

---The matches of an annotation, and of those that it stands for.
---@param name string
---@return conformance.Match[]
function Members:marks_of(name)
  self.marks[name] = self.marks[name]
    or weft.list(annotations.meaning(self.code, name)):collect(function(carried)
      return self.rules:match_annotation(carried.name)
    end)
  return self.marks[name]
end

---@private
function Members:has_mark(names)
  for index = 1, #names do
    if (self.marks[names[index]] or self:marks_of(names[index]))[1] then
      return true
    end
  end
  return false
end

---Whether a field or method of the class may have a forbidden annotation. A judged class names all that it has.
---@private
function Members:may_have_marked(name)
  local unit = self.code.by_name[name]
  if unit then
    return self:has_mark(self.code:targets(unit))
  end
  local class = self.code:class(name)
  return class ~= nil and self:has_mark(weft.list(class.fields):union(class.methods):collect("annotations"))
end

---Whether a member that is used through the class could be forbidden.
---@param name string
---@return boolean
function Members:can_matter(name)
  if self.mattering[name] == nil then
    -- Set first, since class files may claim a cycle of supertypes.
    self.mattering[name] = false
    local header = self.code:header(name)
    local matters = self:is_named(name) or (self.is_wary and not header)
    for _, super in ipairs(matters and NONE or hierarchy.direct_supertypes(header)) do
      -- Compilers name Object itself for the methods that it declares, so its annotations are not passed down.
      matters = matters or (super == OBJECT and self.is_named or self.can_matter)(self, super)
    end
    self.mattering[name] = matters or (self.rules.has.annotation and self:may_have_marked(name)) or false
  end
  return self.mattering[name]
end

---@private
function Members:is_named(class)
  return (self.rules:match(class, self.code)[1] or self.rules:match_owner(class)[1]) ~= nil
end

---The member of a supertype that a use could be one of. A generic method is overridden with other parameters.
---@return weft.ClassMember?
local function overridden(code, super, use)
  local owner, member = hierarchy.declaring(code, super, use.target_member, use.target_descriptor)
  if owner then
    return member.flags & PRIVATE == 0 and member or nil
  end
  local wanted = patterns.parameter_types(use.target_descriptor)
  return hierarchy.members(code, super, "methods"):any(function(method)
    if method.name ~= use.target_member then
      return false
    end
    local own, is_generic = patterns.parameter_types(method.descriptor), (method.signature or ""):find("[(;[]T.*%)")
    return is_generic and #own == #wanted or own:join(",") == wanted:join(",")
  end)
end

local function is_virtual(member)
  return member.flags & (PRIVATE | STATIC) == 0 and member.descriptor:sub(1, 1) == "("
end

---The descriptor under which a supertype has the member of a use too, if it has or may have.
---@param declared? weft.ClassMember what the use resolves to
---@return string?
local function descriptor_in(code, super, use, declared)
  local member = overridden(code, super, use)
  if member then
    return (member == declared or is_virtual(member)) and member.descriptor or nil
  end
  local may_have = not code:header(super) and (not declared or is_virtual(declared))
  return may_have and use.target_descriptor or nil
end

---The matches with patterns for members of the class of a use, or of a supertype that has the member too.
---@private
---@return weft.List ways
function Members:by_name(use, declared)
  local supertypes = use.target_member ~= "<init>" and hierarchy.supertypes(self.code, use.target) or NONE
  return weft.list({ use.target }):union(supertypes):collect(function(class)
    if self.rules:match_owner(class)[1] then
      local descriptor = class == use.target and use.target_descriptor or descriptor_in(self.code, class, use, declared)
      return descriptor and { class = class, matches = self.rules:match_member(class, use.target_member, descriptor) }
    end
  end)
end

---@private
---@return conformance.Resolution
function Members:resolve_anew(use, is_named)
  local code, name, descriptor = self.code, use.target_member, use.target_descriptor
  local owner, found = hierarchy.declaring(code, use.target, name, descriptor)
  local ways = is_named and self:by_name(use, owner and found) or weft.list()
  local declarers = owner and { owner } or found
  -- An exception that was not given most likely has getMessage and its like from the JDK.
  if not owner and hierarchy.declaring(code, "java.lang.Throwable", name, descriptor) then
    declarers = NONE
  end
  for _, class in ipairs(declarers) do
    ways:add(class ~= use.target and { class = class, matches = self.rules:match(class, code) } or nil)
  end
  for _, annotation in ipairs(owner and found.annotations or NONE) do
    for _, match in ipairs(self:marks_of(annotation)) do
      ways:add({ class = owner, matches = { { rule = match.rule, scope = owner } } })
    end
  end
  return { ways = ways, unread = owner and NONE or found }
end

---@param use weft.ClassUse of a member
---@param is_named boolean patterns for members count
---@return conformance.Resolution
function Members:resolve(use, is_named)
  local key = use.target .. (is_named and " " or "/") .. use.target_member .. use.target_descriptor
  self.resolutions[key] = self.resolutions[key] or self:resolve_anew(use, is_named and self.rules.has.owner)
  return self.resolutions[key]
end

return Members
