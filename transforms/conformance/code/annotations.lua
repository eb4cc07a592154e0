-- Which annotations a class or a member has: its own, those on them in turn, and those that a class inherits.
local hierarchy = require("transforms.conformance.code.hierarchy")
local patterns = require("transforms.conformance.matching.patterns")
local weft = require("weft")

local annotations = {}

local NONE = {}

-- What a class inherits is further from it than any annotation on its own annotations.
local GENERATION = 1 << 8

---@class conformance.Carried an annotation that a declaration has
---@field name string
---@field distance integer 0 if it stands on the declaration itself

---@alias conformance.Annotated { annotations: string[]?, name: string?, descriptor: string? } a class or a member

local memories = setmetatable({}, { __mode = "k" })

local function memory_of(code)
  memories[code] = memories[code] or { meaning = {}, heritage = {} }
  return memories[code]
end

---Whether an annotation on another says something of all that has the other. Those of the language itself, such as
---@Retention and @Deprecated, speak of the annotation alone.
---@param name string
function annotations.passes_on(name)
  return not (name:find("^java%.lang%.") or name:find("^kotlin%.") or name:find("^scala%."))
end

---An annotation, and then its meta-annotations, nearest first.
---@param code conformance.Code
---@param name string
---@return conformance.Carried[]
function annotations.meaning(code, name)
  local known = memory_of(code).meaning
  if not known[name] then
    local queue, seen = { { name = name, distance = 0 } }, { [name] = true }
    for _, current in ipairs(queue) do
      local header = annotations.passes_on(current.name) and code:header(current.name)
      for _, meta in ipairs(header and header.annotations or NONE) do
        if not seen[meta] and annotations.passes_on(meta) then
          seen[meta], queue[#queue + 1] = true, { name = meta, distance = current.distance + 1 }
        end
      end
    end
    known[name] = queue
  end
  return known[name]
end

local function is_inherited(code, name)
  local header = annotations.passes_on(name) and code:header(name)
  return header and weft.list(header.annotations):includes("java.lang.annotation.Inherited")
end

local function add_further(found, carried, further)
  for _, each in ipairs(carried) do
    found[#found + 1] = further == 0 and each or { name = each.name, distance = each.distance + further }
  end
end

---What a class passes on to its subclasses.
---@return conformance.Carried[]
local function heritage(code, name)
  local known = memory_of(code).heritage
  if not known[name] then
    local found, seen, class, further = {}, {}, name, GENERATION
    while class and not seen[class] and not class:find("^java%.") do
      local header = code:header(class)
      for _, own in ipairs(header and header.annotations or NONE) do
        add_further(found, is_inherited(code, own) and annotations.meaning(code, own) or NONE, further)
      end
      seen[class], class, further = true, header and header.super, further + GENERATION
    end
    known[name] = found
  end
  return known[name]
end

---All the annotations of a declaration. An annotation type has only its own: it is no instance of what it stands for.
---@param code conformance.Code
---@param declaration conformance.Annotated
---@return conformance.Carried[]
function annotations.of(code, declaration)
  local class = declaration.name and not declaration.descriptor and code:header(declaration.name)
  local is_annotation = class and class.flags & hierarchy.ANNOTATION ~= 0
  local found = {}
  for _, name in ipairs(declaration.annotations or NONE) do
    add_further(found, is_annotation and { { name = name, distance = 0 } } or annotations.meaning(code, name), 0)
  end
  add_further(found, class and class.super and heritage(code, class.super) or NONE, 0)
  return found
end

---Whether a pattern matches one of the annotations of a declaration.
---@param code conformance.Code
---@param declaration conformance.Annotated
---@param pattern string
---@return boolean
function annotations.has(code, declaration, pattern)
  return patterns.matches_any(pattern, weft.list(annotations.of(code, declaration)):collect("name"))
end

---Whether the class, or a field or method of it, has such an annotation.
---@param code conformance.Code
---@param unit conformance.Unit
---@param pattern string
---@return boolean
function annotations.carried(code, unit, pattern)
  local class = unit.index and code:class(unit.name)
  if not class then
    return false
  end
  for _, declarations in ipairs({ { class }, class.fields, class.methods }) do
    for _, declaration in ipairs(declarations) do
      if (declaration == class or declaration.annotations[1]) and annotations.has(code, declaration, pattern) then
        return true
      end
    end
  end
  return false
end

---The annotations of a declaration that were not given, so that their meta-annotations are unknown.
---@param code conformance.Code
---@param declaration conformance.Annotated
---@return string[]
function annotations.unread(code, declaration)
  local names = {}
  for _, each in ipairs(annotations.of(code, declaration)) do
    local is_unread = annotations.passes_on(each.name) and not code:header(each.name)
    names[#names + 1] = is_unread and not each.name:find("^java%.") and each.name or nil
  end
  return names
end

return annotations
