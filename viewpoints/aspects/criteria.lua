local annotations = require("weft.viewpoints.annotations")
local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local markers = require("viewpoints.aspects.markers")
local weft = require("weft")
local words = require("weft.words")

local advice = {
  id = "advice",
  category = "absence",
  evidence = "reflection",
  about = "Every advice is a method of its aspect",
  applies = criteria.if_any("Aspect", "advice"),
  check = function(check)
    for _, aspect in ipairs(check.view:all("Aspect")) do
      local is_given = #aspect.advice > 0 and classes.are_given(check, aspect, "the advice")
      for _, name in ipairs(is_given and aspect.advice or {}) do
        check:require_method(aspect, name)
      end
    end
  end,
}

local function require_marker(check, aspect, module)
  local places = weft.list(markers.places(check, aspect, module))
  for _, place in ipairs(places:reject("is_marked")) do
    local subject = { element = aspect, other = module, about = place.name, line = place.line }
    subject.unit = check.code.by_name[place.class]
    subject.former_key = elements.qualified_name(aspect) .. " " .. elements.qualified_name(module)
    check:report(subject, "%s crosscuts %s, but %s has no @%s", aspect, module, place.name, aspect.marker)
  end
  local function carries(unit)
    return check:carries(unit, aspect.marker)
  end
  if #places == 0 and not weft.list(check.mapping:units_of(module)):exists(carries) then
    local subject = { element = aspect, other = module }
    check:report(subject, "%s crosscuts %s, which has no @%s", aspect, module, aspect.marker)
  end
end

local marker = {
  id = "marker",
  category = "absence",
  evidence = "reflection",
  about = "A crosscut module has the aspect's marker wherever `markerOn` asks",
  check = function(check)
    local traceless = weft.list()
    for _, aspect in ipairs(check.view:all("Aspect")) do
      local is_known = aspect.marker and annotations.require_known(check, aspect, "marker")
      for _, module in ipairs(is_known and aspect.crosscuts or {}) do
        if classes.are_given(check, module, "the markers") then
          require_marker(check, aspect, module)
        end
      end
      traceless:add(not (aspect.marker or aspect.woven) and tostring(aspect) or nil)
    end
    if #traceless > 0 then
      local format = "without a marker or woven calls, the code does not show what is crosscut by %s"
      check:unsettled({ about = "pointcuts" }, format, words.some(traceless, ", "))
    end
  end,
}

local function is_call(use)
  return classes.is_call(use)
end

local function require_calls(check, aspect, module)
  local list = check:references(check.mapping:units_of(module), function(target)
    return check:is_a(target, aspect)
  end)
  local callers = {}
  for _, reference in ipairs(list) do
    if check:has_use({ reference }, is_call) then
      callers[check.code:source_name(reference.unit.name)] = true
    end
  end
  if not next(callers) then
    return check:report({ element = aspect, other = module }, "%s crosscuts %s, which never calls it", aspect, module)
  end
  for _, class in ipairs(aspect.marker and check.mapping:types(module) or {}) do
    local name = check.code:source_name(class)
    if not callers[name] and markers.is_to_be_woven(check, aspect, class) then
      local subject = { element = aspect, other = module, about = name, unit = check.code.by_name[class] }
      check:report(subject, "%s has the marker of %s, but never calls it", name, aspect)
    end
  end
end

local woven_call = {
  id = "woven-call",
  category = "absence",
  evidence = "bytecode",
  about = "A woven aspect is called by each module that it crosscuts, and by each marked class there",
  applies = criteria.if_any("Aspect", "woven"),
  check = function(check)
    for _, aspect in ipairs(check.view:all("Aspect"):select("woven")) do
      for _, module in ipairs(check:is_present(aspect) and aspect.crosscuts or {}) do
        if check:is_judged(module) then
          require_calls(check, aspect, module)
        elseif elements.is_external(module) then
          local subject = { element = module, other = aspect }
          check:unchecked(subject, "%s is external, so its calls of %s are not read", module, aspect)
        end
      end
    end
  end,
}

local function is_beyond(aspect, module)
  return module and module ~= aspect and not aspect.crosscuts:includes(module)
end

-- An annotation on an annotation only composes a new one.
local function is_annotation(check, unit)
  return classes.has_flag(check.code, unit.name, classes.ANNOTATION)
end

local undeclared_aspect = {
  id = "undeclared-aspect",
  category = "divergence",
  evidence = "reflection",
  about = "Every class with the `aspectAnnotation` is an aspect of the view",
  check = function(check)
    if check.settings:eIsSet("aspectAnnotation") then
      annotations.require_known(check, check.settings, "aspectAnnotation")
    end
    check:report_units(function(unit, name)
      local is_aspect = check:is_annotated(unit, check.settings.aspectAnnotation) and not is_annotation(check, unit)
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
    for marker_name, aspects in pairs(check.view:all("Aspect"):select("marker"):groupBy("marker")) do
      local aspect = aspects[1]
      check:report_units(function(unit, name)
        local module = check.mapping:owners(unit.name)[1]
        local is_stray = aspects:forAll(function(each)
          return is_beyond(each, module)
        end)
        if is_stray and check:carries(unit, marker_name) and not is_annotation(check, unit) then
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
    marker,
    woven_call,
    undeclared_aspect,
    stray_marker,
    stray_call,
    criteria.unclaimed,
    criteria.forbidden,
    criteria.in_decomposition("Module"),
  },
}
