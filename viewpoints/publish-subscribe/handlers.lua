-- What may be a handler in a body of code, and the type of what it handles.
local annotations = require("weft.viewpoints.annotations")
local classes = require("weft.viewpoints.classes")
local events = require("viewpoints.publish-subscribe.events")
local tables = require("weft.tables")
local types = require("weft.viewpoints.types")
local weft = require("weft")

local handlers = {}

---@alias pubsub.Sign
---| "annotated" a method with an annotation for handlers
---| "listener" a method of a listener's interface
---| "subscribed" a lambda that is a listener, or is handed to a distributor
---| "plain" any other method that takes just the event
---| "lambda" any other lambda

---@class pubsub.Handler
---@field unit conformance.Unit
---@field name string of the method
---@field line? integer
---@field type string the class that it takes
---@field sign pubsub.Sign

local USUAL = { "..*Listener", "..EventHandler", "..Subscribe", "..Observes", "..ObservesAsync" }

---Spring's EventListener and those that it composes of that one, which are known even if its jars are not given.
handlers.OF_SPRING = weft.list({
  "org.springframework.context.event.EventListener",
  "org.springframework.transaction.event.TransactionalEventListener",
  "org.springframework.modulith.events.ApplicationModuleListener",
  "org.springframework.modulith.ApplicationModuleListener",
})

---Spring wraps an event in this for a listener's interface.
handlers.ENVELOPE = "org.springframework.context.PayloadApplicationEvent"

---The name of a listener's interface has one of these.
handlers.LISTENER_WORDS = weft.list({ "Listener", "Handler", "Subscriber", "Observer" })

local function is_listener(class)
  return handlers.LISTENER_WORDS:exists(function(word)
    return class:match("[^.$]*$"):find(word, 1, true)
  end)
end

---The patterns of the annotations for handlers.
---@param settings weft.Object
---@return weft.List
function handlers.patterns(settings)
  local stated = settings.handlerAnnotation
  if not stated then
    return weft.list(USUAL)
  end
  local is_of_spring = classes.matches_any(stated, { handlers.OF_SPRING[1] })
  return weft.list({ stated }):union(is_of_spring and handlers.OF_SPRING or {})
end

local function fits_a_pattern(check, name)
  return handlers.patterns(check.settings):exists(function(pattern)
    return annotations.is(check, name, pattern)
  end)
end

---Whether an annotation is one for handlers.
---@param check conformance.Check
---@param name string
---@return boolean
function handlers.is_mark(check, name)
  return check:once_for(fits_a_pattern, name)
end

-- The classes in `value` or `classes`, of the annotation and of the one for handlers that it is composed of.
local function named_classes(check, annotation)
  local class = check.code:class(annotation.type)
  local sources = weft.list(class and class.annotation_values):including(annotation):select(function(source)
    return handlers.is_mark(check, source.type)
  end)
  local values = sources:collect(function(source)
    return weft.list(source.values.value):union(source.values.classes or {})
  end)
  return values:select(function(value)
    return type(value) == "string" and (check.code:header(value) or events.of_class(check, value)[1])
  end)
end

-- A type variable that nothing binds tells of no event.
local function class_of(type)
  type = type.name == handlers.ENVELOPE and type.arguments[1] or type
  type = type.upper or type
  return type.kind == "class" and type.name or nil
end

-- The classes that its annotations, or those of what it overrides, make a method handle.
---@param method conformance.Method
---@return string[]?
local function by_annotation(check, method)
  local all = method.declarations:collect(function(member)
    return weft.list(member.parameter_annotations):union(member.annotation_values)
  end)
  local mark = all:any(function(annotation)
    return handlers.is_mark(check, annotation.type)
  end)
  if not mark then
    return nil
  elseif method.parameters[mark.parameter] then
    return { class_of(method.parameters[mark.parameter]) }
  end
  local named, taken = named_classes(check, mark), method.parameters:collect(class_of)
  if named[1] then
    return named
  end
  -- Beside the event, a handler may take such things as headers.
  return #method.parameters == 1 and taken or taken:reject(events.is_of_jdk)
end

---@param method conformance.Method
---@return string[] classes
---@return pubsub.Sign? sign
local function handled_by(check, method)
  local member, named = method.member, by_annotation(check, method)
  if named then
    return named, "annotated"
  elseif #method.parameters ~= 1 or member.flags & classes.PRIVATE ~= 0 then
    return {}
  end
  local taken, overridden = method.parameters:collect(class_of), method.declarations:excluding(member):collect("owner")
  if overridden:exists(is_listener) and not classes.is_abstract(member) then
    return taken:reject(events.is_of_jdk), "listener"
  end
  local is_of_distributor = overridden:exists(function(owner)
    return check:is_owned_by({ name = owner }, "Distributor")
  end)
  return is_of_distributor and {} or taken, "plain"
end

-- To save time, the names of the methods of a class that have annotations, or could take an event.
local function candidates(check, class)
  local header = check.code:header(class)
  local is_searched = header and (not header.is_platform or is_listener(class))
  return weft.list(is_searched and check.code:class(class).methods or {}):collect(function(member)
    local parameters = (member.signature or member.descriptor):match("%((.*)%)") or ""
    local is_candidate = member.annotations[1] or member.parameter_annotations[1] or parameters:find("%f[%w]T")
    for name in parameters:gmatch("L([^;<]*)") do
      is_candidate = is_candidate or events.is_related(check, name)
    end
    return is_candidate and member.name or nil
  end)
end

-- What a class inherits unchanged from its own component is found in the class that declares it.
local function is_found_elsewhere(check, unit, member)
  local owner = member.owner ~= unit.name and check.mapping:owners(member.owner)[1]
  return owner and not member.signature and owner == check.mapping:owners(unit.name)[1]
end

local function methods_of(check, unit)
  local code, found = check.code, weft.list()
  local names = tables.set(classes.supertypes(code, unit.name):including(unit.name):collect(function(class)
    return check:once_for(candidates, class)
  end))
  local function is_candidate(member)
    return names[member.name]
  end
  for _, method in ipairs(next(names) and types.methods(code, types.instance(code, unit.name), is_candidate) or {}) do
    local member, handled, sign = method.member, handled_by(check, method)
    for _, class in ipairs(is_found_elsewhere(check, unit, member) and {} or handled) do
      local line = member.owner == unit.name and member.line or nil
      found:add({ unit = unit, name = member.name, line = line, type = class, sign = sign })
    end
  end
  return found
end

-- A listener's interface that was not given still shows its type arguments.
local function unread_listeners_of(code, unit)
  local is_possible = classes.supertypes(code, unit.name):exists(is_listener)
  return weft.list(is_possible and types.lineage(code, types.instance(code, unit.name)) or {}):collect(function(super)
    local argument = is_listener(super.name) and not code:header(super.name) and super.arguments[1]
    if argument and class_of(argument) then
      local method = classes.declared(code, unit.name, "methods"):any(function(member)
        return classes.parameter_types(member.descriptor)[1] == argument.name
      end) or { name = super.name:match("[^.$]*$") }
      return { unit = unit, name = method.name, line = method.line, type = class_of(argument), sign = "listener" }
    end
  end)
end

-- What a lambda captures comes before its parameters, so one without parameters takes no event.
local function takes_nothing(code, interface)
  local abstract = classes.members(code, interface, "methods"):any(classes.is_abstract)
  return abstract and abstract.descriptor:find("^%(%)") or interface == "java.lang.Runnable"
end

local function is_subscription(check, call)
  return check.view:all("Distributor"):exists(function(bus)
    return classes.is_call(call) and check:is_a(call.target, bus) and not bus.operations:includes(call.target_member)
  end)
end

-- A lambda shows as a use of its interface and then one of its body. It is taken to be handed to the next call.
local function lambdas_of(check, unit)
  local found, interface, pending = weft.list(), nil, nil
  for _, use in ipairs(events.is_named_by(check, unit) and check.code:uses(unit) or {}) do
    if use.kind == "lambda" then
      interface = use.member and use.target
    elseif use.kind == "method-reference" and interface and not use.target:find("^java%.lang%.invoke%.") then
      local class = not takes_nothing(check.code, interface) and classes.parameter_types(use.target_descriptor):last()
      local name = use.member:match("^lambda%$(.+)%$%d+$") or use.member
      local sign = is_listener(interface) and "subscribed" or "lambda"
      pending, interface = { unit = unit, name = name, line = use.line, type = class, sign = sign }, nil
      found:add(class and not events.is_of_jdk(class) and pending or nil)
    elseif pending and use.kind:find("call$") then
      pending.sign = is_subscription(check, use) and "subscribed" or pending.sign
      pending = nil
    end
  end
  return found
end

---@param check conformance.Check
---@param units conformance.Unit[]
---@return weft.List handlers
function handlers.of(check, units)
  return weft.list(units):select("index"):collect(function(unit)
    return methods_of(check, unit):union(unread_listeners_of(check.code, unit)):union(lambdas_of(check, unit))
  end)
end

return handlers
