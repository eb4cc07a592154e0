-- weft help: the commands describe themselves, to a person or to a shell.
local option_values = require("weft.options")
local weft = require("weft")

-- Each module is a function from all commands to a text.
local PAGES = weft.list({
  { name = "markdown", module = "runtime.cli.help.markdown" },
  { name = "man", module = "runtime.cli.help.man" },
  { name = "bash", module = "runtime.cli.help.bash" },
  { name = "zsh", module = "runtime.cli.help.zsh" },
  { name = "fish", module = "runtime.cli.help.fish" },
})

local FORMATS = weft.list({ "text" }):union(PAGES:collect("name"))

local function describe(catalogue, topic, format)
  if topic and format ~= "text" then
    weft.raise("option/conflict", nil, "--format %s covers every command, so name none", format)
  elseif format ~= "text" then
    return require(PAGES:indexBy("name")[format].module)(catalogue.all())
  elseif not topic then
    return require("runtime.cli.help.text").overview(catalogue.rows)
  end
  return require("runtime.cli.help.text").command(catalogue.find(topic))
end

---@return weft.Command
return function(catalogue)
  return {
    usage = "help [COMMAND] [OPTIONS]",
    about = "Describes a command, or lists them all.\n"
      .. "The other formats cover every command: the reference, the man page, and completions for a shell.",
    examples = {
      "weft help tests",
      "weft help --format man -o weft.1",
      "weft help --format bash -o ~/.local/share/bash-completion/completions/weft",
    },
    actions = catalogue.rows:collect("name"),
    formats = FORMATS,
    run = function(options, arguments)
      weft.write(options.output, describe(catalogue, arguments[1], option_values.format(options, FORMATS)))
    end,
  }
end
