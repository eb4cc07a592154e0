-- Sets of a line's valid products, for finding the tests of one flow. A set is never listed: it is a literal of the
-- line's SAT solver, which holds for just those products. So -set is its complement.
local finder = require("transforms.diagrams.runs.finder")
local weft = require("weft")

---@class family.ProductSets
---@field always integer all products
---@field package analysis features.Analysis
---@field package graph runs.Graph
---@field package tracker runs.Tracker
---@field package overlaps table<string, boolean>
---@field package meets table<string, integer>
---@field package arrivals table<runs.Node|runs.Segment, integer>
---@field package finders table<string, runs.Finder>
local Sets = {}
Sets.__index = Sets

---@param condition string?
---@return integer
function Sets:meeting(condition)
  return self.analysis:literal(condition)
end

---@param left integer
---@param right integer
---@return integer
function Sets:both(left, right)
  if left == self.always or left == right then
    return right
  end
  local key = left .. " " .. right
  self.meets[key] = self.meets[key] or self.analysis.circuit:all({ left, right })
  return self.meets[key]
end

---@param sets integer[]
---@return integer
function Sets:any(sets)
  return self.analysis.circuit:any(sets)
end

---The products that are in no two of the sets.
---@param sets integer[]
---@return integer
function Sets:at_most_one(sets)
  local key = "one of " .. table.concat(sets, " ")
  self.meets[key] = self.meets[key] or self.analysis.circuit:within(sets, 0, 1)
  return self.meets[key]
end

---Whether some valid product is in both sets.
---@param left integer
---@param right integer
---@return boolean
function Sets:overlap(left, right)
  local key, solver = left .. " " .. right, self.analysis.solver
  if self.overlaps[key] == nil then
    self.overlaps[key] = solver:holds(left) and solver:holds(right) or solver:solve({ left, right })
  end
  return self.overlaps[key]
end

---The products that meet the conditions which every way to a node or segment passes.
---@param element runs.Node|runs.Segment
---@return integer
function Sets:arriving(element)
  local parent, unknown = self.graph.dominance().parent, {}
  while element and not self.arrivals[element] do
    unknown[#unknown + 1], element = element, parent[element]
  end
  local set = element and self.arrivals[element] or self.always
  for position = #unknown, 1, -1 do
    local condition = unknown[position].condition
    set = condition and self:both(set, self:meeting(condition)) or set
    self.arrivals[unknown[position]] = set
  end
  return set
end

---The conditions that some product in all of the sets meets.
---@param sets integer[]
---@return table<string, boolean>? met none if there is no such product
function Sets:witness(sets)
  local solver, met = self.analysis.solver, {}
  if not solver:solve(sets) then
    return nil
  end
  for _, condition in ipairs(self.graph.conditions) do
    met[condition] = solver:holds(self:meeting(condition))
  end
  return met
end

---@param met table<string, boolean>
---@return runs.Finder
function Sets:finder(met)
  local function meets(condition)
    return met[condition]
  end
  local key = table.concat(weft.list(self.graph.conditions):select(meets), "\0")
  self.finders[key] = self.finders[key] or finder.new(self.graph, self.tracker, meets)
  return self.finders[key]
end

---@param graph runs.Graph
---@param tracker runs.Tracker
---@param analysis features.Analysis
---@return family.ProductSets
return function(graph, tracker, analysis)
  local self = { graph = graph, tracker = tracker, analysis = analysis, always = analysis.always }
  self.overlaps = {}
  self.meets, self.arrivals, self.finders = {}, {}, setmetatable({}, { __mode = "v" })
  for _, condition in ipairs(graph.conditions) do
    analysis:literal(condition)
  end
  return setmetatable(self, Sets)
end
