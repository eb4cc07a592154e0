-- The subjects that a search keeps track of. It sees no fact or guard about anything else, so memories that differ only
-- there count as one. A focus starts small and only grows; finder.lua says when.
local weft = require("weft")

---@class runs.Focus
---@field package subjects table<string|runs.Topic, boolean> a topic stands for all of its subjects
---@field package seen table<runs.Belief|runs.Reading, any> how each looks
local Focus = {}
Focus.__index = Focus

---@package
function Focus:shows(topic, literal)
  return self.subjects[topic]
    or weft.list(topic.subjects[literal]):forAll(function(subject)
      return self.subjects[subject] == true
    end)
end

---Adds the subjects of the readings, or all of their topics.
---@param readings runs.Reading[]?
---@param whole_topics boolean?
---@return boolean is_wider
function Focus:add(readings, whole_topics)
  local is_wider = false
  for _, reading in ipairs(readings or {}) do
    for _, literal in ipairs(reading.literals) do
      for _, subject in ipairs(whole_topics and { reading.topic } or reading.topic.subjects[literal]) do
        is_wider, self.subjects[subject] = is_wider or not self.subjects[subject], true
      end
    end
  end
  self.seen = is_wider and {} or self.seen
  return is_wider
end

---@param reading runs.Reading
---@return runs.Reading|false reading false if nothing of it shows
function Focus:reading(reading)
  if self.seen[reading] == nil then
    local literals = weft.list(reading.literals):select(function(literal)
      return self:shows(reading.topic, literal)
    end)
    -- The operands before a last resort may fail for reasons that do not show.
    if #literals == #reading.literals and (not reading.operands or self.subjects[reading.topic]) then
      self.seen[reading] = reading
    else
      local shown = { literals = literals, operands = false }
      self.seen[reading] = literals[1] ~= nil and setmetatable(shown, { __index = reading })
    end
  end
  return self.seen[reading]
end

---The same for memories that look alike.
---@param memory runs.Memory
---@return string
function Focus:key(memory)
  local key, seen = "", self.seen
  for position = 1, #memory do
    local belief = memory[position]
    if not seen[belief] then
      seen[belief] = ""
      for _, fact in ipairs(belief.facts) do
        if self:shows(belief.topic, fact.literal) then
          local look = ("%d %d %d %s;"):format(belief.topic.number, fact.literal, fact.heard, belief.loop)
          seen[belief] = seen[belief] .. look
        end
      end
    end
    key = seen[belief] == "" and key or key .. seen[belief]
  end
  return key
end

---@return runs.Focus
return function()
  return setmetatable({ subjects = {}, seen = {} }, Focus)
end
