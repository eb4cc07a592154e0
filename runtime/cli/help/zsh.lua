-- Completions for zsh.
local content = require("runtime.cli.help.content")
local quoted = require("weft.escape").shell
local weft = require("weft")

local SCRIPT = [[
#compdef weft
# Completions for weft, written by `weft help --format zsh`.
local -a summaries=(
  %s
)
if ((CURRENT == 2)); then
  _describe command summaries
  return
fi
shift words
((CURRENT--))
case $words[1] in
%s
esac
]]

local PATHS = { file = "_files", folder = "_files -/" }

local function escaped(text)
  return (text:gsub("[][\\:]", "\\%0"))
end

local function option_specs(option)
  local words, path = content.values(option)
  local action = words and "(" .. table.concat(words, " ") .. ")" or PATHS[path] or " "
  local rest = ("[%s]"):format(escaped(option.help))
    .. (option.value and ":" .. escaped(option.value) .. ":" .. action or "")
  local repeats = option.many and "*" or ""
  return weft.list({
    repeats .. "--" .. option.name .. (option.value and "=" or "") .. rest,
    option.short and repeats .. "-" .. option.short .. (option.value and "+" or "") .. rest,
  })
end

local function command_case(entry)
  local specs, actions = entry.all:collect(option_specs), content.actions(entry)
  specs:add(actions[1] and ("1:action:{compadd %s; _files}"):format(table.concat(actions, " "))):add("*:file:_files")
  return ("  %s) _arguments -S \\\n    %s ;;"):format(entry.name, specs:collect(quoted):join(" \\\n    "))
end

---@param entries weft.List of cli.Entry
---@return string
return function(entries)
  local summaries = entries:collect(function(entry)
    return quoted(entry.name .. ":" .. entry.summary)
  end)
  return SCRIPT:format(summaries:join("\n  "), entries:collect(command_case):join("\n"))
end
