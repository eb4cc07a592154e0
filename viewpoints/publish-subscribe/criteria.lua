local annotations = require("weft.viewpoints.annotations")
local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local events = require("viewpoints.publish-subscribe.events")
local handlers = require("viewpoints.publish-subscribe.handlers")
local publishers = require("viewpoints.publish-subscribe.publishers")
local subscribers = require("viewpoints.publish-subscribe.subscribers")
local tables = require("weft.tables")
local weft = require("weft")
local words = require("weft.words")

local function is_annotation_known(check)
  return not check.settings.handlerAnnotation
    or annotations.require_known(check, check.settings, "handlerAnnotation", handlers.is_mark)
end

local function require_handlers(check, component)
  local handled = subscribers.handlers(check, component):collect(function(handler)
    return subscribers.received(check, handler)
  end)
  for _, event in ipairs(component.subscribes) do
    if check:is_present(event) and not handled:includes(event) then
      local subject = { element = component, other = event }
      check:report(subject, "%s has no handler for %s%s", component, event, check:doubt(event))
    end
  end
end

local handler_exists = {
  id = "handler",
  category = "absence",
  evidence = "reflection",
  about = "A subscriber has a handler for each event",
  check = function(check)
    for _, component in ipairs(check:once(is_annotation_known) and check.view:all("Component") or {}) do
      if #component.subscribes > 0 and classes.are_given(check, component, "the handlers") then
        require_handlers(check, component)
      end
    end
  end,
}

local creation = {
  id = "creation",
  category = "absence",
  evidence = "bytecode",
  about = "A publisher creates each of its events",
  check = function(check)
    for _, component in ipairs(check:each_judged("Component")) do
      local made = #component.publishes > 0 and publishers.creations(check, check.mapping:units_of(component)) or {}
      local created = weft.list(made):collect(function(each)
        return events.of_class(check, each.class)
      end)
      for _, event in ipairs(component.publishes) do
        if check:is_present(event) and not created:includes(event) then
          check:report({ element = component, other = event }, "%s never creates %s", component, event)
        end
      end
    end
    local external = check.view:all("Component"):select(function(component)
      return elements.is_external(component) and #component.publishes > 0
    end)
    if #external > 0 then
      local format = "external code is not judged, so it does not show what is published by %s"
      check:unsettled({ about = "external" }, format, words.some(external:collect(tostring), ", "))
    end
  end,
}

local function sends(check, component, bus)
  local methods = weft.list(check.mapping:units_of(component)):select("index"):collect(function(unit)
    return check.code:class(unit.name).methods
  end)
  return check:calls(component, bus, bus.operations) or publishers.sends(check, component, methods, weft.list({ bus }))
end

local call = {
  id = "call",
  category = "absence",
  evidence = "bytecode",
  about = "Every publisher calls its distributor",
  check = function(check)
    for _, component in ipairs(check:each_judged("Component")) do
      local bus = events.distributor(check.view, component)
      if #component.publishes > 0 and check:is_present(bus) and not sends(check, component, bus) then
        check:report({ element = component, other = bus }, "%s never publishes through %s", component, bus)
      end
    end
  end,
}

-- In a complete view, the criterion `unclaimed` reports these. A class that a component extends is part of that one.
local function unclaimed_units(check)
  local inherited = {}
  for _, component in ipairs(check:each("Component")) do
    for _, unit in ipairs(check.mapping:units_of(component)) do
      tables.set(classes.supertypes(check.code, unit.name), inherited)
    end
  end
  return weft.list(check.settings.complete and {} or check.mapping.units):select(function(unit)
    return unit.index and not (check.mapping:owners(unit.name)[1] or inherited[unit.name])
  end)
end

---@param handler pubsub.Handler
local function report_handler(check, component, event, handler, seen)
  local name = check.code:source_name(handler.unit.name) .. "." .. handler.name
  local subject = { element = component or event, other = component and event, about = name }
  subject.unit, subject.line = handler.unit, handler.line
  subject.former_key = component and ("%s %s %s"):format(component.name, event.name, handler.name)
  if seen[name .. " " .. event.name] then
    return
  elseif component then
    check:report(subject, "%s does not subscribe to %s, but its method '%s' handles it", component, event, handler.name)
  else
    check:report(subject, "%s handles %s, but belongs to no component", name, event)
  end
  seen[name .. " " .. event.name] = true
end

local undeclared_handler = {
  id = "undeclared-handler",
  category = "divergence",
  evidence = "reflection",
  about = "Only subscribers handle an event",
  check = function(check)
    if not check:once(is_annotation_known) then
      return
    end
    for _, component in ipairs(check:each_judged("Component")) do
      local seen = {}
      for _, handler in ipairs(subscribers.handlers(check, component)) do
        for _, event in ipairs(subscribers.undeclared(check, component, handler)) do
          report_handler(check, component, event, handler, seen)
        end
      end
    end
    local seen = {}
    for _, handler in ipairs(handlers.of(check, check:once(unclaimed_units))) do
      for _, event in ipairs(subscribers.stray(check, handler)) do
        report_handler(check, nil, event, handler, seen)
      end
    end
  end,
}

local function use_key(unit, use)
  return ("%s %s %s %s %s %s"):format(unit.name, use.member, use.line, use.kind, use.target, use.target_member)
end

---@param touches { unit: conformance.Unit, use: weft.ClassUse }[]
local function report_uses(check, touches, from, to, reason)
  local counted = {}
  local list = weft.list(touches):collect(function(touch)
    counted[use_key(touch.unit, touch.use)] = true
    return { unit = touch.unit, target = touch.use.target, from = from, to = to }
  end)
  check:report_references(list, reason, function(use, reference)
    return counted[use_key(reference.unit, use)]
  end)
end

local function by_event(check, creations)
  return pairs(creations:groupBy(function(made)
    return events.of_class(check, made.class)[1]
  end))
end

local function report_creations(check, component)
  local undeclared = publishers.creations(check, check.mapping:units_of(component)):select(function(made)
    local is_declared = events.of_class(check, made.class):intersection(component.publishes):notEmpty()
    return not is_declared and (made.is_new or publishers.is_sent(check, component, made))
  end)
  for event, own in by_event(check, undeclared) do
    report_uses(check, own, component, event, ("%s does not publish %s"):format(component, event))
  end
end

local function report_other_publications(check, component)
  local is_silent, is_complete = #component.publishes == 0, check.settings.complete
  local units = (is_silent or is_complete) and check.mapping:units_of(component) or {}
  local calls = publishers.other_publications(check, units)
  if is_complete then
    local reason = ("%s publishes what is no event of the view"):format(component)
    report_uses(check, calls:collect("argument"), component, nil, reason)
  end
  if is_silent then
    -- A view may leave events out, so only a class that names one of its own is suspect.
    local passed = calls:select(function(each)
      return not each.argument and events.is_named_by(check, each.unit)
    end)
    report_uses(check, passed, component, nil, ("%s publishes no event"):format(component))
  end
end

local undeclared_publisher = {
  id = "undeclared-publisher",
  category = "divergence",
  evidence = "bytecode",
  about = "Only publishers create or publish an event",
  check = function(check)
    for _, component in ipairs(check:each_judged("Component")) do
      report_creations(check, component)
      report_other_publications(check, component)
    end
    local strays = publishers.creations(check, check:once(unclaimed_units)):select(function(made)
      return publishers.is_sent(check, nil, made)
    end)
    for event, own in by_event(check, strays) do
      report_uses(check, own, event, nil, ("only components may publish %s"):format(event))
    end
  end,
}

local function coupling(from, to)
  local are_components = from:isKindOf("PublishSubscribe.Component") and to:isKindOf("PublishSubscribe.Component")
  local is_coupled = are_components and from.publishes:intersection(to.subscribes):notEmpty()
  return is_coupled and ("%s may not know its subscriber %s"):format(from, to)
end

return {
  parts = { "Component", "Distributor", "Event" },
  runtime = true,
  limits = "computed topic names, and delivery",
  criteria = {
    criteria.exists,
    criteria.operation("Distributor"),
    handler_exists,
    creation,
    call,
    undeclared_handler,
    undeclared_publisher,
    criteria.of_references("coupling", "No publisher refers to one of its subscribers", coupling),
    criteria.unclaimed,
    criteria.forbidden,
  },
}
