-- Rewrites Visual Paradigm's "traditional" XML structure, of generic `Model` and property elements, as its "simple"
-- one, in which types and properties are the names of elements and attributes.
local tree = require("transforms.notations.diagrams.common.tree")

local function capitalised(name)
  return (name:gsub("^%l", string.upper))
end

local function add_property(model, property, convert)
  local attributes, name = property.attributes, capitalised(property.attributes.name or "")
  local holder = { name = name, attributes = {} }
  model.attributes[name] = attributes.value or tree.attributes(property, "StringValue").value or model.attributes[name]
  model.attributes[name .. "_plain"] = attributes.plainTextValue
  for _, child in ipairs(property) do
    holder[#holder + 1] = child.name ~= "StringValue" and convert(child) or nil
  end
  model[#model + 1] = holder
end

---@param root table
---@return table
return function(root)
  local names = {}
  tree.walk(root, function(node)
    names[node.name == "Model" and node.attributes.id or false] = node.attributes.name
  end)

  local function convert(node)
    local id = node.attributes.id
    if node.name == "ModelRef" then
      return { name = node.name, attributes = { Idref = id, Name = id and names[id] } }
    end
    local name = node.attributes.modelType or node.name == "Diagram" and node.attributes.diagramType
    local simple = { attributes = {}, file = node.file, line = node.line, column = node.column }
    simple.name = name or node.name == "ChildModels" and "ModelChildren" or node.name
    for key, value in pairs(node.attributes) do
      simple.attributes[capitalised(key)] = value
    end
    for _, child in ipairs(node) do
      if child.name == "ModelProperties" or child.name == "DiagramProperties" then
        for _, property in ipairs(child) do
          add_property(simple, property, convert)
        end
      else
        simple[#simple + 1] = convert(child)
      end
    end
    return simple
  end
  return convert(root)
end
