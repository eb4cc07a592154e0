-- Views to JUnit classes that need only JUnit.
local weft = require("weft")
local Case = require("transforms.conformance.junit.case")
local Names = require("transforms.conformance.junit.names")
local finish = require("transforms.conformance.junit.finish")
local linker = require("transforms.conformance.junit.linker")
local patterns = require("transforms.conformance.matching.patterns")
local prohibitions = require("transforms.conformance.junit.prohibitions")
local source = require("transforms.conformance.junit.source")
local views = require("transforms.conformance.views")
local words = require("weft.words")

local junit = {}

---@class conformance.TestClass
---@field name string qualified
---@field path string
---@field view conformance.View
---@field tests conformance.Test[]

local function template_text(path)
  return not path and "" or weft.builtin(path) or weft.read_text(path)
end

---The variables of JUnit templates.
---@param case conformance.Case
local function variables(case, class_name)
  local list = { view = case.view, version = case.version, is_mapped = views.is_mapped }
  list.qualified_name, list.class_name = views.qualified_name, class_name
  for _, name in ipairs({ "on", "forbidden_to", "can_overlap", "unasserted", "untested", "gaps" }) do
    list[name] = function(...)
      return case[name](case, ...)
    end
  end
  for _, name in ipairs({ "method", "holds", "none", "exists", "unsettled", "limit", "java", "declarations" }) do
    list[name] = function(...)
      return weft.raw(case[name](case, ...))
    end
  end
  local function shared(name, parameters)
    local text = weft.render("templates/conform/" .. name .. ".java.tpl", setmetatable(parameters, { __index = list }))
    return weft.raw(text)
  end
  list.references = function(criterion, denied_to)
    return shared("references", { criterion = criterion, prohibitions = prohibitions(case, criterion, denied_to) })
  end
  list.operations = function(class)
    case:on("operation")
    return shared("operations", { class = class })
  end
  list.implementations = function(class, feature)
    case:on("implementation")
    return shared("implementations", { class = class, feature = feature })
  end
  return list
end

---The elements, the viewpoint's template, then those that all viewpoints share, then the one for what these have left.
local function templates(view)
  local shared = weft.list(weft.builtins()):select(function(path)
    return path:find("^templates/conform/shared/")
  end)
  local own = weft.list({ "templates/conform/opening.java.tpl", view.viewpoint.template })
  return own:union(shared):including("templates/conform/gaps.java.tpl")
end

---Whether the names of classes are enough to tell which code an element has.
---@param view conformance.View
local function maps_by_names(view)
  local has_annotations = view:mappable():collect(views.rules):collect("kind"):includes("annotation")
    or view.settings.exclude:exists(patterns.is_annotation)
  return not has_annotations and not view:mappable():exists(views.is_external)
end

---@param case conformance.Case
local function render(case, class, java_package)
  local view, list = case.view, variables(case, class)
  local texts = templates(view):collect(function(template)
    return weft.render(template, list)
  end)
  local written, own_imports = source.parse(texts:join("\n\n"))
  local linked = linker.link(finish(case, written), own_imports, case.version, maps_by_names(view))
  return weft.render("templates/conform/TestCase.java.tpl", {
    source = weft.path.name(view.path),
    viewpoint = view.viewpoint.name,
    limits = case.limits:asSet(),
    java_package = java_package or false,
    class = class,
    version = case.version,
    linked = linked,
  })
end

local function warn_of_gaps(class)
  local failing = weft.list(class.tests):collect("gap"):reject("is_waived")
  if #failing > 0 then
    local waivers = words.some(failing:collect("waiver"):asSet(), ", ")
    local format = "%d of the %d tests in %s cannot judge, and will fail unless the view waives them (%s)"
    weft.report("junit/skipped", class.view.path, format, #failing, #class.tests, class.name, waivers)
  end
end

---Writes a test class for each view.
---@param all conformance.View[]
---@param folder string
---@param version 4|5
---@param java_package? string
---@param is_temporary? boolean they are only for --run, so no build will fail for what they cannot judge
---@return conformance.TestClass[]
function junit.write(all, folder, version, java_package, is_temporary)
  if java_package and not (java_package .. "."):gsub("[%a_][%w_]*%.", ""):find("^$") then
    weft.raise("option/value", nil, "--package: '%s' is not the name of a Java package", java_package)
  end
  local names, classes = Names.new({}), {}
  local prefix = java_package and java_package .. "." or ""
  weft.transaction(function()
    for index, view in ipairs(all) do
      local case = Case.new(view, version, template_text(view.viewpoint.template))
      local name = names:camel("Test", view.viewpoint.name)
      local path = weft.path.join(folder, prefix:gsub("%.", "/") .. name .. ".java")
      weft.write(path, render(case, name, java_package), { keep_unchanged = true })
      classes[index] = { name = prefix .. name, path = path, view = view, tests = case.tests }
    end
  end)
  for _, class in ipairs(is_temporary and {} or classes) do
    warn_of_gaps(class)
  end
  return classes
end

return junit
