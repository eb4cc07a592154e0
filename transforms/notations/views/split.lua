-- A file of several architecture views as a model for each.
local weft = require("weft")

local function package_of(root)
  return root:eClass().ePackage
end

local function is_view(root)
  return root:isKindOf("view.View")
end

---The roots of each view. An element outside any view's `elements` goes with the view of its package.
---@return weft.List[]
local function roots_by_view(model)
  local groups = {}
  for _, roots in pairs(model:roots():groupBy(package_of)) do
    local settings, loose = roots:select(is_view), roots:reject(is_view)
    if #settings > 1 and loose[1] then
      weft.raise("view/several", loose[1], "the file has %d views that %s could belong to", #settings, loose[1])
    end
    for index = 1, math.max(#settings, 1) do
      groups[#groups + 1] = weft.list({ settings[index] }):union(loose)
    end
  end
  return groups
end

---@param model weft.Model is left empty if it has several
---@return weft.List models
return function(model)
  local groups = roots_by_view(model)
  if #groups == 1 then
    return weft.list({ model })
  end
  local models = weft.list()
  for index, roots in ipairs(groups) do
    models[index] = weft.model(package_of(roots[1]))
    models[index]:set_roots(roots)
  end
  return models
end
