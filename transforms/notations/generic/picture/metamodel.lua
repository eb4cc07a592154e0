-- A metamodel as a class diagram.
local Canvas = require("transforms.notations.generic.picture.canvas")
local ecore = require("weft.ecore")
local tables = require("weft.tables")
local weft = require("weft")

-- With more references than this, arrows would hide the classes, so the boxes list them instead.
local ARROW_LIMIT = 100

-- More classes than this would make the picture too wide, so it grows downwards instead.
local ROW_CLASSES = 40

local function name_of(element)
  return element:eIsProxy() and weft.uri(element):match("[^/#]*$") or element.name or ""
end

local function generic_text(type)
  local named = type.eClassifier or type.eTypeParameter
  if not named and type.eUpperBound then
    return "? extends " .. generic_text(type.eUpperBound)
  elseif not named then
    return type.eLowerBound and "? super " .. generic_text(type.eLowerBound) or "?"
  end
  local arguments = type.eTypeArguments:collect(generic_text):join(", ")
  return name_of(named) .. (arguments ~= "" and "<" .. arguments .. ">" or "")
end

local OPEN_BOUNDS = { [-1] = "*", [-2] = "?" }

local function multiplicity(element)
  local lower, upper = element.lowerBound, element.upperBound
  local top = OPEN_BOUNDS[upper] or upper
  if lower == 0 and upper == 1 then
    return ""
  elseif lower == upper or lower == 0 and upper == -1 then
    return (" [%s]"):format(top)
  end
  return (" [%s..%s]"):format(lower, top)
end

local function type_text(element)
  local type = element.eGenericType and generic_text(element.eGenericType) or element.eType and name_of(element.eType)
  return type and ": " .. type .. multiplicity(element) or ""
end

local function feature_name(feature)
  return (feature.derived and "/" or "") .. name_of(feature)
end

local function is_drawn(element, model)
  return element and element:eResource() == model
end

-- The set of the references that are drawn as arrows.
local function arrows_of(model)
  local references = model:all("ecore.EReference"):select(function(reference)
    return is_drawn(reference.eType, model)
  end)
  return #references > ARROW_LIMIT and {} or tables.set(references)
end

local function class_box(class, arrows)
  local parameters = class.eTypeParameters:collect(name_of):join(", ")
  return {
    title = name_of(class) .. (parameters ~= "" and "<" .. parameters .. ">" or ""),
    above = class.interface and "«interface»" or nil,
    style = (class.abstract or class.interface) and "abstract" or "plain",
    class.eStructuralFeatures:collect(function(feature)
      local default = feature.defaultValueLiteral and " = " .. feature.defaultValueLiteral or ""
      return not arrows[feature] and feature_name(feature) .. type_text(feature) .. default or nil
    end),
    class.eOperations:collect(function(operation)
      local names = operation.eParameters:collect(name_of):join(", ")
      return ("%s(%s)%s"):format(name_of(operation), names, type_text(operation))
    end),
  }
end

local function box_of(classifier, arrows)
  if classifier:isKindOf("ecore.EClass") then
    return class_box(classifier, arrows)
  elseif classifier:isKindOf("ecore.EEnum") then
    return {
      title = name_of(classifier),
      above = "«enumeration»",
      style = "value",
      classifier.eLiterals:collect(name_of),
    }
  end
  return { title = name_of(classifier), above = "«data type»", style = "value", { ecore.java_class(classifier) } }
end

local function draw_package(canvas, package, arrows, framed)
  local function draw()
    for _, classifier in ipairs(package.eClassifiers) do
      canvas:box(classifier, box_of(classifier, arrows))
    end
    for _, subpackage in ipairs(package.eSubpackages) do
      draw_package(canvas, subpackage, arrows, true)
    end
  end
  if framed then
    canvas:frame(package, name_of(package), draw)
  else
    draw()
  end
end

local function role(reference)
  return feature_name(reference) .. multiplicity(reference)
end

-- Two opposites share an arrow, drawn from the container or else from the first of them.
local function draw_references(canvas, class, arrows, drawn)
  local loops = weft.list()
  for _, reference in ipairs(class.eStructuralFeatures) do
    if arrows[reference] and not drawn[reference] then
      local opposite = arrows[reference.eOpposite or false]
        and reference.eOpposite.eOpposite == reference
        and reference.eOpposite
      if not (opposite and opposite.containment and not reference.containment) then
        local kind = opposite and "pairs" or "refers"
        kind = reference.containment and "contains" or kind
        drawn[opposite or reference] = true
        if opposite then
          canvas:arrow(class, reference.eType, kind, role(reference), "(" .. role(opposite) .. ")")
        elseif kind == "refers" and reference.eType == class then
          loops:add(role(reference))
        else
          canvas:arrow(class, reference.eType, kind, role(reference))
        end
      end
    end
  end
  if loops:notEmpty() then
    canvas:arrow(class, class, "refers", table.unpack(loops))
  end
end

---@param model weft.Model whose roots are packages
---@param stream weft.Stream
return function(model, stream)
  local direction = #model:all("ecore.EClass") > ROW_CLASSES and "LR" or "TB"
  for _, fault in ipairs((require("weft.faults").find(model))) do
    if fault.kind == "wrong_class" then
      local format = "'%s' cannot hold %s, so this cannot be drawn"
      weft.raise("model/wrong-type", fault.object, format, fault.feature, weft.describe(fault.target))
    end
  end
  local canvas, roots, drawn = Canvas.open(stream, direction), model:roots(), {}
  local arrows = arrows_of(model)
  for _, package in ipairs(roots) do
    draw_package(canvas, package, arrows, #roots > 1)
  end
  for _, class in ipairs(model:all("ecore.EClass"):select("ePackage")) do
    for _, supertype in ipairs(class.eSuperTypes) do
      if not is_drawn(supertype, model) and not drawn[supertype] then
        local package = ecore.known(supertype) and supertype.ePackage
        drawn[supertype] = true
        canvas:box(
          supertype,
          { title = name_of(supertype), above = package and package.name or nil, style = "foreign" }
        )
      end
      canvas:arrow(supertype, class, "inherits")
    end
    draw_references(canvas, class, arrows, drawn)
  end
  canvas:close()
end
