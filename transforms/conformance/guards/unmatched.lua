-- Which patterns are mistakes. A guard may match nothing, as one against a library that is not used does. It is a
-- mistake if it points into the judged code, nearly matches, names what the JDK lacks, or could match no such code.
local catalogue = require("transforms.conformance.code.catalogue")
local hierarchy = require("transforms.conformance.code.hierarchy")
local patterns = require("transforms.conformance.matching.patterns")
local probes = require("transforms.conformance.guards.probes")
local strings = require("weft.strings")
local syntax = require("transforms.conformance.matching.syntax")
local tables = require("weft.tables")
local views = require("transforms.conformance.views")
local weft = require("weft")
local words = require("weft.words")

local unmatched = {}

---@class conformance.Stated a pattern of a view
---@field holder weft.Object
---@field kind "package"|"class"|"annotation"|"path"|"exclude"|"forbid"
---@field text string
---@field probes weft.List once it is examined

local SOURCE_EXTENSIONS = strings.set("c h cc cpp cxx hh hpp hxx inl inc lua java kt class jar")

-- A loose suggestion compares a pattern with every name, so only the first few mistakes get one.
local MOST_LOOSE_SUGGESTIONS = 25

---What is known of the judged code as a whole.
local function survey(check)
  local facts, result = check.mapping.facts, { roots = {}, folders = {}, suggestions = 0 }
  for _, name in ipairs(catalogue.names(facts, "own")) do
    if facts.is_file[name] then
      result.has_files, result.folders[name:match("^([^/]*)/") or ""] = true, true
    else
      result.has_classes = true
      result.has_default_package = result.has_default_package or not name:find(".", 1, true)
    end
  end
  if result.has_classes and facts == check.code then
    result.roots = tables.set(check.code:application_packages())
  end
  return result
end

local function points_inside(check, probe)
  local known, start = check:once(survey), probe.text:match("^[^*?(#:]*"):gsub("%.%..*", ".") .. "."
  for after in start:gmatch("()[./]") do
    if known.roots[start:sub(1, after - 1):gsub("/", ".")] then
      return true
    end
  end
  local folder = probe.text:gsub("^%./", ""):match("^([^./]+)[./]")
  local is_file_beside = not probe.text:find("/") and SOURCE_EXTENSIONS[probe.text:match("^[^.]*%.(.*)$")]
  return known.folders[folder] and not is_file_beside
end

---Why the code that was given could not have what the pattern names, if so.
local function wrong_kind(check, probe)
  local known, text = check:once(survey), probe.text
  local is_member = probe.kind == "forbid" and patterns.member(text).is_explicit
  local is_of_java = probe.kind == "annotation" or is_member or text:find("^javax?%.%l%l") or text:find("^jakarta%.")
  if is_of_java and not known.has_classes then
    return "it names Java code, and no --classes are given"
  elseif not is_member and probe.kind ~= "path" and not text:find("/") and syntax.name_flaw(text) then
    return "it can only be the name of a file, since " .. syntax.name_flaw(text)
  elseif known.has_files then
    return nil
  elseif not is_member and (not syntax.is_java(text) or SOURCE_EXTENSIONS[text:match("%.(%l+)$")]) then
    return "it names files, and no --sources are given"
  elseif text:find("^%u") and not known.has_default_package then
    return "a class goes by its full name, or by .. and its own"
  end
end

local function is_missing_from_jdk(check, probe)
  return probe.text:find("^java%.") and catalogue.names(check.mapping.facts, "jdk")[1] ~= nil
end

local function lacking_member(check, probe)
  if not check.code:header(probe.owner) then
    return ("the code uses no such member of %s"):format(check.code:source_name(probe.owner))
  end
  local unread = hierarchy.unread_supertype(check.code, probe.owner)
  local doubt = unread and (" (if it comes from %s, give that with --classpath)"):format(unread) or ""
  return ("%s has no such member%s"):format(check.code:source_name(probe.owner), doubt)
end

---Whether the class is an annotation that reaches class files, as far as is known.
local function is_kept_annotation(code, name)
  local class = code:class(name)
  local retention = weft.list(class and class.annotation_values or {}):indexBy("type")["java.lang.annotation.Retention"]
  local is_dropped = retention and weft.list(retention.values.value or {}):includes("SOURCE")
  return not class or (class.flags & hierarchy.ANNOTATION ~= 0 and not is_dropped)
end

local function unseen_annotation(check, probe)
  local is_seen = weft.list(probe.names):exists(function(name)
    return is_kept_annotation(check.code, name)
  end)
  return not is_seen and ("%s is no annotation that class files keep"):format(probe.names[1]) or nil
end

---What holds against a probe that matches nothing, whatever the other alternatives match.
local function refutation(check, probe)
  if probe.owner and not probe.text:find("^[.*]") and not check.code.by_name[probe.owner] then
    return lacking_member(check, probe)
  end
  return is_missing_from_jdk(check, probe) and "the JDK has nothing of that name" or nil
end

local function spelt(stated, text)
  return (patterns.is_annotation(stated.text) and "@" or "") .. text
end

local function own_names(check)
  local facts, by_kind = check.mapping.facts, { package = {}, class = catalogue.names(check.mapping.facts, "own") }
  for _, name in ipairs(by_kind.class) do
    by_kind.package[name:match(facts.is_file[name] and "^(.*)/" or "^(.*)%.") or ""] = true
  end
  by_kind.package = tables.keys(by_kind.package)
  return by_kind
end

---The overloads of the member that a pattern names, or else a member with a like name.
local function member_suggestion(check, probe)
  local members, name = catalogue.members(check.code, probe.owner), probe.text:gsub("%(.*", ""):match("[^.#:]*$")
  local overloads = members:collect(function(member)
    local is_overload = member.name == name and member.descriptor:find("^%(")
    return is_overload and ("'%s(%s)'"):format(name, patterns.parameter_types(member.descriptor):join(", ")) or nil
  end)
  if overloads[1] then
    return ("; did you mean %s?"):format(words.some(overloads:asSet(), " or "))
  end
  return weft.suggest(name, members:collect("name"):excluding("<init>"))
end

local function loose_suggestion(check, probe)
  local known = check:once(survey)
  known.suggestions = known.suggestions + 1
  if known.suggestions > MOST_LOOSE_SUGGESTIONS or probe.text:find("[*?]") then
    return ""
  elseif probe.owner then
    return member_suggestion(check, probe)
  end
  local names = check:once(own_names)
  return views.suggest(
    probe.text,
    weft.list(names[probe.kind] or names.package:union(names.class)):excluding(probe.text)
  )
end

---The package or class of the code, or used by it, that a pattern of another form stands for.
local function plain_name(meant)
  local is_at_hand = meant.shelf == "own" or meant.shelf == "used"
  local name = is_at_hand and not (meant.typed or meant.members) and meant.names[1]
  while name and not patterns.matches_class(meant.text, name) do
    name = name:match("^(.*)%.")
  end
  return name ~= meant.text and name
end

---`; did you mean ...?` for a pattern that matches nothing, or nothing.
---@param check conformance.Check
---@param stated conformance.Stated that has been examined
---@return string
function unmatched.suggestion(check, stated)
  local meant = stated.probes:collect("meant")[1]
  if not meant then
    return loose_suggestion(check, stated.probes[1])
  end
  local name = plain_name(meant)
  return ("; did you mean %s'%s'?"):format(
    name and ("'%s', or "):format(spelt(stated, name)) or "",
    spelt(stated, meant.text)
  )
end

---Looks for what the patterns name, and sets their `probes`.
---@param check conformance.Check
---@param list conformance.Stated[]
function unmatched.examine(check, list)
  local all, by_text = weft.list(), {}
  for _, stated in ipairs(list) do
    local key = stated.kind .. " " .. stated.text
    if not by_text[key] then
      by_text[key] = probes.of(stated.kind, stated.text)
      all:addAll(by_text[key])
    end
    stated.probes = by_text[key]
  end
  if all[1] then
    probes.run(check.mapping.facts, all)
  end
end

---Reports a pattern that matches nothing, unless the view waives it.
---@param check conformance.Check
---@param stated conformance.Stated
---@param feature string
---@param complaint string what follows the pattern in the message
function unmatched.report(check, stated, feature, complaint)
  if not check.view:waives(stated.text) then
    local subject = { element = stated.holder, about = feature .. " " .. stated.text, matches_nothing = true }
    local of = stated.holder ~= check.settings and (" of %s"):format(stated.holder) or ""
    check:report(subject, "%s '%s'%s %s (waive: \"%s\" keeps it)", feature, stated.text, of, complaint, stated.text)
  end
end

---Of a pattern that matches something, reports an alternative that is a slip. One that is simply absent may stay.
---@param check conformance.Check
---@param stated conformance.Stated that has been examined
---@param feature string
function unmatched.report_alternatives(check, stated, feature)
  local listed, complaints = stated.probes:indexBy("text"), weft.list()
  local found = stated.probes:select("shelf"):collect("text"):join(".")
  for _, probe in ipairs(stated.probes:reject("shelf")) do
    local typed = probe.meant and probe.meant.typed
    local is_word_elsewhere = typed and ("." .. found:gsub("[/#*]", ".") .. "."):find("." .. typed .. ".", 1, true)
    local cause = stated.kind == "forbid" and refutation(check, probe)
    if typed and not (listed[probe.meant.text] or is_word_elsewhere) then
      complaints:add(("'%s'; did you mean '%s'?"):format(typed, probe.meant.meant_word))
    elseif cause and not stated.text:find("|.*[%])].*|") then
      complaints:add(("'%s': %s"):format(probe.text, cause))
    end
  end
  if complaints[1] then
    unmatched.report(check, stated, feature, "matches nothing with " .. complaints:asSet():join(" Nor with "))
  end
end

---Why a probe matches nothing, if more can be said than that.
local function cause_of(check, probe)
  if probe.owner and not probe.text:find("^[.*]") then
    return lacking_member(check, probe)
  end
  return refutation(check, probe) or not probe.meant and wrong_kind(check, probe)
end

---What follows `matches nothing`: a cause, a suggestion, or nothing.
---@param check conformance.Check
---@param stated conformance.Stated that has been examined
---@return string
function unmatched.explanation(check, stated)
  local cause = stated.probes:collect(function(probe)
    return not probe.shelf and cause_of(check, probe) or nil
  end)[1]
  return (cause and ": " .. cause or "") .. unmatched.suggestion(check, stated)
end

local function is_mistake(check, stated)
  return stated.probes:exists(function(probe)
    return probe.meant or cause_of(check, probe) or points_inside(check, probe)
  end)
end

---Reports those of some guards that are mistakes.
---@param check conformance.Check
---@param list conformance.Stated[]
---@param feature string that holds them
function unmatched.report_guards(check, list, feature)
  unmatched.examine(check, list)
  for _, stated in ipairs(list) do
    local found = stated.probes:any("shelf")
    local unseen = found and found.kind == "annotation" and unseen_annotation(check, found)
    if unseen and not stated.probes[2] then
      unmatched.report(check, stated, feature, "matches nothing: " .. unseen)
    elseif found then
      unmatched.report_alternatives(check, stated, feature)
    elseif is_mistake(check, stated) then
      unmatched.report(check, stated, feature, "matches nothing" .. unmatched.explanation(check, stated))
    end
  end
end

return unmatched
