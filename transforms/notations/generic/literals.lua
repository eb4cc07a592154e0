-- Attribute values as HUTN and JSON spell them, to and from the spelling of XMI, which the store keeps.
local classes = require("weft.ecore.classes")
local ecore = require("weft.ecore")
local strings = require("weft.strings")
local weft = require("weft")

local literals = {}

-- For each EEnum: the stored spelling by name or spelling, the name by spelling, and the names.
local enums = setmetatable({}, {
  __index = function(known, type)
    local enum = { spelling = {}, name = {}, names = weft.list() }
    for _, literal in ipairs(type.eLiterals) do
      local spelling = ecore.spelling(literal) or ""
      enum.spelling[spelling] = enum.spelling[spelling] or spelling
      enum.name[spelling] = enum.name[spelling] or literal.name
      enum.names[#enum.names + 1] = literal.name
    end
    for spelling, name in pairs(enum.name) do
      enum.spelling[name] = spelling
    end
    known[type] = enum
    return enum
  end,
})

local NOT_FINITE = { NaN = true, Infinity = true, ["-Infinity"] = true, INF = true, ["-INF"] = true }

local function is_decimal(text)
  return text:find("^[-+]?[%d.][%d.eE+-]*$") ~= nil and tonumber(text) ~= nil
end

local PARSERS = {
  string = function(text)
    return not text:find("\0", 1, true) and text or nil, "text without NUL characters"
  end,
  boolean = function(text)
    text = text:lower()
    return (text == "true" or text == "false") and text or nil, "true or false"
  end,
  integer = function(text, feature)
    local whole = text:find("^[-+]?%d+$") and math.type(tonumber(text)) == "integer"
    local is_unlimited = text == "*" and feature.type_name == "UnlimitedNatural"
    return (whole or is_unlimited) and text or nil, "a whole number"
  end,
  real = function(text)
    return (NOT_FINITE[text] or is_decimal(text)) and text or nil, "a number"
  end,
  enum = function(text, feature)
    local enum = enums[feature.type]
    return enum.spelling[text], "one of " .. enum.names:join(", ")
  end,
}

---The text to store for an attribute, or nil and the complaint.
---@param feature table
---@param text string
---@return string?, string?
function literals.parse(feature, text)
  local literal, wanted = PARSERS[feature.kind](text, feature)
  if literal then
    return literal
  end
  return nil, ("'%s' takes %s, not '%s'"):format(feature.name, wanted, strings.one_line(text))
end

---A stored text as it is shown, and what it is: "string", "enum", or "plain" for a JSON number or boolean.
---@param feature table
---@param literal string
---@return string, "string"|"enum"|"plain"
function literals.show(feature, literal)
  local kind = feature.kind
  if kind == "enum" then
    return enums[feature.type].name[literal] or literal, "enum"
  elseif kind == "boolean" then
    local truth = ({ ["true"] = "true", ["1"] = "true", ["false"] = "false", ["0"] = "false" })[literal:lower()]
    return truth or literal, truth and "plain" or "string"
  elseif kind == "integer" and literal:find("^[-+]?%d+$") then
    local number = math.tointeger(tonumber(literal))
    return tostring(number or literal), number and "plain" or "string"
  elseif kind == "real" and is_decimal(literal) then
    local sign, whole, fraction, exponent = literal:match("^%+?(%-?)0*(%d*)%.?(%d*)(.*)$")
    local digits = whole:gsub("^$", "0") .. "." .. fraction:gsub("^$", "0")
    return sign .. digits .. exponent, math.abs(literal + 0.0) < math.huge and "plain" or "string"
  end
  return literal, "string"
end

local function is_primitive(feature)
  return feature.kind ~= "string" and (ecore.java_class(feature.type) or ""):find("^%l+$") ~= nil
end

---The text that a single-valued attribute stands for while it is unset, if any.
---@param feature weft.Feature
---@return string?
function literals.default(feature)
  local first = feature.kind == "enum" and feature.type.eLiterals[1]
  local stated = feature.object.defaultValueLiteral or first and ecore.spelling(first)
  if not stated and is_primitive(feature) then
    return feature.kind == "boolean" and "false" or "0"
  end
  return stated or nil
end

---Sets an attribute to an array of texts, in which `false` is null. A null that says no more than unset is not kept.
---@param object weft.Object
---@param feature weft.Feature
---@param texts (string|false)[]
function literals.set(object, feature, texts)
  if feature.many or texts[1] then
    weft.set_literal(object, feature.name, feature.many and texts or texts[1])
  elseif not is_primitive(feature) and (feature.object.unsettable or feature.object.defaultValueLiteral) then
    weft.set_literal(object, feature.name, false)
  end
end

---An attribute's stored texts as an array, whether it takes one or many; `false` is null.
---@param object weft.Object
---@param feature table
---@return (string|false)[]
function literals.of(object, feature)
  local value = weft.literal(object, feature.name)
  return feature.many and value or { value }
end

---@class notation.Speller
---@field reference fun(self: notation.Speller, target: weft.Object): string
---@field literal fun(feature: table, literal: string): string

---The values of an attribute or plain reference, as a notation's writer spells them.
---@param writer notation.Speller
---@param object weft.Object
---@param feature table
---@return string[]
function literals.spelt(writer, object, feature)
  local shown = {}
  if feature.kind == "reference" then
    for index, target in ipairs(classes.targets(object, feature)) do
      shown[index] = writer:reference(target)
    end
  else
    for index, literal in ipairs(literals.of(object, feature)) do
      shown[index] = literal and writer.literal(feature, literal) or "null"
    end
  end
  return shown
end

return literals
