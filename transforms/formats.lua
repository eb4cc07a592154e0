-- The formats of files; runtime/lua/weft/notations.lua says what a row holds. A new notation is a module and a row here.
-- A file goes to the first row with its extension that recognises it, else to the first of all rows that does.

-- stylua: ignore
---@type (weft.Notation|weft.Format)[]
return {
  { name = "xmi", module = "weft.xmi", extensions = { "xmi", "ecore", "model", "uml" }, reads = true, writes = true, whole = true, aliases = { "suite" } },
  { name = "xml", module = "weft.xmi", extensions = { "xml" }, reads = true, writes = true, whole = true, promising = true },

  { name = "hutn", module = "transforms.notations.generic.hutn", extensions = { "hutn" }, reads = true, writes = true, whole = true },
  { name = "emfatic", module = "transforms.notations.generic.emfatic", extensions = { "emf" }, reads = true, kind = "metamodel" },
  { name = "json", module = "transforms.notations.generic.json", extensions = { "json" }, reads = true, writes = true, whole = true, promising = true },
  { name = "svg", module = "transforms.notations.generic.picture.svg", extensions = { "svg" }, writes = true, promising = true },
  { name = "classes", module = "transforms.conformance.code.model", extensions = { "jar", "war", "ear", "jmod", "class" }, reads = true, kind = "classes" },

  { name = "uml", module = "transforms.notations.diagrams.uml", extensions = { "uml", "xmi", "xml", "mdzip", "mdxml", "mdj", "smty" }, reads = true, writes = true, package = "behaviour", kind = "diagram" },

  { name = "plantuml", module = "transforms.notations.diagrams.plantuml", extensions = { "puml", "plantuml", "pu", "iuml", "wsd" }, reads = true, writes = true, package = "behaviour", kind = "diagram", aliases = { "puml" } },
  { name = "mermaid", module = "transforms.notations.diagrams.mermaid", extensions = { "mmd", "mermaid" }, reads = true, kind = "diagram" },
  { name = "markdown", module = "transforms.notations.diagrams.markdown", extensions = { "md", "markdown", "mdx" }, reads = true, aliases = { "md" } },
  { name = "drawio", module = "transforms.notations.diagrams.drawio", extensions = { "drawio", "dio", "xml", "svg", "png" }, reads = true, kind = "diagram" },

  { name = "dot", module = "transforms.notations.machines.dot", extensions = { "dot", "gv" }, reads = true, writes = true, package = "mealy", kind = "machine", aliases = { "gv" } },
  { name = "kiss2", module = "transforms.notations.machines.kiss2", extensions = { "kiss2", "kiss" }, reads = true, writes = true, package = "mealy", kind = "machine" },
  { name = "csv", module = "transforms.notations.machines.csv", extensions = { "csv", "tsv" }, reads = true, writes = true, package = "mealy", promising = true },

  { name = "svg", module = "transforms.diagrams.pictures", extensions = { "svg" }, writes = true, package = "behaviour" },
  { name = "dot", module = "transforms.diagrams.pictures", extensions = { "dot", "gv" }, writes = true, package = "behaviour" },
  { name = "uvl", module = "transforms.notations.features.uvl", extensions = { "uvl" }, reads = true, writes = true, package = "features", kind = "features" },
  { name = "featureide", module = "transforms.notations.features.featureide", extensions = { "xml" }, reads = true, kind = "features", by_content = true },

  { name = "graphwalker", module = "transforms.notations.graphs.graphwalker", extensions = {}, reads = true, writes = true, package = "graph", kind = "graph", by_content = true },
  { name = "graphml", module = "transforms.notations.graphs.graphml", extensions = { "graphml" }, reads = true, kind = "graph" },

  { name = "acts", module = "transforms.notations.parameters.acts", extensions = { "acts" }, reads = true, kind = "parameters", by_content = true },
  { name = "pict", module = "transforms.notations.parameters.pict", extensions = { "pict" }, reads = true, writes = true, package = "parameters", kind = "parameters" },
  { name = "levels", module = "transforms.notations.parameters.levels", extensions = { "levels" }, reads = true, writes = true, package = "refinement", kind = "levels" },

  { name = "dot", module = "transforms.notations.generic.picture.dot", extensions = { "dot", "gv" }, writes = true },

  -- These hold no model. They are here for what their names and extensions mean.
  { name = "lua", extensions = { "lua" }, kind = "script" },
  { name = "xslt", extensions = { "xsl", "xslt" }, kind = "stylesheet" },

  { name = "text", extensions = {}, aliases = { "txt" } },
  { name = "table", extensions = {}, aliases = { "text", "txt" } },
  { name = "plan", extensions = {}, aliases = { "text", "txt" } },
  { name = "tsv", extensions = {}, aliases = { "text", "txt" }, promising = true },
  { name = "junit", extensions = {}, aliases = { "xml", "java" } },
  { name = "gherkin", extensions = {}, aliases = { "feature" } },
  { name = "pytest", extensions = {}, aliases = { "py" } },

  { name = "jsonl", extensions = { "jsonl", "ndjson" }, holds = "document", promising = true, kind = "suite", aliases = { "ndjson" } },
  { name = "html", extensions = { "html", "htm" }, holds = "document", promising = true, aliases = { "htm" } },
  { name = "xlsx", extensions = { "xlsx" }, holds = "document", promising = true },
  { name = "sarif", extensions = { "sarif" }, holds = "document", promising = true },
  { name = "yaml", extensions = { "yaml", "yml" }, holds = "document" },

  { name = "png", extensions = { "png" }, holds = "picture", promising = true },
  { name = "pdf", extensions = { "pdf" }, holds = "picture", promising = true },
  { name = "jpeg", extensions = { "jpg", "jpeg" }, holds = "picture" },
  { name = "gif", extensions = { "gif" }, holds = "picture" },
}
