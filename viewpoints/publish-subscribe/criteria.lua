local annotations = require("weft.viewpoints.annotations")
local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local events = require("viewpoints.publish-subscribe.events")
local handlers = require("viewpoints.publish-subscribe.handlers")
local publishers = require("viewpoints.publish-subscribe.publishers")
local weft = require("weft")
local words = require("weft.words")

local function is_annotation_known(check)
  return not check.settings.handlerAnnotation
    or annotations.require_known(check, check.settings, "handlerAnnotation", handlers.is_marked_by)
end

local function require_handler(check, component, event, own)
  local found = own:select(function(handler)
    return events.received(check, handler):includes(event)
  end)
  local subject = { element = component, other = event }
  if #found == 0 then
    check:report(subject, "%s has no handler for %s%s", component, event, check:doubt(event))
  elseif found:forAll("unread") then
    local format = "whether %s handles %s depends on @%s; give --classpath"
    check:unchecked(subject, format, component, event, found[1].unread)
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
        local own = handlers.of(check, check.mapping:units_of(component))
        for _, event in ipairs(component.subscribes) do
          if check:is_present(event) then
            require_handler(check, component, event, own)
          end
        end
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

local call = {
  id = "call",
  category = "absence",
  evidence = "bytecode",
  about = "Every publisher calls its distributor",
  check = function(check)
    for _, component in ipairs(check:each_judged("Component")) do
      local bus = component.distributor or check.view:all("Distributor")[1]
      if #component.publishes > 0 and check:is_present(bus) and not check:calls(component, bus, bus.operations) then
        check:report({ element = component, other = bus }, "%s never publishes through %s", component, bus)
      end
    end
  end,
}

-- In a complete view, the criterion `unclaimed` reports these. A class that a component extends is part of that one.
local function unclaimed_units(check)
  local inherited = {}
  for _, unit in
    ipairs(check:each("Component"):collect(function(component)
      return check.mapping:units_of(component)
    end))
  do
    for _, super in ipairs(classes.supertypes(check.code, unit.name)) do
      inherited[super] = true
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
  elseif handler.unread then
    check:unchecked(subject, "whether %s handles %s depends on @%s; give --classpath", name, event, handler.unread)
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
      for _, handler in ipairs(handlers.of(check, check.mapping:units_of(component))) do
        for _, event in ipairs(handlers.undeclared(check, component, handler)) do
          report_handler(check, component, event, handler, seen)
        end
      end
    end
    local seen = {}
    for _, handler in ipairs(handlers.of(check, check:once(unclaimed_units))) do
      for _, event in ipairs(handler.sign == "declared" and events.of_class(check, handler.type) or {}) do
        report_handler(check, nil, event, handler, seen)
      end
    end
  end,
}

local function report_creations(check, component, creations)
  local function key(unit, use)
    return ("%s %s %s %s %s %s"):format(unit.name, use.member, use.line, use.kind, use.target, use.target_member)
  end
  local by_event = creations:groupBy(function(made)
    return events.of_class(check, made.class)[1]
  end)
  for event, own in pairs(by_event) do
    local counted = {}
    local list = own:collect(function(made)
      counted[key(made.unit, made.use)] = true
      return { unit = made.unit, target = made.use.target, from = component or event, to = component and event }
    end)
    local reason = component and ("%s does not publish %s"):format(component, event)
      or ("only components may publish %s"):format(event)
    check:report_references(list, reason, function(use, reference)
      return counted[key(reference.unit, use)]
    end)
  end
end

local undeclared_publisher = {
  id = "undeclared-publisher",
  category = "divergence",
  evidence = "bytecode",
  about = "Only publishers create an event",
  check = function(check)
    for _, component in ipairs(check:each_judged("Component")) do
      local undeclared = publishers.creations(check, check.mapping:units_of(component)):select(function(made)
        local is_declared = events.of_class(check, made.class):intersection(component.publishes):notEmpty()
        return not is_declared and (made.is_new or made.is_sent)
      end)
      report_creations(check, component, undeclared)
    end
    local strays = publishers.creations(check, publishers.callers(check, check:once(unclaimed_units)))
    report_creations(check, nil, strays:select("is_sent"))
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
