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

---Copies roots together, so that their references to one another stay among the copies.
local function copy_of(roots)
  local model, copies = weft.model(package_of(roots[1])), {}
  for _, root in ipairs(roots) do
    local copy = weft.copy(root, model)
    local inner = copy:eAllContents():including(copy)
    for index, original in ipairs(root:eAllContents():including(root)) do
      copies[original] = inner[index]
    end
  end
  for original, copy in pairs(copies) do
    for _, feature in ipairs(weft.features(original)) do
      if feature.kind == "reference" and not feature.containment and original:eIsSet(feature.name) then
        local targets = weft.list():union(feature.many and original[feature.name] or { original[feature.name] })
        targets = targets:collect(function(target)
          return copies[target] or target
        end)
        copy[feature.name] = feature.many and targets or targets[1]
      end
    end
  end
  return model
end

---@param model weft.Model
---@return weft.List models itself if it is one view, else copies
return function(model)
  local groups = roots_by_view(model)
  local models = weft.list()
  for index, roots in ipairs(groups) do
    models[index] = #groups == 1 and model or copy_of(roots)
  end
  return models
end
