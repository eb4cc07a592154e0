-- Where code comes by events: by a constructor, a factory or a builder, or as a constant.
local classes = require("weft.viewpoints.classes")
local events = require("viewpoints.publish-subscribe.events")
local weft = require("weft")

local publishers = {}

---@class pubsub.Creation
---@field unit conformance.Unit
---@field use weft.ClassUse
---@field class string of the event
---@field is_new boolean it is surely made here. A constant, or what a method without a body returns, need not be
---@field is_sent boolean the method also publishes through a distributor

local function is_event(check, class)
  return events.of_class(check, class)[1] ~= nil
end

local function is_publication(check, use)
  return classes.is_call(use)
    and check.view:all("Distributor"):exists(function(bus)
      return classes.is_call(use, bus.operations) and check:is_a(use.target, bus)
    end)
end

local function is_constructor(use)
  return use.target_member == "<init>"
end

-- The events of the result's type that a method makes. A component that makes one answers for that itself.
local function made_by(check, method, result)
  local made = classes.reached(check.code, { method }, function(class, use)
    return is_constructor(use) and is_event(check, class)
  end)
  return weft.list(made):collect(function(touch)
    local class = touch.use.target
    local is_result = class == result or classes.supertypes(check.code, class):includes(result)
    return is_result and not check:is_owned_by(touch.unit, "Component") and class or nil
  end)
end

local function memory()
  return {}
end

---@return { classes: weft.List, is_new: boolean? }
local function call_result(check, use, result)
  local method = classes.member_of(check.code, use)
  local made = method and made_by(check, method, result) or {}
  if #made > 0 then
    return { classes = made:asSet(), is_new = true }
  end
  local has_body = method and check.code.by_name[method.owner] and not classes.is_abstract(method)
  local is_own_factory = use.target == result and (use.kind == "static-call" or use.kind == "method-reference")
  local is_surely_new = not has_body and (is_own_factory or use.target_member == "build")
  local may_be_new = is_event(check, result) and (is_own_factory or not has_body)
  return { classes = weft.list({ may_be_new and result or nil }), is_new = is_surely_new }
end

---@return string[] classes
---@return boolean? is_new
local function obtained(check, use)
  if use.kind == "new" or (use.kind == "method-reference" and is_constructor(use)) then
    return { is_event(check, use.target) and use.target or nil }, true
  end
  local result = (")" .. (use.target_descriptor or "")):match("%)L([^)]*);$")
  if not (result and events.is_related(check, result)) then
    return {}
  elseif not classes.is_call(use) then
    return { use.kind == "static-read" and is_event(check, result) and result or nil }
  end
  local known, key = check:once(memory), ("%s %s %s %s"):format(use.kind, use.target, use.target_member, result)
  known[key] = known[key] or call_result(check, use, result)
  return known[key].classes, known[key].is_new
end

---@param check conformance.Check
---@param units conformance.Unit[]
---@return weft.List creations
function publishers.creations(check, units)
  local found = weft.list()
  for _, unit in ipairs(weft.list(units):select("index")) do
    local function sends(member)
      return weft.list(classes.touches(check.code, unit)[member] or {}):exists(function(use)
        return is_publication(check, use)
      end)
    end
    for _, use in ipairs(events.is_named_by(check, unit) and check.code:uses(unit) or {}) do
      local made, is_new = obtained(check, use)
      for _, class in ipairs(made) do
        found:add({ unit = unit, use = use, class = class, is_new = is_new or false, is_sent = sends(use.member) })
      end
    end
  end
  return found
end

---Those of the units that refer to a distributor.
---@param check conformance.Check
---@param units conformance.Unit[]
---@return weft.List
function publishers.callers(check, units)
  local list = check:references(units, function(target)
    return check.view:all("Distributor"):exists(function(bus)
      return check:is_a(target, bus)
    end)
  end)
  return weft.list(list):collect("unit"):asSet()
end

return publishers
