-- The parameter model that a file holds: as PICT, as ACTS, as a model of parameters.ecore, or as a feature model.
local notations = require("weft.notations")
local usable = require("weft.validation.usable")
local weft = require("weft")

-- PICT's models have no mark of their own, and are mostly named .txt or .model.
local function format_of(path)
  local source = weft.source(path)
  if require("transforms.notations.parameters.acts").recognise(source) then
    return "acts"
  elseif require("transforms.notations.features.uvl").recognise(source) then
    return "uvl"
  elseif require("transforms.notations.machines.csv").recognise(source) then
    local message = "a model has a line such as 'OS: Linux, macOS' for each parameter; a table of tests goes to --tests"
    weft.raise("file/wrong-kind", path, message)
  end
  local is_open = source.extension == "model" or #notations.rows("reads", nil, source.extension) == 0
  return is_open and not source.head:find("^%s*[<@]") and "pict" or nil
end

local function holds(model, class)
  return model:root() and model:root():isKindOf(class)
end

---@param paths string[] only one can be such a model
---@return any? model for transforms.models.parameters.space; nothing if the files hold something else
---@return boolean? of_features
return function(paths)
  local path = paths[1]
  if weft.file_kind(path) == "folder" then
    return nil
  end
  local model = weft.load(path, { format = format_of(path) })
  if holds(model, "parameters.ParameterModel") then
    if paths[2] then
      weft.raise("argument/count", paths[2], "only one parameter model can be combined at a time")
    end
    return usable(model):root(), false
  elseif #paths == 1 and holds(model, "features.FeatureModel") then
    require("transforms.models.features.tree").check(usable(model):root())
    return require("transforms.models.parameters.from_features")(model:root()), true
  end
  return nil
end
