-- From a platform's outcomes to runs of the plan: each is matched with its test, and given that test's data.
local escape = require("weft.escape")
local outcomes = require("transforms.plans.results.outcomes")
local store = require("transforms.plans.results.store")
local strings = require("weft.strings")
local texts = require("transforms.plans.texts")
local tree = require("transforms.plans.tree")
local values = require("transforms.plans.values")
local weft = require("weft")
local words = require("weft.words")

local LONGEST_MESSAGE = 1000
local NARROWING = { "suite", "tag", "skip-tag", "requirement", "shard" }

local function storable(text)
  return (text:gsub("\27%[[%d;]*m", ""):gsub("[%z\1-\8\11\12\14-\31]", " "):gsub("\xEF\xBF[\xBE\xBF]", " "))
end

local environment = setmetatable({}, {
  __index = function(known, name)
    known[name] = texts.sounds_secret(name) and select(2, weft.spawn({ "printenv", name })):sub(1, -2) or ""
    return known[name]
  end,
})

-- Each secret of a test, also as a message may have quoted it; the longest first, since one may hold another.
local function secrets_of(test)
  local scenario, found = test.scenario, weft.list()
  local pieces = weft.list(scenario.values.names):collect(function(name)
    return scenario.values.listed(name.key)
  end)
  for _, piece in ipairs(pieces:union(scenario:script(test).secrets)) do
    local text = piece.kind == "environment" and environment[piece.text]
      or piece.secret and values.text({ piece }, test.picks)
    if text and text ~= "" then
      local quoted = escape.json(text):gsub("\\u003c", "<")
      found:addAll({ text, quoted, escape.python(text), (quoted:gsub('\\"', '"')), (text:gsub("%s+", " ")) })
    end
  end
  return found:asSet():sortBy(function(text)
    return -#text
  end)
end

local function masked(message, secrets)
  message = storable(message)
  for _, secret in ipairs(secrets) do
    message = secret:find("%S") and message:gsub(secret:gsub("%p", "%%%0"), texts.MASK) or message
  end
  return strings.shorten(message, LONGEST_MESSAGE)
end

local function create_execution(model, test, outcome)
  local features = { test = test.id, label = storable(test.label), verdict = outcome.verdict, data = {}, messages = {} }
  features.time, features.seconds = outcome.time and storable(outcome.time), outcome.seconds
  for index, datum in ipairs(test.scenario:data(test)) do
    features.data[index] = storable(datum.name .. " = " .. datum.value)
  end
  local secrets = outcome.messages[1] and secrets_of(test)
  for index, message in ipairs(outcome.messages) do
    features.messages[index] = masked(message, secrets)
  end
  return model:create("Execution", features)
end

local function create_run(expansion, reading, engine, matches)
  local model, groups, requirements = weft.model("urn:weft:results:1"), {}, weft.list()
  local features =
    { project = expansion.plan.root.name, engine = engine, source = reading.source, digest = reading.digest }
  local run, whole = model:create("Run", features), nil
  for _, match in ipairs(matches) do
    local node = match.test.scenario.node
    local group = groups[node]
    if not group then
      group = model:create("ExecutionGroup", { path = storable(node.path), verdict = match.outcome.verdict })
      groups[node] = group
      run.groups:add(group)
      requirements:addAll(node.covers)
    end
    group.executions:add(create_execution(model, match.test, match.outcome))
    group.verdict = outcomes.combine(group.verdict, match.outcome.verdict)
    whole = outcomes.combine(whole, match.outcome.verdict)
  end
  run.verdict = whole
  for _, requirement in ipairs(requirements:asSet()) do
    local description = requirement.description and storable(requirement.description)
    run.requirements:add(model:create("Requirement", { name = requirement.name, description = description }))
  end
  return model
end

local function match_tests(expansion, reading, options)
  local by_id, matches = weft.list(reading.outcomes):select("id"):groupBy("id"), weft.list()
  for _, scenario in ipairs(expansion.scenarios) do
    for test in scenario:tests() do
      for _, outcome in ipairs(by_id[test.id] or {}) do
        if outcome.verdict == "pass" and outcome.engine ~= "manual" and tree.is_empty(scenario.node) then
          outcome.verdict, outcome.messages = "blocked", { "the case has no steps" }
        end
        outcome.matched, matches[#matches + 1] = true, { test = test, outcome = outcome }
      end
    end
  end
  local unmatched = weft.list(reading.outcomes):reject("matched")
  local cause = "the plan has changed since, or these tests were generated with other options"
  local narrowing = weft.list(NARROWING):any(function(option)
    return options[option:gsub("-", "_")] ~= nil
  end)
  cause = narrowing and ("--%s does not choose their tests, or %s"):format(narrowing, cause) or cause
  if not unmatched[1] and not matches[1] then
    weft.raise("results/empty", reading.paths and reading.paths[1] or reading.source, "it holds no verdict")
  elseif not matches[1] then
    local first = unmatched[1]
    cause = first.id and cause or first.messages[1] or "a test's name must hold its id"
    local format = "no result is for a test of %s; %s"
    weft.raise("results/unmatched", first.where, format, expansion.plan.path, strings.trim(cause))
  elseif unmatched[1] then
    local format = "left out %s for no test of the plan; %s"
    weft.report("results/unmatched", unmatched[1].where, format, words.count(#unmatched, "result"), cause)
  end
  return matches
end

local function fingerprint(id, time, verdict)
  return ("%s\0%s\0%s"):format(id, time, verdict)
end

-- A table of results grows, and is read again; an execution with its time is then known. Dates by hand are too coarse.
local function without_known(matches, reading, earlier)
  -- The file that was added last may have been added for some of its tests only.
  local known, just_added, last = {}, {}, #earlier
  while earlier[last] and earlier[last].run.digest == reading.digest do
    for _, execution in ipairs(earlier[last].run.groups:collect("executions")) do
      just_added[execution.test or ""] = true
    end
    last = last - 1
  end
  for _, execution in ipairs(earlier:collect("run"):collect("groups"):collect("executions")) do
    known[fingerprint(execution.test, execution.time, execution.verdict)] = true
  end
  return matches:reject(function(match)
    local outcome = match.outcome
    local is_timed = outcome.time and outcome.time:find("%d:%d%d:%d")
    return just_added[outcome.id] or is_timed and known[fingerprint(outcome.id, outcome.time, outcome.verdict)]
  end)
end

---Adds a run for each engine that the outcomes come from.
---@param expansion plans.Expansion
---@param reading plans.Reading
---@param options {results: string?}
---@return plans.StoredRun[] added
return function(expansion, reading, options)
  local added = {}
  local usual = weft.list(reading.outcomes):collect("engine")[1] or "junit"
  local by_engine = match_tests(expansion, reading, options):groupBy(function(match)
    return reading.engine or match.outcome.engine or usual
  end)
  for engine, matches in pairs(by_engine) do
    if reading.digest then
      matches =
        without_known(matches, reading, (store.read(expansion.plan, { results = options.results, engine = engine })))
    end
    if matches[1] then
      added[#added + 1] = store.add(expansion.plan, options, create_run(expansion, reading, engine, matches))
      weft.log("added %s of %s to %s", words.count(#matches, "execution"), engine, added[#added].path)
    else
      weft.log("%s: these results of %s have been added before", reading.source, engine)
    end
  end
  return added
end
