-- Finds the viewpoint of a view: a built-in folder under viewpoints/, or a folder of the user's.
local weft = require("weft")
local views = require("transforms.conformance.views")

local viewpoints = {}

---@class conform.Criterion
---@field id string
---@field category "absence"|"divergence"|"inconsistency"
---@field evidence "reflection"|"bytecode"|"files"|"views" the least that settles it
---@field about string what holds when it is met
---@field applies? fun(view: conform.View): boolean whether the view gives it anything to check
---@field check? fun(check: conform.Check)
---@field forbids? fun(from: weft.Object, to: weft.Object, view: conform.View): boolean|string|nil instead of `check`
---@field unsettled? string why a generated test cannot settle it, if not for want of bytecode

---@class conform.Viewpoint what criteria.lua returns, and where the rest is
---@field criteria conform.Criterion[]
---@field parts? string[] the classes whose instances compete for code
---@field groups? boolean an element needs no mapping if one inside it has
---@field runtime? boolean its elements are components, which allocation views may name
---@field limits? string what no criterion can see
---@field facts? fun(check: conform.Check): conform.Facts what the parts map to, if not classes
---@field name string
---@field package weft.Object
---@field constraints? table
---@field template? string

local function squeezed(name)
  return (name:lower():gsub("[-_]", ""))
end

---@type table<string, { name: string, folder: string, is_builtin: boolean? }> by squeezed name
local folders = {}
for _, file in ipairs(weft.builtins()) do
  local name = file:match("^viewpoints/([^/]+)/criteria%.lua$")
  if name then
    folders[squeezed(name)] = { name = name, folder = "viewpoints/" .. name, is_builtin = true }
  end
end

local function add_folder(folder)
  if weft.file_kind(weft.path.join(folder, "criteria.lua")) ~= "file" then
    return false
  end
  local name = weft.path.name(weft.path.absolute(folder))
  local metamodel = weft.load(weft.path.join(folder, name .. ".ecore"))
  weft.register(metamodel)
  folders[squeezed(metamodel:root().name)] = { name = name, folder = weft.path.absolute(folder) }
  return true
end

---Adds the viewpoint in a folder, or those in its subfolders.
---@param folder string
function viewpoints.search(folder)
  if weft.file_kind(folder) ~= "folder" then
    weft.fail(folder, "no such folder")
  end
  local found = add_folder(folder)
  for _, name in ipairs(found and {} or weft.list_folder(folder)) do
    found = add_folder(weft.path.join(folder, name)) or found
  end
  if not found then
    weft.fail(folder, "no viewpoint here: a viewpoint is a folder NAME that holds NAME.ecore and criteria.lua")
  end
end

local function check_criteria(viewpoint, path)
  if type(viewpoint) ~= "table" or type(viewpoint.criteria) ~= "table" then
    weft.fail(path, "it must return a table with a list 'criteria'")
  end
  for number, criterion in ipairs(viewpoint.criteria) do
    if not (criterion.id and criterion.about and (criterion.check or criterion.forbids)) then
      weft.fail(path, "criterion %d needs 'id', 'about', and 'check' or 'forbids'", number)
    end
  end
end

local loaded = {}

---@return conform.Viewpoint
local function load_viewpoint(place, package)
  local function find(file)
    local path = place.folder .. "/" .. file
    return (place.is_builtin or weft.file_kind(path) == "file") and path or nil
  end
  local function run(script)
    if place.is_builtin then
      return require(("viewpoints.%s.%s"):format(place.name, script))
    end
    local path = find(script .. ".lua")
    return path and weft.load_script(path)
  end
  local viewpoint = run("criteria") --[[@as conform.Viewpoint]]
  check_criteria(viewpoint, find("criteria.lua"))
  viewpoint.name, viewpoint.package = place.name, package
  viewpoint.constraints, viewpoint.template = run("constraints"), find("junit.java.tpl")
  return viewpoint
end

---@param package weft.Object
---@return conform.Viewpoint?
local function of_package(package)
  local place = folders[squeezed(package.name)]
  loaded[package] = loaded[package] or place and load_viewpoint(place, package)
  return loaded[package]
end

---@return conform.Viewpoint[]
function viewpoints.all()
  local all = {}
  for name in pairs(folders) do
    all[#all + 1] = of_package(weft.metamodel(name))
  end
  return all
end

local PLANTUML = { puml = true, plantuml = true, pu = true, iuml = true, wsd = true }

-- The reader of HUTN knows nothing of viewpoints, and would ask for a metamodel.
local function load_model(path)
  local is_read, model = weft.try(weft.load, path)
  local block = not is_read and tostring(model):match("no metamodel has the name '(.-)'")
  if block then
    local names = weft.list(viewpoints.all()):collect("package"):collect("name")
    local hint = weft.suggest(block, names)
    local advice = hint ~= "" and hint or "; there are " .. names:join(", ")
    error(("%serror: '%s' is no viewpoint%s"):format(tostring(model):match("^(.-)error: "), block, advice), 0)
  end
  return is_read and model or error(model, 0)
end

---@param path string
---@return conform.View
function viewpoints.load_view(path)
  local is_diagram = PLANTUML[weft.path.extension(path) or ""]
  local model = is_diagram and require("transforms.notations.views.components")(path) or load_model(path)
  local root = model:roots()[1] or weft.fail(path, "the view is empty")
  local package = root:eClass().ePackage
  local viewpoint = of_package(package)
    or weft.fail(path, "'%s' is no viewpoint; --criteria shows them, and --viewpoints adds your own", package.name)
  return views.new(path, model, viewpoint)
end

return viewpoints
