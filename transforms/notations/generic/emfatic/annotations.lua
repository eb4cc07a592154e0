-- Emfatic's annotations: short labels for well-known sources, and @namespace, which names a package.
local weft = require("weft")

local Annotations = {}
Annotations.__index = Annotations

local LABEL_MAP = "http://www.eclipse.org/emf/2004/EmfaticAnnotationMap"

---@param model weft.Model
function Annotations.new(model)
  local sources = {
    genmodel = "http://www.eclipse.org/emf/2002/GenModel",
    ecore = "http://www.eclipse.org/emf/2002/Ecore",
    extendedmetadata = "http:///org/eclipse/emf/ecore/util/ExtendedMetaData",
    emfaticannotationmap = LABEL_MAP,
  }
  return setmetatable({ model = model, sources = sources }, Annotations)
end

local NAMESPACE_KEYS = { uri = "nsURI", prefix = "nsPrefix" }

local function name_package(package, annotation)
  for _, detail in ipairs(annotation) do
    local feature = NAMESPACE_KEYS[detail.key:lower()]
    if feature then
      package[feature] = detail.value
    else
      weft.report("emfatic/ignored", detail.where, "@namespace takes 'uri' and 'prefix'; '%s' is ignored", detail.key)
    end
  end
end

function Annotations:create(annotation)
  local source = self.sources[annotation.source:lower()] or annotation.source
  local created, entries = self.model:create("EAnnotation", { source = source }, annotation.where), {}
  for _, detail in ipairs(annotation) do
    if not entries[detail.key] then
      entries[detail.key] = self.model:create("EStringToStringMapEntry", { key = detail.key }, detail.where)
      created.details:add(entries[detail.key])
    end
    entries[detail.key].value = detail.value
    if source == LABEL_MAP then
      local label = detail.key:match("^[^(]*"):lower()
      self.sources[label] = self.sources[label] or detail.value
    end
  end
  return created
end

---@param element weft.Object
---@param annotations table[] each with its `source` and `where`, and an array of `{key, value, where}`
function Annotations:attach(element, annotations)
  for _, annotation in ipairs(annotations) do
    if annotation.source:lower() == "namespace" and element:isKindOf("ecore.EPackage") then
      name_package(element, annotation)
    else
      element.eAnnotations:add(self:create(annotation))
    end
  end
end

return Annotations
