local weft = require("weft")
local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("PeerToPeer")

validation:constraint("max-known", {
  on = "Peer",
  about = "No peer knows more peers than it allows",
  message = "Peer '{name}' knows more than {maxKnown} peers",
  check = function(peer)
    return peer.maxKnown == 0 or #peer.knows <= peer.maxKnown
  end,
})

validation:constraint("max-known-by", {
  on = "Peer",
  about = "No peer is known by more peers than it allows",
  message = "Peer '{name}' is known by more than {maxKnownBy} peers",
  check = function(peer)
    return peer.maxKnownBy == 0 or #weft.referrers(peer, "knows") <= peer.maxKnownBy
  end,
})

validation:constraint("common-protocol", {
  on = "Peer",
  about = "A peer shares a protocol with each that it knows",
  message = "Peer '{name}' knows a peer with which it shares no protocol",
  check = function(peer)
    return peer.knows:forAll(function(other)
      return peer.protocols:intersection(other.protocols):notEmpty()
    end)
  end,
})

validation:constraint("operation-names", constraints.patterns("Protocol", "operations", "name"))

return validation
