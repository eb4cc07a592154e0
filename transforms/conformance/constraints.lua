-- The well-formedness of any view.
local weft = require("weft")
local patterns = require("transforms.conformance.matching.patterns")
local views = require("transforms.conformance.views")

local constraints = {}

local shared = weft.validation({ from = "view" })

shared:constraint("unique-names", {
  about = "Elements of one kind and parent have different names",
  check = function(model, run)
    local seen = {}
    for _, element in ipairs(model:all("view.Named")) do
      local key = weft.class_name(element) .. " " .. views.qualified_name(element)
      if element.name and seen[key] and not element:isKindOf("view.Detail") then
        run:report(element, "%s is declared twice", element)
      end
      seen[key] = true
    end
  end,
})

local function report_flaws(run, holder, kind, texts)
  for _, text in ipairs(type(texts) == "string" and { texts } or texts or {}) do
    local flaw = patterns.flaw(kind, text)
    if flaw then
      run:report(holder, "%s", flaw)
    end
  end
end

shared:constraint("patterns", {
  about = "Patterns are well formed",
  check = function(model, run)
    for _, settings in ipairs(model:all("view.View")) do
      local is_of_code = settings:isKindOf("view.CodeView")
      report_flaws(run, settings, is_of_code and "exclude" or "path", settings.exclude)
      report_flaws(run, settings, "forbid", is_of_code and settings.forbid or nil)
    end
    for _, element in ipairs(model:all("view.Named")) do
      for _, rule in ipairs(views.rules(element)) do
        report_flaws(run, element, rule.kind, rule.text)
      end
      report_flaws(run, element, "forbid", element:isKindOf("view.Element") and element.forbid or nil)
    end
  end,
})

---A constraint that a feature, of one value or many, holds well-formed patterns.
---@param class string of elements, or of the settings
---@param feature string
---@param kind "package"|"class"|"annotation"|"path"|"name"|"exclude"|"forbid"
---@return weft.Constraint
function constraints.patterns(class, feature, kind)
  return {
    about = ("The patterns in `%s` are well formed"):format(feature),
    check = function(model, run)
      for _, holder in ipairs(model:all(class)) do
        report_flaws(run, holder, kind, holder[feature])
      end
    end,
  }
end

---A constraint that the instances of a class stand inside another element.
---@param class string
---@param holder string how a message calls that element
---@return weft.Constraint
function constraints.contained(class, holder)
  return {
    on = class,
    about = ("Every %s is in its %s"):format(class:lower(), holder),
    check = function(element)
      return views.parent(element), ("%s is in no %s"):format(element, holder)
    end,
  }
end

shared:constraint("detail-has-element", constraints.contained("Detail", "element"))

---A validation that starts with the constraints of every view.
---@param package? string the viewpoint's
---@return weft.Validation
function constraints.new(package)
  local validation = weft.validation({ from = package })
  validation:include(shared)
  return validation
end

return constraints
