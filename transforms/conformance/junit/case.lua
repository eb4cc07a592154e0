-- One view's test class while it is generated: the functions that JUnit templates call, and a record of its tests.
local weft = require("weft")
local escape = require("weft.escape")
local Names = require("transforms.conformance.junit.names")
local gaps = require("transforms.conformance.junit.gaps")
local linker = require("transforms.conformance.junit.linker")
local tables = require("weft.tables")
local views = require("transforms.conformance.views")

---@class conformance.Test
---@field name string
---@field subjects weft.List the elements that it is named after
---@field criterion string
---@field gap? conformance.Gap why it can never pass

---@class conformance.Case
---@field view conformance.View
---@field version 4|5
---@field tests conformance.Test[]
---@field limits weft.List what no static check could settle
---@field mapped_parts weft.List
---@field methods conformance.Names
---@field private template string the viewpoint's
---@field private elements weft.List those that have a constant, in the order of their declarations
---@field private constants table<weft.Object, string>
---@field private unmapped table<weft.Object, boolean> the elements that must have a mapping, and have none
---@field private asserted table<weft.Object, boolean> the elements whose existence has a test
---@field private covered table<string, boolean> the criteria that a template has dealt with
local Case = {}
Case.__index = Case

---@param template string the text of the viewpoint's
---@return conformance.Case
function Case.new(view, version, template)
  local self = { view = view, version = version, tests = {}, constants = {}, asserted = {}, covered = {} }
  self.template, self.methods, self.limits = template, Names.new({}), weft.list({ view.viewpoint.limits })
  self.unmapped = tables.set(view.off.exists and {} or view:unmapped():reject(function(element)
    return view:is_outside(element)
  end))
  local parents_first = view.model:roots():collect(function(root)
    return weft.list({ root }):union(root:eAllContents())
  end)
  self.elements = parents_first:intersection(view:mappable())
  self.mapped_parts = self.elements:select(function(element)
    return view:is_part(element) and #gaps.visible_rules(view, element) > 0
  end)
  local names = Names.new(linker.reserved(template))
  for _, element in ipairs(view:mappable()) do
    self.constants[element] = names:constant(element.name)
  end
  return setmetatable(self, Case)
end

local function is_many(value)
  return type(value) == "table" or weft.is_list(value)
end

local function spell_each(values, spell)
  return weft.list(values):collect(spell):join(", ")
end

---A value as Java: an element's constant, a literal, or several of these.
function Case:java(value)
  if is_many(value) then
    return spell_each(value, function(item)
      return self:java(item)
    end)
  elseif weft.is_object(value) then
    return self.constants[value] or self:java(value.name)
  end
  return type(value) == "string" and '"' .. escape.java(value) .. '"' or tostring(value)
end

local function prose(value)
  if is_many(value) then
    return spell_each(value, prose)
  end
  return type(value) == "string" and "'" .. value .. "'" or tostring(value)
end

local function fill(text, values, spell)
  return (text:gsub("{(%d)}", function(number)
    return spell(values[tonumber(number)])
  end))
end

---The declarations of the elements' constants.
function Case:declarations()
  local function declaration(element)
    local maker = self.view:is_part(element) and "Element.part(%s)" or "Element.element(%s)"
    local calls = weft.list({ maker:format(self:java({ (weft.class_name(element)), element.name })) })
    if self.constants[views.parent(element)] then
      calls:add(("inside(%s)"):format(self:java(views.parent(element))))
    end
    local rules = gaps.visible_rules(self.view, element)
    for _, kind in ipairs(rules:collect("kind"):asSet()) do
      calls:add(("by(%s)"):format(self:java({ kind, rules:groupBy("kind")[kind]:collect("text") })))
    end
    calls:add(self.view:waives(element) and "waived()" or nil)
    calls:add(views.is_external(element) and "external()" or nil)
    return ("static final Element %s = %s;"):format(self.constants[element], calls:join("."))
  end
  return self.elements:collect(declaration):join("\n")
end

---Starts a test and gives its name, made of words and of elements' names.
function Case:method(...)
  local words, subjects = {}, weft.list()
  for index, word in ipairs({ ... }) do
    subjects:add(weft.is_object(word) and word or nil)
    words[index] = weft.is_object(word) and word.name or word
  end
  local name = self.methods:camel("test", table.concat(words, " "))
  table.insert(self.tests, { name = name, subjects = subjects, criterion = "exists" })
  return name
end

---Makes the current test end without a verdict. A gap that fails outweighs one that is waived.
---@private
---@param gap conformance.Gap
function Case:leave(gap)
  local test = self.tests[#self.tests]
  if not test.gap or (test.gap.is_waived and not gap.is_waived) then
    test.gap = gap
  end
end

---Why an assertion about the values cannot be made, if it cannot.
---@private
---@return string?
function Case:obstacle(criterion, values)
  if self.view.off[criterion] then
    return ("'%s' is switched off"):format(criterion)
  end
  for _, value in ipairs(values) do
    local gap = self.constants[value] and gaps.of_element(self.view, value)
    if gap and (gap.is_native or self.unmapped[value]) then
      gap.is_echo = true
      self:leave(gap)
    end
    if gap then
      return gap.reason
    end
  end
end

---@private
function Case:assertion(form, criterion, expression, message, ...)
  local values, test = { ... }, self.tests[#self.tests]
  self.covered[criterion] = true
  local obstacle = self:obstacle(criterion, values)
  if obstacle then
    return ("// Not asserted: %s."):format(escape.java(obstacle))
  end
  test.criterion = criterion
  local tested = fill(expression, values, function(value)
    return self:java(value)
  end)
  local said = self:java(("[%s/%s] %s"):format(self.view.viewpoint.name, criterion, fill(message, values, prose)))
  local arguments = form == "assertEquals" and "NONE, " .. tested or tested
  local first, second = arguments, said
  if self.version == 4 then
    first, second = said, arguments
  end
  return ("%s(%s,%s%s);"):format(form, first, #first + #second > 90 and "\n    " or " ", second)
end

---Asserts a Java condition. In it and in the message, {1} stands for the first value after them, and so on.
function Case:holds(criterion, condition, message, ...)
  return self:assertion("assertTrue", criterion, condition, message, ...)
end

---Asserts that a Java list of offenders is empty.
function Case:none(criterion, offenders, message, ...)
  return self:assertion("assertEquals", criterion, offenders, message, ...)
end

function Case:exists(element)
  self.asserted[element] = true
  return self:holds("exists", "exists({1})", "{1} has no code", element)
end

---Ends a test that cannot settle its criterion, which only the native check can. It fails unless that is waived.
---@param reason? string
function Case:unsettled(id, reason)
  if self:on(id) then
    self:leave(gaps.of_criterion(self.view, id, reason or "this test can find a violation, but not rule one out"))
  end
  return ""
end

---Says in the class's comment what no static check could settle.
function Case:limit(text)
  self.limits:add(text)
  return ""
end

---Whether a criterion applies to the view and is not switched off.
function Case:on(id)
  self.covered[id] = true
  return self.view:criterion(id) ~= nil
end

---The parts that a criterion forbids a part to refer to.
function Case:forbidden_to(id, part)
  local forbids = assert(self.view:criterion(id).forbids, "the criterion has no 'forbids'")
  local is_judged = views.is_mapped(part) and not views.is_external(part)
  return self.mapped_parts:select(function(other)
    return is_judged and other ~= part and forbids(part, other, self.view)
  end)
end

---Different patterns without wildcards cannot match one class equally well.
function Case:can_overlap()
  local rules = self.view:parts():collect(views.rules)
  return not rules:isUnique(function(rule)
    return rule.kind .. " " .. rule.text
  end) or rules:exists(function(rule)
    return rule.kind == "annotation" or rule.text:find("[*?[(|]") or rule.text:find("%.%.")
  end)
end

---The mapped elements whose existence no test has asserted yet.
function Case:unasserted()
  return self.view:mappable():select(function(element)
    return self:on("exists") and #gaps.visible_rules(self.view, element) > 0 and not self.asserted[element]
  end)
end

---The criteria that no template has dealt with. One that the viewpoint's names may have nothing to test in this view.
---@return weft.List
function Case:untested()
  return weft.list(self.view.criteria):reject(function(criterion)
    local is_named = self.template:find('"' .. criterion.id .. '"', 1, true)
    return self.covered[criterion.id] or is_named or criterion.evidence == "views"
  end)
end

---Starts a test for each element and criterion that none can judge, and gives their names.
---@return weft.List
function Case:gaps()
  local names, view = weft.list(), self.view
  local function add(gap, ...)
    if gap then
      names:add(self:method(...))
      self:leave(gap)
    end
  end
  for _, element in ipairs(view:unmapped()) do
    if view:is_outside(element) then
      self:limit(("what %s does, which is no code"):format(element))
    end
    add(self.unmapped[element] and gaps.of_element(view, element), element, "exists")
  end
  add(gaps.of_view(view, next(self.unmapped)), "view has code to judge")
  add(gaps.of_paths(view, view:mappable()), "source files conform")
  for _, criterion in ipairs(self:untested()) do
    local reason = ("%s: %s"):format(criterion.about, criterion.unsettled or "the viewpoint has no JUnit test for it")
    add(gaps.of_criterion(view, criterion.id, reason), criterion.id)
  end
  return names
end

return Case
