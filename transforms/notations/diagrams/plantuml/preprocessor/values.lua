-- The preprocessor's values: text, integers, and JSON arrays and objects as weft.json decodes them in order.
local json = require("weft.json")

local values = {}

local FALSE = { [0] = true, [""] = true, [false] = true, [json.null] = true }

---@param value any
---@return boolean
function values.is_array(value)
  return getmetatable(value) == json.array
end

---@param value any
---@return boolean
function values.is_object(value)
  return type(value) == "table" and value ~= json.null and not values.is_array(value)
end

---@param items any[]
---@return any[]
function values.array(items)
  return setmetatable(items, json.array)
end

---@param written string
---@param file string
---@return any
function values.decode(written, file)
  return json.decode(written, file, { ordered = true })
end

---@param value any
---@return string
function values.text(value)
  if values.is_array(value) or values.is_object(value) then
    local parts, is_array = {}, values.is_array(value)
    for index, entry in ipairs(value) do
      local item = is_array and entry or value[entry]
      local written = type(item) == "string" and json.encode(item) or values.text(item or false)
      parts[index] = is_array and written or json.encode(entry) .. ":" .. written
    end
    return (is_array and "[%s]" or "{%s}"):format(table.concat(parts, ","))
  elseif value == json.null then
    return "null"
  end
  return value == nil and "" or tostring(value)
end

---@param value any
---@return integer
function values.integer(value)
  return math.tointeger(tonumber(value) or 0) or 0
end

---@param value any
---@return boolean
function values.truth(value)
  return value ~= nil and not FALSE[value]
end

---@param condition any
---@return integer
function values.boolean(condition)
  return condition and 1 or 0
end

---A member of an object, or an element of an array counted from 0.
---@param container any
---@param key any
---@return any
function values.member(container, key)
  local member
  if values.is_array(container) then
    member = container[values.integer(key) + 1]
  elseif values.is_object(container) then
    member = container[values.text(key)]
  end
  return member == nil and "" or member
end

return values
