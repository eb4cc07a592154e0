-- How providers are published: by annotations, and in lists of services.
local classes = require("weft.viewpoints.classes")
local connections = require("weft.viewpoints.connections")
local criteria = require("weft.viewpoints.criteria")
local weft = require("weft")

local endpoints = {}

---The names of the provider's classes that are subtypes of the contract's.
local function implementers(check, provider, contract)
  return check.mapping:types(provider):select(function(name)
    return check:inherits(name, contract)
  end)
end

---Whether a class implements a contract of the provider, or calls one, itself or through the provider's other classes.
---Where no class implements it, a lambda may, or else `implementation` has said it all.
local function serves(check, provider, unit)
  local function lends(part)
    return part == provider
  end
  local function is_implemented(contract)
    return check:is_a(unit.name, contract)
  end
  local function is_called(contract)
    return connections.reaches(check, { unit }, connections.calls_of(check, contract, contract.operations), lends)
  end
  local function lacks_implementer(contract)
    return implementers(check, provider, contract):isEmpty()
  end
  local contracts = provider.provides
  return contracts:exists(is_implemented) or contracts:exists(is_called) or contracts:exists(lacks_implementer)
end

---The classes among the units, with their fields and methods.
local function declarations(check, units)
  return weft.list(units):select("index"):collect(function(unit)
    local class = check.code:class(unit.name)
    return weft.list({ class }):union(class.fields):union(class.methods)
  end)
end

local function suggest_annotation(pattern, names)
  local by_last_part = names:any(function(name)
    return name:match("[^.]*$") == pattern:match("[^.]*$")
  end)
  return by_last_part and ("; did you mean '%s'?"):format(by_last_part) or weft.suggest(pattern, names)
end

local function check_endpoint(check, provider)
  local units = weft.list(check.mapping:units_of(provider))
  local published = units:select(function(unit)
    return check:carries(unit, provider.endpoint)
  end)
  local function is_serving(unit)
    return serves(check, provider, unit)
  end
  if published:isEmpty() then
    local hint = suggest_annotation(provider.endpoint, declarations(check, units):collect("annotations"):asSet())
    local subject = { element = provider, matches_nothing = hint ~= "" or nil }
    check:report(subject, "no class of %s has @%s%s", provider, provider.endpoint, hint)
  elseif check:is_judged(provider) and not published:exists(is_serving) then
    local format = "no class of %s that implements or calls its contracts has @%s"
    check:report({ element = provider }, format, provider, provider.endpoint)
  end
end

endpoints.published = {
  id = "endpoint",
  category = "absence",
  evidence = "bytecode",
  about = "A class that serves a provider's contract has the annotation that publishes it",
  applies = criteria.if_any("Provider", "endpoint"),
  check = function(check)
    for _, provider in ipairs(check.view:all("Provider"):select("endpoint")) do
      if classes.are_given(check, provider, "the endpoint") then
        check_endpoint(check, provider)
      end
    end
  end,
}

---Whether ServiceLoader could make the service of the class that is listed for it.
local function can_load(check, provision)
  local name = provision.provider
  local is_instance = classes.supertypes(check.code, name):including(name):includes(provision.service)
  return is_instance and not connections.is_abstract(check, name)
    or classes.declared(check.code, name, "methods"):collect("name"):includes("provider")
end

local function check_registration(check, provider, contract, provisions)
  local listed = provisions:select(function(it)
    return check.mapping:matches(contract, it.service) and check.mapping:matches(provider, it.provider)
  end)
  if listed:isEmpty() then
    local format = "neither META-INF/services nor module-info lists %s for %s"
    check:report({ element = provider, other = contract }, format, provider, contract)
  end
  local candidates = implementers(check, provider, contract)
  -- Without any implementer, `implementation` has said it all.
  for _, it in ipairs(candidates[1] and listed or {}) do
    if not can_load(check, it) then
      local subject = { element = provider, other = contract, about = it.provider }
      local hint = weft.suggest(it.provider, candidates:excluding(it.provider))
      check:report(subject, "%s is listed for %s, but is no class that implements it%s", it.provider, it.service, hint)
    end
  end
end

endpoints.registered = {
  id = "registration",
  category = "absence",
  evidence = "files",
  about = "A `registered` provider is in META-INF/services or module-info",
  applies = criteria.if_any("Provider", "registered"),
  check = function(check)
    local provisions = check.code:provisions()
    for _, provider in ipairs(check.view:all("Provider"):select("registered")) do
      if check:is_judged(provider) then
        for _, contract in ipairs(provider.provides) do
          if check:is_present(contract) then
            check_registration(check, provider, contract, provisions)
          end
        end
      elseif check:is_present(provider) then
        local format = "whether %s is registered needs it as judged code in --classes"
        check:unchecked({ element = provider }, format, provider)
      end
    end
  end,
}

---@param view conformance.View
---@return weft.List patterns
function endpoints.annotations(view)
  return view:all("Provider"):collect("endpoint"):union(view.settings.endpointAnnotations):asSet()
end

---An annotation serves nothing, and neither does an interface that only a caller's framework implements.
local function serves_nothing(check, name)
  if classes.has_flag(check.code, name, classes.ANNOTATION) then
    return true
  end
  return connections.is_proxy(check, name)
    and connections.uses_of(check, name):notEmpty()
    and connections.subtypes(check, name):isEmpty()
end

local function check_undeclared(check)
  local patterns, settings = endpoints.annotations(check.view), check.settings
  criteria.report_unmatched(check, settings, "endpointAnnotations", settings.endpointAnnotations, "annotation")
  check:report_units(function(unit, name)
    local function is_carried(pattern)
      return check:carries(unit, pattern)
    end
    if check:is_owned_by(unit, "Contract") or not patterns:exists(is_carried) or serves_nothing(check, unit.name) then
      return nil
    end
    local providers = check.mapping:owners(unit.name):selectByKind("ServiceOriented.Provider")
    -- A base class is published by its subtypes.
    local is_declared = providers:exists(function(provider)
      return connections.is_abstract(check, unit.name) or serves(check, provider, unit)
    end)
    local why = providers[1] and (": it neither implements nor calls a contract of %s"):format(providers[1]) or ""
    return not is_declared and name .. " is an undeclared endpoint" .. why
  end)
end

endpoints.undeclared = {
  id = "undeclared-endpoint",
  category = "divergence",
  evidence = "bytecode",
  about = "Every endpoint serves a contract of a provider",
  applies = function(view)
    return #endpoints.annotations(view) > 0
  end,
  check = check_undeclared,
}

return endpoints
