-- References between the parts of a view, and their wording.
local weft = require("weft")
local Graph = require("transforms.conformance.graph")
local tables = require("weft.tables")
local views = require("transforms.conformance.views")

local references = {}

local VERBS = {
  ["extends"] = "extends",
  ["implements"] = "implements",
  ["field-type"] = "is of type",
  ["parameter"] = "takes",
  ["return"] = "returns",
  ["throws"] = "throws",
  ["generic"] = "has a generic type with",
  ["annotation"] = "is annotated with",
  ["annotation-value"] = "has an annotation that names",
  ["record-component"] = "has a component of type",
  ["permits"] = "permits",
  ["call"] = "calls",
  ["static-call"] = "calls",
  ["new"] = "creates",
  ["read"] = "reads",
  ["write"] = "writes",
  ["static-read"] = "reads",
  ["static-write"] = "writes",
  ["method-reference"] = "refers to",
  ["lambda"] = "has a lambda of type",
  ["cast"] = "casts to",
  ["instanceof"] = "tests for",
  ["class-literal"] = "names the class",
  ["array"] = "creates an array of",
  ["catch"] = "catches",
  ["descriptor"] = "uses a member whose signature has",
  ["local-variable"] = "has a variable of type",
  ["constant"] = "uses a constant of",
  ["inline"] = "inlines",
  ["declared-type"] = "has a declaration with",
  ["include"] = "includes",
  ["import"] = "imports",
  ["embed"] = "embeds",
  ["load"] = "loads",
  ["link"] = "stands for",
  ["require"] = "requires",
  ["computed-require"] = "requires one of",
}

local CALLS = { ["call"] = true, ["static-call"] = true, ["method-reference"] = true }

---Whether a use calls a method, or one of those named if any are. A constructor is no method.
---@param use weft.ClassUse
---@param names? weft.List
function references.is_call(use, names)
  local is_named = not names or #names == 0 or names:includes(use.target_member)
  return CALLS[use.kind] and use.target_member ~= "<init>" and is_named
end

local WHOLE_CLASS = { ["<init>"] = true, ["<clinit>"] = true, new = true, static = true }

---A member as its source names it, or nil for what the compiler made of the class as a whole.
local function source_member(name)
  name = name and (name:match("^lambda%$(.+)%$%d+$") or name)
  -- Kotlin appends a hash to the name of a method that takes a value class.
  name = name and name:gsub("(.)%-[%w_-]+$", "%1", 1)
  local is_written = name and not WHOLE_CLASS[name] and not name:find("$", 1, true)
  return is_written and name or nil
end

---`a.B.run calls c.D.show`
---@param code conformance.Code
---@param unit conformance.Unit
---@param use weft.ClassUse
---@return string text
---@return string? member
function references.spell(code, unit, use)
  local member = source_member(use.member)
  if unit.enclosing or (unit.index and unit.name:find("%$%d")) then
    member = source_member(code:class(unit.name).enclosing_method)
  end
  local target_member = source_member(use.target_member)
  local is_constructor = use.kind == "call" and use.target_member == "<init>"
  local text = ("%s%s %s %s%s"):format(
    code:source_name(unit.name),
    member and "." .. member or "",
    is_constructor and "calls a constructor of" or VERBS[use.kind] or "refers to",
    code:source_name(use.target),
    target_member and "." .. target_member or ""
  )
  return text, member
end

local INDIRECT = { descriptor = true, ["local-variable"] = true, generic = true, constant = true }

---Of several uses, the one to show has the least weight: written out in the source, with a line, and early.
local function weight(unit, use)
  local total = use.line or (1 << 20)
  if INDIRECT[use.kind] then
    total = total + (1 << 21)
  end
  local is_made_up = unit.name:find("%$%d") and use.member == "<clinit>"
  return is_made_up and total + (1 << 22) or total
end

---@class conformance.Detail one thing that a finding consists of
---@field count integer
---@field name? string none if only its presence counts
---@field key? string what it belongs to, if not the whole finding: an edge of a tangle
---@field cause? string the `forbid` that it breaks
---@field lines? integer[]
---@field weight? integer the least is shown first
---@field show? fun(finding: conformance.Finding) makes the finding tell of this

---@alias conformance.Details table<string, integer>|fun(): conformance.Detail[]

---@class conformance.Shown: conformance.Reference one for all the references from a source class to another
---@field use weft.ClassUse
---@field key string
---@field places conformance.Place[] every use
---@field details conformance.Details

---Puts another use in a finding's place and at the end of its message.
---@param shown conformance.Shown
---@param place conformance.Place
---@param finding conformance.Finding
local function show_instead(code, shown, place, finding)
  local former = references.spell(code, shown.unit, shown.use)
  local text, member = references.spell(code, place.reference.unit, place.use)
  finding.message = finding.message:sub(1, -#former - 1) .. text
  finding.unit, finding.line = place.reference.unit, place.use.line or 0
  finding.properties.kind, finding.properties.member = place.use.kind, member
end

local function weight_of(place)
  return weight(place.reference.unit, place.use)
end

---@param shown conformance.Shown
---@return conformance.Detail[]
local function details_of(code, shown)
  local details = weft.list()
  for name, places in pairs(require("transforms.conformance.tally").by_use(code, shown.places)) do
    places = weft.list(places):sortBy(weight_of)
    details:add({
      name = name,
      count = #places,
      cause = places[1].reference.cause,
      lines = places:collect("use"):collect("line"),
      weight = weight_of(places[1]),
      show = function(finding)
        show_instead(code, shown, places[#places], finding)
      end,
    })
  end
  return details[1] and details:sortBy("weight") or { { count = 1, cause = shown.cause } }
end

---@param places conformance.Place[]
---@return conformance.Shown
local function shown_of(code, key, places)
  local best, least = nil, math.huge
  for _, place in ipairs(places) do
    local own = weight_of(place)
    if own < least then
      best, least = place, own
    end
  end
  ---@cast best -nil
  local shown = setmetatable({ use = best.use, key = key, places = places }, { __index = best.reference })
  ---@cast shown conformance.Shown
  function shown.details()
    return details_of(code, shown)
  end
  return shown
end

---Folds references to one for each pair of source classes. That one class lies in another is no use of it.
---@param code conformance.Code
---@param list conformance.Reference[]
---@param counts? fun(use: weft.ClassUse, reference: conformance.Reference): any which uses count, if not all
---@return conformance.Shown[]
function references.fold(code, list, counts)
  local units, by_unit = {}, {}
  for _, reference in ipairs(list) do
    local unit = reference.unit
    units[#units + 1] = not by_unit[unit] and unit or nil
    by_unit[unit] = by_unit[unit] or {}
    by_unit[unit][reference.target] = reference
  end
  local keys, places = {}, {}
  for _, unit in ipairs(units) do
    local source = code:source_name(unit.name) .. " -> "
    for _, use in ipairs(code:uses(unit, by_unit[unit])) do
      local reference = by_unit[unit][use.target]
      if use.kind ~= "nesting" and (not counts or counts(use, reference)) then
        local key = source .. code:source_name(use.target)
        keys[#keys + 1] = not places[key] and key or nil
        tables.append(places, key, { reference = reference, use = use })
      end
    end
  end
  return weft.list(keys):collect(function(key)
    return shown_of(code, key, places[key])
  end)
end

---The first of the references that is more than one class lying in another.
---@param code conformance.Code
---@param list conformance.Reference[]
---@return conformance.Shown?
function references.first(code, list)
  for _, reference in ipairs(list) do
    local shown = references.fold(code, { reference })[1]
    if shown then
      return shown
    end
  end
end

local NONE = {}

local function share_one(owners, others)
  for _, owner in ipairs(owners) do
    if others:indexOf(owner) then
      return true
    end
  end
  return false
end

---The references from a class of one part to a class of another, and the graph of parts that they make.
---@param check conformance.Check
---@return { list: conformance.Reference[], graph: conformance.Graph }
function references.between_parts(check)
  local code, mapping, parts = check.code, check.mapping, check.view:parts()
  ---@cast code -nil
  local list, graph, external = {}, Graph.new(parts), tables.set(parts:select(views.is_external))
  local owners_by_target = tables.memo(function(target)
    return mapping:owners(target)
  end)
  for _, unit in ipairs(mapping.units) do
    local owners = mapping:owners(unit.name)
    local targets = owners[1] and not external[owners[1]] and code:targets(unit) or NONE
    for index = 1, #targets do
      local target = targets[index]
      local others = owners_by_target[target]
      if others[1] and others ~= owners and not share_one(owners, others) then
        local reference = { unit = unit, target = target, from = owners[1], to = others[1] }
        list[#list + 1] = reference
        for _, from in ipairs(owners) do
          for _, to in ipairs(others) do
            graph:add(from, to, reference)
          end
        end
      end
    end
  end
  return { list = list, graph = graph }
end

return references
