-- The texts of --help.
local content = require("runtime.cli.help.content")
local weft = require("weft")

local help = {}

local WIDTH = 100

local function wrapped(text, indent)
  local column = indent
  return (
    text:gsub("( *)(%S+)", function(space, word)
      column = column + #space + weft.width(word)
      if column <= WIDTH then
        return nil
      end
      column = indent + weft.width(word)
      return "\n" .. (" "):rep(indent) .. word
    end)
  )
end

local function section(title, rows)
  local width = weft.list(rows):max(function(row)
    return #row[1]
  end)
  local lines = weft.list(rows):collect(function(row)
    return "  " .. row[1] .. (row[2] and (" "):rep(width - #row[1] + 2) .. wrapped(row[2], width + 4) or "") .. "\n"
  end)
  return #rows > 0 and ("\n%s:\n%s"):format(title, lines:join()) or ""
end

local function rows_of(items, row_of)
  local rows = {}
  for index, item in ipairs(items or {}) do
    rows[index] = { row_of(item) }
  end
  return rows
end

local function option_row(option)
  return (option.short and "" or "    ") .. content.spelling(option), content.meaning(option)
end

local function command_row(command)
  return command.name, command.summary
end

---@param commands cli.Row[]|weft.List
---@return string
function help.overview(commands)
  return ("Weft %s.\n"):format(content.purpose)
    .. section("Examples", rows_of(content.examples, tostring))
    .. section("Commands", rows_of(commands, command_row))
    .. "\n'weft COMMAND --help' describes a command; 'weft --version' gives the version.\n"
    .. "Exit status: 0 done, 1 the check found something, 2 it could not be done.\n"
end

local function paragraph_text(paragraph)
  return "\n" .. (paragraph.laid_out and paragraph.text or wrapped(paragraph.text, 0)) .. "\n"
end

---@param entry cli.Entry
---@return string
function help.command(entry)
  return ("weft %s: %s\n"):format(entry.name, entry.summary)
    .. section("Examples", rows_of(entry.examples, tostring))
    .. ("\nUsage: weft %s\n"):format(entry.usage)
    .. weft.list(content.paragraphs(entry)):collect(paragraph_text):join()
    .. section("Options", rows_of(entry.own, option_row))
    .. section("Common options", rows_of(entry.common, option_row))
end

return help
