-- What the guards on the way have established, and whether it can have changed since.
--
-- A fact is a literal of one topic, with a bit for each of the topic's readers that has received a message since. A
-- guard may go against a fact only if its own reader has; that is a change. Facts on one topic are interned as a
-- belief, so what a guard or a step does to one is worked out once. A memory lists the beliefs that can still matter.
local topics = require("transforms.diagrams.runs.guard_topics")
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
---@field nothing runs.Memory
---@field is_empty boolean no guard bears on another
---@field readings table<runs.Label, runs.Reading[]> by branch
---@field package beliefs table<string, runs.Belief>
---@field package blanks table<runs.Topic, runs.Belief> those with no facts
---@field package audiences table<runs.Segment|string, table>
---@field package count integer
local Knowledge = {}
Knowledge.__index = Knowledge

local NONE = {}

local function all_readers(topic)
  local bits = topics.ANYONE
  for _, bit in next, topic.readers do
    bits = bits | bit
  end
  return bits
end

---@package
function Knowledge:belief(topic, facts, loop)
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
  local reader = reading.loop and reading.loop == belief.loop and topics.ANYONE or reading.reader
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

---@package
function Knowledge:read(belief, reading)
  local kept, detail = reconcile(belief, reading)
  local topic = reading.topic
  if
    not kept
    or weft.list(reading.rivals or {}):exists(function(rival)
      return reconcile(belief, rival) ~= nil
    end)
  then
    return { against = not kept and detail and topic.said[detail.literal] or nil }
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
  local loop = reading.enters and reading.loop or belief.loop ~= reading.loop and belief.loop or nil
  return { belief = self:belief(topic, facts, loop), changes = detail and 1 or 0 }
end

-- The lifelines that a leg's steps reach. A ref with no body reaches those that it covers.
---@package
function Knowledge:audience(leg)
  local names, everyone = weft.list(), false
  for _, step in ipairs(leg.steps) do
    local reached = step.opaque and step.object.reaches
    everyone = everyone or reached and #reached == 0
    names:addAll(reached or { step.receiver })
  end
  names = names:asSet():sortBy(tostring)
  local key = everyone and "" or "\n" .. names:join("\n")
  self.audiences[key] = self.audiences[key] or { names = names:indexBy(tostring), everyone = everyone }
  self.audiences[leg] = self.audiences[key]
  return self.audiences[leg]
end

---@package
function Knowledge:hear(belief, audience)
  local heard, facts = topics.ANYONE, {}
  for name, bit in next, belief.topic.readers do
    heard = heard | ((audience.everyone or audience.names[name]) and bit or 0)
  end
  for position, fact in ipairs(belief.facts) do
    facts[position] = { literal = fact.literal, heard = fact.heard | heard }
  end
  belief.after[audience] = self:belief(belief.topic, facts, belief.loop)
  return belief.after[audience]
end

---@package
function Knowledge:aged(beliefs, leg)
  local audience, index = leg.steps[1] and (self.audiences[leg] or self:audience(leg)), leg.target.index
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
function Knowledge:outcome(beliefs, reading)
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

---Whether a leg goes against a memory, so that some change must come before it or with it.
---@param memory runs.Memory
---@param leg runs.Segment
---@return boolean
function Knowledge:resists(memory, leg)
  for _, reading in ipairs(leg.branch and not leg.branch.lastResort and self.readings[leg.branch] or NONE) do
    if self:outcome(memory, reading).changes ~= 0 then
      return true
    end
  end
  return false
end

---@param memory runs.Memory
---@param leg runs.Segment
---@param lens runs.Focus? other guards are not looked at
---@return runs.Memory? memory none if the leg cannot be taken
---@return integer changes how many it takes
---@return string? against the earlier guard that rules it out
function Knowledge:after(memory, leg, lens)
  local beliefs, changes = memory, 0
  for _, whole in ipairs(self.readings[leg.branch] or NONE) do
    local reading = not lens and whole or lens and lens:reading(whole)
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
  if beliefs == memory and leg.target.index <= memory.expires and (memory.is_stale or not leg.steps[1]) then
    return memory, 0
  end
  return self:aged(beliefs, leg), changes
end

---@param memory runs.Memory
---@param legs runs.Segment[]
---@param first integer?
---@return runs.Memory? memory none if one of the legs cannot be taken
---@return integer changes
function Knowledge:after_all(memory, legs, first)
  local total = 0
  for position = first or 1, self.is_empty and 0 or #legs do
    local later, changes = self:after(memory, legs[position])
    if not later then
      return nil, total
    end
    memory, total = later, total + changes
  end
  return memory, total
end

---@param memory runs.Memory
---@return string
function Knowledge.key(memory)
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
  local self =
    { readings = ignores_guards and {} or topics.read(graph), beliefs = {}, blanks = {}, audiences = {}, count = 0 }
  self.nothing, self.is_empty = { expires = math.maxinteger, is_stale = true }, next(self.readings) == nil
  return setmetatable(self, Knowledge)
end
