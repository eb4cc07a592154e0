-- weft query
local option_values = require("weft.options")
local json = require("weft.json")
local script = require("runtime.cli.lib.script")
local weft = require("weft")

local FORMATS = { "text", "json" }

local NAME = "expression"
local DEPTH_LIMIT = 100

local function compile(text, model)
  local names = { model = model, root = model:root(), weft = weft }
  function names.all(class)
    return model:all(class)
  end
  local scope = setmetatable(names, {
    __index = function(_, name)
      if rawget(_G, name) == nil and name:find("^%u") and weft.try(model.all, model, name) then
        weft.raise("script/error", nil, "'%s' is not defined; the objects of that class are all(\"%s\")", name, name)
      end
      return _G[name]
    end,
  })
  local chunk, problem = load("return " .. text, "@" .. NAME, "t", scope)
  return chunk
    or load(text, "@" .. NAME, "t", scope)
    or weft.raise("script/error", { file = NAME, line = 1 }, "%s", (tostring(problem):gsub("^.-:%d+: ", "")))
end

-- Objects become records, so that both formats can show any result.
local function plain(value, depth, describe)
  if weft.is_object(value) then
    return describe(value)
  elseif weft.is_model(value) then
    return value.path
  elseif type(value) ~= "table" and not weft.is_list(value) then
    return type(value) == "function" and weft.raise("script/error", NAME, "the result is a function; call it") or value
  elseif depth > DEPTH_LIMIT then
    weft.raise("script/error", NAME, "the result holds itself")
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[math.type(key) and key or tostring(key)] = plain(item, depth + 1, describe)
  end
  return copy
end

local function as_record(object)
  local place = weft.position(object) or {}
  local class, label = weft.class_name(object), weft.describe(object)
  return { class = class, label = label, fragment = weft.fragment(object), file = place.file, line = place.line }
end

local function as_line(object)
  local place = weft.position(object)
  return place and place.line and ("%s:%d: %s"):format(place.file, place.line, object) or tostring(object)
end

local function as_text(value)
  local function cell(item)
    return type(item) == "table" and json.encode(item) or tostring(item)
  end
  local lines = {}
  for key, item in pairs(type(value) == "table" and value or { cell(value) }) do
    lines[#lines + 1] = (math.type(key) and "" or key .. ": ") .. cell(item) .. "\n"
  end
  return table.concat(lines)
end

---@type weft.Command
return {
  usage = "query FILE EXPRESSION [OPTIONS]",
  about = "Evaluates a Lua expression and prints the result, a line for each item of a list.\n"
    .. "It sees 'model', its first 'root', 'all(CLASS)' and 'weft', and is confined as a script is.",
  examples = {
    "weft query library.ecore '#all(\"EClass\")'",
    'weft query library.ecore \'all("EClass"):select("abstract"):collect("name")\'',
  },
  reports = true,
  arguments = { min = 2, max = 2 },
  formats = FORMATS,
  options = script.options,
  run = function(options, arguments)
    local format = option_values.format(options, FORMATS)
    local model = weft.load(arguments[1])
    script.confine(NAME, options, { options.output })
    local result = plain(compile(arguments[2], model)(), 0, format == "json" and as_record or as_line)
    weft.write(options.output, format == "json" and json.encode(result, { indent = 2 }) .. "\n" or as_text(result))
  end,
}
