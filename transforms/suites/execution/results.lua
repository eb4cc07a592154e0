-- The results of a run as text and as JUnit XML.
local escape = require("weft.escape")
local strings = require("weft.strings")

local SHOWN_STEPS = 10

---@class execute.Result
---@field id string
---@field seconds number
---@field message? string
---@field trace? string the steps up to the failure

local results = {}

---@param test suite.ReadTest
---@param seconds number
---@param failure? execute.Failure
---@return execute.Result
function results.new(test, seconds, failure)
  local result = { id = strings.one_line(test.id), seconds = seconds }
  if not failure then
    return result
  end
  local step, trace = failure.step, {}
  local expectation = step == 0 and "the reset should be answered"
    or ("step %d: '%s' should give '%s'"):format(step, test.inputs[step], test.outputs[step])
  result.message =
    strings.one_line(expectation .. ", but " .. (failure.trouble or ("gave '%s'"):format(failure.actual)))
  for before = math.max(1, step - SHOWN_STEPS), step - 1 do
    trace[#trace + 1] = strings.one_line(("%6d  %s / %s"):format(before, test.inputs[before], test.outputs[before]))
      .. "\n"
  end
  result.trace = table.concat(trace)
  return result
end

---@param result execute.Result
---@return string empty for a test that passed
function results.text(result)
  return result.message and ("FAIL %s %s\n%s"):format(result.id, result.message, result.trace) or ""
end

---@param name string
---@param all execute.Result[]
---@param stream weft.Stream
function results.junit(name, all, stream)
  local failures, seconds = 0, 0
  for _, result in ipairs(all) do
    failures, seconds = failures + (result.message and 1 or 0), seconds + result.seconds
  end
  name = escape.xml(name)
  local totals = ('name="%s" tests="%d" failures="%d" errors="0" time="%.3f"'):format(name, #all, failures, seconds)
  stream:write('<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ', totals, ">\n  <testsuite ", totals, ">\n")
  for _, result in ipairs(all) do
    stream:write(
      ('    <testcase classname="%s" name="%s" time="%.3f"'):format(name, escape.xml(result.id), result.seconds)
    )
    if result.message then
      stream:write('>\n      <failure message="', escape.xml(result.message), '">')
      stream:write(escape.xml(result.trace .. result.message), "</failure>\n    </testcase>\n")
    else
      stream:write("/>\n")
    end
  end
  stream:write("  </testsuite>\n</testsuites>\n")
end

return results
