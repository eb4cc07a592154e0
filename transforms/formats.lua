-- The notations of models. A module has `read(path)` and perhaps `recognise(source)` if its row `reads`, and
-- `write(model, stream, options)` if it `writes`; with `package`, only models whose root is of that package.
-- A file goes to the first row with its extension that recognises it, else to the first of all rows that does.

---@class weft.Format
---@field name string
---@field module string
---@field extensions string[]
---@field reads? boolean
---@field writes? boolean
---@field whole? boolean a model holds all that its file does, bar what the module's `unread(path)` names
---@field public package? string

-- stylua: ignore
---@type weft.Format[]
return {
  { name = "xmi", module = "weft.xmi", extensions = { "xmi", "ecore", "model", "uml" }, reads = true, writes = true, whole = true },
  { name = "xml", module = "weft.xmi", extensions = { "xml" }, reads = true, writes = true, whole = true },

  { name = "hutn", module = "transforms.hutn", extensions = { "hutn" }, reads = true, writes = true, whole = true },
  { name = "emfatic", module = "transforms.emfatic", extensions = { "emf" }, reads = true },
  { name = "json", module = "transforms.json", extensions = { "json" }, reads = true, writes = true, whole = true },
  { name = "svg", module = "transforms.picture.svg", extensions = { "svg" }, writes = true },
  { name = "classes", module = "transforms.conform.code.model", extensions = { "jar", "war", "ear", "jmod", "class" }, reads = true },

  { name = "uml", module = "transforms.uml", extensions = { "uml", "xmi", "xml", "mdzip", "mdxml", "mdj", "smty" }, reads = true, writes = true, package = "behaviour" },

  { name = "plantuml", module = "transforms.plantuml", extensions = { "puml", "plantuml", "pu", "iuml", "wsd" }, reads = true, writes = true, package = "behaviour" },
  { name = "mermaid", module = "transforms.mermaid", extensions = { "mmd", "mermaid" }, reads = true },
  { name = "markdown", module = "transforms.markdown", extensions = { "md", "markdown", "mdx" }, reads = true },
  { name = "drawio", module = "transforms.drawio", extensions = { "drawio", "dio", "xml", "svg", "png" }, reads = true },

  { name = "dot", module = "transforms.machine.dot", extensions = { "dot", "gv" }, reads = true, writes = true, package = "mealy" },
  { name = "kiss2", module = "transforms.machine.kiss2", extensions = { "kiss2", "kiss" }, reads = true, writes = true, package = "mealy" },
  { name = "csv", module = "transforms.machine.csv", extensions = { "csv", "tsv" }, reads = true, writes = true, package = "mealy" },

  { name = "svg", module = "transforms.picture.diagrams", extensions = { "svg" }, writes = true, package = "behaviour" },
  { name = "dot", module = "transforms.picture.diagrams", extensions = { "dot", "gv" }, writes = true, package = "behaviour" },
  { name = "uvl", module = "transforms.features.uvl", extensions = { "uvl" }, reads = true, writes = true, package = "features" },
  { name = "featureide", module = "transforms.features.featureide", extensions = { "xml" }, reads = true },

  { name = "graphwalker", module = "transforms.paths.formats.graphwalker", extensions = {}, reads = true, writes = true, package = "graph" },
  { name = "graphml", module = "transforms.paths.formats.graphml", extensions = { "graphml" }, reads = true },

  { name = "acts", module = "transforms.parameters.acts", extensions = { "acts" }, reads = true },
  { name = "pict", module = "transforms.parameters.pict", extensions = { "pict" }, reads = true, writes = true, package = "parameters" },
  { name = "levels", module = "transforms.refine.notation", extensions = { "levels" }, reads = true, writes = true, package = "refinement" },

  { name = "dot", module = "transforms.picture.dot", extensions = { "dot", "gv" }, writes = true },
}
