-- Draws sequence, activity and state diagrams, for the HTML report, the explorer and files of pictures.
-- Each element has a key, which is its id in the SVG and its name in the rows of steps.
local bundles = require("transforms.suites.figures.bundles")
local lay_out_sequence = require("transforms.suites.figures.sequence")
local passed_with = require("transforms.suites.figures.passage")
local wrap = require("transforms.suites.wrap")
local weft = require("weft")

local LABEL_WIDTH = 28

---An element's label: its stereotypes, then `name`.
---@param element weft.Object
---@param name? string
---@return string
local function with_stereotypes(element, name)
  local words = {}
  for _, stereotype in ipairs(element.stereotypes) do
    words[#words + 1] = ("«%s»"):format(stereotype.name) .. (stereotype.argument and " " .. stereotype.argument or "")
  end
  words[#words + 1] = name ~= "" and name or nil
  return table.concat(words, " ")
end

---@param transition weft.Object
local function uml_label(transition)
  local parts = { transition.triggers:join(", ") }
  parts[#parts + 1] = transition.guard and ("[%s]"):format(transition.guard)
  parts[#parts + 1] = transition.effect and "/ " .. transition.effect
  return with_stereotypes(transition, table.concat(parts, " "))
end

---@param transition weft.Object
local function mealy_label(transition)
  return transition.input .. " / " .. (transition.output or "")
end

---@class suites.GraphKind
---@field template string
---@field limit integer of arrows: Graphviz's time grows steeply with them, and most steeply in a dense machine
---@field label? fun(transition: weft.Object): string

---@type table<string, suites.GraphKind>
local GRAPHS = {
  Activity = { template = "templates/suites/figures/activity.dot.tpl", limit = 1000 },
  StateMachine = { template = "templates/suites/figures/states.dot.tpl", limit = 200, label = uml_label },
  Machine = { template = "templates/suites/figures/machine.dot.tpl", limit = 200, label = mealy_label },
}

---@class suites.Figures
---@field diagrams weft.Object[] those named so far, or that hold an element named so far
---@field private keys table<weft.Object, string>
---@field private count integer
local Figures = {}
Figures.__index = Figures

---@return suites.Figures
function Figures.new()
  return setmetatable({ diagrams = {}, keys = {}, count = 0 }, Figures)
end

---@param element weft.Object
---@return string
function Figures:key(element)
  local key = self.keys[element]
  local unseen = element --[[@as weft.Object?]]
  while unseen and not self.keys[unseen] do
    self.count = self.count + 1
    self.keys[unseen] = "e" .. self.count
    local class = weft.class_name(unseen)
    if class == "Interaction" or GRAPHS[class] then
      self.diagrams[#self.diagrams + 1] = unseen
      break
    end
    unseen = unseen:eContainer()
  end
  return key or self.keys[element]
end

---The keys of what a step and its variants exercise, and of what they pass on the way.
---@param step suites.Step
---@return string exercised
---@return string passed
function Figures:keys_of(step)
  local exercised, passed = {}, {}
  for _, part in ipairs({ step, table.unpack(step.variants or {}) }) do
    exercised[#exercised + 1] = part.origin and self:key(part.origin)
    for _, element in ipairs(passed_with(weft.list():addAll(part.via or {}):including(part.origin))) do
      passed[#passed + 1] = self:key(element)
    end
  end
  return table.concat(exercised, " "), table.concat(passed, " ")
end

---@private
---@param diagram weft.Object
---@return table
function Figures:variables(diagram)
  local graph = GRAPHS[weft.class_name(diagram)]
  return {
    diagram = diagram,
    with_stereotypes = with_stereotypes,
    bundles = graph and graph.label and bundles.of(diagram.transitions, graph.label) or {},
    key = function(element)
      return self:key(element)
    end,
    wrap = function(label)
      return table.concat(wrap.lines(label or "", LABEL_WIDTH), "\n")
    end,
  }
end

---@param diagram weft.Object an activity or a state machine
---@return string
function Figures:dot(diagram)
  return weft.render(GRAPHS[weft.class_name(diagram)].template, self:variables(diagram))
end

---An activity as DOT for a file of its own, under its name.
---@param activity weft.Object
---@return string
function Figures.render(activity)
  local variables = Figures.new():variables(activity)
  variables.stands_alone = true
  return weft.render(GRAPHS.Activity.template, variables)
end

---@param diagram weft.Object an interaction
---@param template string
---@return string
function Figures:sequence(diagram, template)
  local variables = self:variables(diagram)
  variables.layout = lay_out_sequence(diagram, with_stereotypes)
  return weft.render(template, variables)
end

---@private
---@param diagram weft.Object
---@param graph suites.GraphKind
---@return string? svg
---@return string? reason
function Figures:draw_graph(diagram, graph)
  local variables = self:variables(diagram)
  local arrows = graph.label and #variables.bundles or #diagram.edges
  if arrows > graph.limit then
    return nil, ("it has %d arrows, and the limit is %d"):format(arrows, graph.limit)
  end
  local drawn, svg = weft.catch(weft.graphviz, weft.render(graph.template, variables), "svg")
  if not drawn then
    return nil, svg.message
  end
  svg = bundles.group_lines(svg, variables.bundles, variables.key)
  -- Graphviz's titles would show the keys as tooltips.
  return (svg:match("<svg.*"):gsub("<title>[^<]*</title>\n?", ""):gsub("<!%-%-[^\n]*%-%->\n", ""))
end

---The diagram as inline SVG, or the reason why it is not drawn.
---@param diagram weft.Object
---@return string? svg
---@return string? reason
function Figures:draw(diagram)
  local graph = GRAPHS[weft.class_name(diagram)]
  if not graph then
    return self:sequence(diagram, "templates/suites/html/sequence.svg.tpl")
  end
  local svg, reason = self:draw_graph(diagram, graph)
  if not svg then
    weft.report("suite/figure-omitted", diagram, "the report does not draw %s: %s", weft.describe(diagram), reason)
  end
  return svg, reason
end

return Figures
