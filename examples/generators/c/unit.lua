-- A top-level package as the C templates see it: its enums, its classes and their features, all with C names.
local escape = require("weft.escape")
local features = require("common.features")
local weft = require("weft")

local TYPES = {
  boolean = "bool ",
  integer = "int ",
  long = "long long ",
  real = "double ",
  string = "const char *",
  foreign = "void *",
}

---The names from the top-level package down to the element.
---@param element weft.Object
---@return string
local function name_of(element)
  local parent = element:eContainer()
  return (parent and name_of(parent) .. "_" or "") .. features.identifier(element.name)
end

---@param element weft.Object
---@return weft.Object
local function top_of(element)
  local parent = element:eContainer()
  return parent and top_of(parent) or element
end

---@param feature weft.Object
---@param verb string
local function accessor(feature, verb)
  return ("%s_%s_%s"):format(name_of(feature.eContainingClass), verb, features.identifier(feature.name))
end

---@param feature weft.Object
---@param kind string
---@return string?
local function initial_value(feature, kind)
  local default = not feature.many and features.default(feature) or nil
  if default and kind == "enum" then
    return name_of(default)
  end
  return default and kind == "string" and ('"%s"'):format(escape.c(default)) or default
end

---@param feature weft.Object
local function describe_feature(feature)
  local kind = features.kind(feature)
  if not TYPES[kind] and top_of(feature.eType) ~= top_of(feature) then
    kind = kind == "class" and "foreign" or "integer"
  end
  return {
    source = feature,
    kind = kind,
    member = name_of(feature):sub(#name_of(top_of(feature)) + 2),
    owner = name_of(feature.eContainingClass),
    type = TYPES[kind] or name_of(feature.eType) .. (kind == "class" and " *" or " "),
    many = feature.many,
    computed = features.is_computed(feature),
    opposite = kind == "class" and features.opposite(feature) or nil,
    initial = kind == features.kind(feature) and initial_value(feature, kind) or nil,
    holders = {}, -- the concrete classes that store it
  }
end

---@param package weft.Object
return function(package)
  local packages = weft.list({ package })
  local contents = packages:union(packages:closure("eSubpackages")):collect("eClassifiers")
  local unit = {
    prefix = name_of(package),
    name_of = name_of,
    accessor = accessor,
    enums = contents:selectByKind("EEnum"):reject(function(enum)
      return #enum.eLiterals == 0
    end),
    classes = contents:selectByKind("EClass"),
    features = contents:selectByKind("EClass"):collect("eStructuralFeatures"):collect(describe_feature),
    stored = {}, -- by concrete class
  }
  unit.concrete = unit.classes:reject(function(class)
    return class.abstract or class.interface
  end)
  local described = unit.features:indexBy(function(feature)
    return feature.source
  end)
  for _, class in ipairs(unit.concrete) do
    unit.stored[class] = {}
    for _, feature in ipairs(class.eAllStructuralFeatures) do
      if described[feature] and not described[feature].computed then
        table.insert(unit.stored[class], described[feature])
        table.insert(described[feature].holders, class)
      end
    end
  end
  return unit
end
