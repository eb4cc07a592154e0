-- The criteria that viewpoints share. A viewpoint lists those that it wants among its own.
local criteria = {}

for _, family in ipairs({ "mapping", "cycles", "interfaces", "consistency" }) do
  for name, criterion in pairs(require("transforms.conformance.criteria." .. family)) do
    criteria[name] = criterion
  end
end

---An `applies` for a criterion that needs an element of the class, or one with the feature set.
---@param class string
---@param feature? string
---@return fun(view: conform.View): boolean
function criteria.if_any(class, feature)
  return function(view)
    return view:all(class):exists(function(element)
      return not feature or (element:eIsSet(feature) and element[feature] ~= false)
    end)
  end
end

return criteria
