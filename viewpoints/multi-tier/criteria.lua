local COMMUNICATION = require("viewpoints.multi-tier.communication")
local connections = require("weft.viewpoints.connections")
local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local partners = require("viewpoints.client-server.partners")
local weft = require("weft")

local function tier_of(part)
  return weft.enclosing(part, "MultiTier.Tier")
end

local function has_code(check, tier)
  return tier.components:including(tier):exists(function(part)
    return check:is_present(part)
  end)
end

---Whether a tier refers to another, or calls an interface of no tier's that the other implements.
local function refers(check, tier, other)
  local calls_shared = connections.calls_of_shared_interface(check, connections.own_units(check, other))
  local function is_its(owner)
    return elements.is_within(owner, other)
  end
  return connections.reaches(check, connections.own_units(check, tier), function(use)
    return calls_shared(use) or check.mapping:owners(use.target):exists(is_its)
  end)
end

---Whether a tier refers to another, or "address" if it calls out.
local function way_to(check, tier, other)
  if not other.remote and refers(check, tier, other) then
    return true
  end
  local function holds_stubs(part)
    return part:eContainer() == other and part.api
  end
  local units = connections.own_units(check, tier)
  return connections.calls_out(check, units, partners.means_to(other), holds_stubs) and "address"
end

---Where two tiers name each other, one may only ever answer.
local function answers(check, tier, other)
  return other.communicatesWith:includes(tier)
    and (connections.own_units(check, other):isEmpty() or way_to(check, other, tier))
end

---A tier without code is another's finding.
local function way_between(check, tier, other)
  local is_known = partners.needs_no_code(other) or has_code(check, other)
  return not is_known or way_to(check, tier, other) or answers(check, tier, other)
end

local function communication(from, to)
  local own, other = tier_of(from), tier_of(to)
  if own == other or own.communicatesWith:includes(other) then
    return false
  end
  local reason = ("%s may not communicate with %s"):format(own, other)
  local skipped = own.communicatesWith:any(function(tier)
    return weft.list({ tier }):closure("communicatesWith"):includes(other)
  end)
  if other.communicatesWith:includes(own) then
    return reason .. ", which it only answers"
  end
  return skipped and ("%s except through %s"):format(reason, skipped) or reason
end

local function remote(from, to)
  local own, other = tier_of(from), tier_of(to)
  local is_across = own ~= other and other.remote and own.communicatesWith:includes(other)
  local is_api = to ~= other and to.api
  return is_across and not is_api and ("%s is remote, so %s may not refer to its implementation"):format(other, own)
end

local remote_reference = criteria.of_references("remote", "A remote tier is known only by its api components", remote)
remote_reference.applies = criteria.if_any("Tier", "remote")

return {
  parts = { "Tier", "Component" },
  outside = { "Person", "Browser", "Database" },
  groups = true,
  runtime = true,
  limits = "which tier an address leads to",
  criteria = {
    criteria.exists,
    criteria.means,
    partners.reached(COMMUNICATION, "connection", way_between),
    criteria.of_references("communication", "A tier refers only to those that it communicates with", communication),
    remote_reference,
    partners.indirect(COMMUNICATION),
    partners.database_access(COMMUNICATION),
    require("viewpoints.multi-tier.archives"),
    require("viewpoints.multi-tier.allocation"),
    criteria.unclaimed,
    criteria.overlap,
    criteria.forbidden,
  },
}
