-- Attribute values in a form in which equal values are equal texts.
local literals = require("transforms.notations.generic.literals")
local weft = require("weft")

local values = {}

local NONE = {}

local function canonical(feature, literal)
  if not literal then
    return false
  end
  local text, form = literals.show(feature, literal)
  return form == "plain" and feature.kind == "real" and ("%.17g"):format(tonumber(text)) or text
end

---The values of an attribute; `false` is null. One that is unset has its default, unless it is unsettable.
---@param object weft.Object
---@param feature table
---@return (string|false)[]
function values.of(object, feature)
  if feature.many or feature.object.unsettable then
    return object:eIsSet(feature.name) and literals.of(object, feature) or NONE
  end
  local literal = weft.literal(object, feature.name)
  if literal == nil then
    return { literals.default(feature) }
  end
  return (literal or literals.default(feature)) and { literal } or NONE
end

---The object's name, or its key if it is an entry of a map.
---@param object weft.Object
---@param class table its description in weft.ecore.classes
---@return any
function values.name(object, class)
  if class.named and object.name then
    return object.name
  end
  return class.keyed and object.key
end

---Whether the order of a feature's values matters.
---@param feature table?  nil for the roots of a model
---@param options {ignore_order: boolean?}
---@return boolean
function values.is_ordered(feature, options)
  return not options.ignore_order and (not feature or feature.object.ordered)
end

---One text for all the values of an attribute.
---@param object weft.Object
---@param feature table
---@param options {ignore_order: boolean?}
---@return string
function values.key(object, feature, options)
  local parts = {}
  for index, literal in ipairs(values.of(object, feature)) do
    local text = canonical(feature, literal)
    parts[index] = text and #text .. ":" .. text or "null"
  end
  if #parts > 1 and not values.is_ordered(feature, options) then
    table.sort(parts)
  end
  return table.concat(parts)
end

return values
