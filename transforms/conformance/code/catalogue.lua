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
  return code:platform_names()
end

local memories = setmetatable({}, { __mode = "k" })

local function remembered(facts, compute)
  local memory = memories[facts] or {}
  memories[facts] = memory
  memory[compute] = memory[compute] or compute(facts)
  return memory[compute]
end

---@param facts conformance.Facts files that are no code have only their own names
---@param shelf conformance.Shelf
---@return string[]
function catalogue.names(facts, shelf)
  return (shelf == "own" or facts.library_units) and remembered(facts, SHELVES[shelf]) or NONE
end

---For each rule, the names that it matches.
---@param facts conformance.Facts
---@param names string[] those of a shelf
---@param rules conformance.Rules with none for annotations
---@return table<conformance.Rule, string[]>
function catalogue.search(facts, names, rules)
  local found = {}
  local function add(matches, name)
    for index = 1, #matches do
      tables.append(found, not matches[index].inherited and matches[index].rule, name)
    end
  end
  for _, name in ipairs(rules.all[1] and names or NONE) do
    add(rules:match(name, facts), name)
    add(not facts.is_file[name] and rules:match_owner(name) or NONE, name)
  end
  return found
end

local function users_by_class(code)
  local users = {}
  for _, unit in ipairs(weft.list(code.units):select("index")) do
    tables.append(users, unit.name, unit)
    for _, target in ipairs(code:targets(unit)) do
      tables.append(users, target, unit)
    end
  end
  return users
end

local function used_members(code, class)
  return weft.list(remembered(code, users_by_class)[class]):collect(function(unit)
    return weft.list(code:uses(unit, { [class] = true })):collect(function(use)
      return use.target_descriptor and { name = use.target_member, descriptor = use.target_descriptor }
    end)
  end)
end

---The fields, methods and constructors of a class, with the fields and methods that it inherits. Where classes were
---not given, the members that the code uses stand in for theirs.
---@param code conformance.Code
---@param name string
---@return weft.List members
function catalogue.members(code, name)
  local lineage = weft.list({ name }):union(hierarchy.supertypes(code, name))
  local members = lineage:collect(function(each)
    local class = code:class(each) or { fields = NONE, methods = NONE }
    return weft.list(class.fields):union(class.methods):select(function(member)
      return each == name or member.name ~= "<init>"
    end)
  end)
  local is_known = code:header(name) and not hierarchy.unread_supertype(code, name)
  return is_known and members or members:union(used_members(code, name))
end

return catalogue
