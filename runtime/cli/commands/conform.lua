-- weft conform
local weft = require("weft")
local Code = require("transforms.conformance.code")
local conformance = require("transforms.conformance")
local findings = require("weft.findings")
local viewpoints = require("transforms.conformance.viewpoints")

local OPTIONS = weft.list({
  { name = "classes", value = "PATH[:PATH]", many = true, help = "the class folders and archives to judge" },
  { name = "classpath", value = "PATH[:PATH]", many = true, help = "libraries, which are linked but not judged" },
})
OPTIONS:addAll(Code.OPTIONS)
OPTIONS:addAll({
  { name = "root", value = "DIR", help = "where the paths in views and in SARIF start" },
  { name = "exclude", value = "PATTERN", many = true, help = "do not judge this package, class, path or @annotation" },
  {
    name = "forbid",
    value = "PATTERN",
    many = true,
    help = "no code may use this package, class, member, @annotation or file",
  },
  { name = "off", value = "CRITERION", many = true, help = "switch a criterion off" },
  { name = "waive", value = "NAME", many = true, help = "let this element, language or file stay unchecked" },
  { name = "baseline", value = "FILE", help = "accept the findings in FILE" },
  { name = "create-baseline", help = "write today's findings to the baseline, which must not exist" },
  { name = "prune-baseline", help = "drop what is fixed from the baseline, and bring it to today's format" },
  { name = "junit", value = "DIR", help = "write a JUnit class for each view" },
  {
    name = "junit-version",
    value = "4|5",
    type = "integer",
    min = 4,
    max = 5,
    default = 5,
    help = "the JUnit to write for (default: 5)",
  },
  { name = "package", value = "NAME", help = "the package of the JUnit classes" },
  { name = "junit-jars", value = "PATH[:PATH]", help = "JUnit's jars for --run (default: Debian's)" },
  { name = "run", help = "compile and run the JUnit classes, after the native check" },
  { name = "recover", value = "VIEWPOINT", help = "write a first decomposition, layered or uses view of the code" },
  {
    name = "depth",
    value = "N",
    type = "integer",
    min = 1,
    default = 1,
    help = "the levels of packages that --recover tells apart",
  },
  { name = "viewpoints", value = "DIR", many = true, help = "add the viewpoint in DIR, or those under it" },
  { name = "criteria", help = "list the viewpoints and their criteria" },
})

local function list_viewpoints(output)
  local stream = weft.output(output)
  for _, viewpoint in ipairs(viewpoints.all()) do
    stream:write(("%s (%s)\n"):format(viewpoint.name, viewpoint.package.name))
    for _, criterion in ipairs(viewpoint.criteria) do
      local format = "  %-21s %-13s %-10s %s\n"
      stream:write(format:format(criterion.id, criterion.category or "", criterion.evidence or "", criterion.about))
    end
  end
  stream:close()
  return 0
end

---@return conformance.Code?
local function read_code(options)
  local paths = Code.split_paths(options.classes)
  if #paths == 0 and #(options.classes or {}) > 0 then
    weft.raise("option/value", nil, "--classes names no folder or archive")
  elseif #paths == 0 and #(options.sources or {}) == 0 then
    return nil
  end
  return Code.read(paths, options)
end

local function recover(options)
  local code = read_code(options) or weft.raise("option/missing", nil, "--recover needs --classes or --sources")
  local units = code:own_units(options.exclude)
  if #units == 0 then
    weft.raise("code/none", nil, "no code is left to describe")
  end
  local model = require("transforms.conformance.recover")(code, units, options.recover, options.depth)
  if (options.format or options.output and weft.path.extension(options.output) or "hutn") == "hutn" then
    local variables = { model = model, quote = require("transforms.notations.generic.hutn.syntax").quote }
    weft.write(options.output, weft.render("templates/conform/view.hutn.tpl", variables))
  else
    weft.save(model, options.output, { format = options.format })
  end
  return 0
end

local function is_page(options)
  local extension = options.output and weft.path.extension(options.output)
  return options.format == "html" or not options.format and (extension == "html" or extension == "htm")
end

local function check_options(options, paths)
  local folder = weft.list(paths):any(function(path)
    return weft.file_kind(path) == "folder"
  end)
  if folder then
    weft.raise("file/wrong-kind", folder, "a view is a file; give code with --classes or --sources")
  elseif #paths == 0 then
    local advice = "--recover writes a first one from code, and --criteria shows the viewpoints"
    weft.raise("argument/count", nil, "give a view; %s", advice)
  elseif (options.create_baseline or options.prune_baseline) and not options.baseline then
    local verb = options.create_baseline and "create" or "prune"
    weft.raise("option/missing", nil, "--%s-baseline needs --baseline FILE", verb)
  elseif not is_page(options) then
    findings.format(options)
  end
end

---@param run conformance.Run
local function use_junit(run, options)
  local folder = options.junit or weft.temporary_folder()
  local classes = require("transforms.conformance.junit").write(
    run.views,
    folder,
    options.junit_version,
    options.package,
    not options.junit
  )
  for _, class in ipairs(options.junit and classes or {}) do
    weft.log("wrote %s", class.path)
  end
  if options.run and #classes > 0 then
    require("transforms.conformance.junit.run").run(classes, run, options)
  end
end

local function check(paths, options)
  check_options(options, paths)
  local all = weft.list(paths):asSet():collect(viewpoints.load_views)
  local run = conformance.start(all, options)
  run.code = read_code(options)
  local only_writes = options.junit and not (options.run or run.code)
  local needs_code = run.views:any(function(view)
    return view:reads_code()
  end)
  local has_other_work = only_writes or (#all > 1 and not options.run)
  if needs_code and not (run.code or has_other_work) then
    local cause = "there is no code to compare the view with"
    weft.raise("option/missing", needs_code.path, "%s; give --classes or --sources", cause)
  end
  conformance.check(run, only_writes)
  if options.junit or options.run then
    use_junit(run, options)
  end
  if options.baseline then
    require("transforms.conformance.baseline").use(run, options)
  end
  local report, entries = require("transforms.conformance.report")(run, options)
  if is_page(options) then
    require("transforms.conformance.page")(all, run, report, entries, options.output)
  else
    report:write(options)
  end
  if not only_writes then
    weft.log("%s: %s", require("transforms.conformance.summary")(run, #all), report:summary())
  end
  return report:status()
end

---@type weft.Command
return {
  usage = "conform VIEW... [--classes PATH[:PATH...]] [--sources DIR] [OPTIONS]",
  about = "Checks code and files against architecture views. Exits with 1 if they do not conform.",
  examples = {
    "weft conform layers.hutn --classes target/classes",
    "weft conform layers.hutn --classes app.jar --baseline accepted.txt -o report.html",
    "weft conform modules.hutn --classes target/classes --junit src/test/java --run",
    "weft conform layers.hutn --sources src",
    "weft conform --recover uses --classes app.jar",
  },
  reports = true,
  arguments = { min = 0 },
  formats = findings.names:including("html"),
  options = OPTIONS,
  run = function(options, paths)
    viewpoints.add(require("viewpoints"))
    for _, folder in ipairs(options.viewpoints or {}) do
      viewpoints.search(folder)
    end
    if (options.criteria or options.recover) and #paths > 0 then
      weft.raise("argument/count", nil, "--%s takes no view", options.criteria and "criteria" or "recover")
    end
    if options.criteria then
      return list_viewpoints(options.output)
    end
    return options.recover and recover(options) or check(paths, options)
  end,
}
