-- The handlers in a body of code, and the types of what they handle.
local annotations = require("weft.viewpoints.annotations")
local classes = require("weft.viewpoints.classes")
local events = require("viewpoints.publish-subscribe.events")
local tables = require("weft.tables")
local types = require("weft.viewpoints.types")
local weft = require("weft")

local handlers = {}

---@class pubsub.Handler
---@field unit conformance.Unit
---@field name string of the method
---@field line? integer
---@field type string the class that it takes
---@field sign "declared"|"shape"|"lambda" by an annotation or an interface; by its one parameter; or just possible
---@field unread? string the annotation that would settle whether it is one, had it been given

---Those that count in a view without a `handlerAnnotation`.
handlers.USUAL = { "..EventListener", "..EventHandler", "..Subscribe", "..Observes", "..ObservesAsync" }

-- Spring composes these of its EventListener, which is known even if its jars are not given.
handlers.EVENT_LISTENER = "org.springframework.context.event.EventListener"
handlers.COMPOSED = weft.list({
  "org.springframework.transaction.event.TransactionalEventListener",
  "org.springframework.modulith.events.ApplicationModuleListener",
  "org.springframework.modulith.ApplicationModuleListener",
})

---Spring wraps an event in this for a listener's interface.
handlers.ENVELOPE = "org.springframework.context.PayloadApplicationEvent"

local function has_word(name, words)
  return weft.list(words):exists(function(word)
    return name:match("[^.$]*$"):find(word, 1, true)
  end)
end

local function is_of_jdk(class)
  return class:find("^java%.") ~= nil
end

local function is_listener(class)
  return has_word(class, { "Listener", "Handler", "Subscriber", "Observer" })
end

-- An annotation, and those that it is composed of.
local function composition(code, name)
  return weft.list({ name }):union(weft.list({ name }):closure(function(each)
    if code:header(each) then
      return code:header(each).annotations
    end
    return handlers.COMPOSED:includes(each) and handlers.EVENT_LISTENER or nil
  end))
end

---@param check conformance.Check
function handlers.is_marked_by(check, name, pattern)
  return composition(check.code, name):exists(function(each)
    return annotations.is(check, each, pattern)
  end)
end

local function memory()
  return {}
end

local function marks_handlers(check, name)
  local known, stated = check:once(memory), check.settings.handlerAnnotation
  if known[name] == nil then
    known[name] = weft.list(stated and { stated } or handlers.USUAL):exists(function(pattern)
      return handlers.is_marked_by(check, name, pattern)
    end)
  end
  return known[name]
end

-- The classes in `value` or `classes`, of the annotation or else of those that make it mark handlers.
local function named_classes(check, annotation)
  local sources = weft.list({ annotation }):union(composition(check.code, annotation.type):collect(function(name)
    local class = not is_of_jdk(name) and check.code:class(name)
    return weft.list(class and class.annotation_values or {}):select(function(meta)
      return marks_handlers(check, meta.type)
    end)
  end))
  for _, source in ipairs(sources) do
    local named = weft
      .list(source.values.value or {})
      :toArray()
      :union(source.values.classes or {})
      :select(function(value)
        return type(value) == "string" and (check.code:header(value) or events.of_class(check, value)[1])
      end)
    if #named > 0 then
      return named
    end
  end
  return weft.list()
end

-- A type variable that nothing binds tells of no event.
local function class_of(type)
  type = type.name == handlers.ENVELOPE and type.arguments[1] or type
  type = type.upper or type
  return type.kind == "class" and type.name or nil
end

-- Beside the event, a handler may take such things as headers.
local function taken(method)
  return method.parameters:collect(class_of):select(function(class)
    return #method.parameters == 1 or not is_of_jdk(class)
  end)
end

local function may_mark_handlers(check, name)
  local is_unread = not (check.code:header(name) or handlers.COMPOSED:includes(name))
  return is_unread and (is_listener(name) or has_word(name, { "Event", "Subscribe", "Observes", "Consume" }))
end

---@param method conformance.Method
---@return weft.List classes that its annotations, or those of what it overrides, make it handle
---@return string? unread
local function by_annotation(check, method)
  local doubtful
  for _, member in ipairs(method.declarations) do
    for _, annotation in ipairs(weft.list(member.parameter_annotations or {}):union(member.annotation_values)) do
      local is_marker = marks_handlers(check, annotation.type)
      if is_marker or (check.settings.handlerAnnotation and may_mark_handlers(check, annotation.type)) then
        local parameter = method.parameters[annotation.parameter]
        local named = parameter and weft.list({ class_of(parameter) }) or named_classes(check, annotation)
        named = (parameter or #named > 0) and named or taken(method)
        if is_marker then
          return named
        end
        doubtful = doubtful or { named, annotation.type }
      end
    end
  end
  return table.unpack(doubtful or { weft.list() })
end

---@param method conformance.Method
local function overrides_listener(method)
  return method.declarations:exists(function(member)
    return member ~= method.member and is_listener(member.owner)
  end)
end

---@param method conformance.Method
local function overrides_distributor(check, method)
  return method.declarations:exists(function(member)
    return check:is_owned_by({ name = member.owner }, "Distributor")
  end)
end

local function candidates_memory()
  return {}
end

-- The names of the methods of a class that have annotations, or could take an event.
local function candidates(check, class)
  local known, header = check:once(candidates_memory), check.code:header(class)
  if not known[class] then
    local is_searched = header and (not header.is_platform or is_listener(class))
    known[class] = weft.list(is_searched and check.code:class(class).methods or {}):collect(function(member)
      local parameters = (member.signature or member.descriptor):match("%((.*)%)") or ""
      local is_candidate = member.annotations[1] or member.parameter_annotations[1] or parameters:find("%f[%w]T")
      for name in parameters:gmatch("L([^;<]*)") do
        is_candidate = is_candidate or events.is_related(check, name)
      end
      return is_candidate and member.name or nil
    end)
  end
  return known[class]
end

local function candidate_methods(check, unit)
  local names = tables.set(classes.supertypes(check.code, unit.name):including(unit.name):collect(function(class)
    return candidates(check, class)
  end))
  return next(names)
      and types.methods(check.code, types.instance(check.code, unit.name), function(member)
        return names[member.name]
      end)
    or {}
end

-- What a class inherits unchanged from its own component is found in the class that declares it.
local function is_found_elsewhere(check, unit, member)
  local owner = member.owner ~= unit.name and check.mapping:owners(member.owner)[1]
  return owner and not member.signature and owner == check.mapping:owners(unit.name)[1]
end

---@param method conformance.Method
---@return string[] classes
---@return string? sign
---@return string? unread
local function handled_by(check, method)
  local named, unread = by_annotation(check, method)
  if #named > 0 then
    return named, "declared", unread
  elseif #method.parameters ~= 1 or method.member.flags & classes.PRIVATE ~= 0 then
    return {}
  elseif overrides_listener(method) and not classes.is_abstract(method.member) then
    return taken(method):reject(is_of_jdk), "declared"
  end
  return not (check.settings.handlerAnnotation or overrides_distributor(check, method)) and taken(method) or {}, "shape"
end

local function add_methods(check, unit, add)
  for _, method in ipairs(candidate_methods(check, unit)) do
    local member = method.member
    if not is_found_elsewhere(check, unit, member) then
      local handled, sign, unread = handled_by(check, method)
      local line = member.owner == unit.name and member.line or nil
      add(handled, { name = member.name, line = line, sign = sign, unread = unread })
    end
  end
end

-- A listener's interface that was not given still shows its type arguments, and the bridge to its method.
local function add_unread_listeners(check, unit, add)
  local code = check.code
  local is_possible = classes.supertypes(code, unit.name):exists(is_listener)
  for _, super in ipairs(is_possible and types.lineage(code, types.instance(code, unit.name)) or {}) do
    if is_listener(super.name) and not code:header(super.name) and #super.arguments > 0 then
      local class = class_of(super.arguments[1])
      local method = classes.declared(code, unit.name, "methods"):any(function(member)
        return classes.descriptor_types(member.descriptor)[1] == super.arguments[1].name
      end)
      local name = method and method.name or super.name:match("[^.$]*$")
      add({ class }, { name = name, line = method and method.line, sign = "declared" })
    end
  end
end

-- What a lambda captures comes before its parameters, so one without parameters takes no event.
local function takes_nothing(code, interface)
  local abstract = classes.members(code, interface, "methods"):any(classes.is_abstract)
  return abstract and abstract.descriptor:find("^%(%)") or interface == "java.lang.Runnable"
end

local function is_subscription(check, use)
  return classes.is_call(use)
    and check.view:all("Distributor"):exists(function(bus)
      return check:is_a(use.target, bus) and not bus.operations:includes(use.target_member)
    end)
end

local function add_lambdas(check, unit, add)
  local interface, pending
  for _, use in ipairs(events.is_named_by(check, unit) and check.code:uses(unit) or {}) do
    if use.kind == "lambda" then
      interface = use.member and use.target ~= "java.lang.String" and use.target
    elseif use.kind == "method-reference" and interface and not use.target:find("^java%.lang%.invoke%.") then
      local parameters = classes.descriptor_types(use.target_descriptor)
      local name = use.member:match("^lambda%$(.+)%$%d+$") or use.member
      local handler = { name = name, line = use.line, sign = is_listener(interface) and "declared" or "lambda" }
      local is_taker = #parameters > 1 and not takes_nothing(check.code, interface)
      local class = is_taker and parameters[#parameters - 1]
      pending = class and add({ not is_of_jdk(class) and class or nil }, handler)[1]
      interface = nil
    elseif pending and (use.kind == "call" or use.kind == "static-call") then
      pending.sign = is_subscription(check, use) and "declared" or pending.sign
      pending = nil
    end
  end
end

---@param check conformance.Check
---@param units conformance.Unit[]
---@return weft.List handlers
function handlers.of(check, units)
  local found = weft.list()
  for _, unit in ipairs(weft.list(units):select("index")) do
    local function add(names, handler)
      local made = weft.list(names):collect(function(class)
        return setmetatable({ unit = unit, type = class }, { __index = handler })
      end)
      found:addAll(made)
      return made
    end
    add_methods(check, unit, add)
    add_unread_listeners(check, unit, add)
    add_lambdas(check, unit, add)
  end
  return found:select(function(handler)
    return handler.sign ~= "lambda" or not check.settings.handlerAnnotation
  end)
end

---The events that a handler shows a component to take, though the view does not say so.
---@param check conformance.Check
---@param handler pubsub.Handler
---@return weft.List
function handlers.undeclared(check, component, handler)
  local own = events.of_class(check, handler.type)
  if handler.sign == "lambda" or own:intersection(component.subscribes):notEmpty() then
    return weft.list()
  end
  return (own[1] and weft.list({ own[1] }) or events.received(check, handler)):reject(function(event)
    -- A publisher may well pass its events around by their supertype.
    local is_passed = handler.sign == "shape" and not own[1] and component.publishes:includes(event)
    return is_passed or component.subscribes:includes(event)
  end)
end

return handlers
