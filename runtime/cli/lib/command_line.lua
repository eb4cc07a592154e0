-- The options that every command takes, and from parsed words to a table of options.
local option_values = require("weft.options")
local weft = require("weft")

local command_line = {}

command_line.styles = { "text", "ids", "json" }

---@type weft.Option[]
command_line.common = {
  {
    name = "output",
    short = "o",
    value = "OUT",
    writes = true,
    help = "where the result goes; by default, standard output",
  },
  { name = "format", value = "NAME", help = "the format of the result; by default, that of OUT's extension" },
  { name = "metamodel", short = "m", value = "FILE", many = true, help = "a metamodel, or a folder of them" },
  { name = "map", value = "URI=FILE", many = true, help = "the file that a URI stands for" },
  { name = "encoding", value = "NAME", help = "the encoding of the text files that are not UTF-8" },
  { name = "seed", value = "N", type = "integer", help = "the seed of random choices" },
  { name = "depfile", value = "FILE", writes = true, help = "list the files read there, in Make's syntax" },
  { name = "builtins", value = "DIR", help = "use the files of this folder in place of the built-in ones" },
  {
    name = "diagnostics",
    value = "STYLE",
    choices = command_line.styles,
    help = "how errors and warnings are shown: text (default), ids or json",
  },
  { name = "help", short = "h", help = "show this help" },
}

---A command's own options, and then the common ones that it does not describe itself.
---@param command weft.Command
---@return weft.List, weft.List
function command_line.options_of(command)
  local own, formats = weft.list():union(command.options or {}), command.formats
  if command.raw then
    return own, weft.list()
  elseif formats and formats[1] then
    own:insert(1, { name = "format", value = "NAME", choices = formats, help = option_values.either(formats) })
  end
  local by_name = own:indexBy("name")
  return own,
    weft.list(command_line.common):reject(function(row)
      return by_name[row.name] or formats and row.name == "format"
    end)
end

---Splits NAME=VALUE.
---@param option string
---@param text string
---@param shape string
---@return string, string
function command_line.pair(option, text, shape)
  local name, value = text:match("^([^=]+)=(.*)$")
  if not name then
    weft.raise("option/value", nil, "%s takes %s, not '%s'", option, shape, text)
  end
  return name, value
end

local function range_of(row)
  if not row.min then
    return ""
  end
  return row.max and (" from %s to %s"):format(row.min, row.max) or (" from %s up"):format(row.min)
end

local function number_for(row, text)
  local number = tonumber((text:gsub("[,_](%d%d%d)%f[%D]", "%1")))
  if number and row.type == "integer" then
    number = math.tointeger(number)
  end
  local least, most = row.min or -math.huge, row.max or math.huge
  if not number or number < least or number > most then
    local kind = row.type == "integer" and "a whole number" or "a number"
    weft.raise("option/value", nil, "--%s takes %s%s, not '%s'", row.name, kind, range_of(row), text)
  end
  return number
end

local function converted(row, text)
  if text == "" and (row.value == "OUT" or row.value == "FILE" or row.value == "DIR") then
    weft.raise("option/value", nil, "--%s takes a path, and this one is empty", row.name)
  end
  local value = (row.choices or row.name == "format") and text:lower() or text
  if not row.choices then
    return row.type and number_for(row, text) or value
  elseif row.name == "format" then
    return option_values.format({ format = value }, row.choices)
  end
  return weft.list(row.choices):includes(value) and value or option_values.refuse_choice(row.name, text, row.choices)
end

-- GLib names the word at fault only in its message. It is the first with which the words so far fail in that way.
local function unknown_word(words, rows, parse)
  for index, word in ipairs(words) do
    if word:find("^%-") then
      local parsed, problem = weft.catch(parse, rows, table.move(words, 1, index, 1, {}))
      if not parsed and problem.id == "option/unknown" then
        return word:match("%S+")
      end
    end
  end
end

local function explain(problem, words, rows, parse)
  if problem.id ~= "option/unknown" then
    -- Only the last word can lack a value, and of several short options in it, the last.
    weft.raise("option/value", nil, "%s needs a value", (words[#words]:gsub("^%-%a*(%a)$", "-%1")))
  end
  local command, unknown = words[1], unknown_word(words, rows, parse)
  local spellings = rows:collect(function(row)
    return "--" .. row.name
  end)
  local hint = weft.suggest(unknown:match("[^=]*"), spellings)
  hint = hint ~= "" and hint or ("; see weft %s --help"):format(command)
  weft.raise("option/unknown", nil, "%s has no option %s%s", command, unknown, hint)
end

-- GLib takes no value that is joined to a short option, and ignores one that is given to a flag.
local function separated(words, rows)
  local result, by_name, by_letter, is_value =
    weft.list(), rows:indexBy("name"), rows:select("short"):indexBy("short"), false
  for _, word in ipairs(words) do
    local name, sign = word:match("^%-%-([^=]+)(=?)")
    local row = not is_value and (by_name[name] or by_letter[word:match("^%-(%a)")]) or {}
    if sign == "=" and row.name and not row.value then
      weft.raise("option/value", nil, "--%s takes no value; give it alone, or leave it out", name)
    end
    local is_joined = row.value and not name and #word > 2
    result:addAll(is_joined and { word:sub(1, 2), (word:sub(3):gsub("^=", "")) } or { word })
    is_value = row.value ~= nil and not is_joined and sign ~= "="
  end
  return result
end

---@param command weft.Command
---@param words string[] the command's name first
---@param parse function GLib's parser
---@return table options
---@return string[] arguments with `before_dashes`, their number before a `--`
function command_line.parse(command, words, parse)
  local own, common = command_line.options_of(command)
  local rows = own:union(common)
  local dashes = weft.list(words):indexOf("--") or #words + 1
  local before = separated(table.move(words, 1, dashes - 1, 1, {}), rows)
  local parsed, values, arguments = weft.catch(parse, rows, before)
  if not parsed then
    explain(values, before, rows, parse)
  end
  local given = {}
  for index, row in ipairs(rows) do
    local value = values[index] or row.default
    if row.value and values[index] then
      value = weft.list(value):collect(function(text)
        return converted(row, text)
      end)
      value = row.many and value or value:last()
    end
    given[row.name:gsub("-", "_")] = value
  end
  arguments.before_dashes = dashes <= #words and #arguments or nil
  return given, weft.list(table.move(words, dashes + 1, #words, #arguments + 1, arguments))
end

return command_line
