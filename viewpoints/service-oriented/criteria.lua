local connections = require("weft.viewpoints.connections")
local connectors = require("viewpoints.service-oriented.connectors")
local criteria = require("weft.viewpoints.criteria")
local endpoints = require("viewpoints.service-oriented.endpoints")

local function calls(check, participant, callee, operations)
  local is_call = connections.calls_of(check, callee, operations)
  return connections.reaches(check, check.mapping:units_of(participant), is_call)
end

local function calls_out(check, participant, connector)
  local function lends(part)
    local is_shared = part:isKindOf("ServiceOriented.Consumer") or part:isKindOf("ServiceOriented.Intermediary")
    return is_shared or part == connector.contract
  end
  return connections.calls_out(check, check.mapping:units_of(participant), connectors.means(connector), lends)
end

---Reports it if the participant has no way to use the connector. The result is whether that way is an address.
local function check_connector(check, participant, connector)
  local is_local = connector:isKindOf("ServiceOriented.Call")
  local callee = connector.via or is_local and connector.contract
  local operations = callee == connector.contract and #callee.operations > 0 and callee.operations or nil
  if callee and (not check:is_present(callee) or calls(check, participant, callee, operations)) then
    return false
  elseif not is_local and calls_out(check, participant, connector) then
    return true
  elseif callee then
    check:report({ element = connector, other = callee }, "%s never calls %s", participant, callee)
  else
    local subject = { element = connector, other = connector.contract }
    check:report(subject, "%s has no means of calling out for %s", participant, connector)
  end
end

local call = {
  id = "call",
  category = "absence",
  evidence = "bytecode",
  about = "A participant calls the bus of a connector, or the contract of a `Call`, or has the means to call out",
  check = function(check)
    local by_address
    for _, participant in ipairs(check:each_judged("Participant")) do
      for _, connector in ipairs(participant.connectors) do
        if check_connector(check, participant, connector) then
          by_address = by_address or connector
        end
      end
    end
    if by_address then
      check:unsettled({ element = by_address }, "which provider an address leads to is known only at run time")
    end
  end,
}

local function coupling(from, to)
  local is_direct = to:isKindOf("ServiceOriented.Provider") and not from:isKindOf("ServiceOriented.Intermediary")
  return is_direct and ("%s may know only the contracts of %s"):format(from, to)
end

---Reports the calls that a participant makes on the interfaces of a contract.
local function report_calls(check, participant, contract, reason)
  local list = check:references(check.mapping:units_of(participant), function(target)
    -- A call on a provider's class is a matter for `coupling`.
    return check:is_a(target, contract)
      and check.mapping:owners(target):selectByKind("ServiceOriented.Provider"):isEmpty()
  end)
  local is_call = list[1] and connections.calls_of(check, contract, contract.operations)
  check:report_references(list, reason, function(use)
    return (use.kind ~= "static-call" or contract.operations:includes(use.target_member)) and is_call(use)
  end)
end

local bypass = {
  id = "bypass",
  category = "divergence",
  evidence = "bytecode",
  about = "No participant calls a contract itself that it is to reach through a bus",
  applies = criteria.if_any("Connector", "via"),
  check = function(check)
    for _, participant in ipairs(check:each_judged("Participant")) do
      for contract, group in pairs(participant.connectors:groupBy("contract")) do
        if group:forAll("via") then
          report_calls(check, participant, contract, ("%s bypasses %s"):format(participant, group[1].via))
        end
      end
    end
  end,
}

local unconnected = {
  id = "unconnected",
  category = "divergence",
  evidence = "bytecode",
  about = "A participant calls only the contracts that it provides or has a connector to",
  check = function(check)
    for _, participant in ipairs(check:each_judged("Participant")) do
      local allowed = connectors.contracts(participant)
      for _, other in ipairs(check:graph().successors[participant]) do
        if connectors.is_provided(other) and not allowed:includes(other) then
          report_calls(check, participant, other, ("%s has no connector to %s"):format(participant, other))
        end
      end
    end
  end,
}

return {
  parts = { "Participant", "Intermediary", "Contract" },
  outside = { "Person", "Browser" },
  runtime = true,
  limits = "discovery, service levels, and which provider an address leads to",
  criteria = {
    criteria.exists,
    criteria.operation("Contract"),
    criteria.implementation("Provider", "provides"),
    endpoints.published,
    endpoints.registered,
    criteria.means,
    call,
    endpoints.undeclared,
    criteria.of_references("coupling", "Only an intermediary refers to a provider's implementation", coupling),
    bypass,
    unconnected,
    criteria.unclaimed,
    criteria.forbidden,
  },
}
