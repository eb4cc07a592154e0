-- Looks for what patterns name, in the judged code and then outside it, and for what those that name nothing meant.
-- Each step takes all the patterns at once, so the time grows with their number, not with its product by the names.
local Jdk = require("transforms.conformance.code.jdk")
local Rules = require("transforms.conformance.matching.rules")
local Slips = require("transforms.conformance.matching.slips")
local catalogue = require("transforms.conformance.code.catalogue")
local hierarchy = require("transforms.conformance.code.hierarchy")
local patterns = require("transforms.conformance.matching.patterns")
local tables = require("weft.tables")
local weft = require("weft")

local probes = {}

---@class conformance.Probe a pattern without alternatives, and what was found for it
---@field text string without the @ of an annotation
---@field kind "package"|"class"|"annotation"|"path"|"exclude"|"forbid"
---@field shelf? conformance.Shelf where it matches, if anywhere
---@field names? string[] what it matches there
---@field members? weft.List if it names members: those, as far as they are known
---@field owner? string a class that it names, which lacks the member
---@field meant? conformance.Correction
---@field whole? string the pattern that it is an alternative of

---@class conformance.Correction: conformance.Probe
---@field typed? string the word that was a slip; without it, the start of the pattern is wrong
---@field meant_word? string
---@field of? conformance.Probe

local NONE = {}

local function rules_of(list)
  local rules = Rules.new()
  for _, probe in ipairs(list) do
    if probe.kind == "exclude" or probe.kind == "forbid" then
      rules:add_any(probe.text, probe, probe.kind == "forbid")
    else
      rules:add(probe.kind == "annotation" and "class" or probe.kind, probe.text, probe)
    end
  end
  return rules
end

---The members that the code uses of a class, which tell of those in supertypes that were not given.
local function used_members(code, class)
  local members, wanted = weft.list(), { [class] = true }
  for _, unit in ipairs(code.units) do
    local is_user = unit.index and (unit.name == class or weft.list(code:targets(unit)):includes(class))
    for _, use in ipairs(is_user and code:uses(unit, wanted) or NONE) do
      members:add(use.target_descriptor and { name = use.target_member, descriptor = use.target_descriptor } or nil)
    end
  end
  return members
end

---@param code conformance.Code
---@return weft.List members
function probes.members_of(code, class)
  local members = catalogue.members(code, class)
  return hierarchy.unread_supertype(code, class) and members:union(used_members(code, class)) or members
end

---A class that was not given may have any member.
local function find_members(code, rules, owners_by_rule)
  local by_class = {}
  local function index(class)
    local by_probe = {}
    for _, member in ipairs(probes.members_of(code, class)) do
      for _, match in ipairs(rules:match_member(class, member.name, member.descriptor)) do
        tables.append(by_probe, match.rule.element, member)
      end
    end
    return by_probe
  end
  for _, rule in ipairs(rules.all) do
    local probe = rule.element
    for _, class in ipairs(rule.kind == "owner" and owners_by_rule[rule] or NONE) do
      by_class[class] = by_class[class] or index(class)
      if by_class[class][probe] or not code:header(class) then
        probe.members = probe.members or weft.list()
        probe.members:addAll(by_class[class][probe] or NONE)
        probe.names = probe.names or { class }
      end
      probe.owner = probe.owner or class
    end
  end
end

---@return weft.List those that match nothing on the shelf
local function look_on(facts, shelf, list)
  if not (list[1] and catalogue.names(facts, shelf)[1]) then
    return weft.list(list)
  end
  local rules = rules_of(list)
  local found = catalogue.search(facts, shelf, rules)
  for _, rule in ipairs(rules.all) do
    rule.element.names = rule.element.names or rule.kind ~= "owner" and found[rule] or nil
  end
  find_members(facts, rules, found)
  return weft.list(list):reject(function(probe)
    probe.shelf = probe.names and shelf or nil
    return probe.names
  end)
end

local function may_be_of_jdk(probe)
  return Jdk.may_have((probe.text:gsub("/", ".")))
end

---A pattern that starts with a wildcard is looked for in the JDK only if it would else be reported.
local function is_open(probe)
  return probe.text:find("^[.*?(]") ~= nil
end

local function corrections_of(probe, slips)
  return weft.list(slips:corrections(probe.text)):collect(function(each)
    return { text = each.text, typed = each.typed, meant_word = each.meant, kind = probe.kind, of = probe }
  end)
end

local function adopt(facts, shelf, corrections)
  look_on(facts, shelf, corrections)
  for _, correction in ipairs(corrections) do
    correction.of.meant = correction.of.meant or correction.shelf and correction
  end
end

local function has_wildcard(probe)
  return probe.text:find("*", 1, true)
end

---@param is_lenient? boolean short words count as in the judged code
local function correct_words(facts, shelf, list, is_lenient)
  local names = weft.list(list[1] and catalogue.names(facts, shelf) or NONE)
  local by_tolerance = names:groupBy(function(name)
    local outside = facts.is_file[name] and "header" or "library"
    return is_lenient and "own" or outside
  end)
  for tolerance, group in pairs(by_tolerance) do
    local slips = Slips.new(group, tolerance, list:exists(has_wildcard))
    local corrections = list:collect(function(probe)
      return corrections_of(probe, slips)
    end)
    adopt(facts, shelf, corrections)
  end
end

local function correct_members(code, list)
  local slips_by_owner = {}
  for _, probe in ipairs(list:select("owner")) do
    local slips = slips_by_owner[probe.owner] or Slips.new(probes.members_of(code, probe.owner):collect("name"), "own")
    slips_by_owner[probe.owner] = slips
    local start, name, rest = probe.text:match("^([^(]*[.#:])([^.#:(]+)(.*)$")
    local meant = name and slips:meant(name)[1]
    probe.meant = meant and { text = start .. meant .. rest, typed = name, meant_word = meant, kind = probe.kind }
  end
end

---`web` for shop.web, `System.out` for java.lang.System.out, and `src/net` where src is the root.
local function with_other_starts(facts, shelf, probe)
  local texts = weft.list()
  if is_open(probe) and not probe.text:find("^%*[^*]") then
    return texts
  elseif shelf ~= "own" then
    texts:add(probe.text:find("^%*?%u") and ".." .. probe.text or nil)
  elseif not may_be_of_jdk(probe) then
    texts:add(probe.kind ~= "path" and not probe.text:find("/") and ".." .. probe.text or nil)
    texts:add(next(facts.is_file) and "**/" .. probe.text or nil)
    for _, root in ipairs(facts.options and facts.options.sources or NONE) do
      local _, last = ("/" .. probe.text):find("/" .. weft.path.name(weft.path.absolute(root)) .. "/", 1, true)
      texts:add(last and last <= #probe.text and probe.text:sub(last) or nil)
    end
  end
  return texts:collect(function(text)
    return { text = text, kind = probe.kind, of = probe }
  end)
end

---Sets `shelf` on the probes that match something, and `meant` on those that nearly do.
---@param facts conformance.Facts
---@param list conformance.Probe[]
function probes.run(facts, list)
  local missing = weft.list(list)
  for _, shelf in ipairs({ "own", "used", "libraries" }) do
    missing = look_on(facts, shelf, missing)
  end
  look_on(facts, "jdk", missing:select(may_be_of_jdk))
  missing = missing:reject("shelf")
  correct_members(facts, missing)
  for _, shelf in ipairs({ "own", "used", "libraries", "jdk" }) do
    local open = missing:reject("meant")
    correct_words(facts, shelf, shelf == "jdk" and open:select(may_be_of_jdk) or open, shelf == "own")
    local restarted = missing:reject("meant"):collect(function(probe)
      return with_other_starts(facts, shelf, probe)
    end)
    adopt(facts, shelf, restarted)
  end
  local like_java = Slips.new({ "java" }, "own")
  local of_java = missing:reject("meant"):select(function(probe)
    local first = probe.text:match("^(%a+)%.") or ""
    return first == "java" or first ~= "javax" and like_java:meant(first)[1]
  end)
  correct_words(facts, "jdk", of_java, true)
  local suspects = missing:select(function(probe)
    return is_open(probe) and (probe.meant or probe.owner)
  end)
  look_on(facts, "jdk", suspects)
end

---The probes of a pattern, one for each of its alternatives.
---@param kind "package"|"class"|"annotation"|"path"|"exclude"|"forbid"
---@param text string
---@return weft.List
function probes.of(kind, text)
  local whole = text
  if (kind == "exclude" or kind == "forbid") and patterns.is_annotation(text) then
    kind, text = "annotation", text:sub(2)
  end
  return weft.list(patterns.alternatives(kind, text)):collect(function(alternative)
    return { text = alternative, kind = kind, whole = whole }
  end)
end

return probes
