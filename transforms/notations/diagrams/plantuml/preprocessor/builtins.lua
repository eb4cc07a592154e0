-- The preprocessor's %functions. Each takes the running expansion, then its arguments.
local strings = require("weft.strings")
local values = require("transforms.notations.diagrams.plantuml.preprocessor.values")
local weft = require("weft")

local as_text, integer, boolean = values.text, values.integer, values.boolean

local builtins = {}

-- The clock, the environment and chance would make tests differ from run to run, and colours are not read.
local CONSTANTS = {
  ["true"] = 1,
  ["false"] = 0,
  newline = "\\n",
  n = "\\n",
  breakline = "\n",
  left_align = "\\l",
  right_align = "\\r",
  tab = "\\t",
  backslash = "<U+005C>",
  dollar = "<U+0024>",
  percent = "<U+0025>",
  date = "",
  now = 0,
  random = 0,
  getenv = "",
  version = "",
  filedate = "",
  feature = 0,
  is_dark = 0,
  is_light = 1,
  darken = "#000000",
  lighten = "#FFFFFF",
  hsl_color = "#808080",
  reverse_color = "#808080",
  reverse_hsluv_color = "#808080",
}
for name, constant in pairs(CONSTANTS) do
  builtins[name] = function()
    return constant
  end
end

local FROM_TEXT = {
  string = as_text,
  upper = string.upper,
  lower = string.lower,
  strlen = utf8.len,
  intval = integer,
  ord = function(value)
    return value == "" and 0 or utf8.codepoint(value)
  end,
  chr = function(value)
    return strings.character(integer(value)) or ""
  end,
  dec2hex = function(value)
    return ("%x"):format(integer(value))
  end,
  hex2dec = function(value)
    return tonumber(value, 16) or 0
  end,
  boolval = function(value)
    return boolean(value == "1" or value:lower() == "true")
  end,
}
for name, convert in pairs(FROM_TEXT) do
  builtins[name] = function(_, value)
    return convert(as_text(value))
  end
end

builtins["not"] = function(_, value)
  return boolean(not values.truth(value))
end

builtins["and"] = function(_, ...)
  return boolean(weft.list({ ... }):forAll(values.truth))
end

builtins["or"] = function(_, ...)
  return boolean(weft.list({ ... }):exists(values.truth))
end

function builtins.xor(_, ...)
  return boolean(weft.list({ ... }):count(values.truth) == 1)
end

for name, opposite in pairs({ nand = "and", nor = "or", nxor = "xor" }) do
  builtins[name] = function(...)
    return 1 - builtins[opposite](...)
  end
end

function builtins.mod(run, dividend, divisor)
  return integer(divisor) ~= 0 and math.fmod(integer(dividend), integer(divisor)) or run:fail("division by zero")
end

function builtins.substr(_, value, start, length)
  value = as_text(value)
  local first = utf8.offset(value, math.min(math.max(integer(start), 0), #value) + 1)
  if not first then
    return ""
  end
  local after = length and utf8.offset(value, math.min(math.max(integer(length), 0), #value) + 1, first)
  return value:sub(first, after and after - 1 or -1)
end

function builtins.strpos(_, value, sought)
  local position = as_text(value):find(as_text(sought), 1, true)
  return position and utf8.len(as_text(value), 1, position - 1) or -1
end

function builtins.splitstr(_, value, separators)
  local class = as_text(separators):gsub("%p", "%%%0")
  return values.array(strings.matches(as_text(value), class == "" and ".+" or "[^" .. class .. "]+"))
end

function builtins.size(_, value)
  if type(value) == "table" then
    return #value
  end
  return type(value) == "string" and utf8.len(value) or 0
end

function builtins.str2json(run, value)
  return values.decode(as_text(value), run.line.file)
end

function builtins.load_json(run, name, default)
  local path = run:local_file(as_text(name), default ~= nil)
  if path then
    return values.decode(weft.read_text(path), path)
  end
  return type(default) == "table" and default or builtins.str2json(run, default or "{}")
end

function builtins.get_json_keys(_, value)
  return values.array(values.is_object(value) and table.move(value, 1, #value, 1, {}) or {})
end

function builtins.get_json_type(_, value)
  if values.is_array(value) then
    return "array"
  end
  return values.is_object(value) and "object" or type(value)
end

function builtins.json_key_exists(_, value, key)
  return boolean(values.is_object(value) and value[as_text(key)] ~= nil)
end

function builtins.variable_exists(run, name)
  return boolean(run:variable(as_text(name)) ~= nil)
end

function builtins.function_exists(run, name)
  return boolean(run:is_callable(as_text(name)))
end

function builtins.get_variable_value(run, name)
  return run:variable(as_text(name)) or ""
end

function builtins.set_variable_value(run, name, value)
  run:define(as_text(name), value)
  return ""
end

function builtins.call_user_func(run, name, ...)
  return run:call(as_text(name), { ... })
end

builtins.invoke_procedure, builtins.retrieve_procedure = builtins.call_user_func, builtins.call_user_func

function builtins.eval(run, value)
  return run:evaluate(as_text(value))
end

function builtins.filename(run)
  return weft.path.name(run.block.file)
end

function builtins.filename_no_extension(run)
  return weft.path.stem(run.block.file)
end

function builtins.dirpath(run)
  return weft.path.folder(weft.path.absolute(run.block.file))
end

function builtins.file_exists(run, name)
  return boolean(run:local_file(as_text(name), true))
end

return builtins
