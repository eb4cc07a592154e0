local criteria = require("weft.viewpoints.criteria")
local files = require("weft.viewpoints.files")
local weft = require("weft")

local function tier_of(part)
  return weft.enclosing(part, "MultiTier.Tier")
end

local function communication(from, to)
  local own, other = tier_of(from), tier_of(to)
  local is_barred = own ~= other and not own.communicatesWith:includes(other)
  return is_barred and ("%s may not communicate with %s"):format(own, other)
end

local function holds(tier, origin)
  return tier.archive and files.matches("**/" .. tier.archive, weft.path.absolute((origin:gsub("!/", "/"))))
end

local archive = {
  id = "archive",
  category = "divergence",
  evidence = "files",
  about = "The classes of a tier are in its archive, and in no other tier's",
  applies = criteria.if_any("Tier", "archive"),
  check = function(check)
    local tiers = check.view:all("Tier")
    check:report_units(function(unit, name)
      local own = tier_of(check.mapping:owners(unit.name)[1])
      if own and not holds(own, unit.origin) then
        local other = tiers:any(function(tier)
          return holds(tier, unit.origin)
        end)
        return (other or own.archive) and ("%s, of %s, is packaged in %s"):format(name, own, unit.origin), own, other
      end
    end)
  end,
}

return {
  parts = { "Tier", "Component" },
  groups = true,
  runtime = true,
  criteria = {
    criteria.exists,
    criteria.of_references("communication", "A tier refers only to those that it communicates with", communication),
    archive,
    criteria.unclaimed,
    criteria.overlap,
    criteria.forbidden,
  },
}
