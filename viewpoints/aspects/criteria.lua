local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local weft = require("weft")

local advice = {
  id = "advice",
  category = "absence",
  evidence = "reflection",
  about = "Every advice is a method of its aspect",
  applies = criteria.if_any("Aspect", "advice"),
  check = function(check)
    for _, aspect in ipairs(check:each("Aspect")) do
      for _, name in ipairs(aspect.advice) do
        check:require_method(aspect, name)
      end
    end
  end,
}

-- A criterion that each module which an aspect with the feature crosscuts shows signs of it.
local function signs(id, evidence, about, feature, complaint)
  return {
    id = id,
    category = "absence",
    evidence = evidence,
    about = about,
    applies = criteria.if_any("Aspect", feature),
    check = function(check)
      for _, aspect in ipairs(check.view:all("Aspect"):select(feature)) do
        for _, module in ipairs(aspect.crosscuts) do
          local text = check:is_judged(module) and complaint(check, aspect, module)
          if text then
            check:report({ element = aspect, other = module }, "%s crosscuts %s, which %s", aspect, module, text)
          end
        end
      end
    end,
  }
end

local function lacks_marker(check, aspect, module)
  local is_marked = weft.list(check.mapping:units_of(module)):exists(function(unit)
    return check:carries(unit, aspect.marker)
  end)
  return not is_marked and "has no @" .. aspect.marker
end

local function lacks_call(check, aspect, module)
  return check:is_present(aspect) and not check:calls(module, aspect) and "never calls it"
end

local function is_beyond(aspect, module)
  return module and module ~= aspect and not aspect.crosscuts:includes(module)
end

local undeclared_aspect = {
  id = "undeclared-aspect",
  category = "divergence",
  evidence = "reflection",
  about = "Every class with the `aspectAnnotation` is an aspect of the view",
  check = function(check)
    check:report_units(function(unit, name)
      local is_aspect = check:is_annotated(unit, check.settings.aspectAnnotation)
      return is_aspect and not check:is_owned_by(unit, "Aspect") and name .. " is an undeclared aspect"
    end)
  end,
}

local stray_marker = {
  id = "stray-marker",
  category = "divergence",
  evidence = "reflection",
  about = "Only the modules that an aspect crosscuts have its marker",
  applies = criteria.if_any("Aspect", "marker"),
  check = function(check)
    for _, aspect in ipairs(check.view:all("Aspect"):select("marker")) do
      check:report_units(function(unit, name)
        local module = check.mapping:owners(unit.name)[1]
        if is_beyond(aspect, module) and check:carries(unit, aspect.marker) then
          return ("%s does not crosscut %s, but %s has its marker"):format(aspect, module, name), aspect, module
        end
      end)
    end
  end,
}

local stray_call = {
  id = "stray-call",
  category = "divergence",
  evidence = "bytecode",
  about = "Only the modules that a woven aspect crosscuts call it",
  applies = criteria.if_any("Aspect", "woven"),
  check = function(check)
    for _, aspect in ipairs(check.view:all("Aspect"):select("woven")) do
      check:report_references(check:references_to(check.mapping.units, aspect), function(reference)
        return ("%s does not crosscut %s"):format(aspect, reference.from)
      end, function(use, reference)
        return classes.is_call(use) and is_beyond(aspect, reference.from)
      end)
    end
  end,
}

return {
  parts = { "Module" },
  limits = "where pointcuts match, and proxies made at run time",
  criteria = {
    criteria.exists,
    advice,
    signs("marker", "reflection", "Every crosscut module has the aspect's marker", "marker", lacks_marker),
    signs("woven-call", "bytecode", "Every module that a woven aspect crosscuts calls it", "woven", lacks_call),
    undeclared_aspect,
    stray_marker,
    stray_call,
    criteria.unclaimed,
    criteria.forbidden,
    criteria.in_decomposition("Module"),
  },
}
