-- Any model as an object diagram.
local Canvas = require("transforms.notations.generic.picture.canvas")
local classes = require("weft.ecore.classes")
local literals = require("transforms.notations.generic.literals")
local weft = require("weft")

local function row(object, feature)
  local texts = {}
  for index, literal in ipairs(literals.of(object, feature)) do
    local text, form = literals.show(feature, literal or "")
    text = form == "string" and '"' .. text .. '"' or text
    texts[index] = literal and text or "null"
  end
  return feature.name .. " = " .. table.concat(texts, ", ")
end

local function box_of(object, class)
  local name, rows = class.named and object.name, {}
  for _, feature in ipairs(class.values) do
    if feature.kind ~= "reference" and object:eIsSet(feature.name) and not (name and feature.name == "name") then
      rows[#rows + 1] = row(object, feature)
    end
  end
  return { title = name or class.name, above = name and class.name or nil, style = "plain", rows }
end

local function foreign_box(object, model)
  local class = classes.of_object(object)
  local name = not object:eIsProxy() and class.named and object.name
  return { title = name or weft.uri(object, model.path), above = class.name, style = "foreign" }
end

-- Two opposites share an arrow, drawn from the end that comes first.
local function draw_references(canvas, object, feature, model, drawn)
  ---@type any
  local opposite = not feature.containment and feature.object.eOpposite
  local is_paired = opposite and not opposite.transient and not opposite:eIsProxy()
  for _, target in ipairs(classes.targets(object, feature)) do
    local is_foreign = target:eResource() ~= model
    if is_foreign and not drawn[target] then
      drawn[target] = true
      canvas:box(target, foreign_box(target, model))
    end
    if not is_paired or is_foreign or target == object then
      canvas:arrow(object, target, feature.containment and "contains" or "refers", feature.name)
    elseif not drawn[target] then
      canvas:arrow(object, target, "pairs", feature.name, "(" .. opposite.name .. ")")
    end
  end
end

---@param model weft.Model
---@param stream weft.Stream
return function(model, stream)
  local canvas, drawn = Canvas.open(stream, "LR"), {}
  for object in model:objects() do
    local class = classes.of_object(object)
    drawn[object] = true
    canvas:box(object, box_of(object, class))
    for _, feature in ipairs(class.saved) do
      if feature.kind == "reference" then
        draw_references(canvas, object, feature, model, drawn)
      end
    end
  end
  canvas:close()
end
