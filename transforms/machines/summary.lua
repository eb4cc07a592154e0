-- Says what a suite guarantees, and what it does not.
local states = require("transforms.machines.states")
local words = require("weft.words")

local MOST_COUNTED_STATES = 500
local NAMED = 4
local FALLBACKS = {
  inseparable = "needs states that can all be told apart",
  ["too large"] = "takes at most 10,000 states and 50,000,000 steps",
  longer = "found nothing shorter",
}

---@class machines.Report: machines.States
---@field name string
---@field method string the one that was used
---@field fallback? string why shortest gave way to hsi
---@field extra_states integer
---@field counting_limit integer
---@field states integer
---@field transitions integer
---@field facts fsm.MachineFacts
---@field vectors? machines.Vectors
---@field complete boolean
---@field counting boolean
---@field takes_every_path? boolean then it does not matter which states can be told apart
---@field guarantee string
---@field tests? integer known after a pass over the suite
---@field steps? integer

local summary = {}

---Why a suite may miss a fault.
---@param report machines.Report
---@return string
function summary.weakness(report)
  if report.method == "tour" then
    return "a tour does not check the state that a transition leads to"
  elseif not report.inseparable then
    return "its states were not all compared"
  elseif report.facts.minimal_states > MOST_COUNTED_STATES then
    return "some states cannot be told apart, and state counting takes at most 500 states"
  elseif report.counting_limit == 0 then
    return "some states cannot be told apart (--counting-limit STEPS tries state counting)"
  end
  return ("some states cannot be told apart, and state counting would take more than %s (--counting-limit)"):format(
    words.count(report.counting_limit, "step")
  )
end

---Sets the report's `guarantee`. Where the machine has no cycle, that depends on the size of the suite.
---@param report machines.Report
function summary.judge(report)
  local facts = report.facts
  local defined = facts.complete and "" or " on the inputs that the machine defines"
  if not report.complete and report.tests and report.tests == facts.paths and report.steps == facts.path_steps then
    report.takes_every_path = true
    report.complete, report.guarantee = true, "complete: the tests take every path, so they find any fault" .. defined
  elseif report.complete and not report.guarantee then
    report.guarantee = ("complete%s: finds any fault%s in an implementation of at most %s%s"):format(
      report.counting and " by state counting" or "",
      defined,
      words.count(facts.minimal_states + report.extra_states, "state"),
      facts.minimal_states < facts.states and " (equivalent states count once)" or ""
    )
  elseif not report.complete then
    report.guarantee = "covers every transition, but is not guaranteed complete: " .. summary.weakness(report)
  end
end

---@param report machines.Report
---@return string[]
function summary.lines(report)
  local facts = report.facts
  local size = report.tests
    and (": %s, %s"):format(words.count(report.tests, "test"), words.count(report.steps, "step"))
  local machine = ("%s and %s"):format(words.count(facts.states, "state"), words.count(facts.transitions, "transition"))
  local lines = { ("%s%s by %s, for %s"):format(report.name, size or ": tests", report.method, machine) }
  lines[2] = "  " .. report.guarantee
  if report.fallback then
    lines[#lines + 1] = ("  shortest %s, so hsi was used"):format(FALLBACKS[report.fallback])
  end
  if report.vectors and facts.inputs < 2 ^ report.vectors.width then
    local choice = report.vectors.exact and "one of each set that the rows treat alike"
      or "a sample that reaches every row"
    lines[#lines + 1] = ("  this holds for the %s used, %s"):format(words.count(facts.inputs, "input vector"), choice)
  end
  for _, line in ipairs(states.describe(report, NAMED, report.takes_every_path)) do
    lines[#lines + 1] = "  " .. line
  end
  return lines
end

return summary
