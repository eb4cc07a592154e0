-- The texts of an attribute's field, to and from what the model stores.
local classes = require("weft.ecore.classes")
local datatypes = require("weft.ecore.datatypes")
local ecore = require("weft.ecore")
local literals = require("transforms.notations.generic.literals")
local refuse = require("runtime.explorer.views.model.refuse")
local strings = require("weft.strings")
local weft = require("weft")

local values = {}

local function is_upper_bound(object, feature)
  return feature.name == "upperBound" and object:isKindOf("ecore.ETypedElement")
end

---Why a text is no value of an attribute's type, if it is none.
---@param feature weft.Feature
---@param text string
---@return string?
function values.complaint(feature, text)
  local type = ecore.known(feature.type)
  local complaint = type and datatypes.is_restricted(type) and datatypes.complaint(type, text)
  return complaint and ("'%s' %s"):format(text, complaint) or nil
end

---@param object weft.Object
---@param feature weft.Feature
---@return weft.List texts
function values.shown(object, feature)
  local texts = weft.list()
  for _, text in ipairs(literals.of(object, feature)) do
    if text == "-1" and is_upper_bound(object, feature) then
      texts:add("*")
    elseif text and feature.kind == "boolean" then
      texts:add((literals.show(feature, text)))
    else
      texts:add(text or "")
    end
  end
  return texts
end

-- Another object that has this text as its id, or as its name in the same part of a metamodel.
local function rival(object, feature, text)
  if feature.id then
    local found = object:eResource():find(text)
    return found ~= object and found or nil
  end
  local is_key = feature.name == "name" and object:isKindOf("ecore.ENamedElement") and object:eContainer()
  if is_key and not object:isKindOf("ecore.EOperation") then
    return object:eContainer()[object:eContainingFeature().name]:excluding(object):indexBy("name")[text]
  end
end

---What to store for a text that was typed; nothing for an empty one. Refuses one that the attribute cannot have.
---@param object weft.Object
---@param feature weft.Feature
---@param text string?
---@return string?
function values.stored(object, feature, text)
  local is_name = feature.name == "name" and classes.of_object(object).named
  local is_needed = is_name and (feature.lower > 0 or object:isKindOf("ecore.ENamedElement"))
  text = feature.kind == "string" and text or strings.trim(text or "")
  if is_needed and not text:find("%S") then
    refuse("%s needs a name", weft.describe(object))
  elseif text == "" then
    return nil
  elseif text == "*" and is_upper_bound(object, feature) then
    return "-1"
  end
  local complaint = feature.kind ~= "enum" and select(2, literals.parse(feature, text))
  complaint = complaint or values.complaint(feature, text)
  if complaint then
    refuse("%s", complaint)
  elseif rival(object, feature, text) then
    refuse("the %s '%s' is taken", feature.name, text)
  end
  return text
end

return values
