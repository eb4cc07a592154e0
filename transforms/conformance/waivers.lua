-- An entry of `waive` must name something. One that is not needed today may stay, as it may be with other inputs.
local weft = require("weft")
local patterns = require("transforms.conformance.matching.patterns")
local views = require("transforms.conformance.views")

---@param view conformance.View
---@param code conformance.Code?
local function names_in(view, code)
  local elements = view:all("view.Named")
  local names = elements:collect("name"):union(elements:collect(views.qualified_name)):including("code")
  names:addAll(weft.list(view.viewpoint.criteria):collect("id"))
  names:addAll(view.settings.exclude)
  names:addAll(view:reads_code() and view:forbidders():collect("forbid") or {})
  return names:union(weft.list(code and code.unread or {}):collect("language"))
end

---Whether the entry is a language or a path of the source files, or a class or package that the code refers to.
---@param code conformance.Code
local function names_code(entry, code)
  return code:header(entry)
    or weft.list(code.units):union(code.unread):exists(function(unit)
      if unit.language then
        return entry:lower() == unit.language:lower() or patterns.covers_path(entry, unit.name)
      end
      return weft.list(code:targets(unit)):exists(function(target)
        return (target .. "."):sub(1, #entry + 1) == entry .. "."
      end)
    end)
end

local function check_entry(check, entry, asked)
  if asked:exists(function(view)
    return view.used_waivers[entry]
  end) then
    return
  end
  local names = asked:collect(function(view)
    return names_in(view, check.code)
  end)
  if not (names:includes(entry) or check.code and names_code(entry, check.code)) then
    local subject = { element = check.settings, about = "waive " .. entry, matches_nothing = true }
    check:report(subject, "waive '%s' names no element, pattern, language or code%s", entry, weft.suggest(entry, names))
  end
end

---The criterion, which runs last, when all that could be waived has asked.
---@param given string[] the entries from --waive, which need only fit one of the views
---@return conformance.Criterion
return function(given)
  return {
    id = "waiver",
    category = "absence",
    evidence = "views",
    about = "Every entry of `waive` names something",
    check = function(check)
      for _, entry in ipairs(check.settings.waive:asSet()) do
        local others = weft.list(given):includes(entry) and check.view.companions or {}
        check_entry(check, entry, weft.list({ check.view }):union(others))
      end
    end,
  }
end
