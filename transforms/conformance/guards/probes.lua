-- Looks for what patterns name, in the judged code and then outside it, and for what those that name nothing meant.
-- Each step takes all the patterns at once, so the time grows with their number, not with its product by the names.
local Jdk = require("transforms.conformance.code.jdk")
local Rules = require("transforms.conformance.matching.rules")
local Slips = require("transforms.conformance.matching.slips")
local catalogue = require("transforms.conformance.code.catalogue")
local families = require("transforms.conformance.code.families")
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

---@class conformance.Correction: conformance.Probe
---@field typed? string the word that was a slip; without it, the form of the pattern is wrong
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

---A pattern for members, parted around the member's name.
local function around_member(text)
  return text:match("^([^(]*[.#:])([^.#:(]+)(.*)$")
end

---A class that was not given may have any member but a slip for one that the code uses. `set` is none for `get`.
local function may_have(members, probe)
  local _, name = around_member(probe.text)
  local is_other_form = probe.of and not probe.typed
  return not is_other_form
    and not weft.list(Slips.new(members:collect("name"), "library"):meant(name or "")):exists(function(meant)
      return meant:byte() == name:byte()
    end)
end

local function find_members(code, rules, owners_by_rule)
  local by_class = {}
  local function index(class)
    local by_probe = { all = catalogue.members(code, class) }
    for _, member in ipairs(by_probe.all) do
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
      if by_class[class][probe] or not code:header(class) and may_have(by_class[class].all, probe) then
        probe.members = (probe.members or weft.list()):addAll(by_class[class][probe] or NONE)
        probe.names = probe.names or { class }
      end
      probe.owner = probe.owner or class
    end
  end
end

---The package, and perhaps the start of a class's name, with which all that the probe matches must begin.
local function literal_start(probe)
  return (probe.text:gsub("/", "."):match("^[%l%d_.]*%u?%w*"):gsub("%.%..*", ""))
end

-- To list the JDK's tens of thousands of classes takes ten times as long as the rest of a small check.
local MOST_STARTS = 50

---The names on a shelf that the probes could match.
local function candidates(facts, shelf, list)
  if shelf ~= "jdk" or not facts.library_units or #list > MOST_STARTS then
    return catalogue.names(facts, shelf)
  end
  return weft
    .list(list)
    :collect(literal_start)
    :asSet()
    :collect(function(start)
      return facts:platform_names(start)
    end)
    :asSet()
end

---@return weft.List those that match nothing on the shelf
local function look_on(facts, shelf, list)
  local names = list[1] and candidates(facts, shelf, list) or NONE
  if not names[1] then
    return weft.list(list)
  end
  local rules = rules_of(list)
  local found = catalogue.search(facts, names, rules)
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
    local slips = slips_by_owner[probe.owner] or Slips.new(catalogue.members(code, probe.owner):collect("name"), "own")
    slips_by_owner[probe.owner] = slips
    local start, name, rest = around_member(probe.text)
    local meant = name and slips:meant(name)[1]
    probe.meant = meant and { text = start .. meant .. rest, typed = name, meant_word = meant, kind = probe.kind }
  end
end

---The family of the package that a pattern starts with.
---@param text string
---@return string?
function probes.family(text)
  return families.of((text:match("^[%w_.\x80-\xFF]*"):gsub("%.%..*", "")))
end

---`web` for shop.web, `org.acme.shop` for com.acme.shop, and `com.acme.web` for com.acme.shop.web.
local function in_own_packages(text)
  local texts, family = weft.list({ ".." .. text }), probes.family(text)
  texts:add(text:find("^%l+%.[%w_]+%.[%w_]") and text:gsub("^%l+", "*") or nil)
  return texts:add(family and text:find("^%.[^.]", #family + 1) and family .. "." .. text:sub(#family + 1) or nil)
end

---`socket.h` for net/socket.h, and `src/net` where src is the root.
local function in_own_folders(facts, text)
  local texts = weft.list({ "**/" .. text })
  for _, root in ipairs(facts.options and facts.options.sources or NONE) do
    local _, last = ("/" .. text):find("/" .. weft.path.name(weft.path.absolute(root)) .. "/", 1, true)
    texts:add(last and last <= #text and text:sub(last) or nil)
  end
  return texts
end

---`org.junit.*.fail` and `..printStackTrace` name packages, but may be meant for members.
local function as_member(probe)
  local class, name = probe.text:gsub("%.%.([%w_]+)$", "..*.%1"):match("^(.*%.%*)%.(%l[%w_]*)$")
  local is_likely = name and (name:find("%u") or not (is_open(probe) or probe.text:find("..", 1, true)))
  return probe.kind == "forbid" and is_likely and class .. "#" .. name or nil
end

---What a pattern may be meant for, if its words are right and its form is not.
local function other_forms(facts, shelf, probe)
  local text, texts = probe.text, weft.list({ as_member(probe) })
  local has_start = not is_open(probe) or text:find("^%*[^*]")
  if shelf ~= "own" then
    texts:add(text:find("^%*?%u") and ".." .. text or nil)
  elseif has_start and not may_be_of_jdk(probe) then
    texts:addAll(probe.kind ~= "path" and not text:find("/") and in_own_packages(text) or NONE)
    texts:addAll(next(facts.is_file) and in_own_folders(facts, text) or NONE)
  end
  return texts:collect(function(each)
    return { text = each, kind = probe.kind, of = probe }
  end)
end

---`javax.sql.Connection`: a package that was given lacks the class, and the code uses one of that name.
local function correct_packages(facts, list)
  local packages = list:collect(function(probe)
    local package = probe.text:match("^(%l[%l%d_.]*)%.%u[%w_]*$")
    return package and { text = package .. ".*", kind = "class", of = probe }
  end)
  look_on(facts, "jdk", look_on(facts, "libraries", packages):select(may_be_of_jdk))
  local namesakes = packages:select("shelf"):collect(function(package)
    return { text = ".." .. package.of.text:match("[^.]*$"), kind = "class", of = package.of }
  end)
  adopt(facts, "used", namesakes)
end

local function is_like_java(probe)
  local first = probe.text:match("^(%a+)%.") or ""
  return first == "java" or first ~= "javax" and Slips.new({ "java" }, "own"):meant(first)[1]
end

local function correct(facts, missing)
  correct_members(facts, missing)
  for _, shelf in ipairs({ "own", "used", "libraries", "jdk" }) do
    local open = missing:reject("meant")
    correct_words(facts, shelf, shelf == "jdk" and open:select(may_be_of_jdk) or open, shelf == "own")
    local forms = missing:reject("meant"):collect(function(probe)
      return other_forms(facts, shelf, probe)
    end)
    adopt(facts, shelf, forms)
  end
  correct_words(facts, "jdk", missing:reject("meant"):select(is_like_java), true)
  correct_packages(facts, missing:reject("meant"))
end

---Sets `shelf` on the probes that match something, and `meant` on those that nearly do.
---@param facts conformance.Facts
---@param list conformance.Probe[]
function probes.run(facts, list)
  local missing = look_on(facts, "used", look_on(facts, "own", list))
  -- `..services..` is a slip for the application's package, though some library or the JDK has one of that name.
  local anywhere = missing:select(function(probe)
    return is_open(probe) and not probe.text:find("%u")
  end)
  correct_words(facts, "own", anywhere, true)
  missing = look_on(facts, "libraries", missing:reject("meant"))
  look_on(facts, "jdk", missing:select(may_be_of_jdk))
  missing = missing:reject("shelf")
  correct(facts, missing)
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
  if (kind == "exclude" or kind == "forbid") and patterns.is_annotation(text) then
    kind, text = "annotation", text:sub(2)
  end
  return weft.list(patterns.alternatives(kind, text)):collect(function(alternative)
    return { text = alternative, kind = kind }
  end)
end

return probes
