-- The constraints that apply to a model beyond Ecore's own: its viewpoint's, and the user's.
local classes = require("weft.ecore.classes")
local script = require("runtime.cli.lib.script")
local weft = require("weft")

-- The constraints that come with a built-in viewpoint: viewpoints/shared-data/ for the package SharedData.
local function include_viewpoints(validation, model)
  local builtins = weft.list(weft.builtins())
  for _, package in ipairs(model:roots():collect(weft.class_of):collect("ePackage"):asSet()) do
    local folder = (package.name or ""):gsub("(%l)(%u)", "%1-%2"):lower()
    if classes.is_wefts(package) and builtins:includes("viewpoints/" .. folder .. "/constraints.lua") then
      validation:include(require("viewpoints." .. folder .. ".constraints"))
    end
  end
end

local function load_constraints(paths, options, writable)
  return weft.list(paths):collect(function(path)
    local validation = script.load(path, options, writable)
    if type(validation) ~= "table" or not validation.constraints then
      weft.raise("script/no-result", path, "the script must return a weft.validation")
    end
    return validation
  end)
end

---@param paths string[] of the user's scripts
---@param options table
---@param writable string[] the files that the scripts' fixes may be saved to
---@return fun(model: weft.Model): weft.Validation
return function(paths, options, writable)
  local given = load_constraints(paths, options, writable)
  return function(model)
    local validation = weft.validation()
    include_viewpoints(validation, model)
    for _, constraints in ipairs(given) do
      validation:include(constraints)
    end
    return validation
  end
end
