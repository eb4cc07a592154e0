-- The pictures of a chain and its tests, linked by the trace. Every element has a key, which is its id in its picture.
-- `trace` leads from a key to the drawn elements that it stands for, so two elements correspond if they share one.
local Figures = require("transforms.suites.figures")
local diagrams = require("transforms.models.behaviour.diagrams")
local passed_with = require("transforms.suites.figures.passage")
local steps = require("transforms.suites.steps")
local weft = require("weft")

local MOST_TESTS, MOST_STEPS, MOST_FIGURES = 1000, 50000, 12
local STEP_CLASSES = { Message = true, Action = true, Transition = true }

local stages = {}

---@param element weft.Object
---@return boolean?
function stages.is_step(element)
  return STEP_CLASSES[weft.class_name(element)]
end

---@class explore.Stages
---@field figures suites.Figures
---@field transitions table<suites.Step, weft.Object[]> those of the machine that each step stands for
---@field trace table<string, weft.List>
---@field derived table<weft.Object, weft.List> the activity's elements, by what they were made from
local Stages = {}
Stages.__index = Stages

function Stages:keys(elements)
  return elements:asSet():collect(function(element)
    return self.figures:key(element)
  end)
end

function Stages:link(element, drawn)
  local key = self.figures:key(element)
  self.trace[key] = self:keys(drawn):union(self.trace[key] or {}):asSet()
end

local function with_operands(element)
  return weft.list({ element }):union(element:isKindOf("behaviour.Fragment") and element.operands or {})
end

function Stages:link_activity(activity)
  for _, element in ipairs(activity:eAllContents():selectByKind("behaviour.Element"):select("origin")) do
    self.derived[element.origin] = (self.derived[element.origin] or weft.list()):including(element)
    self:link(element, with_operands(element.origin))
    self:link(element.origin, with_operands(element.origin))
  end
end

local function drawn_by(step)
  return weft.list({ step }):union(step.variants or {}):collect("origin"):asSet()
end

function Stages:derived_from(drawn)
  return drawn:collect(function(element)
    return self.derived[element]
  end)
end

-- What a step exercises in each picture, and what it passes on the way. A node in which branches meet or part is
-- passed only if the way leads through it.
function Stages:step(step)
  local parts = weft.list({ step }):union(step.variants or {})
  local drawn, transitions = drawn_by(step), self.transitions[step] or {}
  local via, actions = parts:collect("via"), self:derived_from(drawn):selectByKind("behaviour.Action")
  local exercised = drawn:union(actions):union(transitions)
  local passed = passed_with(exercised:union(via):union(self:derived_from(via):selectByKind("behaviour.Edge")))
  for _, transition in ipairs(transitions) do
    self:link(transition, drawn:union(via))
  end
  return { rows = steps.rows(step), on = self:keys(exercised), by = self:keys(passed), line = step.line }
end

-- The whole suite is gone through, since its report counts that way.
function Stages:tests(suite)
  local tests, described, numbers, total, length = {}, {}, {}, 0, 0
  for test in suite.tests() do
    total, length = total + 1, length + #test.steps
    if total <= MOST_TESTS and length <= MOST_STEPS then
      local sequence = {}
      for index, step in ipairs(test.steps) do
        if not numbers[step] then
          numbers[step], described[#described + 1] = #described, self:step(step)
        end
        sequence[index] = numbers[step]
      end
      tests[total] = { id = test.id, name = steps.name(test), steps = sequence }
    end
  end
  return { listed = tests, total = total, steps = described, facts = steps.facts(suite) }
end

function Stages:picture(diagram, name)
  local is_sequence = diagram:isKindOf("behaviour.Interaction")
  local picture = { name = name, key = self.figures:key(diagram) }
  if is_sequence then
    picture.svg = self.figures:sequence(diagram, "templates/suites/figures/sequence.svg.tpl")
  else
    picture.svg, picture.reason = self.figures:draw(diagram)
  end
  return picture
end

-- The steps of the diagrams that the machine has no transition for, as when the product lacks them.
function Stages:absent(drawn, used)
  local absent = drawn
    :collect(function(diagram)
      return diagram:eAllContents()
    end)
    :select(function(element)
      return stages.is_step(element) and not used[element]
    end)
  return self:keys(absent:union(self:derived_from(absent)))
end

---@param unfolder input.Unfolder
---@param diagram weft.Object
---@param result diagrams.Result?
---@return table
function stages.describe(unfolder, diagram, result)
  local self = setmetatable({ figures = Figures.new(), trace = {}, derived = {} }, Stages)
  local used, drawn = {}, weft.list({ diagram })
  local is_made, mealy = weft.try(function()
    return result and result.design.mealy()
  end)
  local machine = is_made and mealy and mealy.machine
  local transitions = machine and machine.transitions or weft.list()
  self.transitions = transitions:groupBy(function(transition)
    return mealy.step_of[transition]
  end)
  for _, transition in ipairs(transitions) do
    local elements = drawn_by(mealy.step_of[transition])
    self:link(transition, elements)
    self:link(transition.target, elements)
    for _, element in ipairs(elements) do
      used[element], drawn[#drawn + 1] = true, weft.enclosing(element, "behaviour.Diagram")
    end
  end
  drawn = weft.list(table.move(drawn:asSet(), 1, MOST_FIGURES, 1, {}))
  local pictures = { sequence = {}, activity = {}, state = {} }
  for _, shown in ipairs(drawn) do
    local kind, name = diagrams.kind(shown), diagrams.title(shown)
    table.insert(pictures[kind], self:picture(shown, name))
    local is_derived, activity = weft.try(unfolder.activity, unfolder, shown)
    if kind == "sequence" and is_derived then
      self:link_activity(activity)
      table.insert(pictures.activity, self:picture(activity, name))
    end
    -- In a state diagram as in the machine, a state goes with the transitions into it.
    for _, state in ipairs(shown:eAllContents():selectByKind("behaviour.Vertex")) do
      self:link(state, state.incoming:including(state))
    end
  end
  pictures.machine = { machine and self:picture(machine, assert(result).title) or nil }
  return {
    pictures = pictures,
    tests = result and self:tests(result.suite),
    absent = result and result.suite.product and self:absent(drawn, used) or {},
    trace = self.trace,
  }
end

return stages
