-- Completions for fish.
local content = require("runtime.cli.help.content")
local weft = require("weft")

-- By position, since an action or a file may have the name of a command.
local PROLOGUE = [[
# Completions for weft, written by `weft help --format fish`.
function __weft_is
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end]]

local PATHS = { file = " -r -F", folder = " -x -a '(__fish_complete_directories)'" }

local function quoted(text)
  return "'" .. text:gsub("[\\']", "\\%0") .. "'"
end

local function value_rule(option)
  local words, path = content.values(option)
  if words then
    return " -x -a " .. quoted(table.concat(words, " "))
  end
  return PATHS[path] or option.value and " -x" or ""
end

local function option_rule(option)
  return ("-l %s%s%s -d %s"):format(
    option.name,
    option.short and " -s " .. option.short or "",
    value_rule(option),
    quoted(option.help)
  )
end

---@param entries weft.List of cli.Entry
---@return string
return function(entries)
  local lines = weft.list({ PROLOGUE })
  local function add(condition, rule)
    lines:add(("complete -c weft -n %s %s"):format(quoted(condition), rule))
  end
  for _, entry in ipairs(entries) do
    local chosen, actions = "__weft_is " .. entry.name, content.actions(entry)
    add("__fish_is_nth_token 1", ("-f -a %s -d %s"):format(entry.name, quoted(entry.summary)))
    if actions[1] then
      add(chosen .. "; and __fish_is_nth_token 2", "-a " .. quoted(table.concat(actions, " ")))
    end
    for _, option in ipairs(entry.all) do
      add(chosen, option_rule(option))
    end
  end
  return lines:join("\n") .. "\n"
end
