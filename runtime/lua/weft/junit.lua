-- Results of tests as JUnit XML, which CI servers read. docs/suites.md describes the records.
local escape = require("weft.escape")

local junit = {}

---@class junit.Problem
---@field message string
---@field type? string
---@field text? string|string[] the details, as one text or as lines

---@class junit.Case it passed, unless it has `failure`, `error` or `skipped`
---@field name string
---@field seconds? number
---@field failure? junit.Problem a check did not hold
---@field error? junit.Problem the test itself broke
---@field skipped? junit.Problem
---@field output? string|string[]

---@class junit.Suite
---@field name string
---@field cases junit.Case[]
---@field seconds? number

local DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
local PROBLEMS = { "failure", "error", "skipped" }

local function attribute(name, value)
  return value and (' %s="%s"'):format(name, escape.xml(tostring(value))) or ""
end

local function time(seconds)
  return seconds and (' time="%.3f"'):format(seconds) or ""
end

---@param text? string|string[]
local function element(indent, tag, attributes, text)
  if not text then
    return ("%s<%s%s/>\n"):format(indent, tag, attributes)
  end
  local content
  if type(text) == "string" then
    content = escape.xml(text)
  else
    local lines = {}
    for index, line in ipairs(text) do
      lines[index] = escape.xml(line) .. "\n"
    end
    content = "\n" .. table.concat(lines) .. indent
  end
  return ("%s<%s%s>%s</%s>\n"):format(indent, tag, attributes, content, tag)
end

---@param case junit.Case
local function children_of(case, indent)
  local children = ""
  for _, kind in ipairs(PROBLEMS) do
    local problem = case[kind]
    if problem then
      local attributes = attribute("type", problem.type) .. attribute("message", problem.message)
      children = children .. element(indent, kind, attributes, problem.text)
    end
  end
  return case.output and children .. element(indent, "system-out", "", case.output) or children
end

---The attributes that sum some suites up. Below `testsuites`, a count of no skipped tests is left out.
---@param name string
---@param suites junit.Suite[]
---@param is_root_suite boolean
local function totals(name, suites, is_root_suite)
  local tests, counts, seconds = 0, { failure = 0, error = 0, skipped = 0 }, nil
  for _, suite in ipairs(suites) do
    tests = tests + #suite.cases
    if suite.seconds then
      seconds = (seconds or 0) + suite.seconds
    end
    for _, case in ipairs(suite.cases) do
      for _, kind in ipairs(PROBLEMS) do
        counts[kind] = counts[kind] + (case[kind] and 1 or 0)
      end
    end
  end
  local text = attribute("name", name)
    .. (' tests="%d" failures="%d" errors="%d"'):format(tests, counts.failure, counts.error)
  if is_root_suite or counts.skipped > 0 then
    text = text .. attribute("skipped", counts.skipped)
  end
  return text .. time(seconds)
end

---@param suite junit.Suite
local function write_suite(stream, suite, is_root)
  local indent = is_root and "" or "  "
  local inner, class = indent .. "  ", attribute("classname", suite.name)
  stream:write(indent, "<testsuite", totals(suite.name, { suite }, is_root), ">\n")
  for _, case in ipairs(suite.cases) do
    local children = children_of(case, inner .. "  ")
    stream:write(inner, "<testcase", class, attribute("name", case.name), time(case.seconds))
    stream:write(children == "" and "/>\n" or ">\n" .. children .. inner .. "</testcase>\n")
  end
  stream:write(indent, "</testsuite>\n")
end

---Writes a document whose root is the one `testsuite`.
---@param stream weft.Stream
---@param suite junit.Suite
function junit.write(stream, suite)
  stream:write(DECLARATION)
  write_suite(stream, suite, true)
end

---Writes a document whose root is `testsuites`.
---@param stream weft.Stream
---@param name string
---@param suites junit.Suite[]
function junit.write_all(stream, name, suites)
  stream:write(DECLARATION, "<testsuites", totals(name, suites, false), ">\n")
  for _, suite in ipairs(suites) do
    write_suite(stream, suite, false)
  end
  stream:write("</testsuites>\n")
end

return junit
