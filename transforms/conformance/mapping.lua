-- Which code belongs to which element of a view.
--
-- The viewpoint's parts compete: a unit is owned by the part with the best match, or by all that tie. Any other
-- element simply has what it matches. A part also has what it matches but loses to a part inside it.
local weft = require("weft")
local Rules = require("transforms.conformance.matching.rules")
local views = require("transforms.conformance.views")

---@class conformance.Facts what a view is compared with
---@field units conformance.Unit[]
---@field by_name table<string, conformance.Unit>
---@field is_file table<string, boolean> the names that are not of classes
---@field is_module table<string, boolean> those of them that are not paths either, but modules from outside
---@field library_units? fun(self): conformance.Unit[]
---@field annotations_of? fun(self, name: string): conformance.Carried[]
---@field libraries_for? fun(self, rules: conformance.Rules): table<conformance.Unit, boolean>

---@class conformance.Mapping
---@field units conformance.Unit[] those that are judged
---@field rules conformance.Rules
---@field exclusions conformance.Rules
---@field used table<conformance.Rule, boolean> the rules that matched a unit
---@field facts conformance.Facts
---@field private is_part table<weft.Object, boolean>
---@field private members table<weft.Object, conformance.Unit[]>
---@field private in_library table<weft.Object, boolean>
---@field has_ties boolean? two parts own some code
---@field private owners_by_matches table<conformance.Match[], weft.List>
local Mapping = {}
Mapping.__index = Mapping

---@param rules conformance.Rules
---@param name string
---@return conformance.Match[]
function Mapping:match(rules, name)
  return rules:match(name, self.facts)
end

---@private
function Mapping:best_parts(matches)
  local best, owners = -1, weft.list()
  for _, match in ipairs(matches) do
    best = self.is_part[match.rule.element] and math.max(best, match.rank) or best
  end
  for _, match in ipairs(matches) do
    owners[#owners + 1] = match.rank == best and self.is_part[match.rule.element] and match.rule.element or nil
  end
  return owners[2] and owners:asSet() or owners
end

---@private
function Mapping:owners_of(matches)
  local owners = self.owners_by_matches[matches] or self:best_parts(matches)
  self.owners_by_matches[matches], self.has_ties = owners, self.has_ties or #owners > 1
  return owners
end

---The parts that own a class or file, which need not be among the units.
---@param name string
---@return weft.List
function Mapping:owners(name)
  local matches = self.rules.by_name[name] or self.rules:match(name, self.facts)
  return self.owners_by_matches[matches] or self:owners_of(matches)
end

---Whether a pattern of any element matches the class or file.
---@param name string
function Mapping:claims(name)
  return #self:match(self.rules, name) > 0
end

---Whether one of the element's own patterns matches the name; with `directly`, not just a class around it.
function Mapping:matches(element, name, directly)
  for _, match in ipairs(self:match(self.rules, name)) do
    if match.rule.element == element and not (directly and match.inherited) then
      return true
    end
  end
  return false
end

---The elements that stand for a class itself, not just for one around it.
---@return weft.List
function Mapping:standing_for(name)
  local elements = weft.list()
  for _, match in ipairs(self:match(self.rules, name)) do
    elements[#elements + 1] = not (match.inherited or name:find("%$%d")) and match.rule.element or nil
  end
  return elements:asSet()
end

---The elements and all those around them, as a set and as a list.
---@param elements weft.Object[]
---@return table<weft.Object, boolean>
---@return weft.List
function Mapping.with_outer(elements)
  local found, list = {}, weft.list()
  for _, element in ipairs(elements) do
    local outer = element ---@type weft.Object?
    while outer and not found[outer] do
      found[outer], list[#list + 1] = true, outer
      outer = views.parent(outer)
    end
  end
  return found, list
end

---The elements that get the code with these matches.
---@private
---@param wanted? table<conformance.Rule, boolean> the only rules that may take it
function Mapping:takers(matches, wanted)
  local keepers, takers = Mapping.with_outer(self:owners_of(matches)), weft.list()
  for _, match in ipairs(matches) do
    local element = match.rule.element
    if (not wanted or wanted[match.rule]) and (keepers[element] or not self.is_part[element]) then
      self.used[match.rule] = true
      self.in_library[element] = wanted and (#self.members[element] == 0 or self.in_library[element])
      takers:add(element)
    end
  end
  return takers:asSet()
end

---The classes of a package mostly share their matches, which are then weighed once.
---@private
---@param wanted? table<conformance.Rule, boolean>
function Mapping:assign(units, wanted)
  local takers_by_matches = {}
  for _, unit in ipairs(units) do
    if not unit.is_descriptor then
      local matches = self.rules:match(unit.name, self.facts)
      local takers = takers_by_matches[matches] or self:takers(matches, wanted)
      takers_by_matches[matches] = takers
      for index = 1, #takers do
        local members = self.members[takers[index]]
        members[#members + 1] = unit
      end
    end
  end
end

---@private
function Mapping:is_excluded(unit)
  if #self.exclusions.all == 0 then
    return false
  end
  local matches = self:match(self.exclusions, unit.name)
  for _, match in ipairs(matches) do
    self.used[match.rule] = true
  end
  return #matches > 0
end

---Gives the rules that matched no judged code a second chance among the libraries.
---@private
function Mapping:assign_libraries(unjudged)
  local wanted = {}
  for _, rule in ipairs(self.rules.all) do
    wanted[rule] = not self.used[rule] or nil
  end
  if next(wanted) then
    self:assign(unjudged, wanted)
    self:assign(self.facts.library_units and self.facts:library_units() or {}, wanted)
  end
end

---@param view conformance.View
---@param facts conformance.Facts
---@return conformance.Mapping
function Mapping.new(view, facts)
  local self = setmetatable({
    facts = facts,
    rules = Rules.new(),
    exclusions = Rules.of(view:reads_code() and view.settings.exclude or {}),
    units = {},
    used = {},
    is_part = {},
    members = {},
    in_library = {},
    owners_by_matches = {},
  }, Mapping)
  for _, element in ipairs(view:mappable()) do
    self.members[element] = {}
    self.is_part[element] = view:is_part(element)
    local is_external = views.is_external(element)
    for _, rule in ipairs(views.rules(element)) do
      self.rules:add(rule.kind, rule.text, element).is_external = is_external
    end
  end
  local is_library, unjudged = facts.libraries_for and facts:libraries_for(self.rules) or {}, {}
  for _, unit in ipairs(facts.units) do
    if is_library[unit] then
      unjudged[#unjudged + 1] = unit
    elseif self:is_excluded(unit) then
      unit.is_excluded = true
    else
      self.units[#self.units + 1] = unit
    end
  end
  self:assign(self.units)
  self:assign_libraries(unjudged)
  return self
end

---@return conformance.Unit[]
function Mapping:units_of(element)
  return self.members[element]
end

---Whether all of the element's code is in libraries, which are not judged.
function Mapping:is_in_library(element)
  return self.in_library[element] or false
end

---The classes that the element stands for: not those that are anonymous, or that only lie inside one that matched.
---@return weft.List names
function Mapping:types(element)
  local names, seen = weft.list(), {}
  for _, unit in ipairs(self.members[element]) do
    local name = unit.name
    if not (seen[name] or self.facts.is_file[name] or name:find("%$%d")) and self:matches(element, name, true) then
      seen[name] = true
      names:add(name)
    end
  end
  return names
end

return Mapping
