local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local weft = require("weft")

local endpoint = {
  id = "endpoint",
  category = "absence",
  evidence = "reflection",
  about = "A provider has the annotation that publishes it",
  applies = criteria.if_any("Provider", "endpoint"),
  check = function(check)
    for _, provider in ipairs(check:each_judged("Provider"):select("endpoint")) do
      local function is_endpoint(unit)
        return check:carries(unit, provider.endpoint)
      end
      if not weft.list(check.mapping:units_of(provider)):exists(is_endpoint) then
        check:report({ element = provider }, "no class of %s has @%s", provider, provider.endpoint)
      end
    end
  end,
}

local registration = {
  id = "registration",
  category = "absence",
  evidence = "files",
  about = "A `registered` provider is in META-INF/services or module-info",
  applies = criteria.if_any("Provider", "registered"),
  check = function(check)
    local provisions = check.code:provisions()
    for _, provider in ipairs(check:each_judged("Provider"):select("registered")) do
      for _, contract in ipairs(provider.provides) do
        local function registers(it)
          return check.mapping:matches(contract, it.service) and check.mapping:matches(provider, it.provider)
        end
        if check:is_present(contract) and not provisions:exists(registers) then
          local format = "neither META-INF/services nor module-info lists %s for %s"
          check:report({ element = provider, other = contract }, format, provider, contract)
        end
      end
    end
  end,
}

local call = {
  id = "call",
  category = "absence",
  evidence = "bytecode",
  about = "A participant calls the bus of each connector, or the contract of each `Call`",
  check = function(check)
    for _, participant in ipairs(check:each_judged("Participant")) do
      for _, connector in ipairs(participant.connectors) do
        local callee = connector.via or connector:isKindOf("ServiceOriented.Call") and connector.contract
        if not callee then
          check:unsettled({ element = connector }, "%s of %s leaves the process", connector, participant)
        elseif check:is_present(callee) and not check:calls(participant, callee) then
          check:report({ element = connector, other = callee }, "%s never calls %s", participant, callee)
        end
      end
    end
  end,
}

local function endpoint_annotations(view)
  return view:all("Provider"):collect("endpoint"):union(view.settings.endpointAnnotations):asSet()
end

local undeclared_endpoint = {
  id = "undeclared-endpoint",
  category = "divergence",
  evidence = "reflection",
  about = "Every endpoint belongs to a provider",
  applies = function(view)
    return #endpoint_annotations(view) > 0
  end,
  check = function(check)
    for _, annotation in ipairs(endpoint_annotations(check.view)) do
      check:report_units(function(unit, name)
        local is_declared = check:is_owned_by(unit, "Provider") or check:is_owned_by(unit, "Contract")
        return not is_declared and check:carries(unit, annotation) and name .. " is an undeclared endpoint"
      end)
    end
  end,
}

local function coupling(from, to)
  local is_direct = to:isKindOf("ServiceOriented.Provider") and not from:isKindOf("ServiceOriented.Intermediary")
  return is_direct and ("%s may know only the contracts of %s"):format(from, to)
end

local bypass = {
  id = "bypass",
  category = "divergence",
  evidence = "bytecode",
  about = "No participant calls a contract itself that it is to reach through a bus",
  applies = criteria.if_any("Connector", "via"),
  check = function(check)
    for _, connector in ipairs(check.view:all("Connector"):select("via")) do
      local participant, operations = connector:eContainer(), connector.contract.operations
      local list = check:references_to(check.mapping:units_of(participant), connector.contract)
      check:report_references(list, ("%s bypasses %s"):format(participant, connector.via), function(use)
        return classes.is_call(use, operations)
      end)
    end
  end,
}

return {
  parts = { "Participant", "Intermediary", "Contract" },
  runtime = true,
  limits = "discovery and service levels",
  criteria = {
    criteria.exists,
    criteria.operation("Contract"),
    criteria.implementation("Provider", "provides"),
    endpoint,
    registration,
    call,
    undeclared_endpoint,
    criteria.of_references("coupling", "Only an intermediary refers to a provider's implementation", coupling),
    bypass,
    criteria.unclaimed,
    criteria.forbidden,
  },
}
