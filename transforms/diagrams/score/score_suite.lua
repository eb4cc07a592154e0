-- Scores a suite against a diagram as it is drawn. Each step has a mutant that gives a wrong result, and each branch
-- one that goes the wrong way; a test that takes it kills that.
local coverage = require("transforms.diagrams.design.coverage")
local create_replayer = require("transforms.diagrams.score.replay")
local machines = require("transforms.models.machines")
local measure = require("transforms.machines.score")
local weft = require("weft")

local MUTANTS = { steps = "output", transitions = "output", branches = "branch" }
local FAULTS = { output = "gives a wrong result", branch = "goes the wrong way" }

local function single_trial(design, line)
  local replayer, trial = create_replayer(design.finder, line, {}), { design = design, taken = {} }
  return { trial }, function(test)
    local parts, cause = replayer:follow(test)
    for part in next, parts do
      trial.taken[part] = true
    end
    return true, cause
  end
end

local function replay(judge, tests, listed)
  local result = { tests = 0, steps = 0, wrong_tests = 0, wrong = {}, uncovered = {}, survivors = {} }
  for test in tests() do
    local applies, cause = judge(test)
    if cause then
      local position = weft.is_object(test.where) and weft.position(test.where) or test.where
      result.wrong_tests = result.wrong_tests + 1
      if #result.wrong < listed then
        table.insert(result.wrong, { text = test.id .. ", " .. cause, position = position })
      end
    elseif not applies then
      result.for_other_products = (result.for_other_products or 0) + 1
    end
    result.tests, result.steps = result.tests + 1, result.steps + #test.inputs
  end
  return result
end

local function machine_of(design)
  local mealy = design.mealy()
  local machine = machines.from_model(mealy.machine)
  local transition_at = machine.place
  function machine.place(place)
    return mealy.step_of[transition_at(place)].origin or transition_at(place)
  end
  return machine
end

local function mutants(killed, total, equivalent)
  return { killed = killed, survived = total - killed, equivalent = equivalent, sampled = false }
end

local function add_mutants(result, kinds, listed)
  result.mutants = {}
  for _, kind in ipairs(kinds) do
    local tally = result.drawn[kind]
    result.mutants[MUTANTS[kind]] = mutants(tally.covered, tally.total, tally.impossible)
  end
  for position = 1, math.min(#result.missed, listed) do
    local finding = result.missed[position]
    result.survivors[position] =
      { text = ("%s %s"):format(finding.text, FAULTS[MUTANTS[finding.kind]]), position = finding.position }
  end
end

-- Where a step shows the state reached, a test that takes a transition also sees where it leads.
local function observe_targets(result)
  local others, taken = result.states.total - 1, result.transitions
  result.mutants.target = mutants(taken.covered * others, taken.total * others, 0)
  result.survivors = weft.list(result.survivors):reject("is_wrong_target")
end

local function impossible_parts(design)
  local proved = weft.list(design.coverage.misses):reject(function(miss)
    return miss.gap.is_unproved
  end)
  return proved:indexBy("part")
end

-- A part is taken if the suite takes it on every product on which some run can.
local function taken_parts(trials)
  local taken, missed = {}, {}
  for _, trial in ipairs(trials) do
    local design = trial.design
    local impossible = impossible_parts(design)
    for _, miss in ipairs(coverage.measure(design.graph, trial.taken, design.gaps, design.finder).misses) do
      missed[miss.part] = missed[miss.part] or not impossible[miss.part]
    end
    for part in next, trial.taken do
      taken[part] = true
    end
  end
  for part in next, taken do
    taken[part] = not missed[part] or nil
  end
  return taken
end

local function add_drawn(result, design, taken, kinds)
  local measured = coverage.measure(design.graph, taken, design.gaps, not design.is_family and design.finder or nil)
  local impossible = impossible_parts(design)
  result.drawn, result.missed = {}, {}
  for _, kind in ipairs(kinds) do
    result.drawn[kind], measured[kind].impossible = measured[kind], 0
  end
  for _, miss in ipairs(measured.misses) do
    local tally = result.drawn[miss.kind or false]
    if tally and impossible[miss.part] then
      tally.total, tally.impossible = tally.total - 1, tally.impossible + 1
    elseif tally then
      local position = miss.part.file and { file = miss.part.file, line = miss.part.line }
      table.insert(result.missed, { text = miss.text, kind = miss.kind, position = position })
    end
  end
end

---@param derived diagrams.Result
---@param line variability.Line
---@param tests fun(): fun(): suites.ReadTest?
---@param settings {sample: integer, extra_states: integer, survivors: integer, seed: integer}
---@return score.Result
return function(derived, line, tests, settings)
  local design = derived.design
  local reactive, varies = design.graph.reactive, design.graph.conditions[1] ~= nil
  local kinds = reactive and { "transitions" } or { "branches", "steps" }
  local trials, judge
  if varies then
    trials, judge = require("transforms.diagrams.score.product_trials")(derived, line)
  else
    trials, judge = single_trial(design, line)
  end
  local result = replay(judge, tests, settings.survivors)
  local on_machine = design.is_seen_whole
    and (reactive or settings.extra_states > 0)
    and measure(machine_of(design), tests, settings)
  -- The machine knows each step in one wording, and of one product.
  local uses_machine = on_machine and on_machine.wrong_tests <= result.wrong_tests
  result = uses_machine and on_machine or result
  add_drawn(result, design, taken_parts(trials), kinds)
  if not uses_machine then
    add_mutants(result, kinds, settings.survivors)
    local steps = result.drawn.steps or result.drawn.transitions
    result.transitions = { covered = steps.covered, total = steps.total }
    result.states = { covered = steps.covered + 1, total = steps.total + 1 }
  elseif design.graph.flow.observable then
    observe_targets(result)
  end
  result.is_drawn_only = not uses_machine
  result.missed = table.move(result.missed, 1, settings.survivors, 1, {})
  return result
end
