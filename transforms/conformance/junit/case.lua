-- One view's test class while it is generated: the functions that JUnit templates call, and a record of its tests.
local weft = require("weft")
local escape = require("weft.escape")
local Names = require("transforms.conformance.junit.names")
local linker = require("transforms.conformance.junit.linker")
local views = require("transforms.conformance.views")

local BODIES = "reflection cannot see method bodies"

---@class conformance.Test
---@field name string
---@field element? weft.Object
---@field criterion string
---@field reason? string why it can never pass

---@class conformance.Case
---@field view conformance.View
---@field version 4|5
---@field tests conformance.Test[]
---@field private mapped_parts weft.List
---@field private methods conformance.Names
---@field private constants table<weft.Object, string>
---@field private asserted table<weft.Object, boolean> the elements whose existence has a test
---@field private covered table<string, boolean> the criteria that a template has dealt with
local Case = {}
Case.__index = Case

---@return conformance.Case
function Case.new(view, version)
  local self = { view = view, version = version, tests = {}, constants = {}, asserted = {}, covered = {} }
  self.methods, self.mapped_parts = Names.new({}), view:parts():select(views.is_mapped)
  local names = Names.new(linker.RESERVED)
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
    local calls = weft.list({ self.view:is_part(element) and "Element.part()" or "Element.element()" })
    if self.constants[views.parent(element)] then
      calls:add(("inside(%s)"):format(self:java(views.parent(element))))
    end
    for _, rule in ipairs(views.rules(element)) do
      local is_for_c = rule.kind == "path" and self.view:reads_code()
      calls:add(not is_for_c and ("by(%s)"):format(self:java({ rule.kind, rule.text })) or nil)
    end
    calls:add(views.is_external(element) and "external()" or nil)
    return ("static final Element %s = %s;"):format(self.constants[element], calls:join("."))
  end
  local parents_first = self.view.model:roots():collect(function(root)
    return weft.list({ root }):union(root:eAllContents())
  end)
  return parents_first:intersection(self.view:mappable()):collect(declaration):join("\n")
end

---Starts a test and gives its name, made of words and of elements' names.
function Case:method(...)
  local words, element = {}, nil
  for index, word in ipairs({ ... }) do
    element = element or weft.is_object(word) and word or nil
    words[index] = weft.is_object(word) and word.name or word
  end
  local name = self.methods:camel("test", table.concat(words, " "))
  table.insert(self.tests, { name = name, element = element, criterion = "exists" })
  return name
end

---@private
function Case:skip(reason)
  local test = self.tests[#self.tests]
  test.reason = test.reason or reason
  return ("skip(%s);"):format(self:java(reason))
end

---@private
function Case:is_mapped(element)
  return not self.constants[element] or views.is_mapped(element) or self.view:is_group(element)
end

---@private
function Case:assertion(form, criterion, expression, message, ...)
  local values = { ... }
  self.tests[#self.tests].criterion, self.covered[criterion] = criterion, true
  if self.view.off[criterion] then
    return self:skip(("'%s' is switched off"):format(criterion))
  end
  for _, value in ipairs(values) do
    if weft.is_object(value) and not self:is_mapped(value) then
      return self:skip(("%s has no mapping to code"):format(value))
    end
  end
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
  if views.is_external(element) or self.view.off.exists then
    return "// Not asserted: that " .. self:java(element) .. " exists."
  end
  self.asserted[element] = true
  return self:holds("exists", "exists({1})", "{1} has no code", element)
end

---Ends a test that can find a violation but not rule one out.
function Case:unsettled(criterion)
  return self:skip(("%s: declarations are clean, but %s"):format(criterion, BODIES))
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
    return rule.kind == "annotation" or rule.text:find("[*?]") or rule.text:find("%.%.")
  end)
end

---The mapped elements whose existence no test has asserted yet.
function Case:unasserted()
  return self.view:mappable():select(function(element)
    return views.is_mapped(element)
      and not (self.asserted[element] or views.is_external(element) or self.view.off.exists)
  end)
end

---Adds and returns a skipped test for all that no other test deals with.
---@param template string the viewpoint's, in which a criterion that it tests is named
---@return conformance.Test[]
function Case:left_out(template)
  local first = #self.tests + 1
  local function add(criterion, reason, ...)
    self:method(...)
    self.tests[#self.tests].criterion, self.tests[#self.tests].reason = criterion, reason
  end
  for _, element in ipairs(self.view:criterion("exists") and self.view:mappable() or {}) do
    if not self:is_mapped(element) then
      add("exists", ("%s has no mapping to code"):format(element), element, "exists")
    elseif views.is_external(element) then
      add("exists", ("%s is known by references to it, and %s"):format(element, BODIES), element, "exists")
    end
  end
  for _, criterion in ipairs(self.view.criteria) do
    local is_named = criterion.evidence ~= "bytecode" and template:find('"' .. criterion.id .. '"', 1, true)
    if not (self.covered[criterion.id] or is_named or criterion.evidence == "views") then
      local why = criterion.evidence == "bytecode" and BODIES or "the template has no test for it"
      add(criterion.id, ("%s: %s"):format(criterion.about, criterion.unsettled or why), criterion.id)
    end
  end
  if self.view.viewpoint.limits then
    add("limits", "Neither code nor files show " .. self.view.viewpoint.limits, "what only a run can show")
  end
  return table.move(self.tests, first, #self.tests, 1, {})
end

return Case
