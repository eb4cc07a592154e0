local classes = require("weft.viewpoints.classes")
local connections = require("weft.viewpoints.connections")
local criteria = require("weft.viewpoints.criteria")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local function is_peer(part)
  return part:isKindOf("PeerToPeer.Peer")
end

local function is_super(peer)
  return peer:isKindOf("PeerToPeer.SuperPeer")
end

local function may_know(peer, other)
  return is_super(other) or peer.knows:includes(other)
end

local function visibility(from, to)
  return is_peer(from) and is_peer(to) and not may_know(from, to) and ("%s may not know %s"):format(from, to)
end

local ACCESSES = strings.set("read write static-read static-write")

---A test of whether a use of a peer's code keeps to its protocols: to their methods, and the types that they name.
local function within_protocols(check, peer)
  local passed = tables.set(peer.protocols:collect(function(protocol)
    return weft.list(check.mapping:units_of(protocol)):collect(function(unit)
      return check.code:targets(unit)
    end)
  end))
  local tests = peer.protocols:collect(function(protocol)
    return connections.calls_of(check, protocol)
  end)
  local function is_implementation(name)
    return peer.protocols:exists(function(protocol)
      return check:inherits(name, protocol)
    end)
  end
  return function(use)
    if passed[use.target] and not is_implementation(use.target) then
      return true
    elseif is_super(peer) or not connections.is_request(use) then
      return not ACCESSES[use.kind]
    end
    return tests:exists(function(test)
      return test(use)
    end)
  end
end

local function inherits_from(check, name, super)
  return weft.list({ name, name:match("^[^$]*") }):exists(function(class)
    return classes.supertypes(check.code, class):includes(super)
  end)
end

local bypass = {
  id = "bypass",
  category = "divergence",
  evidence = "bytecode",
  about = "A peer calls another only through a protocol, unless that is a super-peer, and touches no field of it",
  check = function(check)
    local graph, is_within = check:graph(), {}
    local function has_code(protocol)
      return check:is_present(protocol)
    end
    for _, peer in ipairs(check:each_judged("Peer")) do
      for _, other in ipairs(weft.list(graph.successors[peer]):select(is_peer)) do
        local list = may_know(peer, other) and other.protocols:forAll(has_code) and graph:arc(peer, other) or {}
        is_within[other] = is_within[other] or within_protocols(check, other)
        check:report_references(list, ("%s goes past the protocols of %s"):format(peer, other), function(use, reference)
          return not (is_within[other](use) or inherits_from(check, reference.unit.name, use.target))
        end)
      end
    end
  end,
}

local function report_excess(check, peer, feature, others, verb)
  if peer[feature] > 0 and #others > peer[feature] then
    local subject = { element = peer, about = feature, details = {} }
    for _, other in ipairs(others) do
      subject.details[other.name] = 1
    end
    local names = others:collect("name"):join(", ")
    check:report(subject, "%s %s %d peers, but its %s is %d: %s", peer, verb, #others, feature, peer[feature], names)
  end
end

local attachments = {
  id = "attachments",
  category = "divergence",
  evidence = "bytecode",
  about = "With the super-peers that their code refers to, peers keep to `maxKnown` and `maxKnownBy`",
  applies = function(view)
    return criteria.if_any("Peer", "maxKnown")(view) or criteria.if_any("Peer", "maxKnownBy")(view)
  end,
  check = function(check)
    local known_by = {}
    for _, peer in ipairs(check.view:all("Peer")) do
      local known = peer.knows:union(weft.list(check:graph().successors[peer]):select(is_super)):asSet()
      report_excess(check, peer, "maxKnown", known, "knows")
      for _, other in ipairs(known) do
        tables.append(known_by, other, peer)
      end
    end
    for _, peer in ipairs(check.view:all("Peer")) do
      report_excess(check, peer, "maxKnownBy", weft.list(known_by[peer]), "is known by")
    end
  end,
}

return {
  parts = { "Peer", "Protocol" },
  runtime = true,
  limits = "the topology",
  criteria = {
    criteria.exists,
    criteria.operation("Protocol"),
    criteria.implementation("Peer", "protocols"),
    require("viewpoints.peer-to-peer.calls"),
    require("viewpoints.peer-to-peer.undeclared"),
    criteria.of_references("visibility", "A peer refers only to super-peers and to peers that it knows", visibility),
    bypass,
    attachments,
    criteria.unclaimed,
    criteria.forbidden,
  },
}
