-- The constraints that apply to a model beyond Ecore's own: its viewpoint's, and the user's.
local classes = require("weft.ecore.classes")
local script = require("runtime.cli.lib.script")
local weft = require("weft")

-- The constraints that come with a built-in viewpoint: viewpoints/shared-data/ for the package SharedData.
local function of_viewpoint(package)
  local folder = (package.name or ""):gsub("(%l)(%u)", "%1-%2"):lower()
  if classes.is_wefts(package) and weft.builtin("viewpoints/" .. folder .. "/constraints.lua") then
    return require("viewpoints." .. folder .. ".constraints")
  end
end

local function viewpoints_of(model)
  return model:roots():collect(weft.class_of):collect("ePackage"):asSet():collect(of_viewpoint)
end

-- A viewpoint's constraints take a model for one view, so a file of several is taken apart.
local function include_each_view(validation, model)
  local found = require("transforms.notations.views.split")(model):collect(function(view)
    return viewpoints_of(view):collect(function(constraints)
      return constraints:check(view):findings()
    end)
  end)
  for severity, id in pairs({ error = "well-formed-views", warning = "plausible-views" }) do
    local declare = severity == "error" and validation.constraint or validation.warning
    declare(validation, id, {
      about = "Each view meets the constraints of its viewpoint",
      check = function(_, run)
        for _, finding in ipairs(found) do
          if finding.severity == severity then
            run:report({ file = model.path, line = finding.line, column = finding.column }, "%s", finding.message)
          end
        end
      end,
    })
  end
end

local function include_viewpoints(validation, model)
  local all = viewpoints_of(model)
  if all[2] or all[1] and #model:all("view.View") > 1 then
    include_each_view(validation, model)
  elseif all[1] then
    validation:include(all[1])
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
