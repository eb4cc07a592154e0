-- The files of one run, read as one product line: their diagrams, and the links by name between them.
local annotations = require("transforms.models.behaviour.annotations")
local diagrams = require("transforms.models.behaviour.diagrams")
local strings = require("weft.strings")
local weft = require("weft")

---@class behaviour.Library
---@field models weft.Model[]
---@field diagrams weft.List
---@field package path string
---@field package named table<string, weft.Object[]> diagrams by drawn name
---@field package aliased table<string, weft.Object[]> diagrams by their other name: that of the behaviour they draw
---@field package filed table<string, weft.Object[]> diagrams by the name of their file
---@field package classes table<string, weft.Object[]>
---@field package use_cases weft.List
local Library = {}
Library.__index = Library

local function key(name)
  return ((name or ""):lower():gsub("[%s_%-]", ""):gsub("%(%)$", ""))
end

local function by_name(element)
  return key(element.name)
end

---All instances of a behaviour class, file by file.
---@param class string
---@return weft.List
function Library:all(class)
  return weft.list(self.models):collect(function(model)
    return model:all("behaviour." .. class)
  end)
end

---The diagram that a ref frame or call action stands for. By name, one in the same file is preferred.
---@param caller weft.Object
---@return weft.Object?
function Library:target(caller)
  local is_action = caller:isKindOf("behaviour.Action")
  if caller.target or is_action and caller.kind ~= "call" then
    return caller.target
  end
  local name = key(is_action and caller.targetName or caller.name)
  if name == "" then
    return nil
  end
  local candidates = weft.list(self.named[name] or self.aliased[name] or self.filed[name])
  return candidates:any(function(diagram)
    return diagram:eResource() == caller:eResource()
  end) or candidates[1]
end

---The class of a lifeline or partition: the one it refers to, else the one named in its label.
---@param participant weft.Object
---@return weft.Object?
function Library:class(participant)
  local class, name = participant.class, participant.name
  if class and (#class.stereotypes > 0 or #class.specifics > 0) then
    return class
  elseif participant:isKindOf("behaviour.Lifeline") then
    name = participant.className or name and name:match("[^:]*$")
  end
  name = key(class and class.name or name)
  local namesakes = weft.list(name ~= "" and self.classes[name] or {})
  return namesakes:any(function(namesake)
    return #namesake.stereotypes > 0
  end) or class or namesakes[1]
end

---The lifelines that have a name, alias or class; fails if there is none.
---@param name string
---@return weft.List
function Library:lifelines(name)
  local all = self:all("Lifeline")
  local found = all:select(function(lifeline)
    local label = assert(annotations.participant(lifeline))
    local role, class = label:match("^(.-):([^:]*)$")
    local names = { label, lifeline.id, role, class, lifeline.className, lifeline.class and lifeline.class.name }
    for _, known in pairs(names) do
      if key(known) == key(name) then
        return true
      end
    end
    return false
  end)
  if #found == 0 then
    local labels = all:collect(annotations.participant):asSet()
    local hint = weft.suggest(name, labels)
    hint = hint == "" and #labels > 0 and "; there are " .. labels:join(", ") or hint
    weft.raise("diagram/unknown-name", self.path, "no lifeline is named '%s'%s", name, hint)
  end
  return found
end

---The use case that owns or links to a diagram, else the one of its name.
---@param diagram weft.Object
---@param name string? of the use case, where the diagram gives one
---@return weft.Object?
function Library:use_case(diagram, name)
  return self.use_cases:any(function(use_case)
    return use_case.diagrams:includes(diagram)
  end) or self.use_cases:any(function(use_case)
    return strings.squeeze(use_case.name) ~= nil and key(use_case.name) == key(name or diagram.name)
  end)
end

---The diagrams with the given names or ids, in that order; all of them if none is given.
---@param names string[]?
---@return weft.List
function Library:choose(names)
  if not names or #names == 0 then
    return self.diagrams
  end
  local chosen = weft.list()
  for _, name in ipairs(names) do
    local found = self.diagrams:select(function(diagram)
      return diagram.id == name or diagrams.title(diagram) == name
    end)
    if #found == 0 and key(name) ~= "" then
      found = self.named[key(name)] or self.aliased[key(name)] or found
    end
    if #found == 0 then
      local hint = weft.suggest(name, self.diagrams:collect(diagrams.title))
      hint = hint ~= "" and hint or "; weft info lists them"
      weft.raise("diagram/unknown-name", self.path, "no diagram is named '%s'%s", name, hint)
    end
    chosen:addAll(found)
  end
  return chosen:asSet()
end

---@param models weft.Model[] behaviour models
---@param path string blamed for a name that is not found
---@return behaviour.Library
return function(models, path)
  local self = setmetatable({ models = models, path = path }, Library)
  self.diagrams = self:all("Diagram")
  self.named = self.diagrams:groupBy(by_name)
  self.aliased = self.diagrams:groupBy(function(diagram)
    return key(annotations.tag(diagram, { alias = true }))
  end)
  self.filed = self.diagrams:groupBy(function(diagram)
    return key(weft.path.stem(diagram:eResource().path or ""))
  end)
  self.classes = self:all("Class"):groupBy(by_name)
  self.use_cases = self:all("UseCase")
  return self
end
