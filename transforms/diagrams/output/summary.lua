-- Says in a tester's words what a diagram's tests cover, and what they do not.
local coverage = require("transforms.diagrams.design.coverage")
local machine_summary = require("transforms.machines.summary")
local weft = require("weft")
local words = require("weft.words")

local summary = {}

local OBSERVABLE = "each step shows the state reached, so they find any wrong result or wrong next state of these"
local CUT = "a loop whose bound is above 20 is run only for its first rounds"

local function share(tally, noun, plural)
  return ("%s of %s"):format(words.number(tally.covered), words.count(tally.total, noun, plural))
end

local function covers(design)
  local covered = design.coverage
  local shares = design.graph.reactive and share(covered.transitions, "transition")
    or share(covered.branches, "branch", "branches") .. " and " .. share(covered.steps, "step")
  return "covers " .. shares .. (design.is_family and ", each on every valid product that can reach it" or "")
end

local function guarantee(result)
  local design, report = result.design, result.report
  local flow = design.graph.flow
  if report and report.complete then
    local states = words.count(report.facts.minimal_states + report.extra_states, "state")
    local limit = report.takes_every_path and "" or " of at most " .. states
    return ("by %s, they find any fault in an implementation%s of their machine"):format(report.method, limit)
  elseif flow.observable then
    return OBSERVABLE
  elseif report and design.graph.reactive then
    return "a wrong next state may go unseen: " .. machine_summary.weakness(report)
  end
  return nil
end

---@param result diagrams.Result
---@return string[]
function summary.lines(result)
  local design, tests, steps = result.design, 0, 0
  for test in result.all_tests() do
    tests, steps = tests + 1, steps + #test.steps
  end
  local lines = { ("%s: %s, %s"):format(result.title, words.count(tests, "test"), words.count(steps, "step")) }
  local details = weft.list({ covers(design) }):add(guarantee(result)):add(design.graph.flow.cutsLoops and CUT or nil)
  for _, detail in ipairs(details:union(result.remarks)) do
    lines[#lines + 1] = "  " .. detail
  end
  return lines
end

---@param result diagrams.Result
function summary.log(result)
  weft.log("%s", table.concat(summary.lines(result), "\n"))
  for _, miss in ipairs(result.design.coverage.misses) do
    coverage.warn(miss)
  end
end

return summary
