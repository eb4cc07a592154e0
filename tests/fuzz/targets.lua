-- The fuzz targets: one for each parser, those in C first.
--   file    the name that an input is given
--   seeds   patterns for the paths of seed files
--   source  the parser, whose strings make the dictionary
local root = ...
local weft = require("weft")

local function load_as(format)
  return function(path)
    return weft.load(path, { format = format })
  end
end

local function model(format)
  return function(path)
    weft.register(weft.load(root .. "/examples/catalogue/catalogue.emf"))
    weft.serialize(weft.load(path, { format = format }), "xmi")
  end
end

-- Many inputs loop without end, and should reach the limit on steps sooner.
local function plantuml(path)
  local Expansion = require("transforms.notations.diagrams.plantuml.preprocessor.expansion")
  local spend = Expansion.spend
  function Expansion:spend(bytes)
    self.steps = self.steps + (self.steps > 0 and 500 or 0)
    spend(self, 100 * bytes)
  end
  local _ <close> = setmetatable({}, {
    __close = function()
      Expansion.spend = spend
    end,
  })
  return weft.load(path, { format = "plantuml" })
end

local function graph(path)
  require("transforms.paths.read").graphs({ path }, {})
end

local function parameters(format)
  return function(path)
    require("transforms.models.parameters.space")(weft.load(path, { format = format }):root())
  end
end

local function features(format)
  return function(path)
    require("transforms.models.features.tree").check(weft.load(path, { format = format }):root())
  end
end

local function machine(path)
  require("transforms.notations.machines.files").read(path)
end

local function class_file(path)
  local classes = require("weft.bytecode").open({ path }, { summarise = true })
  for _, entry in ipairs(classes:entries()) do
    if entry.name then
      classes:uses(entry.index)
      classes:declarations(entry.index)
    end
  end
end

local function services(path)
  local view = path .. ".hutn"
  weft.write(view, ('Deployment { complete: true descriptors: "%s" Component "web" {} }'):format(weft.path.name(path)))
  require("runtime.cli.commands.conform").run({ root = weft.path.folder(path) }, { view })
end

-- A changed byte would fail an archive's checksum, so the input is its parts: form feed, name, line end, content.
local function workbook(path)
  rawset(require("weft.zip"), "open", function(bytes)
    return {
      read = function(_, name)
        return bytes:match("\f" .. name:gsub("%p", "%%%0") .. "\n([^\f]*)")
      end,
    }
  end)
  require("weft.sheet.workbook")(path)
end

local function levels(path)
  require("transforms.combinatorial.refinement.levels")(
    path,
    function() end,
    require("transforms.diagrams.parameter_model")
  )
end

local function earlier_plan(path)
  require("transforms.paths.previous").review(path, { graph = { edges = {} }, fault = function() end })
end

local function suite(path)
  for _ in require("transforms.suites.read").open(path)() do
  end
end

local line
local function product(path)
  line = line
    or require("transforms.diagrams.input.open_diagrams")({ root .. "/examples/checkout/checkout.puml" }, {}).line
  require("transforms.diagrams.variability.product")(line, path, {})
end

local function test_plan(path)
  local plans = require("weft.plans")
  local plan = plans.open(path)
  if plans.check(plan):status() == 0 then
    require("runtime.cli.commands.plan").run({ max_tests = 200, format = "text" }, { "expand", path })
  end
end

local function results(path)
  require("transforms.plans.results.read")({ path })
end

local function template(path)
  require("weft.template.compiler")(weft.read_text(path), "@" .. path)
end

local function regions(path)
  local module, text = require("weft.generation.regions"), weft.read_bytes(path)
  local parsed = module.parse(text, function(_, cause)
    weft.fail(path, "%s", cause)
  end)
  assert(module.join(parsed, {}) == text, "the regions do not join to the text")
end

local function sources(path)
  local code = require("transforms.conformance.code").read({}, { sources = { weft.path.folder(path) } })
  code:read_sources(code.units)
end

local function components(path)
  require("transforms.notations.views.components")(path)
end

local function owners(path)
  for _, host in ipairs({ "github", "gitlab" }) do
    local read =
      require("viewpoints.work-assignment.codeowners").read(weft.path.folder(path), weft.path.name(path), host)
    read:owners_of("store/tables/schema.sql")
  end
end

local function baseline(path)
  require("transforms.conformance.baseline.file").read(path)
end

local function without_options(_, words)
  return {}, table.move(words, 2, #words, 1, {})
end

local function command(name)
  return function(path)
    require("runtime.cli.main")({ name, path }, without_options, "weft")
  end
end

local function combination(path)
  require("transforms.models.parameters.space")((require("transforms.diagrams.parameter_model")({ path })))
end

local function view(path)
  local options = {
    junit_version = 5,
    depth = 1,
    root = weft.path.folder(path),
    sources = { root .. "/runtime/algorithms/circulation" },
  }
  require("runtime.cli.commands.conform").run(options, { path })
end

local function every_notation(path)
  local loaded = weft.load(path)
  weft.validation():check(loaded, { structure = true })
  for _, format in ipairs({ "xmi", "hutn", "json", "dot" }) do
    weft.serialize(loaded, format)
  end
end

-- stylua: ignore
return {
  { name = "xmi", read = model("xmi"), file = "a.xmi", seeds = "*.ecore *.xmi *.model", source = "runtime/model/xmi runtime/model/xml runtime/model/store/bootstrap.c" },
  { name = "dot", read = machine, file = "a.dot", seeds = "*.dot *.gv", source = "runtime/files/dot runtime/algorithms/fsm/dot.c runtime/algorithms/fsm/dot_label.c" },
  { name = "class", read = class_file, file = "A.class", seeds = "*.class", source = "runtime/algorithms/bytecode" },
  { name = "archive", read = class_file, file = "a.jar", seeds = "*.jar *.war *.jmod", source = "runtime/algorithms/bytecode/class_path.c" },
  { name = "yaml", read = services, file = "compose.yaml", seeds = "*.yaml *.yml", source = "runtime/bindings/yaml.c viewpoints/deployment" },

  { name = "plantuml", read = plantuml, file = "a.puml", seeds = "*.puml", source = "transforms/notations/diagrams/plantuml transforms/notations/diagrams/common" },
  { name = "preprocessor", read = plantuml, file = "a.puml", seeds = "*test_preprocessor/*.puml", source = "transforms/notations/diagrams/plantuml/preprocessor" },
  { name = "mermaid", read = load_as("mermaid"), file = "a.mmd", seeds = "*.mmd *.mermaid", source = "transforms/notations/diagrams/mermaid transforms/notations/diagrams/common" },
  { name = "markdown", read = load_as("markdown"), file = "a.md", seeds = "*/mermaid/*.md */written/*.md */samples/*.md", source = "transforms/notations/diagrams/markdown" },
  { name = "drawio", read = load_as("drawio"), file = "a.drawio", seeds = "*.drawio *.dio *drawio-test_files/*.svg *drawio-test_files/*.png", source = "transforms/notations/diagrams/drawio" },
  { name = "uml", read = load_as("uml"), file = "a.uml", seeds = "*.uml *test_dialects/*.xm? *test_sequences/*.xm? *.smty", source = "transforms/notations/diagrams/uml" },
  { name = "staruml", read = load_as("uml"), file = "a.mdj", seeds = "*.mdj", source = "transforms/notations/diagrams/uml/dialects/staruml" },

  { name = "hutn", read = model("hutn"), file = "a.hutn", seeds = "*.hutn", source = "transforms/notations/generic/hutn transforms/notations/generic" },
  { name = "emfatic", read = model("emfatic"), file = "a.emf", seeds = "*.emf", source = "transforms/notations/generic/emfatic transforms/notations/generic" },
  { name = "json", read = model("json"), file = "a.json", seeds = "*test_json/*.json */samples/model.json", source = "transforms/notations/generic/json" },

  { name = "pict", read = parameters("pict"), file = "a.pict", seeds = "*.pict *test_pict/*.txt", source = "transforms/models/parameters" },
  { name = "acts", read = parameters("acts"), file = "a.acts", seeds = "*.acts", source = "transforms/models/parameters" },
  { name = "levels", read = levels, file = "a.levels", seeds = "*.levels", source = "transforms/notations/parameters/levels.lua transforms/models/parameters" },
  { name = "uvl", read = features("uvl"), file = "a.uvl", seeds = "*.uvl", source = "transforms/models/features" },
  { name = "featureide", read = features("featureide"), file = "a.xml", seeds = "*/fm/*.xml */samples/features.xml", source = "transforms/notations/features/featureide.lua" },
  { name = "product", read = product, file = "a.config", seeds = "*.config", source = "transforms/diagrams/variability/product.lua" },

  { name = "kiss2", read = machine, file = "a.kiss2", seeds = "*.kiss2", source = "transforms/notations/machines/kiss2.lua" },
  { name = "csv", read = machine, file = "a.csv", seeds = "*.csv", source = "transforms/notations/machines/csv.lua runtime/lua/weft/csv.lua" },
  { name = "xlsx", read = workbook, file = "a.parts", seeds = "*.xlsx", source = "runtime/lua/weft/sheet" },
  { name = "suite", read = suite, file = "a.txt", seeds = "*.jsonl */samples/suite.*", source = "transforms/suites/read.lua" },

  { name = "graph-dot", read = graph, file = "a.dot", seeds = "*.dot *.gv", source = "runtime/files/dot runtime/bindings/dot.c transforms/notations/graphs" },
  { name = "graphwalker", read = graph, file = "a.json", seeds = "*/graphwalker/*.json *paths-*/*.json */samples/graphwalker.json", source = "transforms/notations/graphs" },
  { name = "graphml", read = graph, file = "a.graphml", seeds = "*.graphml", source = "transforms/notations/graphs" },
  { name = "edge-list", read = graph, file = "a.csv", seeds = "*paths-*/*.csv */samples/edges.csv", source = "transforms/notations/graphs" },
  { name = "earlier-plan", read = earlier_plan, file = "a.txt", seeds = "*paths-*/*.txt *paths-*/*.jsonl", source = "transforms/paths/plan_file.lua" },

  { name = "plan", read = test_plan, file = "a.hutn", seeds = "*/piggybank/*.hutn */plan-test*/*.hutn */samples/plan.hutn", source = "transforms/plans metamodels/plan.ecore" },
  { name = "results", read = results, file = "a.txt", seeds = "*/samples/results.*", source = "transforms/plans/results" },

  { name = "template", read = template, file = "a.tpl", seeds = "*.tpl", source = "runtime/lua/weft/template/compiler.lua" },
  { name = "regions", read = regions, file = "a.java", seeds = "*test_generation/*/out/*", source = "runtime/lua/weft/generation/regions.lua" },
  { name = "includes", read = sources, file = "a.c", seeds = "*.c *.h", source = "transforms/conformance/sources/c" },
  { name = "requires", read = sources, file = "a.lua", seeds = "*.lua", source = "transforms/conformance/sources" },
  { name = "components", read = components, file = "a.puml", seeds = "*/view.puml", source = "transforms/notations/views/components.lua" },
  { name = "codeowners", read = owners, file = "CODEOWNERS", seeds = "*/CODEOWNERS", source = "viewpoints/work-assignment/codeowners.lua" },
  { name = "baseline", read = baseline, file = "a.txt", seeds = "*/samples/baseline.txt", source = "transforms/conformance/baseline/file.lua" },

  -- What comes after parsing gets the odd models that the parsers let through.
  { name = "write-ecore", read = every_notation, file = "a.ecore", seeds = "*.ecore", source = "runtime/model/store/bootstrap.c" },
  { name = "test-plantuml", read = command("tests"), file = "a.puml", seeds = "*.puml", source = "transforms/notations/diagrams/common" },
  { name = "test-uml", read = command("tests"), file = "a.uml", seeds = "*.uml *test_dialects/*.xm?", source = "transforms/notations/diagrams/uml" },
  { name = "test-xmi", read = command("tests"), file = "a.xmi", seeds = "*/converted/*.puml.xmi */converted/*.dot.xmi", source = "metamodels/behaviour.ecore" },
  { name = "paths-xmi", read = command("paths"), file = "a.xmi", seeds = "*/converted/graph*.xmi */converted/machine*", source = "metamodels/graph.ecore" },
  { name = "combine-xmi", read = combination, file = "a.xmi", seeds = "*/converted/parameters* */converted/features*", source = "metamodels/parameters.ecore" },
  { name = "conform", read = view, file = "a.hutn", seeds = "*/example/view.hutn */archt/*.hutn", source = "metamodels/view.ecore" },
  { name = "plan-paths", read = command("paths"), file = "a.hutn", seeds = "*paths*/*.hutn", source = "metamodels/graph.ecore" },
  { name = "refine", read = command("refine"), file = "a.levels", seeds = "*.levels", source = "transforms/notations/parameters/levels.lua" },
}
