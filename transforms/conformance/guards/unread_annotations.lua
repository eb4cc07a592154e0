-- An annotation that was not given may have meta-annotations, and so stand for one that an element is mapped by.
local annotations = require("transforms.conformance.code.annotations")
local catalogue = require("transforms.conformance.code.catalogue")
local Rules = require("transforms.conformance.matching.rules")
local patterns = require("transforms.conformance.matching.patterns")
local weft = require("weft")

local unread = {}

---Whether a name or a pattern is of one of Java's standard APIs, which build on no library.
---@param name string
function unread.is_standard(name)
  return name:find("^javax?%.") or name:find("^jakarta%.")
end

---Of rules for annotations, those that a library could have a part in. It cannot know the application's own.
---@param code conformance.Code
---@param rules weft.List
---@return weft.List
function unread.open_to_libraries(code, rules)
  local as_classes = Rules.new()
  for _, rule in ipairs(rules) do
    as_classes:add("class", rule.text, rule)
  end
  local own, used = catalogue.search(code, "own", as_classes), catalogue.search(code, "used", as_classes)
  return weft.list(as_classes.all):collect(function(each)
    return (used[each] or not own[each]) and each.element or nil
  end)
end

---Whether an annotation that was not given could stand for one that the rule names.
---@param name string
---@param rule conformance.Rule
function unread.could_mean(name, rule)
  local is_foreign = unread.is_standard(name) and not unread.is_standard(rule.text) and not rule.text:find("^[.*[(]")
  return annotations.passes_on(rule.text) and not is_foreign and not patterns.matches_class(rule.text, name)
end

---The entry of `waive` that stands for a class which was not given: its name, a package around it, or the pattern.
---@param view conformance.View
---@param name string
---@param pattern string
---@return string
function unread.waiver(view, name, pattern)
  local around = name
  while around and not view:waives(around) do
    around = around:match("^(.*)%.")
  end
  return around or view:waives(pattern) and pattern or name
end

---Whether no meta-annotation could take the class from a part that has it.
local function is_settled(check, unit)
  return weft.list(check.mapping:match(check.mapping.rules, unit.name)):exists(function(match)
    return Rules.beats_meta_annotations(match) and check.view:is_part(match.rule.element)
  end)
end

---Reports each annotation that was not given, if it could change which element a class belongs to.
---@param check conformance.Check
function unread.report(check)
  local code, mapping = check.code, check.mapping
  if not (mapping.rules.has.annotation and mapping.facts == code) then
    return
  end
  local rules = weft.list(mapping.rules.all):select(function(rule)
    return rule.kind == "annotation" and not rule.is_external
  end)
  local reported
  for _, unit in ipairs(mapping.units) do
    for _, name in ipairs(unit.annotations and not unit.is_descriptor and annotations.unread(code, unit) or {}) do
      if not reported then
        rules, reported = unread.open_to_libraries(code, rules), {}
      end
      local settled = reported[name] or is_settled(check, unit)
      local rule = not reported[name]
        and rules:any(function(rule)
          local is_decided = settled and check.view:is_part(rule.element)
          return not is_decided and unread.could_mean(name, rule) and not mapping:matches(rule.element, unit.name)
        end)
      if rule and not mapping.rules:match_annotation(name)[1] then
        reported[name] = true
        local subject = { unit = unit, key = "@" .. name, waiver = unread.waiver(check.view, name, rule.text) }
        local format = "@%s, on %s, may stand for '%s' of %s; give its library with --classpath"
        check:unchecked(subject, format, name, code:source_name(unit.name), rule.text, rule.element)
      end
    end
  end
end

return unread
