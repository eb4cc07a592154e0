-- Many patterns in one trie, so that a name is matched against all of them in one walk.
--
-- A pattern is a list of steps: a segment, a glob for one segment, or ANY for any number of them. Patterns share the
-- nodes of their common start. The globs that leave one node share a trie of the same kind, whose steps are characters.
-- A walk enters a node at most once for each place in the name, so no pattern makes it backtrack without end.

---@class conformance.Trie
---@field private root table
local Trie = {}
Trie.__index = Trie

Trie.ANY = "**"

-- The fields of a node. They are numbers, since its other keys are segments or characters.
local VALUES, ANY, ONE, GLOBS, REMEMBERED = 1, 2, 3, 4, 5
local IN_GLOB = { ["*"] = ANY, ["?"] = ONE }
local CHARACTER = ".[\x80-\xBF]*"
local NONE = {}

---@return conformance.Trie
function Trie.new()
  return setmetatable({ root = {} }, Trie)
end

local function child(node, key)
  local found = node[key] or {}
  node[key] = found
  return found
end

local function glob_child(node, glob)
  node[REMEMBERED] = {}
  local last = child(node, GLOBS)
  for character in glob:gmatch(CHARACTER) do
    last = child(last, IN_GLOB[character] or character)
  end
  return child(last, VALUES)
end

---@param steps string[]
---@param value any what a walk gives for a match
function Trie:add(steps, value)
  local node = self.root
  for _, step in ipairs(steps) do
    if step == Trie.ANY then
      node = child(node, ANY)
    else
      node = step:find("[*?]") and glob_child(node, step) or child(node, step)
    end
  end
  table.insert(child(node, VALUES), value)
end

local walk

---The nodes that the globs of a node lead to from a segment.
local function after_globs(node, segment)
  local nodes = node[REMEMBERED][segment]
  if not nodes then
    local characters = {}
    for character in segment:gmatch(CHARACTER) do
      characters[#characters + 1] = character
    end
    nodes = NONE
    walk(node[GLOBS], characters, 1, {}, function(next_node, depth)
      if depth == #characters then
        nodes = nodes == NONE and {} or nodes
        nodes[#nodes + 1] = next_node
      end
    end)
    node[REMEMBERED][segment] = nodes
  end
  return nodes
end

---@param entered table<table, integer> for each node behind ANY, the place from which on it has been walked.
---The items are among its keys once their end has been reached
function walk(node, items, at, entered, visit)
  local item, skip = items[at], node[ANY]
  if node[VALUES] then
    visit(node[VALUES], at - 1)
  end
  if skip and at < (entered[skip] or math.huge) then
    local last = (entered[skip] or #items + 2) - 1
    entered[skip] = at
    for place = at, last do
      walk(skip, items, place, entered, visit)
    end
  end
  if not item then
    entered[items] = at
    return
  end
  if node[item] then
    walk(node[item], items, at + 1, entered, visit)
  end
  if node[ONE] then
    walk(node[ONE], items, at + 1, entered, visit)
  elseif node[GLOBS] then
    for _, next_node in ipairs(after_globs(node, item)) do
      walk(next_node, items, at + 1, entered, visit)
    end
  end
end

---Visits the values of the patterns that match a start of the segments, with the length of each such start.
---@param segments string[]
---@param visit fun(values: any[], depth: integer)
---@return boolean may_go_on whether a pattern could match a longer name with this start
function Trie:walk(segments, visit)
  local entered = {}
  walk(self.root, segments, 1, entered, visit)
  return entered[segments] ~= nil
end

---The greatest number of leading segments that a pattern matches, or nil.
---@param segments string[]
---@return integer?
function Trie:depth(segments)
  local deepest
  self:walk(segments, function(_, depth)
    deepest = math.max(deepest or 0, depth)
  end)
  return deepest
end

return Trie
