-- Whether a value of one type may be passed for another, by Java's rules (JLS 4.10 and 5.3).
--
-- An open variable collects bounds, and each new one is checked against those that it has. The trail lists the bounds
-- in the order in which they came, so that a failed attempt can be taken back. A question about a class that was not
-- given is answered with yes, and the class is noted: a no is then still certain. A wildcard stands for its capture.
local generics = require("transforms.conformance.code.generics")
local hierarchy = require("transforms.conformance.code.hierarchy")
local signatures = require("transforms.conformance.code.signatures")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

---@class conformance.Inference
---@field code conformance.Code
---@field trail conformance.Type[][]
---@field steps integer
---@field unread? string
---@field is_raw? boolean
local Inference = {}
Inference.__index = Inference

-- Subtyping with wildcards is undecidable, so a search has to end somewhere.
local MOST_STEPS = 2000

local BOXES = {
  boolean = "java.lang.Boolean",
  byte = "java.lang.Byte",
  char = "java.lang.Character",
  short = "java.lang.Short",
  int = "java.lang.Integer",
  long = "java.lang.Long",
  float = "java.lang.Float",
  double = "java.lang.Double",
}
local WIDER = { byte = "short", short = "int", char = "int", int = "long", long = "float", float = "double" }
local UNSETTLED = strings.set("open wildcard")
local ABOVE_ARRAYS = strings.set("java.lang.Object java.lang.Cloneable java.io.Serializable")

local FINAL_CLASSES = { ["java.lang.String"] = true }
for _, box in pairs(BOXES) do
  FINAL_CLASSES[box] = true
end

local function pairwise(left, right, test)
  for index = 1, #left do
    if not (right[index] and test(left[index], right[index])) then
      return false
    end
  end
  return #left == #right
end

---Whether two types are built alike, from parts that pass the test.
local function is_congruent(a, b, test)
  if a.kind ~= b.kind or a.name ~= b.name or a.uppers then
    return false
  elseif a.kind == "wildcard" and not (a.lower or b.lower) then
    return test(a.upper or generics.OBJECT, b.upper or generics.OBJECT)
  end
  local function parts(type)
    return weft.list({ type.element or type.lower }):union(type.arguments or {})
  end
  return pairwise(parts(a), parts(b), test)
end

local function is_identical(a, b)
  return a == b or is_congruent(a, b, is_identical)
end

---@private
---@param attempt fun(): any
function Inference:try(attempt)
  local mark, unread, is_raw = #self.trail, self.unread, self.is_raw
  if attempt() then
    return true
  end
  self:undo(mark)
  self.unread, self.is_raw = unread, is_raw
  return false
end

---Takes back the bounds that came after the first `mark`.
---@param mark integer
function Inference:undo(mark)
  while #self.trail > mark do
    table.remove(table.remove(self.trail))
  end
end

---@private
function Inference:is_same(a, b)
  if a.kind == "open" or b.kind == "open" then
    return self:is_subtype(a, b) and self:is_subtype(b, a)
  end
  return a == b or is_congruent(a, b, function(left, right)
    return self:is_same(left, right)
  end)
end

---A bare `?` is at least of the class that bounds its variable.
---@private
function Inference:bounded(type)
  local variables = generics.instance(self.code, type.name).arguments
  local arguments = weft.list():union(type.arguments)
  for index, argument in ipairs(arguments) do
    if argument.kind == "wildcard" and variables[index] and not (argument.upper or argument.lower) then
      arguments[index] = { kind = "wildcard", upper = generics.erase(variables[index]) }
    end
  end
  return signatures.named(type.name, arguments)
end

---@private
function Inference:contains(outer, argument)
  if outer.kind ~= "wildcard" then
    return self:is_same(argument, outer)
  elseif outer.lower then
    return self:is_subtype(outer.lower, argument)
  end
  return not outer.upper or self:is_subtype(argument, outer.upper)
end

---A class in the lineage that was not given, and may have the named one among its supertypes.
---@private
function Inference:hiding(lineage, name)
  if FINAL_CLASSES[name] or hierarchy.has_flag(self.code, name, hierarchy.FINAL) then
    return nil
  end
  return lineage:collect("name"):any(function(each)
    local is_unread = each ~= generics.OBJECT.name and not self.code:header(each)
    return is_unread and (name:find("^java%.") or not each:find("^java%."))
  end)
end

---@private
function Inference:is_subclass(a, b, may_be_raw)
  local lineage = generics.lineage(self.code, self:bounded(a))
  local super = lineage:indexBy("name")[b.name]
  if not super then
    local unread = self:hiding(lineage, b.name)
    self.unread = self.unread or unread
    return unread ~= nil
  elseif #b.arguments == 0 then
    return true
  elseif #super.arguments == 0 then
    self.is_raw = self.is_raw or may_be_raw
    return may_be_raw
  end
  return pairwise(b.arguments, super.arguments, function(outer, argument)
    return self:contains(outer, argument)
  end)
end

---@private
function Inference:is_interface(type)
  return type.kind == "class" and hierarchy.has_flag(self.code, type.name, hierarchy.INTERFACE)
end

---@private
function Inference:try_subtype(a, b)
  return self:try(function()
    return self:is_subtype(a, b, true)
  end)
end

---Whether some type can lie below both. Of two classes, one must extend the other.
---@private
function Inference:can_meet(a, b)
  if UNSETTLED[a.kind] or UNSETTLED[b.kind] then
    return true
  end
  local function extends(below, above)
    return hierarchy.supertypes(self.code, below.name):including(below.name):includes(above.name)
  end
  local has_interface = a.kind == b.kind and (self:is_interface(a) or self:is_interface(b))
  local are_independent = has_interface and not (extends(a, b) or extends(b, a))
  return are_independent or self:try_subtype(a, b) or self:try_subtype(b, a)
end

---@private
---@param side "uppers"|"lowers"
function Inference:add_bound(variable, side, type)
  local bounds = weft.list(variable[side])
  if bounds:exists(function(bound)
    return is_identical(bound, type)
  end) then
    return true
  end
  local uppers, lowers = weft.list(variable.uppers):toArray(), weft.list(variable.lowers):toArray()
  table.insert(self.trail, bounds:add(type))
  if side == "lowers" then
    return uppers:forAll(function(upper)
      return self:is_subtype(type, upper, true)
    end)
  end
  return lowers:forAll(function(lower)
    return self:is_subtype(lower, type, true)
  end) and uppers:forAll(function(upper)
    return self:can_meet(upper, type)
  end)
end

---@private
---@param may_be_raw? boolean a raw type passes for a parameterized one, as the compiler lets it with a warning
function Inference:is_subtype(a, b, may_be_raw)
  self.steps = self.steps + 1
  if a == b or self.steps > MOST_STEPS then
    return true
  elseif a.kind == "primitive" or b.kind == "primitive" then
    return a.kind == b.kind and a.name == b.name
  elseif a.kind == "open" or b.kind == "open" then
    local is_below = a.kind ~= "open" or self:add_bound(a, "uppers", b)
    return is_below and (b.kind ~= "open" or self:add_bound(b, "lowers", a))
  elseif b.name == generics.OBJECT.name then
    return true
  elseif b.kind == "wildcard" then
    return b.lower ~= nil and self:is_subtype(a, b.lower, may_be_raw)
  elseif a.kind == "wildcard" then
    return self:is_subtype(a.upper or generics.OBJECT, b, may_be_raw)
  elseif a.kind == "array" then
    return ABOVE_ARRAYS[b.name] or (b.kind == "array" and self:is_subtype(a.element, b.element, may_be_raw))
  end
  return a.kind == "class" and b.kind == "class" and self:is_subclass(a, b, may_be_raw)
end

local function widens(from, to)
  return from == to or (WIDER[from] ~= nil and widens(WIDER[from], to))
end

---@private
function Inference:converts(from, to)
  if from.name == "void" or to.name == "void" then
    return false
  elseif from.kind == "primitive" and to.kind == "primitive" then
    return widens(from.name, to.name)
  elseif from.kind == "primitive" then
    return self:is_subtype(signatures.named(BOXES[from.name]), to, true)
  elseif to.kind == "primitive" then
    return tables.keys(BOXES):exists(function(primitive)
      return widens(primitive, to.name) and self:try_subtype(from, signatures.named(BOXES[primitive]))
    end)
  end
  return self:is_subtype(from, to, true)
end

---Whether a value of one type may be passed for another. Unless it is "no", open variables keep what that takes.
---@param from conformance.Type
---@param to conformance.Type
---@return "yes"|"raw"|"unknown"|"no" verdict `raw` is a yes, but for type arguments that the first type lacks
---@return string? unread for `unknown`, the class that was not given, unless the types are too intricate
function Inference:assign(from, to)
  self.steps, self.unread, self.is_raw = 0, nil, nil
  if not self:try(function()
    return self:converts(from, to)
  end) then
    return "no"
  elseif self.unread or self.steps > MOST_STEPS then
    return "unknown", self.unread
  end
  return self.is_raw and "raw" or "yes"
end

---A place to `undo` to.
---@return integer
function Inference:mark()
  return #self.trail
end

---@param code conformance.Code
---@return conformance.Inference
function Inference.new(code)
  return setmetatable({ code = code, trail = {}, steps = 0 }, Inference)
end

return Inference
