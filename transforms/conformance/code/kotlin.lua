-- What a Kotlin class file tells only together with other classes.
local hierarchy = require("transforms.conformance.code.hierarchy")
local tables = require("weft.tables")
local weft = require("weft")

local kotlin = {}

local STATIC = hierarchy.STATIC

-- Stands for an inline function of a class that was not given.
local UNKNOWN = { { descriptor = "()V", flags = 0 } }

---@param unit conformance.Unit
function kotlin.wrote(unit)
  return unit.annotations ~= nil and weft.list(unit.annotations):includes("kotlin.Metadata")
end

---Makes calls of the uses of inline functions. A class file has only their names, so each overload counts.
---@param code conformance.Code
---@param uses weft.ClassUse[]
---@return weft.ClassUse[]
function kotlin.with_inlined_calls(code, uses)
  local resolved = {}
  for _, use in ipairs(uses) do
    if use.kind == "inline" and use.target_member then
      local class = code:class(use.target)
      local overloads = weft.list(class and class.methods or {}):select(function(method)
        return method.name == use.target_member
      end)
      for _, method in ipairs(overloads[1] and overloads or UNKNOWN) do
        local kind = method.flags & STATIC == 0 and "call" or "static-call"
        resolved[#resolved + 1] = tables.merge(use, { kind = kind, target_descriptor = method.descriptor })
      end
    else
      resolved[#resolved + 1] = use
    end
  end
  return resolved
end

---Whether a name that a unit refers to may be a type alias, for which there is no class to be given.
---@param code conformance.Code
---@param unit conformance.Unit
---@param name string
function kotlin.may_be_alias(code, unit, name)
  local uses = kotlin.wrote(unit) and not code:header(name) and code:uses(unit, { [name] = true }) or {}
  return #uses > 0 and weft.list(uses):forAll(function(use)
    return use.kind == "declared-type"
  end)
end

return kotlin
