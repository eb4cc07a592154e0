local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local weft = require("weft")

local function parents(module)
  return module.extends:union(module.implements)
end

-- The supertype of the class that the parent stands for, if any.
local function supertype_in(check, class, parent)
  local supertypes = check.settings.direct and classes.direct_supertypes(check.code:class(class))
    or classes.supertypes(check.code, class)
  return weft.list(supertypes):any(function(super)
    return check.mapping:matches(parent, super, true)
  end)
end

local function each_declared(check, visit)
  for _, module in ipairs(check:each("Module")) do
    for _, parent in ipairs(parents(module)) do
      for _, class in ipairs(check:is_present(parent) and check.mapping:types(module) or {}) do
        if not check.mapping:matches(parent, class, true) then
          local subject = { element = module, other = parent, about = class, unit = check.code.by_name[class] }
          visit(subject, class, supertype_in(check, class, parent))
        end
      end
    end
  end
end

local subtype = {
  id = "subtype",
  category = "absence",
  evidence = "reflection",
  about = "Every class of a module is a subtype of its parents; under `direct`, a direct one",
  check = function(check)
    local relation = check.settings.direct and "direct subtype" or "subtype"
    each_declared(check, function(subject, class, super)
      if not super then
        local name, doubt = check.code:source_name(class), check:doubt(subject.element)
        check:report(subject, "%s, of %s, is no %s of %s%s", name, subject.element, relation, subject.other, doubt)
      end
    end)
  end,
}

local kind = {
  id = "kind",
  category = "absence",
  evidence = "reflection",
  about = "`implements` joins a class to an interface, and `extends` two of a kind",
  check = function(check)
    each_declared(check, function(subject, class, super)
      local verb = super and classes.realizes(check.code, class, super) and "implements" or "extends"
      if super and not subject.element[verb]:includes(subject.other) then
        local name = check.code:source_name(class)
        check:report(subject, "%s %s %s, which is not how %s is declared", name, verb, subject.other, subject.element)
      end
    end)
  end,
}

local undeclared_subtype = {
  id = "undeclared-subtype",
  category = "divergence",
  evidence = "reflection",
  about = "The view has every subtype of a complete module",
  applies = criteria.if_any("Module", "complete"),
  check = function(check)
    local complete = check.view:all("Module"):select("complete")
    check:report_units(function(unit, name)
      local parent = #check.mapping:standing_for(unit.name) == 0
        and complete:any(function(module)
          return check:inherits(unit.name, module)
        end)
      if parent then
        local class = unit.enclosing and "a class in " .. name or name
        return ("%s is an undeclared subtype of %s"):format(class, parent), parent
      end
    end)
  end,
}

local undeclared_supertype = {
  id = "undeclared-supertype",
  category = "divergence",
  evidence = "reflection",
  about = "No module is a subtype of another unless the view says so",
  check = function(check)
    check:report_units(function(unit, name)
      local modules = check.mapping:standing_for(unit.name)
      local declared = modules:union(modules:closure(parents))
      for _, super in ipairs(modules[1] and classes.supertypes(check.code, unit.name) or {}) do
        local others = check.mapping:standing_for(super)
        if others[1] and others:intersection(declared):isEmpty() then
          local message = ("%s, of %s, is an undeclared subtype of %s"):format(name, modules[1], others[1])
          return message, modules[1], others[1]
        end
      end
    end)
  end,
}

return {
  criteria = {
    criteria.exists,
    subtype,
    kind,
    undeclared_subtype,
    undeclared_supertype,
    criteria.unclaimed,
    criteria.forbidden,
  },
}
