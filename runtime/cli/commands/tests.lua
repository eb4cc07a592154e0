-- weft tests: test sequences from diagrams, from a test repository, or from state machines.
local generation = require("transforms.machines.generation")
local machine_files = require("transforms.notations.machines.files")
local verdict = require("transforms.diagrams.output.verdict")
local weft = require("weft")
local writers = require("transforms.suites.writers")

-- stylua: ignore
local DIAGRAM_OPTIONS = {
  { name = "diagram", value = "NAME", many = true, help = "test only the diagram with this name or id" },
  { name = "product", value = "A,B", many = true, help = "resolve the tests for these features, or those of a configuration file" },
  { name = "products", value = "pairwise|all", choices = { "pairwise", "all" }, help = "resolve them for a sample of the products, or for all" },
  { name = "features", value = "FILE", help = "take the feature model from a UVL or FeatureIDE file" },
  { name = "black-box", help = "make a step of what a person does, and its result of what comes back" },
  { name = "sut", value = "A,B", many = true, help = "test these lifelines: messages to them are inputs, those from them outputs" },
  { name = "interleave", help = "try every order of concurrent branches" },
  { name = "max-orders", value = "N", type = "integer", min = 1, help = "refuse to interleave more orders (default: 1000)" },
  { name = "ignore-guards", help = "let a test take guards that contradict each other" },
  { name = "repository", value = "FILE", writes = true, help = "save the domain sequences and machines, to be resolved later" },
  { name = "activity", value = "FILE", writes = true, help = "save the activities derived from sequence diagrams (.puml or .uml)" },
  verdict.option,
}
-- stylua: ignore
local CHANGE_OPTIONS = {
  { name = "previous", value = "SUITE", help = "write only the tests that are new or changed since this suite, and report on all" },
  { name = "changes", value = "FILE", writes = true, help = "save that report, as text or .json" },
}
local LISTED_CHANGES = 20
local KEEP_OPTION = { name = "keep", value = "DIR", help = "save each intermediate model as XMI and DOT" }

local function from_machines(options, paths)
  for _, option in ipairs(DIAGRAM_OPTIONS) do
    local value = options[option.name:gsub("-", "_")]
    if value and not (option.many and #value == 0) then
      weft.raise("option/conflict", paths[1], "--%s is for diagrams, and this is a Mealy machine", option.name)
    end
  end
  local results = {}
  for position, path in ipairs(paths) do
    local setup =
      { prefix = #paths > 1 and ("M%d-T"):format(position) or nil, as_model = writers.choose(options).draws }
    local suite, report = generation.from_file(path, options, setup)
    results[position] = { suite = suite, report = report }
  end
  if options.keep then
    require("transforms.diagrams.output.keep_models").machines(options.keep, paths)
  end
  return results
end

local function holds_something(path)
  local kind = path and not path:find("^/dev/") and weft.file_kind(path)
  return kind == "file" and weft.read_output(path) ~= "" or kind == "folder" and weft.list_folder(path)[1] ~= nil
end

-- Tests that lack something never take the place of earlier ones. A saved model would pass for the whole diagram.
local function protect_earlier(source, options)
  local omitted, model = verdict.omitted(source, options), options.repository or options.activity
  if omitted and holds_something(options.output) then
    weft.raise("output/incomplete", options.output, "this is left as it is, since %s", omitted)
  elseif omitted and model then
    weft.raise("output/incomplete", model, "this is not written, since %s", omitted)
  end
end

local function keep_changes(suites, results, source, options)
  local changes, report =
    require("transforms.diagrams.output.changes"), require("transforms.diagrams.output.changes_report")
  local found = changes.find(suites, options.previous, {
    line = source and source.line,
    products = weft.list(results):collect("product"):asSet(),
    is_partial = source and (source.named or source:omissions()[1] ~= nil),
  })
  changes.restrict(suites, found)
  if options.changes then
    local is_json = weft.path.extension(options.changes) == "json"
    weft.write(options.changes, (is_json and report.json(found) or report.text(found, options.previous)) .. "\n")
  end
  return report.text(found, options.previous, LISTED_CHANGES)
end

local function run(options, arguments)
  local writer = writers.choose(options)
  local machines = weft.list(arguments):select(machine_files.holds_machine)
  if #machines > 0 and #machines < #arguments then
    weft.raise("option/conflict", machines[1], "a Mealy machine cannot be tested in one run with diagrams")
  elseif options.changes and not options.previous then
    weft.raise("option/missing", nil, "--changes needs --previous")
  elseif options.previous and writer.is_code and holds_something(options.output) then
    local problem = "the new and changed tests would replace the untouched ones here; give -o a new folder"
    weft.raise("output/incomplete", options.output, problem)
  end
  -- Diagrams and their stages stay, among much that is garbage at once.
  collectgarbage("generational")
  local results, source, suites, changes
  weft.transaction(function()
    if machines[1] then
      results = from_machines(options, arguments)
      suites = weft.list(results):collect("suite")
    else
      results, source, suites = require("transforms.diagrams.derive_tests")(options, arguments)
      protect_earlier(source, options)
    end
    changes = options.previous and keep_changes(suites, results, source, options)
    writers.write(generation.shard(suites, options), options)
  end)
  for _, result in ipairs(results) do
    if source then
      require("transforms.diagrams.output.summary").log(result)
    else
      generation.summarise(result.report)
    end
  end
  local conclusion, status = nil, 0
  if source then
    conclusion, status = verdict.conclude(results, source, options)
  end
  for _, text in ipairs(weft.list({ changes }):including(conclusion)) do
    weft.log("%s", text)
  end
  return status
end

---@type weft.Command
return {
  usage = "tests FILE|FOLDER... [OPTIONS]",
  about = "Makes test sequences from sequence, activity and state diagrams, or from a Mealy machine.\n"
    .. "Exits with 1 if something that may be a step could not be read or tested.",
  examples = {
    "weft tests checkout.puml",
    "weft tests model.uml --diagram Login -o login.xlsx",
    "weft tests checkout.puml --black-box --previous checkout.jsonl",
    "weft tests diagrams/ --product Card,Receipt --format jsonl",
    "weft tests protocol.dot --method shortest --extra-states 1",
  },
  reports = true,
  arguments = { min = 1 },
  formats = writers.names,
  options = weft
    .list(DIAGRAM_OPTIONS)
    :union(CHANGE_OPTIONS)
    :including(KEEP_OPTION)
    :union(generation.options)
    :union(writers.options),
  run = run,
}
