-- Which uses break a `forbid`, and which could, for all that is known of the classes that were not given.
local Doubts = require("transforms.conformance.guards.doubts")
local Mapping = require("transforms.conformance.mapping")
local Members = require("transforms.conformance.guards.members")
local Rules = require("transforms.conformance.matching.rules")
local annotations = require("transforms.conformance.code.annotations")
local hierarchy = require("transforms.conformance.code.hierarchy")
local kotlin = require("transforms.conformance.code.kotlin")
local patterns = require("transforms.conformance.matching.patterns")
local tables = require("weft.tables")
local unread_annotations = require("transforms.conformance.guards.unread_annotations")
local weft = require("weft")

local PRIVATE, FINAL = hierarchy.PRIVATE, hierarchy.FINAL
local NONE = weft.list()

---@class conformance.Ban one pattern, with all who forbid it
---@field text string
---@field holders table<weft.Object, boolean>

---@class conformance.Breach
---@field ban conformance.Ban
---@field holder weft.Object
---@field owner? string the supertype through which the member is forbidden

---@class conformance.Breaking: conformance.Reference
---@field breach? conformance.Breach if all its uses are forbidden
---@field breaches table<string, conformance.Breach> or else those of some, by what they use
---@field former_key? string

---@class conformance.Bans
---@field doubts conformance.Doubts
---@field private check conformance.Check
---@field private code conformance.Code
---@field private rules conformance.Rules
---@field private members conformance.Members
---@field private heritable table<string, conformance.Ban[]> by the name and descriptor of a member that they name
---@field private open_annotations weft.List the rules for annotations that libraries may have
---@field private holders_by_matches table<conformance.Match[], weft.List>
---@field private doubted table<weft.List, table<string, boolean>> by holders, the classes that were looked at
---@field private is_holder table<weft.Object, boolean>
local Bans = {}
Bans.__index = Bans

---Notes the members of libraries and of the JDK that a pattern names, and that some other class could inherit.
---@private
function Bans:note_heritable(ban, probes)
  for _, probe in ipairs(probes) do
    for _, member in ipairs(probe.shelf ~= "own" and probe.members or NONE) do
      local owner = member.owner and self.code:header(member.owner)
      if owner and member.name ~= "<init>" and (member.flags & PRIVATE) | (owner.flags & FINAL) == 0 then
        tables.append(self.heritable, member.name .. member.descriptor, ban)
      end
    end
  end
end

---@param check conformance.Check
---@param guards conformance.Stated[] that have been examined
---@return conformance.Bans
function Bans.new(check, guards)
  local self = setmetatable({ check = check, code = check.code, rules = Rules.new(), doubts = Doubts.new(check) }, Bans)
  self.holders_by_matches, self.is_holder, self.heritable, self.doubted = {}, {}, {}, {}
  local by_text = {}
  for _, guard in ipairs(guards) do
    if not by_text[guard.text] then
      by_text[guard.text] = { text = guard.text, holders = {} }
      self.rules:add_any(guard.text, by_text[guard.text], true)
      self:note_heritable(by_text[guard.text], guard.probes)
    end
    by_text[guard.text].holders[guard.holder], self.is_holder[guard.holder] = true, true
  end
  for _, rule in ipairs(self.rules.all) do
    rule.is_external = rule.kind == "annotation"
  end
  self.open_annotations = unread_annotations.open_to_libraries(self.code, self.rules)
  self.members = Members.new(self.code, self.rules, (next(self.heritable) or self.open_annotations[1]) ~= nil)
  return self
end

---Those whose `forbid` holds for a class or file: the view, and the elements that have it or lie around one that has.
---@private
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

---Who forbids a class or file the pattern, if anyone.
---@private
---@param spared? weft.List holders that do not count
---@return weft.Object?
function Bans:forbidder(ban, name, spared)
  return self:holders(name):any(function(holder)
    return ban.holders[holder] and not (spared and spared:includes(holder))
  end)
end

---The first match that a unit may not use. Forbidden code may use itself, but an element only as far as it is its own.
---@private
---@param used string the class or file that has the matches
---@return conformance.Breach?
function Bans:breach(unit, used, matches)
  local is_inner = {}
  for _, match in ipairs(matches) do
    is_inner[match.rule.element] = is_inner[match.rule.element] or self:is_inside(unit.name, match)
  end
  for _, match in ipairs(matches) do
    local ban = match.rule.element
    local holder = self:forbidder(ban, unit.name, is_inner[ban] and self:holders(used) or nil)
    if holder then
      return { ban = ban, holder = holder }
    end
  end
end

---Notes that a class which a unit uses was not given, if it could have a forbidden annotation.
---@private
---@param is_annotation? boolean it only stands on what is used, and so matters by standing for another
function Bans:doubt_annotations(unit, name, is_annotation)
  if self.doubts:has(name, unread_annotations.WAIVER) then
    return
  end
  local rule = self.open_annotations:any(function(each)
    return self:forbidder(each.element, unit.name) and (not is_annotation or unread_annotations.could_mean(name, each))
  end)
  -- A forbidden annotation hides nothing: where it stands is known.
  local is_plain = not rule or self.rules:match_annotation(name)[1] or unread_annotations.is_for_compilers(name)
  if not (is_plain or kotlin.may_be_alias(self.code, unit, name)) then
    local format = "%s depends on %s, which may carry the forbidden '%s'"
    local message = format:format(self.code:source_name(unit.name), self.code:source_name(name), rule.written)
    self.doubts:add({ name = name, waiver = unread_annotations.WAIVER, unit = unit, message = message })
  end
end

---@private
function Bans:doubt_class(unit, target)
  if not self.code:header(target) then
    self:doubt_annotations(unit, target)
  end
  local own = self.code.by_name[target]
  for _, annotation in ipairs(own and not own.is_nested and annotations.unread(self.code, own) or NONE) do
    self:doubt_annotations(unit, annotation, true)
  end
end

---@private
---@param name string a class that was not given, and may have the member of the use
function Bans:doubt_member(unit, use, name)
  self:doubt_annotations(unit, name)
  for _, ban in ipairs(self.heritable[use.target_member .. use.target_descriptor] or NONE) do
    if self:forbidder(ban, unit.name) then
      local format = "%s, and %s may have that member from the forbidden '%s'"
      local message = format:format(self.check:spell(unit, use), name, ban.text)
      self.doubts:add({ name = name, waiver = ban.text, unit = unit, line = use.line, message = message })
    end
  end
end

---Whether a use is the `super(...)` of a named class, which creates no object of the superclass.
---@private
function Bans:is_super_call(unit, use)
  if use.target_member ~= "<init>" or use.member ~= "<init>" or unit.name:find("%$%d+$") then
    return false
  end
  return not weft.list(self.code:uses(unit, { [use.target] = true })):exists(function(other)
    return other.member == "<init>" and (other.kind == "new" or other.kind == "method-reference")
  end)
end

---@private
---@return conformance.Breach?
function Bans:member_breach(unit, use)
  local is_named = self.rules:match_owner(use.target)[1] == nil or not self:is_super_call(unit, use)
  local resolution = self.members:resolve(use, is_named)
  for _, way in ipairs(resolution.ways) do
    local breach = way.matches[1] and self:breach(unit, way.class, way.matches)
    if breach then
      breach.owner = way.class ~= use.target and way.class or nil
      return breach
    end
  end
  for _, name in ipairs(resolution.unread) do
    self:doubt_member(unit, use, name)
  end
end

---To mark one's own code as deprecated is no use of anything deprecated.
---@private
---@return conformance.Breach?
function Bans:annotation_breach(unit, use)
  local matches = weft.list(self.members:marks_of(use.target)):collect(function(match)
    return { rule = match.rule, scope = use.target }
  end)
  return not use.target:find("%.[Dd]eprecated$") and self:breach(unit, use.target, matches) or nil
end

---What tells a use from the others of its class, if it can be forbidden alone.
local function key_of(use)
  if use.kind == "annotation" then
    return "@"
  end
  return use.target_descriptor and use.target_member and use.target_member .. use.target_descriptor
end

---Whether some uses of a class can be forbidden, though not all.
---@private
function Bans:needs_uses(target)
  return self.members:can_matter(target) or self.rules.has.annotation and self.members:marks_of(target)[1] ~= nil
end

---Adds the references of a unit that break a ban.
---@param unit conformance.Unit
---@param found conformance.Breaking[]
function Bans:judge(unit, found)
  local holders = self:holders(unit.name)
  if not holders[1] then
    return
  end
  local doubted = self.doubted[holders] or {}
  self.doubted[holders] = doubted
  local function reference_to(target, ban)
    local from, to = self.check.mapping:owners(unit.name)[1], self.check.mapping:owners(target)[1]
    found[#found + 1] = { unit = unit, target = target, from = from, to = to, cause = ban.text, breaches = {} }
    return found[#found]
  end
  local by_target = { [unit.name] = unit.index and self:needs_uses(unit.name) and {} or nil }
  for _, target in ipairs(self.code:targets(unit)) do
    local matches = self.rules:match(target, self.code)
    local breach = matches[1] and self:breach(unit, target, matches)
    if breach then
      reference_to(target, breach.ban).breach = breach
    elseif unit.index then
      by_target[target] = self:needs_uses(target) and {} or nil
      if self.open_annotations[1] and not doubted[target] then
        doubted[target] = true
        self:doubt_class(unit, target)
      end
    end
  end
  for _, use in ipairs(next(by_target) and self.code:uses(unit, by_target) or NONE) do
    local key = key_of(use)
    local breach = key and (key == "@" and self.annotation_breach or self.member_breach)(self, unit, use)
    if breach then
      local by_ban = by_target[use.target] --[[@as table]]
      by_ban[breach.ban] = by_ban[breach.ban] or reference_to(use.target, breach.ban)
      by_ban[breach.ban].breaches[key] = breach
    end
  end
end

---@param use weft.ClassUse
---@param reference conformance.Breaking
---@return conformance.Breach?
function Bans.breach_of(use, reference)
  return reference.breach or reference.breaches[key_of(use) or ""]
end

return Bans
