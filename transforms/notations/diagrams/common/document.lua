-- The behaviour model of one text file or drawing, filled diagram by diagram.
local labels = require("transforms.notations.diagrams.common.labels")
local omissions = require("transforms.models.behaviour.omissions")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local NO_STEPS = strings.set("Interaction Lifeline Fragment Activity ControlNode StateMachine")

---@class common.Document
---@field model weft.Model
---@field root weft.Object
---@field path string
---@field ids table<string, true>
---@field created weft.Object[] for the diagram being read
---@field omitted weft.Omission[] from the diagram being read
---@field number integer of the diagram being read
local Document = {}
Document.__index = Document

local MAX_NESTING = 200

---@alias common.Note { text: string, where: weft.Position }

---One diagram's text, wherever it was found.
---@class common.Source
---@field where weft.Position
---@field read fun(document: common.Document): weft.Object? gives nil for a kind that has no behaviour
---@field name string? what the file calls it
---@field heading string? a name to fall back on

---@param class string
---@param features table
---@param where weft.Position
---@param stereotypes common.Stereotype[]?
---@return weft.Object
function Document:create(class, features, where, stereotypes)
  local element = self.model:create(class, features, where)
  self.created[#self.created + 1] = element
  self:stereotype(element, stereotypes, where)
  return element
end

---@param element weft.Object
---@param stereotypes common.Stereotype[]?
---@param where weft.Position
function Document:stereotype(element, stereotypes, where)
  for _, stereotype in ipairs(stereotypes or {}) do
    element.stereotypes:add(self.model:create("Stereotype", stereotype, where))
  end
end

---@param element weft.Object
---@param tags { name: string, values: string[] }[]
---@param where weft.Position
function Document:add_tags(element, tags, where)
  for _, tag in ipairs(tags) do
    element.tags:add(self.model:create("Tag", tag, where))
  end
end

---@param element weft.Object
---@param note string
---@param where weft.Position
function Document:note(element, note, where)
  if NO_STEPS[weft.class_name(element)] and labels.states_expectation(note) then
    local message = "no test has this expected result: put the note right after its message or action"
    weft.report("diagram/stray-expectation", where, message)
  end
  local rest, tags = labels.tags(note)
  self:add_tags(element, tags, where)
  if rest ~= "" then
    element.notes:add(self.model:create("Note", { text = rest }, where))
  end
end

---@param element weft.Object
---@param notes common.Note[]?
function Document:add_notes(element, notes)
  for _, note in ipairs(notes or {}) do
    self:note(element, note.text, note.where)
  end
end

---@param depth integer
---@param where weft.Position
function Document.check_nesting(depth, where)
  if depth > MAX_NESTING then
    weft.raise("limit/depth", where, "blocks are nested more than %d deep", MAX_NESTING)
  end
end

---Records that the diagram being read lacks something which may be a step, or may steer the flow.
---@param where weft.Position
---@param format string
---@param ... any
function Document:omit(where, format, ...)
  self.omitted[#self.omitted + 1] = { where = where, text = format:format(...) }
end

---Reports a line that no rule of the notation matches.
---@param line common.Line
---@param kind string of the diagram
---@param is_no_step boolean? it can only be styling or a declaration
function Document:skip(line, kind, is_no_step)
  omissions.warn(line, "'%s': not a statement of %s", text.excerpt(line.text), kind)
  if not is_no_step then
    self:omit(line, "the line '%s' is not understood", text.excerpt(line.text))
  end
end

function Document:add(diagram, source, several)
  local id = source.name and not self.ids[source.name] and source.name or "#" .. self.number
  self.ids[id] = true
  diagram.id = id
  local numbered = weft.path.stem(self.path) .. (several and " " .. self.number or "")
  diagram.name = text.present(diagram.name) or source.name or source.heading or numbered
  self.root.diagrams:add(diagram)
end

-- Reads one of several diagrams, so that its fault leaves nothing behind and stops no other.
function Document:attempt(source)
  local ok, result = weft.catch(source.read, self)
  if ok then
    return true, result
  end
  weft.report("diagram/unreadable", source.where, "skipped this diagram: %s", text.cause(result))
  self.omitted = {}
  self:omit(source.where, "a diagram cannot be read")
  local roots = weft.list(self.created):reject(function(element)
    return element:eContainer() ~= nil
  end)
  for _, element in ipairs(roots) do
    weft.delete(element)
  end
  return false
end

---@param path string
---@param sources common.Source[]
---@return weft.Model
function Document.read(path, sources)
  local model = weft.model("behaviour")
  model.uncounted, model.omissions = {}, {}
  local root = model:create("Model", { name = weft.path.stem(path) }, { file = path, line = 1, column = 1 })
  local self = setmetatable({ model = model, root = root, path = path, ids = {} }, Document)
  local several, failures = #sources > 1, 0
  for number, source in ipairs(sources) do
    self.number, self.created, self.omitted = number, {}, {}
    local ok, diagram
    if several then
      ok, diagram = self:attempt(source)
    else
      ok, diagram = true, source.read(self)
    end
    if diagram then
      self:add(diagram, source, several)
    elseif not ok then
      failures = failures + 1
    end
    for _, omission in ipairs(self.omitted) do
      omission.diagram = diagram
      table.insert(model.omissions, omission)
    end
  end
  if failures > 0 and #root.diagrams == 0 then
    weft.raise("diagram/none", sources[1].where, "none of the file's diagrams can be used")
  end
  return model
end

return Document
