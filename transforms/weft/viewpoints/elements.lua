-- What a criterion or a constraint may ask about an element of any view.
local views = require("transforms.conformance.views")

local elements = {
  is_external = views.is_external,
  is_mapped = views.is_mapped,
  is_within = views.is_within,
  parent = views.parent,
  qualified_name = views.qualified_name,
}

---The nearest element around this one that has a mapping.
---@param element weft.Object
---@return weft.Object?
function elements.mapped_parent(element)
  local parent = views.parent(element)
  return parent and (views.is_mapped(parent) and parent or elements.mapped_parent(parent))
end

return elements
