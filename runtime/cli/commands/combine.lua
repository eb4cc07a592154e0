-- weft combine: a small set of tests that covers every pair, triple... of values.
local create_space = require("transforms.models.parameters.space")
local design = require("transforms.combinatorial.design")
local read_model = require("transforms.diagrams.parameter_model")
local report = require("transforms.combinatorial.report")
local strings = require("weft.strings")
local weft = require("weft")
local words = require("weft.words")
local writers = require("transforms.combinatorial.writers")

local MOST_STRENGTH = 6
local MOST_SEARCHES = 256
local LISTED = { checking = 1000, completing = 20 }

local function check_options(options)
  if not options.check then
    writers.choose(options)
  end
  if options.work and (options.work <= 0 or options.work > 1e6) then
    weft.raise("option/value", nil, "--work takes a number above 0 and at most 1000000, not '%s'", options.work)
  elseif (options.check or options.only_new) and not options.tests then
    weft.raise("option/missing", nil, "--%s needs --tests", options.check and "check" or "only-new")
  end
end

local function add_demands(space, options)
  for _, text in ipairs(options.group or {}) do
    local names, strength = text:match("^%s*{?(.-)}?%s*[@:]%s*([1-6])%s*$")
    if not names then
      weft.raise("option/value", nil, "--group takes NAME,NAME...@STRENGTH, not '%s'", text)
    end
    local members = strings.matches(names, "[^,]+"):collect(strings.filled)
    space:add_group({ parameters = members, strength = math.tointeger(tonumber(strength)) })
  end
  for _, text in ipairs(options.require or {}) do
    space.interactions:add(space:condition(text, "--require"))
  end
end

-- The valid tests, and the others.
local function read_tests(space, options)
  local found = require("transforms.combinatorial.user_tests").checked(space, options.tests)
  local tests = found.tests
  if options.check or options.only_new then
    found.losses:add("its tests")
  elseif writers.choose(options) == "tsv" and tests:exists("id") then
    found.losses:add("its ids")
  end
  require("transforms.lib.in_place")(options.tests, options.output, found.losses)
  return tests:reject("fault"), tests:select("fault")
end

-- Off a terminal too, a long search says where it is at each tenth of its work.
local function progress_reporter()
  local tenths, shown = 0, nil
  return function(rows, done)
    local line = ("%3d%% of the work: %s"):format(math.floor(100 * done), words.count(rows, "test"))
    if math.floor(10 * done) > tenths and rows ~= shown then
      weft.log("%s", line)
      shown = rows
    end
    tenths = math.floor(10 * done)
    weft.progress(line .. "; Ctrl-C keeps these")
  end
end

local function settings_of(options, space, tests)
  local settings = {
    strength = options.strength,
    effort = options.check and "low" or options.effort,
    seed = options.seed,
    searches = options.searches,
    work = options.work and options.work * 1e9,
    most_tuples = options.max_tuples,
    progress = options.effort == "high" and progress_reporter() or nil,
  }
  if tests then
    settings.listed = options.list or LISTED[options.check and "checking" or "completing"]
    settings.seeds = weft.list()
    for index, test in ipairs(tests) do
      settings.seeds[index] = test.row
    end
    if options.check then
      settings.parameters = space.parameters:reject("result")
    else
      settings.seeds:addAll(space:valid_rows(space.seeds))
    end
  end
  return settings
end

local function check(array, tests, invalid, options)
  local lines = weft.list(invalid):collect(function(test)
    return ("%s:%d: invalid test: %s"):format(test.where.file, test.where.line, test.fault)
  end)
  weft.write(options.output, lines:union(report.coverage(array, #tests)):join("\n") .. "\n")
  local is_complete = array.seeded_tuples >= array.tuples and #array.unmet == 0
  return is_complete and #invalid == 0 and 0 or 1
end

local function write(space, array, tests, options)
  local rows, ids, count = array.rows, {}, #array.rows
  for index, test in ipairs(tests or {}) do
    ids[index] = test.id
  end
  if options.only_new then
    local id = writers.printable(space, rows, ids).id
    rows, ids = table.move(rows, #tests + 1, count, 1, {}), {}
    for index = 1, #rows do
      ids[index] = id(#tests + index)
    end
  end
  writers.write(space, rows, options, ids, tests and tests:exists("id"))
  weft.log(
    "%s%s cover%s %s, all that are possible; %s",
    words.count(count, "test"),
    tests and (", %s of them new,"):format(words.number(count - #tests)) or "",
    count == 1 and "s" or "",
    report.tuples(array, array.tuples),
    report.size(array, options.effort)
  )
end

local function run(options, arguments)
  check_options(options)
  local model, of_features = read_model(arguments)
  local space = create_space(model)
  add_demands(space, options)
  report.stray_values(space)
  report.typos(space)
  local tests, invalid
  if options.tests then
    tests, invalid = read_tests(space, options)
  end
  local array = design(space, settings_of(options, space, tests))
  report.impossible(space, array.impossible, of_features)
  if options.check then
    return check(array, tests, invalid, options)
  end
  for _, test in ipairs(invalid or {}) do
    weft.report("own-tests/invalid-test", test.where, "left out an invalid test: %s", test.fault)
  end
  for _, line in ipairs(tests and report.coverage(array, #tests) or {}) do
    weft.log("%s", line)
  end
  write(space, array, tests, options)
  return 0
end

-- stylua: ignore
local OPTIONS = {
  { name = "strength", short = "t", value = "T", type = "integer", min = 1, max = MOST_STRENGTH, default = 2, help = "from 1 to 6 (default: 2)" },
  { name = "group", value = "A,B,C@T", many = true, help = "combine these parameters at a higher strength too" },
  { name = "require", value = "CONDITION", many = true, help = "some test must satisfy this" },
  { name = "tests", value = "FILE", help = "keep the tests of a CSV, TSV or XLSX file, and add what they lack" },
  { name = "check", help = "only report on those tests; exit with 1 if they are invalid or incomplete" },
  { name = "only-new", help = "write only the tests that were added to them" },
  { name = "list", value = "N", type = "integer", min = 0, max = 1000000000, help = "show up to N tuples that they lack" },
  { name = "effort", value = "LEVEL", choices = { "low", "default", "high" }, default = "default", help = "low, default, or high: up to about a minute" },
  { name = "work", value = "N", type = "number", help = "let each search work for about N seconds, counted in steps" },
  { name = "searches", value = "N", type = "integer", min = 1, max = MOST_SEARCHES, help = "how many searches share the cores" },
  { name = "max-tuples", value = "N", type = "integer", min = 1, help = "refuse more tuples than this (default: 500000000)" },
}

---@type weft.Command
return {
  usage = "combine MODEL [OPTIONS]",
  about = "Designs few tests that cover every possible pair, triple... of values.\n"
    .. "MODEL is a PICT or ACTS file, a feature model, or diagrams with variability.",
  examples = {
    "weft combine volume.pict",
    "weft combine volume.pict --strength 3 --effort high -o tests.xlsx",
    "weft combine volume.pict --tests ours.csv --check",
    "weft combine shop.uvl --format tsv",
  },
  reports = true,
  arguments = { min = 1 },
  formats = writers.names,
  options = weft.list(OPTIONS):union(writers.options),
  run = run,
}
