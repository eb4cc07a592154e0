local criteria = require("weft.viewpoints.criteria")

local unused = {
  id = "unused",
  category = "absence",
  evidence = "bytecode",
  about = "Every declared use has a reference",
  check = function(check)
    for _, module in ipairs(check:each_judged("Module")) do
      for _, used in ipairs(module.uses) do
        if used ~= module and check:is_present(used) and not check:graph():arc(module, used) then
          check:report({ element = module, other = used }, "%s is declared to use %s, but never does", module, used)
        end
      end
    end
  end,
}

local function undeclared_use(from, to)
  return not from.uses:includes(to)
end

local function check_against(check, layered)
  local locate, verdict = criteria.locator(layered), require("viewpoints.layered.permissions")
  for _, module in ipairs(check.view:all("Module")) do
    for _, used in ipairs(module.uses) do
      local from, to = locate(module), locate(used)
      if from and to and verdict(from, to, layered) then
        local subject = { element = module, other = used }
        check:report(subject, "%s uses %s, but in %s %s may not use %s", module, used, layered.path, from, to)
      end
    end
  end
end

local allowed_by_layers = {
  id = "allowed-by-layers",
  category = "inconsistency",
  evidence = "views",
  about = "The layered view allows every declared use",
  applies = function(view)
    return #criteria.companions(view, "layered") > 0
  end,
  check = function(check)
    for _, layered in ipairs(criteria.companions(check.view, "layered")) do
      check_against(check, layered)
    end
  end,
}

return {
  parts = { "Module" },
  outside = { "Person", "Database" },
  limits = "uses by injection, service loading or Class.forName",
  criteria = {
    criteria.exists,
    unused,
    criteria.of_references("undeclared-use", "Every reference between modules is a declared use", undeclared_use),
    criteria.unclaimed,
    criteria.overlap,
    criteria.forbidden,
    criteria.cycle,
    criteria.package_cycle,
    criteria.in_decomposition("Module"),
    allowed_by_layers,
  },
}
