-- Which handlers of a component count, and which events reach them.
local events = require("viewpoints.publish-subscribe.events")
local handlers = require("viewpoints.publish-subscribe.handlers")
local weft = require("weft")

local subscribers = {}

---The distributors that call no method merely because it takes an event.
subscribers.SELECTIVE = weft.list({
  "org.springframework.context.ApplicationEventPublisher",
  "org.springframework.context.ApplicationContext",
  "com.google.common.eventbus.EventBus",
  "com.google.common.eventbus.AsyncEventBus",
  "jakarta.enterprise.event.Event",
  "javax.enterprise.event.Event",
})

---@param handler pubsub.Handler
local function is_declared(handler)
  return handler.sign ~= "plain" and handler.sign ~= "lambda"
end

---The events that reach a handler, some or all of their instances. Not any method that takes an Object is one.
---@param check conformance.Check
---@param handler pubsub.Handler
---@return weft.List
function subscribers.received(check, handler)
  local is_general = not is_declared(handler) and events.is_of_jdk(handler.type)
  return events.of_class(check, handler.type):union(is_general and {} or events.below(check, handler.type)):asSet()
end

local function possible_handlers(check)
  local found = {}
  for _, component in ipairs(check.view:all("Component")) do
    found[component] = handlers.of(check, check.mapping:units_of(component))
  end
  return found
end

-- The distributors whose handlers have to be declared, because they are known to, or some subscriber has annotated one.
local function selective_distributors(check)
  local found = {}
  for component, own in pairs(check:once(possible_handlers)) do
    local bus = events.distributor(check.view, component)
    found[bus] = found[bus]
      or subscribers.SELECTIVE:exists(function(class)
        return check.mapping:matches(bus, class)
      end)
      or own:exists(function(handler)
        return handler.sign == "annotated"
          and subscribers.received(check, handler):intersection(component.subscribes)[1]
      end)
  end
  return found
end

---@param check conformance.Check
---@param component weft.Object
---@return weft.List handlers
function subscribers.handlers(check, component)
  local own, bus = check:once(possible_handlers)[component], events.distributor(check.view, component)
  local is_selective = check.settings.handlerAnnotation or check:once(selective_distributors)[bus]
  return is_selective and own:select(is_declared) or own
end

---The events that a handler shows a component to take, though the view does not say so.
---@param check conformance.Check
---@param handler pubsub.Handler
---@return weft.List
function subscribers.undeclared(check, component, handler)
  local own = events.of_class(check, handler.type)
  if handler.sign == "lambda" or own:intersection(component.subscribes):notEmpty() then
    return weft.list()
  end
  return (own[1] and weft.list({ own[1] }) or subscribers.received(check, handler)):reject(function(event)
    -- A publisher may well pass its events around by their supertype.
    local is_passed = handler.sign == "plain" and not own[1] and component.publishes:includes(event)
    return is_passed or component.subscribes:includes(event)
  end)
end

---The events that a handler outside the components takes. A class that knows a subscriber may subscribe for it.
---@param check conformance.Check
---@param handler pubsub.Handler
---@return weft.List
function subscribers.stray(check, handler)
  return weft.list(is_declared(handler) and events.of_class(check, handler.type) or {}):reject(function(event)
    return handler.sign == "subscribed"
      and weft.referrers(event, "subscribes"):exists(function(component)
        return check:references_to({ handler.unit }, component)[1]
      end)
  end)
end

return subscribers
