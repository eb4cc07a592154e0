-- An annotation that was not given may have meta-annotations, and so stand for one that a pattern names.
local Doubts = require("transforms.conformance.guards.doubts")
local Rules = require("transforms.conformance.matching.rules")
local annotations = require("transforms.conformance.code.annotations")
local catalogue = require("transforms.conformance.code.catalogue")
local patterns = require("transforms.conformance.matching.patterns")
local strings = require("weft.strings")
local weft = require("weft")

local unread = { WAIVER = "annotations" }

---The packages of annotations that speak only to compilers and analysers, and are on no class path at run time.
unread.FOR_COMPILERS = strings.matches(
  [[android.annotation androidx.annotation com.google.auto com.google.errorprone com.google.j2objc
  edu.umd.cs.findbugs groovy.transform jakarta.annotation javax.annotation lombok net.jcip org.apiguardian
  org.checkerframework org.codehaus.mojo.animal_sniffer org.eclipse.jdt.annotation org.immutables org.intellij.lang
  org.jetbrains.annotations org.jspecify]],
  "%S+"
)

---The packages of standards and of descriptions of data, whose annotations stand for none from elsewhere.
unread.SELF_CONTAINED = strings.matches("com.fasterxml.jackson io.swagger jakarta java javax org.hibernate", "%S+")

local function home_among(packages, name)
  return packages:any(function(package)
    return name:sub(1, #package + 1) == package .. "."
  end)
end

---@param name string of a class
function unread.is_for_compilers(name)
  return home_among(unread.FOR_COMPILERS, name) ~= nil
end

---Whether an annotation that was not given could stand for one that the rule names.
---@param name string
---@param rule conformance.Rule
function unread.could_mean(name, rule)
  local home = home_among(unread.SELF_CONTAINED, name)
  if unread.is_for_compilers(name) or home and home ~= home_among(unread.SELF_CONTAINED, rule.text) then
    return false
  end
  return annotations.passes_on(rule.text) and not patterns.matches_class(rule.text, name)
end

---The rules for annotations that a library could have a part in. It cannot know the application's own.
---@param code conformance.Code
---@param rules conformance.Rules
---@return weft.List
function unread.open_to_libraries(code, rules)
  local as_classes = Rules.new()
  for _, rule in ipairs(rules.all) do
    if rule.kind == "annotation" then
      as_classes:add("class", rule.text, rule)
    end
  end
  local own = catalogue.search(code, catalogue.names(code, "own"), as_classes)
  local used = catalogue.search(code, catalogue.names(code, "used"), as_classes)
  return weft.list(as_classes.all):collect(function(each)
    return (used[each] or not own[each]) and each.element or nil
  end)
end

local function mapping_rules(check)
  return unread.open_to_libraries(check.code, check.mapping.rules):reject("is_external")
end

---The rule by which a meta-annotation of the annotation could give the class another element.
---@return conformance.Rule?
local function rule_in_doubt(check, unit, name)
  local view, mapping = check.view, check.mapping
  local is_settled = weft.list(mapping:match(mapping.rules, unit.name)):exists(function(match)
    return Rules.beats_meta_annotations(match) and view:is_part(match.rule.element)
  end)
  return check:once(mapping_rules):any(function(rule)
    local is_decided = is_settled and view:is_part(rule.element) or mapping:matches(rule.element, unit.name)
    return not is_decided and unread.could_mean(name, rule)
  end)
end

---Reports the annotations that were not given, if they could change which element a class belongs to.
---@param check conformance.Check
function unread.report(check)
  -- The waiver may stay when the libraries are given.
  check.view:waives(unread.WAIVER)
  local code, mapping, doubts = check.code, check.mapping, Doubts.new(check)
  if not (code and mapping.facts == code and mapping.rules.has.annotation) then
    return
  end
  for _, unit in ipairs(mapping.units) do
    for _, name in ipairs(unit.is_descriptor and {} or annotations.unread(code, unit)) do
      local rule = not mapping.rules:match_annotation(name)[1] and rule_in_doubt(check, unit, name)
      if rule then
        local format = "@%s, on %s, may stand for '%s' of %s"
        local message = format:format(name, code:source_name(unit.name), rule.text, rule.element)
        doubts:add({ name = name, waiver = unread.WAIVER, unit = unit, message = message })
      end
    end
  end
  doubts:report()
end

return unread
