local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local declarations = require("viewpoints.generalization.declarations")
local tables = require("weft.tables")
local weft = require("weft")

local function parents(module)
  return module.extends:union(module.implements)
end

-- The supertypes of the class that the parent stands for.
local function supertypes_in(check, class, parent)
  local supertypes = check.settings.direct and classes.direct_supertypes(check.code:header(class))
    or classes.supertypes(check.code, class)
  return weft.list(supertypes):select(function(super)
    return check.mapping:matches(parent, super, true)
  end)
end

-- A module may hold its parent, as a package does its base class. If it holds nothing else, the parent is the wider.
local function children_in(check, own, parent)
  local others = own:reject(function(class)
    return check.mapping:matches(parent, class, true)
  end)
  return #others > 0 and others or own
end

local function each_declared(check, classes_of, visit)
  for _, module in ipairs(check.view:all("Module")) do
    local own = #parents(module) > 0 and classes_of(check, module)
    for _, parent in ipairs(parents(module):asSet()) do
      for _, class in ipairs(check:is_present(parent) and children_in(check, own, parent) or {}) do
        local subject = { element = module, other = parent, about = class, unit = check.code.by_name[class] }
        visit(subject, class, supertypes_in(check, class, parent))
      end
    end
  end
end

local function unread_supertypes(check, class)
  return classes.supertypes(check.code, class):reject(function(super)
    return super == "java.lang.Object" or check.code:header(super)
  end)
end

-- In a package, a builder or the like lies within a subtype and need be none itself.
local function is_helper(check, class, module, parent)
  local outermost = class:match("^(.-[^.$])%$")
  return outermost and #module.package > 0 and check:inherits(outermost, parent)
end

local subtype = {
  id = "subtype",
  category = "absence",
  evidence = "reflection",
  about = "Every class of a module is a subtype of its parents; under `direct`, a direct one",
  check = function(check)
    local relation = check.settings.direct and "direct subtype" or "subtype"
    each_declared(check, declarations.required, function(subject, class, supers)
      if #supers == 0 and not is_helper(check, class, subject.element, subject.other) then
        local unread = not check.settings.direct and classes.unread_supertype(check.code, class)
        local doubt = unread and (" (if it comes from %s, give that with --classpath)"):format(unread) or ""
        local name = check.code:source_name(class)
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
    each_declared(check, declarations.classes, function(subject, class, supers)
      local verbs = supers:collect(function(super)
        return classes.realizes(check.code, class, super) and "implements" or "extends"
      end)
      local is_wrong = weft.list({ "extends", "implements" }):exists(function(verb)
        return subject.element[verb]:includes(subject.other) and not verbs:includes(verb)
      end)
      if verbs[1] and is_wrong then
        local name, format = check.code:source_name(class), "%s %s %s, which is not how %s is declared"
        check:report(subject, format, name, verbs[1], subject.other, subject.element)
      end
    end)
  end,
}

local function judged_packages(check)
  return tables.set(weft.list(check.mapping.units):collect(function(unit)
    return check.code:package_of(unit.name)
  end))
end

-- A library extends nothing of the code that is judged, and the JDK nothing of a library.
local function may_lead_to(check, unread, module)
  if unread:find("^java%.") then
    return module.class:union(module.package):exists(function(pattern)
      return pattern:find("^java%.")
    end)
  end
  return check:is_present(module)
    and (not check:is_judged(module) or check:once(judged_packages)[check.code:package_of(unread)])
end

-- Says once of each supertype that was not given, and each module, that the one may be a subtype of the other.
---@param suspects fun(unit: conformance.Unit): weft.List the modules that the class must be no subtype of
local function report_hidden(check, suspects)
  local is_said = {}
  for _, unit in ipairs(weft.list(check.mapping.units):select("index")) do
    for _, unread in ipairs(unread_supertypes(check, unit.name)) do
      is_said[unread] = is_said[unread] or {}
      for _, module in ipairs(suspects(unit)) do
        local is_open = not (is_said[unread][module] or check:inherits(unit.name, module))
        if is_open and may_lead_to(check, unread, module) then
          is_said[unread][module] = true
          local format = "%s, a supertype of %s, may be a subtype of %s; give it with --classpath"
          check:unchecked({ element = module, about = unread, unit = unit }, format, unread, unit.name, module)
        end
      end
    end
  end
end

-- The class of a lambda is made at run time, and like an anonymous one it is no module's.
local function report_lambdas(check, parent)
  local candidates = check:references(check.mapping.units, function(target)
    return check:is_a(target, parent)
  end)
  check:report_references(candidates, ("a lambda is an undeclared subtype of %s"):format(parent), function(use)
    return use.kind == "lambda"
  end)
end

local undeclared_subtype = {
  id = "undeclared-subtype",
  category = "divergence",
  evidence = "reflection",
  about = "The view has every subtype of a complete module",
  applies = criteria.if_any("Module", "complete"),
  check = function(check)
    local complete, found = check.view:all("Module"):select("complete"), {}
    local function suspects(unit)
      return #check.mapping:standing_for(unit.name) == 0 and complete or weft.list()
    end
    for _, unit in ipairs(weft.list(check.mapping.units):select("index")) do
      local above = classes.supertypes(check.code, unit.name):collect(function(super)
        return check.mapping:standing_for(super)
      end)
      for _, parent in ipairs(above:intersection(suspects(unit)):asSet()) do
        local name = check.code:source_name(unit.name)
        tables.append(found, name .. " " .. parent.name, { name = name, unit = unit, parent = parent })
      end
    end
    -- Anonymous classes have no lasting names, so those of one source class are counted.
    for key, subtypes in pairs(found) do
      local first = subtypes[1]
      local subject = { element = first.parent, unit = first.unit, key = key, former_key = first.name }
      subject.details = { subtype = #subtypes }
      local class = first.unit.enclosing and "a class in " .. first.name or first.name
      check:report(subject, "%s is an undeclared subtype of %s", class, first.parent)
    end
    for _, parent in ipairs(complete) do
      report_lambdas(check, parent)
    end
    report_hidden(check, suspects)
  end,
}

local undeclared_supertype = {
  id = "undeclared-supertype",
  category = "divergence",
  evidence = "reflection",
  about = "No module is a subtype of another unless the view says so",
  check = function(check)
    local is_seen = {}
    for _, unit in ipairs(weft.list(check.mapping.units):select("index")) do
      local declared, name = declarations.lineage(check, unit.name, parents), check.code:source_name(unit.name)
      for _, other in ipairs(declared[1] and declarations.undeclared_above(check, unit.name, declared) or {}) do
        local key = name .. " " .. other.name
        if not is_seen[key] then
          is_seen[key] = true
          local subject = { element = declared[1], other = other, unit = unit, key = key, former_key = name }
          check:report(subject, "%s, of %s, is an undeclared subtype of %s", name, declared[1], other)
        end
      end
    end
    for _, module in ipairs(check:each_judged("Module")) do
      if #parents(module) == 0 then
        declarations.required(check, module)
      end
    end
    report_hidden(check, function(unit)
      local declared = declarations.lineage(check, unit.name, parents)
      return check.view:all("Module"):select(function(module)
        return declared[1] and not declared:includes(module)
      end)
    end)
  end,
}

return {
  limits = "proxies, whose classes are made at run time",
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
