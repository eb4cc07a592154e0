-- Builds a state machine for the text notations and draw.io.
--
-- A name means one vertex in the whole diagram, and a later line may still change its kind or its place. So vertices,
-- regions and transitions are plain records until `finish` makes the model of them.
local Document = require("transforms.notations.diagrams.common.document")
local compartment = require("transforms.notations.diagrams.common.compartment")
local labels = require("transforms.notations.diagrams.common.labels")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

---@class common.Vertex
---@field id string?
---@field label string?
---@field kind string "state", "final" or a kind of pseudostate
---@field region table {owner, number, and its own pseudostates by kind}
---@field regions table[]
---@field where weft.Position
---@field stereotypes common.Stereotype[]
---@field notes common.Note[]
---@field opened weft.Position? where its braces open
---@field claimed boolean? its place is settled
---@field element weft.Object? once it is made
---@field behaviours common.Behaviour[]

---@class common.Statechart
---@field document common.Document
---@field top common.Vertex stands for the machine
---@field open table[] the regions being written, outermost first
---@field named table<string, common.Vertex>
---@field vertices common.Vertex[]
---@field transitions table[]
local Statechart = {}
Statechart.__index = Statechart

local KIND_OF_STEREOTYPE = tables.by_word({
  choice = "choice",
  junction = "junction",
  fork = "fork",
  join = "join",
  initial = "start",
  final = "end",
  terminate = "terminate",
  shallowHistory = "history",
  deepHistory = "history*",
  entryPoint = "entrypoint inputpin expansioninput",
  exitPoint = "exitpoint outputpin expansionoutput",
})

local function add_region(owner)
  owner.regions[#owner.regions + 1] = { owner = owner, number = #owner.regions + 1 }
  return owner.regions[#owner.regions]
end

---@param document common.Document
---@param where weft.Position
---@return common.Statechart
function Statechart.new(document, where)
  local top = { regions = {}, notes = {}, where = where }
  local self =
    { document = document, top = top, open = { add_region(top) }, named = {}, vertices = {}, transitions = {} }
  return setmetatable(self, Statechart)
end

function Statechart:add(kind, region, where)
  local vertex = { kind = kind, region = region, where = where }
  vertex.regions, vertex.stereotypes, vertex.notes, vertex.behaviours = {}, {}, {}, {}
  self.vertices[#self.vertices + 1] = vertex
  return vertex
end

local function encloses(vertex, region)
  while region and region.owner ~= vertex do
    region = region.owner.region
  end
  return region ~= nil
end

---The vertex of a name. It lies where it is first mentioned, unless a mention inside a composite state claims it.
---@param id string
---@param where weft.Position
---@param claims boolean?
---@return common.Vertex
function Statechart:vertex(id, where, claims)
  local region, vertex = self.open[#self.open], self.named[id]
  if not vertex then
    vertex = self:add("state", region, where)
    vertex.id, self.named[id] = id, vertex
  end
  if claims and #self.open > 1 and not vertex.claimed and not encloses(vertex, region) then
    vertex.region, vertex.claimed = region, true
  end
  return vertex
end

---A region of a state.
---@param owner common.Vertex
---@param number integer? the first by default
---@return table
function Statechart.inside(owner, number)
  while not owner.regions[number or 1] do
    add_region(owner)
  end
  return owner.regions[number or 1]
end

---The initial, final or history vertex of the region being written, or of a state.
---@param kind string
---@param where weft.Position
---@param owner common.Vertex?
---@return common.Vertex
function Statechart:special(kind, where, owner)
  local region = owner and Statechart.inside(owner) or self.open[#self.open]
  region[kind] = region[kind] or self:add(kind, region, where)
  return region[kind]
end

---@param vertex common.Vertex
---@param stereotypes common.Stereotype[]
function Statechart.stereotype(vertex, stereotypes)
  for _, stereotype in ipairs(stereotypes) do
    local kind = KIND_OF_STEREOTYPE[stereotype.name:lower()]
    vertex.kind = kind or vertex.kind
    vertex.stereotypes[#vertex.stereotypes + 1] = not kind and stereotype or nil
  end
end

---@param vertex common.Vertex
---@param where weft.Position
function Statechart:enter(vertex, where)
  Document.check_nesting(#self.open, where)
  vertex.opened = where
  self.open[#self.open + 1] = Statechart.inside(vertex)
end

---Starts another region beside the one being written.
function Statechart:divide()
  local region = self.open[#self.open]
  self.open[#self.open] = Statechart.inside(region.owner, region.number + 1)
end

---@param where weft.Position
function Statechart:leave(where)
  if #self.open == 1 then
    weft.raise("diagram/misplaced", where, "'}' closes nothing")
  end
  self.open[#self.open] = nil
end

---@return common.Vertex? state the innermost that is still open
function Statechart:unclosed()
  return self.open[2] and self.open[#self.open].owner
end

---@param source common.Vertex
---@param target common.Vertex
---@param label string
---@param where weft.Position
---@return table
function Statechart:transition(source, target, label, where)
  local transition = { source = source, target = target, label = label, where = where, notes = {} }
  self.transitions[#self.transitions + 1] = transition
  return transition
end

---@param subject table? a vertex or transition; nil for the diagram
---@param note string
---@param where weft.Position
function Statechart:note(subject, note, where)
  table.insert((subject or self.top).notes, { text = note, where = where })
end

---Takes entry and exit actions and internal transitions from text in a state's box.
---@param vertex common.Vertex
---@param description string
---@param where weft.Position
---@return string[] prose the other lines
function Statechart:behaviours(vertex, description, where)
  local known = #vertex.behaviours
  local prose = compartment.read(vertex.behaviours, description, where)
  for index = known + 1, #vertex.behaviours do
    if not vertex.behaviours[index].feature then
      self:transition(vertex, vertex, "", where).internal = vertex.behaviours[index]
    end
  end
  return prose
end

---Text written in a state's box: its behaviours, and else notes.
---@param vertex common.Vertex
---@param description string
---@param where weft.Position
function Statechart:describe(vertex, description, where)
  for _, line in ipairs(self:behaviours(vertex, description, where)) do
    self:note(vertex, line, where)
  end
end

local function actions_of(vertex)
  local features = {}
  for _, behaviour in ipairs(vertex.behaviours) do
    local feature, action = behaviour.feature, compartment.text(behaviour)
    if feature and action ~= "" then
      features[feature] = features[feature] and features[feature]:gsub(";$", "") .. "; " .. action or action
    end
  end
  return features
end

function Statechart:annotate(element, record)
  self.document:add_notes(element, record.notes)
  record.element = element
  return element
end

function Statechart:make_vertex(vertex)
  local name, stereotypes = labels.split(vertex.label or vertex.id or "")
  local class = vertex.kind == "final" and "FinalState" or "Pseudostate"
  local features = { kind = class == "Pseudostate" and vertex.kind or nil }
  if vertex.kind == "state" or vertex.regions[1] then
    class, features = "State", actions_of(vertex)
  end
  features.name, features.id = text.present(name) or vertex.id, vertex.id
  local element = self.document:create(class, features, vertex.where, stereotypes)
  self.document:stereotype(element, vertex.stereotypes, vertex.where)
  self:annotate(element, vertex)
end

function Statechart:make_transition(transition, plain_labels)
  local source, from = transition.source.element, transition.source.kind
  local label, stereotypes =
    labels.split(transition.internal and compartment.text(transition.internal) or transition.label)
  local features = labels.transition(label, from == "choice" or from == "junction", plain_labels) ---@type table
  if transition.internal and features.effect == "defer" and source:isKindOf("State") then
    source.deferred:addAll(features.triggers)
    return nil
  end
  features.source, features.target = source, transition.target.element
  features.kind = transition.internal and "internal" or nil
  local element = self.document:create("Transition", features, transition.where, stereotypes)
  -- It is typed in a state's box, not drawn as an arrow.
  self.document.model.uncounted[element] = transition.internal and true
  return self:annotate(element, transition)
end

---@return weft.Object machine
function Statechart:finish()
  local machine = self:annotate(self.document:create("StateMachine", {}, self.top.where), self.top)
  for _, vertex in ipairs(self.vertices) do
    self:make_vertex(vertex)
  end
  local members = {}
  for _, vertex in ipairs(self.vertices) do
    if vertex.kind == "entryPoint" or vertex.kind == "exitPoint" then
      vertex.region.owner.element.connectionPoints:add(vertex.element)
    else
      tables.append(members, vertex.region, vertex.element)
    end
  end
  for _, owner in ipairs(weft.list(self.vertices):including(self.top)) do
    for _, region in ipairs(owner.regions) do
      if members[region] then
        owner.element.regions:add(self.document:create("Region", { vertices = members[region] }, owner.where))
      end
    end
  end
  local plain_labels = weft.list(self.transitions):indexBy("label")
  for _, transition in ipairs(self.transitions) do
    machine.transitions:add(self:make_transition(transition, plain_labels))
  end
  return machine
end

return Statechart
