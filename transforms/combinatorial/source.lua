-- The parameter model that a file holds or implies.
local usable = require("weft.validation.usable")
local weft = require("weft")

local function is_listed(extension)
  return weft.list(require("transforms.formats")):exists(function(row)
    return row.reads and weft.list(row.extensions):includes(extension)
  end)
end

-- PICT's models have no mark of their own, and are mostly named .txt or .model.
local function format_of(path)
  local source = weft.source(path)
  if require("transforms.notations.parameters.acts").recognise(source) then
    return "acts"
  elseif require("transforms.notations.features.uvl").recognise(source) then
    return "uvl"
  elseif require("transforms.notations.machines.csv").recognise(source) then
    weft.fail(
      path,
      "a model has a line such as 'OS: Linux, macOS' for each parameter; a table of tests goes to --tests"
    )
  end
  local is_open = source.extension == "model" or not is_listed(source.extension)
  return is_open and not source.head:find("^%s*[<@]") and "pict" or nil
end

local function holds(model, class)
  return model and model:root() and model:root():isKindOf(class)
end

---@param paths string[] one model, or the diagrams of a product line
---@return any model for transforms.models.parameters.space
---@return boolean of_features
return function(paths)
  local path = paths[1]
  local model = weft.file_kind(path) ~= "folder" and weft.load(path, { format = format_of(path) }) or nil
  if model and holds(model, "parameters.ParameterModel") then
    return #paths == 1 and usable(model):root() or weft.fail(
      paths[2],
      "only one parameter model can be combined at a time"
    ),
      false
  elseif model and #paths == 1 and holds(model, "features.FeatureModel") then
    require("transforms.models.features.tree").check(usable(model):root())
    return require("transforms.models.parameters.from_features")(model:root()), true
  end
  local line = require("transforms.diagrams.input.open_diagrams")(paths, {}).line
  if not line.varies then
    weft.fail(path, "there is nothing to combine: no feature is optional or an alternative")
  end
  return require("transforms.models.parameters.from_features")(line.model), true
end
