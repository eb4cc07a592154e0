-- Tests that a program can run. A test of a whole product line becomes a run for each variant of its widest variation
-- point. A run asks which features the product has: it takes its own variant where it can, else another or none.
--
-- A course is a test's steps and variation points, in order. A point has a column for each variant, which holds a
-- course again. A column that `is_round` leads round the variants, for products that have none of them. The runs of a
-- test are numbered, and that number is their turn: on turn N, each point takes its Nth slot.
local formula = require("transforms.models.conditions.formulas")
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

local runs = {}

---@class suites.Block steps that are taken on some products only
---@field condition string?
---@field steps suites.Step[] one without an action only makes its guard hold

---@class suites.Run
---@field id string
---@field name? string
---@field needs string? what the product under test must meet
---@field blocks suites.Block[]
---@field size integer its steps in all

---@class suites.Slot one of the ways to go through a variation point
---@field column family.Column
---@field turn integer the run of the points inside it

local slots_of

local function width(course)
  local widest = 1
  for _, item in ipairs(course) do
    widest = item.columns and math.max(widest, #slots_of(item)) or widest
  end
  return widest
end

-- The way round absent variants needs no run of its own: the first one takes it.
---@return suites.Slot[]
function slots_of(point)
  if not point.slots then
    local slots, has_variant = {}, not weft.list(point.columns):forAll("is_round")
    for position, column in ipairs(point.columns) do
      local is_taken_anyway = column.is_round and (has_variant or position > 1)
      for turn = is_taken_anyway and 2 or 1, width(column.items) do
        slots[#slots + 1] = { column = column, turn = turn }
      end
    end
    point.slots = slots
  end
  return point.slots
end

local function open_points(course, turn)
  return weft.list(course):select(function(item)
    return item.columns ~= nil and #slots_of(item) >= math.max(turn, 2)
  end)
end

-- The products for which a run does something that no other does, and the variant that it is named after.
local function wanted(course, turn)
  local conditions, name = weft.list(), nil
  for _, point in ipairs(open_points(course, turn)) do
    local slot = slots_of(point)[turn]
    local inner, inner_name = wanted(slot.column.items, slot.turn)
    name = name or inner_name and slot.column.name .. "-" .. inner_name or slot.column.name
    conditions:add(formula.join("&", { slot.column.condition, inner }))
    for _, column in ipairs(turn == 1 and point.columns or {}) do
      conditions:add(column.is_round and column ~= slot.column and column.condition or nil)
    end
  end
  return formula.join("|", conditions:asSet()), name
end

local function add_blocks(run, course, turn, conditions, is_needed)
  local condition, open = formula.join("&", conditions:asSet()), open_points(course, turn)
  for _, item in ipairs(course) do
    if item.columns then
      local slot = slots_of(item)[turn] or slots_of(item)[1]
      local has_round = turn == 1 and weft.list(item.columns):exists("is_round")
      -- What the run needs of the product then picks this point's variant, so its steps need no condition.
      local is_decisive = is_needed and #open == 1 and open[1] == item
      local is_sure = #item.columns == 1 or is_decisive and not has_round
      local passed = weft.list()
      for _, column in ipairs(weft.list({ slot.column }):union(is_sure and {} or item.columns):asSet()) do
        local own = is_sure and conditions or conditions:including(column.condition):union(passed)
        add_blocks(run, column.items, column == slot.column and slot.turn or 1, own, is_sure and is_decisive)
        passed:add(not item.is_exclusive and formula.negate(column.condition) or nil)
      end
    else
      local block = run.blocks[#run.blocks]
      if not block or block.condition ~= condition then
        block = { condition = condition, steps = {} }
        run.blocks[#run.blocks + 1] = block
      end
      block.steps[#block.steps + 1], run.size = item, run.size + 1
    end
  end
end

---@param test suites.Test
---@return suites.Run[]
function runs.of(test)
  if not test.course then
    return {
      { id = test.id, name = test.name, needs = test.needs, blocks = { { steps = test.steps } }, size = #test.steps },
    }
  end
  local result = {}
  for turn = 1, width(test.course) do
    local own, name = wanted(test.course, turn)
    local needs = formula.join("&", weft.list({ test.needs }):including(own):asSet())
    result[turn] =
      { id = name and test.id .. "-" .. name or test.id, name = test.name, needs = needs, blocks = {}, size = 0 }
    add_blocks(result[turn], test.course, turn, weft.list(), true)
  end
  return result
end

---The steps that a run takes on one product. A guard that stands alone goes with the next.
---@param run suites.Run
---@param chosen table<string, boolean> its features
---@return suites.Step[]
function runs.steps_on(run, chosen)
  local steps, waiting = {}, weft.list()
  for _, block in ipairs(run.blocks) do
    for _, step in ipairs(formula.holds(block.condition, chosen) and block.steps or {}) do
      if step.input then
        local input = waiting[1] and wording.input(waiting, step.input)
        steps[#steps + 1], waiting = input and setmetatable({ input = input }, { __index = step }) or step, weft.list()
      else
        waiting:addAll(step.given)
      end
    end
  end
  return steps
end

---A test as fixed sequences of steps: each a run of some valid product, and together all the steps that it has.
---@param test suites.Test
---@param line variability.Line?
---@return suites.Test[]
function runs.fixed(test, line)
  local fixed = {}
  for _, run in ipairs(runs.of(test)) do
    local missing = weft.list(run.blocks):collect("condition"):asSet()
    local earlier = #fixed
    repeat
      local chosen = test.course and assert(line):analysis():product(run.needs, missing) or {}
      local left = missing:reject(function(condition)
        return formula.holds(condition, chosen)
      end)
      local is_useful = #left < #missing or #fixed == earlier
      fixed[#fixed + 1] = is_useful and { id = run.id, name = run.name, steps = runs.steps_on(run, chosen) } or nil
      missing = left
    until not (is_useful and missing[1])
  end
  return fixed
end

return runs
