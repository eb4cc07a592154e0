-- Where code comes by events, by a constructor, a factory or a builder or as a constant, and where it publishes.
local classes = require("weft.viewpoints.classes")
local events = require("viewpoints.publish-subscribe.events")
local handlers = require("viewpoints.publish-subscribe.handlers")
local weft = require("weft")

local publishers = {}

---@class pubsub.Creation
---@field unit conformance.Unit
---@field use weft.ClassUse
---@field class string of the event
---@field is_new boolean it is surely made here. A constant, or what a method without a body returns, need not be

local function is_event(check, class)
  return events.of_class(check, class)[1] ~= nil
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
  local result = use.target_descriptor and classes.result_type(use.target_descriptor)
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
    for _, use in ipairs(events.is_named_by(check, unit) and check.code:uses(unit) or {}) do
      local made, is_new = obtained(check, use)
      for _, class in ipairs(made) do
        found:add({ unit = unit, use = use, class = class, is_new = is_new or false })
      end
    end
  end
  return found
end

local function is_publication(check, buses, use)
  return buses:exists(function(bus)
    return classes.is_call(use, bus.operations) and check:is_a(use.target, bus)
  end)
end

-- Spring publishes what a listener returns.
local function returns_event(check, method)
  return handlers.OF_SPRING:exists(function(name)
    return check:is_annotated(method, name)
  end) and classes.result_type(method.descriptor) ~= "void"
end

---Whether one of the methods publishes, itself or through code that lies in no other component.
---@param check conformance.Check
---@param component weft.Object? that has them
---@param methods weft.List
---@param buses weft.List
---@return boolean
function publishers.sends(check, component, methods, buses)
  local ends = classes.reached(check.code, methods:reject(classes.is_abstract), function(class, use)
    local owners = check.mapping:owners(class):selectByKind("PublishSubscribe.Component")
    return (owners[1] and not owners:includes(component)) or is_publication(check, buses, use)
  end)
  return weft.list(ends):exists(function(touch)
    return is_publication(check, buses, touch.use)
  end) or methods:exists(function(method)
    return returns_event(check, method)
  end)
end

---Whether the method that comes by the event also publishes.
---@param check conformance.Check
---@param component weft.Object?
---@param made pubsub.Creation
---@return boolean
function publishers.is_sent(check, component, made)
  local methods = weft.list(check.code:class(made.unit.name).methods):select(function(method)
    return method.name == made.use.member
  end)
  return publishers.sends(check, component, methods, check.view:all("Distributor"))
end

local function has_operations(bus)
  return #bus.operations > 0
end

---@class pubsub.Publication
---@field unit conformance.Unit
---@field use weft.ClassUse
---@field argument? { unit: conformance.Unit, use: weft.ClassUse } the call of a constructor just before

---The calls of a distributor's `operations` in those methods that come by no event of the view.
---@param check conformance.Check
---@param units conformance.Unit[]
---@return weft.List publications
function publishers.other_publications(check, units)
  local buses, found = check.view:all("Distributor"):select(has_operations), weft.list()
  local to_buses = check:references(weft.list(units):select("index"), function(target)
    return buses:exists(function(bus)
      return check:is_a(target, bus)
    end)
  end)
  for _, unit in ipairs(weft.list(to_buses):collect("unit"):asSet()) do
    local creating = publishers.creations(check, { unit }):collect("use"):groupBy("member")
    for method, uses in pairs(classes.touches(check.code, unit)) do
      for index, use in ipairs(creating[method] and {} or uses) do
        if is_publication(check, buses, use) then
          local previous = uses[index - 1]
          local argument = previous and is_constructor(previous) and { unit = unit, use = previous }
          found:add({ unit = unit, use = use, argument = argument or nil })
        end
      end
    end
  end
  return found
end

return publishers
