-- The names of all that a pattern could be meant for, by where they are from, and what some rules match among them.
local annotations = require("transforms.conformance.code.annotations")
local hierarchy = require("transforms.conformance.code.hierarchy")
local tables = require("weft.tables")
local weft = require("weft")

local catalogue = {}

local NONE = {}

---@alias conformance.Shelf "own"|"used"|"libraries"|"jdk"

local SHELVES = {}

---With what is excluded: a pattern may well name it.
function SHELVES.own(facts)
  local names = {}
  for _, unit in ipairs(facts.units) do
    names[#names + 1] = not unit.is_nested and unit.name or nil
  end
  return names
end

---What the code refers to outside itself, and the meta-annotations of its classes.
function SHELVES.used(code)
  local names, seen = {}, {}
  local function add(name)
    local is_own = code.by_name[name] and not code.by_name[name].is_nested
    names[#names + 1] = not (seen[name] or is_own) and name or nil
    seen[name] = true
  end
  for _, unit in ipairs(code.units) do
    local is_read = not unit.is_nested and (unit.index or unit.imports)
    for _, target in ipairs(is_read and code:targets(unit) or NONE) do
      if not seen[target] then
        add(target)
      end
    end
    for _, annotation in ipairs(is_read and unit.annotations or NONE) do
      for _, carried in ipairs(annotations.meaning(code, annotation)) do
        add(carried.name)
      end
    end
  end
  return names
end

function SHELVES.libraries(code)
  return weft.list(code.units):select("is_nested"):union(code:library_units()):collect("name")
end

function SHELVES.jdk(code)
  return weft.list(code.units):exists("index") and code:platform_names() or NONE
end

local shelves_by_facts = setmetatable({}, { __mode = "k" })

---@param facts conformance.Facts files that are no code have only their own names
---@param shelf conformance.Shelf
---@return string[]
function catalogue.names(facts, shelf)
  local shelves = shelves_by_facts[facts] or {}
  shelves_by_facts[facts] = shelves
  if not shelves[shelf] then
    shelves[shelf] = (shelf == "own" or facts.library_units) and SHELVES[shelf](facts) or NONE
  end
  return shelves[shelf]
end

---For each rule, the names that it matches. Most packages are passed over as a whole.
---@param facts conformance.Facts
---@param shelf conformance.Shelf
---@param rules conformance.Rules with none for annotations
---@return table<conformance.Rule, string[]>
function catalogue.search(facts, shelf, rules)
  local found, is_open = {}, {}
  local function add(matches, name)
    for index = 1, #matches do
      tables.append(found, not matches[index].inherited and matches[index].rule, name)
    end
  end
  for _, name in ipairs(rules.all[1] and catalogue.names(facts, shelf) or NONE) do
    if facts.is_file[name] then
      add(rules:match(name, facts), name)
    else
      local package = name:match("^(.*)%.") or ""
      if is_open[package] == nil then
        is_open[package] = rules:may_name_class_in(package)
      end
      add(is_open[package] and rules:match(name, facts) or rules:match_package(package), name)
      add(is_open[package] and rules:match_owner(name) or NONE, name)
    end
  end
  return found
end

---The fields, methods and constructors of a class, with the fields and methods that it inherits.
---@param code conformance.Code
---@param name string
---@return weft.List members
function catalogue.members(code, name)
  return weft.list({ name }):union(hierarchy.supertypes(code, name)):collect(function(each)
    local class = code:class(each) or { fields = NONE, methods = NONE }
    return weft.list(class.fields):union(class.methods):select(function(member)
      return each == name or member.name ~= "<init>"
    end)
  end)
end

return catalogue
