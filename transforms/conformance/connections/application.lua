-- The classes of the application, and what uses or extends them. What the view excludes, such as a stub, is among them.
local weft = require("weft")
local hierarchy = require("transforms.conformance.code.hierarchy")
local tables = require("weft.tables")

local application = {}

local function units_by_name(check)
  local units = weft.list(check.mapping.units):indexBy("name")
  for _, unit in ipairs(weft.list(check.code.units):select("is_excluded")) do
    units[unit.name] = units[unit.name] or unit
  end
  return units
end

---@param check conformance.Check
---@param name string
---@return conformance.Unit?
function application.unit(check, name)
  return check:once(units_by_name)[name]
end

---The judged units of an element and of those inside it.
---@param check conformance.Check
---@param element weft.Object
---@return weft.List
function application.own_units(check, element)
  local elements = weft.list({ element }):union(element:eAllContents():selectByKind("view.Element"))
  local units = elements:collect(function(each)
    return check:is_judged(each) and check.mapping:units_of(each) or nil
  end)
  return units:asSet()
end

local function indexed_uses(check, unit)
  local all = weft.list(check.code:uses(unit))
  return { all = all, by_member = all:select("member"):groupBy("member") }
end

---The uses that a unit makes, or that its methods of one name make.
---@param check conformance.Check
---@param unit conformance.Unit
---@param method? string
---@return weft.List
function application.uses(check, unit, method)
  local uses = check:once_for(indexed_uses, unit)
  return method and weft.list(uses.by_member[method]) or uses.all
end

local function referrers_by_target(check)
  local referrers = {}
  for _, unit in pairs(check:once(units_by_name)) do
    for _, target in ipairs(check.code:targets(unit)) do
      tables.append(referrers, target, unit)
    end
  end
  return referrers
end

---The uses of a class, in any way or in one of a set of kinds.
---@param check conformance.Check
---@param name string
---@param kinds? table<string, true>
---@return weft.List places each with its `unit` and its `use`
function application.uses_of(check, name, kinds)
  local places = weft.list()
  for _, unit in ipairs(check:once(referrers_by_target)[name] or {}) do
    for _, use in ipairs(check.code:uses(unit, { [name] = true })) do
      if use.kind ~= "nesting" and (not kinds or kinds[use.kind]) then
        places:add({ unit = unit, use = use })
      end
    end
  end
  return places
end

local function subtypes_of(check, name)
  return hierarchy.subtypes(check.code, name):select(function(subtype)
    return application.unit(check, subtype)
  end)
end

---The names of the proper subtypes of a class.
---@param check conformance.Check
---@param name string
---@return weft.List
function application.subtypes(check, name)
  return check:once_for(subtypes_of, name)
end

local function lineage_of(check, name)
  return hierarchy.supertypes(check.code, name):including(name)
end

---A class and all its supertypes.
---@param check conformance.Check
---@param name string
---@return weft.List
function application.lineage(check, name)
  return check:once_for(lineage_of, name)
end

---Whether the class was given, and is an interface or abstract.
---@param check conformance.Check
---@param name string
function application.is_abstract(check, name)
  return hierarchy.has_flag(check.code, name, hierarchy.ABSTRACT | hierarchy.INTERFACE)
end

---Whether the class was given, and is an interface.
---@param check conformance.Check
---@param name string
function application.is_interface(check, name)
  return hierarchy.has_flag(check.code, name, hierarchy.INTERFACE)
end

return application
