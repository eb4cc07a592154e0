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

---@return fun(value: any): any, any test whether the value fits, and else the item at fault
local function compile_kind(kind)
  if not kind:find("%[%]$") then
    return kinds[kind] or function(value)
      return type(value) == kind
    end
  end
  local is_item = compile_kind(kind:sub(1, -3))
  return function(value)
    for _, item in ipairs(is_list(value) and value or {}) do
      if not is_item(item) then
        return false, item
      end
    end
    return is_list(value)
  end
end

local tests_of = setmetatable({}, {
  __index = function(known, shape)
    known[shape] = {}
    for kind in shape:gmatch("[^|?]+") do
      table.insert(known[shape], compile_kind(kind))
    end
    return known[shape]
  end,
})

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
  for _, test in ipairs(tests_of[shape]) do
    local is_one, item = test(value)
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
    local wanted = weft.list(strings.matches(shape, "[^|?]+")):collect(spell_kind):join(" or ")
    local given = stray == nil and spell_value(value) or "one that holds " .. spell_value(stray)
    weft.raise(id, where, "%s must be %s, not %s", name, wanted, given)
  end
  return value
end

return shapes
