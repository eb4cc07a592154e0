-- The commands, in the order of `weft --help`. Each module returns a weft.Command.

-- stylua: ignore
---@type {name: string, module: string, summary: string}[]
return {
  { name = "tests", module = "runtime.cli.commands.tests", summary = "derive test sequences from diagrams or a state machine" },
  { name = "products", module = "runtime.cli.commands.products", summary = "list and count a product line's products" },
  { name = "paths", module = "runtime.cli.commands.paths", summary = "plan the shortest test paths that cover a state graph" },

  { name = "combine", module = "runtime.cli.commands.combine", summary = "design few tests that cover all pairs, triples... of values" },
  { name = "pict", module = "runtime.cli.commands.pict", summary = "design such tests with PICT's options and output" },
  { name = "refine", module = "runtime.cli.commands.refine", summary = "carry constraints and test plans down levels of abstraction" },

  { name = "plan", module = "runtime.cli.commands.plan", summary = "check, expand, generate and run a test plan; collect its results" },
  { name = "score", module = "runtime.cli.commands.score", summary = "measure a suite's coverage and mutation score" },
  { name = "execute", module = "runtime.cli.commands.execute", summary = "run a suite against a program" },
  { name = "minimise", module = "runtime.cli.commands.minimise", summary = "merge a machine's equivalent states" },

  { name = "conform", module = "runtime.cli.commands.conform", summary = "check code against architecture views" },
  { name = "deps", module = "runtime.cli.commands.deps", summary = "list the dependencies of compiled classes" },

  { name = "explore", module = "runtime.explorer.command", summary = "see, edit and plan in the browser" },

  { name = "run", module = "runtime.cli.commands.run", summary = "run a transformation, validation or generation" },
  { name = "convert", module = "runtime.cli.commands.convert", summary = "write a model in another notation" },
  { name = "info", module = "runtime.cli.commands.info", summary = "say what a file holds" },
  { name = "query", module = "runtime.cli.commands.query", summary = "evaluate a Lua expression on a model" },

  { name = "validate", module = "runtime.cli.commands.validate", summary = "check a model against its constraints" },
  { name = "diff", module = "runtime.cli.commands.diff", summary = "compare two models" },

  { name = "xslt", module = "runtime.cli.commands.xslt", summary = "apply an XSLT stylesheet to a model or XML file" },

  { name = "builtin", module = "runtime.cli.commands.builtin", summary = "list the built-in rules and templates, or copy them out" },
  { name = "types", module = "runtime.cli.commands.types", summary = "write LuaCATS definitions for an editor" },
  { name = "help", module = "runtime.cli.commands.help", summary = "describe a command; write the man page or shell completions" },
}
