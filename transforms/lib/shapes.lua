-- Checks what a user's Lua hands over, so that a mistake in it is not taken for a fault of Weft's.
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

---Kinds with `|` between them, each with `[]` after it for a list of such; a final `?` allows nil and false.
---A table holds the shapes of fields, and takes other fields as they come; it may be absent if `[1]` is "?".
---@alias shapes.Shape string|table

local shapes = {}

local function is_list(value)
  return type(value) == "table" or weft.is_list(value)
end

-- Any other kind is the name of a Lua type or, with a capital, of a class.
local kinds = {
  list = is_list,
  object = weft.is_object,
  model = weft.is_model,
  text = function(value)
    return type(value) == "string" or type(value) == "number"
  end,
  ["whole number"] = math.tointeger,
  ["natural number"] = function(value)
    return type(value) == "number" and math.tointeger(value) and value >= 0
  end,
  ["function"] = function(value)
    return type(value) == "function" or (type(value) == "table" and (getmetatable(value) or {}).__call)
  end,
}

---Adds kinds of table, each known by a field that it always has. One named like a class may stand in for an object.
---@param fields table<string, string> by the name of the kind
function shapes.define(fields)
  for kind, field in pairs(fields) do
    kinds[kind] = function(value)
      return type(value) == "table" and rawget(value, field) ~= nil
    end
  end
end

local function compile_kind(kind)
  if kind:find("^%u") then
    return function(value)
      if weft.is_object(value) then
        return weft.class_name(value) == kind
      end
      return kinds[kind] and kinds[kind](value)
    end
  elseif not kind:find("%[%]$") then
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
---@param id? string by default, it is a mistake in the line of the user's script that is running
---@param where? string
---@return any value
function shapes.check(value, shape, name, id, where)
  if type(shape) == "table" then
    shapes.check(value, "table" .. (shape[1] or ""), name, id, where)
    for _, field in ipairs(value and tables.keys(shape):excluding(1):sortBy(tostring) or {}) do
      shapes.check(value[field], shape[field], ("'%s' of %s"):format(field, name), id, where)
    end
    return value
  end
  local is_sound, stray = fits(value, shape)
  if not is_sound then
    local wanted = weft.list(strings.matches(shape, "[^|?]+")):collect(spell_kind):join(" or ")
    local given = stray == nil and spell_value(value) or "one that holds " .. spell_value(stray)
    weft.raise(id or "script/error", where, "%s must be %s, not %s", name, wanted, given)
  end
  return value
end

---Makes the functions of a module, or the methods of a class, check their arguments.
---@generic T: table
---@param owner T
---@param prefix string as a user writes it, such as `plans.` or, for methods, `check:`
---@param signatures table<string, shapes.Shape[]> by name
---@return T owner
function shapes.guard(owner, prefix, signatures)
  local receivers = prefix:find(":$") and 1 or 0
  for name, signature in pairs(signatures) do
    local unguarded = owner[name]
    owner[name] = function(...)
      if receivers == 1 and getmetatable((...)) ~= owner then
        weft.raise("script/error", nil, "write %s%s(...), with a colon", prefix, name)
      end
      for index, shape in ipairs(signature) do
        local value = select(receivers + index, ...)
        if type(shape) == "table" or not fits(value, shape) then
          shapes.check(value, shape, ("argument %d of %s%s"):format(index, prefix, name))
        end
      end
      return unguarded(...)
    end
  end
  return owner
end

return shapes
