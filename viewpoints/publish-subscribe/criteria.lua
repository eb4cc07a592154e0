local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local weft = require("weft")

-- A lambda may be a handler, but need not be.
local function may_handle(method, parameter_count, annotation, with_lambdas)
  if annotation then
    return classes.matches_any(annotation, method.annotations)
  elseif with_lambdas and method.name:find("^lambda%$") then
    return true
  end
  local is_visible = method.flags & (classes.PRIVATE | classes.SYNTHETIC) == 0
  return is_visible and parameter_count == 1 and method.name ~= "<init>"
end

-- The methods of a component that handle the event.
local function handlers(check, component, event, with_lambdas)
  local annotation, found = check.settings.handlerAnnotation, weft.list()
  for _, reference in ipairs(check:references_to(check.mapping:units_of(component), event)) do
    for _, method in ipairs(reference.unit.index and check.code:class(reference.unit.name).methods or {}) do
      local types = classes.descriptor_types(method.descriptor)
      if types[#types - 1] == reference.target and may_handle(method, #types - 1, annotation, with_lambdas) then
        found:add({ unit = reference.unit, line = method.line, about = method.name })
      end
    end
  end
  return found
end

-- By a constructor or a factory method, or as a constant.
local function creates(use)
  if use.kind == "static-call" or use.kind == "static-read" then
    return use.target_descriptor and use.target_descriptor:match("L([^;]*);$") == use.target
  end
  return use.kind == "new" or (use.kind == "method-reference" and use.target_member == "<init>")
end

-- A criterion that `visit` applies to each component with each event.
local function of_events(id, category, evidence, about, visit)
  return {
    id = id,
    category = category,
    evidence = evidence,
    about = about,
    check = function(check)
      for _, component in ipairs(check:each_judged("Component")) do
        for _, event in ipairs(check.view:all("Event")) do
          if check:is_present(event) then
            visit(check, component, event, check:references_to(check.mapping:units_of(component), event))
          end
        end
      end
    end,
  }
end

local function require_handler(check, component, event)
  if component.subscribes:includes(event) and handlers(check, component, event, true):isEmpty() then
    check:report({ element = component, other = event }, "%s has no handler for %s", component, event)
  end
end

local function require_creation(check, component, event, list)
  if component.publishes:includes(event) and not check:has_use(list, creates) then
    check:report({ element = component, other = event }, "%s never creates %s", component, event)
  end
end

local function forbid_handlers(check, component, event)
  for _, handler in ipairs(component.subscribes:includes(event) and {} or handlers(check, component, event)) do
    handler.element, handler.other = component, event
    local format = "%s does not subscribe to %s, but its method '%s' handles it"
    check:report(handler, format, component, event, handler.about)
  end
end

local function forbid_creation(check, component, event, list)
  if not component.publishes:includes(event) then
    check:report_references(list, ("%s does not publish %s"):format(component, event), creates)
  end
end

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
    of_events("handler", "absence", "reflection", "A subscriber has a handler for each event", require_handler),
    of_events("creation", "absence", "bytecode", "A publisher creates each of its events", require_creation),
    call,
    of_events("undeclared-handler", "divergence", "reflection", "Only subscribers handle an event", forbid_handlers),
    of_events("undeclared-publisher", "divergence", "bytecode", "Only publishers create an event", forbid_creation),
    criteria.of_references("coupling", "No publisher refers to one of its subscribers", coupling),
    criteria.unclaimed,
    criteria.forbidden,
  },
}
