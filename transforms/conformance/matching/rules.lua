-- A set of mapping rules, and which of them match a name.
--
-- Every match has a rank, and the highest wins: a class pattern before an annotation before a package or path, then
-- the match that reaches deeper into the name, then the pattern that spells out more. Rules without wildcards are
-- looked up by name, so their number costs nothing.
local patterns = require("transforms.conformance.matching.patterns")

---@class conformance.Rule
---@field kind "package"|"class"|"annotation"|"path"
---@field text string
---@field element weft.Object
---@field pattern conformance.Pattern
---@field is_external? boolean its element stands for code from outside

---@class conformance.Match
---@field rule conformance.Rule
---@field rank integer
---@field inherited boolean it is a class around the named one that matched

---@class conformance.Rules
---@field all conformance.Rule[]
---@field by_name table<string, conformance.Match[]> what has been looked up
---@field private exact table<string, table<string, conformance.Rule[]>> by kind and name
---@field private wild table<string, conformance.Rule[]> by kind
---@field private by_package table<string, conformance.Match[]>
---@field private has table<string, boolean> by kind
local Rules = {}
Rules.__index = Rules

Rules.KINDS = { "package", "class", "annotation", "path" }

local PRECEDENCE = { package = 0, path = 0, annotation = 1, class = 2 }
local NONE = {}

function Rules.new()
  local self = setmetatable({ all = {}, exact = {}, wild = {}, by_name = {}, by_package = {}, has = {} }, Rules)
  for _, kind in ipairs(Rules.KINDS) do
    self.exact[kind], self.wild[kind] = {}, {}
  end
  return self
end

function Rules:add(kind, text, element)
  local pattern = patterns[kind == "annotation" and "class" or kind](text)
  local rule = { kind = kind, text = text, element = element, pattern = pattern }
  local list = self.wild[kind]
  if pattern.exact then
    list = self.exact[kind][pattern.exact] or {}
    self.exact[kind][pattern.exact] = list
  end
  list[#list + 1] = rule
  self.all[#self.all + 1] = rule
  self.has[kind] = true
  return rule
end

---Adds a pattern of `exclude` or `forbid`, which does not say its kind.
function Rules:add_any(text, element)
  if text:sub(1, 1) == "@" then
    self:add("annotation", text:sub(2), element)
    return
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
    self:add_any(text)
  end
  return self
end

local function add_match(matches, rule, depth, inherited)
  local literals = rule.kind == "annotation" and 0 or rule.pattern.literals
  local rank = PRECEDENCE[rule.kind] << 40 | depth << 20 | literals
  matches[#matches + 1] = { rule = rule, rank = rank, inherited = inherited }
end

---@private
function Rules:match_prefixes(matches, kind, segments, separator)
  for depth = 0, #segments do
    for _, rule in ipairs(self.exact[kind][table.concat(segments, separator, 1, depth)] or NONE) do
      add_match(matches, rule, depth, false)
    end
  end
  for _, rule in ipairs(self.wild[kind]) do
    local depth = patterns.depth(rule.pattern, segments)
    if depth then
      add_match(matches, rule, depth, false)
    end
  end
  return matches
end

---@private
function Rules:match_whole(matches, kind, name, depth, inherited)
  for _, rule in ipairs(self.exact[kind][name:gsub("%$", ".")] or NONE) do
    add_match(matches, rule, depth, inherited)
  end
  for _, rule in ipairs(self.wild[kind]) do
    if patterns.matches_class(rule.text, name) then
      add_match(matches, rule, depth, inherited)
    end
  end
end

---@param package string
---@return conformance.Match[]
function Rules:match_package(package)
  local matches = self.by_package[package] or self:match_prefixes({}, "package", patterns.name_segments(package), ".")
  self.by_package[package] = matches
  return matches
end

---The result may be shared between names, and must not be changed.
---@param name string a binary name
---@param known table<string, conformance.Unit> where annotations are looked up
---@return conformance.Match[]
function Rules:match_class(name, known)
  local of_package = self:match_package(name:match("^(.*)%.") or "")
  if not self.has.class and not self.has.annotation then
    return of_package
  end
  local matches = {}
  local _, depth = name:gsub("%$", "")
  local class = name
  while class do
    self:match_whole(matches, "class", class, depth, class ~= name)
    for _, annotation in ipairs(self.has.annotation and known[class] and known[class].annotations or NONE) do
      self:match_whole(matches, "annotation", annotation, depth, class ~= name)
    end
    class, depth = class:match("^(.*)%$"), depth - 1
  end
  return #matches == 0 and of_package or table.move(of_package, 1, #of_package, #matches + 1, matches)
end

---@param path string
---@return conformance.Match[]
function Rules:match_file(path)
  local of_folder = self:match_package(path:match("^(.*)/") or "")
  local matches = self:match_prefixes({}, "path", patterns.path_segments(path), "/")
  return table.move(of_folder, 1, #of_folder, #matches + 1, matches)
end

---A module from outside goes by a name with dots, as a class does. An external element may have it as a package or a
---path too. No other may, or a folder json/ would pass for the library `json`.
---@private
function Rules:match_module(name, known)
  local whole = self:match_prefixes({}, "package", patterns.name_segments(name), ".")
  self:match_prefixes(whole, "path", patterns.path_segments(name), "/")
  local matches = self:match_class(name, known)
  matches = table.move(matches, 1, #matches, 1, {})
  for _, match in ipairs(whole) do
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
    matches = self:match_class(name, facts.by_name)
  elseif facts.is_module[name] then
    matches = self:match_module(name, facts.by_name)
  else
    matches = self:match_file(name)
  end
  self.by_name[name] = matches
  return matches
end

return Rules
