-- weft convert
local notations = require("weft.notations")
local weft = require("weft")

---@type weft.Command
return {
  usage = "convert FILE [OPTIONS]",
  about = "Writes a model or metamodel in the notation of OUT's extension, or of --format. An unknown extension gives XMI.",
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
  },
  run = function(options, arguments)
    weft.save(weft.load(arguments[1], { format = options.from }), options.output, { format = options.format })
  end,
}
