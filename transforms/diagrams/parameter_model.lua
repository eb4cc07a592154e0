-- The parameter model that some files hold or imply. That of diagrams has a parameter for each of their features.
local read_source = require("transforms.combinatorial.source")
local weft = require("weft")

---@param paths string[] one parameter model or feature model, or the diagrams of a product line
---@return any model for transforms.models.parameters.space
---@return boolean? of_features
return function(paths)
  local model, of_features = read_source(paths)
  if model then
    return model, of_features
  end
  local line = require("transforms.diagrams.input.open_diagrams")(paths, {}).line
  if not line.varies then
    weft.raise("file/wrong-kind", paths[1], "there is nothing to combine: no feature is optional or an alternative")
  end
  return require("transforms.models.parameters.from_features")(line.model), true
end
