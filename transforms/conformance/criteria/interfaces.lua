-- Criteria about the interfaces through which components meet: services, protocols and contracts.
local weft = require("weft")
local Rules = require("transforms.conformance.matching.rules")
local application = require("transforms.conformance.connections.application")
local calls = require("transforms.conformance.connections.calls")
local hierarchy = require("transforms.conformance.code.hierarchy")
local views = require("transforms.conformance.views")

local criteria = {}

---Without an element's classes, only a call shows that it has an operation.
local function require_calls(check, element)
  local list = element.operations[1] and check:references_to(check.mapping.units, element)
  local uncalled = element.operations:reject(function(name)
    return check:has_use(list, function(use)
      return use.target_member == name
    end)
  end)
  if uncalled[1] then
    local format = "the operations of %s need its classes, as no code calls '%s'; give --classpath"
    check:unchecked({ element = element }, format, element, uncalled[1])
  end
end

---Every name in the `operations` of an element of the class is a method.
---@param class string
---@return conformance.Criterion
function criteria.operation(class)
  return {
    id = "operation",
    category = "absence",
    evidence = "reflection",
    about = ("Every operation of a %s is a method"):format(class:lower()),
    check = function(check)
      for _, element in ipairs(check.view:all(class)) do
        if #check.mapping:units_of(element) > 0 then
          for _, name in ipairs(element.operations) do
            check:require_method(element, name)
          end
        elseif check:is_present(element) then
          require_calls(check, element)
        end
      end
    end,
  }
end

---The types by which the element offers the interface: classes that can have instances, and the types of lambdas.
---@return weft.List names
local function implementers(check, element, interface)
  local units = check.mapping:units_of(element)
  local classes = weft.list(units):select("index"):collect("name"):select(function(name)
    local is_subtype = not application.is_interface(check, name) and check:inherits(name, interface)
    return is_subtype and (not application.is_abstract(check, name) or application.subtypes(check, name):notEmpty())
  end)
  local candidates = check:references(units, function(target)
    return check:is_a(target, interface)
  end)
  local lambdas = weft.list(candidates):select(function(reference)
    return check:has_use({ reference }, function(use)
      return use.kind == "lambda"
    end)
  end)
  return classes:union(lambdas:collect("target")):asSet()
end

local function check_offer(check, element, interface)
  local classes = implementers(check, element, interface)
  if classes:isEmpty() then
    local format = "no class of %s implements %s%s"
    check:report({ element = element, other = interface }, format, element, interface, check:doubt(element))
    return
  end
  local methods = classes:collect(function(class)
    return application.lineage(check, class):collect(function(type)
      return check.mapping:matches(interface, type, true) and hierarchy.members(check.code, type, "methods") or nil
    end)
  end)
  local offered = methods:indexBy("name")
  for _, name in ipairs(calls.operations(interface)) do
    if not offered[name] and check:members(interface, "methods", name):notEmpty() then
      local subject = { element = element, other = interface, about = name }
      check:report(subject, "%s does not implement '%s' of %s", element, name, interface)
    end
  end
end

---Every element of the class implements each of those that its feature lists, with all their operations.
---@param class string
---@param feature string
---@return conformance.Criterion
function criteria.implementation(class, feature)
  return {
    id = "implementation",
    category = "absence",
    evidence = "reflection",
    about = ("Every %s implements what it offers"):format(class:lower()),
    check = function(check)
      for _, element in ipairs(check.view:all(class)) do
        local has_classes = #check.mapping:units_of(element) > 0
        for _, interface in ipairs(has_classes and element[feature] or {}) do
          if check:is_present(interface) then
            check_offer(check, element, interface)
          end
        end
        if check:is_present(element) and not has_classes then
          check:unchecked({ element = element }, "what %s implements needs its classes; give --classpath", element)
        end
      end
    end,
  }
end

criteria.means = {
  id = "means",
  category = "absence",
  evidence = "bytecode",
  about = "The code uses what `callsOutWith` names",
  applies = function(view)
    return #view.settings.callsOutWith > 0
  end,
  check = function(check)
    local names = weft.list(check.mapping.units):collect(function(unit)
      return check.code:targets(unit)
    end)
    names = names:asSet()
    for _, text in ipairs(check.settings.callsOutWith) do
      local rules = Rules.of({ text })
      local function is_named(name)
        return #check.mapping:match(rules, name) > 0
      end
      if not names:exists(is_named) then
        local packages = names:collect(function(name)
          return check.code:package_of(name)
        end)
        local subject = { element = check.settings, about = text, matches_nothing = true }
        local hint = views.suggest(text, names:union(packages:asSet()))
        check:report(subject, "callsOutWith '%s' matches nothing that the code uses%s", text, hint)
      end
    end
  end,
}

return criteria
