-- The tests of a whole product line, which SMarty calls its domain sequences.
--
-- For each segment, `served` holds the sets of products on which some test takes it. For each goal, the solver proposes
-- a valid product that can come to it and is in none of those sets. That product gets a run, which is widened to serve
-- others too. Where it has no run, all products that fail for the same reason are ruled out. A goal is done when the
-- solver has nothing left to propose. A product is known here only by the conditions of the flow that it meets (`met`).
local create_sets = require("transforms.diagrams.family.product_sets")
local create_widener = require("transforms.diagrams.family.widen_run")
local finder = require("transforms.diagrams.runs.finder")
local formula = require("transforms.models.conditions.formulas")
local weft = require("weft")

---@class family.Test
---@field items family.Item[]
---@field needs string?

---@class family.Coverer
---@field sets family.ProductSets
---@field widener family.Widener
---@field graph runs.Graph
---@field served table<runs.Segment, table<integer, boolean>> the sets of products on which some test takes each segment
---@field tests family.Test[]
---@field gaps table<runs.Segment, runs.Gap>
local Coverer = {}
Coverer.__index = Coverer

local NONE = {}
local MOST_PROPOSALS = 256
local TOO_VARIED = {
  reason = ("its products need more than %d different tests; give --product"):format(MOST_PROPOSALS),
  is_unproved = true,
  is_partial = true,
}

-- A gate is made for the products of a column only if a segment in it is not yet served on all that come there.
---@package
function Coverer:record(items, products)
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

-- What a product lacks for a run to a goal that ends better than `ending`: a condition that any with such a run meets.
---@package
---@return string? condition
function Coverer:remedy(goal, met, ending)
  local sets, decisive = self.sets, {}
  local lacking = weft.list(self.graph.conditions):reject(function(condition)
    return met[condition]
  end)
  -- Grants as many of the conditions as leave the goal out of reach, halving a range that does not.
  local function grant(first, last)
    for position = first, last do
      met[lacking[position]] = true
    end
    local run = sets:finder(met):find(goal)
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
function Coverer:add(goal, run, met)
  local items, needs = self.widener:widen(run)
  local remedy = run.ending ~= finder.AT_END and self:remedy(goal, met, run.ending)
  if remedy and self.sets:overlap(self.sets:meeting(needs), self.sets:meeting(remedy)) then
    needs = formula.join("&", { formula.negate(remedy), needs })
  end
  self.tests[#self.tests + 1] = { items = self.widener:narrow(items, self.sets:meeting(needs)), needs = needs }
  self:record(self.tests[#self.tests].items, function()
    return self.sets:meeting(needs)
  end)
end

-- A product that has all the remedies and can come to the goal, and on which no test takes it yet.
---@package
function Coverer:unserved(goal, remedies)
  local sets, open, arriving = self.sets, weft.list(), weft.list()
  for _, segment in ipairs(goal) do
    arriving:add(sets:arriving(segment))
    for products in pairs(self.served[segment] or {}) do
      if products == sets.always or #goal == 1 and products == arriving[1] then
        return nil
      end
      open:add(-products)
    end
  end
  return sets:witness(open:asSet():union(remedies):including(sets:any(arriving:asSet())))
end

---@package
function Coverer:pursue(goal)
  local remedies, gap = weft.list(), nil
  for proposal = 1, MOST_PROPOSALS + 1 do
    local met = self:unserved(goal, remedies)
    if not met or proposal > MOST_PROPOSALS then
      gap = met and TOO_VARIED or gap
      break
    end
    local run, missing = self.sets:finder(met):find(goal)
    if run then
      self:add(goal, run, met)
    else
      if missing and missing.is_unproved then
        gap = setmetatable({ is_partial = true }, { __index = missing })
      end
      gap = gap or missing
      local remedy = self:remedy(goal, met, math.huge)
      remedies:add(remedy and self.sets:meeting(remedy) or -self.sets.always)
    end
  end
  for _, segment in ipairs(goal) do
    self.gaps[segment] = gap or self.gaps[segment]
  end
end

---@param graph runs.Graph
---@param tracker runs.Tracker
---@param analysis features.Analysis
---@return family.Test[]
---@return table<runs.Segment, runs.Gap>
return function(graph, tracker, analysis)
  local sets = create_sets(graph, tracker, analysis)
  local self = setmetatable({ graph = graph, sets = sets, served = {}, tests = {}, gaps = {} }, Coverer)
  self.widener = create_widener(graph, tracker, sets)
  local met = assert(sets:witness({}))
  local basic = not graph.reactive and sets:finder(met):find({})
  if basic then
    self:add({}, basic, met)
  end
  for _, goal in ipairs(finder.goals(graph)) do
    self:pursue(goal)
  end
  return self.tests, self.gaps
end
