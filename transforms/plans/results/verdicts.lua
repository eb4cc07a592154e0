-- Verdicts rolled up from the tests to the project. A test has the verdict of its latest execution on each engine,
-- together. The latest is the one that was added last, unless its time shows it to be older than another.
local dates = require("transforms.plans.dates")
local outcomes = require("transforms.plans.results.outcomes")
local weft = require("weft")

---@class plans.Tally
---@field verdict string pass, warning, fail, error, blocked, incomplete, unknown or "not run"
---@field counts table<string, integer> of tests, by verdict
---@field total integer

---@class plans.Latest
---@field engine string
---@field number integer of its run
---@field execution weft.Object
---@field wording table<string, string> of the requirements at that time
---@field instant number it ran then or later
---@field is_newest boolean whether it counts as later than whatever was added before it

---@class plans.TestVerdict
---@field test plans.Test
---@field verdict string
---@field latest plans.Latest[] one for each engine

---@class plans.PartVerdict: plans.Tally
---@field node plans.Node
---@field children plans.PartVerdict[]
---@field tests plans.TestVerdict[]

---@class plans.RequirementVerdict: plans.Tally
---@field requirement weft.Object
---@field parts plans.PartVerdict[] the scenarios that cover it
---@field stale plans.TestVerdict[] those last run when it was worded otherwise

---@class plans.RunVerdict: plans.Tally
---@field number integer
---@field engine string
---@field time? string
---@field source? string
---@field changes {path: string, label: string, test: string, from: string, to: string}[] since that engine's earlier runs

---@class plans.Verdicts
---@field project plans.PartVerdict
---@field history plans.RunVerdict[]
---@field requirements plans.RequirementVerdict[]
---@field unreadable plans.UnreadableRun[]

local verdicts = {}

local function tally(fields)
  fields.counts, fields.total, fields.verdict = {}, 0, "not run"
  return fields
end

local function count(target, verdict)
  target.verdict = outcomes.combine(target.total > 0 and target.verdict or nil, verdict)
  target.counts[verdict], target.total = (target.counts[verdict] or 0) + 1, target.total + 1
end

-- The history, and by test its latest execution on each engine.
local function replay(runs)
  local history, latest = {}, {}
  for index, stored in ipairs(runs) do
    local run, wording = stored.run, {}
    local entry = tally({ number = stored.number, engine = run.engine, source = run.source, changes = {} })
    for _, requirement in ipairs(run.requirements) do
      wording[requirement.name or ""] = requirement.description or ""
    end
    for _, group in ipairs(run.groups) do
      for _, execution in ipairs(group.executions) do
        local id, verdict = execution.test or "", execution.verdict
        latest[id] = latest[id] or {}
        local before = latest[id][entry.engine]
        local earliest, last = dates.span(execution.time)
        -- A run without a source is Weft's own, and was added as it ended, whatever the runner's clock said.
        last = run.source and last or math.huge
        local known = before and before.instant or -math.huge
        if last >= known then
          if before and before.execution.verdict ~= verdict then
            local from, label = before.execution.verdict, execution.label or ""
            table.insert(entry.changes, { path = group.path, label = label, test = id, from = from, to = verdict })
          end
          local now = { engine = entry.engine, number = stored.number, execution = execution, wording = wording }
          now.instant, now.is_newest = math.max(earliest, known), last == math.huge
          latest[id][entry.engine] = now
        end
        entry.time = entry.time or execution.time
        count(entry, verdict)
      end
    end
    history[index] = entry
  end
  return history, latest
end

-- A run that cannot be read may hold the latest execution of any test on its engine.
local function judge(test, by_engine, unreadable)
  local doubts = unreadable:reject(function(run)
    local last = by_engine[run.engine]
    return last and last.is_newest and last.number > run.number
  end)
  local result, verdict = { test = test, latest = {} }, doubts[1] and "unknown"
  for engine, last in pairs(by_engine) do
    local is_doubted = doubts:exists(function(run)
      return (run.engine or engine) == engine
    end)
    result.latest[#result.latest + 1] = last
    verdict = outcomes.combine(verdict, is_doubted and "unknown" or last.execution.verdict)
  end
  result.verdict = verdict == "incomplete" and "blocked" or verdict or "not run"
  return result
end

local function add_coverage(entry, part)
  local name, wording = entry.requirement.name, entry.requirement.description or ""
  entry.parts[#entry.parts + 1] = part
  for _, test in ipairs(part.tests) do
    count(entry, test.verdict)
    entry.stale[#entry.stale + 1] = weft.list(test.latest):exists(function(last)
      return (last.wording[name] or wording) ~= wording
    end) and test or nil
  end
end

---@param expansion plans.Expansion
---@param runs plans.StoredRun[]
---@param unreadable weft.List of plans.UnreadableRun
---@return plans.Verdicts
function verdicts.of(expansion, runs, unreadable)
  local plan, parts, coverage, requirements = expansion.plan, {}, {}, {}
  local history, latest = replay(runs)
  local function part_of(node)
    if not parts[node] then
      parts[node] = tally({ node = node, children = {}, tests = {} })
      table.insert(node.parent and part_of(node.parent).children or {}, parts[node])
    end
    return parts[node]
  end
  local in_order = plan:all("plan.Requirement"):sortBy(function(each)
    return (weft.position(each) or {}).line or 0
  end)
  for _, requirement in ipairs(in_order) do
    coverage[requirement] = tally({ requirement = requirement, parts = {}, stale = {} })
    requirements[#requirements + 1] = coverage[requirement]
  end
  for _, scenario in ipairs(expansion.scenarios) do
    for test in scenario:tests() do
      local result, node = judge(test, latest[test.id] or {}, unreadable), scenario.node
      table.insert(part_of(node).tests, result)
      repeat
        count(part_of(node), result.verdict)
        node = node.parent
      until not node
    end
    for _, requirement in ipairs(parts[scenario.node] and scenario.node.covers or {}) do
      add_coverage(coverage[requirement], parts[scenario.node])
    end
  end
  return { project = part_of(plan.root), history = history, requirements = requirements, unreadable = unreadable }
end

---Such as "1 fail, 3 pass".
---@param entry plans.Tally
---@return string
function verdicts.summary(entry)
  local parts = weft.list(outcomes.VERDICTS):collect(function(verdict)
    return entry.counts[verdict] and ("%d %s"):format(entry.counts[verdict], verdict)
  end)
  return parts[1] and parts:join(", ") or "no test"
end

---The tests to run again: all that cover the named requirements, and those last run under another wording of one.
---@param all plans.Verdicts
---@param changed string[]
---@return {requirement: weft.Object, tests: plans.TestVerdict[]}[]
function verdicts.affected(all, changed)
  local found, names = {}, weft.list(all.requirements):collect("requirement"):collect("name")
  for _, name in ipairs(changed) do
    if not names:includes(name) then
      weft.raise("plan/unknown-name", nil, "the plan has no requirement '%s'%s", name, weft.suggest(name, names))
    end
  end
  for _, entry in ipairs(all.requirements) do
    local is_named = weft.list(changed):includes(entry.requirement.name)
    local tests = is_named and weft.list(entry.parts):collect("tests") or entry.stale
    found[#found + 1] = (is_named or tests[1]) and { requirement = entry.requirement, tests = tests } or nil
  end
  return found
end

return verdicts
