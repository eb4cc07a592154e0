-- The formats of files; runtime/lua/weft/notations.lua says what a row holds. A new format is a module and a row here.
-- A file goes to the first row with its extension that recognises it, else to the first of all rows that does.

-- stylua: ignore
---@type (weft.Notation|weft.Format|suites.Writer|paths.Format)[]
return {
  { name = "xmi", module = "weft.xmi", extensions = { "xmi", "ecore", "model", "uml" }, reads = true, writes = true, whole = true, revises = "weft.revision.xmi", aliases = { "suite" } },
  { name = "xml", module = "weft.xmi", extensions = { "xml" }, reads = true, writes = true, whole = true, revises = "weft.revision.xmi", promising = true },

  { name = "hutn", module = "transforms.notations.generic.hutn", extensions = { "hutn" }, reads = true, writes = true, whole = true, revises = "transforms.notations.generic.hutn.revision" },
  { name = "emfatic", module = "transforms.notations.generic.emfatic", extensions = { "emf" }, reads = true, kind = "metamodel" },
  { name = "json", module = "transforms.notations.generic.json", extensions = { "json" }, reads = true, writes = true, whole = true, revises = "transforms.notations.generic.json.revision", promising = true },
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

  { name = "graphwalker", module = "transforms.notations.graphs.graphwalker", extensions = {}, reads = true, writes = true, revises = "transforms.notations.graphs.graphwalker_revision", reads_graphs = true, package = "graph", kind = "graph", by_content = true },
  { name = "graphml", module = "transforms.notations.graphs.graphml", extensions = { "graphml" }, reads = true, reads_graphs = true, kind = "graph" },
  { name = "dot", module = "transforms.notations.graphs.dot", extensions = { "dot", "gv" }, reads_graphs = true },
  { name = "csv", module = "transforms.notations.graphs.edge_list", extensions = { "csv", "tsv" }, reads_graphs = true },

  { name = "acts", module = "transforms.notations.parameters.acts", extensions = { "acts" }, reads = true, kind = "parameters", by_content = true },
  { name = "pict", module = "transforms.notations.parameters.pict", extensions = { "pict" }, reads = true, writes = true, package = "parameters", kind = "parameters" },
  { name = "levels", module = "transforms.notations.parameters.levels", extensions = { "levels" }, reads = true, writes = true, package = "refinement", kind = "levels" },

  { name = "dot", module = "transforms.notations.generic.picture.dot", extensions = { "dot", "gv" }, writes = true },

  -- Test suites; the first is the default. transforms/suites/writers/init.lua says what their modules have.
  { name = "table", module = "transforms.suites.writers.table", extensions = { "txt" }, writes_suites = true, aliases = { "text", "txt" } },
  { name = "csv", module = "transforms.suites.writers.csv", extensions = { "csv" }, writes_suites = true },
  { name = "tsv", module = "transforms.suites.writers.csv", extensions = { "tsv" }, writes_suites = true, promising = true, aliases = { "text", "txt" } },
  { name = "jsonl", module = "transforms.suites.writers.jsonl", extensions = { "jsonl", "ndjson" }, writes_suites = true, holds = "document", promising = true, kind = "suite", aliases = { "ndjson" } },
  { name = "markdown", module = "transforms.suites.writers.markdown", extensions = { "md", "markdown" }, writes_suites = true },
  { name = "html", module = "transforms.suites.writers.html", extensions = { "html", "htm" }, writes_suites = true, draws = true, holds = "document", promising = true, aliases = { "htm" } },
  { name = "xlsx", module = "transforms.suites.writers.xlsx", extensions = { "xlsx" }, writes_suites = true, holds = "document", promising = true },
  { name = "azure", module = "transforms.suites.writers.azure", extensions = {}, writes_suites = true },
  { name = "gherkin", module = "transforms.suites.writers.gherkin", extensions = { "feature" }, writes_suites = true, is_code = true, aliases = { "feature" } },
  { name = "junit", module = "transforms.suites.writers.junit", extensions = { "java" }, writes_suites = true, is_code = true, aliases = { "xml", "java" } },
  { name = "pytest", module = "transforms.suites.writers.pytest", extensions = { "py" }, writes_suites = true, is_code = true, aliases = { "py" } },
  { name = "xmi", module = "transforms.suites.writers.model", extensions = { "xmi", "suite" }, writes_suites = true },

  -- Path plans, likewise; see transforms/paths/writers/init.lua.
  { name = "plan", module = "transforms.paths.writers.text", extensions = { "txt", "plan" }, writes_paths = true, aliases = { "text", "txt" } },
  { name = "offline", module = "transforms.paths.writers.offline", extensions = {}, writes_paths = true },
  { name = "svg", module = "transforms.paths.writers.picture", extensions = { "svg" }, writes_paths = true, marks = true },
  { name = "dot", module = "transforms.paths.writers.picture", extensions = { "dot", "gv" }, writes_paths = true, marks = true },
  { name = "xlsx", module = "transforms.paths.writers.xlsx", extensions = { "xlsx" }, writes_paths = true },

  -- These are here only for what their names and extensions mean.
  { name = "lua", extensions = { "lua" }, kind = "script" },
  { name = "xslt", extensions = { "xsl", "xslt" }, kind = "stylesheet" },
  { name = "text", extensions = {}, aliases = { "txt" } },
  { name = "sarif", extensions = { "sarif" }, holds = "document", promising = true },
  { name = "yaml", extensions = { "yaml", "yml" }, holds = "document" },

  { name = "png", extensions = { "png" }, holds = "picture", promising = true },
  { name = "pdf", extensions = { "pdf" }, holds = "picture", promising = true },
  { name = "jpeg", extensions = { "jpg", "jpeg" }, holds = "picture" },
  { name = "gif", extensions = { "gif" }, holds = "picture" },
}
