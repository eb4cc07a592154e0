local connections = require("weft.viewpoints.connections")
local criteria = require("weft.viewpoints.criteria")
local databases = require("viewpoints.client-server.databases")
local elements = require("weft.viewpoints.elements")
local weft = require("weft")

local function tier_of(part)
  return weft.enclosing(part, "MultiTier.Tier")
end

local function has_code(check, tier)
  return check:is_present(tier)
    or tier.components:exists(function(component)
      return check:is_present(component)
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

---How a tier can reach another: by "reference", by "address", or not at all.
local function way_to(check, tier, other)
  if not other.remote and refers(check, tier, other) then
    return "reference"
  end
  local kinds = databases.means_to(other, tier.communicatesWith)
  local function holds_stubs(part)
    return part:eContainer() == other and part.api
  end
  return connections.calls_out(check, connections.own_units(check, tier), kinds, holds_stubs) and "address"
end

---Where two tiers name each other, one may only ever answer.
local function answers(check, tier, other)
  return other.communicatesWith:includes(tier)
    and (connections.own_units(check, other):isEmpty() or way_to(check, other, tier))
end

local function complaint(other)
  if other:isKindOf("MultiTier.Database") then
    return "%s uses no database library to reach %s"
  end
  return other.remote and "%s has no means of calling out to %s"
    or "%s never refers to %s, and has no means of calling out"
end

local connection = {
  id = "connection",
  category = "absence",
  evidence = "bytecode",
  about = "A tier refers to each that it communicates with, or has a means of calling out",
  check = function(check)
    local by_address
    for _, tier in ipairs(check.view:all("Tier")) do
      local is_judged = connections.own_units(check, tier):notEmpty()
      for _, other in ipairs(is_judged and tier.communicatesWith:excluding(tier) or {}) do
        local is_known = databases.asks_for_means(other) or has_code(check, other)
        local way = is_known and (way_to(check, tier, other) or answers(check, tier, other))
        if way == "address" then
          by_address = by_address or tier
        elseif is_known and not way then
          check:report({ element = tier, other = other }, complaint(other), tier, other)
        end
      end
    end
    if by_address then
      check:unsettled({ element = by_address }, "which tier an address leads to is known only at run time")
    end
  end,
}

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
    connection,
    criteria.of_references("communication", "A tier refers only to those that it communicates with", communication),
    remote_reference,
    databases.access("Tier", "communicatesWith"),
    require("viewpoints.multi-tier.archives"),
    require("viewpoints.multi-tier.allocation"),
    criteria.unclaimed,
    criteria.overlap,
    criteria.forbidden,
  },
}
