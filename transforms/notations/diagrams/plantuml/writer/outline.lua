-- Finds the nested blocks in an activity's graph: if, while, repeat and fork. A flow that fits none of them
-- jumps, by a connector, so any graph can be written.
--
-- A walk writes vertices until it comes to one that flows from elsewhere have yet to reach. It hands that back as a
-- loose end, and the block around it gathers the loose ends of its branches into one.
local MAXIMUM_DEPTH = 100

---@class plantuml.Item
---@field kind string a vertex's kind, or "landing", "jump", "break", "arrow", "while" or "repeatwhile"
---@field vertex plantuml.Vertex?
---@field arc plantuml.Arc?
---@field branches plantuml.Item[][]?
---@field repeats integer? how many repeat blocks open at a landing

---@class plantuml.LooseEnd
---@field to plantuml.Vertex
---@field count integer how many of its forward arcs this end stands for

---@class plantuml.Outline
---@field written table<plantuml.Vertex, true>
---@field jumped table<plantuml.Vertex, integer> how many forward arcs arrive by connector; set for any jump
local Outline = {}
Outline.__index = Outline

local function loose(arc)
  return { to = arc.to, count = arc.back and 0 or 1 }
end

local function is_end(vertex)
  return vertex.kind == "final" or vertex.kind == "flowFinal"
end

function Outline:is_ready(loose_end)
  return not self.written[loose_end.to] and loose_end.count + (self.jumped[loose_end.to] or 0) == loose_end.to.forward
end

function Outline:leave(block, loose_end, loop)
  if loop and loose_end.to == loop.exit.to then
    block[#block + 1], loop.breaks = { kind = "break" }, loop.breaks + 1
    loop.exit.count = loop.exit.count + loose_end.count
  else
    block[#block + 1] = is_end(loose_end.to) and { kind = loose_end.to.kind }
      or { kind = "jump", vertex = loose_end.to }
    self.jumped[loose_end.to] = (self.jumped[loose_end.to] or 0) + loose_end.count
  end
end

-- Of the loose ends that `accepts`, those that lead to the earliest vertex still to come go on; the others leave.
function Outline:gather(branches, loose_ends, loop, accepts)
  local function distance(vertex)
    return self.written[vertex] and math.maxinteger - vertex.rank or vertex.rank
  end
  local onward
  for index = 1, #branches do
    local to = loose_ends[index] and loose_ends[index].to
    if to and accepts(to) and (not onward or distance(to) < distance(onward.to)) then
      onward = { to = to, count = 0 }
    end
  end
  for index, branch in ipairs(branches) do
    local loose_end = loose_ends[index]
    if loose_end and onward and loose_end.to == onward.to then
      onward.count = onward.count + loose_end.count
    elseif loose_end then
      self:leave(branch, loose_end, loop)
    end
  end
  return onward
end

function Outline:decision(block, vertex, loop, depth)
  local branches, loose_ends, others_leave = {}, {}, true
  local function stays(to)
    return not loop or to ~= loop.exit.to or to == loop.head
  end
  for index, arc in ipairs(vertex.arcs) do
    branches[index] = {}
    -- If every other branch leaves, the last goes on after the block, which keeps a run of exits flat.
    local goes_on = index == #vertex.arcs and others_leave and not is_end(arc.to)
    loose_ends[index] = goes_on and loose(arc) or self:walk(branches[index], loose(arc), loop, depth + 1)
    others_leave = others_leave and not (loose_ends[index] and stays(loose_ends[index].to))
  end
  block[#block + 1] = { kind = "decision", vertex = vertex, branches = branches }
  return self:gather(branches, loose_ends, loop, stays)
end

function Outline:fork(block, vertex, depth)
  local branches, loose_ends = {}, {}
  for index, arc in ipairs(vertex.arcs) do
    branches[index] = { arc.object and { kind = "arrow", arc = arc } }
    loose_ends[index] = self:walk(branches[index], loose(arc), nil, depth + 1)
  end
  block[#block + 1] = { kind = "fork", branches = branches }
  return self:gather(branches, loose_ends, nil, function(to)
    return to.kind == "join"
  end)
end

-- Whether a decision's first arc starts the body of a loop back to it, and its second leaves that loop.
local function heads_loop(head)
  local inside, queue = { [head] = true }, {}
  for _, arc in ipairs(#head.arcs == 2 and head.arriving or {}) do
    queue[#queue + 1] = arc.back and arc.from or nil
  end
  for _, vertex in ipairs(queue) do
    for _, arc in ipairs(not inside[vertex] and vertex.arriving or {}) do
      queue[#queue + 1] = arc.from.rank > head.rank and arc.from or nil
    end
    inside[vertex] = true
  end
  return queue[1] ~= nil and inside[head.arcs[1].to] and not inside[head.arcs[2].to]
end

function Outline:loop(block, head, depth)
  local body, loop = {}, { head = head, exit = loose(head.arcs[2]), breaks = 0 }
  local loose_end = self:walk(body, loose(head.arcs[1]), loop, depth + 1)
  if loose_end and loose_end.to ~= head then
    self:leave(body, loose_end, loop)
  end
  block[#block + 1] = { kind = "while", vertex = head, branches = { body } }
  return loop.exit
end

-- A decision whose first arc leads back to a landing of the same block closes a repeat, unless a break lies between.
local function closes_repeat(block, vertex, landings, loop)
  local arc = #vertex.arcs == 2 and vertex.arcs[1]
  local landing = arc and landings[arc.to]
  if not landing or landing.vertex == vertex or landing.breaks ~= (loop and loop.breaks) then
    return false
  end
  while landings[#landings] ~= landing do
    landings[table.remove(landings).vertex] = nil
  end
  landing.repeats, block[#block + 1] = landing.repeats + 1, { kind = "repeatwhile", vertex = vertex }
  return true
end

---@param block plantuml.Item[]
---@param loose_end plantuml.LooseEnd?
---@param loop table? the while block that a break would leave
---@param depth integer
---@return plantuml.LooseEnd?
function Outline:walk(block, loose_end, loop, depth)
  local landings = {}
  while loose_end and depth < MAXIMUM_DEPTH and self:is_ready(loose_end) do
    local vertex = loose_end.to
    self.written[vertex] = true
    if is_end(vertex) then
      block[#block + 1] = { kind = vertex.kind }
      return nil
    end
    local landing = { kind = "landing", vertex = vertex, repeats = 0, breaks = loop and loop.breaks }
    block[#block + 1], landings[#landings + 1], landings[vertex] = landing, landing, landing
    if vertex.kind == "decision" and closes_repeat(block, vertex, landings, loop) then
      loose_end = loose(vertex.arcs[2])
    elseif vertex.kind == "decision" then
      loose_end = heads_loop(vertex) and self:loop(block, vertex, depth) or self:decision(block, vertex, loop, depth)
    elseif #vertex.arcs > 1 then
      loose_end = self:fork(block, vertex, depth)
    else
      local arc = vertex.arcs[1]
      block[#block + 1] = vertex.kind == "action" and { kind = "action", vertex = vertex } or nil
      block[#block + 1] = arc and arc.object and { kind = "arrow", arc = arc }
      block[#block + 1] = not arc and { kind = "flowFinal" } or nil
      loose_end = arc and loose(arc)
    end
  end
  return loose_end
end

---@param vertices plantuml.Vertex[] by rank
---@return plantuml.Item[] items
---@return table<plantuml.Vertex, integer> jumped has the vertices whose landing needs a connector
return function(vertices)
  local self, block = setmetatable({ written = {}, jumped = {} }, Outline), {}
  for rank, vertex in ipairs(vertices) do
    if not self.written[vertex] and not is_end(vertex) then
      self.jumped[vertex] = rank > 1 and vertex.forward or nil
      local loose_end = self:walk(block, { to = vertex, count = 0 }, nil, 0)
      if loose_end then
        self:leave(block, loose_end)
      end
    end
  end
  return block, self.jumped
end
