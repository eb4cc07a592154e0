-- An entry is the record of one diagram that is to be tested. It starts with what is said about the tests: their name,
-- the use case that groups them, and its conditions. Later stages add what they make of the diagram.
local annotations = require("transforms.models.behaviour.annotations")
local diagrams = require("transforms.models.behaviour.diagrams")
local strings = require("weft.strings")
local weft = require("weft")

---@class input.Entry
---@field name string
---@field key string unique in the product line; test ids are made from it
---@field id string?
---@field group string?
---@field preconditions string[]
---@field postconditions string[]
---@field diagram weft.Object? absent if the entry comes from a repository
---@field machine weft.Object? the flow machine of all products
---@field component string[]? the names of the lifelines that are tested, if not all are
---@field black_box boolean? they are the whole system, and the others are people
---@field graph runs.Graph? the machine, read
---@field tracker runs.Tracker?
---@field family diagrams.Result? the tests of the whole line

local USE_CASE, DERIVED_FROM = { usecase = true }, { derivedfrom = true }
local CONDITIONS = {
  preconditions = strings.set("pre precondition preconditions tdprecondition tdpreconditions"),
  postconditions = strings.set("post postcondition postconditions tdpostcondition tdpostconditions"),
}

-- In a text notation a note is attached to whatever stands before it, so all of a diagram's notes count.
local function stated(element, keys)
  local notes = element:eAllContents():selectByKind("behaviour.Note")
  return weft.list({ annotations.tag(element, keys) }):union(annotations.entries(notes, keys))
end

local function conditions(kind, use_case, diagram)
  local found = weft.list()
  for _, element in ipairs(use_case and { use_case, diagram } or { diagram }) do
    found:addAll(element[kind]:collect(strings.squeeze))
    found:addAll(stated(element, CONDITIONS[kind]))
  end
  return found:asSet()
end

-- A diagram's kind and title; where those repeat, its file's name too, and then its rank. A saved activity
-- counts as the sequence diagram that it was derived from, so that its tests keep their ids.
local function keys(all)
  local function title(diagram)
    return (stated(diagram, DERIVED_FROM)[1] or diagrams.kind(diagram)) .. " " .. diagrams.title(diagram)
  end
  local namesakes, counts, found = all:groupBy(title), {}, {}
  for _, diagram in ipairs(all) do
    local key, file = title(diagram), diagram:eResource().path
    if namesakes[key][1]:eResource().path ~= file then
      key = ("%s in %s"):format(key, weft.path.name(file))
    end
    counts[key] = (counts[key] or 0) + 1
    found[diagram] = counts[key] > 1 and ("%s (%d)"):format(key, counts[key]) or key
  end
  return found
end

---An entry for each of the diagrams, those of one use case together.
---@param library behaviour.Library
---@param chosen weft.Object[]
---@return input.Entry[]
return function(library, chosen)
  local key_of, entries, places = keys(library.diagrams), weft.list(), {}
  for position, diagram in ipairs(chosen) do
    local named = stated(diagram, USE_CASE)[1]
    local use_case = library:use_case(diagram, named)
    local entry = { name = diagrams.title(diagram), key = key_of[diagram], id = diagram.id, diagram = diagram }
    entry.group = use_case and strings.squeeze(use_case.name) or named
    entry.preconditions = conditions("preconditions", use_case, diagram)
    entry.postconditions = conditions("postconditions", use_case, diagram)
    entries[position], places[entry.group or entry] = entry, places[entry.group or entry] or position
  end
  return entries:sortBy(function(entry)
    return places[entry.group or entry]
  end)
end
