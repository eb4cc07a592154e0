-- Which element is a variant of which feature. A mark says so for one element. It comes from one of SMarty's variant
-- stereotypes, on the element itself or on another that passes it on, as a class does to its lifelines.
local annotations = require("transforms.models.behaviour.annotations")
local guards = require("transforms.models.conditions.guards")
local strings = require("weft.strings")
local weft = require("weft")

---@class behaviour.Mark
---@field kind "mandatory"|"optional"|"alternative_OR"|"alternative_XOR"
---@field feature string
---@field element weft.Object the one that carries the stereotype

local KINDS = {
  mandatory = "mandatory",
  optional = "optional",
  alternativeor = "alternative_OR",
  alternativexor = "alternative_XOR",
}
local RECORDED_KINDS = {
  unspecified = "alternative_OR",
  inclusive = "alternative_OR",
  exclusive = "alternative_XOR",
  optional = "optional",
}
local FEATURE_TAGS = { feature = true, featurename = true }
local NONE = {}

---@class behaviour.Marks
---@field private library behaviour.Library
---@field private recorded table<weft.Object, string> the kinds that variability records give their variants
---@field private overloaded table<weft.Object, boolean>
---@field private cache table<weft.Object, behaviour.Mark|false>
---@field private unnamed integer
local Marks = {}
Marks.__index = Marks

local function is(element, class)
  return element:isKindOf("behaviour." .. class)
end

---@param mark {kind: string?}?
---@return boolean
function Marks.is_alternative(mark)
  return mark ~= nil and (mark.kind == "alternative_OR" or mark.kind == "alternative_XOR")
end

---The kind of variant that the element itself is drawn as, and the feature if that is named with it.
---@private
---@return string? kind
---@return string? feature
function Marks:drawn(element)
  for _, stereotype in ipairs(element.stereotypes) do
    local kind = KINDS[annotations.key(stereotype.name)]
    if kind then
      return kind, strings.squeeze(stereotype.argument) or annotations.tag(element, FEATURE_TAGS)
    end
  end
  return self.recorded[element]
end

-- A stereotype on an alt or opt frame, or on a decision, is meant for the branches.
---@private
function Marks:passes_to_branches(element)
  if is(element, "Fragment") then
    local operator, kind = element.operator, self:drawn(element)
    return (operator == "alt" or operator == "opt")
      and (#element.operands == 1 or Marks.is_alternative({ kind = kind }))
  end
  return is(element, "ControlNode")
end

local function own_name(element, keeps_arguments)
  if is(element, "Operand") or is(element, "Edge") then
    return strings.squeeze(element.guard) or strings.squeeze(element.name)
  elseif is(element, "Lifeline") or is(element, "Partition") then
    return annotations.participant(element):match("([^: ][^:]*)$")
  elseif is(element, "Transition") then
    return strings.squeeze(element.triggers[1]) or strings.squeeze(element.name) or strings.squeeze(element.guard)
  elseif is(element, "Fragment") then
    return element.operands[1] and own_name(element.operands[1]) or strings.squeeze(element.name)
  end
  local name = strings.squeeze(element.name)
  return name and (keeps_arguments and name or Marks.callee(name))
end

-- Alternatives in a row that differ only in their arguments, such as pay(card) and pay(cash).
local function overloaded(library)
  local found, previous = {}, nil
  for _, stereotype in ipairs(library:all("Stereotype")) do
    local element = stereotype:eContainer()
    if Marks.is_alternative({ kind = KINDS[annotations.key(stereotype.name)] }) and element.name then
      if previous and previous.name ~= element.name and Marks.callee(previous.name) == Marks.callee(element.name) then
        found[previous], found[element] = true, true
      end
      previous = element
    end
  end
  return found
end

---@private
function Marks:find(element)
  local kind, feature = self:drawn(element)
  if is(element, "Lifeline") or is(element, "Partition") then
    local class = self.library:class(element)
    local inherited = not feature and class and self:own(class)
    if inherited and not (kind and inherited.kind == "mandatory") then
      return inherited
    end
  elseif kind and self:passes_to_branches(element) then
    return nil
  elseif not kind and is(element, "Operand") and self:passes_to_branches(element:eContainer()) then
    kind, feature = self:drawn(element:eContainer())
    feature = #element:eContainer().operands == 1 and feature or nil
    kind = not guards.is_else(element.guard) and kind or nil
  elseif not kind and is(element, "Edge") and element.source and is(element.source, "ControlNode") then
    local decision = element.source
    if guards.answer(element.guard) or not strings.squeeze(element.guard) and decision.outgoing[1] == element then
      kind, feature = self:drawn(decision)
      feature = feature or strings.squeeze(((decision.name or ""):gsub("%?%s*$", "")))
    end
  elseif not feature and is(element, "Message") and Marks.is_alternative({ kind = kind }) then
    -- SMarty marks both a variant lifeline and the messages that it exchanges.
    for _, side in ipairs({ "receiver", "sender" }) do
      local mark = element[side] and self:own(element[side])
      if mark and mark.kind == kind then
        return mark
      end
    end
  end
  feature = kind and (feature or own_name(element, self.overloaded[element]))
  if kind and not feature and kind ~= "mandatory" then
    self.unnamed = self.unnamed + 1
    feature = "Variant" .. self.unnamed
  end
  return feature and { kind = kind, feature = feature, element = element }
end

---The variant that an element is, if any.
---@param element weft.Object
---@return behaviour.Mark?
function Marks:own(element)
  if self.cache[element] == nil then
    self.cache[element] = self:find(element) or false
  end
  return self.cache[element] or nil
end

---@private
function Marks:collect(marks, element)
  local mark = element and self:own(element)
  if mark and mark.kind ~= "mandatory" then
    marks = marks == NONE and {} or marks
    marks[#marks + 1] = mark
  end
  return marks
end

---All the variants that a product needs for it to have the element: its own, and those of who takes part in it.
---@param element weft.Object
---@return behaviour.Mark[]
function Marks:needed(element)
  local marks = NONE
  if is(element, "Message") then
    marks = self:collect(self:collect(marks, element.sender), element.receiver)
  elseif is(element, "Reference") then
    marks = #element.covered == 1 and self:collect(marks, element.covered[1]) or marks
  elseif is(element, "Action") and not element.origin then
    local partition, seen = element.partition, {}
    while partition and not seen[partition] do
      marks, seen[partition], partition = self:collect(marks, partition), true, partition.parent
    end
  end
  return self:collect(marks, element)
end

---@param library behaviour.Library
---@return behaviour.Marks
function Marks.new(library)
  local self = setmetatable({ library = library, recorded = {}, cache = {}, unnamed = 0 }, Marks)
  self.overloaded = overloaded(library)
  for _, variability in ipairs(library:all("Variability")) do
    for _, variant in ipairs(variability.variants) do
      self.recorded[variant] = RECORDED_KINDS[variability.kind]
    end
  end
  return self
end

---The form in which feature names are compared.
---@param name string
---@return string
function Marks.key(name)
  return (weft.casefold(name):gsub("%(%s*%)$", ""):gsub("[%s_]", ""))
end

---A call without its arguments. Brackets after a space are part of a name.
---@param name string
---@return string
function Marks.callee(name)
  return name:match("^([^(]*[^(%s])%(.*%)$") or name:match("^(.*%S)%s+%(%s*%)$") or name
end

---The marks of all variants in the library, in drawn order.
---@return weft.List
function Marks:all()
  return self.library:all("Element"):collect(function(element)
    local mark = not is(element, "Note") and self:own(element)
    return mark and mark.element == element and mark or nil
  end)
end

return Marks
