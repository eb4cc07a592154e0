-- A way that ends with no further step is tested by a step of its own, which says what must not happen.
local formula = require("transforms.models.conditions.formulas")
local needs = require("transforms.suites.needs")
local segments = require("transforms.diagrams.runs.segments")
local weft = require("weft")
local words = require("weft.words")

---@class design.Closer
---@field package passable fun(segment: runs.Segment): boolean
---@field package view design.OutsideView?
---@field package steps table<string, runs.Label>
local Closer = {}
Closer.__index = Closer

local MOST_NAMED = 4

-- What the ways that were not taken would have done first.
---@package
function Closer:forbidden(passed)
  local view, actions = self.view, weft.list()
  local is_seen = view and view.is_seen
  for _, taken in ipairs(passed) do
    for _, segment in ipairs(taken.source.outgoing) do
      local is_other_way = segment ~= taken and self.passable(segment)
      for _, step in ipairs(is_other_way and segments.first_steps(segment, self.passable, is_seen) or {}) do
        actions[#actions + 1] = (not view or view.is_output(step)) and ("'%s'"):format(step.action) or nil
      end
    end
  end
  return actions:asSet()
end

---@package
function Closer:closing_segment(passed, goes_round)
  local forbidden, last = self:forbidden(goes_round and { passed[#passed] } or passed), passed[#passed].branch
  local expected = "Nothing further happens" .. (goes_round and " in this round" or "")
  if forbidden[1] then
    expected = ("%s: %s must not follow"):format(expected, words.some(forbidden, ", ", nil, MOST_NAMED))
  end
  local key = ("%p %s"):format(last, expected)
  local step = { action = "end", expected = expected, closing = true, parts = {}, object = false }
  self.steps[key] = self.steps[key] or setmetatable(step, { __index = last })
  return { steps = { self.steps[key] }, guards = {} }
end

-- The decisions passed since the last step, and the products on which there are any: true for all, false for none.
local function unfinished(items, passed, where)
  for _, item in ipairs(items) do
    if item.columns then
      local conditions, common, last, is_everywhere = {}, nil, nil, true
      for _, column in ipairs(item.columns) do
        local own, inner = unfinished(column.items, passed, where)
        if inner then
          conditions[#conditions + 1] = formula.join("&", { column.condition, inner ~= true and inner or nil })
        end
        if own[1] then
          common = common and common:intersection(own) or weft.list(own):toArray()
        end
        last, is_everywhere = own[#own] or last, is_everywhere and inner == true
      end
      passed = common and common[1] and common or { last }
      where = is_everywhere or formula.join("|", conditions) or false
    elseif item.steps[1] then
      passed, where = {}, false
    elseif item.branch and item.branch.is_decided then
      passed, where = weft.list(where == true and passed or {}):including(item), true
    end
  end
  return passed, where
end

---@package
function Closer:close_after(items, passed, where)
  local last = #items
  while last > 0 and not items[last].columns and not items[last].steps[1] do
    if items[last].branch and items[last].branch.is_decided then
      break
    end
    last = last - 1
  end
  local first = last
  while first > 1 and (items[first].columns or not items[first].steps[1]) do
    first = first - 1
  end
  local point = items[last] and items[last].columns and items[last]
  passed, where = unfinished(table.move(items, math.max(first, 1), point and last - 1 or last, 1, {}), passed, where)
  if point then
    -- Other tests may share the point.
    items[last] = { columns = {}, is_exclusive = point.is_exclusive }
    for position, column in ipairs(point.columns) do
      local own = table.move(column.items, 1, #column.items, 1, {})
      self:close_after(own, passed, where)
      items[last].columns[position] = setmetatable({ items = own }, { __index = column })
    end
  elseif where == true then
    -- A way back round a loop with no step in it cannot change the loop's guard, so its test ends there.
    local reached = items[#items].target
    items[#items + 1] = self:closing_segment(passed, reached and not reached.final and reached.outgoing[1] ~= nil)
  elseif type(where) == "string" then
    local rest, closed = formula.negate(where), { self:closing_segment(passed) }
    local closing = { name = needs.words(where), condition = where, items = closed, is_round = true }
    local others = { name = needs.words(rest), condition = rest, items = {}, is_round = true }
    items[#items + 1] = { columns = { closing, others }, is_exclusive = true }
  end
end

---Adds the closing step where one is due.
---@param items family.Item[]
function Closer:close(items)
  self:close_after(items, {}, false)
end

---@param passable fun(segment: runs.Segment): boolean whether every product under test has a segment
---@param view design.OutsideView?
---@return design.Closer
return function(passable, view)
  return setmetatable({ passable = passable, view = view, steps = {} }, Closer)
end
