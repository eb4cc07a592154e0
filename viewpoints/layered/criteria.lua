local criteria = require("weft.viewpoints.criteria")
local verdict = require("viewpoints.layered.permissions")

local function use(id, about, reason)
  return criteria.of_references(id, about, function(from, to, view)
    return verdict(from, to, view) == id and reason:format(from, to)
  end)
end

return {
  parts = { "Part" },
  groups = true,
  criteria = {
    criteria.exists,
    use("upward-use", "No layer uses one above it", "%s may not use %s, which is above it"),
    use("skipped-layer", "Under `strict`, no layer uses a lower one that it does not list", "%s may not skip to %s"),
    use("sideways-use", "No layer uses one that is neither above nor below it", "%s may not use %s"),
    use("segment-use", "No segment is used without permission", "%s may not use %s"),
    criteria.unclaimed,
    criteria.overlap,
    criteria.forbidden,
    criteria.package_cycle,
    criteria.in_decomposition("Layer"),
  },
}
