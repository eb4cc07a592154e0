-- What the fields of an entity's classes hold, and which of them are stored.
local classes = require("weft.viewpoints.classes")
local strings = require("weft.strings")
local types = require("weft.viewpoints.types")
local weft = require("weft")

local fields = {}

---@class data.Field a field as one class has it
---@field class string that class, which may inherit it
---@field member weft.ClassMember
---@field type conformance.Type with the type arguments that the class gives its supertypes

local OPTIONAL = strings.set("java.util.Optional com.google.common.base.Optional scala.Option")
local CONTAINERS = strings.set("java.lang.Iterable java.util.Map scala.collection.Iterable")

local function field_of(check, class, member)
  return { class = class, member = member, type = types.field(check.code, class, member) }
end

---The nearest field of that name.
---@param check conformance.Check
---@return data.Field?
function fields.find(check, class, name)
  local member = classes.members(check.code, class, "fields"):any(function(each)
    return each.name == name
  end)
  return member and field_of(check, class, member)
end

---JPA's annotations stand on the field or on its getter.
---@param check conformance.Check
---@param field data.Field
---@param annotation string a simple name
function fields.has(check, field, annotation)
  local name = field.member.name:gsub("^.", string.upper)
  local getters = classes.members(check.code, field.class, "methods"):select(function(method)
    return (method.name == "get" .. name or method.name == "is" .. name) and method.descriptor:find("^%(%)")
  end)
  return getters:including(field.member):exists(function(member)
    return check:is_annotated(member, ".." .. annotation)
  end)
end

---@param check conformance.Check
---@param field data.Field
function fields.is_key(check, field)
  return fields.has(check, field, "Id") or fields.has(check, field, "EmbeddedId")
end

---@param check conformance.Check
---@param field data.Field
function fields.is_persistent(check, field)
  return field.member.flags & (classes.STATIC | classes.TRANSIENT) == 0 and not fields.has(check, field, "Transient")
end

---The entities that a field's type names, as an argument or otherwise.
---@param check conformance.Check
---@param field data.Field
---@return weft.List
function fields.entities_in(check, field)
  local names = weft.list(classes.descriptor_types(field.member.descriptor)):add(types.spell(field.type))
  return strings.matches(names:join(" "), "[^%s<>,?%[%]]+"):collect(function(name)
    return check.mapping:standing_for(name)
  end)
end

---How many of the target a type holds. A class that was not read is taken for a collection.
---@param check conformance.Check
---@param type conformance.Type
---@return "one"|"many"|nil
function fields.multiplicity(check, type, target)
  if type.kind == "array" then
    return "many"
  elseif type.kind ~= "class" then
    return type.upper and fields.multiplicity(check, type.upper, target) or "one"
  elseif OPTIONAL[type.name] and type.arguments[1] then
    return fields.multiplicity(check, type.arguments[1], target)
  elseif check:is_a(type.name, target) then
    return "one"
  end
  return classes.supertypes(check.code, type.name):including(type.name):exists(function(name)
    return CONTAINERS[name] or name ~= "java.lang.Object" and not check.code:header(name)
  end) and "many" or nil
end

-- Arguments that are not written are not compared. Kotlin adds `? extends` where its source has none.
local function fits(written, actual)
  if actual.upper and written.kind ~= "wildcard" then
    return fits(written, actual.upper)
  elseif written.kind == "array" then
    return actual.kind == "array" and fits(written.element, actual.element)
  elseif written.kind == "wildcard" then
    local side = written.upper and "upper" or "lower"
    return actual.kind == "wildcard" and (not written[side] or actual[side] and fits(written[side], actual[side]))
  end
  local arguments = actual.arguments or {}
  for index, argument in ipairs(written.arguments) do
    if #arguments ~= #written.arguments or not fits(argument, arguments[index]) then
      return false
    end
  end
  return actual.name and types.is_called(actual.name, written.name)
end

---Whether the field has the type, or is erased to it.
---@param field data.Field
---@param text string
function fields.is_of_type(field, text)
  local written = types.parse(text) --[[@as conformance.Type]]
  local erased = types.parse(classes.descriptor_types(field.member.descriptor)[1])
  return fits(written, field.type) or erased and fits(written, erased)
end

-- JPA stores only those superclasses that say so. Other mappers store them all.
local function is_stored(check, super, class)
  local header = check.code:header(super)
  return not check:is_annotated(check.code:header(class), "..persistence.Entity")
    or check:is_annotated(header, "..MappedSuperclass")
    or check:is_annotated(header, "..persistence.Entity")
end

---The persistent fields of a class, with those that it inherits from classes that are no entities of the view.
---@param check conformance.Check
---@return weft.List fields
---@return string? unread a superclass that was not given
function fields.persistent(check, class)
  local found, is_seen, current = weft.list(), {}, class
  repeat
    is_seen[current] = true
    local is_own = current == class or is_stored(check, current, class)
    for _, member in ipairs(is_own and classes.declared(check.code, current, "fields") or {}) do
      local field = field_of(check, class, member)
      found:add(fields.is_persistent(check, field) and field or nil)
    end
    current = check.code:header(current).super or "java.lang.Object"
    local is_last = is_seen[current] or current:find("^java%.") or check.mapping:standing_for(current)[1]
    if not (is_last or check.code:header(current)) then
      return found, current
    end
  until is_last
  return found
end

return fields
