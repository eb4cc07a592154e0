-- Runs tests against a program: a line to it for each input, a line from it for each output.
local dialogue = require("weft.dialogue")
local strings = require("weft.strings")
local read = require("transforms.suites.read")
local weft = require("weft")

local GRACE_SECONDS = 0.5

---@class execution.Settings
---@field command string[]
---@field timeout number
---@field reset? string the line that resets the program; without it, each test starts the program anew
---@field silence? string the output of a step that gets no answer in time
---@field bits? boolean

---@class execution.Failure
---@field step integer 0 for the reset
---@field actual? string
---@field trouble? string why there is no output

---@class execution.Runner
---@field settings execution.Settings
---@field private program? weft.Dialogue
local Runner = {}
Runner.__index = Runner

---Ends the program, if it runs, and says how it ended.
---@return string?
function Runner:stop()
  if not self.program then
    return nil
  end
  local how, number = self.program:finish(GRACE_SECONDS)
  self.program = nil
  return (how == "exit" and "exited with status %d" or "was ended by signal %d"):format(number)
end

---@param line string
---@param silence? string
---@return string? answer
---@return string? trouble
function Runner:ask(line, silence)
  local answer, cause = self.program:ask(line:gsub("[\r\n]+", " ") .. "\n", self.settings.timeout)
  if answer then
    return strings.trim(answer)
  elseif cause == "silence" then
    return silence, ("no answer came within %g s"):format(self.settings.timeout)
  end
  return nil, cause == "end" and "the program " .. self:stop() or "the answer is longer than 1 MiB"
end

---@param test suites.ReadTest
---@return execution.Failure?
function Runner:find_failure(test)
  local settings = self.settings
  if self.program then
    local answer, trouble = self:ask(settings.reset)
    if not answer then
      return { step = 0, trouble = trouble }
    end
  else
    local program, cause = dialogue.start(settings.command)
    self.program = program or weft.raise("program/not-started", nil, "%s", cause)
  end
  for step, input in ipairs(test.inputs) do
    local actual, trouble = self:ask(input, settings.silence)
    local expected = strings.trim(strings.one_line(test.outputs[step]))
    if not actual then
      return { step = step, trouble = trouble }
    elseif not read.satisfies(expected, strings.one_line(actual), test.bits or settings.bits) then
      return { step = step, actual = actual }
    end
  end
  return nil
end

---After a failure the program starts anew, as it may be anywhere and have more to say.
---@param test suites.ReadTest
---@return execution.Failure?
function Runner:run(test)
  local failure = self:find_failure(test)
  if failure or not self.settings.reset then
    self:stop()
  end
  return failure
end

---@param settings execution.Settings
---@return execution.Runner
return function(settings)
  return setmetatable({ settings = settings }, Runner)
end
