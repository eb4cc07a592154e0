-- Which annotations a class or a member has.
local patterns = require("transforms.conformance.matching.patterns")
local weft = require("weft")

local annotations = {}

---Whether a pattern matches one of the annotations of a declaration.
---@param _code conformance.Code
---@param declaration { annotations: string[]? } a unit, a class or a member
---@param pattern string
---@return boolean
function annotations.has(_code, declaration, pattern)
  return patterns.matches_any(pattern, declaration.annotations)
end

---Whether the class, or a field or method of it, has such an annotation.
---@param code conformance.Code
---@param unit conformance.Unit
---@param pattern string
function annotations.carried(code, unit, pattern)
  local class = unit.index and patterns.matches_any(pattern, code:targets(unit)) and code:class(unit.name)
  return class
    and weft.list({ class }):union(class.fields):union(class.methods):exists(function(declaration)
      return annotations.has(code, declaration, pattern)
    end)
end

return annotations
