-- The commands with their options, for all that describes them: --help, the reference, the man page, completions.
local commands = require("runtime.cli.command_table")
local options = require("runtime.cli.options")
local weft = require("weft")

---@class cli.Entry: weft.Command
---@field name string
---@field summary string
---@field own weft.List the options that it describes itself
---@field common weft.List
---@field all weft.List

local catalogue = {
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

---@param name string
---@return cli.Entry
function catalogue.find(name)
  local row = weft.list(commands):indexBy("name")[name]
  if not row and name:find("^%-") then
    weft.fail(nil, "the command comes before its options; see weft --help")
  elseif not row and weft.file_kind(name) == "file" then
    weft.fail(
      nil,
      "the command comes before the file; see weft --help%s",
      require("runtime.cli.signpost").note_for_file(name)
    )
  elseif not row then
    local hint = weft.suggest(name, weft.list(commands):collect("name"))
    weft.fail(nil, "there is no command '%s'%s", name, hint ~= "" and hint or "; see weft --help")
  end
  local command = require(row.module)
  local own, common = options.of(command)
  local entry = { name = name, summary = row.summary, own = own, common = common, all = own:union(common) }
  return setmetatable(entry, { __index = command })
end

---@return weft.List of cli.Entry
function catalogue.all()
  return weft.list(commands):collect("name"):collect(catalogue.find)
end

---Such as "-o, --output OUT".
---@param option weft.Option
---@return string
function catalogue.spelling(option)
  local short = option.short and "-" .. option.short .. ", " or ""
  return short .. "--" .. option.name .. (option.value and " " .. option.value or "")
end

---@param option weft.Option
---@return string
function catalogue.meaning(option)
  return option.help .. (option.many and " (repeatable)" or "")
end

---The paragraphs of a command's `about`. Lines that are indented there form one that is laid out already.
---@param entry cli.Entry
---@return {text: string, laid_out: boolean}[]
function catalogue.paragraphs(entry)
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
function catalogue.values(option)
  local value = option.value or ""
  local words = option.choices
  if not words and value:find("^[%l%d-]+|[%l%d|-]+$") then
    words = weft.list()
    value:gsub("[^|]+", function(word)
      words:add(word)
    end)
  end
  return words, not words and PATH_WORDS[value:match("^%u+")] or nil
end

---The words that may come first after a command: its `actions`, or those that its usage lists as a|b.
---@param entry cli.Entry
---@return string[]
function catalogue.actions(entry)
  return entry.actions or catalogue.values({ name = "", help = "", value = entry.usage:match("^%S+ (%S+)") }) or {}
end

return catalogue
