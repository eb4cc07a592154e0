-- Sorts the guards of a flow into topics, and says what taking each branch asserts about them.
--
-- A subject is what a guard speaks of, such as `n` in "n > 5", or the whole of a text like "card accepted". A topic is
-- a set of subjects that are tied together by one guard or one decision, with a SAT solver (its theory) in which each
-- guard is a literal. No topic bears on another, so each can be tracked alone. Only a topic that one run can meet twice
-- is kept, since no other can make a test contradict itself.
--
-- A reading is what one branch says about one topic, and its reader is the lifeline that evaluates the guard. A last
-- resort is the way round an alt that has no else: it may be taken only where no operand can be.
local guard_trees = require("transforms.models.conditions.guards")
local logic = require("transforms.models.conditions.guard_logic")
local weft = require("weft")

---@class runs.Topic
---@field number integer
---@field theory conditions.Theory
---@field horizon integer the index of the last node from which it can be read again
---@field readers table<string, integer> a bit for each lifeline that reads it
---@field reader_count integer
---@field has_loop boolean? it is the guard of a loop
---@field subjects table<integer, string[]> by literal
---@field said table<integer, string> by literal: a guard that says so

---@class runs.Reading what taking a branch says about one topic
---@field topic runs.Topic
---@field literals integer[]
---@field reader integer the bit of its lifeline, or ANYONE
---@field loop string? the decision of the loop whose own guard it is
---@field enters boolean? it starts a round of that loop
---@field operands runs.Reading[]? for a last resort: those of its alt, which must all be impossible

local guard_topics = { ANYONE = 1 }

local MOST_COMPARED = 200 -- operands of one decision, pair by pair
local READER_BITS = 62

-- What a branch says, and the part of that which is its own guard.
local function read_branch(branch)
  local conjuncts, own = {}, {}
  for _, claim in ipairs(branch.object.claims) do
    local node
    if claim.answer then
      node = guard_trees.answered(claim.text, claim.answer)
    else
      node = guard_trees.parse(claim.text)
    end
    if node then
      guard_trees.conjuncts(claim.negated and guard_trees.negate(node) or node, conjuncts)
      own[#own + 1] = not claim.negated and node or nil
    end
  end
  local left = branch.forgets and guard_trees.parse(branch.forgets)
  if left then
    guard_trees.conjuncts(guard_trees.negate(left), conjuncts)
  end
  return { branch = branch, conjuncts = conjuncts, guard = own[1] and guard_trees.join("and", own) }
end

local function union_find()
  local parent = {}
  local function find(subject)
    while parent[subject] do
      parent[subject] = parent[parent[subject]] or parent[subject]
      subject = parent[subject]
    end
    return subject
  end
  return find,
    function(subjects)
      for _, subject in ipairs(subjects) do
        local first, other = find(subjects[1]), find(subject)
        parent[other] = first ~= other and first or parent[other]
      end
    end
end

-- For each node on a cycle, the highest index of those that may lead back to it.
local function cycle_ends(graph)
  local ends, last = {}, 0
  for _, segment in ipairs(graph.segments) do
    if segment.target.index <= segment.source.index then
      ends[segment.target.index] = math.max(ends[segment.target.index] or 0, segment.source.index)
    end
  end
  local stretch, by_node = nil, {}
  for _, node in ipairs(weft.list(graph.nodes):sortBy("index")) do
    if not stretch or node.index > last then
      stretch = ends[node.index] and {}
    end
    last = math.max(last, ends[node.index] or 0)
    if stretch then
      stretch.last, by_node[node] = last, stretch
    end
  end
  return by_node
end

-- The literals that say that a decision's guards exclude each other.
local function exclusions(theory, operands)
  local guards, literals, found = {}, {}, {}
  for position, operand in ipairs(operands) do
    guards[position], literals[position] = operand.guard, theory:literal(operand.guard)
  end
  if not logic.overlap(guards) then
    return { theory.circuit:within(literals, 0, 1) }
  end
  for second = 2, math.min(#operands, MOST_COMPARED) do
    for first = 1, second - 1 do
      if not logic.are_ordered(guards[first], guards[second]) then
        found[#found + 1] = -theory.circuit:all({ literals[first], literals[second] })
      end
    end
  end
  return found
end

-- An exclusion is dropped if it would rule an operand out wherever it stands, as with "a", "b" and "a and b".
local function add_exclusions(theory, decisions)
  local rules, solver = weft.list(), theory.circuit.solver
  for _, operands in ipairs(decisions) do
    rules:addAll(exclusions(theory, operands))
  end
  for _, operands in ipairs(#rules > 1 and decisions or {}) do
    for _, operand in ipairs(operands) do
      local literal = theory:literal(operand.guard)
      while theory:allows({ literal }) and not theory:allows(rules:including(literal)) do
        rules:remove(rules:reverse():any(function(rule)
          return solver:failed(rule)
        end))
      end
    end
  end
  for _, rule in ipairs(rules) do
    solver:add({ rule })
  end
end

local function reading_of(topic, meaning, loops)
  local branch, reader = meaning.branch, guard_topics.ANYONE
  if branch.reader then
    if not topic.readers[branch.reader] then
      topic.readers[branch.reader], topic.reader_count = 2 << topic.reader_count % READER_BITS, topic.reader_count + 1
    end
    reader = topic.readers[branch.reader]
  end
  local loop = loops[branch.decision] and branch.decision or nil
  topic.has_loop = topic.has_loop or loop ~= nil
  return { topic = topic, literals = {}, reader = reader, loop = loop, enters = loop and not branch.forgets }
end

local function read_meanings(graph, unite)
  local meanings, decisions, loops = {}, {}, {}
  for _, segment in ipairs(graph.segments) do
    local branch = segment.branch
    if branch and not meanings[branch] then
      local meaning, key = read_branch(branch), branch.decision or ""
      meanings[branch], meanings[#meanings + 1] = meaning, meaning
      loops[key] = loops[key] or branch.forgets ~= nil
      for _, conjunct in ipairs(meaning.conjuncts) do
        unite(logic.subjects(conjunct))
      end
      if meaning.guard and not graph.reactive then
        decisions[key] = decisions[key] or {}
        decisions[#decisions + 1] = not decisions[key][1] and decisions[key] or nil
        table.insert(decisions[key], meaning)
      end
    end
  end
  for _, operands in ipairs(decisions) do
    local subjects = {}
    for _, operand in ipairs(operands[2] and operands or {}) do
      logic.subjects(operand.guard, subjects)
    end
    unite(subjects)
  end
  return meanings, decisions, loops
end

-- The topics that one run can meet twice, and all topics by their keys.
local function contested_topics(graph, meanings, topic_key)
  local cycles, by_key, all = cycle_ends(graph), {}, weft.list()
  for _, segment in ipairs(graph.segments) do
    local meaning, node = meanings[segment.branch or false], segment.source
    local repeats_itself = meaning and logic.overlap(meaning.conjuncts)
    for _, conjunct in ipairs(meaning and meaning.conjuncts or {}) do
      local key = topic_key(conjunct)
      if not by_key[key] then
        by_key[key] =
          { first = node, conditions = {}, decisions = {}, readers = {}, reader_count = 0, said = {}, subjects = {} }
        all:add(by_key[key])
      end
      local topic = by_key[key]
      topic.is_contested = topic.is_contested or topic.first ~= node or cycles[node] ~= nil or repeats_itself
      topic.horizon = cycles[node] and cycles[node].last or node.index
      table.insert(topic.conditions, conjunct)
    end
  end
  return all:select("is_contested"), by_key
end

---@param graph runs.Graph
---@return table<runs.Label, runs.Reading[]> by branch
function guard_topics.read(graph)
  local find, unite = union_find()
  local function topic_key(condition)
    return find(logic.subjects(condition)[1])
  end
  local meanings, decisions, loops = read_meanings(graph, unite)
  local contested, by_key = contested_topics(graph, meanings, topic_key)
  for _, operands in ipairs(decisions) do
    if operands[2] then
      table.insert(by_key[topic_key(operands[1].guard)].decisions, operands)
    end
  end
  for number, topic in ipairs(contested) do
    topic.number, topic.theory = number, logic.theory(topic.conditions)
    add_exclusions(topic.theory, topic.decisions)
  end
  local readings = {}
  for _, meaning in ipairs(meanings) do
    local own, by_topic = {}, {}
    for _, conjunct in ipairs(meaning.conjuncts) do
      local topic = by_key[topic_key(conjunct)]
      if topic.theory then
        if not by_topic[topic] then
          by_topic[topic] = reading_of(topic, meaning, loops)
          own[#own + 1] = by_topic[topic]
        end
        local literal = topic.theory:literal(conjunct)
        topic.said[literal] = topic.said[literal] or meaning.branch.guard
        topic.subjects[literal] = topic.subjects[literal] or logic.subjects(conjunct)
        table.insert(by_topic[topic].literals, literal)
      end
    end
    readings[meaning.branch] = own[1] and own
  end
  for _, meaning in ipairs(meanings) do
    local resort = meaning.branch.lastResort and readings[meaning.branch]
    if resort then
      resort[1].operands = weft.list(decisions[meaning.branch.decision]):collect(function(operand)
        return readings[operand.branch]
      end)
    end
  end
  return readings
end

return guard_topics
