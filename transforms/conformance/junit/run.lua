-- The verdicts of generated tests as findings, beside those of the native check, which has run before them.
--
-- The native check has the last word on what both have judged: its findings name each offender, so a baseline can
-- accept them one by one. A test is an error only if it fails for something that the native check did not report.
local strings = require("weft.strings")
local weft = require("weft")
local gaps = require("transforms.conformance.junit.gaps")
local jdk = require("transforms.conformance.junit.jdk")
local views = require("transforms.conformance.views")

local run = {}

-- The formats for programs hold every verdict. People are shown only the tests that failed.
local COMPLETE_FORMATS = strings.set("json xmi hutn")

local OPTIONS = { classes = "--classes", libraries = "--classpath" }

---A message of JUnit's in the words of the command.
local function plain(message)
  local text = message:gsub(" ==> expected: <true>.*", ""):gsub("[ =>]*expected: ?<%[%]> but was: ?<%[(.*)%]>$", ": %1")
  return (text:gsub("on the class path, or ", ""):gsub("%-Dweft%.(%l+)", OPTIONS))
end

---@param test conformance.Test
local function stands_for(test, finding)
  return #test.subjects == 0
    or test.subjects:exists(function(subject)
      return finding.element and views.is_within(finding.element, subject)
    end)
end

---@class conformance.Outcome
---@field verdict "passed"|"failed"|"skipped"|"unjudged"
---@field rule string
---@field cause string

---The tests see only classes, and so miss what the native check finds in source files.
---@param view conformance.View
local function is_for_sources(view, rule, options)
  if not (view:reads_code() and options.sources) then
    return false
  end
  local criterion = view:criterion(rule:match("[^/]*$"))
  return not options.classes or (criterion and criterion.category == "absence")
end

---@param class conformance.TestClass
---@param test conformance.Test
---@param result conformance.Result
---@return conformance.Outcome
local function outcome_of(class, test, result, options)
  local rule, cause = result.message:match("^%[(.-)%] (.*)")
  local outcome = { rule = rule or class.view.viewpoint.name .. "/" .. test.criterion, verdict = result.verdict }
  outcome.cause = plain(cause or result.message)
  if result.verdict == "error" then
    local hint = outcome.cause:find("NoClassDefFound") and "; give the code's libraries with --classpath" or ""
    outcome.verdict, outcome.cause = "failed", "not checked: " .. outcome.cause .. hint
  elseif result.verdict == "failed" then
    local is_own_gap = test.gap and test.gap.is_native and outcome.cause:find(gaps.ADVICE, 1, true)
    outcome.verdict = (is_own_gap or is_for_sources(class.view, outcome.rule, options)) and "unjudged" or "failed"
  end
  return outcome
end

---The native errors that explain why a test failed. One that cannot judge may owe that to any.
---@param errors weft.List those of the test's view
---@param outcome conformance.Outcome
local function explanations(errors, outcome)
  return outcome.cause:find("^not checked: ") and errors
    or errors:select(function(finding)
      return finding.rule == outcome.rule
    end)
end

---@param class conformance.TestClass
---@param test conformance.Test
---@param outcome conformance.Outcome
---@param errors weft.List
---@return conformance.Finding
local function finding_of(class, test, outcome, errors)
  local name, has_failed = class.name .. "." .. test.name, outcome.verdict == "failed"
  local explaining = has_failed and explanations(errors, outcome) or {}
  for _, finding in ipairs(explaining) do
    if finding.rule == outcome.rule and stands_for(test, finding) then
      finding.tests = weft.list(finding.tests):including(name)
    end
  end
  local cause = explaining[1] and strings.shorten(outcome.cause, 200) or outcome.cause
  return {
    view = class.view,
    rule = outcome.rule,
    severity = has_failed and not explaining[1] and "error" or "note",
    message = ("%s %s%s"):format(name, outcome.verdict, cause == "" and "" or ": " .. cause),
    element = test.subjects[1],
    key = name,
    properties = { test = name, verdict = outcome.verdict },
  }
end

local function log(counts, version)
  local rest = counts.unjudged > 0 and (", %d left to the native check"):format(counts.unjudged) or ""
  weft.log("JUnit %d: %d passed, %d failed, %d skipped%s", version, counts.passed, counts.failed, counts.skipped, rest)
end

---Runs the tests, and adds their verdicts to the findings.
---@param classes conformance.TestClass[]
---@param surroundings conformance.Surroundings
---@param options table the command's
function run.run(classes, surroundings, options)
  local results = jdk.execute(classes, surroundings.root, options)
  local is_complete = COMPLETE_FORMATS[options.format or options.output and weft.path.extension(options.output) or ""]
  local counts = { passed = 0, failed = 0, skipped = 0, unjudged = 0 }
  for _, class in ipairs(classes) do
    local errors = weft.list(surroundings.findings):select(function(finding)
      return finding.view == class.view and finding.severity == "error"
    end)
    for _, test in ipairs(class.tests) do
      local name = class.name .. "." .. test.name
      local result = results[name] or weft.raise("junit/cannot-run", nil, "JUnit gave no verdict on %s", name)
      local outcome = outcome_of(class, test, result, options)
      counts[outcome.verdict] = counts[outcome.verdict] + 1
      if is_complete or outcome.verdict == "failed" then
        table.insert(surroundings.findings, finding_of(class, test, outcome, errors))
      end
    end
  end
  log(counts, options.junit_version)
end

return run
