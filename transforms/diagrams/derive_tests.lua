-- The tests of the diagrams, or the repository, that a command line names. This is the way into transforms/diagrams,
-- whose folders are its stages. Each imports only from those above it:
--
--   variability/   the product line (`line`): the feature model, and the products that have each drawn element
--   sequence/      a sequence diagram to an activity
--   activity/      an activity to a flow machine (flow.ecore): steps and branches, with calls and loops unfolded
--   statemachine/  a state diagram to a flow machine
--   runs/          paths through a flow machine whose guards do not contradict each other, for one product
--   family/        such runs merged into tests of all products
--   design/        runs in a tester's words, with their names and coverage
--   input/         the files of a run, and an entry for each diagram that is to be tested
--   output/        to_suite, summaries, reports and saved models
--   score/         a written suite measured against its diagram
local choose_product = require("transforms.diagrams.variability.product")
local design_tests = require("transforms.diagrams.design.design_tests")
local omissions = require("transforms.models.behaviour.omissions")
local open_diagrams = require("transforms.diagrams.input.open_diagrams")
local repository = require("transforms.diagrams.input.repository")
local to_suite = require("transforms.diagrams.output.to_suite")
local weft = require("weft")
local words = require("weft.words")

---@class diagrams.Result the tests of one diagram, for one product or for the whole line
---@field entry input.Entry
---@field title string
---@field design design.Design
---@field suite suites.Suite
---@field all_tests fun(): (fun(): suites.Test?) whichever of them are written
---@field product variability.Product?
---@field report machines.Report? if a method made the suite
---@field remarks string[]

local NEEDING_DIAGRAMS = { "sut", "black-box", "interleave", "repository", "activity", "keep" }
local NO_METHOD = "these are the planned tests alone: a method adds to those of one product and all its lifelines"

local function result_of(entry, scope, options, name_test)
  local design = design_tests(entry, scope)
  if not design.tests[1] then
    return nil
  elseif design.is_family and design.graph.reactive and (options.extra_states or 0) > 0 then
    local format = "--extra-states needs the machine of one product of '%s'; give --product or --products"
    weft.raise("option/missing", nil, format, entry.name)
  end
  local suite, report = to_suite.generate(entry, design, options, name_test)
  local result = { entry = entry, title = entry.name, design = design, suite = suite, all_tests = suite.tests }
  result.report, result.product, suite.product = report, scope.product, scope.product and scope.product.names
  local is_asked = options.method or (options.extra_states or 0) > 0
  result.remarks = weft.list({ is_asked and not design.is_seen_whole and NO_METHOD or nil })
  result.remarks:add(entry.black_box and "the system is " .. words.some(assert(entry.component), ", ") or nil)
  return result
end

local function resolve(product, entries, scope, options, name_test)
  local results = weft.list()
  for _, entry in ipairs(entries) do
    local own = { line = scope.line, product = product, ignore_guards = scope.ignore_guards }
    local result = result_of(entry, own, options, name_test)
    if result then
      results:add(result)
    else
      weft.log("%s: the product has none of its steps", entry.name)
    end
  end
  return results
end

local function save_models(source, entries, results, options)
  if options.keep then
    local keep = require("transforms.diagrams.output.keep_models")
    keep.diagrams(options.keep, source.unfolder, entries, options.products and {} or results)
  end
  if options.repository then
    repository.save(entries, source.line, options.repository, omissions.has_skipped or source:omissions()[1] ~= nil)
  end
  if options.activity then
    require("transforms.diagrams.output.save_activities")(source.unfolder, entries:collect("diagram"), options.activity)
  end
end

local function is_given(value)
  return value and (type(value) ~= "table" or value[1] ~= nil)
end

local function open_source(paths, options, wanted)
  if is_given(options.product) and options.products then
    weft.raise("option/conflict", nil, "give --product or --products, not both")
  elseif is_given(options.sut) and options.black_box then
    weft.raise("option/conflict", nil, "give --sut or --black-box, not both")
  elseif options.max_orders and not options.interleave then
    weft.raise("option/missing", nil, "--max-orders needs --interleave")
  end
  local source = open_diagrams(paths, options)
  for _, name in ipairs(source.unfolder and {} or NEEDING_DIAGRAMS) do
    if is_given(options[name:gsub("-", "_")]) then
      weft.raise("option/conflict", paths[1], "--%s needs the diagrams, not their repository", name)
    end
  end
  if #source.entries == 0 then
    weft.raise("diagram/none", paths[1], "there is no %s in it", wanted or "sequence, activity or state diagram")
  end
  source:report_dead_features()
  return source
end

---@param options table
---@param paths string[]
---@param wanted string? what an error says that the files lack
---@return diagrams.Result[] results
---@return input.Source source
---@return suites.Suite[] suites one for each diagram
return function(options, paths, wanted)
  local source, name_test = open_source(paths, options, wanted), to_suite.namer()
  local scope, resolves = { line = source.line, ignore_guards = options.ignore_guards }, is_given(options.product)
  local needs_family = not (resolves or options.products) or options.repository or options.keep
  local entries = source:usable(function(entry)
    if needs_family then
      entry.family = result_of(entry, scope, options, name_test)
        or weft.raise("diagram/unreachable", entry.machine, "no run can reach any of its steps")
    end
  end)
  local results, merged = entries:collect("family"), nil
  if resolves then
    local product = choose_product(source.line, table.concat(options.product, ","), entries:collect("machine"))
    results = resolve(product, entries, scope, options, name_test)
    for _, result in ipairs(results) do
      result.remarks:add(require("transforms.diagrams.output.reuse_remark")(result, scope))
    end
  elseif options.products then
    results = weft.list()
    for number, product in ipairs(require("transforms.combinatorial.products")(source.line, options)) do
      product.label = "P" .. number
      local features = #product.names > 0 and table.concat(product.names, ", ") or "no optional feature"
      weft.log("%s: %s", product.label, features)
      for _, result in ipairs(resolve(product, entries, scope, options, name_test)) do
        result.title, results[#results + 1] = ("%s (%s)"):format(result.title, product.label), result
      end
    end
    merged = require("transforms.diagrams.output.shared_suite")(entries, results, name_test)
  end
  save_models(source, entries, results, options)
  return results, source, merged or results:collect("suite")
end
