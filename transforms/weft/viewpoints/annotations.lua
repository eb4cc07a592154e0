-- The annotations that a view names, which must be annotations that the code knows.
local classes = require("weft.viewpoints.classes")
local weft = require("weft")

local annotations = {}

---Whether the annotation is one that the pattern matches, or is composed of one.
---@param check conformance.Check
---@param name string
---@param pattern string
---@return boolean
function annotations.is(check, name, pattern)
  return check:is_annotated({ annotations = { name } }, pattern)
end

local function is_annotation(code, name)
  return classes.has_flag(code, name, classes.ANNOTATION)
end

local function in_use(check)
  local used = {}
  for _, unit in ipairs(check.mapping.units) do
    local class = unit.index and check.code:class(unit.name)
    for _, declaration in ipairs(class and weft.list({ class }):union(class.fields):union(class.methods) or {}) do
      table.move(declaration.annotations, 1, #declaration.annotations, #used + 1, used)
      for _, annotation in ipairs(declaration.parameter_annotations or {}) do
        used[#used + 1] = annotation.type
      end
    end
  end
  return weft.list(used):asSet()
end

local function is_given(check, units, pattern)
  return weft.list(units):exists(function(unit)
    return classes.matches_any(pattern, { unit.name }) and is_annotation(check.code, unit.name)
  end)
end

local function suggestion(check, pattern)
  local own = weft.list(check.code.units):collect("name"):select(function(name)
    return is_annotation(check.code, name)
  end)
  local names = check:once(in_use):union(own):collect(function(name)
    local is_qualified = pattern:find("^[^.]+%.")
    return is_qualified and name or ".." .. name:match("[^.$]*$")
  end)
  return weft.suggest(pattern, names:asSet())
end

---Whether a feature's pattern matches an annotation that was given or that the code uses. If not, reports that.
---@param check conformance.Check
---@param holder weft.Object an element, or the settings
---@param feature string
---@param is? fun(check: conformance.Check, name: string, pattern: string): any instead of `annotations.is`
---@return boolean
function annotations.require_known(check, holder, feature, is)
  local pattern = holder[feature]
  local is_known = is_given(check, check.code.units, pattern)
    or check:once(in_use):exists(function(name)
      return (is or annotations.is)(check, name, pattern)
    end)
    or is_given(check, check.code:library_units(), pattern)
  if not is_known then
    local subject = { element = holder, about = feature .. " " .. pattern, matches_nothing = true }
    check:report(subject, "%s '%s' matches no annotation%s", feature, pattern, suggestion(check, pattern))
  end
  return is_known
end

return annotations
