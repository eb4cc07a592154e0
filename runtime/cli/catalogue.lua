-- Finds a command, and joins its row, its module and its options.
local command_line = require("runtime.cli.lib.command_line")
local rows = require("runtime.cli.command_table")
local weft = require("weft")

---@class cli.Entry: weft.Command
---@field name string
---@field summary string
---@field takes? string[]
---@field own weft.List the options that it describes itself
---@field common weft.List
---@field all weft.List

local catalogue = { rows = weft.list(rows) }

local function refuse(name)
  if name:find("^%-") then
    weft.raise("argument/order", nil, "the command comes before its options; see weft --help")
  elseif weft.file_kind(name) == "file" then
    local note = require("runtime.cli.signpost").note(name)
    weft.raise("argument/order", nil, "the command comes before the file; see weft --help%s", note)
  end
  local hint = weft.suggest(name, catalogue.rows:collect("name"))
  hint = hint ~= "" and hint or "; see weft --help"
  return weft.raise("argument/unknown", nil, "there is no command '%s'%s", name, hint)
end

---@param name string
---@return cli.Entry
function catalogue.find(name)
  local row = catalogue.rows:indexBy("name")[name] or refuse(name)
  local command = require(row.module)
  command = type(command) == "function" and command(catalogue) or command
  local own, common = command_line.options_of(command)
  local entry = { name = name, summary = row.summary, takes = row.takes, own = own, common = common }
  entry.all = own:union(common)
  return setmetatable(entry, { __index = command })
end

---@return weft.List of cli.Entry
function catalogue.all()
  return catalogue.rows:collect("name"):collect(catalogue.find)
end

return catalogue
