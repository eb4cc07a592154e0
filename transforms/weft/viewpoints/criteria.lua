-- The criteria that viewpoints share. A viewpoint lists those that it wants among its own.
local criteria = {}

local FAMILIES = {
  require("transforms.conformance.criteria.mapping"),
  require("transforms.conformance.criteria.cycles"),
  require("transforms.conformance.criteria.interfaces"),
  require("transforms.conformance.criteria.consistency"),
}

for _, family in ipairs(FAMILIES) do
  for name, criterion in pairs(family) do
    criteria[name] = criterion
  end
end

---An `applies` for a criterion that needs an element of the class, or one with the feature set.
---@param class string
---@param feature? string
---@return fun(view: conformance.View): boolean
function criteria.if_any(class, feature)
  return function(view)
    return view:all(class):exists(function(element)
      return not feature or (element:eIsSet(feature) and element[feature] ~= false)
    end)
  end
end

return criteria
