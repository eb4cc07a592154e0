-- Views to JUnit classes that need only JUnit and reflection.
local weft = require("weft")
local Case = require("transforms.conformance.junit.case")
local Names = require("transforms.conformance.junit.names")
local linker = require("transforms.conformance.junit.linker")
local views = require("transforms.conformance.views")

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
local function variables(case)
  local list = { view = case.view, version = case.version, is_mapped = views.is_mapped }
  list.qualified_name = views.qualified_name
  for _, name in ipairs({ "on", "forbidden_to", "can_overlap", "unasserted" }) do
    list[name] = function(...)
      return case[name](case, ...)
    end
  end
  for _, name in ipairs({ "method", "holds", "none", "exists", "unsettled", "java" }) do
    list[name] = function(...)
      return weft.raw(case[name](case, ...))
    end
  end
  list.left_out = function()
    return case:left_out(template_text(case.view.viewpoint.template))
  end
  local function shared(name, parameters)
    local text = weft.render("templates/conform/" .. name .. ".java.tpl", setmetatable(parameters, { __index = list }))
    return weft.raw(text)
  end
  list.references = function(criterion)
    return shared("references", { criterion = criterion })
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

---@param case conformance.Case
local function render(case, class, java_package)
  local view, list = case.view, variables(case)
  local skip = case.version == 4 and "assumeTrue(reason, false);" or "assumeTrue(false, reason);"
  local members, imports = linker.link(
    table.concat({
      case:declarations(),
      view.viewpoint.template and weft.render(view.viewpoint.template, list) or "",
      weft.render("templates/conform/shared.java.tpl", list),
      ("private static final Class<?> THIS = %s.class;"):format(class),
      ("private static final String[] EXCLUDED = {%s};"):format(case:java(view.settings.exclude)),
      ("private static void skip(String reason) {\n  %s\n}"):format(skip),
    }, "\n\n"),
    case.version
  )
  return weft.render("templates/conform/TestCase.java.tpl", {
    source = weft.path.name(view.path),
    viewpoint = view.viewpoint.name,
    java_package = java_package or false,
    class = class,
    imports = imports,
    members = members,
  })
end

local function warn_of_skipped(class)
  local skipped = weft.list(class.tests):select("reason")
  if #skipped > 0 then
    local ids = skipped:collect("criterion"):asSet():join(", ")
    local format = "%d of the %d tests in %s cannot pass and are skipped (%s); the check without --junit goes further"
    weft.report("junit/skipped", class.view.path, format, #skipped, #class.tests, class.name, ids)
  end
end

---Writes a test class for each view.
---@param all conformance.View[]
---@param folder string
---@param version 4|5
---@param java_package? string
---@return conformance.TestClass[]
function junit.write(all, folder, version, java_package)
  if java_package and not (java_package .. "."):gsub("[%a_][%w_]*%.", ""):find("^$") then
    weft.raise("option/value", nil, "--package: '%s' is not the name of a Java package", java_package)
  end
  local names, classes = Names.new({}), {}
  local prefix = java_package and java_package .. "." or ""
  weft.transaction(function()
    for index, view in ipairs(all) do
      local case, name = Case.new(view, version), names:camel("Test", view.viewpoint.name)
      local path = weft.path.join(folder, prefix:gsub("%.", "/") .. name .. ".java")
      weft.write(path, render(case, name, java_package), { keep_unchanged = true })
      classes[index] = { name = prefix .. name, path = path, view = view, tests = case.tests }
    end
  end)
  for _, class in ipairs(classes) do
    warn_of_skipped(class)
  end
  return classes
end

return junit
