-- The Mealy machine behind a diagram's tests. A transition is a step together with the guards before it, so the
-- machine is deterministic.
local formula = require("transforms.models.conditions.formulas")
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

---@class design.State
---@field name string
---@field final boolean?
---@field ways {step: design.Step, target: design.State}[]

---@class design.Mealy
---@field machine weft.Object a mealy.Machine, in a model of its own
---@field step_of table<weft.Object, design.Step> by transition

local to_mealy = {}

---Where the diagram leaves several ways with one input, the later ones are numbered.
---@param step design.Step
---@param number integer
---@return design.Step
function to_mealy.numbered(step, number)
  local case = "case " .. number
  local fields = { input = ("[%s] %s"):format(case, step.input), guard = wording.conjunction({ case, step.guard }) }
  fields.given = { case, table.unpack(step.given or {}) }
  return setmetatable(fields, { __index = step })
end

---@param flow weft.Object
---@param start design.State
---@return design.Mealy
function to_mealy.create(flow, start)
  local model, queue, objects, step_of = weft.model("mealy"), {}, {}, {}
  local machine = model:create("Machine", { name = flow.name }, flow)
  local function object_of(state)
    if not objects[state] then
      objects[state] = model:create("State", { name = state.name, final = state.final or nil })
      machine.states:add(objects[state])
      queue[#queue + 1] = state
    end
    return objects[state]
  end
  machine.initial = object_of(start)
  for _, state in ipairs(queue) do
    local uses = {}
    for _, way in ipairs(state.ways) do
      local step = way.step
      uses[step.input] = (uses[step.input] or 0) + 1
      step = uses[step.input] > 1 and to_mealy.numbered(step, uses[step.input]) or step
      local transition = model:create("Transition", {
        source = objects[state],
        target = object_of(way.target),
        input = step.input,
        output = step.output,
        condition = step.variants and formula.join("|", weft.list(step.variants):collect("condition")),
        origin = step.label and step.label.object or nil,
      }, step.origin)
      machine.transitions:add(transition)
      step_of[transition] = step
    end
  end
  return { machine = machine, step_of = step_of }
end

---The smallest machine that has just these tests.
---@param tests suites.Test[]
---@return design.State start
function to_mealy.of_tests(tests)
  local states = { { name = "start", ways = {}, after = {} } }
  for _, test in ipairs(tests) do
    local state = states[1]
    for _, step in ipairs(test.steps) do
      if not state.after[step] then
        states[#states + 1] = { name = "after " .. step.action, ways = {}, after = {} }
        state.after[step], state.ways[#state.ways + 1] = states[#states], { step = step, target = states[#states] }
      end
      state = state.after[step]
    end
    state.final = true
  end
  local alike = {}
  for position = #states, 1, -1 do
    local state = states[position]
    local parts = { tostring(state.final) }
    for number, way in ipairs(state.ways) do
      way.target = way.target.stand_in
      parts[number + 1] = ("%p%p"):format(way.step, way.target)
    end
    local key = table.concat(parts)
    alike[key], state.name = alike[key] or state, state.ways[1] and state.name or "end"
    state.stand_in = alike[key]
  end
  return states[1]
end

return to_mealy
