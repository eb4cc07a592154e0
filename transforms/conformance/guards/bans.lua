-- Which uses break a `forbid`: by the class or file that they name, by the class that declares their member, or by that
-- member. Uses are read only for the classes whose supertypes, members or annotations can matter.
local Doubts = require("transforms.conformance.guards.doubts")
local Mapping = require("transforms.conformance.mapping")
local Rules = require("transforms.conformance.matching.rules")
local annotations = require("transforms.conformance.code.annotations")
local hierarchy = require("transforms.conformance.code.hierarchy")
local patterns = require("transforms.conformance.matching.patterns")
local weft = require("weft")

local PRIVATE, STATIC = 0x2, 0x8
local NONE = {}

---@class conformance.Ban one pattern, with all who forbid it
---@field text string
---@field holders table<weft.Object, boolean>

---@class conformance.Breach
---@field ban conformance.Ban
---@field holder weft.Object
---@field owner? string the supertype through which the member is forbidden

---@class conformance.Breaking: conformance.Reference
---@field breach? conformance.Breach if all its uses are forbidden
---@field breaches table<string, conformance.Breach> or else by the name and descriptor of a member

---@class conformance.Bans
---@field check conformance.Check
---@field code conformance.Code
---@field rules conformance.Rules
---@field by_text table<string, conformance.Ban>
---@field doubts conformance.Doubts
---@field private holders_by_matches table<conformance.Match[], weft.List>
---@field private is_holder table<weft.Object, boolean>
---@field private depths table<string, boolean> by class, whether the members that are used of it can matter
---@field private heritage table<string, boolean> by class, whether it matters as a supertype
---@field private resolved table<string, table>
local Bans = {}
Bans.__index = Bans

---@param check conformance.Check
---@param guards conformance.Stated[]
---@return conformance.Bans
function Bans.new(check, guards)
  local self = setmetatable({ check = check, code = check.code, rules = Rules.new(), by_text = {} }, Bans)
  self.holders_by_matches, self.is_holder, self.depths, self.heritage, self.resolved = {}, {}, {}, {}, {}
  for _, guard in ipairs(guards) do
    if not self.by_text[guard.text] then
      self.by_text[guard.text] = { text = guard.text, holders = {} }
      for _, rule in ipairs(self.rules:add_any(guard.text, self.by_text[guard.text], true)) do
        rule.is_external = rule.kind == "annotation"
      end
    end
    self.by_text[guard.text].holders[guard.holder], self.is_holder[guard.holder] = true, true
  end
  self.doubts = Doubts.new(check, guards, self.rules)
  return self
end

---Those whose `forbid` holds for a class or file: the view, and the elements that have it or lie around one that has.
---@return weft.List
function Bans:holders(name)
  local mapping = self.check.mapping
  local matches = mapping:match(mapping.rules, name)
  if not self.holders_by_matches[matches] then
    local others = weft.list(matches):collect("rule"):collect("element"):reject(function(element)
      return self.check.view:is_part(element)
    end)
    local _, elements = Mapping.with_outer(mapping:owners(name):union(others))
    self.holders_by_matches[matches] = weft.list({ self.check.settings }):union(elements):select(function(holder)
      return self.is_holder[holder]
    end)
  end
  return self.holders_by_matches[matches]
end

local SEPARATORS = { package = ".", path = "/" }

---Whether the user is in the very package, folder or class that a pattern matched.
---@private
function Bans:is_inside(user, match)
  local separator = SEPARATORS[match.rule.kind] or "$"
  if match.rule.kind == "package" then
    user = table.concat(patterns.name_segments(self.code:package_of(user)), ".")
  end
  return (user .. separator):sub(1, #match.scope + 1) == match.scope .. separator
end

---The first match that a unit may not use. Forbidden code may use itself, but an element only as far as it is its own.
---@private
---@param used string the class or file that has the matches
---@return conformance.Breach?
function Bans:breach(unit, used, matches)
  local is_inner
  for _, match in ipairs(matches) do
    if self:is_inside(unit.name, match) then
      is_inner = is_inner or {}
      is_inner[match.rule.element] = true
    end
  end
  for _, match in ipairs(matches) do
    local ban = match.rule.element
    for _, holder in ipairs(self:holders(unit.name)) do
      local is_exempt = is_inner and is_inner[ban] and self:holders(used):includes(holder)
      if ban.holders[holder] and not is_exempt then
        return { ban = ban, holder = holder }
      end
    end
  end
end

---To have an annotation that stands for a forbidden one is no more a use of it than to have that one.
---@private
function Bans:class_matches(unit, target)
  local matches = self.check.mapping:match(self.rules, target)
  if not (matches[1] and self.rules.has.annotation and weft.list(unit.annotations or NONE):includes(target)) then
    return matches
  end
  return weft.list(matches):reject(function(match)
    return match.rule.kind == "annotation" and annotations.passes_on(match.annotation)
  end)
end

---Whether a class may have members from a supertype that matters: one that matches, or that was not given.
---@private
---@param header weft.ClassHeader
function Bans:has_heritage(header)
  for index = header.super and 0 or 1, #header.interfaces do
    local super = header.interfaces[index] or header.super
    if self.heritage[super] == nil then
      -- Set first, since class files may claim a cycle of supertypes.
      self.heritage[super] = false
      local above = self.code:header(super)
      local matters = self.rules:match(super, self.code)[1] or self.rules:match_owner(super)[1]
      if above then
        self.heritage[super] = matters ~= nil or self:has_heritage(above)
      else
        self.heritage[super] = matters ~= nil or self.doubts.is_near
      end
    end
    if self.heritage[super] then
      return true
    end
  end
  return false
end

---@private
function Bans:has_depth(target)
  if self.depths[target] == nil then
    local header = self.code:header(target)
    local is_deep = self.rules.has.annotation or self.rules:match_owner(target)[1] ~= nil
    if header then
      self.depths[target] = is_deep or self:has_heritage(header)
    else
      self.depths[target] = is_deep or self.doubts.is_wide
    end
  end
  return self.depths[target]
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
    local own = method.name == use.target_member and patterns.parameter_types(method.descriptor)
    local is_generic = own and (method.signature or ""):find("[(;[]T[^;]*;.*%)")
    return is_generic and #own == #wanted or own and own:join(",") == wanted:join(",")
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

---The matches of the member of a use with patterns for members of its class, or of a supertype that has it too.
---@private
function Bans:match_overridden(use, declared)
  local ways = {}
  local supertypes = use.target_member ~= "<init>" and hierarchy.supertypes(self.code, use.target) or NONE
  for _, class in ipairs(weft.list({ use.target }):union(supertypes)) do
    if self.rules:match_owner(class)[1] then
      local descriptor = class == use.target and use.target_descriptor or descriptor_in(self.code, class, use, declared)
      local matches = descriptor and self.rules:match_member(class, use.target_member, descriptor)
      ways[#ways + 1] = matches and { class = class, matches = matches }
    end
  end
  return ways
end

---What the member of a use is, and all the ways in which it matches.
---@private
function Bans:resolve(use)
  local key = use.target .. " " .. use.target_member .. use.target_descriptor
  if not self.resolved[key] then
    local owner, found = hierarchy.declaring(self.code, use.target, use.target_member, use.target_descriptor)
    local ways = self:match_overridden(use, owner and found)
    if owner and owner ~= use.target then
      table.insert(ways, { class = owner, matches = self.rules:match(owner, self.code) })
    end
    for _, carried in ipairs(owner and self.rules.has.annotation and annotations.of(self.code, found) or NONE) do
      local matches = weft.list(self.rules:match_annotation(carried.name)):collect(function(match)
        return { rule = match.rule, scope = owner }
      end)
      table.insert(ways, { class = owner, matches = matches })
    end
    self.resolved[key] = { ways = ways, owner = owner, member = owner and found, unread = not owner and found }
  end
  return self.resolved[key]
end

---@private
---@return conformance.Breach?
function Bans:member_breach(unit, use, binds)
  local resolved = self:resolve(use)
  for _, way in ipairs(resolved.ways) do
    local breach = self:breach(unit, way.class, way.matches)
    if breach then
      breach.owner = way.class ~= use.target and way.class or nil
      return breach
    end
  end
  if resolved.owner then
    self.doubts:about_declaration(unit, resolved.owner, resolved.member, binds)
  else
    self.doubts:about_member(unit, use, resolved.unread, binds)
    for _, name in ipairs(resolved.unread) do
      self.doubts:about_declaration(unit, name, nil, binds)
    end
  end
end

local function member_key(use)
  return use.target_descriptor and use.target_member and use.target_member .. use.target_descriptor
end

---Finds the references of a unit that break a ban.
---@param unit conformance.Unit
---@param add fun(ban: conformance.Ban, reference: conformance.Breaking)
function Bans:judge(unit, add)
  local holders, deep = self:holders(unit.name), nil
  local function binds(text)
    return holders:exists(function(holder)
      return self.by_text[text].holders[holder]
    end)
  end
  local function reference_to(target, ban)
    local from, to = self.check.mapping:owners(unit.name)[1], self.check.mapping:owners(target)[1]
    local reference = { unit = unit, target = target, from = from, to = to, cause = ban.text, breaches = {} }
    add(ban, reference)
    return reference
  end
  for _, target in ipairs(holders[1] and self.code:targets(unit) or NONE) do
    local matches = self:class_matches(unit, target)
    local breach = matches[1] and self:breach(unit, target, matches)
    if breach then
      reference_to(target, breach.ban).breach = breach
    elseif unit.index and self:has_depth(target) then
      deep = deep or {}
      deep[target] = {}
      self.doubts:about_declaration(unit, target, self.code:header(target), binds)
    end
  end
  if holders[1] and unit.index and self:has_depth(unit.name) then
    deep = deep or {}
    deep[unit.name] = {}
  end
  for _, use in ipairs(deep and self.code:uses(unit, deep) or NONE) do
    local breach = member_key(use) and self:member_breach(unit, use, binds)
    if breach then
      local by_ban = deep[use.target]
      by_ban[breach.ban] = by_ban[breach.ban] or reference_to(use.target, breach.ban)
      by_ban[breach.ban].breaches[member_key(use)] = breach
    end
  end
end

---@param use weft.ClassUse
---@param reference conformance.Breaking
---@return conformance.Breach?
function Bans.breach_of(use, reference)
  return reference.breach or reference.breaches[member_key(use) or ""]
end

return Bans
