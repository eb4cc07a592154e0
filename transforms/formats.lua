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

  { name = "hutn", module = "transforms.notations.generic.hutn", extensions = { "hutn" }, reads = true, writes = true, whole = true },
  { name = "emfatic", module = "transforms.notations.generic.emfatic", extensions = { "emf" }, reads = true },
  { name = "json", module = "transforms.notations.generic.json", extensions = { "json" }, reads = true, writes = true, whole = true },
  { name = "svg", module = "transforms.notations.generic.picture.svg", extensions = { "svg" }, writes = true },
  { name = "classes", module = "transforms.conformance.code.model", extensions = { "jar", "war", "ear", "jmod", "class" }, reads = true },

  { name = "uml", module = "transforms.notations.diagrams.uml", extensions = { "uml", "xmi", "xml", "mdzip", "mdxml", "mdj", "smty" }, reads = true, writes = true, package = "behaviour" },

  { name = "plantuml", module = "transforms.notations.diagrams.plantuml", extensions = { "puml", "plantuml", "pu", "iuml", "wsd" }, reads = true, writes = true, package = "behaviour" },
  { name = "mermaid", module = "transforms.notations.diagrams.mermaid", extensions = { "mmd", "mermaid" }, reads = true },
  { name = "markdown", module = "transforms.notations.diagrams.markdown", extensions = { "md", "markdown", "mdx" }, reads = true },
  { name = "drawio", module = "transforms.notations.diagrams.drawio", extensions = { "drawio", "dio", "xml", "svg", "png" }, reads = true },

  { name = "dot", module = "transforms.notations.machines.dot", extensions = { "dot", "gv" }, reads = true, writes = true, package = "mealy" },
  { name = "kiss2", module = "transforms.notations.machines.kiss2", extensions = { "kiss2", "kiss" }, reads = true, writes = true, package = "mealy" },
  { name = "csv", module = "transforms.notations.machines.csv", extensions = { "csv", "tsv" }, reads = true, writes = true, package = "mealy" },

  { name = "svg", module = "transforms.diagrams.pictures", extensions = { "svg" }, writes = true, package = "behaviour" },
  { name = "dot", module = "transforms.diagrams.pictures", extensions = { "dot", "gv" }, writes = true, package = "behaviour" },
  { name = "uvl", module = "transforms.notations.features.uvl", extensions = { "uvl" }, reads = true, writes = true, package = "features" },
  { name = "featureide", module = "transforms.notations.features.featureide", extensions = { "xml" }, reads = true },

  { name = "graphwalker", module = "transforms.notations.graphs.graphwalker", extensions = {}, reads = true, writes = true, package = "graph" },
  { name = "graphml", module = "transforms.notations.graphs.graphml", extensions = { "graphml" }, reads = true },

  { name = "acts", module = "transforms.notations.parameters.acts", extensions = { "acts" }, reads = true },
  { name = "pict", module = "transforms.notations.parameters.pict", extensions = { "pict" }, reads = true, writes = true, package = "parameters" },
  { name = "levels", module = "transforms.notations.parameters.levels", extensions = { "levels" }, reads = true, writes = true, package = "refinement" },

  { name = "dot", module = "transforms.notations.generic.picture.dot", extensions = { "dot", "gv" }, writes = true },
}
