-- What the values of options mean, alike in every command.
local notations = require("weft.notations")
local weft = require("weft.base")

local options = {}

---Such as "a, b or c".
---@param words string[]
---@return string
function options.either(words)
  return #words > 1 and table.concat(words, ", ", 1, #words - 1) .. " or " .. words[#words] or words[1]
end

local function format_called(word, formats)
  if weft.list(formats):includes(word) then
    return word
  end
  return weft.list(formats):any(function(name)
    return notations.rows(nil, name):collect("aliases"):includes(word)
  end)
end

---@param name string
---@param text string
---@param choices string[]
---@return any
function options.refuse_choice(name, text, choices)
  local hint = weft.suggest(text, choices)
  return weft.raise("option/value", nil, "--%s takes %s, not '%s'%s", name, options.either(choices), text, hint)
end

---The format that --format names, else the one of -o's extension, else the first.
---@param given {format: string?, output: string?}
---@param formats string[]
---@return string
function options.format(given, formats)
  if given.format then
    return format_called(given.format, formats) or options.refuse_choice("format", given.format, formats)
  elseif not given.output then
    return formats[1]
  end
  local extension = weft.path.extension(given.output)
  local format = format_called(extension, formats)
  if not format and notations.rows(nil, extension):exists("promising") then
    local all = options.either(formats)
    local cause = "this result cannot be written as .%s; --format takes %s"
    weft.raise("format/unknown", given.output, cause, extension, all)
  end
  return format or formats[1]
end

return options
