-- The result of running a test, as text and as JUnit XML.
local strings = require("weft.strings")

local SHOWN_STEPS = 10

local results = {}

---@param test suites.ReadTest
---@param failure execution.Failure
---@return string message
---@return string trace the last steps before the failure, a line each
local function explain(test, failure)
  local step, trace = failure.step, {}
  local expectation = "the reset should be answered"
  if step > 0 then
    expectation = ("step %d: '%s' should give '%s'"):format(step, test.inputs[step], test.outputs[step])
  end
  for before = math.max(1, step - SHOWN_STEPS), step - 1 do
    local line = ("%6d  %s / %s"):format(before, test.inputs[before], test.outputs[before])
    trace[#trace + 1] = strings.one_line(line) .. "\n"
  end
  local outcome = failure.trouble or ("gave '%s'"):format(failure.actual)
  return strings.one_line(expectation .. ", but " .. outcome), table.concat(trace)
end

---@param test suites.ReadTest
---@param failure execution.Failure
---@return string
function results.text(test, failure)
  return ("FAIL %s %s\n%s"):format(strings.one_line(test.id), explain(test, failure))
end

---@param test suites.ReadTest
---@param failure? execution.Failure
---@param seconds number
---@return junit.Case
function results.case(test, failure, seconds)
  local case = { name = strings.one_line(test.id), seconds = seconds }
  if failure then
    local message, trace = explain(test, failure)
    case.failure = { message = message, text = trace .. message }
  end
  return case
end

---@param name string
---@param cases weft.List of junit.Case
---@param stream weft.Stream
function results.write_junit(name, cases, stream)
  require("weft.junit").write_all(stream, name, { { name = name, cases = cases, seconds = cases:sum("seconds") } })
end

return results
