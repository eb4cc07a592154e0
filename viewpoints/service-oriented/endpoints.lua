-- How providers are published: by annotations, and in lists of services.
local classes = require("weft.viewpoints.classes")
local connections = require("weft.viewpoints.connections")
local criteria = require("weft.viewpoints.criteria")
local weft = require("weft")

local endpoints = {}

---The providers with the feature set whose classes were read. Of an external one without them, that is said.
local function readable(check, feature)
  return check.view:all("Provider"):select(function(provider)
    local has_classes = #check.mapping:units_of(provider) > 0
    if provider[feature] and check:is_present(provider) and not has_classes then
      check:unchecked({ element = provider }, "'%s' of %s needs its classes; give --classpath", feature, provider)
    end
    return provider[feature] and has_classes
  end)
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

endpoints.published = {
  id = "endpoint",
  category = "absence",
  evidence = "reflection",
  about = "A provider has the annotation that publishes it",
  applies = criteria.if_any("Provider", "endpoint"),
  check = function(check)
    for _, provider in ipairs(readable(check, "endpoint")) do
      local own = declarations(check, check.mapping:units_of(provider))
      local function is_endpoint(declaration)
        return check:is_annotated(declaration, provider.endpoint)
      end
      if not own:exists(is_endpoint) then
        local hint = suggest_annotation(provider.endpoint, own:collect("annotations"):asSet())
        local subject = { element = provider, matches_nothing = hint ~= "" or nil }
        check:report(subject, "no class of %s has @%s%s", provider, provider.endpoint, hint)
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
  local implementers = check.mapping:types(provider):select(function(name)
    return check:inherits(name, contract)
  end)
  -- Without any implementer, `implementation` has said it all.
  for _, it in ipairs(implementers[1] and listed or {}) do
    if not can_load(check, it) then
      local subject = { element = provider, other = contract, about = it.provider }
      local hint = weft.suggest(it.provider, implementers:excluding(it.provider))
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
        check:unchecked(
          { element = provider },
          "whether %s is registered needs it as judged code in --classes",
          provider
        )
      end
    end
  end,
}

---@param view conformance.View
---@return weft.List patterns
function endpoints.annotations(view)
  return view:all("Provider"):collect("endpoint"):union(view.settings.endpointAnnotations):asSet()
end

local ANNOTATION = 0x2000

---An annotation serves nothing, and neither does an interface that only a caller's framework implements.
local function serves_nothing(check, name)
  if check.code:header(name).flags & ANNOTATION ~= 0 then
    return true
  end
  return connections.is_proxy(check, name)
    and connections.users(check, name):notEmpty()
    and connections.subtypes(check, name):isEmpty()
end

endpoints.undeclared = {
  id = "undeclared-endpoint",
  category = "divergence",
  evidence = "reflection",
  about = "Every endpoint belongs to a provider",
  applies = function(view)
    return #endpoints.annotations(view) > 0
  end,
  check = function(check)
    local patterns = endpoints.annotations(check.view)
    criteria.report_unmatched(
      check,
      check.settings,
      "endpointAnnotations",
      check.settings.endpointAnnotations,
      "annotation"
    )
    check:report_units(function(unit, name)
      local is_declared = check:is_owned_by(unit, "Provider") or check:is_owned_by(unit, "Contract")
      local is_endpoint = not is_declared
        and patterns:exists(function(pattern)
          return check:carries(unit, pattern)
        end)
      return is_endpoint and not serves_nothing(check, unit.name) and name .. " is an undeclared endpoint"
    end)
  end,
}

return endpoints
