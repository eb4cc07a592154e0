-- A file of a plan as plain tables, which the page edits.
local classes = require("weft.ecore.classes")
local json = require("weft.json")
local weft = require("weft")

---An object. Each feature that is set is a field: text, `true`, or an array of texts or of nodes.
---@class explore.PlanNode
---@field class string "Plan" for a file, whose `roots` are its objects
---@field id? string
---@field origin? string where it was read
---@field [string] any

local nodes = {}

local ROOTS = { name = "roots", kind = "reference", containment = true, many = true }

local package = weft.metamodel("urn:weft:plan:1")
local eclasses = package:eAllContents():selectByKind("ecore.EClass"):reject("abstract"):indexBy("name")

---By the name of a class, its attributes and then its containments.
---@type table<string, weft.List>
nodes.features = setmetatable({}, {
  __index = function(known, name)
    local class = classes.of[eclasses[name] or weft.raise("model/unknown-class", nil, "a plan has no class '%s'", name)]
    known[name] = weft.list(class.values):union(class.containments):union({ name == "Plan" and ROOTS or nil })
    return known[name]
  end,
})

---@param node explore.PlanNode
---@return weft.Object
function nodes.class(node)
  return eclasses[node.class]
end

---@param node explore.PlanNode
---@param feature table
---@return any[]
function nodes.values(node, feature)
  local value = node[feature.name]
  return type(value) == "table" and value or { value or nil }
end

---@param node explore.PlanNode
---@return weft.List
function nodes.children(node)
  local children = weft.list()
  for _, feature in ipairs(nodes.features[node.class]) do
    children:addAll(feature.containment and nodes.values(node, feature) or {})
  end
  return children
end

---@param file integer the file's place among the plan's
---@param object? weft.Object none for the file itself
---@return string
function nodes.origin(file, object)
  if not object then
    return tostring(file)
  end
  local position = weft.position(object) or {}
  return ("%d:%d:%d"):format(file, position.line or 0, position.column or 0)
end

---@param model weft.Model
---@return weft.List roots all but the file's settings
function nodes.contents(model)
  return model:roots():reject(function(root)
    return root:isTypeOf("plan.Plan")
  end)
end

---An attribute as a node holds it.
---@param object weft.Object
---@param feature table
---@return any
function nodes.attribute(object, feature)
  if feature.kind == "boolean" then
    return object[feature.name] or nil
  end
  return object:eIsSet(feature.name) and weft.literal(object, feature.name) or nil
end

---@param model weft.Model
---@param file integer
---@return explore.PlanNode
---@return table<string, weft.Object> objects by id
function nodes.of_model(model, file)
  local count, objects = 0, {}
  ---@type function
  local convert_all
  local function convert(object)
    count = count + 1
    local node = { class = weft.class_name(object), id = ("%d.%d"):format(file, count) }
    node.origin, objects[node.id] = nodes.origin(file, object), object
    for _, feature in ipairs(nodes.features[node.class]) do
      if not feature.containment then
        node[feature.name] = nodes.attribute(object, feature)
      elseif feature ~= ROOTS and object:eIsSet(feature.name) then
        node[feature.name] = convert_all(classes.targets(object, feature))
      end
    end
    return node
  end
  function convert_all(siblings)
    return weft.list(siblings):collect(function(object)
      return { convert(object) }
    end)
  end
  local root = { class = "Plan", id = tostring(file), origin = nodes.origin(file), imports = weft.list() }
  for _, settings in ipairs(model:roots():selectByType("plan.Plan")) do
    root.imports:addAll(settings.imports)
    root.version = root.version or convert(settings).version
  end
  root.roots = convert_all(nodes.contents(model))
  return root, objects
end

---Notes the id of each object of a model that was read from what `root` holds.
---@param model weft.Model
---@param root explore.PlanNode
---@param ids table<weft.Object|weft.Model, string>
function nodes.identify(model, root, ids)
  local function match(objects, siblings)
    for index, object in ipairs(objects) do
      ids[object] = siblings[index].id
      for _, feature in ipairs(nodes.features[siblings[index].class]:select("containment")) do
        match(classes.targets(object, feature), nodes.values(siblings[index], feature))
      end
    end
  end
  match(nodes.contents(model), root.roots or {})
  ids[model] = root.id
  for _, settings in ipairs(model:roots():selectByType("plan.Plan")) do
    ids[settings] = root.id
  end
end

---Equal for nodes that mean the same.
---@param root explore.PlanNode
---@return string
function nodes.signature(root)
  local words = {}
  local function add(node)
    words[#words + 1] = node.class
    for _, feature in ipairs(nodes.features[node.class]) do
      for _, value in ipairs(nodes.values(node, feature)) do
        words[#words + 1] = feature.name
        if feature.containment then
          add(value)
        else
          words[#words + 1] = value
        end
      end
    end
    words[#words + 1] = false
  end
  add(root)
  return weft.digest(json.encode(words))
end

---For the page: by class, the classes that each of its containments takes.
---@return table<string, table<string, string[]>>
function nodes.schema()
  local schema = {}
  for name in pairs(eclasses) do
    schema[name] = json.object()
    for _, feature in ipairs(nodes.features[name]:select("containment")) do
      local taken = feature == ROOTS and { "Project", "Pool", "Data", "Requirement" } or {}
      for other, eclass in pairs(feature == ROOTS and {} or eclasses) do
        taken[#taken + 1] = (eclass == feature.type or eclass.eAllSuperTypes:includes(feature.type)) and other or nil
      end
      table.insert(schema[name], feature.name)
      schema[name][feature.name] = taken
    end
  end
  return schema
end

return nodes
