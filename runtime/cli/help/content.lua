-- What every form of help says alike: --help, the reference, the man page and the completions.
local strings = require("weft.strings")

local content = {
  purpose = "transforms models, and turns them into tests",
  examples = {
    "weft tests checkout.puml",
    "weft combine volume.pict -o tests.xlsx",
    "weft conform layers.hutn --classes target/classes",
    "weft run rules.lua model.xmi -m metamodel.ecore -o out.xmi",
  },
  conventions = {
    "Results go to standard output, or to the file of -o. Summaries and messages go to standard error, the latter as "
      .. "FILE:LINE:COLUMN: error: CAUSE.",
    "A file called - is standard input, or standard output after -o. A closed pipe ends a command without a message.",
    "An output is replaced whole or not at all. One that would replace a file that the run reads is refused, unless "
      .. "it is that file's next version, as with --fix or --previous.",
    "Text files are UTF-8. --encoding names the encoding of those that are not; XML declares its own.",
    "Long work shows a line of progress on a terminal. Nothing is printed in colour, with or without NO_COLOR.",
  },
  statuses = {
    { "0", "done" },
    { "1", "the check found something: invalid, different, not conforming, a test failed" },
    { "2", "it could not be done" },
  },
  environment = {
    { "CI", "if set, and not to 0 or false, no progress is shown; nor with TERM=dumb" },
    { "TMPDIR", "the folder for temporary files" },
    { "WEFT_TRACEBACK", "if set, an error comes with its Lua stack" },
  },
}

---Such as "-o, --output OUT".
---@param option weft.Option
---@return string
function content.spelling(option)
  local short = option.short and "-" .. option.short .. ", " or ""
  return short .. "--" .. option.name .. (option.value and " " .. option.value or "")
end

---@param option weft.Option
---@return string
function content.meaning(option)
  return option.help .. (option.many and " (repeatable)" or "")
end

---The paragraphs of a command's `about`. Lines that are indented there form one that is laid out already.
---@param entry cli.Entry
---@return {text: string, laid_out: boolean}[]
function content.paragraphs(entry)
  local found = {}
  for line in entry.about:gmatch("[^\n]+") do
    local last, laid_out = found[#found], line:find("^ ") ~= nil
    if last and last.laid_out == laid_out then
      last.text = last.text .. (laid_out and "\n" or " ") .. line
    else
      found[#found + 1] = { text = line, laid_out = laid_out }
    end
  end
  return found
end

local PATH_WORDS = { FILE = "file", OUT = "file", PATH = "file", SCRIPT = "file", PLAN = "file", DIR = "folder" }

---What a shell should offer as an option's value: these words, or else a kind of path, or nothing.
---@param option weft.Option
---@return string[]? words
---@return "file"|"folder"|nil
function content.values(option)
  local value = option.value or ""
  local words = option.choices
  if not words and value:find("^[%l%d-]+|[%l%d|-]+$") then
    words = strings.matches(value, "[^|]+")
  end
  return words, not words and PATH_WORDS[value:match("^%u+")] or nil
end

---The words that may come first after a command: its `actions`, or those that its usage lists as a|b.
---@param entry cli.Entry
---@return string[]
function content.actions(entry)
  return entry.actions or content.values({ name = "", help = "", value = entry.usage:match("^%S+ (%S+)") }) or {}
end

return content
