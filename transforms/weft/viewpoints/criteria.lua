-- The criteria that viewpoints share. A viewpoint lists those that it wants among its own.
local tables = require("weft.tables")

local criteria = tables.merge(
  require("transforms.conformance.criteria.mapping"),
  require("transforms.conformance.criteria.forbidden"),
  require("transforms.conformance.criteria.cycles"),
  require("transforms.conformance.criteria.interfaces"),
  require("transforms.conformance.criteria.consistency")
)

---A criterion that judges the references from one part to another.
---@param id string
---@param about string
---@param forbids fun(from: weft.Object, to: weft.Object, view: conformance.View): boolean|string|nil
---@return conformance.Criterion
function criteria.of_references(id, about, forbids)
  return { id = id, category = "divergence", evidence = "bytecode", about = about, forbids = forbids }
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
