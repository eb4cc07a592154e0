-- The files and folders on a command line, sorted into diagrams, a feature model and a repository.
local tree = require("transforms.models.features.tree")
local weft = require("weft")

---@class input.Files
---@field models weft.List behaviour models
---@field features weft.Object? a feature model
---@field repository weft.Object?
---@field omissions weft.List of behaviour.Omission: the files in folders that could not be read

local SEARCHED_NOTATIONS = { diagrams = true, features = true }

-- Those of the readers under notations/diagrams and notations/features. An .iuml file is a piece of other diagrams.
local function searched_extensions()
  local rows = require("weft.notations").rows("reads"):select(function(row)
    return SEARCHED_NOTATIONS[row.module:match("^transforms%.notations%.(%a+)")]
  end)
  return rows:collect("extensions"):excluding("iuml"):indexBy(tostring)
end

-- Most XML files and pictures in a project are no models.
local function may_hold_diagrams(path, searched)
  local extension = weft.path.extension(path)
  if extension ~= "xml" and extension ~= "svg" and extension ~= "png" then
    return searched[extension]
  end
  local drawio, source = require("transforms.notations.diagrams.drawio"), weft.source(path)
  if drawio.recognise(source) then
    return not drawio.is_export(path)
  elseif extension ~= "xml" then
    return false
  end
  return require("transforms.notations.diagrams.uml").recognise(source)
    or require("transforms.notations.features.featureide").recognise(source)
end

-- Hidden entries, installed packages and links to folders are left out.
local function files_in(folder)
  local folders, files, searched = { folder }, {}, searched_extensions()
  for _, current in ipairs(folders) do
    for _, name in ipairs(weft.list_folder(current)) do
      local path = weft.path.join(current, name)
      local kind, is_link = weft.file_kind(path)
      if not name:find("^%.") and name ~= "node_modules" then
        folders[#folders + 1] = kind == "folder" and not is_link and path or nil
        files[#files + 1] = kind == "file" and may_hold_diagrams(path, searched) and path or nil
      end
    end
  end
  return files
end

local function holds(model, class)
  return model:root() ~= nil and model:root():isKindOf(class)
end

-- With its metamodel at hand, a UML file loads as a model of that.
local function load(path)
  local model = weft.load(path)
  local package = model.format == "xmi" and model:root() and select(2, weft.class_name(model:root()))
  return package == "uml" and weft.load(path, { format = "uml" }) or model
end

local function add(inputs, model)
  if holds(model, "behaviour.Model") then
    inputs.models[#inputs.models + 1] = not inputs.models:includes(model) and model or nil
  elseif holds(model, "features.FeatureModel") then
    inputs.feature_models:add(model:root())
  else
    return false
  end
  return true
end

-- A project's other models lack their metamodels here, and hold no diagrams.
local function is_foreign(path)
  if weft.path.extension(path) ~= "xmi" then
    return false
  end
  local is_read, bytes = weft.try(weft.read_bytes, path)
  return is_read and not bytes:lower():find("uml") and not bytes:find("urn:weft:")
end

local function add_folder(inputs, folder)
  for _, path in ipairs(files_in(folder)) do
    local ok, result = weft.catch(load, path)
    if not ok then
      result.severity, result.message = "warning", "skipped this file: " .. result.message
      weft.report(result)
      if not is_foreign(path) then
        inputs.omissions:add({ where = { file = path, line = result.line }, text = "this file" })
      end
    elseif not add(inputs, result) or holds(result, "behaviour.Model") and #result:root():eContents() == 0 then
      -- It may be an earlier result, which this run is to replace.
      require("weft.outputs").allow_rewrite(path)
    end
  end
end

local function read_features(path)
  local model = weft.load(path)
  if not holds(model, "features.FeatureModel") then
    weft.raise("file/wrong-kind", path, "this is no feature model; expected UVL, or FeatureIDE's model.xml")
  end
  return model:root()
end

---@param paths string[]
---@param features_path string? takes the place of any feature model among the paths
---@return input.Files
return function(paths, features_path)
  local inputs = { models = weft.list(), feature_models = weft.list(), omissions = weft.list() }
  for _, path in ipairs(paths) do
    local model = weft.file_kind(path) ~= "folder" and load(path)
    if not model then
      add_folder(inputs, path)
    elseif holds(model, "repository.Repository") then
      if #paths > 1 or features_path then
        weft.raise("option/conflict", path, "a repository holds its whole product line; give no other file with it")
      end
      inputs.repository = model:root()
      inputs.feature_models:add(model:root().features)
    elseif not add(inputs, model) then
      local root = model:root() and weft.describe(model:root()) or "nothing"
      weft.raise("file/wrong-kind", path, "it holds %s, and no sequence, activity or state diagram", root)
    end
  end
  local found = inputs.feature_models:asSet()
  if #found > 1 and not features_path then
    local format = "%s is a feature model too; choose one with --features"
    weft.raise("option/missing", found[2], format, found[1]:eResource().path)
  end
  inputs.features = features_path and read_features(features_path) or found[1]
  if inputs.features then
    require("weft.validation.usable")(inputs.features:eResource())
    tree.check(inputs.features)
  end
  return inputs
end
