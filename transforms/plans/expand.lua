-- The concrete tests of a plan: for each chosen scenario, every combination of its parameters and records, or a
-- covering array of them. Tests are made as they are asked for, so none need be kept.
local check = require("transforms.plans.check")
local shard = require("transforms.suites.shard")
local tables = require("weft.tables")
local texts = require("transforms.plans.texts")
local tree = require("transforms.plans.tree")
local unfold = require("transforms.plans.unfold")
local values = require("transforms.plans.values")
local weft = require("weft")
local words = require("weft.words")

local MOST_TESTS = 1000000
local SEARCH_WORK = 2e7

---@class plans.Selection
---@field suite? string[] paths or names of parts; one that starts with / starts at the project
---@field tag? string[]
---@field skip_tag? string[]
---@field requirement? string[]
---@field pairwise? boolean
---@field strength? integer
---@field shard? string
---@field max_tests? integer
---@field seed? integer

---@class plans.Test
---@field id string
---@field label string what sets it apart in its scenario
---@field scenario plans.Scenario
---@field picks plans.Picks

---@class plans.Scenario
---@field node plans.Node
---@field values plans.Values
---@field dimensions plans.Dimension[]
---@field count integer of its tests, in all shards
---@field package plan plans.Plan
---@field package rows integer[][]|false a covering array of the dimensions that vary
---@field package varying integer[]
---@field package first integer how many tests come before it
---@field package own integer the shard
---@field package shards integer
---@field package decisions table
local Scenario = {}

-- Listing the tests needs neither of these, and a plan may have very many scenarios.
function Scenario.__index(self, key)
  if key == "values" or key == "decisions" then
    self.values, self.decisions = values.of(self.plan, self.node), {}
    return self[key]
  end
  return Scenario[key]
end

---@class plans.Expansion
---@field plan plans.Plan
---@field scenarios plans.Scenario[]
---@field count integer

---@param number integer from 0
---@return plans.Picks
---@package
function Scenario:picks(number)
  local dimensions, picks, row = self.dimensions, {}, self.rows and self.rows[number + 1]
  for place, dimension in ipairs(dimensions) do
    picks[place] = dimension.choices[1]
  end
  for index = #self.varying, 1, -1 do
    local choices = dimensions[self.varying[index]].choices
    picks[self.varying[index]], number = choices[row and row[index] or number % #choices + 1], number // #choices
  end
  return picks
end

---@return fun(): plans.Test?
function Scenario:tests()
  local number, dimensions = (self.own - 1 - self.first) % self.shards - self.shards, self.dimensions
  local prefix = ("%s\0%s\0"):format(self.plan.root.name, self.node.path)
  return function()
    number = number + self.shards
    if number >= self.count then
      return nil
    end
    local picks, labels = self:picks(number), {}
    for place, dimension in ipairs(dimensions) do
      labels[#labels + 1] = dimension.labelled and picks[place].label or nil
    end
    local id = "T-" .. weft.digest(prefix .. table.concat(labels, "\0")):sub(1, 12)
    return { id = id, label = table.concat(labels, ", "), scenario = self, picks = picks }
  end
end

---The steps of a test. Tests that answer the scenario's conditions alike get the same table: `decisions` is a tree of
---the questions that unfolding has asked, with a script at each leaf.
---@param test plans.Test
---@return plans.Script
function Scenario:script(test)
  local at = self.decisions
  while at and at.question do
    at = at[at.question(test.picks)]
  end
  if at and at.script then
    return at.script
  end
  at = self.decisions
  local script = unfold(self.plan, self.node, self.values, function(question)
    local answer = question(test.picks)
    at.question, at[answer] = at.question or question, at[answer] or {}
    at = at[answer]
    return answer
  end)
  at.script = script
  return script
end

---A test's value of that name, or nil if it has none or an empty one.
---@param test plans.Test
---@param name string
---@return string?
function Scenario:value(test, name)
  return values.text(self.values.listed(texts.key(name)) or {}, test.picks):match(".+")
end

---A test's values that are not empty, secrets masked.
---@param test plans.Test
---@return {name: string, value: string}[]
function Scenario:data(test)
  self:script(test) -- A step may show a value to be secret.
  local listed = {}
  for _, name in ipairs(self.values.names) do
    local value = values.text(self.values.listed(name.key) or {}, test.picks, true)
    listed[#listed + 1] = value ~= "" and { name = name.name, value = value } or nil
  end
  return listed
end

local function is_under(node, wanted)
  return node.parent and ("/" .. node.path == wanted or is_under(node.parent, wanted))
end

local function is_named(node, wanted)
  local path = wanted:gsub("%s*/%s*", "/")
  return ("/" .. node.path .. "/"):find("/" .. path .. "/", 1, true)
    or ("/" .. node.path .. "/"):find("/" .. wanted .. "/", 1, true)
end

local function has_tag(node, wanted)
  return node.tags:includes((wanted:gsub("^@", "")))
end

local function covers(node, wanted)
  return node.covers:collect("name"):includes(wanted)
end

local FILTERS = {
  { option = "suite", noun = "is under", fits = is_under, otherwise = is_named, names = "path" },
  { option = "tag", noun = "has the tag", fits = has_tag, names = "tags" },
  { option = "skip_tag", noun = "has the tag", fits = has_tag, names = "tags", rejects = true },
  { option = "requirement", noun = "covers", fits = covers, names = "covers" },
}

local function choose(plan, selection)
  local all = weft.list(tree.scenarios(plan.root))
  local chosen = all
  for _, filter in ipairs(FILTERS) do
    local fitting = {}
    for _, wanted in ipairs(selection[filter.option] or {}) do
      local function matches(fits)
        return all:select(function(node)
          return fits(node, wanted)
        end)
      end
      local found = matches(filter.fits)
      found = not found[1] and filter.otherwise and matches(filter.otherwise) or found
      if not found[1] then
        local names = all:collect(filter.names):collect(function(name)
          return type(name) == "string" and { name, name:match("^[^/]*") } or name.name
        end)
        local format = "no test %s '%s'%s"
        weft.raise("plan/unknown-name", plan.path, format, filter.noun, wanted, weft.suggest(wanted, names:asSet()))
      end
      tables.set(found, fitting)
    end
    if next(fitting) then
      local function fits(node)
        return fitting[node]
      end
      chosen = filter.rejects and chosen:reject(fits) or chosen:select(fits)
    end
  end
  return chosen
end

local function cover(plan, scenario, sizes, strength, seed)
  local known, key = plan:memo("arrays"), ("%d %d %s"):format(strength, seed, table.concat(sizes, " "))
  if not known[key] then
    local group = { strength = strength, sizes = sizes }
    require("transforms.combinatorial.engine").admit({ group }, scenario.node.object)
    for cell = 1, weft.list(sizes):sum() do
      group[cell] = cell
    end
    local request = { sizes = sizes, groups = { group }, seed = seed & 0xffffffff, searches = 1 }
    request.work, request.patience = math.floor(SEARCH_WORK), math.floor(SEARCH_WORK / 2)
    known[key] = require("weft.covering").generate(request).rows
  end
  return known[key]
end

local function refuse(where, subject, count, limit, advice)
  local format = "%s %s tests, and the limit is %s; %s"
  weft.raise("limit/tests", where, format, subject, words.number(count), words.number(limit), advice)
end

local function new_scenario(plan, node, selection, limit)
  local checked = check.plan(plan)
  local scenario = { plan = plan, node = node, dimensions = checked.dimensions[node], varying = {}, rows = false }
  setmetatable(scenario, Scenario)
  local sizes, count = {}, 1.0
  for place, dimension in ipairs(scenario.dimensions) do
    if #dimension.choices > 1 then
      sizes[#sizes + 1], scenario.varying[#sizes + 1], count = #dimension.choices, place, count * #dimension.choices
    end
  end
  local is_pairwise = selection.pairwise or checked.pairwise[node]
  local strength = selection.strength or is_pairwise and 2 or #sizes
  if strength < #sizes then
    local least, largest = 1.0, weft.list(sizes):sortBy(function(size)
      return -size
    end)
    for index = 1, strength do
      least = least * largest[index]
    end
    if least > limit then
      refuse(node.object, ("'%s' needs at least"):format(node.path), least, limit, "--max-tests allows more")
    end
    scenario.rows = cover(plan, scenario, sizes, strength, selection.seed or 1)
  end
  return scenario, scenario.rows and #scenario.rows or count
end

---@param plan plans.Plan
---@param selection? plans.Selection
---@return plans.Expansion
return function(plan, selection)
  selection = selection or {}
  local own, shards = shard.parse(selection)
  check.plan(plan)
  check.insist(plan)
  local scenarios, counts, total, limit = {}, {}, 0.0, selection.max_tests or MOST_TESTS
  for index, node in ipairs(choose(plan, selection)) do
    scenarios[index], counts[index] = new_scenario(plan, node, selection, limit)
    total = total + counts[index]
  end
  if total > limit then
    local advice = "choose fewer with --pairwise, --suite or --tag, or allow more with --max-tests"
    refuse(plan.project, "the plan has", total, limit, advice)
  end
  local first = 0
  for index, scenario in ipairs(scenarios) do
    scenario.count, scenario.first = math.tointeger(counts[index]), first
    scenario.own, scenario.shards, first = own or 1, shards, first + scenario.count
  end
  return { plan = plan, scenarios = scenarios, count = (first + shards - (own or 1)) // shards }
end
