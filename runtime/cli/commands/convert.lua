-- weft convert
local notations = require("weft.notations")
local weft = require("weft")

---@type weft.Command
return {
  usage = "convert FILE [OPTIONS]",
  about = "Writes a model or metamodel in the notation of OUT's extension, or of --format. An unknown extension gives XMI.\n"
    .. "In the notation of FILE, its comments and layout stay.",
  examples = {
    "weft convert library.emf -o library.ecore",
    "weft convert books.xmi -m library.ecore -o books.hutn",
    "weft convert library.ecore -o library.svg",
  },
  arguments = { min = 1, max = 1 },
  formats = notations.names("writes"),
  options = {
    {
      name = "from",
      value = "NAME",
      choices = notations.names("reads"),
      help = "the notation of FILE, where its content does not tell",
    },
    { name = "reformat", help = "write the model afresh, even in the notation of FILE" },
  },
  prepare = function(_, options)
    if not options.reformat then
      require("weft.revision").begin({ unedited = true })
    end
  end,
  run = function(options, arguments)
    weft.save(weft.load(arguments[1], { format = options.from }), options.output, { format = options.format })
  end,
}
