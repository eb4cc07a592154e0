-- What `forbid` cannot tell, because a class was not given: whether a member is inherited from forbidden code, and
-- whether the class has a forbidden annotation. Nearly all code uses libraries, so only a likely case is reported.
local Rules = require("transforms.conformance.matching.rules")
local annotations = require("transforms.conformance.code.annotations")
local catalogue = require("transforms.conformance.code.catalogue")
local hierarchy = require("transforms.conformance.code.hierarchy")
local kotlin = require("transforms.conformance.code.kotlin")
local patterns = require("transforms.conformance.matching.patterns")
local tables = require("weft.tables")
local unread_annotations = require("transforms.conformance.guards.unread_annotations")
local weft = require("weft")

local PRIVATE, FINAL = 0x2, 0x10
local NONE = weft.list()

---@class conformance.Suspect a pattern that a class which was not given could inherit from
---@field text string
---@field member? string the pattern for a member's name
---@field is_near? boolean it is suspect only behind a class that was given

---@class conformance.Doubts
---@field is_wide boolean any use of a class that was not given can be in doubt
---@field is_near boolean a use through a class that was given can be
---@field private check conformance.Check
---@field private code conformance.Code
---@field private offered table<string, conformance.Suspect[]> by the name and descriptor of a member
---@field private blind table<string, conformance.Suspect[]> those whose classes are unknown, by maker or under "any"
---@field private annotated weft.List the rules for annotations that libraries may have
---@field private reported table<string, boolean>
local Doubts = {}
Doubts.__index = Doubts

local function maker_of(name)
  return name:match("^[%w_]+%.[%w_]+") or name
end

---The probe with all that it matches in the libraries, of which the code may use only some.
local function widened(code, probe)
  if probe.shelf ~= "used" or probe.members or code:header(probe.names[1]).is_platform then
    return probe
  end
  local rules = Rules.of({ probe.text })
  local found = catalogue.search(code, "libraries", rules)
  local names = weft.list(rules.all):collect(function(rule)
    return found[rule]
  end)
  return { whole = probe.whole, names = names[1] and names or probe.names }
end

---Notes the members that what a pattern names could hand down. A package of the JDK has too many to tell anything.
---@private
function Doubts:offer(probe, rules)
  local is_of_members = probe.members ~= nil
  local is_of_jdk = self.code:header(probe.names[1]).is_platform
  local suspect = { text = probe.whole, is_near = is_of_jdk and not is_of_members }
  local members = probe.members
  if not members then
    local is_package = is_of_jdk and rules:match_package(self.code:package_of(probe.names[1]))[1]
    members = weft.list(is_package and NONE or probe.names):collect(function(name)
      return hierarchy.declared(self.code, name, "methods"):union(hierarchy.declared(self.code, name, "fields"))
    end)
  end
  for _, member in ipairs(members) do
    local owner = member.owner and self.code:header(member.owner)
    if owner and member.name ~= "<init>" and member.flags & PRIVATE == 0 and owner.flags & FINAL == 0 then
      tables.append(self.offered, member.name .. member.descriptor, suspect)
      self.is_near, self.is_wide = true, self.is_wide or not suspect.is_near
    end
  end
end

---A standard API that the code uses may be behind any library's class. All else is only behind those of its maker.
---@private
function Doubts:suspect(probe)
  local is_of_members = patterns.member(probe.text).spellings[1] ~= nil
  local is_common = probe.shelf and unread_annotations.is_standard(probe.text) or probe.text:find("^java%.")
  if is_of_members or not probe.text:find("^java%.") then
    local suspect = { text = probe.whole, is_near = not is_of_members }
    suspect.member = is_of_members and patterns.member_parts(probe.text):match("[^.]*$") or nil
    tables.append(self.blind, maker_of(probe.text), suspect)
    tables.append(self.blind, is_common and "any", suspect)
    self.is_near, self.is_wide = true, self.is_wide or is_of_members
  end
end

---@param check conformance.Check
---@param guards conformance.Stated[] the patterns of `forbid`, examined
---@param rules conformance.Rules those patterns
---@return conformance.Doubts
function Doubts.new(check, guards, rules)
  local code = check.code --[[@as conformance.Code]]
  local self = setmetatable({ check = check, code = code, offered = {}, blind = {}, reported = {} }, Doubts)
  local seen = {}
  self.is_near, self.is_wide = false, false
  for _, guard in ipairs(guards) do
    for _, probe in ipairs(seen[guard.text] and NONE or guard.probes) do
      local first = probe.names and probe.names[1]
      local is_outside = probe.kind == "forbid" and probe.shelf ~= "own" and not code.is_file[first]
      if is_outside and first and code:header(first) then
        self:offer(widened(code, probe), rules)
      elseif is_outside and (first or not probe.owner) then
        self:suspect(probe)
      end
    end
    seen[guard.text] = true
  end
  self.annotated = weft.list(rules.all):select(function(rule)
    return rule.kind == "annotation"
  end)
  self.annotated = unread_annotations.open_to_libraries(code, self.annotated)
  return self
end

---@private
function Doubts:report(unit, line, name, key, text, message)
  self.reported[key] = true
  local subject =
    { unit = unit, line = line, key = key, waiver = unread_annotations.waiver(self.check.view, name, text) }
  self.check:unchecked(subject, "%s; give its library with --classpath", message)
end

---Reports a supertype behind which the member that is used may be a forbidden one.
---@param unit conformance.Unit
---@param use weft.ClassUse
---@param unread string[] the classes that may declare the member
---@param binds fun(text: string): any whether a pattern holds for the unit
function Doubts:about_member(unit, use, unread, binds)
  local is_near = self.code:header(use.target) ~= nil
  local function applies(suspect)
    local fits = not suspect.member or patterns.matches_class(suspect.member, use.target_member)
    return fits and (is_near or not suspect.is_near) and binds(suspect.text)
  end
  for _, name in ipairs(use.target_member ~= "<init>" and unread or NONE) do
    local lists = { self.offered[use.target_member .. use.target_descriptor] or NONE }
    lists[2] = self.blind[maker_of(name)] or NONE
    lists[3] = not (name:find("^javax%.") or name:find("^jakarta%.")) and self.blind.any or NONE
    for _, list in ipairs(name == "java.lang.Object" and NONE or lists) do
      local suspect = not self.reported[name] and list:any(applies)
      if suspect then
        local format = "%s, and %s may have that member from '%s', which is forbidden"
        local message = format:format(self.check:spell(unit, use), name, suspect.text)
        self:report(unit, use.line, name, name, suspect.text, message)
      end
    end
  end
end

---Reports, once for its package, a class that was not given and may have a forbidden annotation.
---@param unit conformance.Unit
---@param name string
---@param binds fun(text: string): any
---@param is_annotation? boolean it is an annotation on what is used, which could only matter by standing for another
function Doubts:about_annotations(unit, name, binds, is_annotation)
  local package = self.code:package_of(name)
  local key = "annotations in " .. package
  local rule = not self.reported[key]
    and self.annotated:any(function(each)
      return binds(each.written) and (not is_annotation or unread_annotations.could_mean(name, each))
    end)
  if rule then
    local format = "the annotations of %s are unknown, so its use by %s may be one of '%s', which is forbidden"
    local message = format:format(self.code:source_name(name), self.code:source_name(unit.name), rule.written)
    self:report(unit, nil, package ~= "" and package or name, key, rule.written, message)
  end
end

---Reports what is unknown of the annotations of a class or a member that a unit uses.
---@param unit conformance.Unit
---@param name string of the class
---@param declaration? { annotations: string[] }
---@param binds fun(text: string): any
function Doubts:about_declaration(unit, name, declaration, binds)
  if not self.annotated[1] or self.code.is_file[name] or kotlin.may_be_alias(self.code, unit, name) then
    return
  elseif not declaration then
    self:about_annotations(unit, name, binds)
  elseif self.code.by_name[name] and not self.code.by_name[name].is_nested then
    for _, annotation in ipairs(annotations.unread(self.code, declaration)) do
      self:about_annotations(unit, annotation, binds, true)
    end
  end
end

return Doubts
