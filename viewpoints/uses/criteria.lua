local criteria = require("weft.viewpoints.criteria")

local unused = {
  id = "unused",
  category = "absence",
  evidence = "bytecode",
  about = "Every declared use has a reference",
  check = function(check)
    for _, module in ipairs(check:each_judged("Module")) do
      for _, used in ipairs(module.uses) do
        if used ~= module and check:is_present(used) and not check:graph():is_used(check.code, module, used) then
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
  local function parts_of(module)
    local first, all = locate(module)
    return all or { first }
  end
  local function forbidden_pair(module, used)
    for _, from in ipairs(parts_of(module)) do
      for _, to in ipairs(parts_of(used)) do
        if verdict(from, to, layered) then
          return from, to
        end
      end
    end
  end
  for _, module in ipairs(check.view:all("Module")) do
    for _, used in ipairs(module.uses:excluding(module)) do
      local from, to = forbidden_pair(module, used)
      if from then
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
