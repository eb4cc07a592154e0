-- Takes a drawn diagram to the flow machine of all its products: a sequence diagram by way of an activity, and a state
-- diagram by way of a Mealy machine. An activity is derived once, however many diagrams call it.
local activity_to_flow = require("transforms.diagrams.activity.to_flow")
local annotations = require("transforms.models.behaviour.annotations")
local dead_steps = require("transforms.diagrams.variability.dead_steps")
local diagrams = require("transforms.models.behaviour.diagrams")
local flows = require("transforms.models.flow")
local read_net = require("transforms.models.behaviour.activity_net")
local state_to_flow = require("transforms.diagrams.statemachine.to_flow")
local to_activity = require("transforms.diagrams.sequence.to_activity")
local weft = require("weft")

---@class input.UnfolderSettings
---@field sut string[]? the names under which the lifelines under test appear in steps
---@field black_box boolean?
---@field orders integer?

---@class input.Unfolder
---@field library behaviour.Library
---@field line variability.Line
---@field private settings input.UnfolderSettings
---@field private activities table<weft.Object, weft.Object> by interaction
---@field private nets table<weft.Object, behaviour.Net> by activity
local Unfolder = {}
Unfolder.__index = Unfolder

local STEPS = { sequence = "Message", activity = "Action", state = "Transition" }

---An activity itself, or the one derived from a sequence diagram.
---@param diagram weft.Object?
---@return weft.Object?
function Unfolder:activity(diagram)
  if diagram and diagrams.kind(diagram) == "sequence" then
    self.activities[diagram] = self.activities[diagram] or to_activity(diagram, self.library, self.line)
    return self.activities[diagram]
  end
  return diagram and diagrams.kind(diagram) == "activity" and diagram or nil
end

---The activity that an action calls, if it is drawn.
---@param action weft.Object
---@return weft.Object?
function Unfolder:callee(action)
  return self:activity(self.library:target(action))
end

---@private
function Unfolder:unfold(diagram, model)
  local line = self.line
  if diagrams.kind(diagram) == "state" then
    local mealy, flat = require("transforms.diagrams.statemachine.flatten")(diagram, function(element)
      local marks = line.marks:needed(element)
      if element:isKindOf("behaviour.Transition") then
        return (line:branch_condition(element, marks))
      end
      return line:condition(marks)
    end)
    return state_to_flow(mealy, flat, model, line)
  end
  return activity_to_flow(assert(self:activity(diagram)), {
    model = model,
    line = line,
    orders = self.settings.orders,
    callee = function(action)
      return self:callee(action)
    end,
    net = function(activity)
      self.nets[activity] = self.nets[activity] or read_net(activity, line.marks)
      return self.nets[activity]
    end,
  })
end

-- All but the actors, or else all but whoever speaks first.
local function system_names(steps)
  local messages = steps:collect("origin"):selectByKind("behaviour.Message")
  local lifelines = messages:collect(function(message)
    return weft.list({ message.sender }):including(message.receiver)
  end)
  local names, people = lifelines:collect(annotations.participant):asSet(), lifelines:select("actor")
  people = people:collect(annotations.participant):asSet()
  if #people == 0 or #people == #names then
    local first = messages:any(function(message)
      return message.sender ~= message.receiver
    end) or messages[1]
    people = weft.list({ first and annotations.participant(first.sender) })
  end
  return names:reject(function(name)
    return people:includes(name)
  end)
end

---Sets the entry's flow machine and, where only some lifelines are tested, its component.
---@param entry input.Entry
---@return string? why_empty why there is nothing to test
---@return weft.Object[] dead_steps that no product reaches
function Unfolder:flow(entry)
  local diagram, sut = assert(entry.diagram), weft.list(self.settings.sut or {})
  local kind, contents = diagrams.kind(diagram), diagram:eAllContents()
  if #contents:selectByKind("behaviour." .. STEPS[kind]) + #contents:selectByKind("behaviour.Reference") == 0 then
    return ("it has no %ss"):format(STEPS[kind]:lower()), {}
  elseif sut[1] and kind ~= "sequence" then
    return "--sut needs a sequence diagram", {}
  end
  local flow = self:unfold(diagram, weft.model("flow"))
  local steps = flows.all_arcs(flows.read(flow)):collect("step")
  local function crosses_boundary(step)
    return sut:includes(step.sender) ~= sut:includes(step.receiver)
  end
  if steps:isEmpty() and kind == "sequence" then
    return "all its messages are hidden, or must not happen", {}
  elseif steps:isEmpty() then
    weft.raise("diagram/unreachable", diagram, "none of its %ss can be reached from its start", STEPS[kind]:lower())
  elseif sut[1] and not steps:exists(crosses_boundary) then
    return ("%s exchanges no message with another lifeline in it"):format(sut:join(" with ")), {}
  end
  entry.machine, entry.black_box = flow, self.settings.black_box and kind == "sequence" or nil
  if sut[1] then
    entry.component = sut
  elseif entry.black_box then
    entry.component = system_names(steps)
  end
  return nil, self.line.varies and dead_steps(flow, self.line) or {}
end

---@param library behaviour.Library
---@param line variability.Line
---@param settings input.UnfolderSettings
---@return input.Unfolder
return function(library, line, settings)
  return setmetatable({ library = library, line = line, settings = settings, activities = {}, nets = {} }, Unfolder)
end
