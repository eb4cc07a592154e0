-- Checks the definitions of a user's engine or viewpoint, so that a mistake in it is not taken for a fault of Weft's.
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

---Kinds with `|` between them, each with `[]` after it for a list of such; a final `?` allows nil and false.
---A table holds the shapes of fields, and takes other fields as they come.
---@alias shapes.Shape string|table

local shapes = {}

local function is_list(value)
  return type(value) == "table" or weft.is_list(value)
end

-- Any other kind is the name of a Lua type.
local kinds = {
  list = is_list,
  object = weft.is_object,
  text = function(value)
    return type(value) == "string" or type(value) == "number"
  end,
  ["function"] = function(value)
    return type(value) == "function" or (type(value) == "table" and (getmetatable(value) or {}).__call)
  end,
}

---@return any is_one
---@return any item the one at fault, if the kind is a list
local function is_kind(value, kind)
  local item_kind = kind:match("^(.*)%[%]$")
  if kinds[kind] then
    return kinds[kind](value)
  elseif not item_kind then
    return type(value) == kind
  elseif not is_list(value) then
    return false
  end
  for _, item in ipairs(value) do
    if not is_kind(item, item_kind) then
      return false, item
    end
  end
  return true
end

local function spell_kind(kind)
  if kind:find("%[%]$") then
    return "a list of " .. kind:sub(1, -3) .. "s"
  end
  return (kind:find("^[aeioAEIO]") and "an " or "a ") .. kind
end

local function spell_value(value)
  if value == nil or type(value) == "boolean" or weft.is_object(value) then
    return tostring(value)
  end
  return spell_kind(weft.is_list(value) and "list" or type(value))
end

---@return boolean fits
---@return any item the one at fault, if the value is a list
local function fits(value, shape)
  local stray
  for kind in shape:gmatch("[^|?]+") do
    local is_one, item = is_kind(value, kind)
    if is_one then
      return true
    end
    stray = item
  end
  return not value and shape:sub(-1) == "?", stray
end

---Stops unless the value has the shape.
---@param value any
---@param shape shapes.Shape
---@param name string how a message calls the value
---@param id string
---@param where string
---@return any value
function shapes.check(value, shape, name, id, where)
  if type(shape) == "table" then
    shapes.check(value, "table", name, id, where)
    for _, field in ipairs(tables.keys(shape)) do
      shapes.check(value[field], shape[field], ("'%s' of %s"):format(field, name), id, where)
    end
    return value
  end
  local is_sound, stray = fits(value, shape)
  if not is_sound then
    local wanted = strings.matches(shape, "[^|?]+"):collect(spell_kind):join(" or ")
    local given = stray == nil and spell_value(value) or "one that holds " .. spell_value(stray)
    weft.raise(id, where, "%s must be %s, not %s", name, wanted, given)
  end
  return value
end

return shapes
