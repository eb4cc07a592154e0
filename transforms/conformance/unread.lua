-- Source code that a view would judge, but whose imports Weft does not know. Every view of code is held to this.
local weft = require("weft")
local Mapping = require("transforms.conformance.mapping")
local Rules = require("transforms.conformance.matching.rules")
local patterns = require("transforms.conformance.matching.patterns")
local tables = require("weft.tables")
local tree = require("transforms.conformance.matching.tree")
local views = require("transforms.conformance.views")
local words = require("weft.words")

---The entry of `waive` that names a file, a folder around it or its language.
---@param view conformance.View
---@return string?
local function waiver_of(view, name, language)
  return view.settings.waive:any(function(entry)
    return entry:lower() == language:lower() or patterns.covers_path(entry, name)
  end)
end

---The narrowest path that covers all the files, or the first of them if only the root does.
---@param names weft.List
local function around(names)
  local length = names:min(function(name)
    return tree.shared_length(names[1], name)
  end)
  return length > 1 and names:asSet()[2] and names[1]:sub(1, length - 2) or names[1]
end

---The names of the files from which come the classes that the view claims or excludes, without their extensions.
local function sources_of_classes(check)
  local stems = { ["package-info"] = true, ["module-info"] = true }
  for _, unit in ipairs(check.code.units) do
    if not unit.language and (unit.is_excluded or check.mapping:claims(unit.name)) then
      local outermost = unit.name:gsub("%$.*", ""):match("[^.]*$")
      stems[weft.path.stem(unit.source_file or outermost)] = true
    end
  end
  return stems
end

---Why a file that the view does not exclude goes unjudged, if it should be judged.
---@param file conformance.Unread
---@param is_mapped boolean
---@return string?
local function cause_of(check, file, is_mapped)
  if file.target then
    local rules, exclusions = check.mapping.rules, check.mapping.exclusions
    local is_lost = is_mapped and not (rules:match_file(file.target)[1] or exclusions:match_file(file.target)[1])
    return is_lost and "behind a link, and no element claims where it leads; map that path" or nil
  elseif file.is_read_otherwise then
    local is_lost = is_mapped and not check:once(sources_of_classes)[weft.path.stem(file.name)]
    return is_lost and ("in %s, and no element claims a class from there; map its package"):format(file.language) or nil
  elseif is_mapped or check.settings.complete then
    local reason = file.is_jvm and "is judged once compiled; give --classes" or "Weft cannot read"
    return ("in %s, which %s"):format(file.language, reason)
  end
end

local function report_files(check)
  local files, groups = weft.list(check.code.unread):reject("is_left_out"), {}
  if not files[1] then
    return
  end
  local mapping = Mapping.new(check.view, tree.facts(files, true))
  for _, file in ipairs(files:intersection(mapping.units)) do
    local cause = cause_of(check, file, mapping:claims(file.name))
    local waiver = cause and waiver_of(check.view, file.name, file.language)
    tables.append(groups, cause and cause .. "\0" .. (waiver or ""), { file = file, cause = cause, waiver = waiver })
  end
  for _, alike in pairs(groups) do
    local first = alike[1].file
    local cover = first.target and around(alike:collect("file"):collect("name")) or first.language
    local waiver = alike[1].waiver or cover
    local which = alike[2] and ("this and %s are"):format(words.count(#alike - 1, "more file")) or "this file is"
    check:unchecked({ where = first.file, about = first.language, waiver = waiver }, "%s %s", which, alike[1].cause)
  end
end

local function forbidden_paths(check)
  local rules = Rules.new()
  for _, text in ipairs(check.view:criterion("forbidden") and check.view:forbidders():collect("forbid") or {}) do
    rules:add_any(text, text)
  end
  return rules
end

local function is_forbidden(check, path)
  return check:once(forbidden_paths):match_file(path)[1] ~= nil
end

---Whether a use of the target by the unit could break a criterion of the view.
---@param check conformance.Check
local function could_matter(check, unit, target)
  local view = check.view
  local code = check.code --[[@as conformance.Code]]
  local is_across_folders = code:package_of(unit.name) ~= code:package_of(target)
  if is_forbidden(check, target) or view:criterion("package-cycle") and is_across_folders then
    return true
  end
  local from, to = check.mapping:owners(unit.name)[1], check.mapping:owners(target)[1]
  if not from or not to or from == to then
    return false
  end
  return view:criterion("cycle") and not check:graph():arc(from, to)
    or weft.list(view.criteria):exists(function(criterion)
      return criterion.forbids and criterion.forbids(from, to, view)
    end)
end

---@param unfollowed conformance.Unfollowed
local function matters(check, unit, unfollowed)
  if unfollowed.within then
    return false
  end
  return not unfollowed.candidates
    or is_forbidden(check, unfollowed.about)
    or weft.list(unfollowed.candidates):exists(function(candidate)
      return not check.code.by_name[candidate].is_excluded and could_matter(check, unit, candidate)
    end)
end

local function is_judged(check, unit)
  return check.view:judges_all_code() or check.mapping:owners(unit.name):reject(views.is_external):notEmpty()
end

-- One header may be in doubt in hundreds of files, and one flag settles them all.
local function report_imports(check)
  local groups = {}
  for _, unit in ipairs(next(check.code.is_file) and check.mapping.units or {}) do
    for _, unfollowed in ipairs(unit.unfollowed or {}) do
      if is_judged(check, unit) and matters(check, unit, unfollowed) then
        local waiver = waiver_of(check.view, unit.name, unit.language)
        local key = (unfollowed.remedy or unfollowed.message) .. "\0" .. (waiver or "")
        tables.append(groups, key, { unit = unit, unfollowed = unfollowed, waiver = waiver })
      end
    end
  end
  for _, alike in pairs(groups) do
    local first = alike[1].unfollowed
    local where = { file = alike[1].unit.file, line = first.line, column = first.column }
    local waiver = alike[1].waiver or around(alike:collect("unit"):collect("name"))
    local subject = { where = where, about = first.about, waiver = waiver }
    local others = alike[2] and (" (here and in %s)"):format(words.count(#alike - 1, "more place")) or ""
    if first.about == "computed" then
      check:unsettled(subject, "%s%s", first.message, others)
    else
      check:unchecked(subject, "%s%s", first.message, others)
    end
  end
end

---@type conformance.Criterion
return {
  id = "unread",
  category = "absence",
  evidence = "bytecode",
  about = "The imports of all source files that the view judges are known",
  check = function(check)
    report_files(check)
    report_imports(check)
  end,
}
