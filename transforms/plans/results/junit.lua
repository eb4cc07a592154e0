-- JUnit XML. It has no word for a warning, and its times often lack their zone, so a test states either as a property,
-- or as a line of its output.
local outcomes = require("transforms.plans.results.outcomes")
local strings = require("weft.strings")
local weft = require("weft")
local xml = require("weft.xml")

local VERDICTS = { failure = "fail", error = "error", skipped = "blocked" }

-- Where runners go on from the cause to logs, source code and stack traces.
local TRAILERS = { "%(Session info:", "\nStacktrace:", "\n *Call log:", "\n[ >]*%d+ |", "\n *at /" }

local function message_of(element)
  local text, details = element.attributes.message or "", element.text or ""
  -- Playwright's message is only the first line of the cause, and its details start with the test's path.
  local start = details:match("^%s*[^\n]*"):find(" › ", 1, true) and details:find("Error: " .. text, 1, true)
  if start then
    text = details:sub(start + #"Error: "):gsub("\n%s*", "\n")
  elseif not text:find("%S") then
    text = details
  end
  -- Where an action times out, only the log names its target.
  local awaited = not text:find("\nLocator:") and text:match("\nCall log:\n%- (waiting for [^\n]*)")
  if awaited then
    local target = awaited:gsub("%.or%(locator%('label :is.*", "") -- the second half of the fixture `labelled`
    text = text:match("^(.-)%.?\nCall log:") .. ", " .. target
  end
  for _, trailer in ipairs(TRAILERS) do
    text = text:sub(1, (text:find(trailer) or 0) - 1)
  end
  return strings.filled((text:gsub("^AssertionError: ", "")))
end

local function read_case(case, time)
  local attributes = case.attributes
  local outcome = { verdict = "pass", messages = {}, time = attributes.timestamp or time, where = case }
  outcome.id = outcomes.id_in(attributes.name or "") or outcomes.id_in(attributes.classname or "")
  outcome.seconds = tonumber(attributes.time or "")
  local warnings, reason = weft.list(), nil
  local function note(name, value)
    warnings[#warnings + 1] = name == "weft-warning" and value or nil
    outcome.engine = name == "weft-engine" and value or outcome.engine
    outcome.time = name == "weft-time" and value or outcome.time
    reason = name == "skip" and value or reason
  end
  for _, child in ipairs(case) do
    if VERDICTS[child.name] then
      local verdict = VERDICTS[child.name]
      outcome.verdict = outcome.verdict == "pass" and verdict or outcomes.combine(outcome.verdict, verdict)
      outcome.messages[#outcome.messages + 1] = message_of(child) or reason
    elseif child.name == "properties" then
      for _, property in ipairs(child) do
        note(property.attributes.name, property.attributes.value or property.text)
      end
    elseif child.name == "system-out" or child.name == "system-err" then
      for name, value in ("\n" .. (child.text or "")):gmatch("\n(weft%-%a+): ([^\n]*)") do
        note(name, value)
      end
    end
  end
  -- Runners disagree on which failed steps are errors. In Weft's own tests, only a browser that does not start is one.
  if outcome.verdict == "error" and outcome.engine and not (outcome.messages[1] or ""):find("browserType.launch") then
    outcome.verdict = "fail"
  end
  outcome.verdict = outcome.verdict == "pass" and warnings[1] and "warning" or outcome.verdict
  outcome.messages = weft.list(outcome.messages):union(warnings):asSet()
  return outcome
end

---@param path string
---@param bytes string
---@return plans.Outcome[]
return function(path, bytes)
  local root, found, listed = xml.parse(bytes, path), {}, {}
  if root.name ~= "testsuites" and root.name ~= "testsuite" then
    weft.raise("file/wrong-kind", root, "this is no JUnit XML: it starts with <%s>, not <testsuites>", root.name)
  end
  local function visit(suite, time)
    time = suite.attributes.timestamp or time
    for _, child in ipairs(suite) do
      local outcome = child.name == "testcase" and read_case(child, time)
      local key = outcome and outcome.id and outcome.id .. (time or "")
      local earlier = listed[key]
      -- pytest lists a test twice if its clean-up fails too, and gives its properties the second time.
      if outcome and earlier then
        earlier.time = outcome.time
        earlier.verdict = outcomes.combine(earlier.verdict, outcome.verdict)
        earlier.messages = earlier.messages:union(outcome.messages)
      elseif outcome then
        found[#found + 1], listed[key or outcome] = outcome, outcome
      elseif child.name == "testsuite" then
        visit(child, time)
      end
    end
  end
  visit(root)
  return found
end
