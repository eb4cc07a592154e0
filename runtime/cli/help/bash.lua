-- Completions for bash. They need nothing of the package bash-completion.
local content = require("runtime.cli.help.content")
local weft = require("weft")

local SCRIPT = [=[
# Completions for weft, written by `weft help --format bash`.
_weft() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local options= actions= words= paths=-f
  # Bash splits --name=value at the sign.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD == 1)); then
    options='--help --version' words='%s' paths=
  else
    case ${COMP_WORDS[1]} in
%s
    esac
  fi
  if [[ $current == -* ]]; then
    words=$options paths=
  elif ((COMP_CWORD == 2)); then
    words=$actions
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" $paths -- "$current")
}
complete -o filenames -F _weft weft
]=]

local function names_of(option)
  return weft.list({ "--" .. option.name, option.short and "-" .. option.short })
end

local function value_case(option)
  local words, path = content.values(option)
  if option.value and path ~= "file" then
    local case = "        %s) words='%s' paths=%s ;;\n"
    return case:format(names_of(option):join("|"), table.concat(words or {}, " "), path and "-d" or "")
  end
end

local function command_case(entry)
  return ("    %s)\n      options='%s' actions='%s'\n      case $previous in\n%s      esac ;;"):format(
    entry.name,
    entry.all:collect(names_of):join(" "),
    table.concat(content.actions(entry), " "),
    entry.all:collect(value_case):join()
  )
end

---@param entries weft.List of cli.Entry
---@return string
return function(entries)
  return SCRIPT:format(entries:collect("name"):join(" "), entries:collect(command_case):join("\n"))
end
