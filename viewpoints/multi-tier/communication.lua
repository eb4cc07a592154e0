-- How tiers are connected, for the criteria and the JUnit template.

---@type viewpoints.Partnership
return {
  class = "Tier",
  feature = "communicatesWith",
  partner = "tier",
  verb = "refers to",
  may_call = function(tier, other)
    return tier.communicatesWith:includes(other)
  end,
}
