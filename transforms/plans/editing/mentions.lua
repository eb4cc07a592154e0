-- Where a plan mentions one name of a value, and which of those mentions stand for the same value.
--
-- A name means what the running test has under it, so the mentions that meet in a test belong together, and with them
-- all that those meet in other tests. An input, a ForEach's column and a binding's placeholder keep theirs apart.
-- Each function here joins what it finds, and returns one mention of those that are open to its surroundings.
local data = require("transforms.plans.data")
local elements = require("transforms.plans.elements")
local texts = require("transforms.plans.texts")
local tree = require("transforms.plans.tree")
local weft = require("weft")

---@class plans.Mention
---@field object weft.Object
---@field feature string
---@field role "defines"|"uses"|"passes" the last: a step leaves its element's input to the test's value
---@field input? plans.Mention what is passed to
---@field leader? plans.Mention one that it belongs with

---@class plans.Mentions
---@field plan plans.Plan
---@field key string
---@field all weft.List of plans.Mention
---@field known table<string, table>
local Mentions = {}
Mentions.__index = Mentions

local function leader_of(mention)
  while mention.leader do
    mention.leader = mention.leader.leader or mention.leader
    mention = mention.leader
  end
  return mention
end

local function join(one, other)
  if one and other and leader_of(one) ~= leader_of(other) then
    leader_of(other).leader = leader_of(one)
  end
  return one or other
end

-- What a definition hides from its surroundings.
local function bind(definition, inside)
  join(definition, inside)
  return not definition and inside or nil
end

---Whether a name is the one that is sought, or that of a parameter nested in it.
---@param name string
---@return boolean
function Mentions:fits(name)
  return (texts.key(name) .. "."):sub(1, #self.key + 1) == self.key .. "."
end

-- What `work` gives for a subject, worked out once; nothing while it is at work, which ends cycles.
function Mentions:once(kind, subject, work)
  self.known[kind] = self.known[kind] or {}
  local known = self.known[kind]
  if known[subject] == nil then
    known[subject] = false
    known[subject] = work() or false
  end
  return known[subject] or nil
end

---@param object weft.Object
---@param feature string
---@param role string
---@return plans.Mention
function Mentions:at(object, feature, role)
  return self:once(feature .. role, object, function()
    self.all:add({ object = object, feature = feature, role = role })
    return self.all:last()
  end) --[[@as plans.Mention]]
end

function Mentions:is_used_in(text)
  for name in text:gmatch("%${([^{}|]+)") do
    if self:fits(name) then
      return true
    end
  end
  return false
end

function Mentions:uses(object, feature)
  for _, text in ipairs(weft.list({ object }):collect(feature)) do
    if self:is_used_in(text) then
      return self:at(object, feature, "uses")
    end
  end
end

function Mentions:defines(object, feature)
  for _, text in ipairs(weft.list({ object }):collect(feature)) do
    if self:fits(text:match("^[^=]*")) then
      return self:at(object, feature, "defines")
    end
  end
end

function Mentions:column(pool)
  return pool and data.read(self.plan, pool).by_key[self.key] and self:at(pool, "records", "defines") or nil
end

-- A record that lacks the field takes the value from further up.
function Mentions:is_incomplete(pool)
  return weft.list(data.read(self.plan, pool).choices):exists(function(record)
    return not record.values[self.key]
  end)
end

function Mentions:parameters(holder, prefix)
  local found
  for _, parameter in ipairs(holder.parameters) do
    local name = prefix .. (parameter.name or "")
    found = join(found, texts.key(name) == self.key and self:at(parameter, "name", "defines") or nil)
    for _, option in ipairs(parameter.options) do
      found = join(found, self:parameters(option, name .. "."))
    end
  end
  return found
end

-- What is open in an element's steps and defaults, and the mention of its input of that name, which takes them in.
function Mentions:element(element, node)
  local inside = self:once(node.renames, element, function()
    if element:isKindOf("Group") then
      return self:steps(element.steps, node)
    end
    return self:uses(element, "says")
  end)
  local _, inputs = elements.inputs(self.plan, element)
  local input, defaults = inputs[self.key], self:uses(element, "inputs")
  if not input then
    return join(inside, defaults)
  end
  local definition = join(self:at(element, "inputs", "defines"), inside)
  return self:is_used_in(input.value or "") and defaults or bind(definition, defaults), definition, input.value
end

function Mentions:call(step, node)
  local element = tree.find(self.plan, node, step, "element", step.name or "")
  local open = join(self:uses(step, "with"), step:isKindOf("Do") and self:defines(step, "into") or nil)
  if not element then
    return open
  end
  local given, inside, input, default = self:defines(step, "with"), self:element(element, node)
  if input and not (given or default) then
    local passing = self:at(step, "with", "passes")
    passing.input = input
    return join(open, passing)
  end
  return join(join(open, inside), bind(input, given))
end

function Mentions:step(step, node)
  if step:isKindOf("Group") then
    local inside, input, default = self:element(step, node)
    return join(inside, not default and input or nil)
  elseif step:isKindOf("Reference") then
    return self:call(step, node)
  end
  local inside = self:steps(step:eContents(), node)
  if step:isKindOf("ForEach") then
    local pool = tree.find(self.plan, node, step, "data pool", step.data or "")
    local column = self:column(pool)
    bind(column, self:uses(step, "where"))
    return column and self:is_incomplete(pool) and join(column, inside) or bind(column, inside)
  end
  local feature = step:isKindOf("If") and "condition" or step:isKindOf("Repeat") and "times"
  return join(inside, feature and self:uses(step, feature) or nil)
end

function Mentions:steps(steps, node)
  local found
  for _, step in ipairs(steps) do
    found = join(found, self:step(step, node))
  end
  return found
end

function Mentions:settings(part)
  return self:once("settings", part, function()
    return join(self:parameters(part, ""), join(self:defines(part, "with"), self:uses(part, "with")))
  end)
end

-- Of several pools with the column, a `where` means the first, and all else the last.
function Mentions:records(scenario, node)
  local columns = scenario.data:collect(function(name)
    return { self:column(tree.find(self.plan, node, scenario, "data pool", name)) }
  end)
  bind(columns[1], self:uses(scenario, "where"))
  return columns:last()
end

function Mentions:layer(layer, node)
  local found = join(self:settings(layer), self:steps(layer:eContents():selectByKind("steps.Step"), node))
  for _, binding in ipairs(layer:isKindOf("Suite") and layer.bindings or {}) do
    found = join(found, bind(self:uses(binding, "name"), self:steps(binding.steps, node)))
  end
  local outer = layer ~= node.object and layer:eContainer()
  while outer do
    found, outer = join(found, self:settings(outer)), outer:eContainer()
  end
  local start = layer.startsFrom and tree.start_of(self.plan, node, layer)
  found = join(found, start and self:node(start.children[1] or start) or nil)
  return join(found, layer:isKindOf("Scenario") and self:records(layer, node) or nil)
end

function Mentions:node(node)
  return self:once("nodes", node, function()
    local found = node.parent and self:node(node.parent)
    for _, layer in ipairs(node.layers) do
      found = join(found, self:layer(layer, node))
    end
    return found
  end)
end

---The mentions that stand for the same value as one does.
---@param mention plans.Mention
---@return weft.List
function Mentions:with(mention)
  return self.all:select(function(other)
    return leader_of(other) == leader_of(mention)
  end)
end

---@param edit plans.Edit
---@param name string
---@return plans.Mentions
return function(edit, name)
  local self = setmetatable({ plan = edit.plan, key = texts.key(name), all = weft.list(), known = {} }, Mentions)
  for _, node in ipairs(edit.before.nodes) do
    self:node(node)
  end
  local anywhere = { renames = {} }
  for _, element in ipairs(edit.plan:all("steps.Pool"):collect("elements")) do
    self:element(element, anywhere)
  end
  return self
end
