-- weft execute
local option_values = require("weft.options")
local new_runner = require("transforms.suites.execution.runner")
local results = require("transforms.suites.execution.results")
local shard = require("transforms.suites.shard")
local read = require("transforms.suites.read")
local weft = require("weft")
local words = require("weft.words")

local FORMATS = { "text", "junit" }
local PROGRESS_SECONDS = 0.2

---@param options table
---@param command string[]
---@return execution.Settings
local function read_settings(options, command)
  local timeout = tonumber(((options.timeout or "5"):gsub("s$", "")))
  if not timeout or timeout <= 0 or timeout > 86400 then
    local problem = "--timeout takes a number of seconds, above 0 and at most 86400, not '%s'"
    weft.raise("option/value", nil, problem, options.timeout)
  end
  return { command = command, timeout = timeout, reset = options.reset, silence = options.silence, bits = options.bits }
end

---Reads the whole suite, so that a fault in its last line does not show after hours of testing.
---@param path string
---@param tests fun(): fun(): suites.ReadTest?
---@param takes fun(steps: integer): boolean
---@return integer
local function count_tests(path, tests, takes)
  local count, any = 0, false
  for test in tests() do
    if not test.outputs then
      weft.raise("suite/malformed", test.where, "this test has no expected outputs")
    end
    count, any = count + (takes(#test.inputs) and 1 or 0), true
  end
  return any and count or weft.raise("file/empty", path, "the suite has no tests")
end

---@type weft.Command
return {
  usage = "execute SUITE [OPTIONS] -- COMMAND [ARGUMENT...]",
  about = "Runs a suite against a program, and reports the first diverging step of each test that fails.\n"
    .. "The program reads each input as a line, and must print and flush one line in answer.\n"
    .. "It is started anew for each test, unless --reset is given.",
  examples = {
    "weft execute tests.jsonl -- ./door",
    "weft execute tests.jsonl --reset RESET --junit-xml results.xml -- python3 adapter.py",
  },
  reports = true,
  arguments = { min = 2 },
  formats = FORMATS,
  options = {
    { name = "reset", value = "LINE", help = "between tests, send this line and wait for any line in answer" },
    { name = "timeout", value = "SECONDS", help = "how long to wait for an answer (default: 5)" },
    { name = "silence", value = "OUTPUT", help = "take no answer in that time as this output" },
    { name = "bits", help = "a - in an expected bit vector matches 0 and 1" },
    { name = "max-failures", value = "N", type = "integer", min = 0, help = "stop after N failed tests" },
    { name = "junit-xml", value = "FILE", writes = true, help = "also write the results as JUnit XML" },
    shard.option,
  },
  run = function(options, arguments)
    local path, format = arguments[1], option_values.format(options, FORMATS)
    local runner = new_runner(read_settings(options, table.move(arguments, 2, #arguments, 1, {})))
    local most_failures = options.max_failures or 0
    local tests = read.open(path)
    local total, takes = count_tests(path, tests, shard.dealer(options)), shard.dealer(options)
    local output, junit = weft.output(options.output), options.junit_xml and weft.output(options.junit_xml)
    local cases, run, failed, shown = weft.list(), 0, 0, 0
    for test in tests() do
      if takes(#test.inputs) then
        local started = weft.clock()
        local failure = runner:run(test)
        run, failed = run + 1, failed + (failure and 1 or 0)
        if junit or format == "junit" then
          cases:add(results.case(test, failure, weft.clock() - started))
        end
        if failure and format == "text" then
          weft.progress()
          output:write(results.text(test, failure))
        end
        if failure and failed == most_failures then
          break
        elseif started > shown + PROGRESS_SECONDS then
          weft.progress(("%s of %s run, %d failed"):format(words.number(run), words.count(total, "test"), failed))
          shown = started
        end
      end
    end
    runner:stop()
    weft.progress()
    if format == "junit" then
      results.write_junit(weft.path.stem(path), cases, output)
    end
    output:close()
    if junit then
      results.write_junit(weft.path.stem(path), cases, junit)
      junit:close()
    end
    weft.log("%d passed, %d failed%s", run - failed, failed, run < total and (", %d not run"):format(total - run) or "")
    return failed > 0 and 1 or 0
  end,
}
