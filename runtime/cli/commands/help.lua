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

local FORMATS = weft.list({ "text" }):union(PAGES:collect("name")):including("diagnostics")

local function describe(catalogue, topic, format)
  if topic and format ~= "text" then
    local subject = format == "diagnostics" and "id" or "command"
    weft.raise("option/conflict", nil, "--format %s covers every %s, so name none", format, subject)
  elseif format == "diagnostics" then
    return require("runtime.cli.help.diagnostics").page()
  elseif format ~= "text" then
    return require(PAGES:indexBy("name")[format].module)(catalogue.all())
  elseif not topic then
    return require("runtime.cli.help.text").overview(catalogue.rows)
  elseif topic:find("/") and not weft.file_kind(topic) then
    return require("runtime.cli.help.diagnostics").explain(topic)
  end
  return require("runtime.cli.help.text").command(catalogue.find(topic))
end

---@return weft.Command
return function(catalogue)
  return {
    usage = "help [COMMAND | ID] [OPTIONS]",
    about = "Describes a command, or lists them all. Given the id of a diagnostic, it says what that means.\n"
      .. "The other formats cover every command: the reference, the man page, and completions for a shell. "
      .. "The format diagnostics lists every id.",
    examples = {
      "weft help tests",
      "weft help file/encoding",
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
