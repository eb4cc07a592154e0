-- The meaning of HUTN: makes objects as the reader meets them, and settles at the end of the file what may be stated
-- in any order: identifiers, references, associations and defaults.
local classes = require("weft.ecore.classes")
local links = require("transforms.notations.generic.links")
local literals = require("transforms.notations.generic.literals")
local syntax = require("transforms.notations.generic.hutn.syntax")
local weft = require("weft")

---@class hutn.Reference
---@field class ecore.Class
---@field identifier string
---@field offset integer

local Builder = {}
Builder.__index = Builder

---@param tokens notation.Scanner
---@param path string
---@param spec hutn.Spec
---@param is_trial? boolean as for `links.new`
---@param model? weft.Model one to go on with
function Builder.new(tokens, path, spec, is_trial, model)
  return setmetatable({
    tokens = tokens,
    links = links.new(path, is_trial),
    spec = spec,
    model = model or weft.model(),
    identified = {}, -- identifier -> an object, or an array of those that share it
    associations = {},
    defaults = {}, -- the first for a feature wins
    stated = {}, -- feature -> set of the objects that state it and yet leave it unset
  }, Builder)
end

function Builder:feature(class, name, offset)
  local feature, complaint = classes.feature(class, name)
  return feature or self.tokens:raise("model/unknown-feature", offset, "%s", complaint)
end

function Builder:literal(feature, text, offset)
  local literal, complaint = literals.parse(feature, text)
  return literal or self.tokens:raise("model/wrong-type", offset, "%s", complaint)
end

function Builder:create(class, offset)
  if class.abstract then
    local format = "%s is abstract, so it can have no objects of its own"
    self.tokens:raise("model/abstract-class", offset, format, class.name)
  end
  return self.model:create(class.object, nil, self.tokens.locate(offset))
end

local function remember(self, object, identifier)
  local others = self.identified[identifier]
  if type(others) == "table" then
    others[#others + 1] = object
  else
    self.identified[identifier] = others and { others, object } or object
  end
end

local function fill(self, feature, identifier, slots, offset)
  if slots[feature] == nil then
    slots[feature] = { self:literal(feature, identifier, offset) }
    slots[#slots + 1] = feature
  end
end

local function store(self, object, feature, values)
  if feature.kind ~= "reference" then
    literals.set(object, feature, values)
  elseif not values.refers then
    object[feature.name] = feature.many and values or values[1]
  else
    self.links:defer(object, feature, values)
    return
  end
  if not object:eIsSet(feature.name) then
    self.stated[feature] = self.stated[feature] or {}
    self.stated[feature][object] = true
  end
end

---For each class, the required containments whose child needs no value, and which Epsilon therefore makes unasked.
Builder.implied = setmetatable({}, {
  __index = function(known, class)
    known[class] = weft.list(class.containments):select(function(feature)
      local child = feature.lower > 0 and feature.type and not feature.type:eIsProxy() and classes.of[feature.type]
      return child
        and not child.abstract
        and weft.list(child.saved):forAll(function(own)
          return own.lower == 0
        end)
    end)
    return known[class]
  end,
})

---Completes an object. `slots` lists features in its array part, and maps each to its values: literals, children or,
---if they are marked `refers`, references.
function Builder:complete(object, class, identifier, slots, offset)
  local rule = self.spec.identifiers[class.name]
  local doubled = rule and self:feature(class, rule, offset)
  if identifier and (doubled or syntax.identifier_is_name(class, self.spec.is_stated)) then
    fill(self, doubled or class.by_name.name, identifier, slots, offset)
  end
  identifier = identifier or doubled and slots[doubled] and slots[doubled][1]
  if identifier then
    remember(self, object, identifier)
  end
  for _, feature in ipairs(slots) do
    store(self, object, feature, slots[feature])
  end
  for _, feature in ipairs(Builder.implied[class]) do
    if not slots[feature] then
      store(self, object, feature, { self:create(classes.of[feature.type], offset) })
    end
  end
end

function Builder:set_default(class, feature, values)
  self.defaults[#self.defaults + 1] = { class = class, feature = feature, values = values }
end

---@param source hutn.Reference
---@param target hutn.Reference
function Builder:associate(source, name, offset, target)
  table.insert(self.associations, { source = source, name = name, offset = offset, target = target })
end

local function declared(self, reference)
  local found = self.identified[reference.identifier]
  if type(found) ~= "table" then
    return found and found:isKindOf(reference.class.object) and found or nil
  end
  if found[reference.class] == nil then
    local fitting = weft.list(found):selectByKind(reference.class.object)
    if #fitting > 1 then
      local first, second = weft.position(fitting[1]).line, weft.position(fitting[2]).line
      local format = '%s "%s" is ambiguous: lines %d and %d both declare it'
      local message = format:format(reference.class.name, reference.identifier, first, second)
      self.tokens:raise("hutn/ambiguous-identifier", reference.offset, "%s", message)
    end
    found[reference.class] = fitting[1] or false
  end
  return found[reference.class] or nil
end

local function fail_undeclared(self, reference, feature)
  local identifiers = {}
  for identifier, found in pairs(self.identified) do
    if weft.list(type(found) == "table" and found or { found }):selectByKind(reference.class.object):notEmpty() then
      identifiers[#identifiers + 1] = identifier
    end
  end
  local hint = weft.suggest(reference.identifier, identifiers)
  if feature.containment then
    hint = "; add {} to declare it here"
  end
  local message = ('no %s "%s" is declared%s'):format(reference.class.name, reference.identifier, hint)
  return self.tokens:raise("model/unresolved-reference", reference.offset, "%s", message)
end

local function target_of(self, reference, feature)
  local target = declared(self, reference)
  if not target and reference.identifier:find("#", 1, true) then
    return self.links:outside(
      feature,
      reference.identifier,
      reference.class.object,
      self.tokens.locate(reference.offset)
    )
  end
  return target or fail_undeclared(self, reference, feature)
end

-- An association may be the only mention of an object.
local function declared_or_new(self, reference)
  local object = declared(self, reference)
  if not object and not reference.identifier:find("#", 1, true) then
    object = self:create(reference.class, reference.offset)
    self:complete(object, reference.class, reference.identifier, {}, reference.offset)
    local shared = self.identified[reference.identifier]
    if type(shared) == "table" then
      shared[reference.class] = object
    end
  end
  return object
end

local function add_association(self, association)
  local source = declared_or_new(self, association.source)
    or self.tokens:fail(association.source.offset, "an association must start in this file")
  declared_or_new(self, association.target)
  local feature = self:feature(classes.of_object(source), association.name, association.offset)
  if feature.kind ~= "reference" then
    self.tokens:raise("model/wrong-type", association.offset, "'%s' is an attribute, not a reference", feature.name)
  end
  self.links:defer(source, feature, { association.target })
end

local function apply_default(self, default)
  local feature, stated = default.feature, self.stated[default.feature] or {}
  for _, object in ipairs(self.model:allOfType(default.class.object)) do
    if not stated[object] and not object:eIsSet(feature.name) then
      store(self, object, feature, default.values)
    end
  end
end

---@return weft.Model
function Builder:finish()
  for _, association in ipairs(self.associations) do
    add_association(self, association)
  end
  for _, default in ipairs(self.defaults) do
    apply_default(self, default)
  end
  self.links:finish(function(reference, feature)
    return target_of(self, reference, feature)
  end, function(reference)
    return self.tokens.locate(reference.offset)
  end)
  return self.model
end

return Builder
