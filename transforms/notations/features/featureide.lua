-- FeatureIDE's model.xml.
local feature_tree = require("transforms.models.features.tree")
local formulas = require("transforms.models.conditions.formulas")
local strings = require("weft.strings")
local weft = require("weft")
local xml = require("weft.xml")

local featureide = {}

local FEATURE_TAGS = strings.set("feature and or alt")
local OPERATORS = { conj = "&", disj = "|", imp = "=>", eq = "<=>" }
local DECORATIONS = strings.set("description graphics tags property attribute")

local function children(element)
  local found = weft.list()
  for _, child in ipairs(element) do
    if not DECORATIONS[child.name] then
      found[#found + 1] = child
    end
  end
  return found
end

local function read_feature(model, element, depth)
  feature_tree.check_depth(depth, element)
  local name = element.attributes.name
  if not (FEATURE_TAGS[element.name] and name) then
    local format = "expected a named <feature>, <and>, <or> or <alt>, not this <%s>"
    weft.raise("featureide/structure", element, format, element.name)
  end
  local feature = model:create("Feature", { name = name, abstract = element.attributes.abstract == "true" }, element)
  local groups = {}
  for _, child in ipairs(children(element)) do
    local kind = child.attributes.mandatory == "true" and "mandatory" or "optional"
    kind = (element.name == "or" or element.name == "alt") and "choice" or kind
    if not groups[kind] then
      groups[kind] = model:create("Group", { kind = kind, maximum = element.name == "alt" and 1 or -1 }, element)
      feature.groups:add(groups[kind])
    end
    groups[kind].features:add(read_feature(model, child, depth + 1))
  end
  return feature
end

local function at_most_one(operands)
  local exclusions = {}
  for first = 1, #operands do
    for second = first + 1, #operands do
      exclusions[#exclusions + 1] = formulas.negate(formulas.join("&", { operands[first], operands[second] }) or "")
    end
  end
  return formulas.join("&", exclusions)
end

local function read_formula(element)
  if element.name == "var" then
    return formulas.quote(strings.trim(element.text or ""))
  end
  local operands = children(element):collect(read_formula)
  if #operands == 1 and (element.name == "rule" or element.name == "not") then
    return element.name == "not" and formulas.negate(operands[1]) or operands[1]
  end
  local text
  if element.name == "atmost1" then
    text = at_most_one(operands)
  elseif OPERATORS[element.name] then
    text = formulas.join(OPERATORS[element.name], operands)
  end
  local format = "cannot read <%s> with %d operands in a constraint"
  return text or weft.raise("featureide/structure", element, format, element.name, #operands)
end

---@param source {head: string}
---@return boolean
function featureide.recognise(source)
  return source.head:find("<featureModel[%s>]") ~= nil or source.head:find("<extendedFeatureModel[%s>]") ~= nil
end

---@param path string
---@return weft.Model
function featureide.read(path)
  local sections = children(xml.parse(weft.read_bytes(path), path)):indexBy("name")
  local root = sections.struct and children(sections.struct)[1]
    or weft.raise("featureide/structure", path, "there is no <struct> with a root feature")
  local model = weft.model("features")
  local feature_model = model:create("FeatureModel", {}, root)
  feature_model.root = read_feature(model, root, 0)
  for _, rule in ipairs(children(sections.constraints or {})) do
    feature_model.constraints:add(model:create("Constraint", { formula = read_formula(rule) }, rule))
  end
  feature_tree.check(feature_model)
  return model
end

return featureide
