-- A set of mapping rules, and which of them match a name.
--
-- Every match has a rank, and the highest wins: a class pattern before an annotation before a package or path, then
-- the match that reaches deeper into the name, then the pattern that spells out more, or the nearer annotation.
-- The rules of one kind share a trie, so their number costs a name next to nothing.
local Trie = require("transforms.conformance.matching.trie")
local patterns = require("transforms.conformance.matching.patterns")
local weft = require("weft")

---@class conformance.Rule
---@field kind "package"|"class"|"annotation"|"path"|"member"|"owner" an owner is the class in a pattern for members
---@field text string
---@field written string as the view has it, with any @
---@field element any
---@field number integer its place among the rules
---@field is_external? boolean it is meant for code from outside as well

---@class conformance.Match
---@field rule conformance.Rule
---@field rank integer
---@field scope string the package, folder, class or file that matched, which is the name or lies around it
---@field annotation? string the one that matched
---@field inherited boolean it is a class around the named one that matched

---@class conformance.Rules
---@field all conformance.Rule[]
---@field by_name table<string, conformance.Match[]> what has been looked up
---@field has table<string, boolean> by kind
---@field private tries table<string, conformance.Trie> by kind
---@field private waiting table<string, conformance.Rule[]> by kind, those that are not yet in its trie
---@field private by_package table<string, conformance.Match[]>
---@field private is_open table<string, boolean> by package
---@field private by_owner table<string, conformance.Match[]>
---@field private by_annotation table<string, conformance.Match[]>
local Rules = {}
Rules.__index = Rules

Rules.KINDS = { "package", "class", "annotation", "path" }

local PRECEDENCE = { package = 0, path = 0, annotation = 1, class = 2, member = 2, owner = 2 }
local NEAREST = (1 << 20) - 1
local NONE = {}

---@return conformance.Rules
function Rules.new()
  local self = { all = {}, has = {}, tries = {}, waiting = {}, by_name = {}, by_package = {} }
  self.by_annotation, self.by_owner, self.is_open = {}, {}, {}
  for kind in pairs(PRECEDENCE) do
    self.tries[kind], self.waiting[kind] = Trie.new(), {}
  end
  return setmetatable(self, Rules)
end

---@return conformance.Rule
function Rules:add(kind, text, element)
  local rule = { kind = kind, text = text, written = text, element = element, number = #self.all + 1 }
  self.all[rule.number], self.has[kind] = rule, true
  table.insert(self.waiting[kind], rule)
  return rule
end

---Adds a pattern of `exclude` or `forbid`, which does not say its kind.
---@param takes_members? boolean
function Rules:add_any(text, element, takes_members)
  if patterns.is_annotation(text) then
    self:add("annotation", text:sub(2), element).written = text
    return
  end
  if takes_members and patterns.member(text).spellings[1] then
    self:add("member", text, element)
    self:add("owner", text, element)
    if patterns.member(text).is_explicit then
      return
    end
  end
  for _, kind in ipairs({ "package", "class", "path" }) do
    self:add(kind, text, element)
  end
end

---@param texts string[]? patterns that do not say their kind
---@return conformance.Rules
function Rules.of(texts)
  local self = Rules.new()
  for _, text in ipairs(texts or {}) do
    local flaw = patterns.flaw("exclude", text)
    if flaw then
      weft.raise("option/value", nil, "%s", flaw)
    end
    self:add_any(text)
  end
  return self
end

---The patterns of a kind are compiled when first needed: most code has classes or files, and not both.
---@private
---@return conformance.Trie
function Rules:trie(kind)
  local waiting = self.waiting[kind]
  if waiting[1] then
    for _, rule in ipairs(waiting) do
      for _, spelling in ipairs(patterns[kind](rule.text).spellings) do
        self.tries[kind]:add(spelling.steps, { rule = rule, literals = spelling.literals })
      end
    end
    self.waiting[kind] = {}
  end
  return self.tries[kind]
end

local function rank(kind, depth, literals)
  return PRECEDENCE[kind] << 40 | depth << 20 | literals
end

local function in_order(a, b)
  return a.rule.number < b.rule.number
end

---The best match of each rule with a start of the segments, or with all of them.
---@private
---@param separator? string between the segments of a start; without it, only the whole counts
---@return conformance.Match[]
function Rules:walk(kind, segments, separator)
  local matches, by_rule = {}, {}
  self:trie(kind):walk(segments, function(entries, depth)
    for _, entry in ipairs((separator or depth == #segments) and entries or NONE) do
      local match = by_rule[entry.rule]
      if not match then
        match = { rule = entry.rule, rank = -1, inherited = false }
        by_rule[entry.rule], matches[#matches + 1] = match, match
      end
      local own = rank(kind, separator and depth or 0, entry.literals)
      if own > match.rank then
        match.rank, match.scope = own, separator and table.concat(segments, separator, 1, depth)
      end
    end
  end)
  if matches[2] then
    table.sort(matches, in_order)
  end
  return matches
end

local package_of = patterns.package_of

local function append(matches, more)
  return table.move(more, 1, #more, #matches + 1, matches)
end

---@param package string
---@return conformance.Match[]
function Rules:match_package(package)
  local matches = self.by_package[package] or self:walk("package", patterns.name_segments(package), ".")
  self.by_package[package] = matches
  return matches
end

---The rules that match the name of an annotation.
---@param name string
---@return conformance.Match[]
function Rules:match_annotation(name)
  local matches = self.by_annotation[name] or self:walk("annotation", patterns.class_segments(name))
  self.by_annotation[name] = matches
  return matches
end

---The rules for members that match this very class, whatever the member.
---@param class string
---@return conformance.Match[]
function Rules:match_owner(class)
  if self.has.owner and not self.by_owner[class] then
    local is_open = self:may_name_class_in(package_of(class))
    self.by_owner[class] = is_open and self:walk("owner", patterns.class_segments(class)) or NONE
  end
  return self.by_owner[class] or NONE
end

---The rules that match a member of this very class. What Kotlin appends to a name does not count.
---@param class string
---@param name string
---@param descriptor string
---@return conformance.Match[]
function Rules:match_member(class, name, descriptor)
  local segments = patterns.class_segments(class)
  segments[#segments + 1] = name == "<init>" and patterns.CONSTRUCTOR or name:match("^.[^$-]*")
  return weft.list(self:walk("member", segments)):select(function(match)
    match.scope = class
    return patterns.fits_descriptor(patterns.member(match.rule.text), descriptor)
  end)
end

local function ignore() end

---Whether a rule for classes or members could match in the package.
---@private
function Rules:may_name_class_in(package)
  if self.is_open[package] == nil then
    local segments = patterns.name_segments(package)
    self.is_open[package] = self:trie("class"):walk(segments, ignore) or self:trie("owner"):walk(segments, ignore)
  end
  return self.is_open[package]
end

---Whether no meta-annotation of the class could give a better match.
---@param match conformance.Match
function Rules.beats_meta_annotations(match)
  return match.rule.kind == "class" or (match.rank & NEAREST == NEAREST and not match.inherited)
end

---Only a rule that is meant for code from outside sees the annotations of a library.
---@private
function Rules:add_annotated(matches, class, depth, facts)
  local is_given = facts.by_name[class] ~= nil
  if self.has.external == nil then
    self.has.external = weft.list(self.all):exists(function(rule)
      return rule.kind == "annotation" and rule.is_external
    end)
  end
  for _, carried in ipairs((is_given or self.has.external) and facts:annotations_of(class) or NONE) do
    for _, match in ipairs(self:match_annotation(carried.name)) do
      if is_given or match.rule.is_external then
        local own = rank("annotation", depth, math.max(NEAREST - carried.distance, 0))
        matches[#matches + 1] = { rule = match.rule, rank = own, annotation = carried.name }
      end
    end
  end
end

---The result may be shared between names, and must not be changed.
---@param name string a binary name
---@param facts conformance.Facts
---@return conformance.Match[]
function Rules:match_class(name, facts)
  local package = package_of(name)
  local of_package, is_open = self:match_package(package), self.has.class and self:may_name_class_in(package)
  if not (is_open or self.has.annotation) then
    return of_package
  end
  local matches = {}
  local _, depth = name:gsub("%$", "")
  local class = name
  while class do
    local own = is_open and self:walk("class", patterns.class_segments(class)) or {}
    for _, match in ipairs(own) do
      match.rank = match.rank | depth << 20
    end
    if self.has.annotation and facts.annotations_of then
      self:add_annotated(own, class, depth, facts)
    end
    for _, match in ipairs(own) do
      match.scope, match.inherited, matches[#matches + 1] = class, class ~= name, match
    end
    class, depth = class:match("^(.*)%$"), depth - 1
  end
  return #matches == 0 and of_package or append(matches, of_package)
end

---@param path string
---@return conformance.Match[]
function Rules:match_file(path)
  return append(self:walk("path", patterns.path_segments(path), "/"), self:match_package(path:match("^(.*)/") or ""))
end

---A module from outside goes by a name with dots, as a class does. An external element may have it as a package or a
---path too. No other may, or a folder json/ would pass for the library `json`.
---@private
function Rules:match_module(name, facts)
  local whole = self:walk("package", patterns.name_segments(name), ".")
  local matches = append({}, self:match_class(name, facts))
  for _, match in ipairs(append(whole, self:walk("path", patterns.path_segments(name), "/"))) do
    matches[#matches + 1] = match.rule.is_external and match or nil
  end
  return matches
end

---The matches of a class or a file, which are remembered: one set of rules serves one set of facts.
---@param name string
---@param facts conformance.Facts
---@return conformance.Match[]
function Rules:match(name, facts)
  local matches = self.by_name[name]
  if matches then
    return matches
  elseif not facts.is_file[name] then
    matches = self:match_class(name, facts)
  elseif facts.is_module[name] then
    matches = self:match_module(name, facts)
  else
    matches = self:match_file(name)
  end
  self.by_name[name] = matches
  return matches
end

return Rules
