-- weft xslt: a stylesheet, confined like a script, on an XML file or a model in any notation.
local script = require("runtime.cli.lib.script")
local weft = require("weft")
local xslt = require("weft.xslt")

---An XML file goes to the stylesheet as it is, and needs no metamodel.
---@param path string
---@return string|weft.Model
local function source_of(path)
  return weft.source(path).head:find("^%s*<") and path or weft.load(path)
end

---@type weft.Command
return {
  usage = "xslt STYLESHEET FILE [OPTIONS]",
  about = "Applies an XSLT 1.0 stylesheet, with EXSLT, to an XML file or to a model as XMI spells it.\n"
    .. "-D sets the stylesheet's parameters. It reads only FILE and the stylesheets beside it, and writes only under "
    .. "OUT. If OUT is a folder, or ends in a slash, exsl:document writes there and the main result is printed.",
  examples = {
    "weft xslt classes.xsl library.ecore -o classes.html",
    "weft xslt pages.xsl library.emf -D title=Library -o site/",
  },
  reports = true,
  arguments = { min = 2, max = 2 },
  options = weft
    .list(script.options)
    :reject(function(option)
      return option.name == "modules"
    end)
    :including({ name = "modules", short = "I", value = "DIR", many = true, help = "a further folder to import from" }),
  formats = {},
  run = function(options, arguments)
    local stylesheet, output = arguments[1], options.output
    if #arguments ~= 2 then
      weft.raise("argument/count", stylesheet, "a stylesheet takes one file")
    elseif options.list_outputs or options.check then
      weft.raise("option/conflict", stylesheet, "--list-outputs and --check are for Lua scripts, not stylesheets")
    end
    local to_folder = output and (output:find("/$") or weft.file_kind(output) == "folder")
    local source = source_of(arguments[2])
    script.admit(stylesheet)
    script.confine(stylesheet, options, { output })
    weft.transaction(function()
      local settings = { parameters = weft.params, folder = ".", output = to_folder and output .. "/" or output }
      weft.write(not to_folder and output or nil, xslt.transform(stylesheet, source, settings))
    end)
  end,
}
