-- From the segments of a test to its course: the steps that a tester reads, each with the guards passed since the one
-- before, and the variation points between them. A step that recurs is one table, so steps can be compared by identity.
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

---@class design.Step: suites.Step
---@field label runs.Label
---@field guards string[]

---@class design.Steps
---@field package names_features boolean a variant's name is shown as its guard
---@field package known table<runs.Label, table<any, design.Step>> by their texts, and by the one segment before them
---@field package points table<family.Point, family.Point> with steps in place of segments
---@field package tails table<runs.Segment, design.Step[]>
local Steps = {}
Steps.__index = Steps

local NONE = {}

---@param passed runs.Segment[]
---@param names_features boolean?
---@return string[] guards
local function guards_of(passed, names_features)
  local guards = {}
  for _, segment in ipairs(passed) do
    local is_shown = names_features or not segment.condition or segment.branch.is_decided
    table.move(segment.guards, 1, is_shown and #segment.guards or 0, #guards + 1, guards)
  end
  return wording.stack(guards)
end

---@param label runs.Label
---@param passed runs.Segment[] the branches since the step before
---@return design.Step
function Steps:step(label, passed)
  local only = not passed[2] and (passed[1] or NONE)
  local known = self.known[label] or {}
  if known[only] then
    return known[only]
  end
  local guards, stated, via = guards_of(passed, self.names_features), {}, {}
  for _, segment in ipairs(passed) do
    stated[#stated + 1], via[#via + 1] = segment.branch.expected, segment.branch.origin
  end
  local input = wording.input(guards, label.action)
  local output = stated[1] and weft.list(stated):including(label.expected):join("; ") or label.expected
  local key = stated[1] and input .. "\n" .. output or input
  self.known[label] = known
  known[key] = known[key]
    or {
      label = label,
      input = input,
      output = output,
      action = label.action,
      guards = guards,
      given = weft.list(passed):exists("condition") and guards_of(passed) or guards,
      guard = wording.conjunction(guards),
      closing = label.closing,
      sender = label.sender or nil,
      receiver = label.receiver or nil,
      origin = not label.closing and label.origin or nil,
      via = via[1] and via,
      element = label.element,
      file = label.file,
      line = label.line > 0 and label.line or nil,
    }
  known[only or key] = known[key]
  return known[key]
end

---The steps of a segment after its first.
---@param segment runs.Segment
---@return design.Step[]
function Steps:tail(segment)
  if segment.steps[2] and not self.tails[segment] then
    self.tails[segment] = {}
    for position = 2, #segment.steps do
      self.tails[segment][position - 1] = self:step(segment.steps[position], NONE)
    end
  end
  return self.tails[segment] or NONE
end

---@package
function Steps:point(point)
  if not self.points[point] then
    self.points[point] = { columns = {}, is_exclusive = point.is_exclusive }
    for position, column in ipairs(point.columns) do
      self.points[point].columns[position] = setmetatable({ items = self:course(column.items) }, { __index = column })
    end
  end
  return self.points[point]
end

---@param items family.Item[]
---@return suites.Course
function Steps:course(items)
  local course, passed = {}, {}
  local function add_guards()
    local guards = guards_of(passed)
    course[#course + 1], passed = guards[1] and { guards = guards, given = guards }, {}
  end
  for _, item in ipairs(items) do
    if item.columns then
      add_guards()
      course[#course + 1] = self:point(item)
    else
      passed[#passed + 1] = item.branch and item
      if item.steps[1] then
        course[#course + 1], passed = self:step(item.steps[1], passed), passed[1] and {} or passed
        local tail = self:tail(item --[[@as runs.Segment]])
        table.move(tail, 1, #tail, #course + 1, course)
      end
    end
  end
  add_guards()
  return course
end

---@param names_features boolean
---@return design.Steps
return function(names_features)
  return setmetatable({ names_features = names_features, known = {}, tails = {}, points = {} }, Steps)
end
