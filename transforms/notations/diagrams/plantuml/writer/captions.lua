-- The text of an activity's elements in the notation that common/labels.lua reads back.
local annotations = require("transforms.models.behaviour.annotations")
local diagrams = require("transforms.models.behaviour.diagrams")
local labels = require("transforms.notations.diagrams.common.labels")
local markup = require("transforms.notations.diagrams.plantuml.reader.markup")
local strings = require("weft.strings")
local weft = require("weft")

local captions = {}

local ACTION_STEREOTYPES = { send = "sendSignal", accept = "acceptEvent", call = "procedure" }

---@param plain string?
---@return string
function captions.line(plain)
  return markup.escape(strings.squeeze(plain) or "")
end

local function joined(...)
  return weft.list({ ... }):flatten():excluding(""):join(" ")
end

local function stereotype(name, argument)
  return joined("<<" .. name .. ">>", captions.line(argument))
end

local function stereotypes(element)
  return element.stereotypes:collect(function(applied)
    local is_written = labels.is_meaningful(applied.name) and applied.name ~= "ref"
    return is_written and stereotype(applied.name, applied.argument) or nil
  end)
end

local function tags(element)
  return element.tags:union(element.stereotypes:collect("tags")):collect(function(tag)
    return labels.is_tag(tag.name) and ("{%s = %s}"):format(tag.name, captions.line(tag.values:join(", "))) or nil
  end)
end

---The name of a decision or partition, with its stereotypes.
---@param element weft.Object?
---@param name string? if it is not the element's own
---@return string
function captions.named(element, name)
  return element and joined(captions.line(name or element.name), stereotypes(element)) or ""
end

---@param action weft.Object
---@return string
function captions.action(action)
  local callee
  if action.kind == "call" then
    callee = action.target and diagrams.title(action.target) or action.targetName
  end
  local name = strings.squeeze(action.name) or callee or annotations.instruction(action) or "unnamed action"
  local kind = annotations.stereotype(action, "ref") and "ref" or ACTION_STEREOTYPES[action.kind]
  local is_repeated = kind and kind ~= "ref" and annotations.stereotype(action, annotations.key(kind))
  if not kind or is_repeated then
    return captions.named(action, name)
  end
  return joined(captions.named(action, name), stereotype(kind, callee ~= name and callee or nil))
end

---The guard of an edge, with its stereotypes, bounds and tags.
---@param edge weft.Object?
---@param blank string what stands for no guard
---@return string
function captions.guard(edge, blank)
  if not edge then
    return blank
  end
  local maximum, bounds = edge.maximum or -1, ""
  if edge.minimum or edge.maximum then
    bounds = ("{%d..%s}"):format(edge.minimum or 0, maximum < 0 and "*" or maximum)
  end
  local guard, marks, properties = captions.line(edge.guard), stereotypes(edge), joined(bounds, tags(edge))
  local needs_blank = guard == "" and (#marks > 0 or properties == "")
  return joined(needs_blank and blank or guard, marks, properties)
end

---An element's notes and tags, a line each. A UML tool's comment on an action is its expected result.
---@param element weft.Object
---@return weft.List
function captions.notes(element)
  local notes = element.notes:collect("text")
  local implied = element:isKindOf("behaviour.Action")
    and not annotations.is_tagged(element)
    and not notes:exists(labels.states_expectation)
    and annotations.expected(element)
  local written = implied and "expect: " .. implied or notes:join("\n")
  return tags(element):union(strings.matches(written, "[^\n]+"):collect(captions.line))
end

return captions
