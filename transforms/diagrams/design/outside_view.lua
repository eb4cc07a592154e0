-- Tests of some lifelines, seen from outside (--black-box and --sut). A step is a message to them, its input, and its
-- result is all that they send before the next input, its outputs. The two together are a reaction. The guards that
-- decide what they send move in front of the step, for the tester to arrange.
--
-- A test is first taken apart into atoms: single branches, steps and variation points. It is cut only where nothing
-- that follows belongs to the reaction before ("apart"). A point between two cuts keeps its columns. A point inside a
-- reaction is multiplied out, to a column for each combination of variants.
local formula = require("transforms.models.conditions.formulas")
local tables = require("weft.tables")
local walks = require("transforms.lib.graph")
local weft = require("weft")
local words = require("weft.words")

---@class design.OutsideView
---@field is_input fun(step: runs.Label): boolean
---@field is_output fun(step: runs.Label): boolean
---@field is_seen fun(step: runs.Label): boolean
---@field package inside table<string, true>
---@field package black_box boolean?
---@field package can_answer table<runs.Node, boolean> from these, an output can come before the next input
---@field package reactions table<string, runs.Label>
---@field package flow weft.Object
---@field package line variability.Line
local View = {}
View.__index = View

local MOST_COMBINATIONS = 256
local NONE = {}

local function sent(output)
  local text = output.receiver and ("%s to %s"):format(output.action, output.receiver) or output.action
  return output.stated and ("%s (%s)"):format(text, output.expected) or text
end

local function received(output, earlier)
  local text = output.stated and ("%s (%s)"):format(output.action, output.expected) or output.action
  if earlier and earlier.receiver == output.receiver then
    return text
  end
  return output.receiver and ("%s receives %s"):format(output.receiver, text) or "the system sends " .. text
end

---@package
function View:result(input, outputs)
  local texts = {}
  for position, output in ipairs(outputs) do
    texts[position] = self.black_box and received(output, outputs[position - 1]) or sent(output)
  end
  local result = (self.black_box and "" or "sends ") .. table.concat(texts, ", then ")
  local is_stated = input and input.stated
  if not outputs[1] and not self.black_box then
    result = "sends nothing"
  elseif not outputs[1] then
    local is_between_people = input and not self.inside[input.receiver]
    if is_stated or is_between_people then
      return input.expected
    end
    result = "nothing comes back"
  end
  return is_stated and input.expected .. "; " .. result or result
end

---@package
function View:reaction(input, outputs)
  if input and input.closing then
    return input
  end
  local expected, drawn = self:result(input, outputs), input or outputs[1]
  local key = ("%p %s"):format(drawn, expected)
  if not self.reactions[key] then
    local step = { action = input and input.action or "start", expected = expected }
    self.reactions[key] = setmetatable(step, { __index = drawn })
    if not input then
      step.sender, step.receiver = false, false
    end
  end
  return self.reactions[key]
end

-- Whether a branch is part of the reaction to the input before it.
---@package
function View:is_reacting(segment)
  local reader = segment.branch.reader
  if self.inside[reader] then
    return true
  elseif reader and not self.can_answer[segment.source] then
    return false
  end
  local first = weft.list(segment.steps):any(self.is_seen)
  return not (first and self.is_input(first))
end

-- Whether variants differ in anything that can be seen or has to be arranged.
---@package
function View:shows(items)
  return weft.list(items):exists(function(item)
    if item.columns then
      return weft.list(item.columns):exists(function(column)
        return self:shows(column.items)
      end)
    end
    return item.branch and item.branch.is_decided or weft.list(item.steps):exists(self.is_seen)
  end)
end

---@package
function View:atoms(items)
  local atoms = {}
  for _, item in ipairs(items) do
    if item.branch or item.columns and self:shows({ item }) then
      atoms[#atoms + 1] = item
    end
    for _, step in ipairs(item.steps or NONE) do
      atoms[#atoms + 1] = { step = step }
    end
  end
  return atoms
end

local function leaves_loop(branch)
  return branch.forgets ~= nil or (branch.guard or ""):find("^exit loop") ~= nil
end

-- All rounds of a loop may lie in one step, whose guards must then say how many there are.
local function count_rounds(segments)
  local rounds = {}
  for _, segment in ipairs(segments) do
    local branch = segment.branch
    if not branch then
      rounds = {}
    elseif leaves_loop(branch) then
      local started, counted = rounds[branch.decision] or {}, branch.guard:match("^exit loop: (.*)")
      local is_counted = counted and started[1] and started[1].branch.guard == counted
      for _, round in ipairs(is_counted and started or NONE) do
        round.guards = NONE
      end
      local text = words.count(#started, "round")
      if is_counted then
        started[1].guards, segment.guards = { ("%s: %s"):format(counted, text) }, NONE
      elseif branch.forgets and started[2] then
        segment.guards = segment.guards:including("after " .. text)
      end
      rounds[branch.decision] = nil
    else
      rounds[branch.decision] = weft.list(rounds[branch.decision] or {}):including(segment)
    end
  end
  return segments
end

---@package
function View:react(atoms)
  local result = weft.list()
  local waiting, current = weft.list(), nil
  local function finish()
    result[#result + 1] = current and { steps = { self:reaction(current.input, current.outputs) }, guards = NONE }
  end
  for _, atom in ipairs(atoms) do
    local step = atom.step
    if not step then
      -- Seen from outside, ways with no guard may differ in their results alone.
      local guards = weft.list(atom.guards):including(atom.case):asSet()
      local branch = { branch = atom.branch, condition = atom.condition, guards = guards, steps = NONE }
      local decides_current = current and not waiting[1] and self:is_reacting(atom)
      table.insert(decides_current and result or waiting, branch)
    elseif self.is_input(step) then
      finish()
      result:addAll(waiting)
      current, waiting = { input = step, outputs = {} }, weft.list()
    elseif self.is_output(step) then
      result:addAll(waiting)
      current, waiting = current or { outputs = {} }, weft.list()
      table.insert(current.outputs, step)
    end
  end
  finish()
  return count_rounds(result:union(waiting))
end

-- Whether nothing from an atom on belongs to the reaction before it, given that of what follows it.
---@package
function View:is_apart(atom, later)
  if atom.step then
    return self.is_input(atom.step) or later and not self.is_output(atom.step)
  elseif not atom.columns then
    return later and not (atom.branch.is_decided and self:is_reacting(atom))
  end
  return weft.list(atom.columns):forAll(function(column)
    local inner, is_apart = self:atoms(column.items), later
    for position = #inner, 1, -1 do
      is_apart = self:is_apart(inner[position], is_apart)
    end
    return is_apart
  end)
end

-- Each way in which a valid product can go through the atoms.
---@package
function View:combinations(atoms, ways)
  local analysis = self.line:analysis()
  for _, atom in ipairs(atoms) do
    local extended = {}
    for _, way in ipairs(ways) do
      for _, column in ipairs(atom.columns or NONE) do
        local own =
          { names = way.names:including(column.name), conditions = way.conditions:including(column.condition) }
        local literal = analysis:literal(formula.join("&", own.conditions))
        own.atoms, own.is_round = way.atoms:toArray(), way.is_round and column.is_round
        local inner = analysis:possible({ literal })[literal] and self:combinations(self:atoms(column.items), { own })
        weft.list(extended):addAll(inner or NONE)
      end
      way.atoms:add(not atom.columns and atom or nil)
    end
    ways = atom.columns and extended or ways
    if #ways > MOST_COMBINATIONS then
      local format = "one result depends on more than %d sets of features; give --product"
      weft.raise("limit/diagram", self.flow, format, MOST_COMBINATIONS)
    end
  end
  return ways
end

---@package
function View:project_together(atoms)
  if not weft.list(atoms):exists("columns") then
    return self:react(atoms)
  end
  local columns = {}
  local start = { names = weft.list(), conditions = weft.list(), atoms = weft.list(), is_round = true }
  for position, way in ipairs(self:combinations(atoms, { start })) do
    local condition = formula.join("&", way.conditions:asSet())
    columns[position] = { name = way.names:asSet():join(", "), condition = condition, is_round = way.is_round }
    columns[position].items = self:react(way.atoms)
  end
  return { { columns = columns } }
end

---@package
function View:project(items)
  local atoms, apart, result = self:atoms(items), {}, weft.list()
  apart[#atoms + 1] = true
  for position = #atoms, 1, -1 do
    apart[position] = self:is_apart(atoms[position], apart[position + 1])
  end
  local first = 1
  for position, atom in ipairs(atoms) do
    if atom.columns and apart[position] and apart[position + 1] then
      local columns = {}
      for number, column in ipairs(atom.columns) do
        columns[number] = setmetatable({ items = self:project(column.items) }, { __index = column })
      end
      result[#result + 1], first = { columns = columns, is_exclusive = atom.is_exclusive }, position + 1
    elseif apart[position + 1] then
      result:addAll(self:project_together(table.move(atoms, first, position, 1, {})))
      first = position + 1
    end
  end
  return result
end

---A whole test from outside. Guards after its last step have no other to go with.
---@param items family.Item[]
---@return family.Item[]
function View:test(items)
  local result = self:project(items)
  local last = #result
  while last > 0 and result[last].branch do
    last = last - 1
  end
  if last > 0 and result[last].steps then
    table.insert(result, table.remove(result, last))
  end
  return result
end

---@package
function View:find_answering(graph)
  local function first_seen(segment)
    return weft.list(segment.steps):any(self.is_seen)
  end
  local senders = weft.list(graph.segments):collect(function(segment)
    local step = first_seen(segment)
    return step and self.is_output(step) and segment.source or nil
  end)
  return walks.reach(senders, function(node)
    return weft.list(node.incoming):reject(first_seen):collect("source")
  end)
end

---@param graph runs.Graph
---@param entry input.Entry that has a component
---@param line variability.Line
---@return design.OutsideView
return function(graph, entry, line)
  local inside, black_box = tables.set(assert(entry.component)), entry.black_box
  local self = { inside = inside, black_box = black_box, reactions = {}, flow = graph.flow, line = line }
  function self.is_input(step)
    if step.closing or inside[step.sender] then
      return step.closing == true
    elseif black_box and step.opaque then
      return not step.object.reaches:forAll(function(name)
        return inside[name] ~= nil
      end)
    end
    return black_box or inside[step.receiver] ~= nil
  end
  function self.is_output(step)
    return not step.closing and inside[step.sender] ~= nil and not inside[step.receiver]
  end
  function self.is_seen(step)
    return self.is_input(step) or self.is_output(step)
  end
  setmetatable(self, View)
  self.can_answer = self:find_answering(graph)
  return self
end
