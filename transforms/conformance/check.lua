-- The check of one view: what a criterion may ask about the code, and how it reports.
local weft = require("weft")
local Mapping = require("transforms.conformance.mapping")
local annotations = require("transforms.conformance.code.annotations")
local hierarchy = require("transforms.conformance.code.hierarchy")
local references = require("transforms.conformance.references")
local shapes = require("transforms.lib.shapes")
local tangles = require("transforms.conformance.tangles")
local views = require("transforms.conformance.views")

---@class conformance.Subject what a finding is about
---@field element? weft.Object
---@field other? weft.Object the element at the far end of a relation
---@field about? string tells apart the findings of one element; never holds a line number
---@field unit? conformance.Unit the code at fault
---@field line? integer in the unit
---@field where? weft.Position|string the place at fault, if neither the unit nor the element
---@field key? string instead of the one made from the above
---@field members? string[] of a tangle
---@field details? conformance.Details what it consists of, and how often; a baseline accepts no more
---@field former_key? string its key in a baseline of format 1, where that stood for several findings
---@field matches_nothing? boolean it is about a name or a pattern that fits no code, which no baseline accepts
---@field waiver? string the name that waives it, if not that of its element
---@field properties? table<string, string?>

---@class conformance.Finding: conformance.Subject
---@field view conformance.View
---@field rule string
---@field key string
---@field category? string
---@field severity "error"|"warning"|"note"|"unchecked"
---@field message string
---@field accepted? boolean
---@field tests? string[] the failed JUnit tests that stand for it

---@class conformance.Surroundings what the checks of all views share
---@field code? conformance.Code
---@field root string the folder that the paths in views start from
---@field findings conformance.Finding[]

---@class conformance.Check: conformance.Surroundings
---@field view conformance.View
---@field settings weft.Object
---@field mapping conformance.Mapping
---@field private criterion conformance.Criterion
---@field private remembered table
local Check = {}
Check.__index = Check

---@param view conformance.View
---@param surroundings conformance.Surroundings
---@return conformance.Check
function Check.new(view, surroundings)
  local self = setmetatable({ view = view, settings = view.settings, remembered = {} }, Check)
  self.code, self.root, self.findings = surroundings.code, surroundings.root, surroundings.findings
  return self
end

---Stops, and blames the viewpoint, unless what it gave has the shape.
---@private
function Check:expect(value, shape, name)
  return shapes.check(value, shape, name, "viewpoint/invalid", self.view.viewpoint.script)
end

local FACTS = { units = "table[]", by_name = "table", is_file = "table", is_module = "table" }

function Check:map()
  if self.view.viewpoint.facts then
    self.mapping = Mapping.new(self.view, self:expect(self.view.viewpoint.facts(self), FACTS, "the result of 'facts'"))
  elseif self.view:reads_code() then
    self.mapping = Mapping.new(self.view, self.code)
    self.code:read_sources(self.mapping.units, true)
  end
end

---The result of `compute(check)`, which runs once for this view.
---@generic T
---@param compute fun(check: conformance.Check): T
---@return T
function Check:once(compute)
  if self.remembered[compute] == nil then
    self.remembered[compute] = compute(self)
  end
  return self.remembered[compute]
end

---The result of `compute(check, key)`, which runs once for each key in this view.
---@generic T
---@param compute fun(check: conformance.Check, key: any): T
---@param key any
---@return T
function Check:once_for(compute, key)
  local known = self.remembered[compute] or {}
  self.remembered[compute] = known
  if known[key] == nil then
    known[key] = compute(self, key)
  end
  return known[key]
end

---@private
function Check:add(severity, subject, format, ...)
  local words = {}
  for _, element in ipairs({ subject.element, subject.other }) do
    words[#words + 1] = not element:isKindOf("view.View") and views.qualified_name(element) or nil
  end
  words[#words + 1] = subject.about
  local is_formatted, message = pcall(string.format, format, ...)
  if not is_formatted then
    weft.raise("script/error", nil, "the values do not fit the format '%s': %s", format, message)
  end
  local finding = setmetatable({
    view = self.view,
    rule = self.view.viewpoint.name .. "/" .. self.criterion.id,
    category = self.criterion.category,
    severity = severity,
    message = message,
    key = subject.key or table.concat(words, " "),
  }, { __index = subject })
  table.insert(self.findings, finding)
  return finding
end

---Reports a violation of the current criterion. `%s` spells an element as `Layer 'web'`.
---@param subject conformance.Subject
---@param format string
function Check:report(subject, format, ...)
  self:add("error", subject, format, ...)
end

---Says that something could not be checked with what was given. That is an error, unless the view waives it.
---@param subject conformance.Subject
---@param format string
function Check:unchecked(subject, format, ...)
  local finding, element = self:add("error", subject, format, ...), subject.element
  local named = element and element:isKindOf("view.Named") and element
  local waiver = subject.waiver or named or self.criterion.id
  finding.category = "not-checked"
  if self.view:waives(waiver) then
    finding.severity, finding.accepted = "unchecked", true
  else
    local name = type(waiver) == "string" and waiver or views.qualified_name(waiver)
    finding.message = ('%s; waive: "%s" leaves it unchecked'):format(finding.message, name)
  end
end

---Says what no static check could settle. It fails nothing.
---@param subject conformance.Subject
---@param format string
function Check:unsettled(subject, format, ...)
  self:add("unchecked", subject, format, ...)
end

---Whether there is code for the element. If not, the criterion `exists` says so, and no other need.
function Check:is_present(element)
  return #self.mapping:units_of(element) > 0 or (views.is_external(element) and views.is_mapped(element))
end

---Whether the element has code, and that code is judged.
function Check:is_judged(element)
  return #self.mapping:units_of(element) > 0
    and not self.mapping:is_in_library(element)
    and not views.is_external(element)
end

---The elements of a class whose declarations were read.
---@param class string
---@return weft.List
function Check:each(class)
  return self.view:all(class):select(function(element)
    return #self.mapping:units_of(element) > 0
  end)
end

---The elements of a class whose code is judged.
---@param class string
---@return weft.List
function Check:each_judged(class)
  return self.view:all(class):select(function(element)
    return self:is_judged(element)
  end)
end

---Whether a part of the class owns the unit.
---@param unit conformance.Unit
---@param class string
function Check:is_owned_by(unit, class)
  return self.mapping:owners(unit.name):selectByKind(self.view:class(class)):notEmpty()
end

---Whether the class or member has an annotation that the pattern matches.
---@param declaration conformance.Annotated
function Check:is_annotated(declaration, pattern)
  return annotations.has(self.code, declaration, pattern)
end

---Whether the class, or a field or method of it, has an annotation that the pattern matches.
---@param unit conformance.Unit
function Check:carries(unit, pattern)
  return annotations.carried(self.code, unit, pattern)
end

---Reports the units that `judge` has a message for, once for each source class or file.
---@param judge fun(unit: conformance.Unit, name: string): any, weft.Object?, weft.Object? the message, and its elements
---@param is_outermost? boolean a class answers for those nested in it
function Check:report_units(judge, is_outermost)
  local seen = {}
  for _, unit in ipairs(self.mapping.units) do
    local name = unit.name
    if name:find("$", 1, true) and not self.mapping.facts.is_file[name] then
      local is_own = unit.index and not is_outermost
      name = is_own and self.code:source_name(name) or name:gsub("([^.$])%$.*", "%1")
    end
    if not (unit.is_descriptor or seen[name]) then
      local message, element, other = judge(unit, name)
      if message then
        seen[name] = true
        self:report({ element = element, other = other, unit = unit, key = name }, "%s", message)
      end
    end
  end
end

---The fields or methods of the element's classes, inherited ones included, that have the name.
---@param which "fields"|"methods"
---@return weft.List
function Check:members(element, which, name)
  return self.mapping:types(element):collect(function(class)
    return hierarchy.members(self.code, class, which):select(function(member)
      return member.name == name
    end)
  end)
end

---A remark for an absence that may be no more than a supertype which was not given.
function Check:doubt(element)
  local unread = self.mapping:types(element):collect(function(class)
    return hierarchy.unread_supertype(self.code, class)
  end)
  return unread[1] and (" (if it comes from %s, give that with --classpath)"):format(unread[1]) or ""
end

---Reports it if the element has no method of that name.
---@param detail? weft.Object what asks for the method, if not the element itself
function Check:require_method(element, name, detail)
  if self:members(element, "methods", name):isEmpty() then
    local methods = self.mapping:types(element):collect(function(class)
      return hierarchy.members(self.code, class, "methods")
    end)
    local hint = weft.suggest(name, methods:collect("name"))
    local subject = { element = detail or element, about = name }
    self:report(subject, "%s has no method '%s'%s", element, name, hint ~= "" and hint or self:doubt(element))
  end
end

---Whether the class is one of the element's, or a subtype of one.
function Check:is_a(class, element)
  return self.mapping:matches(element, class, true) or self:inherits(class, element)
end

---Whether a proper supertype of the class is one of the element's.
function Check:inherits(class, element)
  return hierarchy.supertypes(self.code, class):exists(function(super)
    return self.mapping:matches(element, super, true)
  end)
end

---The references from units to the targets that `wanted` accepts.
---@param units conformance.Unit[]
---@param wanted fun(target: string): any is asked once for each name
---@return conformance.Reference[]
function Check:references(units, wanted)
  local list, verdicts = {}, {}
  for _, unit in ipairs(units) do
    for _, target in ipairs(self.code:targets(unit)) do
      if verdicts[target] == nil then
        verdicts[target] = wanted(target) or false
      end
      if verdicts[target] then
        local from, to = self.mapping:owners(unit.name)[1], self.mapping:owners(target)[1]
        list[#list + 1] = { unit = unit, target = target, from = from, to = to }
      end
    end
  end
  return list
end

---The references from units to the code of an element.
---@param units conformance.Unit[]
function Check:references_to(units, element)
  return self:references(units, function(target)
    return self.mapping:matches(element, target)
  end)
end

---Whether the references hold a use that counts.
---@param list conformance.Reference[]
---@param counts fun(use: weft.ClassUse, reference: conformance.Reference): any
function Check:has_use(list, counts)
  return #references.fold(self.code, list, counts) > 0
end

---Whether the code of one element calls a method of another, or one of those named.
---@param names? weft.List
function Check:calls(caller, callee, names)
  local named = weft.list():union(names or {})
  local candidates = self:references(self.mapping:units_of(caller), function(target)
    return self:is_a(target, callee)
  end)
  return self:has_use(candidates, function(use)
    return references.is_call(use, named)
  end)
end

---A use in words, such as `a.B.run calls c.D.show`.
---@param unit conformance.Unit
---@param use weft.ClassUse
---@return string
function Check:spell(unit, use)
  return (references.spell(self.code, unit, use))
end

---Reports references, one finding for each pair of source classes.
---@param list conformance.Reference[]
---@param reason string|fun(reference: conformance.Shown): string
---@param counts? fun(use: weft.ClassUse, reference: conformance.Reference): any which uses count, if not all
function Check:report_references(list, reason, counts)
  for _, shown in ipairs(references.fold(self.code, list, counts)) do
    local text, member = references.spell(self.code, shown.unit, shown.use)
    local source, target = self.code:source_name(shown.unit.name), self.code:source_name(shown.target)
    self:report({
      element = shown.from,
      other = shown.to,
      unit = shown.unit,
      line = shown.use.line,
      key = shown.key,
      former_key = shown.former_key,
      details = shown.details,
      properties = { source = source, target = target, kind = shown.use.kind, member = member },
    }, "%s: %s", type(reason) == "string" and reason or reason(shown), text)
  end
end

---Which parts refer to which.
---@return conformance.Graph
function Check:graph()
  return self:once(references.between_parts).graph
end

---For each part on the shortest cycle of a tangle, that cycle from there.
local function cycles_by_part(self)
  local cycles = {}
  for _, tangle in ipairs(self:graph():tangles()) do
    for index, part in ipairs(tangle.cycle) do
      local rest = table.move(tangle.cycle, index, #tangle.cycle, 1, {})
      cycles[part] = table.move(tangle.cycle, 1, index - 1, #rest + 1, rest)
    end
  end
  return cycles
end

---A class that several parts own may do what any of them may.
---@private
function Check:reason_against(reference, forbids)
  local reason
  for _, from in ipairs(self.mapping:owners(reference.unit.name)) do
    for _, to in ipairs(self.mapping:owners(reference.target)) do
      local verdict = forbids(from, to)
      if not verdict then
        return nil
      end
      reason = reason or verdict
    end
  end
  return reason
end

---@private
function Check:report_forbidden(criterion)
  local reasons = {}
  local function forbids(from, to)
    reasons[from] = reasons[from] or {}
    if reasons[from][to] == nil then
      local verdict = self:expect(criterion.forbids(from, to, self.view), "text|boolean?", "the result of 'forbids'")
      reasons[from][to] = verdict == true and ("%s may not use %s"):format(from, to) or verdict or false
    end
    return reasons[from][to]
  end
  local graph, is_broken = self:graph(), false
  for _, from in ipairs(graph.nodes) do
    for _, to in ipairs(graph.successors[from]) do
      is_broken = is_broken or forbids(from, to)
    end
  end
  local list = weft.list(is_broken and self:once(references.between_parts).list or {}):select(function(reference)
    return self:reason_against(reference, forbids) ~= nil
  end)
  self:report_references(list, function(reference)
    local on_cycle = self:once(cycles_by_part)[reference.from]
    local cycle = on_cycle and on_cycle[2] == reference.to and tangles.spell(on_cycle, views.qualified_name)
    return self:reason_against(reference, forbids) .. (cycle and " (cycle " .. cycle .. ")" or "")
  end)
end

---@param criterion conformance.Criterion
function Check:run(criterion)
  self.criterion = criterion
  if criterion.forbids then
    self:report_forbidden(criterion)
  else
    criterion.check(self)
  end
end

return Check
