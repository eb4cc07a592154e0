-- What both generators need to know about an Ecore feature.
local weft = require("weft")

local features = {}

local PRIMITIVES = {
  boolean = "boolean",
  byte = "integer",
  short = "integer",
  int = "integer",
  integer = "integer",
  long = "long",
  float = "real",
  double = "real",
  real = "real",
}

---Text as an identifier of either language.
---@param name string?
---@return string
function features.identifier(name)
  return ((name or "unnamed"):gsub("[^%w_]", "_"):gsub("^%d", "_%0"):gsub("^_?$", "unnamed"))
end

---A feature whose value is computed by hand-written code, not stored.
---@param feature weft.Object
function features.is_computed(feature)
  return feature.derived or feature.volatile
end

---The other end of a reference, if both ends are stored and name each other.
---@param feature weft.Object
---@return weft.Object?
function features.opposite(feature)
  local opposite = feature:isKindOf("EReference") and feature.eOpposite
  if not opposite or opposite:eIsProxy() or opposite.eOpposite ~= feature then
    return nil
  end
  local is_mutual = opposite:eContainer() == feature.eType and opposite.eType == feature:eContainer()
  if is_mutual and features.kind(feature) == "class" and not features.is_computed(opposite) then
    return opposite
  end
end

---What a feature or parameter holds. A class of another file is `foreign`; a data type with no better match, `string`.
---@param typed weft.Object
---@return "class"|"foreign"|"enum"|"boolean"|"integer"|"long"|"real"|"string"
function features.kind(typed)
  local type = typed.eType
  if not type or type:eIsProxy() then
    return typed:isKindOf("EAttribute") and "string" or "foreign"
  end
  local own = type:eResource() == typed:eResource()
  if type:isKindOf("EClass") then
    return own and "class" or "foreign"
  elseif type:isKindOf("EEnum") then
    return own and #type.eLiterals > 0 and "enum" or "string"
  end
  return PRIMITIVES[(type.instanceClassName or type.name or ""):match("%w*$"):lower()] or "string"
end

---An attribute's initial value: an enum's literal, the text of a number or boolean, a string, or nil.
---@param feature weft.Object
---@return any
function features.default(feature)
  local kind, text = features.kind(feature), feature.defaultValueLiteral
  if kind == "enum" then
    return feature.eType.eLiterals:any(function(literal)
      return text ~= nil and (literal.literal == text or literal.name == text)
    end) or feature.eType.eLiterals[1]
  elseif not text or kind == "class" or kind == "foreign" then
    return nil
  elseif kind == "string" then
    return text
  elseif kind == "boolean" then
    return tostring(text:lower() == "true")
  end
  local number = tonumber(text)
  number = number and (kind == "real" and number + 0.0 or math.tointeger(number))
  return number and tostring(number) or weft.warn(feature, "the default '%s' is no %s, and is left out", text, kind)
end

return features
