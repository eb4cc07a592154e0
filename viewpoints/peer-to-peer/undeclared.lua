-- The criterion that only the peers of a protocol take part in it.
local classes = require("weft.viewpoints.classes")
local connections = require("weft.viewpoints.connections")
local tables = require("weft.tables")
local weft = require("weft")

local function supertypes_of(check, peers)
  local found = {}
  for _, peer in ipairs(peers) do
    for _, unit in ipairs(check.mapping:units_of(peer)) do
      tables.set(classes.supertypes(check.code, unit.name), found)
    end
  end
  return found
end

---A class of no part's that calls out stands in for a peer elsewhere.
local function is_stub(check, unit)
  return connections.calls_out(check, { unit }, weft.list(connections.KINDS):excluding("database"))
end

local LAMBDA = { lambda = true }

---The units that can have instances of one of the types, as subtypes or by lambdas.
local function implementers(check, types)
  local all = types:union(types:collect(function(name)
    return connections.subtypes(check, name)
  end))
  return all:collect(function(name)
    local unit = not connections.is_abstract(check, name) and check.code.by_name[name] or nil
    return connections.uses_of(check, name, LAMBDA):collect("unit"):including(unit)
  end)
end

local function check_implementers(check, protocol, peers)
  local bases, reported = supertypes_of(check, peers), {}
  -- The other types of a protocol, such as its messages, make no class a peer.
  local function makes_a_peer(name)
    if not ((bases[name] or peers:isEmpty()) and check.mapping:matches(protocol, name, true)) then
      return false
    end
    local methods = classes.members(check.code, name, "methods"):collect("name")
    return #protocol.operations == 0 or protocol.operations:intersection(methods):notEmpty()
  end
  local types = check.mapping:types(protocol):union(tables.keys(bases)):asSet():select(makes_a_peer)
  for _, unit in ipairs(implementers(check, types):reject("is_excluded")) do
    local owners, name = check.mapping:owners(unit.name), check.code:source_name(unit.name)
    local is_declared = owners:intersection(peers):notEmpty() or check:is_owned_by(unit, "Protocol")
    local is_excused = is_declared or bases[unit.name] or owners:isEmpty() and is_stub(check, unit)
    if not (is_excused or reported[name]) then
      local fault = owners[1] and ("%s does not list it"):format(owners[1]) or "belongs to no peer"
      local subject = { element = owners[1], other = protocol, unit = unit, key = name .. " " .. protocol.name }
      check:report(subject, "%s implements %s, but %s", name, protocol, fault)
      reported[name] = true
    end
  end
end

local function check_callers(check, protocol, peers)
  local is_call = connections.calls_of(check, protocol, protocol.operations)
  for _, peer in ipairs(check:each_judged("Peer")) do
    local list = not peers:includes(peer) and check:graph():arc(peer, protocol) or {}
    check:report_references(list, ("%s does not list %s"):format(peer, protocol), function(use)
      return use.kind ~= "static-call" and is_call(use)
    end)
  end
end

return {
  id = "undeclared",
  category = "divergence",
  evidence = "bytecode",
  about = "Only the peers that list a protocol implement it, or call it unless a super-peer offers it",
  check = function(check)
    for _, protocol in ipairs(check.view:all("Protocol")) do
      local peers = weft.referrers(protocol, "protocols")
      check_implementers(check, protocol, peers)
      if peers:selectByKind("PeerToPeer.SuperPeer"):isEmpty() then
        check_callers(check, protocol, peers)
      end
    end
  end,
}
