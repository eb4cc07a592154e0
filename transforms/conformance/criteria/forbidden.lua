-- The criterion of `forbid`. A use is forbidden by the class or file that it names, by the class that declares its
-- member, or by that member. Uses are read only for the classes whose supertypes, members or annotations can matter.
local Doubts = require("transforms.conformance.criteria.forbid_doubts")
local Mapping = require("transforms.conformance.mapping")
local Rules = require("transforms.conformance.matching.rules")
local annotations = require("transforms.conformance.code.annotations")
local hierarchy = require("transforms.conformance.code.hierarchy")
local patterns = require("transforms.conformance.matching.patterns")
local tables = require("weft.tables")
local unmatched = require("transforms.conformance.criteria.unmatched")
local views = require("transforms.conformance.views")
local weft = require("weft")

local PRIVATE, STATIC, FINAL = 0x2, 0x8, 0x10
local NONE = {}

---@class conformance.Ban one pattern, with all who forbid it
---@field text string
---@field holders table<weft.Object, boolean>

---@class conformance.Breach
---@field ban conformance.Ban
---@field holder weft.Object
---@field owner? string the supertype through which the member is forbidden

---@class conformance.Bans
---@field check conformance.Check
---@field code conformance.Code
---@field rules conformance.Rules
---@field by_text table<string, conformance.Ban>
---@field doubts conformance.Doubts
---@field private holders_by_matches table<conformance.Match[], weft.List>
---@field private is_holder table<weft.Object, boolean>
---@field private depths table<string, boolean> by class, whether the members that are used of it can matter
---@field private resolved table<string, table>
local Bans = {}
Bans.__index = Bans

---@param check conformance.Check
---@param guards conformance.Stated[]
---@return conformance.Bans
function Bans.new(check, guards)
  local self = setmetatable({ check = check, code = check.code, rules = Rules.new(), by_text = {} }, Bans)
  self.holders_by_matches, self.is_holder, self.depths, self.resolved = {}, {}, {}, {}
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

local function lies_in(name, scope, is_class)
  local rest = name:sub(1, #scope) == scope and name:sub(#scope + 1, #scope + 1)
  return rest == "" or rest == (is_class and "$" or ".")
end

---Whether the user is in the very package, folder or class that a pattern matched.
---@private
function Bans:is_inside(user, match)
  local kind = match.rule.kind
  if kind == "package" and self.code.is_file[user] then
    user = table.concat(patterns.name_segments(self.code:package_of(user)), ".")
  elseif kind == "package" then
    user = self.code:package_of(user)
  elseif kind == "path" then
    return ("/" .. user .. "/"):find("/" .. match.scope .. (match.scope == "" and "" or "/"), 1, true) == 1
  end
  return match.scope == "" or lies_in(user, match.scope, kind ~= "package")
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

---@private
function Bans:has_depth(target)
  if self.depths[target] == nil then
    local is_given = self.code:header(target) ~= nil
    local is_deep = self.rules.has.annotation
      or self.rules:match_owner(target)[1]
      or not is_given and self.doubts.is_wide
    self.depths[target] = is_deep and true
      or hierarchy.supertypes(self.code, target):exists(function(super)
        local is_unread = self.doubts.is_near and not self.code:header(super)
        return is_unread or self.rules:match(super, self.code)[1] or self.rules:match_owner(super)[1]
      end)
  end
  return self.depths[target]
end

---Whether a call could be one of a supertype's method. A generic one is overridden with other types of parameters.
local function may_override(code, super, use)
  local _, member = hierarchy.declaring(code, super, use.target_member, use.target_descriptor)
  if member.flags then
    return member.flags & PRIVATE == 0 and member or nil
  end
  local wanted = patterns.parameter_types(use.target_descriptor)
  return hierarchy.members(code, super, "methods"):any(function(method)
    local own = method.name == use.target_member and patterns.parameter_types(method.descriptor)
    local is_generic = own and (method.signature or ""):find("[(;[]T[^;]*;.*%)")
    return is_generic and #own == #wanted or own and own:join(",") == wanted:join(",")
  end)
end

---The matches of the member of a use with patterns for members of its class, or of a supertype that has it too.
---@private
function Bans:match_overridden(use, declared)
  local found = {}
  local supertypes = use.target_member ~= "<init>" and hierarchy.supertypes(self.code, use.target) or NONE
  for _, class in ipairs(weft.list({ use.target }):union(supertypes)) do
    if self.rules:match_owner(class)[1] then
      local member = class ~= use.target and may_override(self.code, class, use)
      local is_shared = class == use.target or not declared and not self.code:header(class)
      if member then
        is_shared = member == declared or (member.flags & STATIC == 0 and member.descriptor:find("^%("))
      elseif not self.code:header(class) and declared then
        is_shared = declared.flags & (PRIVATE | STATIC) == 0 and declared.descriptor:find("^%(")
      end
      local descriptor = member and member.descriptor or use.target_descriptor
      local matches = is_shared and self.rules:match_member(class, use.target_member, descriptor) or NONE
      found[#found + 1] = matches[1] and { class = class, matches = matches } or nil
    end
  end
  return found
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

---The references of a unit that break a ban: each with its `breach`, or with one in `breaches` for each member.
---@param unit conformance.Unit
---@param add fun(ban: conformance.Ban, reference: table)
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

local function breach_of(use, reference)
  return reference.breach or reference.breaches[member_key(use) or ""]
end

---The compiler copies the value of a constant into the code that reads it.
local function is_constant(member)
  local is_fixed = member.flags and member.flags & (STATIC | FINAL) == STATIC | FINAL
  return is_fixed and (#member.descriptor == 1 or member.descriptor == "Ljava.lang.String;")
end

local function report_idle(check, guards)
  for _, guard in ipairs(guards) do
    local members = guard.probes:collect("members")
    local subject = { element = guard.holder, about = "forbid " .. guard.text }
    if views.is_external(guard.holder) then
      local format = "%s is external, so its code is not judged by forbid '%s'"
      check:unchecked(subject, format, guard.holder, guard.text)
    elseif members[1] and members:forAll(is_constant) then
      check:unsettled(
        subject,
        "forbid '%s' may name a constant, whose uses the compiler replaces by its value",
        guard.text
      )
    end
  end
end

local function check_forbidden(check)
  local guards = check.view:forbidders():collect(function(holder)
    return holder.forbid:asSet():collect(function(text)
      return { holder = holder, kind = "forbid", text = text }
    end)
  end)
  unmatched.report_guards(check, guards, "forbid")
  report_idle(check, guards)
  local bans, groups, by_ban = Bans.new(check, guards), weft.list(), {}
  for _, unit in ipairs(check.mapping.units) do
    bans:judge(unit, function(ban, reference)
      groups:add(not by_ban[ban] and ban or nil)
      tables.append(by_ban, ban, reference)
    end)
  end
  for _, ban in ipairs(groups) do
    check:report_references(by_ban[ban], function(shown)
      local breach = breach_of(shown.use, shown)
      local forbidder = breach.holder == check.settings and "the view" or breach.holder
      local origin = breach.owner and (", which covers %s"):format(check.code:source_name(breach.owner)) or ""
      return ("%s forbids '%s'%s"):format(forbidder, breach.ban.text, origin)
    end, breach_of)
  end
end

return {
  ---@type conformance.Criterion
  forbidden = {
    id = "forbidden",
    category = "divergence",
    evidence = "bytecode",
    about = "Nothing uses what the view or its element forbids",
    applies = function(view)
      return #view:forbidders() > 0
    end,
    check = check_forbidden,
  },
}
