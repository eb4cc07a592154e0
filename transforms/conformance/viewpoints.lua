-- Finds the viewpoint of a view: among the built-in folders that the command adds, and the user's.
local weft = require("weft")
local shapes = require("transforms.lib.shapes")
local strings = require("weft.strings")
local views = require("transforms.conformance.views")

local viewpoints = {}

---@class conformance.Criterion
---@field id string
---@field category "absence"|"divergence"|"inconsistency"
---@field evidence "reflection"|"bytecode"|"files"|"views" the least that settles it
---@field about string what holds when it is met
---@field applies? fun(view: conformance.View): boolean whether the view gives it anything to check
---@field check? fun(check: conformance.Check)
---@field forbids? fun(from: weft.Object, to: weft.Object, view: conformance.View): boolean|string|nil instead of `check`
---@field unsettled? string why a generated test cannot settle it, if not for want of bytecode

---@class conformance.Viewpoint what criteria.lua returns, and where the rest is
---@field criteria conformance.Criterion[]
---@field parts? string[] the classes whose instances compete for code
---@field outside? string[] the classes whose instances may be no code, and so need no mapping
---@field stands_alone? fun(element: weft.Object): any whether it means something without a mapping
---@field groups? boolean an element needs no mapping if one inside it has
---@field runtime? boolean its elements are components, which allocation views may name
---@field limits? string what no criterion can see
---@field facts? fun(check: conformance.Check): conformance.Facts what the parts map to, if not classes
---@field name string
---@field package weft.Object
---@field script string its criteria.lua
---@field constraints? table
---@field template? string

---@class conformance.ViewpointFolder
---@field name string
---@field path string
---@field template? string
---@field run fun(script: "criteria"|"constraints"): any gives what that script returns, if the folder has it

local function squeezed(name)
  return (name:lower():gsub("[-_]", ""))
end

---@type table<string, conformance.ViewpointFolder> by the squeezed name of the package
local folders = {}

---@param built_in conformance.ViewpointFolder[]
function viewpoints.add(built_in)
  for _, folder in ipairs(built_in) do
    folders[squeezed(folder.name)] = folder
  end
end

local function add_folder(folder)
  local path = weft.path.absolute(folder)
  local function find(file)
    return weft.file_kind(path .. "/" .. file) == "file" and path .. "/" .. file or nil
  end
  if not find("criteria.lua") then
    return false
  end
  local name = weft.path.name(path)
  local metamodel = weft.load(weft.path.join(folder, name .. ".ecore"))
  weft.register(metamodel)
  folders[squeezed(metamodel:root().name)] = {
    name = name,
    path = path,
    template = find("junit.java.tpl"),
    run = function(script)
      local file = find(script .. ".lua")
      return file and weft.load_script(file)
    end,
  }
  return true
end

---Adds the viewpoint in a folder, or those in its subfolders.
---@param folder string
function viewpoints.search(folder)
  if weft.file_kind(folder) ~= "folder" then
    weft.raise("file/unreadable", folder, "no such folder")
  end
  local found = add_folder(folder)
  for _, name in ipairs(found and {} or weft.list_folder(folder)) do
    found = add_folder(weft.path.join(folder, name)) or found
  end
  if not found then
    local rule = "a viewpoint is a folder NAME that holds NAME.ecore and criteria.lua"
    weft.raise("viewpoint/invalid", folder, "no viewpoint here: %s", rule)
  end
end

local VIEWPOINT = {
  criteria = "table[]",
  parts = "list?",
  outside = "list?",
  limits = "text?",
  facts = "function?",
  stands_alone = "function?",
}
local CRITERION = {
  id = "text",
  about = "text",
  category = "text?",
  evidence = "text?",
  unsettled = "text?",
  applies = "function?",
  forbids = "function?",
}

local function check_criteria(viewpoint, package, path)
  if type(viewpoint) ~= "table" or type(viewpoint.criteria) ~= "table" then
    weft.raise("viewpoint/invalid", path, "it must return a table with a list 'criteria'")
  end
  shapes.check(viewpoint, VIEWPOINT, "the viewpoint", "viewpoint/invalid", path)
  for _, part in ipairs(viewpoint.parts or {}) do
    shapes.check(part, "string|object", "each of 'parts'", "viewpoint/invalid", path)
    local is_class, problem = weft.catch(weft.class, part, package, weft.metamodel("urn:weft:view:1"))
    if not is_class then
      weft.raise("viewpoint/invalid", path, "'parts': %s", problem.message)
    end
  end
  for number, criterion in ipairs(viewpoint.criteria) do
    if not (criterion.id and criterion.about and (criterion.check or criterion.forbids)) then
      weft.raise("viewpoint/invalid", path, "criterion %d needs 'id', 'about', and 'check' or 'forbids'", number)
    end
    local name = "criterion " .. number
    shapes.check(criterion, CRITERION, name, "viewpoint/invalid", path)
    shapes.check(criterion.forbids or criterion.check, "function", "'check' of " .. name, "viewpoint/invalid", path)
  end
end

local loaded = {}

---@param package weft.Object
---@return conformance.Viewpoint?
local function of_package(package)
  local folder = folders[squeezed(package.name)]
  if folder and not loaded[package] then
    local viewpoint = folder.run("criteria") --[[@as conformance.Viewpoint]]
    local script = folder.path .. "/criteria.lua"
    check_criteria(viewpoint, package, script)
    viewpoint.name, viewpoint.package, viewpoint.script = folder.name, package, script
    viewpoint.constraints, viewpoint.template = folder.run("constraints"), folder.template
    if viewpoint.constraints then
      local path = folder.path .. "/constraints.lua"
      shapes.check(viewpoint.constraints, { check = "function" }, "its validation", "viewpoint/invalid", path)
    end
    loaded[package] = viewpoint
  end
  return loaded[package]
end

---@return conformance.Viewpoint[]
function viewpoints.all()
  local all = {}
  for name in pairs(folders) do
    all[#all + 1] = of_package(weft.metamodel(name))
  end
  return all
end

---The name of the HUTN block that a diagnostic points at, if it points at one.
---@param problem weft.Diagnostic
---@return string?
local function block_at(problem)
  local line = strings.matches(weft.read_text(problem.file), "([^\n]*)\n?")[problem.line]
  return line and line:match("^[%a_\128-\255][%w_.\128-\255-]*", utf8.offset(line, problem.column))
end

-- The reader of HUTN knows nothing of viewpoints, and would ask for a metamodel.
local function load_model(path)
  local is_read, result = weft.catch(weft.load, path)
  if is_read then
    return result
  end
  local block = result.id == "metamodel/not-found" and result.file == path and block_at(result)
  if block then
    local names = weft.list(viewpoints.all()):collect("package"):collect("name")
    local hint = weft.suggest(block, names)
    local advice = hint ~= "" and hint or "; there are " .. names:join(", ")
    weft.raise("view/unknown-viewpoint", result, "'%s' is no viewpoint%s", block, advice)
  end
  weft.raise(result)
end

local function is_plantuml(path)
  return require("weft.notations").rows("reads", nil, weft.path.extension(path)):collect("name"):includes("plantuml")
end

local function models_in(path)
  if is_plantuml(path) then
    return require("transforms.notations.views.components")(path)
  end
  return require("transforms.notations.views.split")(load_model(path))
end

---The views in a file.
---@param path string
---@return weft.List
function viewpoints.load_views(path)
  local all = models_in(path):collect(function(model)
    local package = model:root():eClass().ePackage
    local advice = "--criteria shows them, and --viewpoints adds your own"
    local viewpoint = of_package(package)
      or weft.raise("view/unknown-viewpoint", path, "'%s' is no viewpoint; %s", package.name, advice)
    return views.new(path, model, viewpoint)
  end)
  return all[1] and all or weft.raise("file/empty", path, "the view is empty")
end

return viewpoints
