-- Whether a text is a value of a data type: by its Java type, and by the XML Schema facets in its annotations.
local ecore = require("weft.ecore")
local strings = require("weft.strings")
local weft = require("weft.base")
local xsd = require("weft.xsd")

local datatypes = {}

local INTEGER_BITS = { byte = 8, short = 16, int = 32, integer = 32, long = 64 }

local XML_TYPES = "http://www.eclipse.org/emf/2003/XMLType"

local function enum_check(type)
  local spellings = type.eLiterals:collect(ecore.spelling)
  local known = spellings:indexBy(tostring)
  return function(text)
    return not known[text] and "is none of " .. spellings:join(", ")
  end
end

-- EMF's copies of XML Schema's types: DateTime stands for dateTime, IntObject for int.
local function schema_check(type_name)
  local name = type_name:gsub(":?Object$", "")
  name = xsd.type(name) and name or name:gsub("^%u", string.lower)
  local is_value = not name:find("^any") and name ~= "string" and name ~= "QName" and xsd.type(name)
  return is_value and function(text)
    return not is_value(strings.trim(text)) and "is no xsd:" .. name
  end or nil
end

local function java_check(type)
  local java = (ecore.java_class(type) or ""):gsub("^java%.lang%.", ""):lower()
  local bits = INTEGER_BITS[java]
  if bits then
    return function(text)
      local number = text:find("^%s*[-+]?%d+%s*$") and math.type(tonumber(text)) == "integer" and tonumber(text)
      if not number then
        return not (text == "*" and type.name == "UnlimitedNatural") and "is no whole number"
      end
      return bits < 64
        and (number >= 1 << bits - 1 or number < -(1 << bits - 1))
        and ("does not fit %d bits"):format(bits)
    end
  elseif java == "java.math.biginteger" then
    return function(text)
      return not text:find("^%s*[-+]?%d+%s*$") and "is no whole number"
    end
  elseif java == "float" or java == "double" or java == "java.math.bigdecimal" then
    return function(text)
      local number = tonumber((text:gsub("[fFdD]$", ""))) and not text:find("[xX]")
      if number or text == "NaN" then
        return false
      end
      return not (text:find("^[-+]?Infinity$") or text:find("^-?INF$")) and "is no number"
    end
  elseif java == "boolean" then
    return function(text)
      return not (text:lower() == "true" or text:lower() == "false") and "is neither true nor false"
    end
  elseif type.name == "EDate" then
    return function(text)
      return not text:find("^%-?%d+%-%d+%-%d+") and "is no date such as 2024-01-31"
    end
  end
end

-- A facet's test takes the value and the facet's argument, as numbers.
local function range(complaint, holds)
  return function(argument)
    local limit = tonumber(argument)
    return limit
      and function(text)
        local number = tonumber(text)
        return number and not holds(number, limit) and complaint:format(argument)
      end
  end
end

local function size(complaint, measure, holds)
  return function(argument, type)
    local limit = tonumber(argument)
    return limit
      and function(text)
        return not holds(measure(text, type), limit) and complaint:format(argument)
      end
  end
end

local function length(text, type)
  return ecore.java_class(type) == "java.util.List" and select(2, text:gsub("%S+", "")) or utf8.len(text) or #text
end

local function fraction_digits(text)
  return #(text:match("%.(%d-)0*$") or "")
end

local function total_digits(text)
  return #text:match("^[-+]?0*(%d*)") + fraction_digits(text)
end

local function at_least(a, b)
  return a >= b
end

local function at_most(a, b)
  return a <= b
end

-- An annotation keeps a list as words, with their own spaces and percent signs encoded.
local function words(argument)
  return strings.matches(argument, "%S+"):collect(function(word)
    return (word:gsub("%%20", " "):gsub("%%25", "%%"))
  end)
end

local FACETS = {
  minInclusive = range("is less than %s", at_least),
  maxInclusive = range("is more than %s", at_most),
  minExclusive = range("is not more than %s", function(a, b)
    return a > b
  end),
  maxExclusive = range("is not less than %s", function(a, b)
    return a < b
  end),
  minLength = size("is shorter than %s", length, at_least),
  maxLength = size("is longer than %s", length, at_most),
  length = size("does not have the length %s", length, rawequal),
  totalDigits = size("has more than %s digits", total_digits, at_most),
  fractionDigits = size("has more than %s decimals", fraction_digits, at_most),
  enumeration = function(argument)
    local allowed = words(argument)
    return function(text)
      return not allowed:includes(text) and "is none of " .. allowed:join(", ")
    end
  end,
  pattern = function(argument, type)
    local expression = words(argument):join("|")
    local matches = xsd.pattern(expression)
      or weft.raise("metamodel/invalid", type, "the pattern '%s' is malformed", expression)
    return function(text)
      local verdict = matches(text)
      if verdict == nil then
        weft.raise("metamodel/invalid", type, "matching the pattern '%s' takes too much backtracking", expression)
      end
      return not verdict and "does not match " .. expression
    end
  end,
}

local function base_of(type)
  local name = ecore.detail(type, ecore.XML, "baseType")
  return name
    and type.ePackage
    and type.ePackage.eClassifiers:any(function(other)
      return (ecore.detail(other, ecore.XML, "name") or other.name) == name
    end)
end

local function spelling_check(type)
  local base = (ecore.detail(type, ecore.XML, "baseType") or ""):match("^(.*)#")
  if type:isKindOf("ecore.EEnum") then
    return enum_check(type)
  elseif type.ePackage and type.ePackage.nsURI == XML_TYPES then
    return schema_check(type.name)
  elseif base == XML_TYPES then
    return schema_check(ecore.detail(type, ecore.XML, "baseType"):sub(#base + 2))
  end
  return java_check(type)
end

local checks_of = setmetatable({}, {
  __index = function(known, type)
    local checks, seen, restriction = { spelling_check(type) }, {}, type
    while restriction and not seen[restriction] do
      for name, facet in pairs(FACETS) do
        local argument = ecore.detail(restriction, ecore.XML, name)
        checks[#checks + 1] = argument and facet(argument, type) or nil
      end
      seen[restriction], restriction = true, base_of(restriction)
    end
    known[type] = checks
    return checks
  end,
})

---Whether there is anything to check in a value of this type.
---@param type weft.Object an EDataType
---@return boolean
function datatypes.is_restricted(type)
  return #checks_of[type] > 0
end

---What is wrong with a value, as the rest of a sentence, if anything is.
---@param type weft.Object an EDataType
---@param text string
---@return string?
function datatypes.complaint(type, text)
  for _, check in ipairs(checks_of[type]) do
    local complaint = check(text)
    if complaint then
      return complaint
    end
  end
end

return datatypes
