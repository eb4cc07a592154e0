-- References between the parts of a view, and their wording.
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
  ["include"] = "includes",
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

---@class conformance.Shown: conformance.Reference one for all the references from a source class to another
---@field use weft.ClassUse
---@field key string
---@field weight integer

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
  local shown, place = {}, {}
  for _, unit in ipairs(units) do
    for _, use in ipairs(code:uses(unit, by_unit[unit])) do
      local reference = by_unit[unit][use.target]
      if use.kind ~= "nesting" and (not counts or counts(use, reference)) then
        local key = code:source_name(unit.name) .. " -> " .. code:source_name(use.target)
        place[key] = place[key] or #shown + 1
        if not shown[place[key]] or weight(unit, use) < shown[place[key]].weight then
          local best = { use = use, key = key, weight = weight(unit, use) }
          shown[place[key]] = setmetatable(best, { __index = reference })
        end
      end
    end
  end
  return shown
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
  local owners_by_target = setmetatable({}, {
    __index = function(known, target)
      known[target] = mapping:owners(target)
      return known[target]
    end,
  })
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
