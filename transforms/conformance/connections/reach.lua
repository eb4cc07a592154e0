-- What an element's code may do, itself or through helpers: classes of the application that are no other part's.
--
-- This answers whether something is absent, so it follows all that may run. A static method of a helper is followed
-- alone, since a class of utilities holds unrelated things. An object may be called back, so all of its class is
-- followed. A call on an abstract type leads to that method of its subtypes, and to the methods that may make a lambda
-- or a proxy of it.
local application = require("transforms.conformance.connections.application")
local references = require("transforms.conformance.references")
local strings = require("weft.strings")

local reach = {}

local SUBTYPING = strings.set("extends implements")
local MAKING = strings.set("lambda class-literal cast")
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
  for _, class in ipairs(application.lineage(check, use.target)) do
    visit(class, use.target_member)
  end
end

function FOLLOW.own_method(check, use, visit)
  for _, class in ipairs(application.lineage(check, use.target):union(application.subtypes(check, use.target))) do
    visit(class, use.target_member)
  end
end

---The uses by a method that may make a lambda or a proxy of an abstract type.
local function makers_of(check, name)
  return application.uses_of(check, name, MAKING):select(function(place)
    return place.use.member
  end)
end

function FOLLOW.abstract(check, use, visit)
  visit(use.target)
  for _, subtype in ipairs(application.subtypes(check, use.target)) do
    visit(subtype, "<init>")
    visit(subtype, use.target_member)
  end
  for _, maker in ipairs(check:once_for(makers_of, use.target)) do
    visit(maker.unit.name, maker.use.member)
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
  return application.is_abstract(check, use.target) and "abstract" or "class"
end

---Whether `wanted` accepts a use by one of the units, or by a helper that they reach.
---@param check conformance.Check
---@param units conformance.Unit[]
---@param wanted fun(use: weft.ClassUse, unit: conformance.Unit): any
---@param lends? fun(part: weft.Object): any picks the parts whose code may serve as helpers too
---@return boolean
function reach.finds(check, units, wanted, lends)
  local queue, seen, is_followed = {}, {}, {}
  for index, unit in ipairs(units) do
    queue[index], seen[unit.name] = { unit = unit }, true
  end
  local function is_helper(unit)
    local owners = check.mapping:owners(unit.name)
    return owners:isEmpty() or lends and owners:exists(lends)
  end
  local function visit(name, method)
    local unit, key = application.unit(check, name), method and name .. "#" .. method or name
    if unit and not (seen[name] or seen[key]) then
      seen[key] = true
      queue[#queue + 1] = is_helper(unit) and { unit = unit, method = method } or nil
    end
  end
  local function follow(step)
    for _, use in ipairs(application.uses(check, step.unit, step.method)) do
      local lead = application.unit(check, use.target) and lead_of(check, step.unit, use)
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
    for _, use in ipairs(application.uses(check, step.unit, step.method)) do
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
