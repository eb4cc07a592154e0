-- Tracks what the guards along a run have established, and whether that can have changed since. Topics, readings and
-- readers are those of guard_topics.lua.
--
--   fact    a literal that was found to hold, with a bit for each reader that has received ("heard") a message since
--   belief  the facts on one topic
--   memory  the beliefs at one place of a run, without those that no later guard can read
--
-- A guard may go against a fact only if its own reader has heard something since. That is a change, and a good test has
-- few. The facts of a belief never contradict each other. Equal beliefs are one table, and never altered, so what a
-- guard or a step does to one is worked out once, and kept in its `after`.
local guard_topics = require("transforms.diagrams.runs.guard_topics")
local tables = require("weft.tables")
local weft = require("weft")

---@class runs.Belief
---@field id integer
---@field topic runs.Topic
---@field facts {literal: integer, heard: integer}[]
---@field loop string? the loop on this topic that has started a round
---@field is_stale boolean every reader has heard something since each fact
---@field after table<runs.Reading|table, any>

---@class runs.Memory beliefs in the order of their topics; never changed
---@field [integer] runs.Belief
---@field expires integer the last node index at which all of them matter
---@field is_stale boolean

---@class runs.Tracker
---@field nothing runs.Memory the one at the start
---@field is_empty boolean no guard bears on another
---@field readings table<runs.Label, runs.Reading[]> by branch
---@field package beliefs table<string, runs.Belief>
---@field package blanks table<runs.Topic, runs.Belief> those with no facts
---@field package audiences table<runs.Segment|string, table>
---@field package count integer
local Tracker = {}
Tracker.__index = Tracker

local NONE = {}

local function all_readers(topic)
  local bits = guard_topics.ANYONE
  for _, bit in next, topic.readers do
    bits = bits | bit
  end
  return bits
end

---@package
function Tracker:belief(topic, facts, loop)
  table.sort(facts, function(left, right)
    return left.literal < right.literal
  end)
  local parts, everyone, is_stale = { topic.number, loop or "" }, all_readers(topic), true
  for _, fact in ipairs(facts) do
    parts[#parts + 1], is_stale = fact.literal .. ":" .. fact.heard, is_stale and fact.heard == everyone
  end
  local key = table.concat(parts, " ")
  if not self.beliefs[key] then
    self.count = self.count + 1
    self.beliefs[key] = { id = self.count, topic = topic, facts = facts, loop = loop, is_stale = is_stale, after = {} }
  end
  return self.beliefs[key]
end

-- The facts that a reading leaves standing, and whether it had to drop one; else a fact that rules it out.
local function reconcile(belief, reading)
  local theory, literals = reading.topic.theory, weft.list(reading.literals):toArray()
  -- A round of a loop can change the loop's own guard, or the loop would never end.
  local reader = reading.loop and reading.loop == belief.loop and guard_topics.ANYONE or reading.reader
  if theory:allows(literals:union(weft.list(belief.facts):collect("literal"))) then
    return belief.facts, false
  end
  local kept, loose, changed = {}, {}, false
  for _, fact in ipairs(belief.facts) do
    table.insert(fact.heard & reader == 0 and kept or loose, fact)
    literals[#literals + 1] = fact.heard & reader == 0 and fact.literal or nil
  end
  if not theory:allows(literals) then
    return nil, weft.list(kept):any(function(fact)
      return theory.circuit.solver:failed(fact.literal)
    end)
  end
  for _, fact in ipairs(loose) do
    literals[#literals + 1] = fact.literal
    if theory:allows(literals) then
      kept[#kept + 1] = fact
    else
      literals[#literals], changed = nil, true
    end
  end
  return kept, changed
end

-- The belief after a reading, and the changes that it takes; no belief if the branch cannot be taken.
---@package
function Tracker:read(belief, reading)
  local kept, detail = reconcile(belief, reading)
  local topic = reading.topic
  if not kept then
    return { against = detail and topic.said[detail.literal] }
  end
  for _, operand in ipairs(reading.operands or NONE) do
    if reconcile(belief, operand) then
      return {}
    end
  end
  -- After "n > 5", an earlier "n > 3" rules out nothing more, and would only tell memories apart; unless it
  -- still binds one reader when another has changed the first.
  local everyone = all_readers(topic)
  local facts = weft.list(kept):select(function(fact)
    local outlasts = fact.heard ~= everyone and (topic.has_loop or topic.reader_count > 1)
    return not weft.list(reading.literals):includes(fact.literal)
      and (outlasts or topic.theory:allows(weft.list(reading.literals):including(-fact.literal)))
  end)
  for _, literal in ipairs(weft.list(reading.literals):asSet()) do
    facts[#facts + 1] = { literal = literal, heard = 0 }
  end
  local loop = belief.loop
  if reading.enters then
    loop = reading.loop
  elseif loop == reading.loop then
    loop = nil
  end
  return { belief = self:belief(topic, facts, loop), changes = detail and 1 or 0 }
end

-- The lifelines that a segment's steps reach. A ref with no body reaches those that it covers.
---@package
function Tracker:audience(segment)
  local names, everyone = weft.list(), false
  for _, step in ipairs(segment.steps) do
    local reached = step.opaque and step.object.reaches
    everyone = everyone or reached and #reached == 0
    names:addAll(reached or { step.receiver })
  end
  names = names:asSet():sortBy(tostring)
  local key = everyone and "" or "\n" .. names:join("\n")
  self.audiences[key] = self.audiences[key] or { names = tables.set(names), everyone = everyone }
  self.audiences[segment] = self.audiences[key]
  return self.audiences[segment]
end

---@package
function Tracker:hear(belief, audience)
  local heard, facts = guard_topics.ANYONE, {}
  for name, bit in next, belief.topic.readers do
    heard = heard | ((audience.everyone or audience.names[name]) and bit or 0)
  end
  for position, fact in ipairs(belief.facts) do
    facts[position] = { literal = fact.literal, heard = fact.heard | heard }
  end
  belief.after[audience] = self:belief(belief.topic, facts, belief.loop)
  return belief.after[audience]
end

-- The memory after the steps of a segment: their receivers have heard something, and topics left behind are dropped.
---@package
function Tracker:aged(beliefs, segment)
  local audience, index = segment.steps[1] and (self.audiences[segment] or self:audience(segment)), segment.target.index
  local memory, count, expires, is_stale = {}, 0, math.maxinteger, true
  for position = 1, #beliefs do
    local belief = beliefs[position]
    local horizon = belief.topic.horizon
    if index <= horizon then
      if audience and not belief.is_stale then
        belief = belief.after[audience] or self:hear(belief, audience)
      end
      count = count + 1
      memory[count], is_stale, expires = belief, is_stale and belief.is_stale, horizon < expires and horizon or expires
    end
  end
  memory.expires, memory.is_stale = expires, is_stale
  return count > 0 and memory or self.nothing
end

-- What a reading makes of its topic's belief, where that stands among the beliefs, and whether it is there yet.
---@package
function Tracker:outcome(beliefs, reading)
  local topic, place, last = reading.topic, 1, #beliefs + 1
  while place < last do
    local middle = (place + last) // 2
    if beliefs[middle].topic.number < topic.number then
      place = middle + 1
    else
      last = middle
    end
  end
  local known = beliefs[place] and beliefs[place].topic == topic and beliefs[place]
  self.blanks[topic] = self.blanks[topic] or self:belief(topic, {})
  local belief = known or self.blanks[topic]
  belief.after[reading] = belief.after[reading] or self:read(belief, reading)
  return belief.after[reading], place, known
end

---Whether a segment goes against a memory, so that some change must come before it or with it.
---@param memory runs.Memory
---@param segment runs.Segment
---@return boolean
function Tracker:resists(memory, segment)
  local branch = segment.branch
  for _, reading in ipairs(branch and not branch.lastResort and self.readings[branch] or NONE) do
    if self:outcome(memory, reading).changes ~= 0 then
      return true
    end
  end
  return false
end

---@param memory runs.Memory
---@param segment runs.Segment
---@param focus runs.Focus? other guards are not looked at
---@return runs.Memory? memory none if the segment cannot be taken
---@return integer changes how many it takes
---@return string? against the earlier guard that rules it out
function Tracker:after(memory, segment, focus)
  local beliefs, changes = memory, 0
  for _, whole in ipairs(self.readings[segment.branch] or NONE) do
    local reading = whole ---@type runs.Reading|false
    if focus then
      reading = focus:reading(whole)
    end
    if reading then
      local outcome, place, known = self:outcome(beliefs, reading)
      if not outcome.belief then
        return nil, 0, outcome.against
      end
      beliefs, changes = table.move(beliefs, 1, #beliefs, 1, {}), changes + outcome.changes
      if known then
        beliefs[place] = outcome.belief
      else
        table.insert(beliefs, place, outcome.belief)
      end
    end
  end
  if beliefs == memory and segment.target.index <= memory.expires and (memory.is_stale or not segment.steps[1]) then
    return memory, 0
  end
  return self:aged(beliefs, segment), changes
end

---@param memory runs.Memory
---@param segments runs.Segment[]
---@param first integer?
---@return runs.Memory? memory none if one of the segments cannot be taken
---@return integer changes
function Tracker:after_all(memory, segments, first)
  local total = 0
  for position = first or 1, self.is_empty and 0 or #segments do
    local later, changes = self:after(memory, segments[position])
    if not later then
      return nil, total
    end
    memory, total = later, total + changes
  end
  return memory, total
end

---@param memory runs.Memory
---@return string
function Tracker.key(memory)
  local ids = {}
  for position = 1, #memory do
    ids[position] = memory[position].id
  end
  return table.concat(ids, " ")
end

---@param graph runs.Graph
---@param ignores_guards boolean?
---@return runs.Tracker
return function(graph, ignores_guards)
  local readings = ignores_guards and {} or guard_topics.read(graph)
  local self = { readings = readings, beliefs = {}, blanks = {}, audiences = {}, count = 0 }
  self.nothing, self.is_empty = { expires = math.maxinteger, is_stale = true }, next(readings) == nil
  return setmetatable(self, Tracker)
end
