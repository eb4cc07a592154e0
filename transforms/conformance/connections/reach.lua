-- What an element's code does, itself or through helpers: classes of the application that are no other part's.
--
-- A static method of a helper is followed alone, since a class of utilities holds unrelated things. An object may be
-- called back, so all of its class is followed. A call on an abstract type leads to that method of its subtypes, and
-- to the methods that may make a lambda or a proxy of it.
local weft = require("weft")
local hierarchy = require("transforms.conformance.code.hierarchy")
local references = require("transforms.conformance.references")
local strings = require("weft.strings")
local tables = require("weft.tables")

local reach = {}

local ABSTRACT = 0x400
local SUBTYPING = strings.set("extends implements")
local MAKING = strings.set("lambda class-literal cast")

local function memory()
  return { uses = {}, makers = {}, lineages = {}, subtypes = {} }
end

---The units of the application, by name. What the view excludes, such as a generated stub, is among them.
local function application(check)
  local units = weft.list(check.mapping.units):indexBy("name")
  for _, unit in ipairs(check.code.units) do
    units[unit.name] = units[unit.name] or unit.is_excluded and unit or nil
  end
  return units
end

local function referrers_by_target(check)
  local referrers = {}
  for _, unit in pairs(check:once(application)) do
    for _, target in ipairs(check.code:targets(unit)) do
      tables.append(referrers, target, unit)
    end
  end
  return referrers
end

---The units of the application that use a class, in any way or in one of a set of kinds.
---@param check conformance.Check
---@param name string
---@param kinds? table<string, true>
---@return weft.List
function reach.users(check, name, kinds)
  return weft.list(check:once(referrers_by_target)[name]):select(function(unit)
    return weft.list(check.code:uses(unit, { [name] = true })):exists(function(use)
      return not kinds or kinds[use.kind]
    end)
  end)
end

local function direct_subtypes(check)
  local subtypes = {}
  for name, unit in pairs(check:once(application)) do
    for _, super in ipairs(hierarchy.direct_supertypes(unit.index and check.code:header(name))) do
      tables.append(subtypes, super, name)
    end
  end
  return subtypes
end

---The names of the application's proper subtypes of a class.
---@param check conformance.Check
---@param name string
---@return weft.List
function reach.subtypes(check, name)
  local known = check:once(memory).subtypes
  known[name] = known[name]
    or weft.list({ name }):closure(function(super)
      return check:once(direct_subtypes)[super]
    end)
  return known[name]
end

---Whether the class was given, and is an interface or abstract.
---@param check conformance.Check
---@param name string
function reach.is_abstract(check, name)
  local class = check.code:header(name)
  return class ~= nil and class.flags & (ABSTRACT | hierarchy.INTERFACE) ~= 0
end

---Whether the class was given, and is an interface.
---@param check conformance.Check
---@param name string
function reach.is_interface(check, name)
  local class = check.code:header(name)
  return class ~= nil and class.flags & hierarchy.INTERFACE ~= 0
end

---The units of an element and of those inside it.
---@param check conformance.Check
---@param element weft.Object
---@return weft.List
function reach.own_units(check, element)
  local elements = weft.list({ element }):union(element:eAllContents():selectByKind("view.Element"))
  return elements
    :collect(function(each)
      return check:is_judged(each) and check.mapping:units_of(each) or nil
    end)
    :asSet()
end

---A class and all its supertypes.
---@param check conformance.Check
---@param name string
---@return weft.List
function reach.lineage(check, name)
  local known = check:once(memory).lineages
  known[name] = known[name] or hierarchy.supertypes(check.code, name):including(name)
  return known[name]
end

---The uses of a unit, or of one of its methods.
local function uses_of(check, unit, method)
  local known = check:once(memory).uses
  if not known[unit] then
    local all = weft.list(check.code:uses(unit))
    known[unit] = { all = all, by_member = all:select("member"):groupBy("member") }
  end
  return method and (known[unit].by_member[method] or {}) or known[unit].all
end

---The members that may make a lambda or a proxy of an abstract type, each as its class and its name.
local function makers_of(check, name)
  local known = check:once(memory).makers
  if not known[name] then
    known[name] = {}
    for _, unit in ipairs(check:once(referrers_by_target)[name] or {}) do
      for _, use in ipairs(check.code:uses(unit, { [name] = true })) do
        known[name][#known[name] + 1] = MAKING[use.kind] and use.member and { unit.name, use.member } or nil
      end
    end
  end
  return known[name]
end

local C_SUFFIXES = { "c", "cc", "cpp", "cxx" }

---For each way in which a use leads on, calls `visit(name, method?)` for the code that it may run.
---@type table<string, fun(check: conformance.Check, use: weft.ClassUse, visit: fun(name: string, method: string?))>
local FOLLOW = {}

function FOLLOW.import(_, use, visit)
  visit(use.target)
  for _, suffix in ipairs(C_SUFFIXES) do
    visit((use.target:gsub("%.h%a*$", "." .. suffix)))
  end
end

function FOLLOW.class(_, use, visit)
  visit(use.target)
end

function FOLLOW.constructor(_, use, visit)
  visit(use.target, "<init>")
end

function FOLLOW.static(check, use, visit)
  visit(use.target, "<clinit>")
  for _, class in ipairs(reach.lineage(check, use.target)) do
    visit(class, use.target_member)
  end
end

function FOLLOW.own_method(check, use, visit)
  for _, class in ipairs(reach.lineage(check, use.target):union(reach.subtypes(check, use.target))) do
    visit(class, use.target_member)
  end
end

function FOLLOW.abstract(check, use, visit)
  visit(use.target)
  for _, subtype in ipairs(reach.subtypes(check, use.target)) do
    visit(subtype, "<init>")
    visit(subtype, use.target_member)
  end
  for _, maker in ipairs(makers_of(check, use.target)) do
    visit(maker[1], maker[2])
  end
end

---@return string? lead a key of FOLLOW
local function lead_of(check, unit, use)
  if unit.language then
    return "import"
  elseif use.kind == "static-call" or use.kind == "static-read" then
    return "static"
  elseif use.target_member == "<init>" then
    local is_super = use.member == "<init>" and use.target == check.code:header(unit.name).super
    return is_super and "constructor" or "class"
  elseif not references.is_call(use) then
    return SUBTYPING[use.kind] and "class" or nil
  elseif use.target == unit.name then
    return "own_method"
  end
  return reach.is_abstract(check, use.target) and "abstract" or "class"
end

---Whether `wanted` accepts a use by one of the units, or by a helper that they reach.
---@param check conformance.Check
---@param units conformance.Unit[]
---@param wanted fun(use: weft.ClassUse, unit: conformance.Unit): any
---@param lends? fun(part: weft.Object): any picks the parts whose code may serve as helpers too
---@return boolean
function reach.finds(check, units, wanted, lends)
  local queue, seen, is_followed, by_name = {}, {}, {}, check:once(application)
  for index, unit in ipairs(units) do
    queue[index], seen[unit.name] = { unit = unit }, true
  end
  local function is_helper(unit)
    local owners = check.mapping:owners(unit.name)
    return owners:isEmpty() or lends and owners:exists(lends)
  end
  local function visit(name, method)
    local unit, key = by_name[name], method and name .. "#" .. method or name
    if unit and not (seen[name] or seen[key]) then
      seen[key] = true
      queue[#queue + 1] = is_helper(unit) and { unit = unit, method = method } or nil
    end
  end
  local function follow(step)
    for _, use in ipairs(uses_of(check, step.unit, step.method)) do
      local lead = by_name[use.target] and lead_of(check, step.unit, use)
      local key = lead and ("%s %s %s"):format(lead, use.target, use.target_member)
      if key and not is_followed[key] then
        is_followed[key] = true
        FOLLOW[lead](check, use, visit)
      end
    end
  end
  -- Most elements have what is wanted in their own code, so nothing is followed until all that is queued has failed.
  local followed = 0
  for index, step in ipairs(queue) do
    for _, use in ipairs(uses_of(check, step.unit, step.method)) do
      if wanted(use, step.unit) then
        return true
      end
    end
    while index == #queue and followed < index do
      followed = followed + 1
      follow(queue[followed])
    end
  end
  return false
end

return reach
