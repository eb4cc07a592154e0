-- What the values of options mean, alike in every command.
local weft = require("weft")

local options = {}

-- What else a format is called, or the extension of its files.
-- stylua: ignore
local OTHER_NAMES = {
  text = { "txt" }, table = { "text", "txt" }, plan = { "text", "txt" }, tsv = { "text", "txt" },
  markdown = { "md" }, jsonl = { "ndjson" }, html = { "htm" }, dot = { "gv" }, plantuml = { "puml" }, xmi = { "suite" },
  junit = { "xml", "java" }, gherkin = { "feature" }, pytest = { "py" },
}

-- A file of such a name promises a format. Any other name gets the default one.
local PROMISING = weft.list({ "json", "jsonl", "csv", "tsv", "xlsx", "html", "xml", "sarif", "svg", "png", "pdf" })

---Such as "a, b or c".
---@param words string[]
---@return string
function options.either(words)
  return #words > 1 and table.concat(words, ", ", 1, #words - 1) .. " or " .. words[#words] or words[1]
end

local function format_called(word, formats)
  return weft.list(formats):includes(word) and word
    or weft.list(formats):any(function(name)
      return weft.list(OTHER_NAMES[name] or {}):includes(word)
    end)
end

---@param name string
---@param text string
---@param choices string[]
---@return any
function options.refuse_choice(name, text, choices)
  return weft.fail(nil, "--%s takes %s, not '%s'%s", name, options.either(choices), text, weft.suggest(text, choices))
end

---The format that --format names, else the one of -o's extension, else the first.
---@param given {format: string?, output: string?}
---@param formats string[]
---@return string
function options.format(given, formats)
  if given.format then
    return format_called(given.format, formats) or options.refuse_choice("format", given.format, formats)
  end
  local extension = given.output and weft.path.extension(given.output)
  local format = extension and format_called(extension, formats)
  if not format and PROMISING:includes(extension) then
    weft.fail(
      given.output,
      "this result cannot be written as .%s; --format takes %s",
      extension,
      options.either(formats)
    )
  end
  return format or formats[1]
end

return options
