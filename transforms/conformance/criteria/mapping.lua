-- Criteria about the mapping itself: it matches code, claims all of it, and claims none twice.
local weft = require("weft")
local ignored = require("transforms.conformance.matching.ignored")
local tables = require("weft.tables")
local unmatched = require("transforms.conformance.guards.unmatched")
local unread_annotations = require("transforms.conformance.guards.unread_annotations")
local views = require("transforms.conformance.views")
local words = require("weft.words")

local criteria = {}

---An external element has no units, so its patterns must match something that the code refers to.
local function match_references(check)
  local used = {}
  check:references(check.mapping.units, function(target)
    for _, match in ipairs(check.mapping:match(check.mapping.rules, target)) do
      used[match.rule] = true
    end
  end)
  return used
end

---A folder of build products is not there in every checkout, so its exclusion may match nothing.
local function is_ignored_by_git(check, text)
  return weft.list(check.code and check.code.options.sources):exists(function(root)
    return ignored.is_listed(root, text)
  end)
end

---The exclusions that match something, if only files that Weft cannot read.
local function used_exclusions(check)
  local rules, used = check.mapping.exclusions, {}
  for _, rule in ipairs(rules.all) do
    used[rule.written] = used[rule.written] or check.mapping.used[rule]
  end
  for _, file in ipairs(rules.all[1] and check.code and check.code.unread or {}) do
    for _, match in ipairs(rules:match_file(file.name)) do
      used[match.rule.written] = true
    end
  end
  return used
end

local function check_exclusions(check)
  local used, doubtful = used_exclusions(check), weft.list()
  for _, text in ipairs(weft.list(check.mapping.exclusions.all):collect("written"):asSet()) do
    local is_idle = not (used[text] or is_ignored_by_git(check, text))
    if is_idle or used[text] and text:find("|") then
      doubtful:add({ holder = check.settings, kind = "exclude", text = text })
    end
  end
  unmatched.examine(check, doubtful)
  for _, stated in ipairs(doubtful) do
    if used[stated.text] then
      unmatched.report_alternatives(check, stated, "exclude")
    else
      unmatched.report(check, stated, "exclude", "matches nothing" .. unmatched.explanation(check, stated))
    end
  end
end

---Why a pattern that matches judged code has none of it.
local function loss(check, stated)
  local probe = stated.probes:any("shelf")
  local name = probe and probe.shelf == "own" and probe.kind ~= "annotation" and probe.names[1]
  if not name then
    return nil
  elseif check.mapping:match(check.mapping.exclusions, name)[1] then
    return (": %s is excluded"):format(name)
  end
  local owner = check.mapping:owners(name)[1]
  return owner and (": %s belongs to %s"):format(name, owner)
end

local function check_patterns(check)
  local doubtful = weft.list()
  for _, rule in ipairs(check.mapping.rules.all) do
    local is_used = check.mapping.used[rule] or rule.is_external and check:once(match_references)[rule]
    if not is_used or rule.text:find("|") then
      doubtful:add({ holder = rule.element, kind = rule.kind, text = rule.text, is_used = is_used })
    end
  end
  unmatched.examine(check, doubtful)
  for _, stated in ipairs(doubtful) do
    if stated.is_used then
      unmatched.report_alternatives(check, stated, stated.kind)
    else
      local subject = { element = stated.holder, about = stated.text, matches_nothing = true }
      local remark = loss(check, stated) or unmatched.suggestion(check, stated)
      check:report(subject, "%s has no code for %s '%s'%s", stated.holder, stated.kind, stated.text, remark)
    end
  end
end

local function judged_units(check)
  return tables.set(check.mapping.units)
end

---An element that is no part takes no code from another, so it only hides what none of those has.
local function hidden_by(check, element)
  return weft.list(check.mapping:units_of(element)):select(function(unit)
    if not check:once(judged_units)[unit] then
      return false
    elseif check.view:is_part(element) then
      return check.mapping:owners(unit.name):includes(element)
    end
    return weft.list(check.mapping:match(check.mapping.rules, unit.name)):collect("rule"):forAll("is_external")
  end)
end

---`external` would take the code out of every check.
local function check_externals(check)
  for _, element in ipairs(check.view:mappable():select(views.is_external)) do
    local names = hidden_by(check, element):collect("name"):asSet()
    if names[1] then
      local details = {}
      for _, name in ipairs(names) do
        details[name] = 1
      end
      local format = "%s is external, but has code that is judged: %s; "
        .. "drop `external`, or map that code to another element, or exclude it"
      check:report(
        { element = element, about = "external", details = details },
        format,
        element,
        words.some(names, ", ", nil, 3)
      )
    end
  end
end

---Every element has the feature `forbid`, but not every viewpoint has the criterion.
local function check_forbidders(check)
  if check.view:knows_forbid() then
    return
  end
  local holders = check.view:all("view.Element"):union({ check.view:reads_code() and check.settings or nil })
  for _, holder in ipairs(holders) do
    for _, text in ipairs(holder.forbid) do
      local subject = { element = holder, about = "forbid " .. text, waiver = text }
      check:unchecked(subject, "this viewpoint does not check forbid '%s'", text)
    end
  end
end

criteria.exists = {
  id = "exists",
  category = "absence",
  evidence = "reflection",
  about = "Every pattern matches some code",
  check = function(check)
    check_patterns(check)
    check_exclusions(check)
    check_externals(check)
    check_forbidders(check)
    unread_annotations.report(check)
  end,
}

---Reports the patterns of a feature that match nothing and look like mistakes. An unused library is none.
---@param check conformance.Check
---@param holder weft.Object an element, or the settings
---@param feature string
---@param texts string[]
---@param kind "package"|"class"|"annotation"|"forbid"
function criteria.report_unmatched(check, holder, feature, texts, kind)
  local list = weft.list(texts):collect(function(text)
    return { holder = holder, kind = kind, text = text }
  end)
  unmatched.report_guards(check, list, feature)
end

---An `applies` for a criterion of complete views.
---@param view conformance.View
function criteria.if_complete(view)
  return view.settings.complete
end

criteria.unclaimed = {
  id = "unclaimed",
  category = "divergence",
  evidence = "reflection",
  about = "A complete view claims all the code",
  applies = criteria.if_complete,
  check = function(check)
    check:report_units(function(unit, name)
      return not check.mapping:claims(unit.name) and "no element claims " .. name
    end, true)
  end,
}

criteria.overlap = {
  id = "overlap",
  category = "divergence",
  evidence = "reflection",
  about = "No code is claimed equally by two elements",
  check = function(check)
    if not check.mapping.has_ties then
      return
    end
    check:report_units(function(unit, name)
      local owners = check.mapping:owners(unit.name)
      if not owners[2] then
        return nil
      end
      local innermost = owners:reject(function(owner)
        return owners:exists(function(inner)
          return inner ~= owner and views.is_within(inner, owner)
        end)
      end)
      local first, second = innermost[1], innermost[2]
      if second then
        return ("both %s and %s claim %s"):format(first, second, name), first, second
      end
    end, true)
  end,
}

return criteria
