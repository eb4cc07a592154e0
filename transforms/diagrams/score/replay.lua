-- Follows a written test through a diagram's flow. A test may fit in several ways, so all places that its steps can
-- lead to are kept, each with the ways to it; what lies on a way to the last step counts as taken.
local cells = require("transforms.suites.cells")
local coverage = require("transforms.diagrams.design.coverage")
local strings = require("weft.strings")
local tree = require("transforms.models.conditions.guards")
local walks = require("transforms.lib.graph")
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

---@class score.Place
---@field leg runs.Segment? none at the start
---@field done integer how many of the leg's steps are behind it
---@field memory runs.Memory after the whole leg
---@field ways {from: score.Place, label: runs.Label?}[]

---@class score.Replayer
---@field planner runs.Finder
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
  for _, conjunct in ipairs(node and tree.conjuncts(node) or { { key = guard } }) do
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

-- The bits of a leg's guards; none if the input lacks one. A variant's name may be left out.
local function bits_of(leg, input)
  local bits, claims = 0, leg.branch and leg.branch.object.claims
  if input.bits["else"] and claims and claims[1] and claims:forAll("negated") then
    return input.bits["else"]
  end
  for _, guard in ipairs(leg.guards) do
    for _, key in ipairs(guard_keys(guard, {})) do
      if not input.bits[key] and leg.branch.is_decided then
        return nil
      end
      bits = bits | (input.bits[key] or 0)
    end
  end
  return bits
end

local function place_in(places, key, leg, done, memory)
  if not places[key] then
    places[key] = { leg = leg, done = done, memory = memory, ways = {} }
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
  local knowledge, weight, open = self.planner.knowledge, self.planner.routes.weight, {}
  for position, place in ipairs(places) do
    open[position] =
      { leg = place.leg, done = place.done, memory = place.memory, ways = { { from = place } }, used = 0 }
  end
  for _, place in ipairs(open) do
    local node = not place.leg and self.planner.graph.start or place.done == #place.leg.steps and place.leg.target
    for _, leg in ipairs(node and node.legs or NONE) do
      local bits = weight[leg] and bits_of(leg, input)
      local memory = bits and knowledge:after(place.memory, leg)
      if memory then
        local used = place.used | bits
        local later = place_in(open, ("%p %d %s"):format(leg, used, knowledge.key(memory)), leg, 0, memory)
        later.used, later.ways[#later.ways + 1] = used, { from = place, label = leg.branch }
      end
    end
  end
  return open
end

-- At an end, or where no step and no end can follow.
---@package
function Replayer:is_at_end(place)
  local knowledge, weight, open = self.planner.knowledge, self.planner.routes.weight, { place }
  if not place.leg or place.done < #place.leg.steps or place.leg.target.final then
    return place.leg ~= nil and place.done == #place.leg.steps
  end
  for _, from in ipairs(open) do
    for _, leg in ipairs(from.leg.target.legs) do
      local memory = weight[leg] and knowledge:after(from.memory, leg)
      if memory and (leg.steps[1] or leg.target.final) then
        return false
      elseif memory then
        place_in(open, ("%p %s"):format(leg, knowledge.key(memory)), leg, 0, memory)
      end
    end
  end
  return true
end

---@package
---@return string? wrong_output what the step gives, if only that is amiss
function Replayer:advance(places, cell, found)
  local input, wrong_output = self:parse(cell.input), nil
  for _, place in ipairs(self:before_step(places, input)) do
    local step = place.leg and place.leg.steps[place.done + 1]
    local drawn, used = step and self:parse(step.action), self.is_lenient and input.all or place.used
    for key in next, drawn and drawn.bits or NONE do
      used = used | (input.bits[key] or 0)
    end
    local fits = drawn and drawn.action == input.action
    if used == input.all and fits and not gives(step, cell.output) then
      wrong_output = step.expected
    elseif used == input.all and (fits or input.action == "end" and self:is_at_end(place)) then
      local done = place.done + (fits and 1 or 0)
      local key = ("%p %d %s"):format(place.leg, done, self.planner.knowledge.key(place.memory))
      table.insert(
        place_in(found, key, place.leg, done, place.memory).ways,
        { from = place, label = fits and step or nil }
      )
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
    local key = ("%p %d %s"):format(place.leg, place.done, self.planner.knowledge.key(place.memory))
    table.insert(place_in(found, key, place.leg, place.done, place.memory).ways, { from = place })
  end
  return found, wrong_output
end

-- Each row with the cells that the product has, and whether a row before it in its point has others.
---@package
function Replayer:rows(test)
  local rows, skippable, most = cells.rows(test.inputs, test.outputs, test.variants), {}, 0
  self.is_lenient = false
  for position, row in ipairs(rows) do
    if row[1].heading and self.planner.graph.conditions[1] then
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

---@param test suite.ReadTest
---@return table<weft.Object, boolean> parts that it takes, as far as it is right
---@return string? cause why it is no run of the diagram
function Replayer:follow(test)
  local places, cause = { { done = 0, memory = self.planner.knowledge.nothing, ways = {} } }, nil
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

---@param planner runs.Finder
---@param line variability.Line
---@param chosen table<string, boolean> the features of the product
---@return score.Replayer
return function(planner, line, chosen)
  return setmetatable({ planner = planner, line = line, chosen = chosen, inputs = {} }, Replayer)
end
