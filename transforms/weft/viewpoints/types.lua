-- Java's generic types, for a criterion that compares more than the names of classes.
local Inference = require("transforms.conformance.code.inference")
local escape = require("weft.escape")
local generics = require("transforms.conformance.code.generics")
local signatures = require("transforms.conformance.code.signatures")
local weft = require("weft")

---For a JUnit template, the expression that makes the same type there.
---@param type conformance.Type?
---@return string
local function to_java(type)
  if not type then
    return "null"
  elseif type.kind == "array" then
    return ("JavaType.arrayOf(%s)"):format(to_java(type.element))
  elseif type.kind == "wildcard" then
    return ("JavaType.wildcard(%s, %s)"):format(to_java(type.upper), to_java(type.lower))
  end
  local arguments = weft.list(type.arguments):collect(to_java):insert(1, '"' .. escape.java(type.name) .. '"')
  return ("JavaType.named(%s)"):format(arguments:join(", "))
end

---Whether a class may be written so: by its whole name or the end of it, with dots before nested classes.
---@param name string
---@param written string
local function is_called(name, written)
  return ("." .. name:gsub("%$", ".")):sub(-#written - 1) == "." .. written:gsub("%$", ".")
end

return {
  field = generics.field,
  inference = Inference.new,
  instance = generics.instance,
  is_called = is_called,
  lineage = generics.lineage,
  map = signatures.map,
  methods = generics.methods,
  parse = signatures.parse,
  spell = signatures.spell,
  to_java = to_java,
}
