-- What a metamodel demands but Weft cannot decide: constraints in OCL or left to generated Java, and the bounds of
-- derived features. Each is reported as not checked.
local ecore = require("weft.ecore")
local strings = require("weft.strings")

local unchecked = {}

local SHOWN = 5

local function add(report, rule, where, text, names)
  if names:notEmpty() then
    local rest = #names > SHOWN and (" and %d more"):format(#names - SHOWN) or ""
    local message = text .. ": " .. table.concat(names, ", ", 1, math.min(#names, SHOWN)) .. rest
    local properties = { names = names:join(" ") }
    report:add({ rule = rule, severity = "unchecked", where = where, message = message, properties = properties })
  end
end

local function is_ocl(annotation)
  return (annotation.source or ""):upper():find("%f[%w]OCL%f[%W]")
end

local function is_invariant(operation)
  local first = #operation.eParameters == 2 and ecore.known(operation.eParameters[1].eType)
  return first and first.name == "EDiagnosticChain"
end

local function names_in(classifier)
  local declared = ecore.detail(classifier, "http://www.eclipse.org/emf/2002/Ecore", "constraints")
  local names = strings.matches(declared or "", "%S+")
  for _, entry in ipairs(classifier.eAnnotations:select(is_ocl):collect("details")) do
    names:add(((entry.key or "invariant"):gsub("%$message$", "")))
  end
  if classifier:isKindOf("ecore.EClass") then
    names:addAll(classifier.eOperations:select(is_invariant):collect("name"))
    for _, feature in ipairs(classifier.eStructuralFeatures) do
      names:add(feature.eAnnotations:exists(is_ocl) and feature.name or nil)
    end
  end
  return names:asSet():collect(function(name)
    return (classifier.name or "") .. "." .. name
  end)
end

local function types_used(eclasses)
  local lineage = eclasses:union(eclasses:collect(ecore.ancestors)):asSet()
  local attributes = lineage:collect("eStructuralFeatures"):selectByKind("ecore.EAttribute")
  return lineage:union(attributes:collect("eType"):select(ecore.known))
end

---Reports the constraints on a model's classes and their data types; for a metamodel, those that it declares.
---@param eclasses weft.List the classes of the model's objects
---@param model weft.Model
---@param report findings.Report
function unchecked.embedded(eclasses, model, report)
  local classifiers = types_used(eclasses):reject(ecore.is_builtin):union(model:all("ecore.EClassifier")):asSet()
  local text = "constraints in OCL or Java, which Weft does not run"
  add(report, "ecore/EmbeddedConstraints", model.path, text, classifiers:collect(names_in))
end

---@param features weft.List derived ones, with bounds
---@param model weft.Model
---@param report findings.Report
function unchecked.derived(features, model, report)
  local names = features:collect(function(feature)
    return feature:eContainer().name .. "." .. feature.name
  end)
  add(report, "ecore/DerivedMultiplicities", model.path, "the bounds of derived features", names)
end

---@param misplaced weft.Object a part of a metamodel that is of the wrong class for its place
---@param report findings.Report
function unchecked.metamodel(misplaced, report)
  local message = "the rules for metamodels, since this part is of the wrong class"
  report:add({ rule = "ecore/MetamodelRules", severity = "unchecked", where = misplaced, message = message })
end

return unchecked
