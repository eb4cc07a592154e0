-- Criteria about the mapping itself: it matches code, claims all of it, and claims none twice.
local weft = require("weft")
local views = require("transforms.conformance.views")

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
local function is_ignored_by_git(check, pattern)
  for _, root in ipairs(check.code and check.code.options.sources or {}) do
    local file = weft.path.join(root, ".gitignore")
    for line in (weft.file_kind(file) == "file" and weft.read_bytes(file) or ""):gmatch("[^\r\n]+") do
      if line:match("^/?(.-)/? *$") == pattern:match("^(.-)/?$") then
        return true
      end
    end
  end
  return false
end

local function check_exclusions(check)
  local matched = {}
  for _, rule in ipairs(check.mapping.exclusions.all) do
    local text = (rule.kind == "annotation" and "@" or "") .. rule.text
    matched[text] = matched[text] or check.mapping.used[rule] or false
  end
  for text, is_used in pairs(matched) do
    if not (is_used or is_ignored_by_git(check, text)) then
      local subject = { element = check.settings, about = "exclude " .. text, matches_nothing = true }
      check:report(subject, "exclude '%s' matches nothing", text)
    end
  end
end

local function nearest_name(check, rule)
  local names = {}
  for _, unit in ipairs(not rule.text:find("[*?]") and check.code and check.mapping.units or {}) do
    names[rule.kind == "package" and check.code:package_of(unit.name) or unit.name] = true
  end
  local candidates = {}
  for name in pairs(names) do
    if name:sub(-#rule.text - 1) == "." .. rule.text then
      return ("; did you mean '%s', or '..%s'?"):format(name, rule.text)
    end
    candidates[#candidates + 1] = name ~= rule.text and name or nil
  end
  return views.suggest(rule.text, candidates)
end

criteria.exists = {
  id = "exists",
  category = "absence",
  evidence = "reflection",
  about = "Every pattern matches some code",
  check = function(check)
    for _, rule in ipairs(check.mapping.rules.all) do
      local element = rule.element
      if not (check.mapping.used[rule] or views.is_external(element) and check:once(match_references)[rule]) then
        local subject = { element = element, about = rule.text, matches_nothing = true }
        check:report(subject, "%s has no code for %s '%s'%s", element, rule.kind, rule.text, nearest_name(check, rule))
      end
    end
    check_exclusions(check)
  end,
}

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
      return #check.mapping:match(check.mapping.rules, unit.name) == 0 and "no element claims " .. name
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
