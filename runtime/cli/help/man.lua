-- The man page, in the macros of man(7).
local common_options = require("runtime.cli.lib.command_line").common
local content = require("runtime.cli.help.content")
local weft = require("weft")

-- Roff would set these as typography, and then an example could not be copied.
local ESCAPES = { ["\\"] = "\\e", ["-"] = "\\-", ["'"] = "\\(aq", ["`"] = "\\(ga", ["~"] = "\\(ti", ["^"] = "\\(ha" }

local function roff(text)
  local plain = text:gsub("[\\'`~^-]", ESCAPES):gsub("[\xC2-\xF4][\x80-\xBF]+", function(character)
    return ("\\[u%04X]"):format(utf8.codepoint(character))
  end)
  return (plain:gsub("^%.", "\\&."):gsub("\n%.", "\n\\&."))
end

local function verbatim(text)
  return ".EX\n" .. roff(text) .. "\n.EE"
end

local function item(term, text)
  return (".TP\n\\fB%s\\fR\n%s"):format(roff(term), roff(text))
end

local function option_item(option)
  return item(content.spelling(option), content.meaning(option))
end

local function row_item(row)
  return item(row[1], row[2])
end

local function add_command(page, entry)
  page:add(('.SS "weft %s"'):format(roff(entry.usage)))
  page:add(verbatim(table.concat(entry.examples, "\n")))
  for _, paragraph in ipairs(content.paragraphs(entry)) do
    page:add(".PP\n" .. (paragraph.laid_out and verbatim or roff)(paragraph.text))
  end
  page:addAll(entry.own:collect(option_item))
end

---@param entries weft.List of cli.Entry
---@return string
return function(entries)
  local page = weft.list({
    ('.TH WEFT 1 "" "Weft %s" "User Commands"'):format(weft.version),
    ".nh\n.ad l",
    ".SH NAME\nweft \\- " .. content.purpose,
    ".SH SYNOPSIS\n.B weft\n.I COMMAND\n[\\fIARGUMENT\\fR...] [\\fIOPTIONS\\fR]",
    ".SH EXAMPLES\n" .. verbatim(table.concat(content.examples, "\n")),
    ".SH DESCRIPTION\n" .. weft.list(content.conventions):collect(roff):join("\n.PP\n"),
    '.SH "COMMON OPTIONS"',
  })
  page:addAll(weft.list(common_options):collect(option_item))
  page:add(".SH COMMANDS")
  for _, entry in ipairs(entries) do
    add_command(page, entry)
  end
  page:add(".SH ENVIRONMENT"):addAll(weft.list(content.environment):collect(row_item))
  page:add('.SH "EXIT STATUS"'):addAll(weft.list(content.statuses):collect(row_item))
  page:add('.SH "SEE ALSO"\nThe guides and examples in share/doc/weft, under the prefix that Weft was installed to.')
  return page:join("\n") .. "\n"
end
