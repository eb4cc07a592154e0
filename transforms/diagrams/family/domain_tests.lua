-- The tests of a whole product line. For each goal the solver proposes a valid product on which no test takes it yet.
-- That product gets a run, widened to serve others too; or, where it has none, all that fail alike are ruled out.
local create_sets = require("transforms.diagrams.family.product_sets")
local create_widener = require("transforms.diagrams.family.widen_run")
local formula = require("transforms.models.conditions.formulas")
local planner = require("transforms.diagrams.runs.finder")
local weft = require("weft")

---@class family.Test
---@field items family.Item[]
---@field needs string?

---@class family.Coverer
---@field sets family.ProductSets
---@field widener family.Widener
---@field graph runs.Graph
---@field served table<runs.Segment, table<integer, boolean>> the sets of products on which some test takes each leg
---@field tests family.Test[]
---@field gaps table<runs.Segment, runs.Gap>
local Family = {}
Family.__index = Family

local NONE = {}
local MOST_PROPOSALS = 256
local TOO_VARIED = {
  reason = ("its products need more than %d different tests; give --product"):format(MOST_PROPOSALS),
  is_unproved = true,
  is_partial = true,
}

-- A gate is made for the products of a column only if a leg in it is not yet served on all that come there.
---@package
function Family:record(items, products)
  local sets = self.sets
  for _, item in ipairs(items) do
    for _, column in ipairs(item.columns or NONE) do
      self:record(column.items, function()
        return sets:both(products(), sets:meeting(column.condition))
      end)
    end
    local served = not item.columns and (self.served[item] or {})
    if served and not (served[sets.always] or served[sets:arriving(item)]) then
      self.served[item], served[products()] = served, true
    end
  end
end

-- A few conditions that a product lacks, without which no product has a run for a goal that ends better.
---@package
---@return string? condition
function Family:hope(goal, met, ending)
  local sets, lacking =
    self.sets, weft.list(self.graph.conditions):reject(function(condition)
      return met[condition]
    end)
  local decisive = {}
  -- Grants as many of the conditions as leave the goal out of reach, halving a range that does not.
  local function grant(first, last)
    for position = first, last do
      met[lacking[position]] = true
    end
    local run = sets:planner(met):find(goal)
    if run and run.ending < ending then
      for position = first, last do
        met[lacking[position]] = false
      end
      if first == last then
        decisive[#decisive + 1] = lacking[first]
      else
        grant(first, (first + last) // 2)
        grant((first + last) // 2 + 1, last)
      end
    end
  end
  if lacking[1] then
    grant(1, #lacking)
  end
  return formula.join("|", decisive)
end

-- A run that stops short of an end is not for products that could go on.
---@package
function Family:add(goal, run, met)
  local items, needs = self.widener:widen(run)
  local hope = run.ending > 1 and self:hope(goal, met, run.ending)
  if hope and self.sets:overlap(self.sets:meeting(needs), self.sets:meeting(hope)) then
    needs = formula.join("&", { formula.negate(hope), needs })
  end
  self.tests[#self.tests + 1] = { items = self.widener:narrow(items, self.sets:meeting(needs)), needs = needs }
  self:record(self.tests[#self.tests].items, function()
    return self.sets:meeting(needs)
  end)
end

---@package
function Family:unserved(goal, hopes)
  local sets, open, arriving = self.sets, weft.list(), weft.list()
  for _, leg in ipairs(goal) do
    arriving:add(sets:arriving(leg))
    for products in pairs(self.served[leg] or {}) do
      if products == sets.always or #goal == 1 and products == arriving[1] then
        return nil
      end
      open:add(-products)
    end
  end
  return sets:witness(open:asSet():union(hopes):including(sets:any(arriving:asSet())))
end

---@package
function Family:pursue(goal)
  local hopes, gap = weft.list(), nil
  for proposal = 1, MOST_PROPOSALS + 1 do
    local met = self:unserved(goal, hopes)
    if not met or proposal > MOST_PROPOSALS then
      gap = met and TOO_VARIED or gap
      break
    end
    local run, missing = self.sets:planner(met):find(goal)
    if run then
      self:add(goal, run, met)
    else
      local is_unproved = missing and missing.is_unproved
      gap = is_unproved and setmetatable({ is_partial = true }, { __index = missing }) or gap or missing
      local hope = self:hope(goal, met, math.huge)
      hopes:add(hope and self.sets:meeting(hope) or -self.sets.always)
    end
  end
  for _, leg in ipairs(goal) do
    self.gaps[leg] = gap or self.gaps[leg]
  end
end

---@param graph runs.Graph
---@param knowledge runs.Tracker
---@param analysis features.Analysis
---@return family.Test[]
---@return table<runs.Segment, runs.Gap>
return function(graph, knowledge, analysis)
  local sets = create_sets(graph, knowledge, analysis)
  local self = setmetatable({ graph = graph, sets = sets, served = {}, tests = {}, gaps = {} }, Family)
  self.widener = create_widener(graph, knowledge, sets)
  local met = assert(sets:witness({}))
  local basic = not graph.reactive and sets:planner(met):find({})
  if basic then
    self:add({}, basic, met)
  end
  for _, goal in ipairs(planner.goals(graph)) do
    self:pursue(goal)
  end
  return self.tests, self.gaps
end
