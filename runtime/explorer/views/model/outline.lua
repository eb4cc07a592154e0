-- The tree of a model's objects, and what validation finds in it.
local classes = require("weft.ecore.classes")
local findings = require("weft.findings")
local gather = require("runtime.cli.lib.constraints")
local mending = require("runtime.explorer.views.model.mending")
local strings = require("weft.strings")
local weft = require("weft")

local outline = {}

local LONGEST_LABEL = 120
local MOST_PROBLEMS = 2000

local function short(text)
  return (strings.shorten(text, LONGEST_LABEL):gsub("%s+", " "))
end

local function rank_as_name(feature)
  if feature.id or feature.name == "key" then
    return 1
  end
  return feature.kind == "string" and 2 or 3
end

local function is_link(feature)
  return feature.kind == "reference" and not feature.many and not feature.containment
end

-- By class: its attributes in the order in which they may name an object, and the reference that gives its type.
local naming = setmetatable({}, {
  __index = function(known, class)
    local attributes = weft.list(class.values):reject(function(feature)
      return feature.kind == "reference" or feature.many or feature.kind == "boolean" or feature.derived
    end)
    local type = class.by_name.eType or class.by_name.type
    known[class] = {
      attributes = class.named and { class.by_name.name } or attributes:sortBy(rank_as_name),
      type = type and is_link(type) and type or nil,
    }
    return known[class]
  end,
})

local function own_name(object)
  for _, attribute in ipairs(naming[classes.of_object(object)].attributes) do
    local text = weft.literal(object, attribute.name)
    if text and text ~= "" then
      return short(text)
    end
  end
  return ""
end

---What an object is called. One without a name goes by its required or own references, as an edge by its ends.
---@param object weft.Object
---@return string
function outline.label(object)
  if object:eIsProxy() then
    return weft.fragment(object):match("[^/]*$")
  end
  local name, names = own_name(object), {}
  for _, feature in ipairs(name == "" and classes.of_object(object).values or {}) do
    local is_telling = feature.lower > 0 or feature.object:eContainer() == weft.class_of(object)
    local target = feature.kind == "reference" and is_telling and #names < 2 and classes.targets(object, feature)[1]
    names[#names + 1] = target and not target:eIsProxy() and own_name(target):match(".+") or nil
  end
  return names[1] and table.concat(names, " → ") or name
end

local function type_of(object)
  local feature = naming[classes.of_object(object)].type
  local type = feature and classes.targets(object, feature)[1]
  return type and outline.label(type) or ""
end

---@param draft explore.Draft
---@return any[][] rows depth first: id, depth, class, label, type and containment
function outline.rows(draft)
  local rows, stack = {}, {}
  local function push(objects, depth, containment)
    for index = #objects, 1, -1 do
      local object = objects[index]
      stack[#stack + 1] = object:eResource() == draft.model and { object, depth, containment } or nil
    end
  end
  push(draft.model:roots(), 0, "")
  while stack[1] do
    local object, depth, containment = table.unpack(table.remove(stack))
    local class = classes.of_object(object)
    rows[#rows + 1] =
      { draft.ids[object] or "", depth, class.name, outline.label(object), type_of(object), containment }
    for index = #class.containments, 1, -1 do
      local feature = class.containments[index]
      if object:eIsSet(feature.name) then
        push(classes.targets(object, feature), depth + 1, feature.name)
      end
    end
  end
  return rows
end

---What `weft validate` reports.
---@param draft explore.Draft
---@param options table of the command line
---@return {listed: table[], total: integer, summary: string}
function outline.problems(draft, options)
  local report, listed = findings.new("weft validate"), {}
  mending.report(draft, report)
  gather(options.constraints or {}, options, {})(draft.model):check(draft.model, { report = report, structure = true })
  report:sort()
  for index = 1, math.min(#report:findings(), MOST_PROBLEMS) do
    local finding = report:findings()[index]
    listed[index] = { severity = finding.severity, message = finding.message, rule = finding.rule.id }
    listed[index].object = draft.ids[finding.element or false]
  end
  return { listed = listed, total = #report:findings(), summary = report:summary() }
end

return outline
