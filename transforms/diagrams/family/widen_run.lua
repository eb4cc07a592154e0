-- Widens a run of one product to a test of as many products as it can serve.
--
-- The result is a list of items: segments that all those products take, and variation points. A point has columns side
-- by side, each with a condition and items of its own. Where the run takes a variant, what only that variant leads to
-- is the first column of a point. Each other variant gets a column beside it, if it has a way to the same exit; so may
-- the way round them all.
--
-- A product takes whichever columns it has, in any mix. So a column is added only if the rest of the test stays legal
-- after it, from every memory that the columns before may leave.
local formula = require("transforms.models.conditions.formulas")
local search = require("transforms.diagrams.runs.search")
local weft = require("weft")

---@alias family.Item runs.Segment|family.Point

---@class family.Column
---@field name string
---@field condition string the products that can run it
---@field is_round boolean? it is the way round, for products that lack the other columns' variants
---@field group string? shared by the variants of one choice
---@field items any[]

---@class family.Point
---@field columns family.Column[]
---@field is_exclusive boolean? no product has two of the columns

---@class family.Rest what is left of a test: the segments from `first` on, and then `outer`
---@field segments runs.Segment[]
---@field first integer
---@field outer family.Rest?

---@class family.Widener
---@field graph runs.Graph
---@field tracker runs.Tracker
---@field sets family.ProductSets
---@field package points table a trie of the segments of one column
---@field package ways table<runs.Segment, table<string, runs.Segment[]|false>>
local Widener = {}
Widener.__index = Widener

local MOST_MEMORIES, WORK = 100, 20000
local MAXIMUM_NESTING = 1000

local function choice_weight(segment)
  return segment.branch and segment.branch.choice and 1 or 0
end

-- The plainest legal way from a variant's segment to an exit, through nothing that other variants lead to as well.
---@package
function Widener:way_to(segment, exit, memory)
  local known, key = self.ways[segment] or {}, exit.index .. ":" .. self.tracker.key(memory)
  self.ways[segment] = known
  if known[key] == nil then
    local met, dominates = self.sets:witness({ self.sets:arriving(segment) }), self.graph.dominance().dominates
    local weight = setmetatable({}, {
      __index = function(_, inner)
        local is_inside = inner == segment or not self.graph.reactive and dominates(segment, inner)
        local is_open = is_inside and met and (not inner.condition or met[inner.condition])
        return is_open and choice_weight(inner) or nil
      end,
    })
    local query = { tracker = self.tracker, weight = weight, start = segment.source, memory = memory, budget = WORK }
    query.wanted, query.near, query.rest = { [segment] = true }, search.ANYWHERE, search.ANYWHERE
    function query.arrives(node)
      return node == exit
    end
    local run = search.run(query).run
    known[key] = run and run.segments or false
  end
  return known[key] or nil
end

local function is_novel(memory, known)
  for _, belief in ipairs(memory) do
    if not known[belief] then
      return true
    end
  end
  return false
end

-- The memories that the segments leave, and the most changes that they take; nothing if they are illegal from one.
-- Topics do not bear on each other, so a memory is kept only for a belief that no other has.
---@package
function Widener:spread(memories, segments, found)
  local most = 0
  found = found or {}
  for _, memory in ipairs(memories) do
    local later, changes = self.tracker:after_all(memory, segments)
    if not later then
      return nil, 0
    end
    if not found[1] or is_novel(later, found) then
      found[#found + 1] = later
    end
    most = math.max(most, changes)
    for _, belief in ipairs(later) do
      found[belief] = true
    end
  end
  return found, most
end

---@package
function Widener:changes_in(rest, memory)
  local total = 0
  while rest and memory do
    local changes
    memory, changes = self.tracker:after_all(memory, rest.segments, rest.first)
    total, rest = total + changes, rest.outer
  end
  return memory and total or math.huge
end

-- A column must bring no change that its products could do without, in itself or in the rest.
---@package
function Widener:fits(way, memories, accepted, rest)
  local after, changes = self:spread(memories, way)
  if not after or changes > select(2, self.tracker:after_all(self.tracker.nothing, way)) then
    return false
  end
  return weft.list(after):forAll(function(memory)
    return not is_novel(memory, accepted)
      or #accepted < MOST_MEMORIES and self:changes_in(rest, memory) <= self:changes_in(rest, accepted[1])
  end)
end

local function name_of(condition)
  local lacked = formula.denied_name(condition)
  return lacked and "not " .. lacked or (condition:gsub("^!", "not "))
end

---@package
function Widener:column(segments, condition, memories, place)
  local branch = segments[1].branch or {}
  local items, needs, after = self:items(segments, memories, place, 2)
  local column =
    { name = branch.variant or name_of(condition), items = items, group = branch.group, segment = segments[1] }
  column.condition, column.is_round = formula.join("&", { condition, needs }), not branch.variant
  return column, after
end

---@package
---@return family.Point
---@return string? needs
---@return runs.Memory[]
function Widener:point(own, memories, place)
  local sets, source, exit = self.sets, own[1].source, own[#own].target
  local first, after = self:column(own, own[1].condition, memories, place)
  local columns, shown = weft.list({ first }), { [own[1].condition] = true }
  local function needs()
    local any = formula.join("|", columns:collect("condition"))
    return sets:overlap(sets:arriving(source), -sets:meeting(any)) and any or nil
  end
  local function try(segment, condition)
    local way = not shown[condition] and self:way_to(segment, exit, memories[1])
    if way and self:fits(way, memories, after, place.rest) then
      local column, later = self:column(way, condition, memories, { rest = place.rest, depth = place.depth })
      shown[condition], columns[#columns + 1] = true, column
      self:spread(later, {}, after)
    end
  end
  local others = weft.list(place.goal and {} or source.outgoing):sortBy(choice_weight)
  for _, segment in ipairs(others:select("condition")) do
    try(segment, segment.condition)
  end
  for _, segment in ipairs(others:reject("condition")) do
    local lacking = needs()
    if lacking then
      try(segment, formula.negate(lacking))
    end
  end
  local order = weft.list(source.outgoing)
  columns = #columns == 1 and columns or columns:sortBy(function(column)
    return order:indexOf(column.segment)
  end)
  return { columns = columns }, needs(), after
end

-- Where no guard bears on another, tests that go through a variant alike share the point.
---@package
function Widener:shared_point(own, memories, place)
  if place.goal or not self.tracker.is_empty then
    return self:point(own, memories, place)
  end
  local known = self.points
  for _, segment in ipairs(own) do
    known[segment] = known[segment] or {}
    known = known[segment]
  end
  if not known.point then
    known.point, known.needs = self:point(own, memories, place)
  end
  return known.point, known.needs, memories
end

---@package
---@param place {goal: integer?, rest: family.Rest?, depth: integer}
---@param position integer of the first segment that may be a variant
---@return family.Item[]
---@return string? needs
---@return runs.Memory[]
function Widener:items(segments, memories, place, position)
  if place.depth > MAXIMUM_NESTING then
    weft.raise("limit/depth", self.graph.flow, "its variants are nested more than %d deep", MAXIMUM_NESTING)
  end
  local items, needs, dominates =
    table.move(segments, 1, position - 1, 1, {}), weft.list(), self.graph.dominance().dominates
  local common = table.move(items, 1, #items, 1, {})
  while segments[position] do
    local segment, last = segments[position], position
    if segment.condition then
      while segments[last + 1] and not self.graph.reactive and dominates(segment, segments[last].target) do
        last = last + 1
      end
      local has_goal = place.goal and position <= place.goal and place.goal <= last
      local inner = { rest = { segments = segments, first = last + 1, outer = place.rest }, depth = place.depth + 1 }
      inner.goal = has_goal and place.goal - position + 1 or nil
      local own = table.move(segments, position, last, 1, {})
      items[#items + 1], needs[#needs + 1], memories = self:shared_point(own, (self:spread(memories, common)), inner)
      common = {}
    else
      items[#items + 1], common[#common + 1] = segment, segment
    end
    position = last + 1
  end
  return items, formula.join("&", needs:asSet()), assert((self:spread(memories, common)))
end

---The items without the columns that none of the products has.
---@param items family.Item[]
---@param products integer
---@return family.Item[]
function Widener:narrow(items, products)
  local sets, narrowed = self.sets, {}
  for position, item in ipairs(items) do
    if item.columns and not item[products] then
      local columns, own = {}, {}
      for _, column in ipairs(item.columns) do
        local meeting = sets:meeting(column.condition)
        if sets:overlap(products, meeting) then
          local is_nested = weft.list(column.items):exists("columns")
          local inner = is_nested and self:narrow(column.items, sets:both(products, meeting)) or column.items
          columns[#columns + 1], own[#own + 1] = setmetatable({ items = inner }, { __index = column }), meeting
        end
      end
      item[products] =
        { columns = columns, is_exclusive = #own < 2 or not sets:overlap(sets.always, -sets:at_most_one(own)) }
    end
    narrowed[position] = item.columns and item[products] or item
  end
  return narrowed
end

---@param run runs.Run
---@return family.Item[] items
---@return string? needs what a product must meet for the test to apply
function Widener:widen(run)
  local items, needs = self:items(run.segments, { self.tracker.nothing }, { goal = run.goal, depth = 0 }, 1)
  return items, needs
end

---@param graph runs.Graph
---@param tracker runs.Tracker
---@param sets family.ProductSets
---@return family.Widener
return function(graph, tracker, sets)
  return setmetatable({ graph = graph, tracker = tracker, sets = sets, ways = {}, points = {} }, Widener)
end
