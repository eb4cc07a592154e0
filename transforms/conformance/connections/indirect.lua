-- What an element's code does through helpers that no part owns.
--
-- This answers whether something is a fault, so it follows only what is sure to run: method by method, and from an
-- abstract type only to its one implementation. Methods go by name, so overloads count as one.
local weft = require("weft")
local application = require("transforms.conformance.connections.application")
local calls = require("transforms.conformance.connections.calls")
local tables = require("weft.tables")

local indirect = {}

local function is_helper(check, name)
  local unit = application.unit(check, name)
  return unit and not unit.is_excluded and check.mapping:owners(name):isEmpty()
end

---What a use calls, as `class#method`, if that is a helper's.
---@return string?
local function callee_of(check, use)
  local is_call = calls.is_request(use) or use.target_member == "<init>"
  return is_call and is_helper(check, use.target) and use.target .. "#" .. use.target_member or nil
end

---The uses that the helpers make when a callee runs, each with its unit. An anonymous class is made to be called.
local function places_in(check, callee)
  local class, method = callee:match("^(.*)#(.*)$")
  local is_open = method ~= "<init>" and application.is_abstract(check, class)
  local concrete = weft.list(is_open and application.subtypes(check, class) or {}):reject(function(subtype)
    return application.is_abstract(check, subtype)
  end)
  local places = {}
  for _, name in ipairs(application.lineage(check, #concrete == 1 and concrete[1] or class)) do
    local unit = application.unit(check, name)
    if unit and is_helper(check, name) then
      for _, use in ipairs(application.uses(check, unit, not unit.enclosing and method or nil)) do
        places[#places + 1] = { unit = unit, use = use }
      end
    end
  end
  return places
end

---For each callee that the entries reach and that leads to a wanted use, one such use with its unit.
---@param entries weft.List callees
local function ends_by_callee(check, entries, wanted)
  local ends, callers, queue = {}, {}, {}
  local callees, is_queued = entries:asSet(), tables.set(entries)
  for _, callee in ipairs(callees) do
    for _, place in ipairs(places_in(check, callee)) do
      local inner = callee_of(check, place.use)
      if not ends[callee] and wanted(place.use, place.unit) then
        ends[callee], queue[#queue + 1] = place, callee
      elseif inner then
        tables.append(callers, inner, callee)
        callees:add(not is_queued[inner] and inner or nil)
        is_queued[inner] = true
      end
    end
  end
  for _, callee in ipairs(queue) do
    for _, caller in ipairs(callers[callee] or {}) do
      queue[#queue + 1] = not ends[caller] and caller or nil
      ends[caller] = ends[caller] or ends[callee]
    end
  end
  return ends
end

---Reports the calls from the units into a helper that goes on to make a use which `wanted` accepts.
---@param check conformance.Check
---@param units conformance.Unit[]
---@param reason string
---@param wanted fun(use: weft.ClassUse, unit: conformance.Unit): any
function indirect.report(check, units, reason, wanted)
  local list = weft.list(check:references(units, function(target)
    return is_helper(check, target)
  end))
  local entries = list:collect("unit"):asSet():collect(function(unit)
    return application.uses(check, unit):collect(function(use)
      return callee_of(check, use)
    end)
  end)
  local ends = ends_by_callee(check, entries, wanted)
  local function end_of(use)
    return ends[callee_of(check, use) or false]
  end
  check:report_references(next(ends) and list or {}, function(shown)
    local place = end_of(shown.use)
    return ("%s, but its helper %s"):format(reason, check:spell(place.unit, place.use))
  end, end_of)
end

return indirect
