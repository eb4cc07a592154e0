-- weft help: the commands describe themselves, to a person or to a shell.
local catalogue = require("runtime.cli.catalogue")
local commands = require("runtime.cli.command_table")
local options_of = require("weft.options")
local weft = require("weft")

local FORMATS = { "text", "markdown", "man", "bash", "zsh", "fish" }

---@type weft.Command
return {
  usage = "help [COMMAND] [OPTIONS]",
  about = "Describes a command, or lists them all.\n"
    .. "The other formats cover every command: the reference, the man page, and completions for a shell.",
  examples = {
    "weft help tests",
    "weft help --format man -o weft.1",
    "weft help --format bash -o ~/.local/share/bash-completion/completions/weft",
  },
  actions = weft.list(commands):collect("name"),
  formats = FORMATS,
  run = function(options, arguments)
    local format = options_of.format(options, FORMATS)
    if arguments[1] and format ~= "text" then
      weft.fail(nil, "--format %s covers every command, so name none", format)
    end
    local describe = require("runtime.cli.help." .. format)
    weft.write(options.output, describe(arguments[1] and catalogue.find(arguments[1])))
  end,
}
