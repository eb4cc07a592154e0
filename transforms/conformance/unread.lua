-- Source code that a view would judge, but whose imports Weft does not know. Every view of code is held to this.
local weft = require("weft")
local Mapping = require("transforms.conformance.mapping")
local patterns = require("transforms.conformance.matching.patterns")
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

---The files in other languages that lie under a mapped path, or anywhere if the view is complete.
---@param check conformance.Check
---@return weft.List
local function unread_files(check)
  local files = weft.list(check.code.unread):reject("is_left_out")
  local mapping = files[1] and Mapping.new(check.view, tree.facts(files, true))
  return weft.list(mapping and mapping.units or {}):select(function(file)
    return check.settings.complete or #mapping:match(mapping.rules, file.name) > 0
  end)
end

local function report_files(check)
  local groups = unread_files(check):groupBy(function(file)
    return file.language .. "\0" .. (waiver_of(check.view, file.name, file.language) or "")
  end)
  for _, files in pairs(groups) do
    local first = files[1]
    local waiver = waiver_of(check.view, first.name, first.language) or first.language
    local subject = { where = first.file, about = first.language, waiver = waiver }
    local which = files[2] and ("this and %s are"):format(words.count(#files - 1, "more file")) or "this file is"
    local cause = first.is_jvm and "which is judged once compiled; give --classes" or "which Weft cannot read"
    check:unchecked(subject, "%s in %s, %s", which, first.language, cause)
  end
end

---Whether a use of the target by the unit could break a criterion of the view.
---@param check conformance.Check
local function could_matter(check, unit, target)
  local view, code = check.view, check.code
  local is_across_folders = code:package_of(unit.name) ~= code:package_of(target)
  if view:criterion("forbidden") or view:criterion("package-cycle") and is_across_folders then
    return true
  end
  local from, to = check.mapping:owners(unit.name)[1], check.mapping:owners(target)[1]
  if not from or not to or from == to then
    return false
  end
  return view:criterion("cycle")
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
    or weft.list(unfollowed.candidates):exists(function(candidate)
      return not check.code.by_name[candidate].is_excluded and could_matter(check, unit, candidate)
    end)
end

local function is_judged(check, unit)
  return check.view:judges_all_code() or check.mapping:owners(unit.name):reject(views.is_external):notEmpty()
end

-- One header may be in doubt in hundreds of files, and one flag settles them all.
local function report_imports(check)
  local places = weft.list()
  for _, unit in ipairs(next(check.code.is_file) and check.mapping.units or {}) do
    for _, unfollowed in ipairs(unit.unfollowed or {}) do
      if is_judged(check, unit) and matters(check, unit, unfollowed) then
        places:add({ unit = unit, unfollowed = unfollowed, waiver = waiver_of(check.view, unit.name, unit.language) })
      end
    end
  end
  for _, alike in
    pairs(places:groupBy(function(place)
      return place.unfollowed.message .. "\0" .. (place.waiver or "")
    end))
  do
    local unit, first = alike[1].unit, alike[1].unfollowed
    local where = { file = unit.file, line = first.line, column = first.column }
    local subject = { where = where, about = first.about, waiver = alike[1].waiver or unit.name }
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
