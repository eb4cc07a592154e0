local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local weft = require("weft")

---The module's classes and files that lie outside its parent. A class answers for those nested in it.
local function misplaced(check, module, parent)
  local outside = weft.list(check.mapping:units_of(module)):reject(function(unit)
    return check.mapping:matches(parent, unit.name)
  end)
  local by_name = outside:indexBy("name")
  return outside:reject(function(unit)
    return unit.index and by_name[unit.name:match("^(.*[^.$])%$")]
  end)
end

local placement = {
  id = "placement",
  category = "absence",
  evidence = "reflection",
  about = "The code of a submodule lies under its module",
  check = function(check)
    for _, module in ipairs(check:each("Module")) do
      local parent, seen = elements.mapped_parent(module), {}
      for _, unit in ipairs(parent and misplaced(check, module, parent) or {}) do
        local name = check.code:source_name(unit.name)
        if not seen[name] then
          seen[name] = true
          local former_key = elements.qualified_name(module) .. " " .. elements.qualified_name(parent)
          local subject = { element = module, other = parent, unit = unit, key = name, former_key = former_key }
          check:report(subject, "%s does not lie under %s: %s is outside it", module, parent, name)
        end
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

---Why a part may not be used from another, or from code that no part owns.
---@param from weft.Object?
---@return string?
local function hiding(from, to)
  while elements.parent(to) do
    if to.hidden and not (from and elements.is_within(from, elements.parent(to))) then
      return ("%s is hidden in %s"):format(to, elements.parent(to))
    end
    to = elements.parent(to)
  end
end

local hidden = {
  id = "hidden",
  category = "divergence",
  evidence = "bytecode",
  about = "A hidden submodule is used only from within its parent",
  applies = criteria.if_any("Module", "hidden"),
  forbids = hiding,
}

local hidden_unclaimed = {
  id = "hidden-unclaimed",
  category = "divergence",
  evidence = "bytecode",
  about = "Code that no module claims uses no hidden submodule",
  applies = function(view)
    return not view.off.hidden and hidden.applies(view)
  end,
  check = function(check)
    local unclaimed = weft.list(check.mapping.units):select(function(unit)
      return #check.mapping:owners(unit.name) == 0
    end)
    local list = check:references(unclaimed, function(target)
      local owners = check.mapping:owners(target)
      return owners[1] and owners:forAll(function(owner)
        return hiding(nil, owner)
      end)
    end)
    check:report_references(list, function(reference)
      return hiding(nil, reference.to)
    end)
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
    hidden_unclaimed,
    criteria.forbidden,
    criteria.cycle,
    criteria.package_cycle,
  },
}
