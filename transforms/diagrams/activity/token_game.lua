-- Runs an activity as UML defines it: tokens stand at nodes, and move along edges.
--
-- A marking is one state of the game. It lists its tokens in drawn order, and counts the rounds of the bounded loops
-- that run. An outcome is a move from one marking to the next, with the step or branch that it shows, if any. Each
-- token belongs to a frame, which is one call of an activity. Tokens are never changed, nor is a marking once its
-- outcome is handed out. Equal tokens are one table, so a marking's key is short.
--
-- A token passes these phases at a node:
--   edge      it has still to pass the guard of an edge that was not chosen among others
--   arrived   it is at the node
--   admitted  the product has the action
--   called    the step is done, and the body is to start
--   inside    it waits for the body, or for a structured node's contents
--   leaving   it is to go on
local graph = require("transforms.lib.graph")
local tables = require("weft.tables")
local weft = require("weft")

---@class activity.Frame one run of an activity
---@field id integer
---@field net behaviour.Net
---@field parent activity.Frame?
---@field calls table<behaviour.NetNode, activity.Frame>
---@field tokens table<behaviour.NetNode|behaviour.NetEdge, table<string, activity.Token>>

---@class activity.Token
---@field id integer
---@field frame activity.Frame
---@field node behaviour.NetNode
---@field phase string
---@field edge behaviour.NetEdge? the one it came by, where that matters

---@class activity.Marking
---@field tokens activity.Token[]
---@field rounds {loop: behaviour.NetEdge, frame: activity.Frame, count: integer}[]
---@field history integer tells apart the orders in which concurrent steps were taken
---@field idle table<activity.Token, boolean>? tokens that stand by while another goes on from a branch to its step
---@field region string? the critical region of the last step

---@class activity.Outcome
---@field label weft.Object?
---@field marking activity.Marking
---@field is_step boolean?
---@field repeated boolean? it is one of the rounds between the first few and the last

---@class activity.Game
---@field labels activity.Labels
---@field bodies table<weft.Object, behaviour.Net> by the action that calls each
---@field interleave boolean?
---@field orders integer how many orders of concurrent steps have been told apart
---@field least_orders number how many there will be, going by the most steps that were ready at once
---@field visited table<behaviour.NetNode, boolean>
---@field private count integer
---@field recursive table<weft.Object, boolean> the calls at which recursion was cut
---@field private is_frame fun(action: weft.Object): boolean whether a call is a ref frame, and so no step itself
---@field private happened table<weft.Object, table<string|integer, boolean>> by label: where its token stood
---@field private feeders table<behaviour.NetEdge, table<behaviour.NetNode, boolean>>
local Game = {}
Game.__index = Game

local NONE = {}
local FREE, WAITING, ENDING = 1, 2, 3

---@private
function Game:number()
  self.count = self.count + 1
  return self.count
end

---@private
function Game:token(frame, node, phase, edge)
  local phases = frame.tokens[edge or node] or {}
  frame.tokens[edge or node] = phases
  phases[phase] = phases[phase] or { id = self:number(), frame = frame, node = node, phase = phase, edge = edge }
  return phases[phase]
end

---@private
function Game:frame(net, parent)
  return { id = self:number(), net = net, parent = parent, calls = {}, tokens = {} }
end

---@private
function Game:start_tokens(frame, nodes)
  local tokens = {}
  for position, node in ipairs(nodes) do
    tokens[position] = self:token(frame, node, "arrived")
  end
  return tokens
end

---@param net behaviour.Net
---@return activity.Marking
function Game:start(net)
  return { tokens = self:start_tokens(self:frame(net), net.starts), rounds = NONE, history = 0 }
end

---@param marking activity.Marking
---@return string|integer
function Game.key(marking)
  local tokens = marking.tokens
  if #tokens == 1 and marking.rounds == NONE and marking.history == 0 then
    return tokens[1].id
  end
  local parts = { marking.history } ---@type (integer|string)[]
  for _, token in ipairs(tokens) do
    parts[#parts + 1] = token.id
  end
  for _, round in ipairs(marking.rounds) do
    parts[#parts + 1] = ("%p:%d:%d"):format(round.loop, round.frame.id, round.count)
  end
  return table.concat(parts, " ")
end

-- A test for the tokens of a frame, and of the calls that it has made.
local function running_in(outer)
  return function(token)
    local frame = token.frame
    while frame and frame ~= outer do
      frame = frame.parent
    end
    return frame ~= nil
  end
end

-- The marking with other tokens in the place of one, and without those that `removes` picks.
local function replace(marking, token, successors, removes)
  local tokens, held = {}, {}
  for _, old in ipairs(marking.tokens) do
    if old == token then
      for _, new in ipairs(successors) do
        tokens[#tokens + 1], held[new] = not held[new] and new or nil, true
      end
    elseif not held[old] and not (removes and removes(old)) then
      tokens[#tokens + 1], held[old] = old, true
    end
  end
  return {
    tokens = tokens,
    rounds = marking.rounds,
    history = marking.history,
    idle = marking.idle,
    region = marking.region,
  }
end

local function rounds_of(marking, loop, frame)
  for _, round in ipairs(marking.rounds) do
    if round.loop == loop and round.frame == frame then
      return round.count
    end
  end
  return 0
end

local function set_rounds(marking, loop, frame, count)
  local rounds = weft.list(marking.rounds == NONE and {} or marking.rounds):reject(function(round)
    return round.loop == loop and round.frame == frame
  end)
  rounds[#rounds + 1] = count > 0 and { loop = loop, frame = frame, count = count } or nil
  marking.rounds = #rounds > 0 and rounds or NONE
end

local function has_company(marking, token)
  return weft.list(marking.tokens):exists(function(other)
    return other ~= token and other.frame == token.frame
  end)
end

-- Sends a token along edges. `chosen` is the one among them whose guard has been passed.
---@private
function Game:follow(marking, token, edges, chosen)
  local frame, successors, interrupts = token.frame, {}, false
  for _, edge in ipairs(edges) do
    local target, object = edge.target, edge.object
    interrupts = interrupts or object.interrupting
    if edge ~= chosen and self.labels.branches[object] then
      successors[#successors + 1] = self:token(frame, token.node, "edge", edge)
    elseif not (edge.back and target.endless and has_company(marking, token)) then
      -- An endless branch stops after one round, or those beside it would never have their turn.
      local matters = target.waits or self.labels.step[object]
      successors[#successors + 1] = self:token(frame, target, "arrived", matters and edge or nil)
    end
  end
  local after = replace(marking, token, successors, interrupts and running_in(frame))
  for _, edge in ipairs(edges) do
    after.history = edge.back and 0 or after.history
    for _, loop in ipairs(edge.target.ends_loops or NONE) do
      set_rounds(after, loop, frame, 0)
    end
  end
  return after
end

-- One round of the loops around it is enough for a loop to reach its bound in, or the rounds would multiply. One
-- that has a condition too keeps its bound, which may be its only way out.
local function last_round(marking, loop, is_guarded)
  for _, round in ipairs(marking.rounds) do
    if round.loop == loop or is_guarded then
      break
    elseif round.count > 1 and loop.rounds.most then
      return math.min(loop.rounds.most, loop.rounds.enough)
    end
  end
  return loop.rounds.most
end

local function is_open(marking, token, edge, is_guarded)
  for _, loop in ipairs(token.node.choices) do
    if loop.rounds then
      local count = rounds_of(marking, loop, token.frame)
      local is_used_up = loop == edge and count == last_round(marking, loop, is_guarded)
      local is_left_early = loop ~= edge and count < loop.rounds.least
      if is_used_up or is_left_early then
        return false
      end
    end
  end
  return true
end

---@private
function Game:leave(marking, token)
  local node = token.node
  if #node.choices == 0 then
    return { { marking = self:follow(marking, token, node.outgoing) } }
  end
  local outcomes = {}
  local others, loop = weft.list(node.outgoing):reject("chosen"), weft.list(node.choices):any("rounds")
  local done, rounds = loop and rounds_of(marking, loop, token.frame), loop and loop.rounds
  local is_guarded = loop
    and weft.list(node.choices):exists(function(edge)
      return self.labels.at_bound[edge.object] ~= nil
    end)
  local is_last = rounds and done == rounds.most and not rounds.is_cut
  local is_before_bound = rounds and rounds.most and not is_last
  for _, edge in ipairs(node.choices) do
    if is_open(marking, token, edge, is_guarded) then
      local after = self:follow(marking, token, { edge, table.unpack(others) }, edge)
      if edge.rounds then
        local count = rounds_of(marking, edge, token.frame) + 1
        set_rounds(after, edge, token.frame, math.min(count, edge.rounds.most or edge.rounds.least))
      end
      local repeated = is_before_bound and done >= rounds.enough + (edge == loop and 0 or 1)
      for _, branch in ipairs(self.labels.branches[edge.object]) do
        local label = is_last and self.labels.at_bound[edge.object] or branch
        outcomes[#outcomes + 1] = { label = label, marking = after, repeated = repeated }
      end
    end
  end
  return outcomes
end

-- The body of a call, unless that is already running: recursion is cut at the first return to a diagram.
---@private
function Game:body(token)
  local net, frame = self.bodies[token.node.object], token.frame
  while net and frame do
    if frame.net == net then
      self.recursive[token.node.object] = true
      return nil
    end
    frame = frame.parent
  end
  return net
end

---@private
function Game:perform(marking, token)
  local node, frame = token.node, token.frame
  local action, body = node.object, self:body(token)
  if body and (token.phase == "called" or self.is_frame(action)) then
    frame.calls[node] = frame.calls[node] or self:frame(body, frame)
    local tokens = self:start_tokens(frame.calls[node], body.starts)
    tokens[#tokens + 1] = self:token(frame, node, "inside")
    return { { marking = replace(marking, token, tokens) } }
  end
  local step = token.edge and self.labels.step[token.edge.object] or self.labels.step[action]
  local after = replace(marking, token, { self:token(frame, node, body and "called" or "leaving") })
  return { { label = step, marking = after, is_step = true } }
end

---@private
function Game:arrive(marking, token)
  local node, frame = token.node, token.frame
  self.visited[node] = true
  local function become(phase, edge)
    return replace(marking, token, { self:token(frame, node, phase, edge) }, node.waits and function(other)
      return other.node == node and other.frame == frame and other.phase == "arrived"
    end)
  end
  local tagged = token.edge and self.labels.step[token.edge.object]
  local ways = self.labels.branches[node.object]
  if ways then
    local admitted = become("admitted", tagged and token.edge)
    return { { label = ways[1], marking = admitted }, { label = ways[2], marking = become("leaving") } }
  elseif node.kind == "action" then
    return { { marking = become("admitted", tagged and token.edge) } }
  elseif tagged then
    return { { label = tagged, marking = become("arrived"), is_step = true } }
  elseif node.kind == "final" then
    return { { marking = replace(marking, token, NONE, running_in(frame)) } }
  elseif node.kind == "structured" then
    local waiting, tokens = become("inside"), self:start_tokens(frame, node.starts)
    tokens[#tokens + 1] = self:token(frame, node, "inside")
    return { { marking = replace(waiting, tokens[#tokens], tokens) } }
  end
  return { { marking = become("leaving") } }
end

---@private
function Game:advance(marking, token)
  local phase = token.phase
  if phase == "arrived" then
    return self:arrive(marking, token)
  elseif phase == "admitted" or phase == "called" then
    return self:perform(marking, token)
  elseif phase ~= "edge" then
    return self:leave(marking, token)
  end
  local branch = self.labels.branches[token.edge.object][1]
  local outcomes = { { label = branch, marking = self:follow(marking, token, { token.edge }, token.edge) } }
  local absent = self.labels.absent[branch]
  outcomes[2] = absent and { label = absent, marking = replace(marking, token, NONE) }
  return outcomes
end

-- Whether a token at `node` can get to an edge without passing the edge's target.
---@private
function Game:feeds(node, edge)
  self.feeders[edge] = self.feeders[edge]
    or graph.reach({ edge.source }, function(later)
      local earlier = {}
      for position, incoming in ipairs(later ~= edge.target and later.incoming or NONE) do
        earlier[position] = incoming.source
      end
      return earlier
    end)
  return node ~= edge.target and self.feeders[edge][node]
end

-- A join waits for all its edges; an action, for those that another token is heading to.
---@private
function Game:is_waiting(tokens, token)
  local filled, others = {}, {}
  for _, other in ipairs(tokens) do
    if other.frame == token.frame and other.node == token.node and other.phase == "arrived" then
      filled[other.edge or other] = true
    elseif other.frame == token.frame then
      others[#others + 1] = other
    end
  end
  for _, edge in ipairs(token.node.incoming) do
    for _, other in ipairs(not filled[edge] and others or NONE) do
      if token.node.kind == "join" or self:feeds(other.node, edge) then
        return true
      end
    end
  end
  return false
end

-- A token that is not FREE moves only when no better one can; one with no rank cannot move.
---@private
function Game:rank(tokens, token)
  local node, frame = token.node, token.frame
  if token.phase == "inside" then
    local body = frame.calls[node]
    for _, other in ipairs(tokens) do
      if other.frame == body or node.inside and other.frame == frame and node.inside[other.node] then
        return nil
      end
    end
  elseif token.phase == "arrived" and node.kind == "final" then
    -- A final node ends all that runs beside it, so that is done first.
    for _, other in ipairs(tokens) do
      if other.frame == frame and other.node.kind ~= "final" then
        return ENDING
      end
    end
  elseif token.phase == "arrived" and node.waits and self:is_waiting(tokens, token) then
    return WAITING
  end
  return FREE
end

---@private
function Game:ready(tokens)
  local ready, fallback, best, waiting = {}, nil, math.huge, {}
  for _, token in ipairs(tokens) do
    local rank = token.phase == "arrived" and waiting[token.node] == token.frame and WAITING or self:rank(tokens, token)
    waiting[token.node] = rank == WAITING and token.frame or waiting[token.node]
    if rank == FREE then
      ready[#ready + 1] = token
      if not self.interleave then
        break
      end
    elseif rank and rank < best then
      fallback, best = token, rank
    end
  end
  return #ready > 0 and ready or { fallback or tokens[1] }
end

local function is_silent(outcomes)
  return #outcomes == 1 and not outcomes[1].label
end

-- With --interleave every ready token may go next, but only steps and branches are worth ordering.
---@private
function Game:interleavings(marking, ready)
  local movers, moves = {}, {}
  for _, token in ipairs(ready) do
    moves[token] = self:advance(marking, token)
    if is_silent(moves[token]) then
      return moves[token]
    end
    movers[#movers + 1] = not (marking.idle and marking.idle[token]) and token or nil
  end
  local holder = weft.list(ready):any(function(token)
    return marking.region ~= nil and token.node.critical == marking.region
  end)
  if holder then
    movers = { holder }
  elseif #movers == 0 then
    movers = ready
  end
  self.orders = self.orders + #movers - 1
  local outcomes, steps, orders = {}, 0, 1.0
  for _, token in ipairs(movers) do
    if moves[token][1] and moves[token][1].is_step then
      steps, orders = steps + 1, orders * (steps + 1)
      self.least_orders = math.max(self.least_orders, orders)
    end
    local history, idle = #movers > 1 and self:number() or nil, {}
    for _, other in ipairs(marking.tokens) do
      idle[other] = other ~= token
    end
    for _, outcome in ipairs(moves[token]) do
      outcome.marking.history = history or outcome.marking.history
      outcome.marking.idle = not outcome.is_step and idle or nil
      outcome.marking.region = token.node.critical
      outcomes[#outcomes + 1] = outcome
    end
  end
  return outcomes
end

---What can happen next; nothing once all tokens are gone.
---@param marking activity.Marking
---@return activity.Outcome[]
function Game:outcomes(marking)
  local tokens = marking.tokens
  if #tokens == 0 then
    return NONE
  end
  local ready = #tokens == 1 and tokens or self:ready(tokens)
  local outcomes = self.interleave and self:interleavings(marking, ready) or self:advance(marking, ready[1])
  for _, outcome in ipairs(self.interleave and outcomes or NONE) do
    local running = weft.list(outcome.marking.tokens):count(function(token)
      return token.phase ~= "inside"
    end)
    if running < 2 then
      outcome.marking.history, outcome.marking.idle, outcome.marking.region = 0, nil, nil
    end
  end
  return outcomes
end

---Whether an outcome has happened before: in an earlier round of a bounded loop, or while other tokens stood elsewhere.
---@param marking activity.Marking
---@param outcome activity.Outcome
---@return boolean
function Game:is_repetition(marking, outcome)
  if self.interleave or not outcome.label then
    return outcome.repeated == true
  end
  local tokens = marking.tokens
  local mover = tokens[2] and self:ready(tokens)[1] or tokens[1]
  for _, round in ipairs(marking.rounds) do
    if round.count > 1 and round.loop.source ~= mover.node then
      return true
    end
  end
  local seen = tokens[2] and (self.happened[outcome.label] or {})
  if outcome.repeated or not seen then
    return outcome.repeated == true
  end
  local key = Game.key({ tokens = { mover }, rounds = marking.rounds, history = 0 })
  local is_known = seen[key] ~= nil
  self.happened[outcome.label], seen[key] = seen, true
  return is_known
end

---@param settings {labels: activity.Labels, bodies: table, is_frame: function, interleave: boolean?}
---@return activity.Game
function Game.new(settings)
  local state = { count = 0, orders = 1, least_orders = 1, feeders = {}, visited = {}, recursive = {}, happened = {} }
  return setmetatable(tables.merge(settings, state), Game)
end

return Game
