-- A diagram's chain, from what is drawn to its tests: `weft tests` for the diagram and product that the page chose.
local coverage = require("transforms.diagrams.design.coverage")
local derive_tests = require("transforms.diagrams.derive_tests")
local diagrams = require("transforms.models.behaviour.diagrams")
local identifiers = require("weft.identifiers")
local open_diagrams = require("transforms.diagrams.input.open_diagrams")
local product_chooser = require("runtime.explorer.views.chain.product_chooser")
local stages = require("runtime.explorer.views.chain.stages")
local strings = require("weft.strings")
local summary = require("transforms.diagrams.output.summary")
local verdict = require("transforms.diagrams.output.verdict")
local weft = require("weft")
local writers = require("transforms.suites.writers")

local FROM_THE_PAGE = { "method", "black_box", "interleave", "ignore_guards" }
local LONGEST_NAME = 100

local function source_of(session)
  return open_diagrams({ session.path }, { features = session.options.features })
end

-- The page's diagrams, features and tests must all come from one state of the files.
local function check_unchanged(session)
  for _, path in ipairs(session.opened) do
    if session.versions[path] and session.versions[path] ~= session.version_of(path) then
      weft.raise("explorer/changed-on-disk", path, "it has changed since the page read it; reload the page")
    end
  end
end

local function options_of(session)
  check_unchanged(session)
  local document = session.document
  local options = { diagram = { document.diagram }, features = session.options.features }
  for _, name in ipairs(FROM_THE_PAGE) do
    options[name] = document[name] or nil
  end
  options.sut = { document.sut }
  -- Any other text might be taken for the name of a file.
  local line = document.product and source_of(session).line
  for _, name in ipairs(document.product or {}) do
    line:feature(name)
  end
  options.product = document.product and { table.concat(document.product, ",") }
  return options
end

-- A diagram goes by its name where that tells it from the others.
local function describe(entries)
  local namesakes = entries:groupBy("name")
  return entries:collect(function(entry)
    local diagram, kind = entry.diagram, diagrams.kind(entry.diagram)
    return {
      key = #namesakes[entry.name] == 1 and entry.name or entry.id,
      name = entry.name,
      group = entry.group,
      kind = kind,
      is_empty = not diagram:eAllContents():exists(stages.is_step),
      lifelines = kind == "sequence" and diagram.lifelines:collect("name"):asSet():excluding("") or {},
    }
  end)
end

-- Of the diagram that --diagram names.
local function named_position(session, source)
  local options = { diagram = { session.options.diagram }, features = session.options.features }
  local named = options.diagram[1] and open_diagrams({ session.path }, options).entries[1]
  return named and weft.list(source.entries):collect("id"):indexOf(named.id) or 0
end

local calls = {}

-- The diagram is drawn even if it has no tests, and an invalid product leaves the tests of the whole line.
function calls.chain(session)
  local options, invalid = options_of(session), nil
  local is_done, results, source = weft.catch(derive_tests, options, { session.path })
  if not is_done and results.id == "product/invalid" then
    invalid, options.product = results.message, nil
    is_done, results, source = weft.catch(derive_tests, options, { session.path })
  end
  source = is_done and source
    or open_diagrams({ session.path }, { diagram = options.diagram, features = options.features })
  local result = is_done and results[1] or nil
  local answer = stages.describe(source.unfolder, source.entries[1].diagram, result)
  answer.invalid = invalid
  answer.failure = not is_done and results.message or nil
  answer.product = result and result.suite.product
  answer.summary = result
    and weft
      .list(summary.lines(result))
      :union(weft.list(result.design.coverage.misses):collect(coverage.describe))
      :including((verdict.conclude(results, source, options)))
  return answer
end

-- Such as shop-Checkout-Card+Receipt-tests. What a file's name cannot spell is told apart by a mark.
local function export_name(session)
  local document, parts = session.document, weft.list()
  parts:add(source_of(session).entries[2] and document.diagram)
  parts:add(document.product and (weft.list(document.product):sortBy(tostring):join("+"):gsub("^$", "minimal")))
  local subject = parts:join("-")
  local plain = strings.shorten(subject, LONGEST_NAME):gsub('[%c/\\:*?"<>|~]', "_")
  parts = weft.list({ weft.path.stem(session.path), plain, plain ~= subject and identifiers.mark(subject) or "" })
  return parts:excluding(""):including("tests"):join("-")
end

function calls.export(session, parameters)
  local options = options_of(session)
  return session.download(("%s.%s"):format(export_name(session), weft.path.extension(parameters.name)), function(path)
    options.output = path
    local results, source, suites = derive_tests(options, { session.path })
    writers.write(suites, options)
    for _, result in ipairs(results) do
      summary.log(result)
    end
    local conclusion = verdict.conclude(results, source, options)
    if conclusion then
      weft.log("%s", conclusion)
    end
  end)
end

---@type explore.View
return {
  calls = calls,

  accepts = function(session)
    local package = session:package()
    if package ~= "behaviour" and package ~= "uml" then
      return false
    end
    local is_read, model = weft.try(weft.load, session.path, { format = package == "uml" and package or nil })
    return is_read and #model:all("behaviour.Diagram") > 0
  end,

  open = function(session)
    local source = source_of(session)
    local all = describe(weft.list(source.entries))
    local first = all[named_position(session, source)]
      or all:reject("is_empty")[1]
      or all[1]
      or weft.raise("diagram/none", session.path, "there is no diagram in it")
    source:report_dead_features()
    return { diagram = first.key }, {
      diagrams = all,
      line = product_chooser(source.line),
      features = session.options.features,
    }
  end,
}
