-- Ecore's constraints on any model: bounds, references, values and keys. The rules have the names that EMF gives them.
local classes = require("weft.ecore.classes")
local datatypes = require("weft.ecore.datatypes")
local ecore = require("weft.ecore")
local faults = require("weft.faults")
local strings = require("weft.strings")
local weft = require("weft.base")
local words = require("weft.words")

local RULES = {
  { "EveryMultiplicityConforms", "A feature has as many values as its bounds allow" },
  { "EveryProxyResolves", "Every reference leads to an object" },
  { "EveryReferenceConforms", "A reference leads to objects of its type" },
  { "EveryBidirectionalReferenceIsPaired", "Opposite references lead back to each other" },
  { "EveryDataValueConforms", "An attribute's values are of its type" },
  { "EveryClassIsConcrete", "No object is of an abstract class" },
  { "UniqueID", "No two objects have the same value of an ID attribute" },
  { "EveryKeyUnique", "The objects of a reference with keys differ in those keys" },
  { "EveryMapEntryUnique", "The entries of a map differ in their keys" },
}

local VALUE_SHOWN = 60

local Check = {}
Check.__index = Check

function Check:fail(rule, object, format, ...)
  return self.report:add({
    rule = "ecore/" .. rule,
    where = object,
    message = ecore.label(object) .. format:format(...),
  })
end

-- Why the file that a URI names is not there to look in, for the first reference to it.
local function cause_for(model, uri, proxy)
  local file = uri:match("^[^#]*")
  model.explained = model.explained or {}
  if not model.to_validate or model.explained[file] then
    return ""
  end
  model.explained[file] = true
  local _, complaint = weft.resolve(uri, model.path, weft.class_of(proxy))
  return complaint and (" (%s %s)"):format(file, complaint) or ""
end

local FAULTS = {
  too_few = function(object, feature)
    if not feature.many then
      return "EveryMultiplicityConforms", (" lacks the required '%s'"):format(feature.name)
    end
    local format = " has %s of '%s', but needs at least %d"
    return "EveryMultiplicityConforms",
      format:format(words.count(#object[feature.name], "value"), feature.name, feature.lower)
  end,
  too_many = function(object, feature)
    local format = " has %s of '%s', but may have at most %d"
    return "EveryMultiplicityConforms",
      format:format(words.count(#object[feature.name], "value"), feature.name, feature.upper)
  end,
  unresolved = function(object, feature, target)
    local model = object:eResource()
    local uri = weft.uri(target, model.path)
    local format = " has the %s '%s', which cannot be found%s"
    return "EveryProxyResolves", format:format(feature.name, uri, cause_for(model, uri, target))
  end,
  wrong_class = function(_, feature, target)
    local format = " has %s as '%s', which takes %s"
    return "EveryReferenceConforms", format:format(weft.describe(target), feature.name, feature.type_name)
  end,
  unpaired = function(_, feature, target)
    local format = " has %s as '%s', but its '%s' does not lead back"
    return "EveryBidirectionalReferenceIsPaired",
      format:format(weft.describe(target), feature.name, feature.opposite.name)
  end,
}

function Check:fault(fault)
  local feature = classes.of_object(fault.object).by_name[fault.feature]
  local rule, complaint = FAULTS[fault.kind](fault.object, feature, fault.target)
  self:fail(rule, fault.object, "%s", complaint)
end

function Check:value(object, feature, text)
  local complaint = text and datatypes.complaint(feature.type, text)
  if complaint then
    local shown = strings.shorten(text, VALUE_SHOWN)
    self:fail("EveryDataValueConforms", object, " has the %s '%s', which %s", feature.name, shown, complaint)
  end
  return not complaint
end

function Check:values(objects, feature)
  local name, literal, good = feature.name, weft.literal, {}
  for index = 1, #objects do
    local object = objects[index]
    local text = literal(object, name)
    if feature.many then
      for _, one in ipairs(text) do
        self:value(object, feature, one)
      end
    elseif text and not good[text] then
      -- Only short texts tend to repeat.
      good[text] = self:value(object, feature, text) and #text <= 5 or nil
    end
  end
end

local function line_of(object)
  local place = weft.position(object)
  return place and (place.line or 0)
end

local function in_file_order(one, other)
  local a, b = line_of(one), line_of(other)
  if a and b and a > b then
    return other, one
  end
  return one, other
end

function Check:ids(objects, feature)
  for _, object in ipairs(objects) do
    local id = weft.literal(object, feature.name)
    local other = id and self.by_id[id]
    if other then
      local first, second = in_file_order(other, object)
      local finding = self:fail("UniqueID", second, " has the ID '%s', as another object does", id)
      self.report:relate(finding, first, "the first is here")
    elseif id then
      self.by_id[id] = object
    end
  end
end

local function value_text(value)
  if weft.is_list(value) then
    return "[" .. value:join(", ") .. "]"
  elseif weft.is_object(value) then
    return weft.uri(value)
  end
  return value == nil and "unset" or ("'%s'"):format(tostring(value):gsub("'", "''"))
end

local function key_text(target, names)
  local parts = {}
  for index, name in ipairs(names) do
    parts[index] = value_text(target[name])
  end
  return table.concat(parts, ", ")
end

function Check:keys(rule, objects, feature, names)
  local function key_of(target)
    return not target:eIsProxy() and not classes.misfit(feature, target) and key_text(target, names)
  end
  for _, object in ipairs(objects) do
    local targets = object[feature.name]
    for _, group in ipairs(#targets > 1 and ecore.clashes(targets, key_of) or {}) do
      local format = " has %d of '%s' with the %s %s"
      local finding = self:fail(rule, object, format, #group, feature.name, names:join(", "), key_of(group[1]))
      self.report:relate(finding, group[2], "the second is here")
    end
  end
end

-- The names of the attributes that tell a reference's targets apart, and the rule that says so.
local function keys_of(feature)
  local type = feature.many and ecore.known(feature.type)
  if not type then
    return nil
  end
  local names, rule = feature.object.eKeys:select(ecore.known):collect("name"), "EveryKeyUnique"
  if names:isEmpty() and feature.containment and ecore.java_class(type) == "java.util.Map$Entry" then
    names, rule = weft.list({ "key" }), "EveryMapEntryUnique"
  end
  local function is_feature(name)
    return classes.of[type].by_name[name]
  end
  return names:notEmpty() and names:forAll(is_feature) and names, rule
end

function Check:feature(objects, feature)
  if feature.derived then
    local is_bounded = feature.lower > 0 or feature.upper > 1
    if is_bounded and not ecore.is_builtin(feature.object) then
      self.derived:add(feature.object)
    end
  elseif feature.kind == "reference" then
    local names, rule = keys_of(feature)
    if names then
      self:keys(rule, objects, feature, names)
    end
  elseif ecore.known(feature.type) and datatypes.is_restricted(feature.type) then
    self:values(objects, feature)
  end
end

function Check:class(class)
  local objects = self.model:allOfType(class.object)
  for _, object in ipairs(class.abstract and objects or {}) do
    self:fail("EveryClassIsConcrete", object, " is of an abstract class")
  end
  if class.id and not class.id.many then
    self:ids(objects, class.id)
  end
  for _, feature in ipairs(class.features) do
    self:feature(objects, feature)
  end
end

-- The constraints on metamodels take each child for what its place says it is.
local function is_misplaced_in_ecore(fault)
  local class = classes.of_object(fault.object)
  return fault.kind == "wrong_class" and class.by_name[fault.feature].containment and ecore.is_builtin(class.object)
end

---@param model weft.Model
---@param report findings.Report
return function(model, report)
  local check = setmetatable({ model = model, report = report, by_id = {}, derived = weft.list() }, Check)
  for _, rule in ipairs(RULES) do
    report:rule("ecore/" .. rule[1], rule[2])
  end
  local found, eclasses = faults.find(model)
  local misplaced
  for _, fault in ipairs(found) do
    check:fault(fault)
    misplaced = misplaced or is_misplaced_in_ecore(fault) and fault.target
  end
  for _, eclass in ipairs(eclasses) do
    check:class(classes.of[eclass])
  end
  local unchecked = require("weft.validation.unchecked")
  if misplaced then
    return unchecked.metamodel(misplaced, report)
  elseif eclasses:exists(ecore.is_builtin) then
    require("weft.validation.metamodel"):report(model, report)
  end
  unchecked.derived(check.derived:asSet(), model, report)
  unchecked.embedded(eclasses, model, report)
end
