local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local weft = require("weft")

local placement = {
  id = "placement",
  category = "absence",
  evidence = "reflection",
  about = "The code of a submodule lies under its module",
  check = function(check)
    for _, module in ipairs(check:each("Module")) do
      local parent = elements.mapped_parent(module)
      local outside = parent
        and weft.list(check.mapping:units_of(module)):any(function(unit)
          return not check.mapping:matches(parent, unit.name)
        end)
      if outside then
        local subject = { element = module, other = parent, unit = outside }
        local name = check.code:source_name(outside.name)
        check:report(subject, "%s does not lie under %s: %s is outside it", module, parent, name)
      end
    end
  end,
}

local unassigned = {
  id = "unassigned",
  category = "divergence",
  evidence = "reflection",
  about = "All the code of a complete module is in its submodules",
  applies = criteria.if_any("Module", "complete"),
  check = function(check)
    check:report_units(function(unit, name)
      local owners = check.mapping:owners(unit.name)
      if #owners == 1 and owners[1].complete then
        return ("%s is in no submodule of %s"):format(name, owners[1]), owners[1]
      end
    end, true)
  end,
}

local hidden = {
  id = "hidden",
  category = "divergence",
  evidence = "bytecode",
  about = "A hidden submodule is used only from within its parent",
  applies = criteria.if_any("Module", "hidden"),
  forbids = function(from, to)
    while elements.parent(to) do
      if to.hidden and not elements.is_within(from, elements.parent(to)) then
        return ("%s is hidden in %s"):format(to, elements.parent(to))
      end
      to = elements.parent(to)
    end
  end,
}

return {
  parts = { "Module" },
  groups = true,
  criteria = {
    criteria.exists,
    placement,
    criteria.unclaimed,
    unassigned,
    criteria.overlap,
    hidden,
    criteria.forbidden,
    criteria.cycle,
    criteria.package_cycle,
  },
}
