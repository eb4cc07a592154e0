-- The second stage of generation: each Scenario of the platform's model gets its scripts, and each script its tests.
local engines = require("transforms.plans.engines")
local identifiers = require("weft.identifiers")

local Stage = {}
Stage.__index = Stage

-- A built-in element takes the place of its first use, so that an engine's message about it points into the plan.
function Stage:element(step)
  local element = step.element
  if not self.elements[element] then
    local features = { name = element.name, validation = element.validation, says = element.says }
    features.inputs, features.code = element.inputs, engines.code_for(self.engine, element)
    local where = self.plan:is_built_in(element.object) and step.where or element.object
    self.elements[element] = self.model:create("Element", features, where)
    self.model:root().elements:add(self.elements[element])
  end
  return self.elements[element]
end

function Stage:argument(argument, target)
  local result, last = self.model:create("Argument", { name = argument.name }), nil
  for _, piece in ipairs(argument.pieces) do
    if piece.get and not target.names[piece] then
      target.names[piece] = target.unique(piece.text)
      table.insert(target.variables, piece)
      target.object.variables:add(target.names[piece])
    end
    if last and last.kind == "text" and piece.kind == "text" then
      last.text = last.text .. piece.text
    else
      last = self.model:create("Piece", { kind = piece.kind, text = target.names[piece] or piece.text })
      result.pieces:add(last)
    end
  end
  return result
end

function Stage:steps(steps, target)
  local result = {}
  for index, step in ipairs(steps or {}) do
    local features =
      { kind = step.kind, name = step.name, weak = step.weak or nil, into = step.into, times = step.times }
    local object = self.model:create("Step", features, step.where)
    object.element = step.element and self:element(step)
    for _, argument in ipairs(step.arguments or {}) do
      object.arguments:add(self:argument(argument, target))
    end
    object.steps, object.otherwise = self:steps(step.steps, target), self:steps(step.otherwise, target)
    result[index] = object
  end
  return result
end

function Stage:script(script)
  local object = self.model:create("Script", { remembered = script.remembered })
  local target = { object = object, names = {}, variables = {}, unique = identifiers.numbering() }
  object.steps, object.tearDown = self:steps(script.steps, target), self:steps(script.tearDown, target)
  table.move(script.calls, 1, #script.calls, #self.calls + 1, self.calls)
  return target
end

function Stage:scenario(scenario, object)
  local targets = {}
  for test in scenario:tests() do
    local script, texts = scenario:script(test), {}
    if not targets[script] then
      targets[script] = self:script(script)
      object.scripts:add(targets[script].object)
    end
    for index, variable in ipairs(targets[script].variables) do
      texts[index] = variable.get(test.picks)
    end
    local features = { id = test.id, label = test.label, values = texts }
    features.browser, features.version = scenario:value(test, "Browser"), scenario:value(test, "Browser.version")
    targets[script].object.tests:add(self.model:create("Test", features))
  end
end

---@param expansion plans.Expansion
---@param engine plans.Engine
---@param model weft.Model from the first stage
---@param trace table<plans.Scenario, weft.Object>
---@return plans.Step[] calls all that the tests make
return function(expansion, engine, model, trace)
  local stage =
    setmetatable({ plan = expansion.plan, model = model, engine = engine, elements = {}, calls = {} }, Stage)
  for _, scenario in ipairs(expansion.scenarios) do
    if trace[scenario] then
      stage:scenario(scenario, trace[scenario])
    end
  end
  return stage.calls
end
