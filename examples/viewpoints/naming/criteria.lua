-- A viewpoint of one's own: the classes of a family end in its suffix.
local criteria = require("weft.viewpoints.criteria")

local suffix = {
  id = "suffix",
  category = "divergence",
  evidence = "reflection",
  about = "The classes of a family end in its suffix",
  check = function(check)
    check:report_units(function(unit, name)
      local family = check.mapping:owners(unit.name)[1]
      if family and name:sub(-#family.suffix) ~= family.suffix then
        return ("%s does not end in '%s'"):format(name, family.suffix), family
      end
    end, true)
  end,
}

return { parts = { "Family" }, criteria = { criteria.exists, suffix, criteria.unclaimed, criteria.forbidden } }
