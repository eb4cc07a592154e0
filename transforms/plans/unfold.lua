-- From a scenario to its script: set-up, starting points, groups and the loops and conditions on its values are worked
-- out, and what remains are the calls and decisions that an engine carries out.
local conditions = require("transforms.plans.conditions")
local data = require("transforms.plans.data")
local elements = require("transforms.plans.elements")
local tables = require("weft.tables")
local texts = require("transforms.plans.texts")
local tree = require("transforms.plans.tree")
local values = require("transforms.plans.values")
local weft = require("weft")

local MOST_STEPS = 100000
local MOST_ROUNDS = 10000
local DEEPEST = 100
local WAYS = tables.set({ "label", "button", "link", "text", "xpath" })

---@class plans.Step the same features as a Step of metamodels/platform.ecore
---@field kind "call"|"block"|"branch"|"loop"|"rounds"
---@field name? string
---@field element? plans.Element
---@field arguments? {name: string, pieces: plans.Piece[]}[]
---@field weak? boolean
---@field into? string
---@field times? integer
---@field steps? plans.Step[]
---@field otherwise? plans.Step[]
---@field where weft.Object

---@class plans.Script
---@field steps plans.Step[]
---@field tearDown plans.Step[] blocks, each to be tried whatever has failed
---@field remembered string[]
---@field calls plans.Step[] all steps that have an element
---@field secrets plans.Piece[]
---@field operands plans.Piece[][] of conditions and counts

---Answers a question about a test; without one, as when a plan is checked, every branch is unfolded.
---@alias plans.Decide fun(question: fun(picks: plans.Picks): any): any

local Unfolding = {}
Unfolding.__index = Unfolding

---@class plans.Place what holds for a step because of where it stands
---@field node plans.Node
---@field scope plans.Scope
---@field depth integer
---@field starters weft.List the scenario, and those that it starts from on the way here
---@field weak? boolean

local function within(place, changes)
  changes.depth = place.depth + 1
  return setmetatable(changes, { __index = place })
end

local function extended(scope, found)
  return function(key)
    return found[key] or scope(key)
  end
end

local function block(out, name, steps, where)
  out[#out + 1] = steps[1] and { kind = "block", name = name, steps = steps, where = where } or nil
end

function Unfolding:fill(text, place, where)
  return values.fill(self.plan, text, place.scope, where)
end

---Text that must be known before the test runs, as a function of the test.
function Unfolding:known(text, place, where)
  local pieces = self:fill(text, place, where)
  for _, piece in ipairs(pieces) do
    if piece.kind == "remembered" or piece.kind == "environment" then
      self.plan:complain(where, "malformed", "'%s' is known only as the test runs; use a validation", piece.text)
    end
  end
  self.operands[#self.operands + 1] = pieces
  return function(picks)
    return values.text(pieces, picks)
  end, pieces
end

---The values of an element's inputs: as given, else the default, else the test's value of that name.
function Unfolding:inputs(reference, element, place)
  local given = {}
  for _, assignment in ipairs(reference ~= element and self.plan:assignments(reference, "with") or {}) do
    given[assignment.key] = values.assigned(self.plan, assignment, place.scope)
  end
  for _, input in ipairs(elements.inputs(self.plan, element)) do
    local pieces = given[input.key]
    if not pieces and input.value then
      pieces = values.assigned(self.plan, input, extended(place.scope, given))
    end
    pieces = pieces or place.scope(input.key)
    if not pieces then
      self.plan:complain(reference, "unbound", "'%s' needs a value for '%s'", element.name, input.name)
    end
    given[input.key] = pieces or {}
  end
  return given
end

function Unfolding:refuse_others(reference, element, accepted)
  local inputs, by_key = elements.inputs(self.plan, element)
  for _, assignment in ipairs(self.plan:assignments(reference, "with")) do
    if not accepted[assignment.key] and not by_key[assignment.key] then
      local names = weft.list(inputs):collect("name")
      local hint = weft.suggest(assignment.name, names)
      hint = hint == "" and names[1] and "; it has " .. names:join(", ") or hint
      self.plan:complain(reference, "dangling", "'%s' has no input '%s'%s", element.name, assignment.name, hint)
    end
  end
end

-- A text may well start with "label=", so this is only a warning.
function Unfolding:check_target(reference, pieces)
  local way, second = values.text(weft.list(pieces):reject("get"), nil, true):match("^(%l+)=(%l+)=")
  if WAYS[way] and WAYS[second] then
    local format = "the target starts with %s=%s=, so '%s=' is part of what it looks for"
    self.plan:warn(reference, "malformed", format, way, second, second)
  end
end

function Unfolding:call(kind, reference, element, place)
  local given, arguments = self:inputs(reference, element, place), {}
  self:refuse_others(reference, element, {})
  if given.target and not self.decide and self.plan:is_built_in(element) then
    self:check_target(reference, given.target)
  end
  for index, input in ipairs(elements.inputs(self.plan, element)) do
    arguments[index] = { name = input.name, pieces = given[input.key] }
    for _, piece in ipairs(given[input.key]) do
      self.secrets[#self.secrets + 1] = (piece.secret or piece.kind == "environment") and piece or nil
    end
  end
  local step =
    { kind = kind, element = elements.describe(self.plan, element), arguments = arguments, where = reference }
  self.calls[#self.calls + 1] = step
  return step
end

function Unfolding:group(reference, group, place, out)
  if self.open[group] then
    return self.plan:complain(reference, "circular", "the group '%s' uses itself", group.name)
  end
  local given, read = self:inputs(reference, group, place), {}
  local function scope(key)
    read[key] = true
    return given[key] or place.scope(key)
  end
  self.open[group] = true
  local weak = reference:isKindOf("Check") and reference.weak or nil
  block(out, group.name or "", self:steps(group.steps, within(place, { scope = scope, weak = weak })), reference)
  self.open[group] = nil
  if reference ~= group and not self.decide then
    self:refuse_others(reference, group, read)
  end
end

---The element that a reference names, unless it is of the class that it must not be.
function Unfolding:element(reference, place)
  local element = tree.find(self.plan, place.node, reference, "element", reference.name or "")
  if element and reference:isKindOf("Do") and element:isKindOf("Validation") then
    return self.plan:complain(reference, "malformed", "'%s' is a validation; write Check", element.name)
  elseif element and reference:isKindOf("Check") and element:isKindOf("Action") then
    return self.plan:complain(reference, "malformed", "'%s' is an action; write Do", element.name)
  end
  return element
end

function Unfolding:decision(kind, step, place)
  local element = self:element(step.holds, place)
  if element and element:isKindOf("Group") then
    element = self.plan:complain(step.holds, "malformed", "'holds' takes one validation, and this is a group")
  end
  return element and self:call(kind, step.holds, element, place) or { kind = "block", name = "" }
end

local STEPS = {}

function STEPS.Group(self, step, place, out)
  self:group(step, step, place, out)
end

function STEPS.Check(self, step, place, out)
  local element, into = self:element(step, place), step:isKindOf("Do") and step.into or nil
  if element and element:isKindOf("Group") then
    self:group(step, element, place, out)
    if into then
      self.plan:complain(step, "malformed", "a group gives no text to remember; put 'into' on a step inside it")
    end
  elseif element then
    local call = self:call("call", step, element, place)
    call.weak = step:isKindOf("Check") and (step.weak or place.weak) or false
    out[#out + 1] = call
    if into and self.plan:is_built_in(element) and not element.name:find("^read ") then
      self.plan:complain(step, "malformed", "'%s' gives no text to remember; 'read text' and 'read json' do", step.name)
    end
  end
  if into then
    local key = texts.key(into)
    if not self.memory[key] then
      self.memory[key], self.remembered[#self.remembered + 1] = { { kind = "remembered", text = into } }, into
    end
    (out[#out] or {}).into = self.memory[key][1].text
  end
end

STEPS.Do = STEPS.Check

function STEPS.If(self, step, place, out)
  place = within(place, {})
  if (step.holds == nil) == (step.condition == nil) then
    return self.plan:complain(step, "malformed", "an If has either a 'condition' or a Check that 'holds'")
  elseif step.holds then
    local branch = self:decision("branch", step, place)
    branch.steps, branch.otherwise = self:steps(step.steps, place), self:steps(step.otherwise, place)
    out[#out + 1] = branch
    return
  end
  local holds = conditions.compile(self.plan, step, step.condition, function(operand)
    return (self:known(operand, place, step))
  end)
  local truth = self.decide
    and self.decide(function(picks)
      local result, cause = assert(holds)(picks)
      return cause and weft.raise("plan/unusable-value", step, "%s", cause) or result
    end)
  self:steps((truth or not self.decide) and step.steps or {}, place, out)
  self:steps(not truth and step.otherwise or {}, place, out)
end

function STEPS.While(self, step, place, out)
  if not step.holds or step.atMost < 1 then
    return self.plan:complain(step, "malformed", "a While needs a Check that 'holds', and 'atMost' 1 or more")
  end
  local loop = self:decision("loop", step, place)
  loop.times, loop.steps = step.atMost, self:steps(step.steps, within(place, {}))
  out[#out + 1] = loop
end

function STEPS.Repeat(self, step, place, out)
  local text, pieces = self:known(step.times or "", place, step)
  local function rounds(picks)
    local count = math.tointeger(tonumber(text(picks)))
    if count and count >= 0 and count <= MOST_ROUNDS then
      return count
    end
    local cause = ("'times' takes a whole number from 0 to 10,000, not '%s'"):format(texts.label(text(picks)))
    if self.decide then
      weft.raise("plan/unusable-value", step, "%s", cause)
    end
    return self.plan:complain(step, "malformed", "%s", cause) or 1
  end
  local times = 1
  if self.decide then
    times = self.decide(rounds)
  elseif not weft.list(pieces):exists("get") then
    times = rounds()
  end
  local steps = self:steps(step.steps, within(place, {}))
  out[#out + 1] = times > 0 and steps[1] and { kind = "rounds", times = times, steps = steps, where = step } or nil
end

function STEPS.ForEach(self, step, place, out)
  local pool = tree.find(self.plan, place.node, step, "data pool", step.data or "")
  local dimension = pool and data.select(self.plan, step, { pool })[1] or { choices = {} }
  for _, record in ipairs(dimension.choices) do
    local found = {}
    for _, field in ipairs(dimension.fields) do
      local text = record.values[field.key]
      found[field.key] = text and { { kind = "text", text = text, secret = field.secret } }
      found[texts.key(dimension.name .. "." .. field.name)] = found[field.key]
    end
    local steps = self:steps(step.steps, within(place, { scope = extended(place.scope, found) }))
    block(out, ("%s: %s"):format(dimension.name, record.label), steps, step)
  end
end

---@param steps weft.Object[]
---@param place plans.Place
---@param out? plans.Step[]
---@return plans.Step[]
function Unfolding:steps(steps, place, out)
  out = out or {}
  for _, step in ipairs(steps) do
    self.count = self.count + 1
    if self.count > MOST_STEPS then
      weft.raise("limit/plan", self.node.object, "'%s' unfolds to more than 100,000 steps", self.node.path)
    elseif place.depth > DEEPEST then
      weft.raise("limit/depth", step, "steps nest more than %d deep", DEEPEST)
    end
    STEPS[weft.class_name(step)](self, step, place, out)
  end
  return out
end

-- The steps of a case, or the extra validations of a scenario.
function Unfolding:body(node, place, out)
  if node.derived then
    for _, bound in ipairs(node.derived.bound) do
      local found = {}
      for key, text in pairs(bound.captures) do
        found[key] = { { kind = "text", text = text, secret = texts.sounds_secret(key) } }
      end
      local steps = self:steps(bound.binding.steps, within(place, { scope = extended(place.scope, found) }))
      block(out, bound.text, steps, bound.binding)
    end
    self:steps(node.object.afterwards, place, out)
  elseif node.kind == "scenario" then
    self:steps(node.object.checks, place, out)
  elseif node.kind == "case" then
    local layer = weft.list(node.layers):reverse():any(function(each)
      return each.steps[1] ~= nil
    end)
    self:steps(layer and layer.steps or {}, place, out)
  end
end

local function first_values(plan, node)
  local known = plan:memo("first values")
  known[node] = known[node] or values.of(plan, node, true)
  return known[node]
end

---Whether a node has a value of its own for a key, and not the one that it shares with another node.
local function defines(plan, node, other, key)
  local own, theirs, shared = tree.lineage(node), tree.lineage(other), nil
  for index, ancestor in ipairs(own) do
    shared = (index == 1 or theirs[index] == ancestor) and ancestor or shared
  end
  return first_values(plan, node).origin(key) ~= first_values(plan, shared).origin(key)
end

-- What is started from keeps its own values. For a case, those that the starting test has of its own come first.
function Unfolding:start_from(node, layer, place, out)
  local target = tree.start_of(self.plan, node, layer)
  if not target or self.state[target] == "reached" then
    return
  elseif self.state[target] or weft.list(tree.lineage(target)):includes(node) then
    local format = "'%s' starts from '%s', which cannot be reached without it"
    return self.plan:complain(layer, "circular", format, node.name, layer.startsFrom)
  end
  local example, steps = target.children[1] or target, {}
  local function scope(key)
    local yields = target.kind == "case"
      and place.starters:exists(function(starter)
        return defines(self.plan, starter, example, key)
      end)
    local keeps = not yields and defines(self.plan, example, node, key)
    return not keeps and place.scope(key) or first_values(self.plan, example).lookup(key)
  end
  self:reach(target, within(place, { scope = scope, starters = place.starters:including(example) }), steps, layer)
  block(out, "from " .. target.path, steps, layer)
end

---Unfolds the levels down to a node that have not been set up yet.
function Unfolding:reach(target, place, out, cause)
  if place.depth > DEEPEST then
    weft.raise("limit/depth", cause, "cases start from each other more than %d deep", DEEPEST)
  end
  local bodies = {}
  for _, node in ipairs(tree.lineage(target)) do
    local here = setmetatable({ node = node }, { __index = place })
    if not self.state[node] then
      self.state[node] = "starting"
      local set_up = {}
      for _, layer in ipairs(node.layers) do
        if layer.startsFrom then
          self:start_from(node, layer, here, out)
        end
        self:steps(layer.setUp, here, set_up)
      end
      block(out, "set up " .. node.name, set_up, node.object)
      self.state[node], self.entered[#self.entered + 1] = "set up", here
    elseif self.state[node] == "starting" then
      return self.plan:complain(cause, "circular", "starting from '%s' leads back to '%s'", target.path, node.path)
    end
    bodies[#bodies + 1] = here
  end
  for _, here in ipairs(bodies) do
    self:body(here.node, here, out)
    self.state[here.node] = here.node.kind == "case" and "reached" or self.state[here.node]
  end
  self.state[target] = "reached"
end

---@param plan plans.Plan
---@param node plans.Node
---@param scenario_values plans.Values
---@param decide? plans.Decide
---@return plans.Script
return function(plan, node, scenario_values, decide)
  local self = setmetatable({ plan = plan, node = node, decide = decide, count = 0 }, Unfolding)
  self.open, self.state, self.entered, self.memory = {}, {}, {}, {}
  self.remembered, self.calls, self.secrets, self.operands = {}, {}, {}, {}
  plan:memo("current").names = scenario_values.names
  local steps, tear_down = {}, {}
  local scope = extended(scenario_values.lookup, self.memory)
  self:reach(node, { node = node, scope = scope, depth = 0, starters = weft.list({ node }) }, steps, node.object)
  for index = #self.entered, 1, -1 do
    local place, own = self.entered[index], {}
    for _, layer in ipairs(weft.list(place.node.layers):reverse()) do
      self:steps(layer.tearDown, place, own)
    end
    block(tear_down, "tear down " .. place.node.name, own, place.node.object)
  end
  return {
    steps = steps,
    tearDown = tear_down,
    remembered = self.remembered,
    calls = self.calls,
    secrets = self.secrets,
    operands = self.operands,
  }
end
