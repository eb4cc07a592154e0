-- Which events of the view a class stands for.
local classes = require("weft.viewpoints.classes")
local tables = require("weft.tables")
local weft = require("weft")

local events = {}

---@param class string
function events.is_of_jdk(class)
  return class:find("^java%.") ~= nil
end

---@param view conformance.View
---@param component weft.Object
---@return weft.Object
function events.distributor(view, component)
  return component.distributor or view:all("Distributor")[1]
end

-- What lies inside an event's class belongs to it, but its enums and its builder are not events.
local function stands_for(check, event, class)
  if check.mapping:matches(event, class, true) and not class:find("%$") then
    return true
  end
  local header = check.mapping:matches(event, class) and (check.code:header(class) or { flags = 0 })
  if not header or class:find("%$%d") or class:find("%$%w*Builder$") then
    return false
  end
  return header.flags & classes.ENUM == 0 or check.mapping:matches(event, class, true)
end

local function events_of(check, class)
  local lineage = weft.list({ class }):union(classes.supertypes(check.code, class))
  local all = lineage:collect(function(each)
    return check.mapping:owners(each):selectByKind("PublishSubscribe.Event"):select(function(event)
      return stands_for(check, event, each)
    end)
  end)
  return all:asSet()
end

---The events that an instance of the class is, nearest first.
---@param check conformance.Check
---@param class string
---@return weft.List
function events.of_class(check, class)
  return check:once_for(events_of, class)
end

local function by_supertype(check)
  local found = {}
  for _, event in ipairs(check.view:all("Event")) do
    local supertypes = classes.of(check, event):collect(function(class)
      return classes.supertypes(check.code, class)
    end)
    for _, super in ipairs(supertypes:including("java.lang.Object"):asSet()) do
      tables.append(found, super, check:is_present(event) and event or nil)
    end
  end
  return found
end

---The events that have the class as a proper supertype.
---@param check conformance.Check
---@param class string
---@return weft.List
function events.below(check, class)
  return check:once(by_supertype)[class] or weft.list()
end

---Whether the class is an event, or a supertype of one from outside the JDK.
---@param check conformance.Check
---@param class string
function events.is_related(check, class)
  return events.of_class(check, class)[1] or (not events.is_of_jdk(class) and events.below(check, class)[1])
end

---Whether a unit is or names such a class, as it must in order to create or to take an event.
---@param check conformance.Check
---@param unit conformance.Unit
---@return boolean
function events.is_named_by(check, unit)
  return weft.list(check.code:targets(unit)):including(unit.name):exists(function(class)
    return events.is_related(check, class)
  end)
end

return events
