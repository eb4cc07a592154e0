-- The well-formedness of any view.
local weft = require("weft")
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

shared:constraint("patterns", {
  on = "Named",
  about = "Patterns are well formed",
  check = function(element)
    for _, rule in ipairs(views.rules(element)) do
      if rule.text == "" or (rule.kind ~= "path" and rule.text:find("[%s,;:\\]")) then
        return false, ('\'%s\' is no %s pattern; write several as "a", "b"'):format(rule.text, rule.kind)
      end
    end
    return true
  end,
})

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
