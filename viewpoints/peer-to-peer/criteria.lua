local criteria = require("weft.viewpoints.criteria")

local call = {
  id = "call",
  category = "absence",
  evidence = "bytecode",
  about = "Every peer calls its protocols",
  check = function(check)
    for _, peer in ipairs(check:each_judged("Peer")) do
      for _, protocol in ipairs(peer.protocols) do
        if check:is_present(protocol) and not check:calls(peer, protocol) then
          check:report({ element = peer, other = protocol }, "%s never calls %s", peer, protocol)
        end
      end
    end
  end,
}

local function visibility(from, to)
  local are_peers = from:isKindOf("PeerToPeer.Peer") and to:isTypeOf("PeerToPeer.Peer")
  return are_peers and not from.knows:includes(to) and ("%s may not know %s"):format(from, to)
end

return {
  parts = { "Peer", "Protocol" },
  runtime = true,
  limits = "the topology",
  criteria = {
    criteria.exists,
    criteria.operation("Protocol"),
    criteria.implementation("Peer", "protocols"),
    call,
    criteria.of_references("visibility", "A peer refers only to super-peers and to peers that it knows", visibility),
    criteria.unclaimed,
    criteria.forbidden,
  },
}
