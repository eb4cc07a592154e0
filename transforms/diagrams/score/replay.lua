-- Follows a written test through a diagram's flow. A test may fit in several ways, so all places that its steps can
-- lead to are kept, each with the ways to it. What lies on a way to the last step counts as taken.
--
-- Each thing that an input's guards say has a bit. A step fits only if the branches before it have used all those bits.
local cells = require("transforms.suites.cells")
local coverage = require("transforms.diagrams.design.coverage")
local guard_trees = require("transforms.models.conditions.guards")
local strings = require("weft.strings")
local walks = require("transforms.lib.graph")
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

---@class score.Place
---@field segment runs.Segment? none at the start
---@field done integer how many of the segment's steps are behind it
---@field memory runs.Memory after the whole segment
---@field ways {from: score.Place, label: runs.Label?}[]

---@class score.Replayer
---@field finder runs.Finder
---@field package line variability.Line
---@field package chosen table<string, boolean>
---@field package is_lenient boolean? the test at hand has variants, and so may show guards that only others read
---@field package inputs table<string, {action: string, bits: table<string, integer>, all: integer}>
local Replayer = {}
Replayer.__index = Replayer

local GUARD_BITS = 62
local NONE = {}

local function guard_keys(guard, keys)
  local node = wording.condition(guard:match("^then (.*)") or guard:match("^with .-: (.*)") or guard)
  for _, conjunct in ipairs(node and guard_trees.conjuncts(node) or { { key = guard } }) do
    keys[#keys + 1] = conjunct.key
  end
  return keys
end

-- An input as its action, and a bit for each thing that its guards say.
---@package
function Replayer:parse(input)
  if not self.inputs[input] then
    local parsed, keys = { bits = {}, all = 0 }, {}
    local action = strings.squeeze(input) or ""
    repeat
      local guard, rest = action:match(action:find("^%b[] ") and "^(%b[]) (.+)$" or "^(%[.-%]) (.+)$")
      action, keys = rest or action, guard and guard_keys(guard:sub(2, -2), keys) or keys
    until not guard
    for position, key in ipairs(keys) do
      parsed.bits[key] = parsed.bits[key] or (1 << position % GUARD_BITS)
      parsed.all = parsed.all | parsed.bits[key]
    end
    parsed.action, self.inputs[input] = action, parsed
  end
  return self.inputs[input]
end

-- The bits of a segment's guards; none if the input lacks one. A variant's name may be left out.
local function bits_of(segment, input)
  local bits, claims = 0, segment.branch and segment.branch.object.claims
  if input.bits["else"] and claims and claims[1] and claims:forAll("negated") then
    return input.bits["else"]
  end
  for _, guard in ipairs(segment.guards) do
    for _, key in ipairs(guard_keys(guard, {})) do
      if not input.bits[key] and segment.branch.is_decided then
        return nil
      end
      bits = bits | (input.bits[key] or 0)
    end
  end
  return bits
end

local function place_in(places, key, segment, done, memory)
  if not places[key] then
    places[key] = { segment = segment, done = done, memory = memory, ways = {} }
    places[#places + 1] = places[key]
  end
  return places[key]
end

local function gives(step, output)
  local expected, written = strings.squeeze(step.expected), strings.squeeze(output)
  return not output or written == expected or (written or ""):sub(-#expected - 2) == "; " .. expected
end

-- The places after the branches that an input's guards allow, each with the bits that those used.
---@package
function Replayer:before_step(places, input)
  local tracker, weight, open = self.finder.tracker, self.finder.routes.weight, {}
  for position, place in ipairs(places) do
    open[position] =
      { segment = place.segment, done = place.done, memory = place.memory, ways = { { from = place } }, used = 0 }
  end
  for _, place in ipairs(open) do
    local node = not place.segment and self.finder.graph.start
      or place.done == #place.segment.steps and place.segment.target
    for _, segment in ipairs(node and node.outgoing or NONE) do
      local bits = weight[segment] and bits_of(segment, input)
      local memory = bits and tracker:after(place.memory, segment)
      if memory then
        local used = place.used | bits
        local later = place_in(open, ("%p %d %s"):format(segment, used, tracker.key(memory)), segment, 0, memory)
        later.used, later.ways[#later.ways + 1] = used, { from = place, label = segment.branch }
      end
    end
  end
  return open
end

-- At an end, or where no step and no end can follow.
---@package
function Replayer:is_at_end(place)
  local tracker, weight, open = self.finder.tracker, self.finder.routes.weight, { place }
  if not place.segment or place.done < #place.segment.steps or place.segment.target.final then
    return place.segment ~= nil and place.done == #place.segment.steps
  end
  for _, from in ipairs(open) do
    for _, segment in ipairs(from.segment.target.outgoing) do
      local memory = weight[segment] and tracker:after(from.memory, segment)
      if memory and (segment.steps[1] or segment.target.final) then
        return false
      elseif memory then
        place_in(open, ("%p %s"):format(segment, tracker.key(memory)), segment, 0, memory)
      end
    end
  end
  return true
end

---@package
function Replayer:arrive(found, from, done, step)
  local key = ("%p %d %s"):format(from.segment, done, self.finder.tracker.key(from.memory))
  table.insert(place_in(found, key, from.segment, done, from.memory).ways, { from = from, label = step })
end

---@package
---@return string? wrong_output what the step gives, if only that is amiss
function Replayer:advance(places, cell, found)
  local input, wrong_output = self:parse(cell.input), nil
  for _, place in ipairs(self:before_step(places, input)) do
    local step = place.segment and place.segment.steps[place.done + 1]
    local drawn, used = step and self:parse(step.action), self.is_lenient and input.all or place.used
    for key in next, drawn and drawn.bits or NONE do
      used = used | (input.bits[key] or 0)
    end
    local fits, has_all_guards = drawn and drawn.action == input.action, used == input.all
    if has_all_guards and fits and not gives(step, cell.output) then
      wrong_output = step.expected
    elseif has_all_guards and fits then
      self:arrive(found, place, place.done + 1, step)
    elseif has_all_guards and input.action == "end" and self:is_at_end(place) then
      self:arrive(found, place, place.done)
    end
  end
  return wrong_output
end

-- A product takes the step of one of its variants, or those of all in turn. It may take none if it has none, or
-- another that is shorter.
---@package
function Replayer:advance_variants(places, row, may_skip)
  local found, in_turn, wrong_output = {}, places, nil
  for _, cell in ipairs(row) do
    local later = {}
    wrong_output = self:advance(places, cell, found) or wrong_output
    self:advance(in_turn, cell, later)
    in_turn = later
  end
  for _, place in ipairs(weft.list(in_turn):union(may_skip and places or {})) do
    self:arrive(found, place, place.done)
  end
  return found, wrong_output
end

-- Each row with the cells that the product has, and whether a row before it in its point has others.
---@package
function Replayer:rows(test)
  local rows, skippable, most = cells.rows(test.inputs, test.outputs, test.variants), {}, 0
  self.is_lenient = false
  for position, row in ipairs(rows) do
    if row[1].heading and self.finder.graph.conditions[1] then
      rows[position] = weft.list(row):select(function(cell)
        return cells.is_for(cell, self.line, self.chosen)
      end)
      most, self.is_lenient = math.max(most, #rows[position]), true
      skippable[position] = #rows[position] < most
    else
      rows[position], most = { { input = test.inputs[position], output = test.outputs and test.outputs[position] } }, 0
    end
  end
  return rows, skippable
end

---@param test suites.ReadTest
---@return table<weft.Object, boolean> parts that it takes, as far as it is right
---@return string? cause why it is no run of the diagram
function Replayer:follow(test)
  local places, cause = { { done = 0, memory = self.finder.tracker.nothing, ways = {} } }, nil
  local rows, skippable = self:rows(test)
  for number, row in ipairs(rows) do
    local found = {}
    local wrong_output
    if #row == 1 and not skippable[number] then
      wrong_output = self:advance(places, row[1], found)
    else
      found, wrong_output = self:advance_variants(places, row, skippable[number])
    end
    if not found[1] then
      local input = test.inputs[number]
      cause = wrong_output
          and ("'%s' gives '%s' in the diagram, not '%s'"):format(input, wrong_output, test.outputs[number])
        or ("the diagram does not allow '%s' here"):format(input)
      cause = ("step %d: %s"):format(number, cause)
      break
    end
    places = found
  end
  local parts = {}
  walks.reach(places, function(place)
    for _, way in ipairs(place.ways) do
      if way.label then
        coverage.mark(parts, way.label, true)
      end
    end
    return weft.list(place.ways):collect("from")
  end)
  return parts, cause
end

---@param finder runs.Finder
---@param line variability.Line
---@param chosen table<string, boolean> the features of the product
---@return score.Replayer
return function(finder, line, chosen)
  return setmetatable({ finder = finder, line = line, chosen = chosen, inputs = {} }, Replayer)
end
