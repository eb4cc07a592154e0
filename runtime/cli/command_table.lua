-- The commands, in the order of `weft --help`.

---@class cli.Row
---@field name string
---@field module string returns a weft.Command, or a function that makes one from the catalogue
---@field takes? string[] for signpost.lua, the kinds of file in each argument's place; the last stands for all further ones
---@field summary string

-- stylua: ignore
---@type cli.Row[]
return {
  { name = "tests", module = "runtime.cli.commands.tests", takes = { "diagram machine" }, summary = "derive test sequences from diagrams or a state machine" },
  { name = "products", module = "runtime.cli.commands.products", takes = { "diagram features" }, summary = "list and count a product line's products" },
  { name = "paths", module = "runtime.cli.commands.paths", takes = { "graph diagram machine" }, summary = "plan the shortest test paths that cover a state graph" },

  { name = "combine", module = "runtime.cli.commands.combine", takes = { "parameters features diagram" }, summary = "design few tests that cover all pairs, triples... of values" },
  { name = "pict", module = "runtime.cli.commands.pict", takes = { "parameters" }, summary = "design such tests with PICT's options and output" },
  { name = "refine", module = "runtime.cli.commands.refine", takes = { "levels parameters features diagram" }, summary = "carry constraints and test plans down levels of abstraction" },

  { name = "plan", module = "runtime.cli.commands.plan", takes = { "plan" }, summary = "check, expand, generate and run a test plan; collect its results" },
  { name = "score", module = "runtime.cli.commands.score", takes = { "machine diagram", "suite" }, summary = "measure a suite's coverage and mutation score" },
  { name = "execute", module = "runtime.cli.commands.execute", takes = { "suite" }, summary = "run a suite against a program" },
  { name = "minimise", module = "runtime.cli.commands.minimise", takes = { "machine" }, summary = "merge a machine's equivalent states" },

  { name = "conform", module = "runtime.cli.commands.conform", takes = { "view" }, summary = "check code against architecture views" },
  { name = "deps", module = "runtime.cli.commands.deps", takes = { "classes" }, summary = "list the dependencies of classes and source files" },

  { name = "explore", module = "runtime.explorer.command", takes = { "model" }, summary = "see, edit and plan in the browser" },

  { name = "run", module = "runtime.cli.commands.run", takes = { "script stylesheet", "model" }, summary = "run a transformation, validation or generation" },
  { name = "convert", module = "runtime.cli.commands.convert", takes = { "model" }, summary = "write a model in another notation" },
  { name = "info", module = "runtime.cli.commands.info", takes = { "model" }, summary = "say what a file holds" },
  { name = "query", module = "runtime.cli.commands.query", takes = { "model" }, summary = "evaluate a Lua expression on a model" },

  { name = "validate", module = "runtime.cli.commands.validate", takes = { "model script" }, summary = "check a model against its constraints" },
  { name = "diff", module = "runtime.cli.commands.diff", takes = { "model" }, summary = "compare two models" },

  { name = "xslt", module = "runtime.cli.commands.xslt", takes = { "stylesheet", "model" }, summary = "apply an XSLT stylesheet to a model or XML file" },

  { name = "builtin", module = "runtime.cli.commands.builtin", summary = "list the built-in rules and templates, or copy them out" },
  { name = "types", module = "runtime.cli.commands.types", takes = { "metamodel" }, summary = "write LuaCATS definitions for an editor" },
  { name = "help", module = "runtime.cli.commands.help", summary = "describe a command; write the man page or shell completions" },
}
